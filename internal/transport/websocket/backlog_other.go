//go:build !linux && !darwin

package websocket

import "net"

func limitUnsent(*net.TCPConn) (ok bool) { return false }
