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

// A residual is how far a lane is from its forecast, folded so that the side to
// which it leans comes first: 0, 1, -1, 2, -2... Above its shift, it has a length:
// 0 for 0, 1 for 1, 2 for 2, 3 for 3 to 4, 4 for 5 to 8, and so on. A group's three
// are one symbol of their lengths, followed by the bits that those leave open.
const (
	lengths      = 7                           // the last stands for all that are longer
	otherAxis    = lengths * lengths * lengths // a rotation's largest part is not the expected one
	symbols      = otherAxis + 1
	doubtTriples = doubts * (doubts + 1) * (doubts + 2) / 6
	contexts     = families * doubtTriples
)

type residual struct {
	rest        uint64
	length, low int // of rest, the low bits are sent
}

// residuals sets those of the lanes, and returns their symbol. A group of fewer
// than three lanes is padded with zeros.
func (f *forecast) residuals(all *[3]residual, lanes []int64) (symbol int) {
	for i := range all {
		var folded uint64
		lane := int(f.order[i] % 4)
		if lane < len(lanes) {
			folded = fold((f.values[lane] - lanes[lane]) ^ f.leans[lane] - f.leans[lane])
		}
		shift := f.trusts[lane].shift % 64
		high := folded >> shift
		some := (high | -high) >> 63
		length := bits.Len64(high-some) + int(some)
		all[i] = residual{folded - 1<<shift, length, int(shift) + bits.Len64((high-some)>>1)}
		symbol = symbol*lengths + min(length, lengths-1)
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
	var all [3]residual
	word := codes[f.context].words[f.residuals(&all, lanes)]
	// Most groups fit in one word, which is written at once.
	pending, n := uint64(word.bits), int(word.len)
	for i := range all {
		r := &all[i]
		if r.length < lengths-1 && r.low <= (64-maxCodeLen)/3 {
			pending, n = pending|r.rest&(1<<(r.low&63)-1)<<(n&63), n+r.low
			continue
		}
		if w.Bits(pending, n); r.length >= lengths-1 {
			w.Small(r.length-(lengths-1), 0)
		}
		w.Bits(r.rest, r.low)
		pending, n = 0, 0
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
		shift := int(f.trusts[lane].shift)
		if length == lengths-1 {
			length += r.Small(0, 64)
		}
		if length-1+shift > 64 {
			r.Fail(errors.New("a record holds a number of more than 64 bits"))
			return
		}
		folded := readAbove(r, max(length-1, 0), shift) + uint64(min(length, 1))<<shift
		if lane < len(lanes) {
			lanes[lane] = f.values[lane] - (unfold(folded) ^ f.leans[lane] - f.leans[lane])
		}
	}
	if g.Coding == schema.Rotation {
		lanes[4] = f.largest
		settleRotation(r, g, lanes)
	}
}
