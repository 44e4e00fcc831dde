package codec

import (
	"math/bits"

	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A series is a few rows that follow each other in time, and need no baseline. It
// goes a lane at a time, since most lanes are the same throughout. A lane starts
// with a bit that says whether it is ever other than zero, and if so one that
// says whether it varies.

// maxExcess is the most bits by which a lane's change is longer than its order.
const maxExcess = 32

// WriteSeries writes one or more rows, but not their number.
func WriteSeries(w *bitio.Writer, l *schema.Layout, rows []schema.Row) {
	for i := range l.Groups {
		g := &l.Groups[i]
		if g.Coding == schema.Text {
			writeTexts(w, rows, g.Lane)
			continue
		}
		for lane := g.Lane; lane < g.Lane+g.Size; lane++ {
			writeNumbers(w, rows, lane)
		}
	}
}

func writeTexts(w *bitio.Writer, rows []schema.Row, lane int) {
	before := ""
	for _, row := range rows {
		w.Bool(row.Texts[lane] != before)
		if row.Texts[lane] != before {
			before = row.Texts[lane]
			w.Text(before)
		}
	}
}

func writeNumbers(w *bitio.Writer, rows []schema.Row, lane int) {
	change := func(i int) uint64 { return fold(rows[i+1].Nums[lane] - rows[i].Nums[lane]) }
	first, changes := fold(rows[0].Nums[lane]), len(rows)-1
	var sum, longest int
	for i := range changes {
		sum, longest = sum+bits.Len64(change(i)), max(longest, bits.Len64(change(i)))
	}
	w.Bool(first != 0 || sum != 0)
	if first == 0 && sum == 0 {
		return
	}
	w.Bool(sum != 0)
	w.Small(bits.Len64(first), 3)
	w.Bits(first, max(bits.Len64(first)-1, 0))
	if sum == 0 {
		return
	}
	order := max(sum/changes, longest-maxExcess)
	w.Small(order, 3)
	for i := range changes {
		excess := bits.Len64(change(i) >> order)
		w.Unary(excess)
		w.Bits(change(i), order+max(excess-1, 0))
	}
}

// ReadSeries reads a series into rows, which must be zero. A value that its field
// cannot hold fails r.
func ReadSeries(r *bitio.Reader, l *schema.Layout, rows []schema.Row) {
	for i := 0; i < len(l.Groups) && r.Err() == nil; i++ {
		g := &l.Groups[i]
		if g.Coding == schema.Text {
			readTexts(r, rows, g)
		}
		for lane := g.Lane; lane < g.Lane+g.Size && g.Coding != schema.Text; lane++ {
			readNumbers(r, rows, lane)
		}
		for _, row := range rows {
			if g.Coding == schema.Rotation {
				settleRotation(r, g, row.Nums[g.Lane:g.Lane+g.Size])
			}
			if err := g.Check(row); err != nil {
				r.Fail(err)
			}
		}
	}
	sound := l.Zero
	for _, row := range rows {
		if err := l.CheckKeys(row, sound); err != nil {
			r.Fail(err)
		}
		sound = row
	}
}

func readTexts(r *bitio.Reader, rows []schema.Row, g *schema.Group) {
	text := ""
	for _, row := range rows {
		if r.Bool() {
			text = r.Text(g.MaxText())
		}
		row.Texts[g.Lane] = text
	}
}

func readNumbers(r *bitio.Reader, rows []schema.Row, lane int) {
	if !r.Bool() {
		return
	}
	varies, order := r.Bool(), 0
	value := unfold(readAbove(r, r.Small(3, 64), 0))
	if varies {
		order = r.Small(3, 64)
	}
	for i, row := range rows {
		if varies && i > 0 {
			value += unfold(readAbove(r, r.Unary(min(maxExcess, 64-order)), order))
		}
		row.Nums[lane] = value
	}
}

// readAbove reads a number that is excess bits longer than order. If excess is 0, the
// number has at most order bits.
func readAbove(r *bitio.Reader, excess, order int) uint64 {
	low := order + max(excess-1, 0)
	return withTop(r.Bits(low), low, excess)
}

// withTop adds to n low bits the top bit that is implied if a number has any excess.
func withTop(low uint64, n, excess int) uint64 { return low | uint64(min(max(excess, 0), 1))<<n }

// fold maps 0, -1, 1, -2... to 0, 1, 2, 3...
func fold(v int64) uint64   { return uint64(v<<1 ^ v>>63) }
func unfold(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }

// settleRotation works out a rotation's largest part from the rest.
func settleRotation(r *bitio.Reader, g *schema.Group, lanes []int64) {
	switch largest := lanes[4]; {
	case largest < 0 || largest > 4:
		r.Fail(errRotation)
	case largest == 0:
		clear(lanes)
	default:
		g.Complete(lanes)
	}
}
