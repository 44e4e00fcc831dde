package host

import (
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/interest"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/input"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A client that shares entities works out their movement from relayed inputs, so their
// unrounded state goes only as often as fits in these bytes a second, and at least
// this many times a second.
const (
	sharedBytes = 1600
	sharedRate  = 5
)

func setPace(v *interest.Viewer, sendRate int) {
	pace := &v.Sender.Pace
	pace.Bits, pace.Longest = 8*sharedBytes/sendRate, 0
	if len(v.Shared) > 0 {
		pace.Longest = uint64(sendRate / sharedRate)
	}
}

// relayedInputs are a shared pawn's inputs: those that it has run, and those that have come
// for it to run.
type relayedInputs struct {
	*input.Relayed
	changes []change // oldest first; the first also stands for all before it
}

// A change says that by a snapshot, a pawn's inputs had changed from a tick on.
type change struct{ snapshot, tick uint64 }

// relayInput notes an input of a pawn of a shared type.
func (s *Entities) relayInput(e *world.Entity, tick world.Tick, row schema.Row) {
	x, layout := s.column.Of(e), e.Table.InputLayout
	if x.relayed == nil {
		if e.Flags&world.Controlled == 0 {
			return // clients take a pawn's input to be empty until they are told otherwise
		}
		x.relayed = &relayedInputs{Relayed: input.NewRelayed(layout, s.world.Schema.TickRate)}
	}
	if x.relayed.Set(uint64(tick), row) {
		x.relayed.note(change{s.interest.Snapshot, uint64(tick)})
	}
}

// relayQueued notes the inputs that have come for the pawns that a viewer shares. They
// are relayed before they run, which is what keeps guesses short.
func (s *Entities) relayQueued(v *interest.Viewer) {
	now, lag := s.world.Tick, s.world.Schema.MaxLag()
	for _, shared := range v.Shared {
		e, from := shared.Entity, now+1
		if e.Owner != world.Server {
			from = now - min(now-1, lag) // it runs elsewhere, and there it waits for late ones
		}
		for tick := from; e.Queue != nil && tick <= now+lag; tick++ {
			if row, ok := e.Queue.Inputs.At(uint64(tick)); ok {
				s.relayInput(e, tick, row)
			}
		}
		if q := e.Queue; e.Owner != world.Server && q != nil && q.Newest+uint64(s.world.Schema.TickRate) < uint64(now) {
			s.relayInput(e, now, e.Table.InputLayout.Zero) // as its owner does, a second after the last
		}
		if relayed := s.column.Of(e).relayed; relayed != nil {
			relayed.At(uint64(now)) // a pawn that is frozen has not run
		}
	}
}

func (r *relayedInputs) note(c change) {
	if last := len(r.changes) - 1; last >= 0 && r.changes[last].snapshot == c.snapshot {
		r.changes[last].tick = min(r.changes[last].tick, c.tick)
		return
	}
	if len(r.changes) == replicate.Window {
		r.changes[1].tick = min(r.changes[1].tick, r.changes[0].tick)
		r.changes = slices.Delete(r.changes, 0, 1)
	}
	r.changes = append(r.changes, c)
}

// changedAfter returns the first tick whose input has changed after a snapshot, or 0.
func (r *relayedInputs) changedAfter(snapshot uint64) (tick uint64) {
	for _, c := range r.changes {
		if c.snapshot > snapshot && (tick == 0 || c.tick < tick) {
			tick = c.tick
		}
	}
	return tick
}

// A relayer sends a client the inputs of the pawns that it shares. It repeats each change
// until that is acknowledged, so a packet with their state has every input that led to it.
type relayer struct {
	due     []dueRun
	written int       // of those
	log     input.Log // in snapshots
}

// A dueRun is a pawn's inputs from a tick on.
type dueRun struct {
	pawn *entity
	from uint64
}

// plan finds the pawns whose inputs the client may lack.
func (r *relayer) plan(entities *Entities, shared []interest.Shared) {
	w := entities.world
	for _, s := range shared {
		x := entities.column.Of(s.Entity)
		if x.relayed == nil {
			continue
		}
		// What a pawn did before this client shared it is not the client's to know.
		began := s.Since * w.Schema.TicksPerSnapshot()
		from := began
		if s.Relayed != 0 {
			from = x.relayed.changedAfter(s.Relayed)
		}
		if from != 0 {
			r.due = append(r.due, dueRun{x, max(from, began)})
		}
	}
}

func (r *relayer) more() bool { return r.written < len(r.due) }

// write writes the runs of as many pawns as leave half of the room for the rest.
func (r *relayer) write(w *bitio.Writer, seq, snapshot uint64, limit int) {
	for first := r.written; r.more() && w.Len() < limit/2; r.written++ {
		run := r.due[r.written]
		e, inputs := run.pawn.Entity, run.pawn.relayed
		head := input.Header{Pawn: uint64(e.ID), Type: e.Table.Index, Handover: 1, Tick: inputs.Last}
		if !input.WriteRun(w, limit-1, head, e.Table.InputLayout, &inputs.Inputs, run.from-1) {
			return
		}
		r.log.Put(input.Sent{Seq: seq, First: uint64(r.due[first].pawn.Entity.ID), Last: head.Pawn, Until: snapshot})
	}
}

func (r *relayer) acked(seq uint64, shared []interest.Shared) {
	sent := r.log.Get(seq)
	for i := range shared {
		if s := &shared[i]; sent.Holds(uint64(s.Entity.ID)) && s.Since <= sent.Until {
			s.Relayed = max(s.Relayed, sent.Until)
		}
	}
}

func (r *relayer) drop() {
	clear(r.due)
	r.due, r.written = r.due[:0], 0
}
