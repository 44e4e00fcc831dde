package replicate

import (
	"github.com/dunlin-net/dunlin/internal/bitio"
	"github.com/dunlin-net/dunlin/internal/codec"
	"github.com/dunlin-net/dunlin/internal/schema"
)

// A Source is an entity as its senders share it: its history, and the records
// that have been made of it in this frame.
type Source struct {
	// What every sender reads in every frame comes first, to share a cache line.
	Shape *Shape
	// Pause is a frame before which no change means no news, and not rest: the
	// next value is on its way from another peer.
	Pause    uint64
	recorded uint64 // the frame of the records
	records  []record
	few      [3]record // their memory, unless there are more
	stepped  History

	ID       uint64
	Data     any // the caller's
	sleepers []*Entry
	exact    *History // only once someone has predicted it
}

// A record is where an entity's bits are in a frame's arena.
type record struct {
	view     View
	ages     codec.Ages // zero for a whole record
	woke     bool
	at, size int32
}

// History returns the history at the precision of a view.
func (s *Source) History(v View) *History {
	if !v.Exact {
		return &s.stepped
	}
	if s.exact == nil {
		s.exact = new(History)
	}
	return s.exact
}

// Record notes the entity's value at a frame, at the precision of a view. It
// must be called before the frame is sent, unless the value has not changed.
func (s *Source) Record(v View, frame uint64, row schema.Row) {
	if !s.History(v).record(s.Shape, frame, row) {
		return
	}
	for len(s.sleepers) > 0 {
		s.sleepers[len(s.sleepers)-1].wake(frame)
	}
}

// Eventful reports whether an audience sees a change in more than the entity's
// movement, either in row or so recently that a receiver may lack it.
func (s *Source) Eventful(row schema.Row, to schema.Audience, frame uint64) bool {
	newest, ok := s.stepped.Newest()
	last := s.stepped.views[to].eventful
	return ok && (s.Shape.compare(newest, row).to(discrete, to) || last != 0 && frame < last+lateness)
}

// A Frame is one send. Its senders share it, so that an entity is encoded once
// for all those with the same view and baselines.
type Frame struct {
	Number uint64

	arena       bitio.Writer
	index, body bitio.Writer // of the packet being written
	base        codec.Baselines
	due         []choice
	classes     [classCount]class
}

// Begin starts the frame of the given number.
func (f *Frame) Begin(number uint64) {
	f.Number = number
	f.arena.Reset()
}

// record returns the entity's record against the baselines of the given ages.
func (f *Frame) record(s *Source, v View, ages codec.Ages) record {
	if s.recorded != f.Number {
		if s.recorded, s.records = f.Number, s.records[:0]; s.records == nil {
			s.records = s.few[:0]
		}
	}
	for _, r := range s.records {
		if r.ages == ages && r.view == v {
			return r
		}
	}
	h := s.History(v)
	row, _ := h.Newest()
	r := record{view: v, ages: ages, at: int32(f.arena.Len())}
	if ages == (codec.Ages{}) {
		s.writeWhole(&f.arena, v, row)
	} else {
		r.woke = codec.Write(&f.arena, s.Shape.Layout(v), v.To, row, f.baselines(h, v.To, ages))
	}
	r.size = int32(f.arena.Len()) - r.at
	s.records = append(s.records, r)
	return r
}

// baselines returns a history's rows of the given ages, until the next call.
func (f *Frame) baselines(h *History, to schema.Audience, ages codec.Ages) *codec.Baselines {
	base := &f.base
	base.SetAges(ages)
	base.OnlyMoved = h.views[to].eventful+uint64(ages[0]) <= f.Number
	for i, age := range ages {
		base.Rows[i], _ = h.At(f.Number - uint64(age))
	}
	return base
}

func (s *Source) writeWhole(w *bitio.Writer, v View, row schema.Row) {
	w.Uint(s.ID)
	w.Small(s.Shape.Index, 1)
	v.write(w)
	l := s.Shape.Layout(v)
	codec.WriteChange(w, l, v.To, row, l.Zero)
}
