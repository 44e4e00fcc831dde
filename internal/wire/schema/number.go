package schema

import "math"

// maxSteps is the most steps from zero that a float counts exactly.
const maxSteps = 1 << 52

// A scale turns one kind of float into a lane and back.
type scale struct {
	step, perUnit float64 // zero if exact
	divide        bool    // divide by perUnit, since 3/100 is nearer to 0.03 than 3*0.01 is
	narrow        bool    // a float32
	min, max      float64 // finite
}

func newScale(f *Field, exact bool) scale {
	s := scale{narrow: f.Bits == 32}
	limit := math.MaxFloat64
	if s.narrow {
		limit = math.MaxFloat32
	}
	if f.Step != 0 {
		limit = min(limit, f.Step*maxSteps)
	}
	lo, hi := f.limits()
	s.min, s.max = min(max(lo, -limit), limit), max(min(hi, limit), -limit)
	if s.narrow {
		s.min, s.max = float64(float32(s.min)), float64(float32(s.max))
	}
	if f.Step != 0 && !exact {
		s.step, s.perUnit = f.Step, 1/f.Step
		s.divide = s.perUnit == math.Trunc(s.perUnit)
	}
	return s
}

// lane quantizes v, which is within range. An exact float's lane is its bits,
// ordered as the numbers are, so that near values give small differences.
func (s *scale) lane(v float64) int64 {
	if s.step != 0 {
		return int64(math.RoundToEven(v * s.perUnit))
	}
	n := int64(math.Float64bits(math.Abs(v)))
	if s.narrow {
		n = int64(math.Float32bits(float32(math.Abs(v))))
	}
	if v < 0 {
		return -n
	}
	return n
}

func (s *scale) value(lane int64) float64 {
	var v [1]float64
	s.values(v[:], []int64{lane})
	return v[0]
}

// values sets dst from as many lanes.
func (s *scale) values(dst []float64, lanes []int64) {
	for i, lane := range lanes[:len(dst)] {
		var v float64
		switch {
		case s.divide:
			v = float64(lane) / s.perUnit
		case s.step != 0:
			v = float64(lane) * s.step
		case s.narrow:
			v = math.Copysign(float64(math.Float32frombits(uint32(max(lane, -lane)))), float64(lane))
		default:
			v = math.Copysign(math.Float64frombits(uint64(max(lane, -lane))), float64(lane))
		}
		dst[i] = clamp(v, s.min, s.max)
	}
}

// clamp avoids min and max, each of which is two calls in WebAssembly.
func clamp(v, lo, hi float64) float64 {
	switch {
	case v < lo:
		return lo
	case v > hi:
		return hi
	}
	return v
}

// near reports whether two exact lanes differ by no more than two processors,
// or the flush to zero, could make them.
func (s *scale) near(a, b int64) bool {
	x, y := s.value(a), s.value(b)
	if s.narrow {
		return math.Abs(x-y) <= 1e-5*max(1, math.Abs(x))
	}
	return math.Abs(x-y) <= 1e-8+1e-12*math.Abs(x)
}

// intRange returns the least and greatest lane of an integer field. A uint64
// without limits uses all 64 bits, so its lanes may be negative.
func (f *Field) intRange() (lo, hi int64) {
	lo, hi = math.MinInt64>>(64-f.Bits), math.MaxInt64>>(64-f.Bits)
	switch {
	case f.Kind == Uint && f.Bits < 64:
		lo, hi = 0, hi-lo
	case f.Kind == Uint && !(math.IsInf(f.Min, 0) && math.IsInf(f.Max, 0)):
		lo = 0
	}
	if f.Min > float64(hi) || f.Max < float64(lo) {
		return 1, 0
	}
	if f.Min > float64(lo) && f.Min < math.MaxInt64 {
		lo = int64(math.Ceil(f.Min))
	}
	if f.Max < float64(hi) {
		hi = int64(math.Floor(f.Max))
	}
	return lo, hi
}
