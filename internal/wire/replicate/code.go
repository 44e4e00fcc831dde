package replicate

import (
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/codec"
	"github.com/dunlin-net/dunlin/internal/wire/prefetch"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// codeAhead is how many records are coded in the time that memory takes to fetch one's rows.
const codeAhead = 4

// codeAsked codes the records that no earlier sender has needed in this snapshot.
func (f *Snapshot) codeAsked() {
	asked := f.records[f.coded:]
	for i := -codeAhead; i < len(asked); i++ {
		if next := i + codeAhead; next < len(asked) && asked[next].source != nil {
			f.locate(&asked[next])
		}
		if i >= 0 && asked[i].source != nil { // a removal has no source, and has its bits
			f.code(&asked[i])
		}
	}
	f.coded = len(f.records)
}

// locate finds a record's baselines, and starts to fetch them.
func (f *Snapshot) locate(r *record) {
	h, at := r.source.History(r.basis.view()), &r.places
	h.find(at, f.Number, r.basis)
	prefetch.Four(h.rows.First(h.head), h.rows.First(int(at[0])), h.rows.First(int(at[1])), h.rows.First(int(at[2])))
}

func (f *Snapshot) code(r *record) {
	s, v := r.source, r.basis.view()
	h := s.History(v)
	f.aim(h, r)
	switch {
	case r.basis&agesMask == 0:
		s.writeWhole(&f.draft, v, f.row)
		f.finish(r, whole)
	case codec.Write(&f.draft, s.Shape.Layout(v), v.To, &f.row, &f.base):
		f.finish(r, woken)
	default:
		f.finish(r, plain)
	}
}

// aim points f.row and f.base at the rows of a record.
func (f *Snapshot) aim(h *History, r *record) {
	base := &f.base
	if r.basis&agesMask != f.ages {
		f.ages = r.basis & agesMask
		base.SetAges(f.ages.ages())
	}
	base.OnlyMoved = h.views[r.basis.view().To%schema.Audiences].eventful+r.basis.age(0) <= f.Number
	h.rows.Point(&f.row, &base.Rows, h.head, (*[3]uint8)(&r.places))
}

// removal returns the record of an entry's removal.
func (f *Snapshot) removal(e *Entry) *record {
	e.writeRemoval(&f.draft, f.Number)
	r := f.add()
	f.finish(r, removal)
	return r
}

func (e *Entry) writeRemoval(w *bitio.Writer, snapshot uint64) {
	w.Bits(uint64(e.fate), 2)
	w.Uint(snapshot - e.since)
	w.Bool(e.pin != nil)
	if e.pin == nil {
		return
	}
	w.Uint(e.pin.after)
	w.Bool(e.pinned())
	if e.pinned() {
		w.Uint(snapshot - e.pin.snapshot)
		e.Source.writeWhole(w, View{To: e.pin.to}, e.pin.row)
	}
}
