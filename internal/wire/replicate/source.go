package replicate

import (
	"sync"

	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/codec"
	"github.com/dunlin-net/dunlin/internal/wire/prefetch"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A Source is an entity as its senders share it: its history, and where to find the records
// that have been made of it in this snapshot.
type Source struct {
	// What every sender reads comes first, to share a cache line.
	common, others [MaxWorkers]uint32 // the numbers of its records, in each worker's snapshot
	stepped        History

	Shape *Shape
	exact *History // nil until someone is shown it so

	// Until the snapshot Pause, an unchanged value does not mean that the entity is at
	// rest: the next value is still on its way from another peer.
	Pause  uint64
	Edited uint64 // the last snapshot for which it was changed in a way that nobody predicts
	ID     uint64
	Data   any    // the caller's
	Rouse  func() // if not nil, it is called at a change, to unpark the entries
	rested uint64 // the last change that those have

	sleepers []*Entry
	bedtime  sync.Mutex // several workers may be adding to sleepers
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

// CopyNewest sets a whole row to the newest at the precision of a view, or to zero if there is none.
func (s *Source) CopyNewest(v View, row *schema.Row) {
	if h := s.History(v); h.size == 0 {
		row.Clear()
	} else {
		h.rows.CopyTo(row, h.head)
	}
}

// Record notes the entity's value at a snapshot, at the precision of a view. It
// must be called before the snapshot is sent, unless the value has not changed.
func (s *Source) Record(v View, snapshot uint64, row schema.Row) {
	if s.Store(v, snapshot, &row) {
		s.Wake(snapshot)
	}
}

// Store is the part of Record that touches nothing but the source. It reports whether
// the caller must Wake it.
func (s *Source) Store(v View, snapshot uint64, row *schema.Row) (wake bool) {
	return s.History(v).record(s.Shape, v, snapshot, row) && (s.Rouse != nil || len(s.sleepers) > 0)
}

// Wake has the senders that were up to date look at the source again.
func (s *Source) Wake(snapshot uint64) {
	if s.Rouse != nil {
		s.Rouse()
	}
	for len(s.sleepers) > 0 {
		s.sleepers[len(s.sleepers)-1].wake(snapshot)
	}
}

// FetchRows starts to fetch the rows that Store will use.
func (s *Source) FetchRows() {
	if h := &s.stepped; h.size > 1 {
		newest, next := h.rows.Numbers(h.head), h.rows.Numbers(h.after(h.head))
		prefetch.Four(&newest[0], &newest[len(newest)-1], &next[0], &next[len(next)-1])
	}
}

// fetch starts to fetch what finding its baselines will use.
func (s *Source) fetch() { prefetch.Value(&s.stepped.ring) }

// Eventful reports whether an audience sees a change in more than the entity's
// movement, either in row or so recently that a receiver may lack it.
func (s *Source) Eventful(row schema.Row, to schema.Audience, snapshot uint64) bool {
	newest, ok := s.stepped.Newest()
	last := s.stepped.views[to].eventful
	return ok && (s.Shape.stepped.compare(newest, row).to(discrete, to) || last != 0 && snapshot < last+lateness)
}

func (s *Source) writeWhole(w *bitio.Writer, v View, row schema.Row) {
	w.Uint(s.ID)
	w.Small(s.Shape.Index, 1)
	v.write(w)
	l := s.Shape.Layout(v)
	codec.WriteChange(w, l, v.To, row, l.Zero)
}
