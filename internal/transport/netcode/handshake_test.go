package netcode

import (
	"errors"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin/internal/transport"
)

func wantError(tb testing.TB, got, want error) {
	tb.Helper()
	if !errors.Is(got, want) {
		tb.Errorf("got error %v, want %v", got, want)
	}
}

func TestHandshakeTakesTwoRoundTrips(t *testing.T) {
	n := newNetwork(t, 4)
	_, g := n.connect(77)
	var got []kind
	for _, d := range n.log {
		got = append(got, d.kind())
	}
	want := []kind{kindRequest, kindChallenge, kindResponse, kindKeepAlive, kindKeepAlive}
	if !slices.Equal(got, want) || g.clientID != 77 || !g.confirmed {
		t.Errorf("kinds %v, want %v; client %d, confirmed %t", got, want, g.clientID, g.confirmed)
	}
}

func TestHandshakeSurvivesAnyLossOfItsFirstPackets(t *testing.T) {
	for pattern := range 1 << 8 {
		n := newNetwork(t, 1)
		n.lose = func(datagram) bool { return pattern>>(len(n.log)-1)&1 != 0 }
		p := n.dial(n.token(1))
		n.run(2 * time.Second)
		if p.state != connected || len(n.accepted) != 1 || n.dropped != 0 {
			t.Fatalf("losing %08b: state %d, %d accepted, %d dropped",
				pattern, p.state, len(n.accepted), n.dropped)
		}
	}
}

func TestUnansweredHandshakeTimesOut(t *testing.T) {
	for _, lost := range []kind{kindRequest, kindResponse} {
		n := newNetwork(t, 1)
		n.lose = func(d datagram) bool { return d.kind() == lost }
		p := n.dial(n.token(1))
		n.run(transport.Timeout - updateInterval)
		wantError(t, p.err, nil)
		n.run(updateInterval)
		wantError(t, p.err, transport.ErrTimeout)
	}
}

func TestClientFallsBackOnTheNextServer(t *testing.T) {
	n := newNetwork(t, 1)
	p := n.dial(newToken(n.server.tokens.key, n.now, 1, otherAddr, serverAddr))
	n.run(transport.Timeout)
	n.wantState(p, connected)
}

func TestClientTriesTheNextAliasAtItsNextRetry(t *testing.T) {
	n := newNetwork(t, 1)
	p := n.dial(n.token(1), otherAddr, serverAddr)
	n.run(retryInterval)
	n.wantState(p, connected)
}

func TestAliasMayAnswerAfterTheNextWasTried(t *testing.T) {
	n := newNetwork(t, 1)
	var p *player
	slow := n.intercept(func() { p = n.dial(n.token(1), serverAddr, otherAddr) })
	n.run(retryInterval)
	n.deliver(slow[0])
	n.wantState(p, connected)
}

func TestOnlyLeavingAConnectionSendsADisconnect(t *testing.T) {
	for name, end := range map[string]func(*network, *player){
		"timeout":   func(n *network, _ *player) { n.run(2 * transport.Timeout) },
		"giving up": func(n *network, p *player) { n.leave(p) },
	} {
		for i := range 3 {
			n := stages(t)
			p := n.players[i]
			want := name == "giving up" && p.state == connected
			n.intercept(func() {
				end(n, p)
				n.leave(p)
			})
			if got := len(n.sent(p.addr, kindDisconnect)) > 0; got != want {
				t.Errorf("%s, client %d: sent a disconnect: %v", name, i, got)
			}
		}
	}
}

func TestStrangerWithoutATokenIsSentNothingAndCostsNoMemory(t *testing.T) {
	n, other := newNetwork(t, 1), stages(t)
	var out outbox
	buf, i := make([]byte, maxDatagram), 0
	allocations := testing.AllocsPerRun(1000, func() {
		i++
		packet := buf[:copy(buf, other.log[i%len(other.log)].data)]
		n.server.receive(&out, n.now, route{peer: clientAddr(i)}, packet)
	})
	if s := n.server; allocations > 0 || len(out.entries)+len(s.history)+len(s.handshakes)+len(s.sessions) > 0 {
		t.Errorf("%v allocations each, %d answers and %d handshakes", allocations, len(out.entries), len(s.handshakes))
	}
}

func TestClientStopsWhenItsTokenRunsOut(t *testing.T) {
	n := newNetwork(t, 1)
	p := n.dial(newToken(n.server.tokens.key, n.now, 1, slices.Repeat([]netip.AddrPort{otherAddr}, 5)...))
	n.run(TokenLifetime)
	wantError(t, p.err, errExpired)
}

func TestExpiredTokenGetsNoAnswer(t *testing.T) {
	n := newNetwork(t, 1)
	token := n.token(1)
	n.run(TokenLifetime)
	p := n.dial(token)
	n.run(transport.Timeout)
	wantError(t, p.err, errExpired)
	n.wantDropped(len(n.log))
}

func TestTokenFromBeforeTheServerStartedIsRefused(t *testing.T) {
	n := newNetwork(t, 1)
	n.wantState(n.dial(newToken(n.server.tokens.key, epoch.Add(-time.Second), 1, serverAddr)), requesting)
	n.wantDropped(1)
}

func TestAnotherServersTokenIsRefused(t *testing.T) {
	n := newNetwork(t, 1)
	n.wantState(n.dial(newNetwork(t, 1).token(1)), requesting)
	n.wantDropped(1)
}

