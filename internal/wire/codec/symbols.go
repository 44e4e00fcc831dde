package codec

import "github.com/dunlin-net/dunlin/internal/wire/schema"

// The shape of the tables in lengths.go. There is a table for each context: a
// family, and the doubts of three lanes in rising order. A symbol is those lanes'
// three lengths as the digits of one number, and one more symbol follows them.
const (
	Families   = families
	Doubts     = doubts
	Lengths    = lengths
	MaxCodeLen = maxCodeLen
)

// Symbols calls count with each Huffman symbol that Write would write, and its context.
func Symbols(l *schema.Layout, row schema.Row, base *Baselines, count func(context, symbol int)) {
	for i := range l.Floats {
		g := &l.Floats[i]
		if !base.live(g) && g.Same(row, base.Rows[0]) {
			continue
		}
		var f forecast
		f.make(g, base)
		if g.Coding == schema.Rotation && row.Nums[g.Lane+4] != f.largest {
			count(f.context, otherAxis)
			f.leaveOut(row.Nums[g.Lane+4])
			f.sort()
		}
		count(f.context, f.symbol(lanesOf(g, row.Nums, new(quat))))
	}
}
