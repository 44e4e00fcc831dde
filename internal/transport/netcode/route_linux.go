package netcode

import (
	"net"
	"net/netip"

	"golang.org/x/sys/unix"
)

// The control messages that name a source, with its place left blank.
var (
	source4 = unix.PktInfo4(new(unix.Inet4Pktinfo))
	source6 = unix.PktInfo6(new(unix.Inet6Pktinfo))
)

// askForLocal has the system say which address each datagram was sent to. On a
// dual-stack socket the IPv6 option covers both families.
func askForLocal(socket *net.UDPConn) (ok bool) {
	raw, err := socket.SyscallConn()
	return err == nil && raw.Control(func(fd uintptr) {
		ok = unix.SetsockoptInt(int(fd), unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1) == nil ||
			unix.SetsockoptInt(int(fd), unix.IPPROTO_IP, unix.IP_PKTINFO, 1) == nil
	}) == nil && ok
}

// parseLocal returns the address in a datagram's control message, if it has one.
func parseLocal(control []byte) netip.Addr {
	switch len(control) {
	case len(source4):
		return netip.AddrFrom4([4]byte(control[unix.CmsgLen(4):])) // after the interface's index
	case len(source6):
		return netip.AddrFrom16([16]byte(control[unix.CmsgLen(0):]))
	}
	return netip.Addr{}
}

// appendLocal appends the control message that sends a datagram from an address.
func appendLocal(b []byte, local netip.Addr) []byte {
	start := len(b)
	if local.Is4() {
		b = append(b, source4...)
		*(*[4]byte)(b[start+unix.CmsgLen(4):]) = local.As4()
	} else {
		b = append(b, source6...)
		*(*[16]byte)(b[start+unix.CmsgLen(0):]) = local.As16()
	}
	return b
}
