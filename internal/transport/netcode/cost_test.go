package netcode

import (
	"net"
	"testing"

	"github.com/dunlin-net/dunlin/internal/transport"
)

// echo returns a function that sends a full payload to a server on loopback,
// and waits for it to come back.
func echo(tb testing.TB, bound net.IP) func() {
	l := listen(tb, bind(tb, bound), func(_ uint64, conn transport.Conn) transport.Receiver {
		return receiverFunc(conn.Send)
	})
	l.addr = onLoopback(l.addr)
	back := make(chan struct{}, 1)
	c := l.dial(tb, receiverFunc(func([]byte) { back <- struct{}{} }))
	payload := make([]byte, transport.MaxPayload)
	return func() {
		c.Send(payload)
		<-back
	}
}

func TestSteadyTrafficAllocatesNothingPerPacket(t *testing.T) {
	for _, bound := range []net.IP{localhost, nil} {
		if n := testing.AllocsPerRun(1000, echo(t, bound)); n != 0 {
			t.Errorf("on %v, %v allocations per round trip", bound, n)
		}
	}
}

func BenchmarkLoopbackRoundTrip(b *testing.B) {
	roundTrip := echo(b, localhost)
	b.ReportAllocs()
	for b.Loop() {
		roundTrip()
	}
}

// BenchmarkSend is what a room's tick pays for a full payload.
func BenchmarkSend(b *testing.B) {
	c := &conn{queue: newQueue()}
	payload := make([]byte, transport.MaxPayload)
	var taken batch[*conn]
	b.ReportAllocs()
	for b.Loop() {
		c.Send(payload)
		if c.queued == maxQueued {
			c.queue.take(&taken)
		}
	}
}

// BenchmarkSealAndOpen is both state machines' work for a full payload.
func BenchmarkSealAndOpen(b *testing.B) {
	n := newNetwork(b, 1)
	p, g := n.connect(1)
	payload := make([]byte, transport.MaxPayload)
	var out outbox
	b.ReportAllocs()
	for b.Loop() {
		n.server.send(&out, n.now, g.session, payload)
		if _, ok := p.receive(nil, n.now, serverAddr, out.data); !ok {
			b.Fatal("dropped")
		}
		out.reset()
	}
}

func BenchmarkForgedRequest(b *testing.B) {
	n := newNetwork(b, 1)
	forged := newNetwork(b, 1).token(1).appendRequest(nil)
	b.ReportAllocs()
	for b.Loop() {
		n.server.receive(nil, n.now, route{peer: otherAddr}, forged)
	}
}
