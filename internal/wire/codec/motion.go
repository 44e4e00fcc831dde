package codec

import (
	"math/bits"

	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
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

// residual returns the length of a lane's residual, and a number whose low bits follow the
// symbol, given how far the forecast is above the lane.
func (h hint) residual(above int64) (length int, rest uint64, low int) {
	folded := fold(h.lean(above))
	high := folded >> h.shift()
	some := min(high, 1)
	return bits.Len64(high-some) + int(some), folded - 1<<h.shift(), int(h.shift()) + bits.Len64((high-some)>>1)
}

// symbol returns the symbol for a group's lanes, once the forecast is sorted.
func (f *forecast) symbol(lanes *quat) (symbol int) {
	for _, h := range f.order {
		length, _, _ := h.residual(f.values[h.lane()] - lanes[h.lane()])
		symbol = symbol*lengths + min(length, lengths-1)
	}
	return symbol
}

// lanesOf returns a group's lanes, of which three are coded. It pads fewer with zeros, in spare.
func lanesOf(g *schema.Group, row []int64, spare *quat) *quat {
	if g.Size >= 3 && g.Lane+len(spare) <= len(row) {
		return quatAt(row, g.Lane)
	}
	copy(spare[:], row[g.Lane:g.Lane+g.Size])
	return spare
}

func writeMotion(w *bitio.Writer, g *schema.Group, row []int64, base *Baselines) {
	var f forecast
	f.predict(g, base)
	if g.Coding == schema.Rotation && row[g.Lane+4] != f.largest {
		f.writeOtherAxis(w, row[g.Lane+4])
	}
	lanes := lanesOf(g, row, new(quat))
	i, j, k := f.coded()
	x, y, z := f.values[i]-lanes[i]+smallReach, f.values[j]-lanes[j]+smallReach, f.values[k]-lanes[k]+smallReach
	a, b, c := f.hints[i].small(x), f.hints[j].small(y), f.hints[k].small(z)
	if uint64(x|y|z) >= 2*smallReach || (a|b|c)&notSmall != 0 {
		f.writeResiduals(w, lanes)
		return
	}
	a, b = ordered(a, b|1<<laneShift)
	a, c = ordered(a, c|2<<laneShift)
	b, c = ordered(b, c)
	code := codes[f.contextOf(hint(a), hint(b), hint(c))].words[(a.length()*lengths+b.length())*lengths+c.length()]
	low := (c.low()<<b.size()|b.low())<<a.size() | a.low()
	w.Bits(low<<(code.len%64)|uint64(code.bits), int(code.len)+int((a+b+c).size()))
}

// writeOtherAxis says that a rotation's largest part is not the expected one.
func (f *forecast) writeOtherAxis(w *bitio.Writer, largest int64) {
	f.sort()
	codes[f.context].write(w, otherAxis)
	w.Bits(uint64(largest), 3)
	f.leaveOut(largest)
}

// writeResiduals writes residuals of any size.
func (f *forecast) writeResiduals(w *bitio.Writer, lanes *quat) {
	f.sort()
	codes[f.context].write(w, f.symbol(lanes))
	for _, h := range f.order {
		length, rest, low := h.residual(f.values[h.lane()] - lanes[h.lane()])
		if length >= lengths-1 {
			w.Small(length-(lengths-1), 0)
		}
		w.Bits(rest, low)
	}
}
