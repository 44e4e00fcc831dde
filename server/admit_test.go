package server_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/net/http/httpguts"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/server"
)

func TestAdmissionSaysWhoAPlayerIsAndWhereTheyGo(t *testing.T) {
	joined := make(chan server.Player, 1)
	s := serve(t, server.Config{
		Rules: func(r *server.Room) { r.OnJoin(func(p *server.Player) { joined <- *p }) },
		Admit: func(_ context.Context, req server.Request) (server.Identity, error) {
			if req.Token != "open sesame" {
				return server.Identity{}, errors.New("that is not the password")
			}
			return server.Identity{Account: "7", Name: "Ali " + req.Name, Room: "cave", Claims: map[string]string{"rank": "thief"}}, nil
		},
	})
	s.refuses(dunlin.Denied, "not the password", client.Token("open barley"))
	c := s.dial(client.Token("open sesame"), client.Name("Baba"), client.Room("palace"))
	if p := <-joined; p.Name != "Ali Baba" || p.Account != "7" || p.Claims["rank"] != "thief" || c.Room() != "cave" || roomOf(t, c) != "cave" {
		t.Errorf("%+v has joined %q", p, c.Room())
	}
	if rooms, err := client.Rooms(t.Context(), s.URL(), nil, client.Token("open sesame")); err != nil || len(rooms) > 0 {
		t.Errorf("the private room is listed: %v, %v", rooms, err)
	}
}

func TestAListingHasOnlyTheRoomsThatItsAskerCouldJoin(t *testing.T) {
	const password = " 100% sésame+\n" // which no header could hold as it is
	var listings atomic.Int32
	s := serve(t, server.Config{Admit: func(_ context.Context, req server.Request) (server.Identity, error) {
		if req.Listing {
			listings.Add(1)
		}
		room, ok := strings.CutPrefix(req.Token, password)
		if !ok {
			return server.Identity{}, errors.New("that is not the password")
		}
		return server.Identity{Room: room}, nil
	}})
	s.dial(client.Token(password), client.Room("cave"))
	s.dial(client.Token(password), client.Room("palace"))
	for _, token := range []string{"", "barley"} {
		if rooms, err := client.Rooms(t.Context(), s.URL(), nil, client.Token(token)); reasonOf(err) != dunlin.Denied || rooms != nil {
			t.Errorf("with the token %q, a stranger gets %v, %v", token, rooms, err)
		}
	}
	for bound, want := range map[string]string{"": "cave,palace,", "palace": "palace,", "desert": ""} {
		rooms, err := client.Rooms(t.Context(), s.URL(), nil, client.Token(password+bound))
		got := ""
		for _, room := range rooms {
			got += room.Name + ","
		}
		if err != nil || got != want {
			t.Errorf("a player who is bound to %q gets %q, %v; want %q", bound, got, err, want)
		}
	}
	if n := listings.Load(); n != 5 {
		t.Errorf("Admit took %d requests for listings, want 5", n)
	}
}

func TestAResumeDoesNotTellAStrangerWhichRoomsThereAre(t *testing.T) {
	s := serve(t, server.Config{})
	s.dial(client.Room("cave"))
	status, there := s.post(`,"room":"cave","session":"guess"`)
	if _, absent := s.post(`,"room":"palace","session":"guess"`); status != http.StatusGone || there != absent {
		t.Errorf("a room that is there gives %d %s, and one that is not gives %s", status, there, absent)
	}
}

func TestASlowOrBrokenAdmissionHoldsUpNobodyElse(t *testing.T) {
	t.Parallel()
	waiting := make(chan struct{})
	s := serve(t, server.Config{Admit: func(ctx context.Context, req server.Request) (id server.Identity, _ error) {
		switch req.Token {
		case "slow":
			close(waiting)
			<-ctx.Done()
		case "panic":
			panic("a secret")
		case "long":
			id.Name = strings.Repeat("n", 65)
		}
		return id, nil
	}})
	var slow sync.WaitGroup
	slow.Go(func() { s.refuses(dunlin.Unavailable, "more than 5s", client.Token("slow")) })
	<-waiting
	s.refuses(dunlin.Failed, "the server's log", client.Token("panic"))
	s.refuses(dunlin.Failed, "the server's log", client.Token("long"))
	echo(t, s.dial())
	slow.Wait()
	if !s.hasLogged("a secret") {
		t.Error("the panic is not in the log")
	}
}

