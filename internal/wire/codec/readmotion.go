package codec

import (
	"errors"

	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

var (
	errNoField  = errors.New("a record changes a field that its type lacks")
	errRotation = errors.New("a record holds a malformed rotation")
)

func readMotion(r *bitio.Reader, g *schema.Group, row schema.Row, base *Baselines) {
	var f forecast
	f.make(g, base)
	if n, ok := f.unpack(r.Peek()); ok {
		r.Skip(n)
	} else {
		f.readResiduals(r, g)
	}
	lanes := row.Nums[g.Lane : g.Lane+g.Size]
	for i := range min(len(lanes), len(f.values)) {
		lanes[i] = f.values[i]
	}
	if g.Coding == schema.Rotation {
		lanes[4] = f.largest
		settleRotation(r, g, lanes)
	}
}

// symbolLengths returns the three lengths that a symbol stands for.
func symbolLengths(symbol int) [3]int {
	return [3]int{symbol / (lengths * lengths), symbol / lengths % lengths, symbol % lengths}
}

// correct takes from a lane's forecast the residual that has a length and some low bits.
func (f *forecast) correct(h hint, length int, low uint64, n int) {
	folded := withTop(low, n, length-1) + uint64(min(length, 1))<<h.shift()
	f.values[h.lane()] -= h.lean(unfold(folded))
}

// lowBits returns how many bits follow the symbol, for a residual of some length.
func (h hint) lowBits(length int) int { return int(h.shift()) + max(length-2, 0) }

// unpack reads a group at once. Given the next bits, it corrects the forecast and returns how
// many it has used, unless the group needs more than those.
func (f *forecast) unpack(ahead uint64) (used int, ok bool) {
	symbol, used := codes[f.context].decode(ahead)
	sizes, total := symbolLengths(symbol), used
	for i, length := range &sizes {
		if length >= lengths-1 {
			return 0, false
		}
		total += f.order[i].lowBits(length)
	}
	if total > bitio.Peeked {
		return 0, false
	}
	for i, length := range &sizes {
		n := f.order[i].lowBits(length)
		f.correct(f.order[i], length, ahead>>(used%64)&(1<<(n%64)-1), n)
		used += n
	}
	return used, true
}

// readResiduals corrects the forecast by residuals of any size.
func (f *forecast) readResiduals(r *bitio.Reader, g *schema.Group) {
	symbol := codes[f.context].read(r)
	if symbol == otherAxis {
		largest := int64(r.Bits(3))
		if g.Coding != schema.Rotation || largest > 4 {
			r.Fail(errRotation)
			return
		}
		f.leaveOut(largest)
		f.sort()
		symbol = codes[f.context].read(r)
		if symbol == otherAxis {
			r.Fail(errRotation)
			return
		}
	}
	for i, length := range symbolLengths(symbol) {
		h := f.order[i]
		if length == lengths-1 {
			length += r.Small(0, 64)
		}
		if length-1+int(h.shift()) > 64 {
			r.Fail(errors.New("a record holds a number of more than 64 bits"))
			return
		}
		f.correct(h, length, r.Bits(h.lowBits(length)), h.lowBits(length))
	}
}
