package codec

import (
	"math/bits"

	"github.com/dunlin-net/dunlin/internal/schema"
)

// A lane's doubt is 0 if it stood still. Otherwise it grows with its miss: the bits
// in how many half steps the same guess was off, one baseline earlier.
const doubts = 6

var doubtByMiss = [...]uint8{1, 2, 3, 4, 4, 5}

// The families of tables. Each is followed by its like for baselines that are far.
const (
	vectors   = 0
	rotations = 2
	families  = 4
)

// A forecast is where a group's lanes are heading, and how far that can be trusted.
type forecast struct {
	values [4]int64
	leans  [4]int64 // -1 where a lane is likelier to fall below its value than above
	trusts [4]trust

	order   [3]uint32 // the coded lanes, least doubtful first, as 4*doubt + lane
	largest int64     // of a rotation, as in its fifth lane
	context int
}

// A trust is what follows from a lane's miss.
type trust struct {
	doubt uint8
	shift uint8 // the low bits that are as good as noise
	bend  uint8 // the quarters of the miss that will recur
	way   uint8 // to extrapolate
}

// trusts holds them by family and miss.
var trusts = func() (all [families][64]trust) {
	for family := range all {
		for miss := range all[family] {
			t := trust{doubt: doubtByMiss[min(miss, len(doubtByMiss)-1)], way: short}
			if far := family % 2; miss < 2+far {
				t.way = long // the course is straight, and that filters rounding
			} else if miss > 2 {
				t.shift = uint8(max(miss/3, miss-6) + far)
			}
			// A small miss is a force, which goes on. A large one was a blow.
			if family < rotations && 3 <= miss && miss <= 6 {
				t.bend = uint8(8-miss) / 2
			}
			all[family][miss] = t
		}
	}
	return all
}()

// guess extrapolates each lane from its three values, newest first.
func (f *forecast) guess(v0, v1, v2 []int64, c *courses, family int) {
	trusts := &trusts[family%families]
	v1, v2 = v1[:len(v0)], v2[:len(v0)]
	for i, v := range v0 {
		middle, oldest := v1[i], v2[i]
		if f.values[i&3] = v; (v^middle)|(v^oldest) == 0 {
			continue
		}
		miss := (v-middle)<<8 - c[earlier].ahead(middle, oldest)
		t := trusts[bits.Len64((magnitude(miss)+64)>>7)%64]
		// Which way it is varies too much for a branch.
		isLong := -int64(t.way & long)
		ahead := c[t.way&long].ahead(v, middle^(middle^oldest)&isLong) + miss*int64(t.bend)>>2
		f.values[i&3], f.trusts[i&3] = v+(ahead+128)>>8, t
		// A straight course leans to what was rounded off, and any other to its miss.
		f.leans[i&3] = (miss ^ (miss^ahead<<56)&isLong) >> 63
	}
}

func (f *forecast) make(g *schema.Group, b *Baselines) {
	v0, v1, v2 := b.Rows[0].Nums[g.Lane:], b.Rows[1].Nums[g.Lane:], b.Rows[2].Nums[g.Lane:]
	if g.Coding == schema.Moving {
		f.guess(v0[:g.Size], v1, v2, &b.lines, vectors+b.far)
		f.sort(&codedParts[0], vectors+b.far)
		return
	}
	q0, q1, q2 := (*quat)(v0), (*quat)(v1), (*quat)(v2)
	near, before, whole := q0.dot(q1), q1.dot(q2), q0.dot(q2)
	// A rotation and its negation are the same, so take whichever is nearer.
	if near < 0 {
		q1, near, before = &quat{-q1[0], -q1[1], -q1[2], -q1[3]}, -near, -before
	}
	if before < 0 {
		q2, before, whole = &quat{-q2[0], -q2[1], -q2[2], -q2[3]}, -before, -whole
	}
	s0, s1, s2, unit := q0.dot(q0), q1.dot(q1), q2.dot(q2), g.UnitSquared()
	arcs := courses{
		short:   b.reaches[short].arc((s0 + s1 - 2*near) << 20 / unit),
		long:    b.reaches[long].arc((s0 + s2 - 2*whole) << 20 / unit),
		earlier: b.reaches[earlier].arc((s1 + s2 - 2*before) << 20 / unit),
	}
	f.guess(q0[:], q1[:], q2[:], &arcs, rotations+b.far)
	v := &f.values
	// The low bits say which it is: the first of equals, or none if all are zero.
	largest := max(magnitude(v[0])<<3|3, magnitude(v[1])<<3|2, magnitude(v[2])<<3|1, magnitude(v[3])<<3, 4)
	f.leaveOut(4-int64(largest&7), b)
}

type quat [4]int64

func (q *quat) dot(p *quat) int64 { return q[0]*p[0] + q[1]*p[1] + q[2]*p[2] + q[3]*p[3] }

// codedParts lists the parts of a rotation that are sent, by its fifth lane.
var codedParts = [5][3]uint32{{0, 1, 2}, {1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}}

// leaveOut sets which part of a rotation is the largest, and so positive.
func (f *forecast) leaveOut(largest int64, b *Baselines) {
	if f.largest = largest; largest != 0 && f.values[largest-1] < 0 {
		for i := range f.values {
			f.values[i], f.leans[i] = -f.values[i], ^f.leans[i]
		}
	}
	f.sort(&codedParts[largest], rotations+b.far)
}

// sort orders the lanes by doubt, so that one table serves every permutation.
func (f *forecast) sort(lanes *[3]uint32, family int) {
	key := func(lane uint32) uint32 { return 4*uint32(f.trusts[lane&3].doubt) + lane }
	a, b, c := key(lanes[0]), key(lanes[1]), key(lanes[2])
	least, most := lesser(lesser(a, b), c), ^lesser(lesser(^a, ^b), ^c)
	middle := a + b + c - least - most
	f.order = [3]uint32{least, middle, most}
	f.context = family*doubtTriples + triple(least/4, middle/4, most/4)
}

// lesser is min for near numbers. The compiler would use a branch for that, since
// the result is an index.
func lesser(a, b uint32) uint32 { return b + (a-b)&uint32(int32(a-b)>>31) }

// triple numbers the triples with x <= y <= z.
func triple(x, y, z uint32) int { return int(z*(z+1)*(z+2)/6 + y*(y+1)/2 + x) }
