package relay

import (
	"context"
	"errors"
	"time"

	"github.com/dunlin-net/dunlin/internal/ending"
	"github.com/dunlin-net/dunlin/internal/join"
	"github.com/dunlin-net/dunlin/internal/lobby"
	"github.com/dunlin-net/dunlin/internal/node"
	"github.com/dunlin-net/dunlin/internal/relay/control"
)

// answerTimeout is how long a host has to answer a join. One that has vanished is
// found out first, and then its successor is asked.
const answerTimeout = control.Timeout + time.Second

var (
	errNoHost   = ending.New(ending.Unavailable, "nobody hosts the room; a player who can host must join it first")
	errNoAnswer = ending.New(ending.Unavailable, "the room's host did not answer in time")
	errDeposed  = errors.New("the room has lost its host")
)

// Route implements node.Directory. A join waits while its room changes hosts.
func (r *Relay) Route(ctx context.Context, j lobby.Join, via node.Via) (ticket join.Ticket, err error) {
	p, _ := ctx.Value(playerKey{}).(*player)
	r.mu.Lock()
	defer r.mu.Unlock()
	rm, m, err := r.enrol(ctx, j, p)
	if err != nil {
		return ticket, err
	}
	for err = errDeposed; errors.Is(err, errDeposed); {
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
	if err != nil && !j.Resume && (m.player == nil || m.player.term == nil) {
		m.standDown()
		delete(rm.members, m.key)
	}
	return ticket, err
}

func (r *Relay) unlocked(f func()) {
	r.mu.Unlock()
	defer r.mu.Lock()
	f()
}

// member finds the one that a resuming join is from. Admission is not asked again,
// so the relay itself must know the session: a host's word would not do.
func (r *Relay) member(j lobby.Join) (*room, *member, error) {
	rm := r.rooms[j.Room]
	if rm == nil {
		return nil, nil, errClosed
	}
	if m := rm.members[j.Pass.Key]; m != nil {
		return rm, m, nil
	}
	return nil, nil, ending.New(ending.Expired, "the room has no such session")
}

// enrol returns a join's room and member, and makes them if need be.
func (r *Relay) enrol(ctx context.Context, j lobby.Join, p *player) (rm *room, m *member, err error) {
	switch rm = r.rooms[j.Room]; {
	case r.closed:
		return nil, nil, errStopping
	case j.Resume:
		return r.member(j)
	case ctx.Err() != nil, p != nil && p.appointed:
		return nil, nil, errNoAnswer
	case rm == nil && (p == nil || !j.Create):
		return nil, nil, errNoHost
	case rm == nil:
		if rm, err = r.makeRoom(j, p); err != nil {
			return nil, nil, err
		}
	case len(rm.members) >= maxMembers:
		return nil, nil, ending.New(ending.Unavailable, "too many players have joined the room of late; try again in a minute")
	}
	m = &member{key: j.Pass.Key, seen: time.Now()}
	if rm.members[m.key] = m; p != nil {
		m.standBy(p, rm)
	}
	return rm, m, nil
}

// seat asks a host for a seat, and returns the guest's ticket. The host's own has no way in.
func (r *Relay) seat(ctx context.Context, t *term, m *member, j lobby.Join, via node.Via) (ticket join.Ticket, err error) {
	if len(t.asked) >= control.MaxClients {
		return ticket, errNoAnswer
	}
	t.lastID++
	ask := control.Message{Kind: control.Seat, ID: t.lastID, Join: &j}
	var s *splice
	if t.host != m.player {
		if s, err = r.splice(t, m); err != nil {
			return ticket, err
		}
		if ticket, ask.Ticket, err = s.expect(r.node, via, t.host.via); err != nil {
			s.cut()
			return ticket, err
		}
	}
	answer := make(chan *ending.Error, 1)
	t.asked[ask.ID] = func(why *ending.Error) {
		if answer <- why; why != nil && s != nil {
			s.cut()
		}
	}
	t.host.conn.Send(ask)

	// The checkpoint has a seat for whoever comes back after a change of host, so not
	// waiting to hear that shortens the pause. If it is wrong, the next try is told.
	sure := j.Resume && m.saved && m.term != t
	if m.term = t; !sure {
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
