package websocket

import (
	"crypto/tls"
	"net"
)

// limitBacklog keeps the system from taking in more than it can send soon. It
// would hold seconds of state, which can be dropped only while it is ours.
func limitBacklog(conn net.Conn) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok && !limitUnsent(tcp) {
		// This counts what is in flight too, so it caps a long link's rate.
		_ = tcp.SetWriteBuffer(64 << 10) // the default works, with more delay
	}
}
