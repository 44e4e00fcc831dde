package replicate

import (
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// Has reports whether the receiver is known to have the entity as it is in row.
func (e *Entry) Has(row schema.Row) bool {
	e.settle()
	history := e.Source.History(e.view)
	newest, ok := history.Newest()
	acknowledged := e.acked[0] != 0 && e.acked[0] >= history.views[e.view.To].changed
	return ok && acknowledged && !e.pinned() && !e.Source.Shape.meanings(e.view).compare(newest, row).to(anyChange, e.view.To)
}

// Finish sends by the reliable stream all that the receiver may lack, as of the coming
// snapshot, or if pinnedOnly is set just what events wait for. It asks current for each
// entity's row. Nothing may be planned after it.
func (s *Sender) Finish(snapshot uint64, pinnedOnly bool, current func(*Source, View) schema.Row) {
	var f Snapshot
	finish := func(e *Entry) {
		f.Begin(snapshot)
		if r, due := e.lastRecord(&f, current); due {
			s.Stream(f.section(e.slot, r))
		}
	}
	for e := range s.all() {
		if !pinnedOnly || e.pinned() {
			finish(e)
		}
	}
	for s.Backlog() > 0 {
		e := s.takeUnseen()
		finish(e)
		s.park(e)
	}
}

// lastRecord returns a record that needs no baseline, unless the receiver lacks nothing.
func (e *Entry) lastRecord(f *Snapshot, current func(*Source, View) schema.Row) (_ *record, due bool) {
	e.settle()
	switch {
	case e.fate != Present:
		return f.removal(e), !e.covered(e.acked)
	case e.muted && e.pinned():
		// It is out of range, so send only the state that events wait for.
		e.Source.writeWhole(&f.draft, View{To: e.pin.to}, e.pin.row)
	case e.muted, e.once && e.acked[0] != 0:
		return nil, false
	default:
		row := current(e.Source, e.view)
		if e.Has(row) {
			return nil, false
		}
		e.Source.writeWhole(&f.draft, e.view, row)
	}
	r := f.add()
	f.finish(r, whole)
	return r, true
}

// section returns a section that holds one record, for the reliable stream.
func (f *Snapshot) section(slot uint32, r *record) []byte {
	var w bitio.Writer
	w.Bool(true)
	w.Small(0, runOrder)
	x := newIndexWriter(&w, nil)
	x.add(slot, r)
	x.op(opEnd)
	f.splice(&w, r)
	return w.Append(nil)
}
