package netcode

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"time"
)

const (
	// updateInterval is how often a state machine hears the time, and so how
	// late its timers may be.
	updateInterval = 25 * time.Millisecond

	// closeTimeout is how long closing waits for a socket that takes no more.
	closeTimeout = time.Second
)

// read passes datagrams to receive, and calls update at intervals, until the
// socket is closed. Both run on the caller's goroutine. For control, see readRoute.
func read(socket *net.UDPConn, control []byte, receive func(from route, packet []byte), update func()) {
	buf := make([]byte, maxDatagram)
	// Setting a deadline fails only on a closed socket, which the read reports.
	_ = socket.SetReadDeadline(time.Now().Add(updateInterval))
	for {
		n, from, err := readRoute(socket, buf, control)
		switch {
		case err == nil:
			receive(from, buf[:n])
		case errors.Is(err, os.ErrDeadlineExceeded):
			update()
			_ = socket.SetReadDeadline(time.Now().Add(updateInterval))
		case errors.Is(err, net.ErrClosed):
			return
		}
		// Any other error is about one datagram: too long, say, on Windows.
	}
}

// flush sends what is in out, and empties it.
func flush(socket *net.UDPConn, out *outbox) {
	for to, packet := range out.all() {
		to.write(socket, packet)
	}
	out.reset()
}

// unmap undoes the IPv6 form that a dual-stack socket gives to IPv4 addresses.
func unmap(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}
