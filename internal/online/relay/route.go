package relay

import (
	"context"
	"errors"
	"time"

	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/online/lobby"
	"github.com/dunlin-net/dunlin/internal/online/node"
	"github.com/dunlin-net/dunlin/internal/online/relay/control"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

// answerTimeout is how long a host has to answer a join. It is longer than
// control.Timeout, so that a vanished host is noticed first, and the next host is asked
// instead.
const answerTimeout = control.Timeout + time.Second

var (
	errNoHost   = ending.New(ending.Unavailable, "nobody hosts the room; a player who can host must join it first")
	errNoAnswer = ending.New(ending.Unavailable, "the room's host did not answer in time")
	errDeposed  = errors.New("the room has lost its host")
)

// Route implements node.Directory. A join waits while its room changes hosts.
func (r *Relay) Route(ctx context.Context, j lobby.Join, via node.Via) (join.Ticket, error) {
	p, _ := ctx.Value(playerKey{}).(*player)
	r.mu.Lock()
	defer r.mu.Unlock()
	for {
		rm, m, err := r.enrol(ctx, j, p)
		if err != nil {
			return join.Ticket{}, err
		}
		ticket, err := r.forward(ctx, rm, m, j, via)
		if j.Resume {
			return ticket, err
		}
		if err != nil && (m.player == nil || m.player.term == nil) {
			rm.forget(m)
		}
		// If the room has closed meanwhile, its name is free for a new one.
		m.joining = false
		if err == nil || !rm.closed {
			return ticket, err
		}
	}
}

// forward takes a member's join to the room's host, once there is one. It needs the
// relay's lock, and lets go of that while it waits.
func (r *Relay) forward(ctx context.Context, rm *room, m *member, j lobby.Join, via node.Via) (ticket join.Ticket, err error) {
	for err = errDeposed; errors.Is(err, errDeposed); {
		// A newcomer who can host takes a room that is new, or that nobody else will.
		if rm.term == nil && !rm.closed && j.Create && m.player != nil && (rm.checkpoint == nil || m.player.build.Succeeds(rm.build)) {
			rm.appoint(m)
		}
		switch t, changed := rm.term, rm.changed; {
		case rm.closed:
			err = errClosed
		case ctx.Err() != nil:
			err = errNoHost
		case t != nil && t.host == m.player && j.Resume:
			err = ending.New(ending.Unavailable, "this client is the room's host")
		case t != nil && (t.host == m.player || t.ticket != nil):
			ticket, err = r.seat(ctx, t, m, j, via)
		default:
			r.unlocked(func() {
				select {
				case <-changed:
				case <-ctx.Done():
				}
			})
		}
	}
	return ticket, err
}

func (r *Relay) unlocked(f func()) {
	r.mu.Unlock()
	defer r.mu.Lock()
	f()
}

// seat asks a host for a seat, and returns the guest's ticket. The host's own client is in
// the same process as the room, so its ticket has no addresses.
func (r *Relay) seat(ctx context.Context, t *term, m *member, j lobby.Join, via node.Via) (ticket join.Ticket, err error) {
	if len(t.asked) >= control.MaxClients {
		return ticket, errNoAnswer
	}
	t.lastID++
	ask := control.Message{Kind: control.Seat, ID: t.lastID, Join: &j}
	var s *splice
	if t.host != m.player {
		s, err = r.splice(t, m)
		if err != nil {
			return ticket, err
		}
		ticket, ask.Ticket, err = s.expect(r.node, via, t.host.via)
		if err != nil {
			s.cut()
			return ticket, err
		}
	}
	answer := make(chan *ending.Error, 1)
	t.asked[ask.ID] = func(why *ending.Error) {
		answer <- why
		if why != nil && s != nil {
			s.cut()
		}
	}
	t.host.conn.Send(ask)

	// A member who resumes after a change of host has a seat in the checkpoint, so skip
	// waiting for the host's answer, to shorten the pause. If the host refuses after all,
	// the member's next attempt hears why. A reloaded page makes no next attempt.
	sure := j.Resume && !j.Reloaded && m.saved && m.term != t
	m.term = t
	if !sure {
		err = r.await(ctx, t, answer)
	}
	if err == nil && t.ticket == nil {
		err = errNoAnswer
	}
	if err != nil {
		if s != nil {
			s.cut()
		}
		return join.Ticket{}, err
	}
	ticket.Schema, ticket.Room, ticket.Run, ticket.Grace = t.ticket.Schema, t.ticket.Room, t.ticket.Run, t.ticket.Grace
	return ticket, nil
}

func (r *Relay) await(ctx context.Context, t *term, answer <-chan *ending.Error) (err error) {
	late := time.NewTimer(answerTimeout)
	defer late.Stop()
	slow := false
	r.unlocked(func() {
		select {
		case why := <-answer:
			if why != nil {
				err = why
			}
		case <-t.over:
			err = errDeposed
		case <-late.C:
			err, slow = errNoAnswer, true
		case <-ctx.Done():
			err = errNoAnswer
		}
	})
	t.slow = t.slow || slow
	return err
}
