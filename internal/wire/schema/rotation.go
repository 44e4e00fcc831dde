package schema

import (
	"math"

	"github.com/dunlin-net/dunlin/geom"
)

// A stepped rotation takes five lanes: x, y, z and w in steps, and which of
// them is largest, counting from 1. The largest is positive and follows from
// the other three, so it is never sent, but extrapolation needs it. If the
// fifth lane is 0, the value is the zero Quat.
const quatLanes = 5

// unitSlack is how far from 1 rounding may have left the length of a rotation.
const unitSlack = 2e-4

// unitSquared returns the square of a unit rotation's length, in steps.
func unitSquared(step float64) int64 { return int64(math.Round(1 / float64(step*step))) }

// UnitSquared returns the square of the length of a rotation, in its steps.
func (g *Group) UnitSquared() int64 { return g.unitSquared }

// Complete works out the largest part of a rotation from the other three.
func (g *Group) Complete(lanes []int64) { completeQuat(lanes, g.unitSquared) }

func completeQuat(lanes []int64, unitSquared int64) {
	if largest := lanes[4]; largest != 0 {
		lanes[largest-1] = 0
		rest := unitSquared - lanes[0]*lanes[0] - lanes[1]*lanes[1] - lanes[2]*lanes[2] - lanes[3]*lanes[3]
		// IEEE 754 fixes every bit of a square root, so all peers agree.
		lanes[largest-1] = int64(math.RoundToEven(math.Sqrt(float64(min(max(rest, 0), unitSquared)))))
	}
}

// quantizeQuat sets the lanes from q, whose parts are finite.
func quantizeQuat(lanes []int64, q *[4]float64, perUnit float64, unitSquared int64) {
	factor, squared := perUnit, q[0]*q[0]+q[1]*q[1]+q[2]*q[2]+q[3]*q[3]
	switch {
	case squared == 0 || squared > math.MaxFloat64:
		clear(lanes[:quatLanes])
		return
	case math.Abs(squared-1) >= 2*unitSlack: // else each part that is sent is within half a step of the owner's
		factor /= math.Sqrt(squared)
	}
	largest := largestPart(q)
	factor = math.Copysign(factor, q[largest])
	parts := (*[quatLanes]int64)(lanes)
	for i, v := range q {
		parts[i] = int64(math.RoundToEven(v * factor))
	}
	parts[4] = int64(largest + 1)
	completeQuat(lanes, unitSquared)
}

// largestPart returns the index of the first of the largest parts. It has no branch, which
// would usually go wrong: without their signs, floats are ordered as their bits are.
func largestPart(q *[4]float64) uint64 {
	size := func(i int) int64 { return int64(math.Float64bits(q[i]) &^ (1 << 63)) }
	above := func(a, b int64) uint64 { return uint64(b-a) >> 63 }
	low, high := above(size(1), size(0)), 2+above(size(3), size(2))
	return low + (high-low)*above(size(int(high&3)), size(int(low)))
}

func quatValue(lanes []int64, step float64) geom.Quat {
	largest := lanes[4] - 1
	if largest < 0 {
		return geom.Quat{}
	}
	q := [4]float64{float64(lanes[0]) * step, float64(lanes[1]) * step, float64(lanes[2]) * step, float64(lanes[3]) * step}
	q[largest] = 0
	rest := 1 - q[0]*q[0] - q[1]*q[1] - q[2]*q[2] - q[3]*q[3]
	if rest < 0 {
		return geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}.Unit() // no honest peer sends this
	}
	q[largest] = math.Sqrt(rest)
	return geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}
}
