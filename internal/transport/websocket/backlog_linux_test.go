package websocket

import (
	"errors"
	"net"
	"os"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin/internal/transport"
)

func TestSystemHoldsLittleForAPeerThatDoesNotRead(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	limitBacklog(conn)
	// A slow machine only takes less.
	_ = conn.SetWriteDeadline(time.Now().Add(200 * time.Millisecond))
	taken := 0
	for payload := make([]byte, transport.MaxPayload); err == nil; taken += len(payload) {
		_, err = conn.Write(payload)
	}
	// The peer's own buffer has 128 kB of it. With no limit, it is megabytes.
	if !errors.Is(err, os.ErrDeadlineExceeded) || taken > 512<<10 {
		t.Errorf("the system took %d bytes, and then: %v", taken, err)
	}
}
