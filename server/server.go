// Package server runs rooms of a game for clients to join. It owns the server's
// sockets, goroutines and clock, and leaves the protocol to others.
//
// A client posts to the server's URL and gets a ticket, with which it connects on
// the same port: by encrypted UDP, WebTransport or WebSocket. A room is made for
// its first player, and closed when its last has left.
package server

import (
	"context"
	"fmt"

	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/online/node"
	"github.com/dunlin-net/dunlin/internal/online/relay"
)

// A Server holds a game's rooms.
type Server world.Handle[node.Node]

func (s *Server) node() *node.Node { return world.Unwrap(s) }

// Listen opens the server's sockets. The caller must then call Serve or Close.
func Listen(c Config) (*Server, error) {
	config, err := c.check()
	if err != nil {
		return nil, blame(err)
	}
	n, err := node.Listen(config)
	if err != nil {
		return nil, blame(err)
	}
	return world.Wrap[Server](n), nil
}

func blame(err error) error {
	if err != nil {
		return fmt.Errorf("server: %w", err)
	}
	return nil
}

// URL returns the URL that clients on this machine dial.
func (s *Server) URL() string { return s.node().URL }

// Serve runs the server until ctx is done, and for its StopDelay more. It then tells
// every client, and returns nil once every OnLeave has run, slow work is done and the
// sockets are closed.
//
// A server that keeps checkpoints saves its rooms instead. Their players have not
// left, so no OnLeave runs, and events that they have yet to get arrive when they resume.
//
// It waits at most 45 seconds for its rooms, and 10 for one whose rules are blocked.
// The error names each room that was not saved, which keeps its last checkpoint. It is
// dunlin.ErrUndelivered if a room closed, and within five seconds some client had not
// confirmed its last reliable events.
func (s *Server) Serve(ctx context.Context) error { return blame(s.node().Serve(ctx)) }

// Close frees a server whose Serve will not be called. After Serve it does nothing.
func (s *Server) Close() error { return blame(s.node().Close()) }

// Stats is how a server is doing.
type Stats struct {
	Rooms   int
	Clients int // with those who are away, or hold a ticket

	// DroppedDatagrams counts datagrams that were malformed, forged or replayed.
	// Those that decrypt, and are dropped later, count in PlayerStats.
	DroppedDatagrams uint64

	// Sleeping counts the lasting rooms that are asleep, which Rooms does not. In a
	// cluster it counts those of all nodes.
	Sleeping int
}

// Stats returns the server's statistics. Any goroutine may call it.
func (s *Server) Stats() Stats {
	n := s.node()
	if r, ok := n.Directory.(*relay.Relay); ok {
		rooms, clients := r.Count()
		return Stats{rooms, clients, n.Dropped(), 0}
	}
	return Stats{len(n.Lobby.Rooms()), n.Lobby.Clients(), n.Dropped(), n.Lobby.Sleepers()}
}
