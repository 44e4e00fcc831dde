// Package relay is the directory of a node that runs no rooms. Players run them: it
// passes their guests' joins and packets on, keeps each room's latest checkpoint,
// and appoints the next host. It reads no packet or checkpoint, and trusts no host.
package relay

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/online/lobby"
	"github.com/dunlin-net/dunlin/internal/online/node"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

// A Relay is a node.Relay. Its lock guards all its rooms, members, players and terms.
type Relay struct {
	node  *node.Node
	grace time.Duration

	mu      sync.Mutex
	rooms   map[string]*room
	made    map[string]int // how many rooms each source has made
	players map[*player]bool
	guests  int // how many splices there are
	closed  bool

	stranded map[string]bool // the keys of the members of rooms that have closed of late
}

// New returns a relay for one node.
func New() *Relay {
	return &Relay{rooms: map[string]*room{}, made: map[string]int{}, players: map[*player]bool{}, stranded: map[string]bool{}}
}

// Open implements node.Directory.
func (r *Relay) Open(n *node.Node) (lobby.Keeper, error) {
	r.node, r.grace = n, cmp.Or(n.Lobby.Host.Grace, host.DefaultGrace)
	return nil, nil
}

// Run implements node.Directory. All of a relay's work starts with a request.
func (*Relay) Run(context.Context) {}

// Ready implements node.Directory.
func (*Relay) Ready() error { return nil }

// Send implements node.Directory.
func (*Relay) Send(context.Context, host.Request) ([]byte, error) { return nil, errNotOurs }

// Running implements node.Directory.
func (*Relay) Running(context.Context) ([]lobby.Summary, error) { return nil, errNotOurs }

var errNotOurs = ending.New(ending.Invalid, "a relay's rooms are run by players, so its own code cannot reach them")

// Listings implements node.Directory.
func (r *Relay) Listings(context.Context, map[string]string) (all []join.Listing, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, rm := range r.rooms {
		if t := rm.term; t != nil && t.listing != nil && !t.slow && !rm.unlisted {
			listing := *t.listing
			// The fullest room is matched first, so a host may not claim more players than are
			// connected.
			listing.Players = min(listing.Players, len(t.splices)+1)
			all = append(all, listing)
		}
	}
	return all, nil
}

// Count returns the number of rooms, and of clients who host or are connected to a host.
func (r *Relay) Count() (rooms, clients int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, rm := range r.rooms {
		if rm.term != nil {
			clients++
		}
	}
	return len(r.rooms), clients + r.guests
}

var errStopping = ending.New(ending.Unavailable, "the relay is stopping")

// Close implements node.Directory.
func (r *Relay) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	for _, rm := range r.rooms {
		rm.close()
	}
	for p := range r.players {
		p.conn.Close(errStopping)
	}
	return nil
}
