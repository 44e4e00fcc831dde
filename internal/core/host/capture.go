package host

import (
	"slices"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/interest"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/prefetch"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A Witness is told of all that a client who saw everything would be sent.
type Witness interface {
	// Captured is given each entity that may have changed, as the snapshot has it. The
	// row may be packed.
	Captured(e *world.Entity, row schema.Row, changed bool)
	Withdrawn(*world.Entity, replicate.Fate)
	Posted(*world.Event)
	Placed(key string, id world.ID)
	// Sent is called when a snapshot has been sent.
	Sent()
}

// A capturer records the rows of each entity that may have changed, for the coming snapshot.
//
// Capturing has two halves. Recording touches only the entity, so the crew shares it. Finishing
// touches senders, the grid and the witness, and most entities do not need it.
type capturer struct {
	world    *world.World
	interest *interest.Map
	column   *world.Column[entity]
	holdings map[world.PlayerID]*holdings // which it only reads

	dirty   []*entity // not awake, and to be captured all the same
	witness Witness   // of this snapshot; it may be nil

	rows       [MaxWorkers]world.Scratch
	unfinished [][]recording          // by part of the awake entities
	job        func(worker, part int) // recordPart, which would be allocated each time that it was passed
}

// A recording is what the first half of an entity's capture leaves for the second.
type recording struct {
	*entity
	done   bool // if not, recording it would have touched more than itself
	wake   bool
	faults []*schema.Fault
}

func newCapturer(w *world.World, sight *interest.Map, column *world.Column[entity], held map[world.PlayerID]*holdings) *capturer {
	s := &capturer{world: w, interest: sight, column: column, holdings: held}
	s.job = s.recordPart
	return s
}

// markDirty has an entity captured in the coming snapshot, if it is not awake.
func (s *capturer) markDirty(x *entity) {
	if !x.dirty && !s.world.IsAwake(x.Entity) {
		x.dirty = true
		s.dirty = append(s.dirty, x)
	}
}

// captureAll records, for the coming snapshot, whatever may have changed. The witness may
// be nil.
func (s *capturer) captureAll(crew Crew, witness Witness) {
	s.witness = witness
	awake := &s.world.Awake
	parts := awake.Parts()
	for len(s.unfinished) < parts {
		s.unfinished = append(s.unfinished, nil)
	}
	crew.Each(crew.Workers(time.Duration(awake.Len())*captureTime), parts, s.job)
	for _, part := range s.unfinished[:parts] {
		for i := range part {
			s.finish(&part[i])
		}
		clear(part)
	}
	s.dirty = slices.DeleteFunc(s.dirty, func(x *entity) bool {
		e := x.Entity
		settled := s.world.IsAwake(e) || e.Fate != replicate.Present || s.finish(&recording{entity: x})
		// One that is predicted by way of a client is confirmed in every snapshot.
		x.dirty = !settled || e.Owner != world.Server && e.MayBePredicted() && !e.Gone()
		return !x.dirty
	})
}

// recordPart records one part of the awake entities, and lists those that need finishing.
func (s *capturer) recordPart(worker, part int) {
	var memory [world.PartSize]*world.Entity
	all, unfinished := s.world.Awake.AppendPart(memory[:0], part), s.unfinished[part][:0]
	for i, e := range all {
		s.fetch(all[i:])
		if e.Fate != replicate.Present {
			continue
		}
		r := recording{entity: s.column.Of(e)}
		// A child reads its parent, a token runs game code, and two entities may share a slice.
		if e.Parent == 0 && !e.Table.Binding.Shared() {
			s.record(&r, &s.rows[worker])
		}
		if !r.done || r.wake || r.faults != nil || s.witness != nil || s.interest.Locate(&r.Subject) {
			unfinished = append(unfinished, r)
		}
	}
	s.unfinished[part] = unfinished
}

// fetch starts to fetch what the next few entities will need. Each step finds the one after it.
func (s *capturer) fetch(next []*world.Entity) {
	const step = 2
	if len(next) > 3*step {
		prefetch.Value(next[3*step])
	}
	if len(next) > 2*step {
		prefetch.Value(s.column.Of(next[2*step]))
		prefetch.Start(next[2*step].State)
	}
	if len(next) > step {
		s.column.Of(next[step]).Source.FetchRows()
	}
}

// record is the first half of a capture.
func (s *capturer) record(r *recording, rows *world.Scratch) {
	w, e, coming := s.world, r.Entity, s.interest.Snapshot
	if e.Owner != world.Server {
		s.captureUploaded(r.entity)
	} else {
		s.store(r, rows, false)
		if e.Flags&world.Predicted != 0 {
			// Only who predicts it needs it unrounded, and to know which input it follows.
			e.Behind = w.Pawns.InputLag(e)
			s.store(r, rows, true)
			e.Behind = 0
		}
	}
	if e.Edited || r.metaChanged {
		r.Source.Edited, e.Edited, r.metaChanged = coming, false, false
	}
	r.done = true
}

func (s *capturer) store(r *recording, rows *world.Scratch, exact bool) {
	row := rows.For(r.Entity.Table)
	if faults := s.world.Load(r.Entity, &r.Source, row, exact); faults != nil {
		r.faults = append(r.faults, faults...)
	}
	r.wake = r.Source.Store(replicate.View{Exact: exact}, s.interest.Snapshot, row) || r.wake
}

// finish does what is left of a capture, and reports whether it is settled who sees the entity.
func (s *capturer) finish(r *recording) (settled bool) {
	coming := s.interest.Snapshot
	if !r.done {
		s.record(r, &s.rows[0])
	}
	s.world.Report(r.faults...)
	if r.wake {
		r.Source.Wake(coming)
	}
	if history := r.Source.History(replicate.View{}); s.witness != nil {
		if row, ok := history.Newest(); ok {
			s.witness.Captured(r.Entity, row, history.Last() == coming)
		}
	}
	return s.interest.Follow(&r.Subject)
}

// captureShared records, unrounded, what a viewer predicts besides its own pawns.
func (s *capturer) captureShared(v *interest.Viewer) {
	for _, shared := range v.Shared {
		e, coming := shared.Entity, s.interest.Snapshot
		if x := s.column.Of(e); x.exactAt != coming && e.Owner == world.Server && e.Flags&world.Predicted == 0 { // else capture has
			x.exactAt = coming
			s.world.Record(e, &x.Source, coming, true, 0)
		}
	}
}

// captureUploaded records an entity that a client owns, under its owner's tick.
func (s *capturer) captureUploaded(x *entity) {
	w, e, o, coming := s.world, x.Entity, &x.ownership, s.interest.Snapshot
	ticks, isNews := w.Schema.TicksPerSnapshot(), o.tick > o.captured
	o.captured = o.tick
	x.Source.Pause = 0
	if o.moving {
		// No news from its owner is not the same as rest.
		x.Source.Pause = uint64(o.tick)/ticks + uint64(w.Schema.MaxLag())/ticks
	}
	if isNews || x.metaChanged {
		var late uint16
		if isNews && o.tick+w.Schema.MaxLag() >= w.Tick {
			late = uint16(w.Tick - o.tick)
		}
		w.Record(e, &x.Source, coming, false, late)
	}
	if e.MayBePredicted() {
		// Who predicts it compares every snapshot, so say how old the owner's word is.
		var still world.Tick
		if held := s.holdings[e.Owner]; held != nil {
			still = world.Tick(held.still * ticks)
		}
		age := w.Tick - max(o.tick, min(still, w.Tick))
		if !e.Runs() {
			age = 0 // no input can have changed it
		}
		w.Record(e, &x.Source, coming, true, o.lag+uint16(min(age, 1<<15)))
	}
}

// currentRow returns what a send would record of an entity, if there were one now.
func (s *capturer) currentRow(source *replicate.Source, v replicate.View) schema.Row {
	w, e := s.world, source.Data.(*interest.Subject).Entity
	if recorded, ok := source.History(v).Newest(); ok && !w.IsAwake(e) && !s.column.Of(e).dirty {
		return recorded
	}
	if v.Exact {
		e.Behind = w.Pawns.InputLag(e)
	}
	row := w.Row(e, source, v.Exact)
	e.Behind = 0
	return row
}
