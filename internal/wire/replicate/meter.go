package replicate

import (
	"github.com/dunlin-net/dunlin/internal/wire/codec"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A Meter is told what a sender spends its bits on. They add up to exactly what
// Write writes and Stream is given.
//
// With a field, the bits are that field's value. With only a shape, they are the
// rest of one record: its ID, which fields it holds, the counters, or a removal.
// That call is made once for each record. With neither, they are a section's index.
type Meter func(shape *Shape, field *schema.Field, bits int)

// record codes a record again, a field at a time.
func (m Meter) record(f *Snapshot, c *choice) {
	e := c.offer
	shape, rest := e.Source.Shape, int(c.record.size)
	if c.record.form != removal {
		h, l := e.Source.History(e.view), shape.Layout(e.view)
		base := &codec.Baselines{Rows: [3]schema.Row{l.Zero, l.Zero, l.Zero}}
		if c.record.form != whole {
			f.aim(h, c.record)
			base = &f.base
		}
		row, _ := h.Newest()
		codec.Itemize(l, e.view.To, row, *base, func(g *schema.Group, bits int) {
			if g.Field != nil {
				m(shape, g.Field, bits)
				rest -= bits
			}
		})
	}
	m(shape, nil, rest)
}
