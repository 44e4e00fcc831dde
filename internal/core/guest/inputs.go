package guest

import (
	"cmp"
	"slices"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/rollback"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/input"
	"github.com/dunlin-net/dunlin/internal/wire/link"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A packet holds every input that is not yet acknowledged, so that a loss costs no round
// trip. On a good link only some packets do. The others go back just far enough to make up
// for the loss of one.
const (
	fullPerSecond = 15
	goodLoss      = 0.02 // below which the present leads the room by one spare packet
	// restAfter is the seconds without a change, to its input or its state, after which a
	// pawn rests. It then matters little if the pawn has to wait.
	restAfter = 0.5
	// minPairedRate is the tick rate from which a tick's delay is worth half of the packets.
	minPairedRate = 50
)

// inputs takes each tick's input of the pawns that this client controls and others run: their
// owner, or those who share them. It sends them until they are acknowledged.
type inputs struct {
	world   *world.World
	column  *world.Column[replica]
	clock   *clock
	session *Session

	pawns world.List
	log   inputLog
}

// An inputLog is what has been sent in this run of the room.
type inputLog struct {
	packets           input.Log     // in ticks
	last, before, all uint64        // the ticks that were sent last, before that, and last in full
	repeatAt          time.Duration // when a client that is leaving sends its last again
}

// pawnInputs are the inputs that this client has given one pawn.
type pawnInputs struct {
	ring     input.Ring
	layout   *schema.Layout
	tickRate int
	guess    schema.Row // scratch

	first   uint64 // the tick of the first, or 0
	acked   uint64 // the server has them up to this tick
	changed uint64 // the last tick whose input was not that of the one before
}

// For implements rollback.Inputs.
func (p *pawnInputs) For(tick world.Tick) (row schema.Row, missing bool) {
	if row, ok := p.ring.At(uint64(tick)); ok {
		return row, false
	}
	// The client skipped this tick, so it guesses as the owner does.
	p.guess = p.layout.Reuse(p.guess)
	p.ring.Guess(p.guess, p.layout, uint64(tick), p.tickRate)
	return p.guess, p.first != 0 && uint64(tick) > p.first
}

// mayCarry reports whether the owner could have carried a press over from one tick to
// another, because it came late. It does so only to a tick that lacks that press.
func (p *pawnInputs) mayCarry(from, to uint64) bool {
	return from < to && to-from <= uint64(p.tickRate) && p.pressedOnlyAt(from, to)
}

func (p *pawnInputs) beginsPress(tick uint64) bool { return p.pressedOnlyAt(tick, tick-1) }

// pressedOnlyAt reports whether some latched field is pressed at one tick, and not at another.
func (p *pawnInputs) pressedOnlyAt(tick, not uint64) bool {
	pressed, kept := p.ring.At(tick)
	other, _ := p.For(world.Tick(not))
	return kept && slices.ContainsFunc(p.layout.Latches, func(field schema.Span) bool {
		return !field.Same(pressed, p.layout.Zero) && field.Same(other, p.layout.Zero)
	})
}

// follow starts or stops taking a replica's inputs, as its role now is.
func (in *inputs) follow(r *replica, handedOver bool) {
	switch {
	case r.mode == owned && !r.IsShared() || !r.Table.Moves() || !r.ControlledBy(in.world.Self):
		in.stop(r)
	case r.inputs == nil || handedOver:
		layout, rate := r.Table.InputLayout, in.world.Schema.TickRate
		r.inputs = &pawnInputs{ring: input.NewRing(layout, rate), layout: layout, tickRate: rate, acked: uint64(in.world.Tick)}
		in.pawns.Add(r.Entity)
	}
}

func (in *inputs) stop(r *replica) {
	if r.inputs != nil {
		r.inputs = nil
		in.pawns.Remove(r.Entity)
	}
}

// beginRun has a new run of the room sent all the inputs again.
func (in *inputs) beginRun() {
	in.log = inputLog{}
	for c := in.pawns.Cursor(); c.Next(); {
		in.of(c.Entity).acked = 0
	}
}

func (in *inputs) of(e *world.Entity) *pawnInputs { return in.column.Of(e).inputs }

// take keeps each pawn's held input as that of this tick.
func (in *inputs) take() {
	tick := uint64(in.world.Tick)
	for c := in.pawns.Cursor(); c.Next(); {
		if !in.world.Owns(c.Entity) {
			p := in.of(c.Entity)
			in.world.Pawns.TakeInput(c.Entity, p.ring.Put(tick))
			p.first = cmp.Or(p.first, tick)
		}
	}
}

// ran keeps the input that a pawn which this client owns has taken for itself.
func (in *inputs) ran(e *world.Entity, tick world.Tick, row schema.Row) {
	if p := in.of(e); p != nil && in.world.Owns(e) {
		p.ring.Put(uint64(tick)).Set(row)
	}
}

func (in *inputs) acked(seq uint64) {
	sent := in.log.packets.Get(seq)
	for c := in.pawns.Cursor(); c.Next() && uint64(c.ID) <= sent.Last; {
		if p := in.of(c.Entity); sent.Holds(uint64(c.ID)) && sent.Since <= p.acked {
			p.acked = max(p.acked, sent.Until)
		}
	}
}

// nextToSend moves c to the next pawn that has an input to send.
func (in *inputs) nextToSend(c *world.Cursor) bool {
	for c.Next() {
		// A projectile runs on empty input until someone steers it.
		if _, taken := in.of(c.Entity).ring.At(uint64(in.world.Tick)); taken && (c.Input.Used() || !world.IsLaunchID(c.ID)) {
			return true
		}
	}
	return false
}

// review reports whether the link is good, with no acknowledgement overdue, and whether
// every pawn rests.
func (in *inputs) review() (good, resting bool) {
	l, tick, rate := in.session.Link, uint64(in.world.Tick), in.clock.TickRate
	overdue := ((l.RTT + link.Heartbeat).Seconds() + 1.5/fullPerSecond) * rate
	good, resting = l.Loss < goodLoss, true
	for c := in.pawns.Cursor(); in.nextToSend(&c); {
		r := in.column.Of(c.Entity)
		p := r.inputs
		now, _ := p.ring.At(tick)
		if before, ok := p.ring.At(tick - 1); !ok || !now.Equal(before) {
			p.changed = tick
		}
		quiet := float64(tick - p.changed)
		if r.mode != owned {
			quiet = min(quiet, in.clock.tickOf(in.clock.newest)-in.clock.tickOf(r.track.Newest().Snapshot))
		}
		good = good && float64(tick-p.acked) < overdue
		resting = resting && quiet > restAfter*rate
	}
	return good, resting
}

// canPair reports whether inputs may go two at a time, each packet ending on a snapshot's
// tick. With one more tick of lead, a lost packet then holds a pawn back only between two
// snapshots, where nobody sees it. Bodies that are predicted together would feel it.
func (in *inputs) canPair(predicted []*rollback.Member) bool {
	c := in.clock
	return in.session.Link.Loss < goodLoss && in.pawns.Len() > 0 &&
		c.TickRate >= minPairedRate && int(c.TicksPerSnapshot)%2 == 0 && c.frameTime < 1.5/c.TickRate &&
		!slices.ContainsFunc(predicted, func(m *rollback.Member) bool { return m.Entity.IsShared() })
}

// mayWait reports whether this tick's inputs can go with the next tick's. Something must cover
// that wait. Pairs have a tick more of lead, and so keep in step with the snapshots. Pawns
// that rest use up the spare packet, and so can send whenever an acknowledgement is due.
func (in *inputs) mayWait(resting bool) bool {
	if in.clock.paired {
		return in.world.Tick%2 == 1
	}
	return resting && !in.session.Link.Due(in.session.Port.Now())
}

// send sends the inputs of this tick, with some that went before.
func (in *inputs) send() {
	s, log, tick := in.session, &in.log, uint64(in.world.Tick)
	good, resting := in.review()
	if in.clock.paired {
		s.expectPacket(2 / in.clock.TickRate)
	}
	switch {
	case good && log.last+1 == tick && in.mayWait(resting):
		return
	case good && float64(tick-log.all) < in.clock.TickRate/fullPerSecond:
		in.sendRuns(log.before, resting)
	default:
		in.sendRuns(0, false)
		log.all = tick
	}
	log.last, log.before = tick, log.last
}

// sendRuns sends the inputs after a tick that are not acknowledged.
func (in *inputs) sendRuns(since uint64, repeat bool) {
	s, tick, c := in.session, uint64(in.world.Tick), in.pawns.Cursor()
	for more := in.nextToSend(&c); more && s.err == nil; {
		body, limit := s.begin(0, noMessages)
		sent := input.Sent{Seq: s.Link.Next(), First: uint64(c.ID), Since: since, Until: tick}
		// Past half full, a run would have too little room for its older inputs.
		for ; more && body.Len() < limit/2; more = in.nextToSend(&c) {
			p := in.of(c.Entity)
			head := input.Header{Pawn: uint64(c.ID), Type: c.Table.Index, Handover: uint8(c.Handovers), Tick: tick, Repeat: repeat}
			if !input.WriteRun(body, limit-2, head, p.layout, &p.ring, max(since, p.acked)) && sent.Last != 0 {
				break
			}
			sent.Last = head.Pawn
		}
		size := s.finish(nil)
		if repeat {
			// Its arrival proves nothing, since the server may have lacked the input to repeat.
			s.charge(size)
		} else {
			in.log.packets.Put(sent)
		}
	}
}

// unconfirmed reports whether the server may lack a change of input.
func (in *inputs) unconfirmed() bool {
	for c := in.pawns.Cursor(); in.nextToSend(&c); {
		if p := in.of(c.Entity); p.changed > p.acked {
			return true
		}
	}
	return false
}

// repeatLast stands in for the ticks that a client no longer runs while it leaves.
func (in *inputs) repeatLast() {
	now := in.session.Port.Now()
	if now < in.log.repeatAt {
		return
	}
	in.log.repeatAt = now + time.Second/time.Duration(in.world.Schema.TickRate)
	for c := in.pawns.Cursor(); in.nextToSend(&c); {
		if in.of(c.Entity).acked < uint64(in.world.Tick) {
			in.sendRuns(0, false)
			return
		}
	}
}
