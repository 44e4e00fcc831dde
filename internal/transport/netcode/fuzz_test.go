package netcode

import (
	"bytes"
	"net/netip"
	"reflect"
	"slices"
	"testing"
)

func FuzzToken(f *testing.F) {
	token, _ := sampleToken()
	f.Add(token.marshal())
	token.servers = slices.Repeat([]netip.AddrPort{token.servers[1]}, maxServers)
	f.Add(token.marshal())
	f.Add([]byte(version))
	f.Fuzz(func(t *testing.T, data []byte) {
		token, err := parseToken(data)
		if err != nil {
			return
		}
		if again, err := parseToken(token.marshal()); !reflect.DeepEqual(again, token) {
			t.Errorf("%+v came back as %+v, %v", token, again, err)
		}
	})
}

// stages returns a network with one client connected, one responding and one
// requesting.
func stages(tb testing.TB) *network {
	n := newNetwork(tb, 3)
	p, g := n.connect(1)
	n.sendUp(p, "up")
	n.sendDown(g, "down")
	n.lose = func(d datagram) bool { return d.kind() == kindResponse }
	n.dial(n.token(2))
	n.intercept(func() { n.dial(n.token(3)) })
	return n
}

// Keys are new for each input, so no input is authentic.
func FuzzForgedDatagram(f *testing.F) {
	for _, d := range stages(f).log {
		f.Add(d.data)
	}
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, data []byte) {
		n := stages(t)
		n.log = nil
		for _, p := range n.players {
			n.deliver(datagram{p.addr, serverAddr, data})
			n.deliver(datagram{serverAddr, p.addr, data})
		}
		n.wantDropped(2 * len(n.players))
		if len(n.log) > 0 {
			t.Error("a forgery was answered")
		}
	})
}

// A peer that holds the keys may seal anything.
func FuzzAuthenticPacket(f *testing.F) {
	for k := range byte(8) {
		for _, size := range []int{0, keepAliveSize, challengeSize} {
			f.Add(k, uint64(1)<<(9*k), bytes.Repeat([]byte{k}, size))
		}
	}
	f.Fuzz(func(t *testing.T, k byte, seq uint64, body []byte) {
		n := stages(t)
		for _, p := range n.players {
			n.deliver(datagram{p.addr, serverAddr, p.sealer.seal(nil, kind(k&0xf), seq, body)})
			n.deliver(datagram{serverAddr, p.addr, p.opener.seal(nil, kind(k&0xf), seq, body)})
		}
		n.run(keepAliveInterval)
		if s := n.server; len(s.free)+len(s.connected) != s.capacity {
			t.Errorf("%d slots are free and %d taken, of %d", len(s.free), len(s.connected), s.capacity)
		}
	})
}

// The private part of a token is parsed only once it has opened, so this seals it
// with the server's own key.
func FuzzSealedToken(f *testing.F) {
	token, _ := sampleToken()
	f.Add(token.appendGrant(make([]byte, 8)))
	token.servers = slices.Repeat(token.servers[1:2], maxServers)
	f.Add(token.appendGrant(repeat(1, 8)))
	f.Fuzz(func(t *testing.T, data []byte) {
		n := newNetwork(t, 2)
		p, g := n.connect(1)
		r := n.token(2).request
		var plain [privateSize - tagSize]byte
		copy(plain[:], data)
		n.server.tokens.key.Seal(r.private[:0], r.nonce[:], plain[:], r.appendHeader(nil))
		n.log = nil
		n.deliver(datagram{otherAddr, serverAddr, r.appendRequest(nil)})
		if len(n.log) > 1 || len(n.log) == 1 && (n.log[0].to != otherAddr || len(n.log[0].data) > requestSize/3) {
			t.Errorf("one request brought %v", n.log)
		}
		n.sendUp(p, "up")
		wantPayloads(t, g.payloads, "up")
	})
}
