package relay

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/dunlin-net/dunlin/internal/online/lobby"
	"github.com/dunlin-net/dunlin/internal/online/relay/control"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

const (
	maxRoomsEach = 32 // the most rooms that one address may have made
	maxMembers   = 4 * control.MaxClients
	// forgetAfter is how long a member is remembered once it is in no checkpoint. Until then
	// it can still ask the host why its session ended.
	forgetAfter = time.Minute

	// A room that changes hosts more often than this is closed.
	termEvery = 5 * time.Second
	termBurst = 32

	// Each join costs the host a connection. Members have rates of their own, so that
	// neither one of them nor a crowd of newcomers can keep the rest from resuming.
	joinsPerSecond, joinBurst     = 20, control.MaxClients
	resumesPerSecond, resumeBurst = 1, 16
)

// A room holds what the relay must keep from one host to the next. Its methods need the
// relay's lock.
type room struct {
	relay    *Relay
	name     string
	source   string // the address that made it; empty if that address has no limit
	unlisted bool

	members map[string]*member // by the key of their session
	turns   int
	joins   *rate.Limiter

	term    *term // nil while there is no host
	terms   *rate.Limiter
	waiting *time.Timer   // runs while the room waits for a host
	changed chan struct{} // closed and replaced when a host starts the room, or the room closes
	closed  bool

	checkpoint []byte
	taken      time.Time
	build      control.Build // the build that took the checkpoint
}

var errClosed = ending.New(ending.Stopped, "the room has closed, or nobody is left to host it")

func (r *Relay) makeRoom(j lobby.Join, p *player) (*room, error) {
	switch limit := r.node.Lobby.MaxRooms; {
	case len(r.rooms) >= limit:
		return nil, ending.New(ending.Full, "the relay is full: it holds at most %d rooms", limit)
	case p.source != "" && r.made[p.source] >= maxRoomsEach:
		return nil, ending.New(ending.Full, "one address may have made at most %d of the relay's rooms", maxRoomsEach)
	}
	rm := &room{
		relay: r, name: j.Room, source: p.source, unlisted: j.Unlisted, members: map[string]*member{},
		joins: rate.NewLimiter(joinsPerSecond, joinBurst), terms: rate.NewLimiter(rate.Every(termEvery), termBurst), changed: make(chan struct{}),
	}
	r.rooms[rm.name] = rm
	r.made[rm.source]++
	return rm, nil
}

func (rm *room) notify() {
	close(rm.changed)
	rm.changed = make(chan struct{})
}

func (rm *room) close() {
	if rm.closed {
		return
	}
	r := rm.relay
	rm.closed, rm.checkpoint = true, nil
	delete(r.rooms, rm.name)
	r.made[rm.source]--
	if r.made[rm.source] == 0 {
		delete(r.made, rm.source)
	}
	if rm.term != nil {
		rm.term.end(0)
	}
	for key, m := range rm.members {
		rm.forget(m)
		r.stranded[key] = true
		r.after(forgetAfter, func() { delete(r.stranded, key) })
	}
	rm.notify()
}

// keep takes a checkpoint, and the keys of its sessions if they have changed.
func (rm *room) keep(save control.Message, from *player) {
	rm.checkpoint, rm.taken, rm.build = save.Data, save.Began, from.build
	if save.Roster == nil {
		return
	}
	for _, m := range rm.members {
		m.saved = false
	}
	for _, key := range save.Roster {
		if m := rm.members[key]; m != nil {
			m.saved, m.seen = true, save.Began
		}
	}
	for _, m := range rm.members {
		if save.Began.Sub(m.seen) > forgetAfter && m != from.member {
			rm.forget(m)
		}
	}
}

// findHost appoints the next host of a room that has none. If none is standing by
// it waits for one to come back, and if none can it closes the room.
func (rm *room) findHost() {
	if rm.closed || rm.term != nil {
		return
	}
	var next *member
	hope := false
	for _, m := range rm.members {
		if !m.saved || !m.canHost || m.player != nil && !m.player.build.Succeeds(rm.build) {
			continue
		}
		hope = true
		if m.player != nil && (next == nil || m.turn < next.turn) {
			next = m
		}
	}
	switch {
	case rm.checkpoint == nil || !hope:
		rm.close()
	case next != nil:
		rm.appoint(next)
	case rm.waiting == nil:
		var timer *time.Timer
		timer = rm.relay.after(rm.relay.grace, func() {
			if rm.waiting == timer {
				rm.close()
			}
		})
		rm.waiting = timer
	}
}

// after calls f after a delay, with the relay's lock held.
func (r *Relay) after(d time.Duration, f func()) *time.Timer {
	return time.AfterFunc(d, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		f()
	})
}
