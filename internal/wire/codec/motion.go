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

// above returns how far the forecast is above one of a group's lanes, or 0 if there is no
// such lane.
func (f *forecast) above(lanes []int64, i int) int64 {
	if i < len(lanes) {
		return f.values[i] - lanes[i]
	}
	return 0
}

func (f *forecast) symbol(lanes []int64) (symbol int) {
	for _, h := range f.order {
		length, _, _ := h.residual(f.above(lanes, h.lane()))
		symbol = symbol*lengths + min(length, lengths-1)
	}
	return symbol
}

func writeMotion(w *bitio.Writer, g *schema.Group, row []int64, base *Baselines) {
	var f forecast
	f.predict(g, base)
	lanes := row[g.Lane : g.Lane+g.Size]
	if g.Coding == schema.Rotation && lanes[4] != f.largest {
		f.sort()
		codes[f.context].write(w, otherAxis)
		w.Bits(uint64(lanes[4]), 3)
		f.leaveOut(lanes[4])
	}
	i, j, k := f.coded()
	a, b, c := f.hints[i].small(f.above(lanes, i)), f.hints[j].small(f.above(lanes, j)), f.hints[k].small(f.above(lanes, k))
	if (a|b|c)&notSmall != 0 {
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

// writeResiduals writes residuals of any size.
func (f *forecast) writeResiduals(w *bitio.Writer, lanes []int64) {
	f.sort()
	codes[f.context].write(w, f.symbol(lanes))
	for _, h := range f.order {
		length, rest, low := h.residual(f.above(lanes, h.lane()))
		if length >= lengths-1 {
			w.Small(length-(lengths-1), 0)
		}
		w.Bits(rest, low)
	}
}

// A small is a residual that has been worked out beforehand, as nearly all can be. Its
// bytes are the number of its low bits, those bits, its length, and the top of its hint,
// so that it sorts as that does.
type small uint32

const notSmall small = 1 << 7

func (s small) size() uint  { return uint(s % 64) }
func (s small) low() uint64 { return uint64(uint8(s >> 8)) }
func (s small) length() int { return int(uint8(s >> 16)) }

// smallReach is how far from its forecast a lane can be, with a small residual.
const smallReach = 128

// smalls is indexed by shift and by how far the forecast is above the lane, plus smallReach.
var smalls = func() (all [6][2 * smallReach]small) {
	for shift := range all {
		for i := range all[shift] {
			length, rest, low := hint(shift).residual(int64(i - smallReach))
			all[shift][i] = small(length<<16) | small(rest&(1<<low-1))<<8 | small(low)
			if length >= lengths-1 {
				all[shift][i] = notSmall
			}
		}
	}
	return all
}()

func (h hint) small(above int64) small {
	if i := uint64(h.lean(above) + smallReach); i < 2*smallReach && h.shift() < uint(len(smalls)) {
		return smalls[h.shift()][i] | small(h)>>laneShift<<laneShift
	}
	return notSmall
}
