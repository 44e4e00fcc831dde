package lobby

import (
	"context"
	"maps"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/transport"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

// SeatLifetime is how long a room holds a seat for a client that has yet to connect.
const SeatLifetime = 15 * time.Second

// A Join is a request that has been admitted. It is plain data.
type Join struct {
	Room   string
	Pass   host.Pass
	Resume bool // resume the session that has the pass's key
	Told   bool // the client that resumes has had the room's goodbye, for a transfer

	// These are as in join.Request.
	Reloaded, Leave bool
	// Readmitted says that the pass has the identity of a reloaded page. A session that has another leaves.
	Readmitted bool

	// Create makes the room if there is none, with these Properties and Unlisted.
	Create     bool
	Properties map[string]string
	Unlisted   bool
}

// A Seat is a place in a room for one connection.
type Seat struct {
	Ticket join.Ticket // only the fields that describe the room are set

	room *Room
	join Join
}

// Reserve holds a seat for a join.
func (l *Lobby) Reserve(ctx context.Context, j Join) (*Seat, error) {
	seat := &Seat{join: j}
	if err := l.ask(ctx, &j, seat.reserve); err != nil {
		return nil, err
	}
	return seat, nil
}

func (s *Seat) reserve(r *Room) error {
	l, stay := r.lobby, ""
	if s.join.Resume {
		session, why := s.join.session(r)
		if why != nil {
			return why
		}
		stay = session.Stay.ID
	} else {
		if err := l.checkSpace(1); err != nil && !r.Host.Players.Seats.Expects(s.join.Pass.Account) {
			return err
		}
		if err := r.Host.Players.Seats.Reserve(SeatLifetime, s.join.Pass); err != nil {
			return err
		}
	}
	s.room, s.Ticket = r, r.Ticket()
	s.Ticket.Stay = stay
	r.presence.publish(r.Host)
	return nil
}

// session returns the session that a join resumes, or says why there is none.
func (j *Join) session(r *Room) (*host.Session, *ending.Error) {
	session, why := r.Host.Transfers.Resume(j.Pass.Key, j.Told || j.Reloaded) // a new page has no use for the goodbye
	switch {
	case why != nil:
	case j.Leave, j.Readmitted && !sameIdentity(j.Pass, session.Pass):
		why = r.Host.Abandon(session)
		r.presence.publish(r.Host)
	case j.Reloaded:
		why = session.ExpectReload()
	}
	return session, why
}

func sameIdentity(a, b host.Pass) bool {
	return a.Account == b.Account && a.Name == b.Name && maps.Equal(a.Claims, b.Claims)
}

// checkSpace reports why the server cannot take some more clients.
func (l *Lobby) checkSpace(more int) error {
	if more > 0 && l.Clients()+more > l.MaxClients {
		return ending.New(ending.Full, "the server is full: it takes %d clients", l.MaxClients)
	}
	return nil
}

// Ticket returns a ticket with only the fields that describe the room.
func (r *Room) Ticket() join.Ticket {
	return join.Ticket{Schema: r.lobby.schema, Room: r.Name, Run: r.runID, Grace: int(r.Host.Settings.Grace().Milliseconds())}
}

// Take hands a connection to the room, and returns its receiver. Call it once.
func (s *Seat) Take(conn transport.Conn, reliable bool) transport.Receiver {
	r := s.room
	inbox := transport.NewInbox(r.lobby.now, host.InboxSize)
	port := &struct {
		transport.Conn
		*transport.Inbox
	}{conn, inbox}
	refuse := func(err error) { host.Refuse(conn, r.lobby.Host.Schema, ending.Of(err, ending.Failed)) }
	arrive := func() {
		if !s.join.Resume {
			_ = r.Host.Players.Join(s.join.Pass, port, reliable) // Join itself tells the client of a refusal
		} else if session, why := r.Host.Transfers.Redeem(s.join.Pass.Key, s.Ticket.Stay); why != nil {
			refuse(why)
		} else {
			s.resume(session, port, reliable)
		}
	}
	if err := r.calls.add(call{arrive, refuse, s.join.Resume}); err != nil {
		refuse(err)
	}
	return inbox
}

func (s *Seat) resume(session *host.Session, port transport.Port, reliable bool) {
	r := s.room
	session.ReloadGrace = s.join.Pass.ReloadGrace
	if s.join.Reloaded {
		r.Host.Reload(session, port, reliable)
	} else {
		session.Attach(port, reliable)
	}
	r.resumed++
	r.lifetime.playerResumed()
}
