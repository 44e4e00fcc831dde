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

// A forecast is the guess for a group's three coded lanes.
type forecast struct {
	guesses [4]guess
	order   [3]uint8 // the coded lanes, least doubtful first
	largest int64    // of a rotation, as in its fifth lane
	context int
}

func (f *forecast) make(g *schema.Group, b *Baselines) {
	v0, v1, v2 := b.Rows[0].Nums[g.Lane:], b.Rows[1].Nums[g.Lane:], b.Rows[2].Nums[g.Lane:]
	if g.Coding == schema.Moving {
		for i := range g.Size {
			f.guesses[i] = b.guess(v0[i], v1[i], v2[i], [reaches]int64{})
		}
		f.sort([3]uint8{0, 1, 2}, 0, b)
		return
	}
	q0 := [4]int64(v0)
	q1 := aligned(&q0, [4]int64(v1))
	q2 := aligned(&q1, [4]int64(v2))
	unit := g.UnitSquared()
	bends := [reaches][4]int64{b.reaches[short].bend(&q0, &q1, unit), b.reaches[long].bend(&q0, &q2, unit), b.reaches[earlier].bend(&q1, &q2, unit)}
	var largest int64
	var size uint64
	for i := range 4 {
		f.guesses[i] = b.guess(q0[i], q1[i], q2[i], [reaches]int64{bends[short][i], bends[long][i], bends[earlier][i]})
		if m := magnitude(f.guesses[i].value); m > size {
			largest, size = int64(i+1), m
		}
	}
	f.leaveOut(largest, b)
}

// aligned returns q or its negation, which is the same rotation: whichever is
// nearer to another.
func aligned(to *[4]int64, q [4]int64) [4]int64 {
	if to[0]*q[0]+to[1]*q[1]+to[2]*q[2]+to[3]*q[3] < 0 {
		return [4]int64{-q[0], -q[1], -q[2], -q[3]}
	}
	return q
}

// codedParts lists the parts of a rotation that are sent, by its fifth lane.
var codedParts = [5][3]uint8{{0, 1, 2}, {1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}}

// leaveOut sets which part of a rotation is the largest, and so positive.
func (f *forecast) leaveOut(largest int64, b *Baselines) {
	if f.largest = largest; largest != 0 && f.guesses[largest-1].value < 0 {
		for i := range f.guesses {
			f.guesses[i].value = -f.guesses[i].value
		}
	}
	f.sort(codedParts[largest], 2, b)
}

// sort orders the lanes by doubt, so that one table serves every permutation.
func (f *forecast) sort(o [3]uint8, family int, b *Baselines) {
	for _, i := range [...]int{0, 1, 0} {
		if f.guesses[o[i]].doubt > f.guesses[o[i+1]].doubt {
			o[i], o[i+1] = o[i+1], o[i]
		}
	}
	if b.far {
		family++
	}
	f.order = o
	f.context = family*doubtTriples + triple(int(f.guesses[o[0]].doubt), int(f.guesses[o[1]].doubt), int(f.guesses[o[2]].doubt))
}

// triple numbers the triples with x <= y <= z.
func triple(x, y, z int) int { return z*(z+1)*(z+2)/6 + y*(y+1)/2 + x }

// residuals returns how far the lanes are from the forecast, and their symbol.
// A group of fewer than three lanes is padded with zeros.
func (f *forecast) residuals(lanes []int64) (off [3]int64, symbol int) {
	for i, lane := range f.order {
		if int(lane) < len(lanes) {
			off[i] = lanes[lane] - f.guesses[lane].value
		}
		symbol = symbol*lengths + min(bits.Len64(magnitude(off[i])>>f.guesses[lane].shift), lengths-1)
	}
	return off, symbol
}

func writeMotion(w *bitio.Writer, g *schema.Group, row schema.Row, base *Baselines) {
	var f forecast
	f.make(g, base)
	lanes := row.Nums[g.Lane : g.Lane+g.Size]
	if g.Coding == schema.Rotation && lanes[4] != f.largest {
		codes[f.context].write(w, otherAxis)
		w.Bits(uint64(lanes[4]), 3)
		f.leaveOut(lanes[4], base)
	}
	off, symbol := f.residuals(lanes)
	codes[f.context].write(w, symbol)
	for i, lane := range f.order {
		size, shift := magnitude(off[i]), int(f.guesses[lane].shift)
		length := bits.Len64(size >> uint(shift))
		if length >= lengths-1 {
			w.Small(length-(lengths-1), 0)
		}
		w.Bits(size, shift+max(length-1, 0))
		if size != 0 {
			w.Bool(off[i] < 0)
		}
	}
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
		lane := f.order[i]
		shift := int(f.guesses[lane].shift)
		if length == lengths-1 {
			length += r.Small(0, 64)
		}
		if length+shift > 64 {
			r.Fail(errors.New("a record holds a number of more than 64 bits"))
			return
		}
		size := readAbove(r, length, shift)
		if off := signed(size, size != 0 && r.Bool()); int(lane) < len(lanes) {
			lanes[lane] = f.guesses[lane].value + off
		}
	}
	if g.Coding == schema.Rotation {
		lanes[4] = f.largest
		settleRotation(r, g, lanes)
	}
}
