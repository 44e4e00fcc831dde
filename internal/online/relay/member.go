package relay

import (
	"context"
	"time"

	"golang.org/x/time/rate"

	"github.com/dunlin-net/dunlin/internal/online/lobby"
	"github.com/dunlin-net/dunlin/internal/online/relay/control"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

// A member is a client whom the relay has admitted to a room.
type member struct {
	key     string
	seen    time.Time // when it was admitted, or last in a checkpoint
	saved   bool      // it is in the latest checkpoint
	joining bool      // its first join has yet to be answered
	resumes *rate.Limiter

	canHost bool
	player  *player // nil unless it is standing by or hosting
	turn    int     // the lowest is the next host

	term   *term   // the term in which it last had a seat
	splice *splice // its newest splice
}

// member finds the member that a resuming join is from. A resume skips admission, so the
// relay must know the session itself, and cannot take a host's word for it. Nor may it
// tell a stranger whether the room is there.
func (r *Relay) member(j lobby.Join) (rm *room, m *member, _ error) {
	rm = r.rooms[j.Room]
	if rm != nil {
		m = rm.members[j.Pass.Key]
	}
	switch {
	case r.stranded[j.Pass.Key]:
		return nil, nil, errClosed
	case m == nil:
		return nil, nil, ending.New(ending.Expired, "the room has no such session")
	case !m.resumes.Allow():
		return nil, nil, ending.New(ending.Unavailable, "a client may resume once a second; try again in a moment")
	default:
		return rm, m, nil
	}
}

// enrol returns a join's room and member, and makes them if need be.
func (r *Relay) enrol(ctx context.Context, j lobby.Join, p *player) (rm *room, m *member, err error) {
	rm = r.rooms[j.Room]
	switch {
	case r.closed:
		return nil, nil, errStopping
	case j.Resume:
		return r.member(j)
	case ctx.Err() != nil, p != nil && p.appointed:
		return nil, nil, errNoAnswer
	case rm == nil && (p == nil || !j.Create):
		return nil, nil, errNoHost
	case rm == nil:
		rm, err = r.makeRoom(j, p)
		if err != nil {
			return nil, nil, err
		}
	case len(rm.members) >= maxMembers || !rm.joins.Allow():
		return nil, nil, ending.New(ending.Unavailable, "too many players have joined the room of late; try again in a minute")
	}
	m = &member{key: j.Pass.Key, seen: time.Now(), joining: true, resumes: rate.NewLimiter(resumesPerSecond, resumeBurst)}
	rm.members[m.key] = m
	if p != nil {
		m.standBy(p, rm)
	}
	return rm, m, nil
}

func (rm *room) forget(m *member) {
	delete(rm.members, m.key)
	if m.player != nil && !m.joining {
		m.player.conn.Finish(control.Message{Kind: control.Admitted, Refusal: errClosed})
	}
	m.standDown()
}

// standBy makes p the member's connection for hosting, and closes any earlier one.
func (m *member) standBy(p *player, rm *room) {
	if old := m.player; old != nil {
		old.conn.Close(errReplaced)
		old.leave()
	}
	if !m.canHost {
		m.canHost, m.turn = true, rm.nextTurn()
	}
	m.player, p.member, p.room = p, m, rm
}

func (m *member) standDown() {
	if m.player != nil {
		m.player.member, m.player = nil, nil
	}
}

func (rm *room) nextTurn() int {
	rm.turns++
	return rm.turns
}
