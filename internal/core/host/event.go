package host

import (
	"errors"
	"fmt"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/interest"
	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
)

// A router takes each event to its audience.
type router struct {
	world    *world.World
	interest *interest.Map
	entities *Entities
	players  *Players
}

// A posting is an event on its way to many clients, which is coded once for all of them.
type posting struct {
	*world.Event
	bits  *bitio.Writer
	bytes []byte // those bits, once a stream has needed them
}

// to queues the event for a client. It returns the number of its message, or 0 if it is
// unreliable.
func (p *posting) to(s *Session) uint64 {
	if !p.Reliable() {
		s.conn.loose.Add(p.bits)
		return 0
	}
	if p.bytes == nil {
		p.bytes = p.bits.Append(nil)
	}
	s.writeBytes(p.bytes)
	s.conn.eventsEnd = s.conn.stream.Written
	return s.conn.stream.Sent()
}

// Post implements world.Side.
func (r *router) Post(ev *world.Event) error {
	about := r.world.Entity(ev.Entity)
	switch {
	case ev.Entity != 0 && about == nil:
		return world.Blame(ev.Entity, world.ErrNoEntity)
	case ev.To.Target == world.ToPlayer && r.players.Get(ev.To.Player) == nil:
		return fmt.Errorf("player %d: %w", ev.To.Player, world.ErrNoPlayer)
	}
	if ev.IsAnswer() {
		ev.Reply.Changed = r.entities.effects(r.players.Get(ev.To.Player), &ev.Reply)
	}
	bits, err := message.EncodeEvent(ev, r.interest.Snapshot, r.world.Schema)
	if err != nil {
		return err
	}
	post := posting{Event: ev, bits: bits}
	var rows lineage
	var one [1]*Session
	for _, s := range r.candidates(one[:0], ev, about) {
		if s.Ending == nil && hears(s.player, ev, about) && (about == nil || s.player.sees(about)) {
			number := post.to(s)
			r.entities.pin(&s.player.Viewer, about, &rows, number)
			for _, id := range ev.Reply.Changed {
				r.entities.pin(&s.player.Viewer, r.world.Entity(id), new(lineage), number)
			}
			if ev.IsQuestion() {
				ev.Question = number
			}
		}
	}
	if r.entities.Witness != nil {
		r.entities.Witness.Posted(ev)
	}
	if r.players.closed {
		// What OnLeave sends is for those who were there when the room closed.
		for _, s := range r.players.departed.draining {
			if s.farewell.phase == lastCall && hears(s.player, ev, about) && (about == nil || s.player.Viewer.Had(r.interest.Subject(about))) {
				post.to(s)
			}
		}
	}
	if r.serverHears(ev, about) {
		r.world.Events.Deliver(ev)
	}
	return nil
}

// candidates returns the sessions that may be in an event's audience, so that an event for
// one player takes no time over the others. It appends such a session to none.
func (r *router) candidates(none []*Session, ev *world.Event, about *world.Entity) []*Session {
	var id world.PlayerID
	switch ev.To.Target {
	case world.ToServer:
	case world.ToPlayer:
		id = ev.To.Player
	case world.ToOwner:
		id = about.Owner
	case world.ToController:
		id = about.Controller
	default:
		return r.players.sessions
	}
	if p := r.players.Get(id); p != nil && p.Session != nil && p.Session.player != nil { // a traveller is listed before it is connected
		return append(none, p.Session)
	}
	return none
}

// hears reports whether a player is in an event's audience.
func hears(p *Player, ev *world.Event, about *world.Entity) bool {
	switch ev.To.Target {
	case world.ToAll:
		return true
	case world.ToOthers:
		return p.ID != ev.Player
	case world.ToPlayer:
		return p.ID == ev.To.Player
	case world.ToGroup:
		return p.Viewer.InGroup(ev.To.Group)
	case world.ToTeam:
		return p.Team() == ev.To.Team
	case world.ToOwner:
		return p.ID == about.Owner
	case world.ToController:
		return about.ControlledBy(p.ID)
	}
	return false
}

// serverHears reports whether the room's own handlers run. They stand in for its bots.
func (r *router) serverHears(ev *world.Event, about *world.Entity) bool {
	switch ev.To.Target {
	case world.ToAll, world.ToServer:
		return true
	case world.ToOthers:
		return ev.Player != world.Server
	case world.ToOwner:
		return r.world.Owns(about)
	case world.ToPlayer:
		return r.players.Get(ev.To.Player).Session == nil
	case world.ToController:
		return r.world.Control.Role(about).Controller
	}
	return false
}

// relay passes on an event from a client, or tells it why not.
func (r *router) relay(s *Session, ev *world.Event) {
	ev.Player = s.player.ID
	if ev.IsQuestion() || ev.IsAnswer() {
		ev.To, ev.Emitted = world.ToOne(world.Server), false
	}
	if ev.IsAnswer() && !r.world.Questions.Awaits(ev) {
		return // it is late
	}
	err := r.check(s, ev)
	r.world.Notices.Hold()
	if err == nil {
		err = r.Post(ev)
	}
	if err != nil {
		s.Stats.RefusedEvents++
		if ev.IsQuestion() {
			r.world.Answers.Refuse(ev, err)
		} else if ev.Reliable() {
			s.refuse(ev.Entity, fmt.Errorf("%s: %w", ev.Type.Name, err))
		}
	}
	r.world.Notices.Release()
}

// check reports why a client may not send an event. The rules may veto it, or amend it.
func (r *router) check(s *Session, ev *world.Event) error {
	w := r.world
	if err := s.player.checkSees(ev.Entity); err != nil {
		return err
	}
	switch about := w.Entity(ev.Entity); {
	case ev.Emitted && (about == nil || about.Owner != ev.Player):
		return errNoLongerOwner
	case ev.Type.Traits&(game.FromClients|game.Answer) == 0:
		return errors.New("only the server may send it")
	}
	if err := ev.To.Check(ev.Entity); err != nil {
		return err
	}
	// The tick is the client's word, so keep it to what could be true.
	second := world.Tick(w.Schema.TickRate)
	ev.Tick = min(max(ev.Tick, w.Tick-min(w.Tick, second)), w.Tick+second)
	value, err := ev.Value()
	for _, check := range w.Events.Of(ev.Type.Declared).Checks {
		if err == nil {
			err = check(ev.Origin, ev.To, value)
		}
	}
	if err != nil {
		return err
	}
	if fault := w.Events.Fill(ev, value); fault != nil {
		return fault
	}
	return nil
}
