package replicate

import (
	"github.com/dunlin-net/dunlin/internal/wire/codec"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A Track is what a receiver has of an entity, from its arrival until its removal. An
// entity that comes back into sight gets a new one.
type Track struct {
	ID      uint64
	Shape   *Shape
	Samples []Sample // by snapshot, never empty; rows are reused as it grows
	Data    any      // the caller's

	Fate   Fate
	GoneAt uint64 // the snapshot of its removal
	After  uint64 // how many messages must run before it goes

	// Amended is set when a sample comes after a newer one. The caller clears it.
	Amended bool

	touched bool
	lanes   int // in the memory of all its rows
}

// A Sample is an entity's value at one snapshot. It keeps what drawing needs to choose
// between samples outside the row, since fetching a row from memory is slow.
type Sample struct {
	Snapshot uint64
	Behind   uint16 // ticks by which the value is older than its snapshot
	Missed   uint8  // snapshots just before it of which there may be no news
	Moved    bool   // since the sample before, if that has the same view
	Jumped   bool   // since the sample before
	Drifted  bool   // nothing but floats has changed since the sample before, which has the same view
	View     View
	Row      schema.Row // may be packed
}

// Newest returns the newest sample.
func (t *Track) Newest() *Sample { return &t.Samples[len(t.Samples)-1] }

// Weight returns about how many bytes the track takes.
func (t *Track) Weight() int { return 256 + 64*cap(t.Samples) + 8*t.lanes }

const (
	dropBatch  = 8                             // old samples are dropped this many at a time
	maxSamples = Window + lateness + dropBatch // enough for every baseline of a late packet
)

// spare returns the row that the next sample will have, so that a record can be read into it.
func (t *Track) spare() *schema.Row {
	n := len(t.Samples)
	if n == cap(t.Samples) {
		t.makeRoom()
		n = len(t.Samples)
	}
	return &t.Samples[:n+1][n].Row
}

// insert adds a copy of s, whose row may be the spare one.
func (t *Track) insert(s *Sample) {
	row := t.spare()
	n := len(t.Samples)
	i := n
	for i > 0 && t.Samples[i-1].Snapshot >= s.Snapshot {
		i--
		if t.Samples[i].Snapshot == s.Snapshot {
			return
		}
	}
	if l := t.Shape.Stepped; l.Packs() {
		t.lanes -= cap(row.Nums) + cap(row.Texts)
		*row = l.Pack(*row, s.Row)
		t.lanes += cap(row.Nums) + cap(row.Texts)
	} else if &row.Nums[0] != &s.Row.Nums[0] {
		row.Set(s.Row)
	}
	t.Samples = t.Samples[:n+1]
	added := &t.Samples[n]
	added.Snapshot, added.Missed, added.View = s.Snapshot, s.Missed, s.View
	added.Behind = uint16(row.Nums[len(row.Nums)-t.Shape.behind])
	if i < n {
		late := *added
		copy(t.Samples[i+1:], t.Samples[i:])
		t.Samples[i], t.Amended = late, true
		t.noteChange(i + 1)
	}
	t.noteChange(i)
}

// noteChange notes in sample i how it differs from the one before.
func (t *Track) noteChange(i int) {
	b := &t.Samples[i]
	if i == 0 {
		b.Moved, b.Jumped, b.Drifted = false, false, false
		return
	}
	a := &t.Samples[i-1]
	change, sameView := t.Shape.meanings(b.View).compare(a.Row, b.Row), a.View == b.View
	b.Moved, b.Jumped, b.Drifted = sameView && change&movement != 0, change&jump != 0, sameView && change&discrete == 0
}

// makeRoom drops the samples that no packet can refer to any more, or grows.
// Spare samples keep their rows, past the slice's length.
func (t *Track) makeRoom() {
	n, old := len(t.Samples), 0
	for old+1 < n && old < dropBatch && t.Samples[old+1].Snapshot+Window+lateness <= t.Newest().Snapshot {
		old++
	}
	if old > 0 {
		var dropped [dropBatch]Sample
		copy(dropped[:], t.Samples[:old])
		copy(t.Samples, t.Samples[old:])
		copy(t.Samples[n-old:], dropped[:old])
		t.Samples = t.Samples[:n-old]
		return
	}
	grown := make([]Sample, min(max(4*n, 1), maxSamples))
	copy(grown, t.Samples)
	if l := t.Shape.Stepped; !l.Packs() { // a packed row gets its memory when its size is known
		rows := l.NewRows(len(grown) - n)
		for i := n; i < len(grown); i++ {
			grown[i].Row = rows.At(i - n)
		}
		t.lanes = len(grown) * l.Zero.Len()
	}
	t.Samples = grown[:n]
}

// baselines finds the values at the given ages before a snapshot: a value holds
// until the next sample. They must share a view, which it returns.
func (t *Track) baselines(base *codec.Baselines, snapshot uint64, ages codec.Ages) (v View, ok bool) {
	i := len(t.Samples) - 1
	for k, age := range ages {
		for i >= 0 && t.Samples[i].Snapshot+uint64(age) > snapshot {
			i--
		}
		if i < 0 || age == 0 || k > 0 && t.Samples[i].View != v {
			return v, false
		}
		base.Rows[k], v = t.Samples[i].Row, t.Samples[i].View
	}
	return v, true
}
