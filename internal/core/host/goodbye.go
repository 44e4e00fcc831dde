package host

import (
	"time"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/transport"
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
	"github.com/dunlin-net/dunlin/internal/wire/link"
)

// A farewell is what is left of a session that has ended. Its player leaves the room at
// once, but its stream goes on until the client has all that came before the end.
type farewell struct {
	phase phase
	owed  uint64        // the place in the stream that the client must reach; only the goodbye follows
	ran   uint64        // the number of the client's last message that was run
	until time.Duration // when the wait is over
}

// A phase is how far a session has got with ending.
type phase uint8

const (
	playing  phase = iota
	lastCall       // it has ended, and its stream takes the last state and events
	draining       // its stream takes no more, and waits to be acknowledged
	hungUp
)

// end ends the session, unless it has ended. Its player leaves in dismissEnded.
func (s *Session) end(why *ending.Error) {
	if s.Ending != nil {
		return
	}
	s.Ending = new(*why)
	s.farewell = farewell{phase: draining, ran: s.conn.stream.LastRead(), until: s.clock.now + ending.Wait}
	if early := s.intake.early; early.Body != nil {
		s.farewell.ran = early.Number - 1
	}
	if s.conn.unloaded { // there is nobody to deliver to
		s.hangUp()
		return
	}
	switch why.Reason {
	case ending.Kicked, ending.Stopped, ending.Transferred:
		s.farewell.phase = lastCall
		s.conn.link.Budget.Renew()
	case ending.Closed:
		if s.leaving.gone {
			s.hangUp()
		}
	case ending.Moved: // what the client lacks is in the checkpoint
		s.hangUp()
	default:
		s.farewell.owed = s.conn.stream.Written
		s.hangUp()
	}
}

// end ends a session by the room's own will, and so sends the client what it sees, as that
// is now. The room goes on, so state that was sent later in the usual way would tell of what
// came after the end.
func (r *Players) end(s *Session, why *ending.Error) {
	if s.Ending != nil {
		return
	}
	s.end(why)
	if s.farewell.phase != lastCall {
		return
	}
	// A player who is turned away as it joins must not be shown the room.
	unwelcome := why.Reason == ending.Kicked && !s.welcomed() && !s.run.restored
	s.welcome()
	// In a filter, the room is in the middle of judging who sees what.
	if r.world.CheckOpen() == nil && !unwelcome {
		r.world.Seal(true)
		r.interest.Review(&s.player.Viewer)
		r.world.Seal(false)
	}
	s.player.Viewer.Sender.Finish(r.clock.coming(), unwelcome, r.entities.capturer.currentRow)
	if s.run.syncing {
		s.write(message.Synced{})
	}
	if !r.closed { // otherwise the events of OnLeave come first
		s.writeGoodbye()
	}
}

func (s *Session) goodbye() message.Message {
	return message.ServerGoodbye{Why: s.Ending, Ran: s.farewell.ran}
}

// writeGoodbye puts the last message in the stream.
func (s *Session) writeGoodbye() {
	s.farewell.owed = s.conn.stream.Written
	s.write(s.goodbye())
	s.farewell.phase = draining
}

// hangUp tells the client why its session has ended, and closes the connection.
func (s *Session) hangUp() {
	if s.farewell.phase == hungUp {
		return
	}
	s.farewell.phase = hungUp
	s.Ending.Undelivered = s.Ending.Undelivered || s.conn.stream.Acked < s.farewell.owed
	s.sayGoodbye(message.GoodbyeCopies)
	s.conn.port.Close()
}

func (s *Session) sayGoodbye(copies int) {
	goodbye := message.Envelope{Body: s.goodbye(), Snapshot: s.clock.coming()}
	sayLoose(s.conn.port, s.conn.link, s.clock.schema, s.clock.now, goodbye, copies)
}

// Refuse tells a client that has no session why not, and closes its connection.
func Refuse(conn transport.Conn, schema *game.Schema, why *ending.Error) {
	goodbye := message.Envelope{Body: message.ServerGoodbye{Why: why}, Snapshot: 1}
	sayLoose(conn, link.New(0, new(link.Stream), nil, link.MinBudget), schema, 0, goodbye, message.GoodbyeCopies)
	conn.Close()
}

// sayLoose sends some packets that each hold the same message, and nothing else.
func sayLoose(conn transport.Conn, l *link.Link, schema *game.Schema, now time.Duration, m message.Envelope, copies int) {
	var body bitio.Writer
	writeStateless(&body, m.Snapshot, m.Alone(schema), 8*link.MaxPacket)
	l.Unchain()
	for range copies {
		packet := body.Append(l.Begin(nil, now, 0))
		l.End(packet, now, false)
		conn.Send(packet)
	}
}
