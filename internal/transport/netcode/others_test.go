package netcode

import (
	"net"
	"os"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin/internal/transport"
)

func TestEveryQUICPrefixIsForeignAndNoSequenceNumberIs(t *testing.T) {
	n := newNetwork(t, 1)
	p, _ := n.connect(1)
	for prefix := range 256 {
		if got, want := n.server.foreign(route{peer: otherAddr}, []byte{byte(prefix)}), prefix&fixedBit != 0; got != want {
			t.Errorf("a stranger's %#x is foreign: %v", prefix, got)
		}
		if prefix >= 0xc0 && !n.server.foreign(route{peer: p.addr}, []byte{byte(prefix)}) {
			t.Errorf("a client's long header %#x is not foreign", prefix)
		}
	}
	for size := range 8 {
		for _, k := range []kind{kindKeepAlive, kindPayload, kindDisconnect} {
			if packet := p.sealer.seal(nil, k, 1<<(8*size), nil); n.server.foreign(route{peer: p.addr}, packet) {
				t.Errorf("a client's %#x is foreign", packet[0])
			}
		}
	}
}

func TestOnePortServesBothProtocols(t *testing.T) {
	l := listen(t, bind(t, nil), nil)
	l.addr = onLoopback(l.addr)
	shared, stranger := l.Others(), bind(t, localhost)
	client, server := l.connect(t)
	c := client.Conn.(*Client)
	c.mu.Lock()
	c.client.seq = 1 << 24
	c.mu.Unlock()

	sent := repeat(0x45, maxDatagram)
	must(stranger.WriteToUDPAddrPort(sent, l.addr))
	client.Send([]byte("netcode"))
	server.want(t, "netcode")

	buf := make([]byte, 2*maxDatagram)
	n, from, err := shared.ReadFrom(buf)
	if err != nil || from.String() != stranger.LocalAddr().String() {
		t.Fatalf("read from %v: %v", from, err)
	}
	wantBytes(t, "the datagram", buf[:n], sent)
	must(shared.WriteTo([]byte("answer"), from))
	n, answerer, _ := stranger.ReadFromUDPAddrPort(buf)
	if string(buf[:n]) != "answer" || answerer != l.addr {
		t.Errorf("%v answered %q", answerer, buf[:n])
	}
}

func TestUnreadForeignDatagramsAreBoundedAndHoldUpNothing(t *testing.T) {
	l := listen(t, bind(t, localhost), nil)
	l.Others()
	stranger := bind(t, localhost)
	client, server := l.connect(t)
	for range maxOthers/32 + 1 {
		for range 32 { // few enough for the system's buffer
			must(stranger.WriteToUDPAddrPort([]byte{0xc0}, l.addr))
		}
		client.Send([]byte("up"))
		server.want(t, "up")
	}
	if len(l.others.waiting) != maxOthers || l.Dropped() < 32 {
		t.Errorf("%d are waiting and %d were dropped", len(l.others.waiting), l.Dropped())
	}
}

func TestForeignReadEndsAtItsDeadlineOrWithTheListener(t *testing.T) {
	l := listen(t, bind(t, localhost), nil)
	shared, failed := l.Others(), make(chan error)
	read := func() {
		_, _, err := shared.ReadFrom(make([]byte, transport.MaxPayload))
		failed <- err
	}
	go read()
	_ = shared.SetReadDeadline(time.Now().Add(time.Millisecond))
	wantError(t, <-failed, os.ErrDeadlineExceeded)
	_ = shared.SetReadDeadline(time.Time{})
	go read()
	_ = l.Close()
	wantError(t, <-failed, net.ErrClosed)
}
