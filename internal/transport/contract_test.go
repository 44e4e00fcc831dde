package transport_test

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin/internal/transport"
	"github.com/dunlin-net/dunlin/internal/transport/pump"
)

func TestFullPayloadsCrossBothWaysFromTheStart(t *testing.T) {
	each(t, func(f fixture) {
		full := strings.Repeat("x", transport.MaxPayload)
		p, client := f.open("k")
		p.send([]byte(full))
		time.Sleep(settle)
		server := f.gate.end("k")
		for _, payload := range []string{full, "", full + "x", "y"} {
			server.Send([]byte(payload))
		}
		time.Sleep(settle)
		if !slices.Equal(server.heard(), []string{full}) || !slices.Equal(client.heard(), []string{full, "y"}) {
			f.Errorf("the server heard %.9q and the client %.9q", server.heard(), client.heard())
		}
	})
}

func TestOverlongPayloadIsNeverDelivered(t *testing.T) {
	each(t, func(f fixture) {
		p, _, server := f.connect("k")
		p.send(make([]byte, transport.MaxPayload+1))
		time.Sleep(settle)
		if got := server.heard(); len(got) != 1 {
			f.Errorf("heard %.9q", got)
		}
	})
}

func TestBadKeyOrOriginIsRefused(t *testing.T) {
	each(t, func(f fixture) {
		f.connect("used")
		for _, c := range [][3]string{{"bad", goodOrigin, "401"}, {"used", goodOrigin, "401"}, {"k", "https://other.test", "403"}} {
			if _, err := f.dial(c[0], c[1], new(end)); err == nil || !strings.Contains(err.Error(), c[2]) {
				f.Errorf("%q: %v", c, err)
			}
		}
	})
}

func TestSilentNewcomersAreFewAndSoonDropped(t *testing.T) {
	each(t, func(f fixture) {
		var clients []*end
		for range 4 {
			_, client := f.open("k")
			clients = append(clients, client)
		}
		if _, err := f.dial("k", goodOrigin, new(end)); err == nil || !strings.Contains(err.Error(), "429") {
			f.Errorf("a fifth connection: %v", err)
		}
		time.Sleep(pump.Patience + settle)
		for _, client := range clients {
			f.wantDropped(client)
		}
		f.connect("k")
	})
}

func TestKeyGoesToTheFirstConnectionThatSpeaks(t *testing.T) {
	each(t, func(f fixture) {
		late, client := f.open("k")
		_, _, server := f.connect("k")
		late.send([]byte("late"))
		time.Sleep(settle)
		f.wantDropped(client)
		f.wantEnd(server, nil)
		if got := server.heard(); len(got) != 1 {
			f.Errorf("heard %q", got)
		}
	})
}

func TestOnlyACleanCloseMeansLeaving(t *testing.T) {
	each(t, func(f fixture) {
		p, _, left := f.connect("leaves")
		p.leave()
		p, _, dropped := f.connect("drops")
		p.drop()
		time.Sleep(settle)
		f.wantEnd(left, transport.ErrClosed)
		f.wantDropped(dropped)
	})
}

func TestQuietPeerStaysAndUnreachableOneTimesOut(t *testing.T) {
	each(t, func(f fixture) {
		_, _, server := f.connect("k")
		time.Sleep(6 * transport.Timeout)
		f.cut()
		time.Sleep(transport.Timeout - 2*time.Second)
		f.wantEnd(server, nil)
		time.Sleep(4 * time.Second)
		f.wantEnd(server, transport.ErrTimeout)
	})
}

func TestCloseSendsWhatIsQueuedAndSilencesTheReceiver(t *testing.T) {
	each(t, func(f fixture) {
		p, client, server := f.connect("k")
		for i := range 20 {
			server.Send(fmt.Appendf(nil, "%1200d", i))
		}
		server.Close()
		server.Send([]byte("too late"))
		p.send([]byte("unheard"))
		time.Sleep(time.Second)
		f.wantEnd(client, transport.ErrClosed)
		f.wantEnd(server, nil)
		if len(client.heard()) != 20 || len(server.heard()) != 1 {
			f.Errorf("the client heard %d payloads and the server %d", len(client.heard()), len(server.heard()))
		}
	})
}

func TestClosingTheServerTellsBothEnds(t *testing.T) {
	each(t, func(f fixture) {
		_, client, server := f.connect("k")
		_, newcomer := f.open("silent")
		server.Send([]byte("goodbye"))
		f.close()
		f.wantEnd(server, net.ErrClosed)
		time.Sleep(settle)
		f.wantEnd(client, transport.ErrClosed)
		f.wantDropped(newcomer)
		if got := client.heard(); !slices.Equal(got, []string{"goodbye"}) {
			f.Errorf("heard %q", got)
		}
		if _, err := f.dial("late", goodOrigin, new(end)); err == nil {
			f.Error("a closed server took a connection")
		}
	})
}

func TestDeadPeerHoldsUpNeitherSendNorClose(t *testing.T) {
	each(t, func(f fixture) {
		_, _, server := f.connect("k")
		f.cut()
		start, payload := time.Now(), make([]byte, transport.MaxPayload)
		for range 20 {
			for range 100 {
				server.Send(payload)
			}
			time.Sleep(time.Millisecond)
		}
		f.close()
		if took := time.Since(start); took > time.Second+20*time.Millisecond {
			f.Errorf("it took %v", took)
		}
	})
}

func TestFloodIsReadAtABoundedRate(t *testing.T) {
	each(t, func(f fixture) {
		p, _, server := f.connect("k")
		go func() {
			for range 1000 {
				for range 8 {
					p.send([]byte("x"))
				}
				time.Sleep(time.Millisecond)
			}
		}()
		time.Sleep(time.Second)
		if n := len(server.heard()); n < pump.MaxRate || n > pump.MaxRate+pump.MaxBurst+2 {
			f.Errorf("%d payloads were read in a second", n)
		}
	})
}
