package server_test

import (
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/server"
)

// A router maps a port of its own to a server's, for TCP and UDP.
type router struct {
	url    string
	server string
	udp    *net.UDPConn

	mu      sync.Mutex
	noUDP   bool
	down    bool
	flows   map[netip.AddrPort]net.Conn
	streams []net.Conn
}

func newRouter(t *testing.T, s *site) *router {
	r := &router{server: strings.TrimPrefix(s.URL(), "http://"), flows: map[netip.AddrPort]net.Conn{}}
	var tcp net.Listener
	until(t, "a port is free for both", func() bool {
		var err error
		tcp, err = net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		r.udp, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(tcp.Addr().(*net.TCPAddr).AddrPort()))
		if err != nil {
			_ = tcp.Close()
		}
		return err == nil
	})
	r.url = "http://" + tcp.Addr().String()
	t.Cleanup(func() {
		_, _ = tcp.Close(), r.udp.Close()
		r.setDown(true)
	})
	go r.routeStreams(tcp)
	go r.routeDatagrams()
	return r
}

// setDown forgets every flow, so that the next comes from another address.
func (r *router) setDown(down bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range slices.AppendSeq(r.streams, maps.Values(r.flows)) {
		_ = c.Close()
	}
	r.down, r.streams = down, nil
	clear(r.flows)
}

func (r *router) routeStreams(l net.Listener) {
	for {
		in, err := l.Accept()
		if err != nil {
			return
		}
		r.mu.Lock()
		if out, err := net.Dial("tcp", r.server); err == nil && !r.down {
			r.streams = append(r.streams, in, out)
			go func() { _, _ = io.Copy(in, out); _ = in.Close() }()
			go func() { _, _ = io.Copy(out, in); _ = out.Close() }()
		} else {
			_ = in.Close()
			if err == nil {
				_ = out.Close()
			}
		}
		r.mu.Unlock()
	}
}

func (r *router) routeDatagrams() {
	for buffer := make([]byte, 2000); ; {
		n, from, err := r.udp.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return
		}
		r.mu.Lock()
		if r.flows[from] == nil && !r.down && !r.noUDP {
			if out, err := net.Dial("udp", r.server); err == nil {
				r.flows[from] = out
				go r.routeAnswers(out, from)
			}
		}
		if out := r.flows[from]; out != nil {
			_, _ = out.Write(buffer[:n])
		}
		r.mu.Unlock()
	}
}

func (r *router) routeAnswers(out net.Conn, to netip.AddrPort) {
	for buffer := make([]byte, 2000); ; {
		n, err := out.Read(buffer)
		if err != nil {
			return
		}
		_, _ = r.udp.WriteToUDPAddrPort(buffer[:n], to)
	}
}

func TestAClientBehindAMappedPortResumesFromAnotherAddress(t *testing.T) {
	t.Parallel()
	for name, noUDP := range map[string]bool{"UDP": false, "WebSocket": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var away, back atomic.Int32
			s := serve(t, server.Config{Rules: func(r *server.Room) {
				r.OnAway(func(*server.Player) { away.Add(1) })
				r.OnBack(func(*server.Player) { back.Add(1) })
			}})
			r := newRouter(t, s)
			r.mu.Lock()
			r.noUDP = noUDP
			r.mu.Unlock()
			c, err := client.Dial(t.Context(), r.url, game)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = c.Close() }()
			sent, heard, signs := 0, 0, 0
			dunlin.OnSpawn(c, func(dunlin.ID, Sign) { signs++ })
			dunlin.On(c, func(_ dunlin.Origin, p Ping) {
				heard++
				if p.N != heard {
					t.Fatalf("event %d came as number %d", p.N, heard)
				}
			})
			chat := func(what string, done func() bool) {
				play(t, c, what, func() bool {
					sent++
					return dunlin.Send(c, dunlin.ToAll, Ping{sent}) == nil && done()
				})
			}
			chat("it is under way", func() bool { return heard > 0 })
			r.setDown(true)
			cut := time.Now()
			chat("both ends miss the other", func() bool { return c.Resuming() && away.Load() > 0 && time.Since(cut) > 5*time.Second })
			r.setDown(false)
			chat("it is back", func() bool { return !c.Resuming() && back.Load() > 0 })
			play(t, c, "every event has come", func() bool { return heard == sent })
			if c.Player() != 1 || signs != 1 || s.Stats().Clients != 1 {
				t.Errorf("it is player %d of %d, and saw %d spawns", c.Player(), s.Stats().Clients, signs)
			}
		})
	}
}

func TestOnlyItsSecretResumesASession(t *testing.T) {
	s := serve(t, server.Config{Checkpoints: t.TempDir()})
	c := s.dial(client.Name("a"))
	_, answer := s.post("")
	var neighbours join.Ticket
	if err := json.Unmarshal([]byte(answer), &neighbours); err != nil || len(neighbours.Session) < 26 {
		t.Fatalf("a ticket's secret is %q: %v", neighbours.Session, err)
	}
	for _, guess := range []string{"1", "a", neighbours.Session, neighbours.Run} {
		if status, answer := s.post(`,"session":"` + guess + `"`); status != http.StatusGone || !strings.Contains(answer, "expired") {
			t.Errorf("the guess %q gets %d %.100s", guess, status, answer)
		}
	}
	echo(t, c)
}

func TestAServerListensOnIPv6(t *testing.T) {
	if c := serve(t, server.Config{Addr: "[::1]:0"}).dial(); roomOf(t, c) != "default" {
		t.Error("it is in another room")
	}
}

func TestAReloadNeedsASessionThatIsThere(t *testing.T) {
	t.Parallel()
	s := serve(t, server.Config{})
	s.dial()
	for fields, want := range map[string]string{
		`,"reloaded":true`:                                              "reloaded needs a session",
		`,"session":"guess","leave":true`:                               "leave needs reloaded",
		`,"session":"guess","reloaded":true,"leave":true`:               "expired",
		`,"session":"guess","join":{}`:                                  "join needs reloaded",
		`,"session":"guess","reloaded":true,"join":{"session":"guess"}`: "must be a first join",
		`,"reloadGrace":-1`:                                             "invalid",
	} {
		if _, answer := s.post(fields); !strings.Contains(answer, want) {
			t.Errorf("%s is answered with %.200s, want %q", fields, answer, want)
		}
	}
	if _, answer := s.post(`,"session":"guess","reloaded":true,"join":{"version":2}`, "Origin", "https://other.test"); !strings.Contains(answer, "denied") {
		t.Errorf("another site's page, which names a session, is answered with %.200s", answer)
	}
}
