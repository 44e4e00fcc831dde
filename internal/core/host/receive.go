package host

import (
	"errors"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/transport"
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
	"github.com/dunlin-net/dunlin/internal/wire/input"
	"github.com/dunlin-net/dunlin/internal/wire/link"
)

// A receiver takes clients' packets apart, and hands each piece to the part that it is for.
type receiver struct {
	world    *world.World
	hooks    *Hooks
	entities *Entities
	players  *Players
	router   *router
	checker  *checker
	requests *requests

	job func(worker, session int) // readPackets, which would be allocated each time that it was passed
}

// intake is what the receiver keeps of one client.
type intake struct {
	reliable, unreliable allowance

	loose     []message.Envelope  // that have been read, and are yet to run
	early     message.Envelope    // a reliable one that waits for its tick, unless it has no body
	corrected []message.Corrected // memory for those of that type
	runs      input.RunReader
	reports   reports
	closed    error // why no more packets can come, as of this tick
}

func (in *receiver) reader(t *intake) message.Reader {
	return message.Reader{Catalog: in.world.Catalog, FromClient: true, Reports: &t.corrected}
}

// receiveAll reads every client's packets, and then runs their messages.
func (in *receiver) receiveAll(crew Crew) {
	sessions := in.players.sessions
	crew.Each(crew.Workers(time.Duration(len(sessions))*readTime), len(sessions), in.job)
	for _, s := range sessions {
		in.receive(s)
	}
}

// receive runs a client's messages. If the client has left, all that arrived before then still runs.
func (in *receiver) receive(s *Session) {
	if s.Ending != nil {
		return
	}
	closed := s.intake.closed
	switch {
	case !errors.Is(closed, transport.ErrClosed):
	case in.players.reloadGrace(s) > 0 && !s.leaving.begun:
		s.conn.unloaded = true
	default:
		s.heardGoodbye(0, true)
	}
	in.runMessages(s, s.leaving.gone)
	in.checker.takeSamples(s)
	if closed != nil {
		s.disconnected(closed)
	}
	in.players.checkLeft(s)
	in.players.checkPresence(s)
}

// readPackets reads the packets that have come from one client. It runs no game code, and changes
// only that session and the pawns that it controls, so the crew shares it.
func (in *receiver) readPackets(_, session int) {
	s := in.players.sessions[session]
	if s.Ending != nil {
		return
	}
	inputRate := inputsPerTick * (1 + len(in.world.Control.Of(s.player.ID)))
	s.intake.refill(in.world.Schema.TickRate, inputRate)
	s.intake.closed = nil
	for range maxPacketsPerTick {
		packet, at, err := s.conn.port.Poll()
		if packet == nil {
			s.intake.closed = err
			return
		}
		if in.read(s, packet, at, inputRate) != nil {
			s.Stats.DroppedPackets++
		}
	}
}

func (in *receiver) read(s *Session, packet []byte, at time.Duration, inputRate int) error {
	p, err := s.conn.link.Open(packet, at)
	if err != nil {
		return err
	}
	w, t, r := in.world, &s.intake, bitio.NewReader(p.Body)
	// A packet with loose messages has no inputs or state, so its body can be passed by.
	if goodbye, ok := message.PeekGoodbye(p.Body); ok {
		s.heardGoodbye(goodbye.LastTick, true)
		s.conn.accept(p)
		return nil
	}
	if hasLoose := r.Peek()&1 != 0; hasLoose && !t.unreliable.left() {
		s.conn.accept(p)
		return errors.New("it is sending unreliable events faster than it may")
	}
	if t.runs.Count > inputBurst*inputRate {
		return errors.New("it is sending inputs faster than it may")
	}
	kept := len(t.loose)
	t.loose = in.reader(t).ReadLoose(&r, t.loose)
	for _, e := range t.loose[kept:] {
		t.unreliable.spend(e.Body, (len(p.Body)-r.Left()/8)/(len(t.loose)-kept))
	}
	w.Pawns.ReadInputs(&r, &t.runs, w.Tick, w.Tick, func(e *world.Entity) bool { return e.ControlledBy(s.player.ID) })
	if err := s.uploads.read(&r, p, s.clock); err != nil {
		t.loose = t.loose[:kept]
		return err
	}
	s.conn.accept(p)
	return nil
}

func (c *connection) accept(p link.Packet) {
	c.link.Accept(p)
	c.heard, c.spoke = p.At, true
}

// runMessages runs what a client has sent, as far as its allowance goes. One that holds
// state waits for its tick, unless there will be no more ticks.
func (in *receiver) runMessages(s *Session, last bool) {
	w, t := in.world, &s.intake
	for s.Ending == nil && t.reliable.left() {
		e := in.next(s)
		if e.Body == nil {
			break
		}
		if state := message.StateOf(e.Body); state != nil && !last && state.Tick > w.Tick && state.Tick-w.Tick <= w.Schema.MaxLag() {
			t.early = e
			break
		}
		s.rejectIf(in.run(s, e))
	}
	for i := 0; i < len(t.loose) && s.Ending == nil; i++ {
		s.rejectIf(in.run(s, t.loose[i]))
	}
	clear(t.loose)
	t.loose, t.corrected = t.loose[:0], t.corrected[:0]
}

// next returns a client's next reliable message. Its body is nil if there is none.
func (in *receiver) next(s *Session) message.Envelope {
	t := &s.intake
	if e := t.early; e.Body != nil {
		t.early = message.Envelope{}
		return e
	}
	e, err := in.reader(t).Next(&s.conn.stream)
	s.rejectIf(err)
	if e.Body != nil {
		t.reliable.spend(e.Body, e.Size)
	}
	return e
}

// run does what a message says. It returns an error if that is malformed.
func (in *receiver) run(s *Session, e message.Envelope) error {
	switch m := e.Body.(type) {
	case message.Event:
		in.router.relay(s, m.Event)
	case message.Ready:
		s.player.loaded(m.Scene)
	case *message.Spawn:
		return in.requests.spawn(s, m)
	case *message.Update:
		in.requests.update(s, &m.State)
	case *message.Destroy:
		in.requests.destroy(s, &m.State)
	case message.Claim:
		in.requests.claim(s, m)
	case message.ClientGoodbye:
		s.heardGoodbye(m.LastTick, false)
	case *message.Corrected:
		return s.intake.reports.take(s, *m, in.hooks)
	case message.BigState:
		// It may have waited behind events, so its arrival did not make it a baseline.
		s.write(message.Taken{Message: e.Number})
		return s.uploads.readBig(m, s.clock)
	}
	return nil
}

// rejectIf ends the session over a malformed message. That cannot be passed by, since the
// stream would no longer be whole.
func (s *Session) rejectIf(err error) {
	if err != nil {
		s.Stats.DroppedPackets++
		s.end(ending.New(ending.Invalid, "it sent a malformed message: %v", err))
	}
}
