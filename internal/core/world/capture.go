package world

import (
	"slices"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// Capture sets row from an entity's newest state. Where that is not a number,
// the row keeps its value, and the entity takes it. It reports whether the row holds
// all of the state, which it does not if a text or slice is past its limit.
func (w *World) Capture(e *Entity, row schema.Row, exact bool) (whole bool) {
	faults := w.capture(e, &row, exact)
	w.Report(faults...)
	return !slices.ContainsFunc(faults, func(f *schema.Fault) bool { return f.Cut })
}

func (w *World) capture(e *Entity, row *schema.Row, exact bool) []*schema.Fault {
	if e.Table.Binding.Confined() {
		w.Confine(e.Table, e.State, e.Meta)
	}
	faults := e.Table.Binding.Load(*row, e.State, exact)
	e.Put(*row)
	return faults
}

// CaptureOver is Capture into a copy of an earlier row, in the memory that Row uses.
func (w *World) CaptureOver(e *Entity, earlier schema.Row, exact bool) (row schema.Row, whole bool) {
	row = e.Table.row
	e.Table.Shape.Stepped.UnpackTo(row, earlier)
	return row, w.Capture(e, row, exact)
}

// Row returns the present value of an entity with the given source, in memory
// that the next call for its type reuses.
func (w *World) Row(e *Entity, source *replicate.Source, exact bool) schema.Row {
	w.Report(w.Load(e, source, &e.Table.row, exact)...)
	return e.Table.row
}

// Load is Row into the caller's memory, and leaves the faults for the caller to report.
func (w *World) Load(e *Entity, source *replicate.Source, row *schema.Row, exact bool) []*schema.Fault {
	source.CopyNewest(replicate.View{Exact: exact}, row)
	return w.capture(e, row, exact)
}

// A Scratch holds a row for each of a server's tables that has needed one.
type Scratch struct{ rows []schema.Row }

// For returns a table's row.
func (s *Scratch) For(t *Table) *schema.Row {
	for len(s.rows) <= t.Index {
		s.rows = append(s.rows, schema.Row{})
	}
	if s.rows[t.Index].Nums == nil {
		s.rows[t.Index] = t.Shape.Stepped.NewRow()
	}
	return &s.rows[t.Index]
}

// KeptRow returns the present stepped value of an entity in memory of its own. It may be packed.
func (w *World) KeptRow(e *Entity, source *replicate.Source) schema.Row {
	return e.Table.Shape.Stepped.Pack(schema.Row{}, w.Row(e, source, false))
}

// Record notes an entity's present value in its source, as that of some ticks
// before a snapshot.
func (w *World) Record(e *Entity, source *replicate.Source, snapshot uint64, exact bool, behind uint16) {
	e.Behind = behind
	source.Record(replicate.View{Exact: exact}, snapshot, w.Row(e, source, exact))
	e.Behind = 0
}

// StoreSample sets a state of an entity from a sample, as far as its view goes.
func (w *World) StoreSample(e *Entity, state unsafe.Pointer, s *replicate.Sample) {
	if err := e.Table.Binding.StoreKept(state, s.Row, s.View.To, s.View.Exact); err != nil {
		w.ReportError(e.Table.Field, err)
	}
	if e.Table.Binding.Confined() && MetaOf(s.Row).Parent == 0 {
		e.Table.Binding.Confine(state, s.View.To) // a step may round it out of range
	}
}
