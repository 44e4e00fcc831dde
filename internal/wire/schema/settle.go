package schema

import (
	"math"
	"unsafe"
)

// flushBelow is the size under which a float becomes zero after a move, or a
// damped velocity would never come to rest.
const flushBelow = 1e-9

// A settling lists what Settle can change in a value, since that runs for every entity in every tick.
type settling struct {
	floats     []floatRun
	integers   []*op // that have a range
	containers []container
}

// A floatRun is floats that are next to each other in memory, and have the same range.
type floatRun struct {
	start, end uintptr
	narrow     bool
	lo, hi     float64
}

// A container is a slice, map or pointer whose items have something to settle.
type container struct {
	*op
	each settling
}

func newSettling(ops []op) (s settling) {
	for i := range ops {
		switch o := &ops[i]; {
		case o.Kind.floats() > 0:
			s.addFloats(o)
		case o.Kind.integer() && o.bounded():
			s.integers = append(s.integers, o)
		case o.Kind > Array:
			if each := newSettling(o.item); len(each.floats)+len(each.integers)+len(each.containers) > 0 {
				s.containers = append(s.containers, container{o, each})
			}
		}
	}
	return s
}

func (s *settling) addFloats(o *op) {
	run := floatRun{start: o.offset, end: o.offset + o.width, narrow: o.Bits == 32}
	run.lo, run.hi = o.limits()
	if len(s.floats) > 0 {
		last := &s.floats[len(s.floats)-1]
		if last.end == run.start && last.narrow == run.narrow && last.lo == run.lo && last.hi == run.hi {
			last.end = run.end
			return
		}
	}
	s.floats = append(s.floats, run)
}

// Settle clamps the numbers in the struct at p to their declared ranges, and
// flushes tiny floats to zero. Every peer does so after each move.
func (b *Binding) Settle(p unsafe.Pointer) { b.settling.settle(p) }

func (s *settling) settle(base unsafe.Pointer) {
	for _, run := range s.floats {
		if p, size := unsafe.Add(base, run.start), run.end-run.start; run.narrow {
			settleFloats(unsafe.Slice((*float32)(p), size/4), run.lo, run.hi)
		} else {
			settleFloats(unsafe.Slice((*float64)(p), size/8), run.lo, run.hi)
		}
	}
	for _, o := range s.integers {
		o.clampInt(unsafe.Add(base, o.offset))
	}
	for i := range s.containers {
		c := &s.containers[i]
		p := unsafe.Add(base, c.offset)
		if c.Kind == Map {
			c.settleMap(p, &c.each)
			continue
		}
		first, n := c.items(p)
		for j := range n {
			c.each.settle(c.itemAt(first, j))
		}
	}
}

func settleFloats[F float32 | float64](floats []F, lo, hi float64) {
	zero := F(clamp(0, lo, hi))
	for i := range floats {
		switch v := float64(floats[i]); {
		case v < flushBelow && v > -flushBelow:
			floats[i] = zero
		case (v < lo || v > hi) && !math.IsInf(v, 0): // leave infinity for Load to report
			floats[i] = F(clamp(v, lo, hi))
		}
	}
}
