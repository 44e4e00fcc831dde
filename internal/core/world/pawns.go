package world

import (
	"errors"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/input"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// Pawns runs Move: it gives each pawn its inputs in turn, and sees to what a Move emits
// and launches.
type Pawns struct {
	// Starved hears of each tick that ran without its controller's input. It may be nil.
	Starved func(PlayerID)
	// Ran hears of each input that a pawn of a shared type runs. It may be nil.
	Ran func(e *Entity, tick Tick, input schema.Row)
	// Relayed is given each run of a shared type's inputs that is for no queue. It may be nil.
	Relayed func(t *Table, head input.Header, run []schema.Row)
	// Replayed hears of each event that a replay emits, which goes no further. It may be nil.
	Replayed func(about ID, tick Tick, t *EventType)

	peer     *Peer
	store    *Store
	space    *Space
	notices  *Notices
	events   *Events
	forSteps any // the world, which game code reaches through its Step

	running running
	behind  []*Entity  // scratch
	input   schema.Row // scratch
}

// A turn is how far a pawn has been moved.
type turn struct {
	tick Tick // in which it last had its turn
	ran  Tick // of the last input that it ran, while it has no queue
}

// MoveAll gives each pawn that this peer owns its turn. Those whose inputs come from
// elsewhere run them up to now, which is as far as they can have arrived.
func (p *Pawns) MoveAll(now Tick) {
	behind := p.behind[:0]
	for c := p.store.pawns.Cursor(); c.Next(); {
		e := c.Entity
		if !e.Table.Moves() || !e.Runs() || e.turn.tick == p.peer.Tick { // it may have just been launched
			continue
		}
		if e.Queue == nil {
			p.moveLocal(e)
			continue
		}
		p.skipMissed(e, now)
		e.turn.tick = p.peer.Tick
		if p.moveRemote(e, now) {
			behind = append(behind, e)
		}
	}
	// Pawns catch up in step, as their controller ran them.
	for range input.CatchUp - 1 {
		for _, e := range behind {
			p.moveRemote(e, now)
		}
	}
	clear(behind)
	p.behind = behind
}

// TakeInput sets dst to this tick's input of a pawn that this peer controls.
func (p *Pawns) TakeInput(e *Entity, dst schema.Row) {
	e.Input.Take(dst, p.peer.drawLag(), p.peer.Tick >= p.peer.FrameEnd)
}

func (p *Pawns) moveLocal(e *Entity) {
	now := p.peer.Tick
	e.turn = turn{now, now}
	p.input = e.Table.InputLayout.Reuse(p.input)
	if e.Input != nil {
		p.TakeInput(e, p.input)
	}
	p.Move(e, game.Step{Tick: now, First: true}, p.input)
}

// moveRemote runs a pawn's next input, and reports whether there may be another.
func (p *Pawns) moveRemote(e *Entity, now Tick) bool {
	q := e.Queue
	if q == nil || !e.Runs() || e.Gone() || !p.peer.Owns(e) { // a handler may have done anything to it
		return false
	}
	next, row := q.Next(uint64(now))
	if next == input.Wait {
		return false
	}
	if next == input.Starved && p.Starved != nil {
		p.Starved(e.Controller)
	}
	p.Move(e, game.Step{Tick: Tick(q.Ran), First: true, Missing: next == input.Starved}, row)
	return q.Ran < uint64(now)
}

// skipMissed lets a pawn off the inputs before now if it has missed its turns: it is
// new, or was frozen or disabled.
func (p *Pawns) skipMissed(e *Entity, now Tick) {
	if e.turn.tick+1 < p.peer.Tick && p.peer.Owns(e) {
		e.Queue.Ran = max(e.Queue.Ran, uint64(max(now, 1)-1))
	}
}

// Resume says that a pawn's state is that after the given tick's input, and that it has
// had its turn in this tick.
func (p *Pawns) Resume(e *Entity, ran Tick) {
	e.turn = turn{p.peer.Tick, ran}
	if e.Queue != nil {
		e.Queue.Ran = uint64(ran)
	}
}

// InputLag returns how many ticks a pawn's state is behind the present, for want of inputs.
func (p *Pawns) InputLag(e *Entity) uint16 {
	if e.Queue == nil || e.turn.tick != p.peer.Tick {
		return 0
	}
	return uint16(uint64(p.peer.Tick) - e.Queue.Ran)
}

// ReadInputs reads a packet's runs of inputs, whose ticks are near the given one, for
// pawns that need them up to now. Those for a pawn that has gone, changed hands or is
// not the sender's are passed over: they may be merely late.
func (p *Pawns) ReadInputs(r *bitio.Reader, runs *input.RunReader, near, now Tick, senderControls func(*Entity) bool) {
	for {
		head, ok := input.ReadHeader(r, len(p.peer.Schema.Entities), uint64(near))
		if !ok {
			return
		}
		t := p.store.Tables[head.Type]
		if t.InputLayout == nil {
			r.Fail(errors.New("a packet holds inputs for a type that takes none"))
			return
		}
		var queue *input.Queue
		if e := p.store.Entity(ID(head.Pawn)); e != nil && e.Table == t && e.Queue != nil && uint8(e.Handovers) == head.Handover && senderControls(e) {
			p.skipMissed(e, now)
			queue = e.Queue
		}
		run := runs.Read(r, head, t.InputLayout, queue)
		if run != nil && queue == nil && t.IsShared() && p.Relayed != nil {
			p.Relayed(t, head, run)
		}
	}
}
