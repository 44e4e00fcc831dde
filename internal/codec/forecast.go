package codec

import (
	"math/bits"

	"github.com/dunlin-net/dunlin/internal/schema"
)

// A lane's doubt is 0 if it stood still. Otherwise it grows with how far off the
// same guess was one baseline earlier.
const doubts = 6

// A forecast is where a group's lanes are heading, and how far that can be trusted.
type forecast struct {
	values [4]int64
	doubts [4]uint8
	shifts [4]uint8 // the low bits that are as good as noise

	order   [3]uint32 // the coded lanes, least doubtful first, as 4*doubt + lane
	largest int64     // of a rotation, as in its fifth lane
	context int
}

// trust holds a lane's doubt and shift, by whether the baselines are far, and by
// the bits in its earlier miss.
var trust = func() (all [2][65]struct{ doubt, shift uint8 }) {
	for far := range all {
		for miss := range all[far] {
			if all[far][miss].doubt = uint8(1 + min(miss, doubts-2)); miss > 1 {
				all[far][miss].shift = uint8(max(miss-3, 0) + far)
			}
		}
	}
	return all
}()

// guess extrapolates each lane from its three values, newest first.
func (f *forecast) guess(v0, v1, v2 []int64, c *courses, far int) {
	trust := &trust[far&1]
	v1, v2 = v1[:len(v0)], v2[:len(v0)]
	for i, v := range v0 {
		middle, oldest := v1[i], v2[i]
		if f.values[i&3] = v; (v^middle)|(v^oldest) == 0 {
			continue
		}
		miss := bits.Len64(magnitude(v - middle - c[earlier].ahead(middle, oldest)))
		// Where the course is straight, the longer baseline filters rounding. Which
		// it is varies too much for a branch.
		straight := int64(miss-2) >> 63
		f.values[i&3] += c[straight&long].ahead(v, middle^(middle^oldest)&straight)
		f.doubts[i&3], f.shifts[i&3] = trust[miss].doubt, trust[miss].shift
	}
}

func (f *forecast) make(g *schema.Group, b *Baselines) {
	v0, v1, v2 := b.Rows[0].Nums[g.Lane:], b.Rows[1].Nums[g.Lane:], b.Rows[2].Nums[g.Lane:]
	if g.Coding == schema.Moving {
		f.guess(v0[:g.Size], v1, v2, &b.lines, b.far)
		f.sort(&codedParts[0], b.far)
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
	f.guess(q0[:], q1[:], q2[:], &arcs, b.far)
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
			f.values[i] = -f.values[i]
		}
	}
	f.sort(&codedParts[largest], 2+b.far)
}

// sort orders the lanes by doubt, so that one table serves every permutation.
func (f *forecast) sort(lanes *[3]uint32, family int) {
	a, b, c := 4*uint32(f.doubts[lanes[0]&3])+lanes[0], 4*uint32(f.doubts[lanes[1]&3])+lanes[1], 4*uint32(f.doubts[lanes[2]&3])+lanes[2]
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
