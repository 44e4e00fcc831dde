package codec

import (
	"errors"
	"math/bits"

	"github.com/dunlin-net/dunlin/internal/bitio"
	"github.com/dunlin-net/dunlin/internal/schema"
)

var (
	errNoField  = errors.New("a record changes a field that its type lacks")
	errRotation = errors.New("a record holds a malformed rotation")
)

// A group's three residuals are one symbol of their bit lengths, followed by
// their low bits and signs.
const (
	lengths      = 6                           // the last stands for all that are longer
	otherAxis    = lengths * lengths * lengths // a rotation's largest part is not the expected one
	symbols      = otherAxis + 1
	doubtTriples = doubts * (doubts + 1) * (doubts + 2) / 6
	contexts     = 4 * doubtTriples // vector or rotation, near or far
)

// residuals returns how far the lanes are from the forecast, and their symbol.
// A group of fewer than three lanes is padded with zeros.
func (f *forecast) residuals(off *[3]int64, lanes []int64) (symbol int) {
	for i := range off {
		lane := int(f.order[i] % 4)
		if off[i] = 0; lane < len(lanes) {
			off[i] = lanes[lane] - f.values[lane]
		}
		symbol = symbol*lengths + min(bits.Len64(magnitude(off[i])>>(f.shifts[lane]%64)), lengths-1)
	}
	return symbol
}

func writeMotion(w *bitio.Writer, g *schema.Group, row []int64, base *Baselines) {
	var f forecast
	f.make(g, base)
	lanes := row[g.Lane : g.Lane+g.Size]
	if g.Coding == schema.Rotation && lanes[4] != f.largest {
		codes[f.context].write(w, otherAxis)
		w.Bits(uint64(lanes[4]), 3)
		f.leaveOut(lanes[4], base)
	}
	var off [3]int64
	word := codes[f.context].words[f.residuals(&off, lanes)]
	// Most groups fit in one word, which is written at once.
	pending, n := uint64(word.bits), int(word.len)
	for i := range off {
		size, shift := magnitude(off[i]), int(f.shifts[f.order[i]%4]%64)
		length := bits.Len64(size >> shift)
		low := shift + max(length-1, 0)
		if length >= lengths-1 || low > (64-maxCodeLen)/3-1 {
			if w.Bits(pending, n); length >= lengths-1 {
				w.Small(length-(lengths-1), 0)
			}
			w.Bits(size, low)
			pending, n, low = 0, 0, 0
		}
		pending |= (size&(1<<(low&63)-1) | uint64(off[i])>>63<<(low&63)) << (n & 63)
		n += low + int((size|-size)>>63) // zero has no sign
	}
	w.Bits(pending, n)
}

func readMotion(r *bitio.Reader, g *schema.Group, row schema.Row, base *Baselines) {
	var f forecast
	f.make(g, base)
	symbol := codes[f.context].read(r)
	if symbol == otherAxis {
		largest := int64(r.Bits(3))
		if g.Coding != schema.Rotation || largest > 4 {
			r.Fail(errRotation)
			return
		}
		f.leaveOut(largest, base)
		if symbol = codes[f.context].read(r); symbol == otherAxis {
			r.Fail(errRotation)
			return
		}
	}
	lanes := row.Nums[g.Lane : g.Lane+g.Size]
	for i, length := range [3]int{symbol / (lengths * lengths), symbol / lengths % lengths, symbol % lengths} {
		lane := int(f.order[i] % 4)
		shift := int(f.shifts[lane])
		if length == lengths-1 {
			length += r.Small(0, 64)
		}
		if length+shift > 64 {
			r.Fail(errors.New("a record holds a number of more than 64 bits"))
			return
		}
		size := readAbove(r, length, shift)
		if off := signed(size, size != 0 && r.Bool()); lane < len(lanes) {
			lanes[lane] = f.values[lane] + off
		}
	}
	if g.Coding == schema.Rotation {
		lanes[4] = f.largest
		settleRotation(r, g, lanes)
	}
}