func TestAClientBelowTheMinimumVersionIsToldSo(t *testing.T) {
	s := serve(t, server.Config{MinVersion: 3})
	s.refuses(dunlin.Outdated, "needs version 3 of the game or later, and this is version 0")
	c, err := client.Dial(t.Context(), s.URL(), dunlin.NewGame("signs", dunlin.Version(3), dunlin.Entity[Sign]()))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = c.Close() }()
	if name := roomOf(t, c); name != "default" {
		t.Errorf("it is in %q", name)
	}
}

func TestAClientWithAFieldOfAnotherKindIsToldWhich(t *testing.T) {
	type Sign struct{ Room int }
	_, err := client.Dial(t.Context(), serve(t, server.Config{}).URL(), dunlin.NewGame("signs", dunlin.Entity[Sign]()))
	if reasonOf(err) != dunlin.Outdated || !strings.Contains(err.Error(), "Sign.Room") {
		t.Errorf("Dial returned %v", err)
	}
}

func TestOnlyPagesFromTheGamesOriginsMayJoin(t *testing.T) {
	s := serve(t, server.Config{Origins: []string{"https://Example.com:443/"}})
	for origin, want := range map[string]int{
		s.URL(): 200, "http://localhost:5173": 200, "https://example.com": 200,
		"http://example.com": 403, "https://example.com.invalid": 403, "null": 403,
	} {
		if status, answer := s.post("", "Origin", origin); status != want {
			t.Errorf("a page from %s gets %d %.100s", origin, status, answer)
		}
	}
}

func TestOneAddressCannotJoinWithoutLimitNorUseUpAnothersShare(t *testing.T) {
	s := serve(t, server.Config{Proxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}, Admit: func(_ context.Context, req server.Request) (server.Identity, error) {
		return server.Identity{}, errors.New("not from " + req.Addr.String())
	}})
	for n := 0; ; n++ {
		// The first address is the client's own word, and an IPv6 host has a whole network.
		status, answer := s.post("", "X-Forwarded-For", fmt.Sprintf("192.0.2.%d, 2001:db8::%x", n%256, n))
		if status == 503 && n >= 250 && strings.Contains(answer, "20 times a second") {
			break
		}
		if status != 403 || n > 20_000 {
			t.Fatalf("join %d gets %d %s", n, status, answer)
		}
	}
	for hop, addr := range map[string]string{"192.0.2.1": "192.0.2.1", "192.0.2.2:5000": "192.0.2.2", "[2001:db8:1::1]:5000": "2001:db8:1::1"} {
		if _, answer := s.post("", "X-Forwarded-For", hop); !strings.Contains(answer, "not from "+addr) {
			t.Errorf("another address, %s, gets %s", hop, answer)
		}
	}
}

func FuzzJoin(f *testing.F) {
	for _, seed := range []string{`,"name":"Ada","room":"a"`, `,"any":true,"match":{"mode":"duel"}`, `,"session":"x","onward":"b"`, `,"session":"x","reloaded":true,"leave":true,"reloadGrace":1`, `,"gameVersion":-1`} {
		f.Add(seed, "https://example.com", "192.0.2.1, ::1")
	}
	s := serve(f, server.Config{MaxRooms: 8, Proxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}, Origins: []string{"https://example.com"}, Admit: server.AdmitAnyone})
	f.Fuzz(func(t *testing.T, fields, origin, forwarded string) {
		if !httpguts.ValidHeaderFieldValue(origin+forwarded) || len(origin+forwarded) > 4000 || len(fields) > 32<<10 {
			return
		}
		var answer struct{ Reason, Room string }
		status, body := (&site{Server: s.Server, t: t}).post(fields, "Origin", origin, "X-Forwarded-For", forwarded)
		if err := json.Unmarshal([]byte(body), &answer); err != nil || (status == 200) != (answer.Room != "") || (status == 200) != (answer.Reason == "") {
			t.Errorf("it answers %d %.200s", status, body)
		}
	})
}
