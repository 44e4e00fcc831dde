package netcode

import (
	"net"
	"net/netip"
	"testing"
)

// All of 127/8 is local on Linux, and 127.0.0.1 is the source that it would pick.
func TestWildcardSocketAnswersFromTheAddressSpokenTo(t *testing.T) {
	for _, network := range []string{"udp", "udp4"} {
		l := listen(t, must(net.ListenUDP(network, nil)), nil)
		l.addr = netip.AddrPortFrom(netip.MustParseAddr("127.0.0.2"), l.addr.Port())
		client, server := l.connect(t)
		server.Send([]byte("down"))
		client.want(t, "down")

		shared, stranger, buf := l.Others(), bind(t, localhost), make([]byte, 1)
		must(stranger.WriteToUDPAddrPort([]byte{0xc0}, l.addr))
		_, from, _ := shared.ReadFrom(buf)
		must(shared.WriteTo(buf, from))
		if _, answerer, _ := stranger.ReadFromUDPAddrPort(buf); answerer != l.addr {
			t.Errorf("%s: %v answered for %v", network, answerer, l.addr)
		}
	}
}