func TestTokenWorksOnce(t *testing.T) {
	n := newNetwork(t, 4)
	token := n.token(1)
	first := n.dial(token)
	n.leave(first)
	for range 2 * TokenLifetime / time.Second {
		n.dial(token)
		n.dialFrom(first.addr, token)
		n.run(time.Second)
	}
	if challenges := len(n.sent(serverAddr, kindChallenge)); challenges != 1 || len(n.accepted) != 1 {
		t.Errorf("%d challenges and %d connections, want one of each", challenges, len(n.accepted))
	}
}

func TestTokenBelongsToTheFirstAddressThatShowsIt(t *testing.T) {
	n := newNetwork(t, 4)
	n.lose = func(d datagram) bool { return d.kind() == kindResponse }
	token := n.token(1)
	n.wantState(n.dial(token), responding)
	n.wantState(n.dial(token), requesting)
	n.wantDropped(1)
}

func TestNewTokenReconnectsFromTheSameAddress(t *testing.T) {
	n := newNetwork(t, 1)
	p, _ := n.connect(1)
	n.leave(p)
	n.wantState(n.dialFrom(p.addr, n.token(1)), connected)
}

func TestChallengeProvesOnlyTheAddressItWasSentTo(t *testing.T) {
	n := newNetwork(t, 4)
	n.lose = func(d datagram) bool { return d.kind() == kindResponse }
	a, b := n.dial(n.token(1)), n.dial(n.token(1))
	n.lose = func(d datagram) bool { return d.from == a.addr }
	b.challenge = a.challenge
	n.run(retryInterval)
	n.wantState(b, responding)
	n.wantDropped(1)
}

func TestClientIDConnectsOnceAtATime(t *testing.T) {
	n := newNetwork(t, 4)
	n.lose = func(d datagram) bool { return d.kind() == kindResponse }
	first, second := n.dial(n.token(1)), n.dial(n.token(1))
	n.lose = nil
	n.run(time.Second)
	n.wantState(first, connected)
	n.wantState(second, responding)
	n.wantState(n.dial(n.token(1)), requesting)
	n.leave(first)
	n.run(retryInterval)
	n.wantState(second, connected)
}

func TestFullServerDeniesUntilASlotIsFree(t *testing.T) {
	n := newNetwork(t, 1)
	n.lose = func(d datagram) bool { return d.kind() == kindResponse }
	slow := n.dial(n.token(1))
	n.lose = nil
	winner, _ := n.connect(2)
	n.run(retryInterval)
	wantError(t, slow.err, errDenied)
	wantError(t, n.dial(n.token(3)).err, errDenied)
	n.leave(winner)
	n.connect(4)
}

func TestRefusalIsDecidedOnceAndRepeatedIfLost(t *testing.T) {
	n := newNetwork(t, 1)
	n.refuse = true
	n.lose = func(d datagram) bool { return d.kind() == kindDenied }
	p := n.dial(n.token(1))
	n.refuse, n.lose = false, nil
	n.run(retryInterval)
	wantError(t, p.err, errDenied)
	if len(n.accepted) != 1 {
		t.Errorf("accept ran %d times, want 1", len(n.accepted))
	}
	n.connect(2)
}

func TestUnprovenAddressGetsLessThanItSent(t *testing.T) {
	n := newNetwork(t, 1)
	n.lose = func(d datagram) bool { return d.kind() == kindResponse }
	n.dial(n.token(1))
	n.players = nil
	n.run(2 * TokenLifetime)
	if len(n.log) != 3 || 3*len(n.log[1].data) > len(n.log[0].data) {
		t.Errorf("%d datagrams; %d bytes answered %d", len(n.log), len(n.log[1].data), len(n.log[0].data))
	}
}

func TestUnprovenAddressesTakeBoundedMemoryAndGiveItBack(t *testing.T) {
	n := newNetwork(t, 1)
	s := n.server
	request := func(i int) {
		n.deliver(datagram{clientAddr(i), serverAddr, n.token(uint64(i)).appendRequest(nil)})
	}
	for i := range maxHandshakes + 10 {
		request(i)
	}
	if len(s.handshakes) != maxHandshakes || len(n.sent(serverAddr, kindDenied)) != 10 {
		t.Errorf("%d handshakes, want %d and the rest denied", len(s.handshakes), maxHandshakes)
	}
	n.run(transport.Timeout)
	for i := 0; len(s.history) < maxHistory; i++ {
		s.history[tokenID{byte(i), byte(i >> 8)}] = &tokenUse{expires: uint64(n.now.Unix()) + 1}
	}
	wantError(t, n.dial(n.token(1)).err, errDenied)
	if len(s.history) != maxHistory {
		t.Errorf("%d tokens remembered, want %d", len(s.history), maxHistory)
	}
	n.run(TokenLifetime)
	if len(s.history)+len(s.handshakes) != 0 {
		t.Errorf("%d tokens and %d handshakes are left", len(s.history), len(s.handshakes))
	}
	n.connect(1)
}

func TestNoKeySealsTwoPacketsWithOneNonce(t *testing.T) {
	n := newNetwork(t, 1)
	n.lose = func(datagram) bool { return len(n.log) < 12 && len(n.log)%3 != 1 }
	p := n.dial(n.token(1))
	n.run(2 * time.Second)
	for range 300 {
		n.sendUp(p, "up")
		n.sendDown(n.accepted[0], "down")
	}
	n.leave(p)
	type use struct {
		sender netip.AddrPort
		seq    [8]byte
	}
	seen := make(map[use]bool)
	for _, d := range n.log {
		u := use{sender: d.from}
		copy(u.seq[:], d.data[1:1+d.data[0]>>4])
		if d.kind() == kindRequest {
			continue
		}
		if seen[u] {
			t.Fatalf("%v repeated the sequence number % x", u.sender, u.seq)
		}
		seen[u] = true
	}
}
