//go:build linux || darwin

package websocket

import (
	"net"

	"golang.org/x/sys/unix"

	"github.com/dunlin-net/dunlin/internal/transport"
)

// limitUnsent makes writes wait while a couple of payloads have yet to be sent.
func limitUnsent(tcp *net.TCPConn) (ok bool) {
	raw, err := tcp.SyscallConn()
	return err == nil && raw.Control(func(fd uintptr) {
		ok = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, 2*transport.MaxPayload) == nil
	}) == nil && ok
}
