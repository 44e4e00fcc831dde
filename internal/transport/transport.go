// Package transport says what Dunlin needs from a way across the network:
// datagrams that are private and authentic, and may be lost, late or out of
// order. It knows nothing of what they carry.
package transport

import (
	"errors"
	"time"
)

// MaxPayload is the size of the largest datagram, in bytes.
const MaxPayload = 1200

// Timeout is how long a connection outlives the last sign of the other end.
const Timeout = 10 * time.Second

// Why a connection ended.
var (
	ErrClosed  = errors.New("the other end closed the connection")
	ErrTimeout = errors.New("the connection timed out")
)

// A Conn is the sending half of a connection.
type Conn interface {
	// Send copies the payload and never blocks. If it cannot keep up, the
	// payload is lost.
	Send(payload []byte)

	// Close ends the connection, after what has been sent.
	Close()
}

// A Receiver is the receiving half of a connection. Its methods are called on
// the transport's goroutines and must not block.
type Receiver interface {
	// Receive must not keep the payload.
	Receive(payload []byte)

	// Closed is called at most once, if the connection ends for any reason but
	// this side's Close.
	Closed(err error)
}

// A Port is both halves of a connection, for one who polls it.
type Port interface {
	Conn

	// Poll returns the next payload, good until the next call, and when it
	// came. With none left it returns nil, and why if no more can come.
	Poll() (payload []byte, at time.Duration, err error)
}

// A Gate lets in connections whose URL holds a ticket's key. Its methods are
// called on the transport's goroutines and must not block.
type Gate interface {
	// Expects reports whether a key is good, so that a stranger costs nothing.
	Expects(key string) bool

	// Accept uses up a key, and returns the connection's receiver or nil. It is
	// called when the first payload comes, so that a client may try several
	// transports with one ticket.
	Accept(key string, conn Conn) Receiver
}
