package host

import (
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/input"
	"github.com/dunlin-net/dunlin/internal/wire/link"
)

// A forwarder passes to an owning client the inputs that others send for its pawns.
// Like a controller, it repeats them until they are acknowledged.
type forwarder struct {
	due  []*entity
	sent map[uint64][]forwarded // by packet
}

type forwarded struct {
	pawn *entity
	term uint64
	tick uint64
}

// plan finds the client's pawns that have inputs to pass on.
func (f *forwarder) plan(w *world.World, entities *Entities, held *holdings) {
	for c := held.Cursor(); c.Next(); {
		if q := c.Queue; q != nil {
			// Nothing runs here, so make way for new inputs.
			q.Ran = max(q.Ran, uint64(w.Tick)-min(uint64(w.Tick), uint64(w.Schema.TickRate)/2))
			if x := entities.column.Of(c.Entity); q.Newest > x.ownership.acked && c.Controller != c.Owner {
				f.due = append(f.due, x)
			}
		}
	}
}

// write writes the runs of as many pawns as leave half of the room for the rest.
func (f *forwarder) write(w *bitio.Writer, seq uint64, limit int) {
	delete(f.sent, seq-link.History)
	for ; len(f.due) > 0 && w.Len() < limit/2; f.due = f.due[:len(f.due)-1] {
		x := f.due[len(f.due)-1]
		e := x.Entity
		head := input.Header{Pawn: uint64(e.ID), Type: e.Table.Index, Handover: uint8(e.Handovers), Tick: e.Queue.Newest}
		if !input.WriteRun(w, limit-1, head, e.Table.InputLayout, &e.Queue.Inputs, x.ownership.acked) {
			break
		}
		if x.ownership.next == 0 {
			continue // until a new owner has spoken, it may have had no queue for them
		}
		if f.sent == nil {
			f.sent = map[uint64][]forwarded{}
		}
		f.sent[seq] = append(f.sent[seq], forwarded{x, e.Term, head.Tick})
	}
}

func (f *forwarder) acked(seq uint64) {
	for _, run := range f.sent[seq] {
		if t := &run.pawn.ownership; t.term == run.term {
			t.acked = max(t.acked, run.tick)
		}
	}
	delete(f.sent, seq)
}

func (f *forwarder) drop() {
	clear(f.due[:cap(f.due)])
	f.due = f.due[:0]
}
