//go:build !linux

package netcode

import (
	"net"
	"net/netip"
)

// Elsewhere than on Linux, the system picks each datagram's source.

func askForLocal(*net.UDPConn) (ok bool)        { return false }
func parseLocal([]byte) netip.Addr              { return netip.Addr{} }
func appendLocal(b []byte, _ netip.Addr) []byte { return b }
