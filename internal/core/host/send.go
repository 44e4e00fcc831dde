package host

import (
	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/transport"
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
	"github.com/dunlin-net/dunlin/internal/wire/input"
	"github.com/dunlin-net/dunlin/internal/wire/link"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// maxPackets is the most packets to one client in one snapshot.
const maxPackets = 64

// A sender puts packets together, for one client after another. It only reads the world, and
// holds all the memory that sending takes, so several can work at once.
type sender struct {
	world    *world.World
	entities *Entities

	snapshot replicate.Snapshot // the records that have been coded, for other clients to share
	records  int                // how many it has sent in that
	body     bitio.Writer
	packet   []byte
	outbox   outbox
}

func newSender(w *world.World, entities *Entities, worker int) *sender {
	out := &sender{world: w, entities: entities, packet: make([]byte, 0, transport.MaxPayload+8)}
	out.snapshot.Worker = uint(worker)
	return out
}

func (out *sender) begin(snapshot uint64) {
	out.snapshot.Begin(snapshot)
	out.records = 0
}

// credit returns how many bytes a client may be sent now.
func (s *Session) credit() int {
	if s.conn.link.Stalled(s.clock.now) {
		return 0
	}
	return s.conn.link.Budget.Credit()
}

// hasMessages reports whether any wait for a packet, given some credit. Without credit,
// those that are unreliable are dropped.
func (c *connection) hasMessages(credit int) bool {
	if credit <= 0 {
		c.loose.Drop()
		return false
	}
	return c.stream.Waiting() || c.loose.Bytes() > 0
}

// plan chooses what a client is sent in this snapshot. It may call the game's priority functions.
func (out *sender) plan(t *turn) {
	s, c, state := t.Session, &t.conn, &t.player.Viewer.Sender
	if c.stream.Backlog()+state.Backlog() > link.MaxBacklog {
		s.overflow(link.ErrBacklog)
	}
	if s.Ending != nil {
		return
	}
	c.link.Advance(s.clock.now)
	state.Streamed(c.stream.Acked)
	credit := s.credit()
	// Messages may take half of the budget, and whatever state leaves over.
	if s.welcomed() && credit > 0 {
		s.forwarder.plan(out.world, out.entities, s.uploads.held)
		s.relayer.plan(out.entities, s.player.Viewer.Shared)
		setPace(&s.player.Viewer, out.world.Schema.SendRate)
		credit -= state.Plan(&out.snapshot, credit-min(c.stream.Backlog()+c.loose.Bytes(), credit/2))
	}
	// Unreliable events may overdraw the budget only if nothing else needs it.
	if state.More() || c.stream.Waiting() {
		c.loose.Trim(credit - min(c.stream.Backlog(), credit/2))
	}
	t.credit = credit
}

// write sends a client the packets of its plan.
func (out *sender) write(t *turn) {
	s, c, state, now, credit := t.Session, &t.conn, &t.player.Viewer.Sender, t.clock.now, t.credit
	if s.Ending != nil {
		return
	}
	out.records += state.Planned()
	for n := 0; n < maxPackets && s.Ending == nil; n++ {
		urgent := state.More() || len(s.forwarder.due) > 0 || s.relayer.more()
		if messages := c.hasMessages(credit); !messages && !urgent && (n > 0 || !c.link.Due(now)) {
			break
		}
		credit -= out.sendPacket(s, credit, urgent)
	}
	c.loose.Drop()
	s.forwarder.drop()
	s.relayer.drop()
	state.Drop()
}

// sendPacket sends one packet, and returns how many of its bytes were messages.
func (out *sender) sendPacket(s *Session, credit int, urgent bool) (spent int) {
	c, state, body := &s.conn, &s.player.Viewer.Sender, &out.body
	packet := c.link.Begin(out.packet, s.clock.now, credit-c.loose.Bytes()/2)
	limit := 8 * (link.MaxPacket - len(packet))
	body.Reset()
	parts := packing{head: packet}
	parts.loose = writeFront(body, s.clock.coming(), state.Awaited, &c.loose, limit-3)
	parts.front = body.Len()
	s.forwarder.write(body, c.link.Next(), limit-2)
	s.relayer.write(body, c.link.Next(), s.clock.coming(), limit-2)
	input.EndRuns(body)
	parts.inputs = body.Len()
	spent = len(packet) + body.Len()/8
	state.Write(body, &out.snapshot, c.link.Next(), c.link.Relied(), limit)
	if s.Ending != nil {
		return spent // a big record has overflowed its stream
	}
	parity := out.finish(s, packet, urgent)
	if c.bill != nil {
		c.bill.packet(parts, body.Len(), parity)
	}
	return spent
}

// finish adds the body to a packet and sends that, with a parity packet if one is due.
func (out *sender) finish(s *Session, head []byte, urgent bool) (parity []byte) {
	c, packet := &s.conn, out.body.Append(head)
	c.link.End(packet, s.clock.now, urgent)
	out.outbox.add(c.port, packet)
	parity = c.link.Parity()
	if parity != nil {
		out.outbox.add(c.port, parity)
	}
	return parity
}

// sendRest sends what the budget allows of the stream of a session that has ended.
func (out *sender) sendRest(s *Session) {
	c, now := &s.conn, s.clock.now
	c.link.Advance(now)
	if s.Ending.Reason == ending.Closed {
		// The client waits only for this answer, which must not queue behind events.
		s.sayGoodbye(1)
		return
	}
	c.link.Unchain()
	for range maxPackets {
		credit := s.credit()
		if !c.hasMessages(credit) && !c.link.Due(now) {
			break
		}
		packet := c.link.Begin(out.packet, now, credit)
		out.body.Reset()
		writeStateless(&out.body, s.clock.coming(), &c.loose, 8*(link.MaxPacket-len(packet)))
		out.finish(s, packet, false)
	}
	c.loose.Drop()
	out.outbox.flush()
}

// writeFront writes what a packet's body has before its inputs and state, and returns the
// loose messages in that.
func writeFront(w *bitio.Writer, snapshot uint64, awaited int, loose *message.Loose, limit int) []*bitio.Writer {
	w.Bits(snapshot, 16)
	w.Uint(uint64(awaited))
	return loose.Write(w, limit)
}

// writeStateless writes a packet's body that has loose messages, but no inputs or state.
func writeStateless(w *bitio.Writer, snapshot uint64, loose *message.Loose, limit int) {
	const absent = 3 // bits
	writeFront(w, snapshot, 0, loose, limit-absent)
	w.Bits(0, absent)
}
