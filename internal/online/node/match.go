package node

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/online/lobby"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

const (
	maxListed = 200 // rooms in one answer
	maxTried  = 4   // rooms that seem to have space, before a new one is made

	maxShortlist = 256
)

// matching returns the listed rooms that have the properties, fullest first.
func (n *Node) matching(ctx context.Context, properties map[string]string) ([]join.Listing, error) {
	rooms, err := n.Directory.Listings(ctx, properties)
	return filter(n.addSleeping(rooms, properties), properties), err
}

// addSleeping adds some listed rooms that are asleep and have the properties, so that a
// match wakes one of those rather than make yet another.
func (n *Node) addSleeping(rooms []join.Listing, properties map[string]string) []join.Listing {
	running, added := map[string]bool{}, 0
	for _, room := range rooms {
		running[room.Name] = true
	}
	for room := range n.Lobby.Sleeping(properties) {
		if added == maxListed {
			break
		}
		if !running[room.Name] {
			rooms, added = append(rooms, room), added+1
		}
	}
	return rooms
}

func filter(rooms []join.Listing, properties map[string]string) []join.Listing {
	rooms = slices.DeleteFunc(rooms, func(room join.Listing) bool { return !room.Matches(properties) })
	slices.SortFunc(rooms, func(a, b join.Listing) int { return cmp.Or(b.Players-a.Players, cmp.Compare(a.Name, b.Name)) })
	return rooms
}

// Shortlist returns the local rooms with some properties that another node needs for
// listing and matching: the fullest, and then the fullest that have space. It reports
// whether it left any out.
func (n *Node) Shortlist(properties map[string]string) (rooms []join.Listing, more bool) {
	all := filter(n.Lobby.Listings(), properties)
	for i, room := range all {
		if i < maxListed || len(rooms) < maxShortlist && room.Players < room.Capacity {
			rooms = append(rooms, room)
		}
	}
	return rooms, len(rooms) < len(all)
}

// match puts a join in the fullest room that suits it and has space, or else in a
// new one.
func (n *Node) match(ctx context.Context, j lobby.Join, via Via) (join.Ticket, error) {
	if t, ok := n.tryRooms(ctx, j, via); ok {
		return t, nil
	}
	done, err := n.takeTurn(ctx, j.Properties)
	if err != nil {
		return join.Ticket{}, err
	}
	defer done()
	if t, ok := n.tryRooms(ctx, j, via); ok {
		return t, nil
	}
	j.Room = strings.ToLower(rand.Text()[:12])
	return n.Directory.Route(ctx, j, via)
}

// takeTurn makes joins that want the same properties create rooms one at a time. Otherwise
// each player in a crowd would get a room of their own.
func (n *Node) takeTurn(ctx context.Context, properties map[string]string) (done func(), err error) {
	key, turn := fmt.Sprintf("%q", properties), make(chan struct{})
	for {
		other, taken := n.making.LoadOrStore(key, turn)
		if !taken {
			return func() { n.making.Delete(key); close(turn) }, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ending.New(ending.Unavailable, "no room was found in time")
		}
	}
}

func (n *Node) tryRooms(ctx context.Context, j lobby.Join, via Via) (join.Ticket, bool) {
	rooms, _ := n.matching(ctx, j.Properties) // on failure the join goes on to make a room, which reports the problem
	rooms = slices.DeleteFunc(rooms, func(room join.Listing) bool { return room.Players >= room.Capacity })
	for _, room := range rooms[:min(len(rooms), maxTried)] {
		j.Room, j.Create = room.Name, false
		if t, err := n.Directory.Route(ctx, j, via); err == nil {
			return t, true
		}
	}
	return join.Ticket{}, false
}
