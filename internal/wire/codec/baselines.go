package codec

import (
	"math/bits"

	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// Ages says how many sends ago each of three baselines was, newest first. With
// fewer than three to be had, the oldest is repeated.
type Ages [3]uint8

// Choose returns the best baselines among those whose age has its bit set in
// known, where bit 63 is age 0. At least one bit must be set.
func Choose(known uint64) Ages {
	newest := bits.LeadingZeros64(known)
	// A short gap between baselines follows changes of course better. But extrapolating
	// further ahead magnifies rounding, so older baselines need a longer gap.
	gap := 2
	if newest <= 2 {
		gap = 1
	}
	middle := older(known, newest, gap)
	return Ages{uint8(newest), uint8(middle), uint8(older(known, middle, 2))}
}

// older returns the newest known age that is at least gap older, else the
// oldest of all.
func older(known uint64, age, gap int) int {
	if rest := known & (^uint64(0) >> uint(age+gap)); rest != 0 {
		return bits.LeadingZeros64(rest)
	}
	return 63 - bits.TrailingZeros64(known)
}

// Baselines are three earlier values that both ends have.
type Baselines struct {
	Rows [3]schema.Row
	// OnlyMoved may be set if a row differs from the newest only in its floats.
	// It saves a writer from looking.
	OnlyMoved bool

	ages    Ages
	reaches [ways]reach
	far     int // 0 if the newest baseline is from the last send, else 1
}

// The ways to extrapolate.
const (
	short   = iota // to now, from the newest and the middle
	long           // to now, from the newest and the oldest
	earlier        // to the newest, from the other two
	ways
)

// A reach is how far one way extrapolates. Its numbers are in 256ths.
type reach struct {
	ratio int64 // the time ahead, divided by the time between the two values

	// A steady turn is an arc. These are the second terms of the series for
	// the sines that weigh its two ends.
	newer, older int64
}

func newReach(ahead, between uint8) reach {
	if between == 0 {
		return reach{}
	}
	r := int64((uint32(ahead)<<8 + uint32(between)/2) / uint32(between))
	return reach{r, (r + 256) * (r + 512) * r / (6 << 16), (r - 256) * (r + 256) * r / (6 << 16)}
}

// weights extrapolate from two values. The ratio multiplies their difference, in
// 256ths. The pull multiplies the newer, in 2^24ths, which bends a line into an arc.
type weights struct{ ratio, pull int64 }

type courses [ways]weights

// ahead returns how far a lane will go, in 256ths, given where it is and how far it has come.
func (c *weights) ahead(at, come int64) int64 { return come*c.ratio - at*c.pull>>16 }

// arc returns the weights for a rotation's parts, given the square of the angle
// between its two values in 2^20ths.
func (r *reach) arc(angle int64) weights {
	// Past about a radian the series is inaccurate, and no guess is good, so use a straight
	// line.
	if angle*r.newer >= 1<<28 {
		return weights{ratio: r.ratio}
	}
	return weights{r.ratio - (angle*r.older+1<<19)>>20, angle * (r.newer - r.older) >> 4}
}

// guessGrowth is how many bits a guess may have beyond its lane's.
const guessGrowth = 7

// SetAges says how old the rows are.
func (b *Baselines) SetAges(a Ages) {
	if a == b.ages {
		return
	}
	b.ages = a
	b.reaches = [ways]reach{short: newReach(a[0], a[1]-a[0]), long: newReach(a[0], a[2]-a[0]), earlier: newReach(a[1]-a[0], a[2]-a[1])}
	b.far = min(int(a[0])/2, 1)
}

func (b *Baselines) packed(l *schema.Layout) bool {
	return l.Packed(b.Rows[0]) || l.Packed(b.Rows[1]) || l.Packed(b.Rows[2])
}

// live reports whether the group moves between the baselines.
func (b *Baselines) live(g *schema.Group) bool {
	if g.Coding != schema.Moving && g.Coding != schema.Rotation {
		return false
	}
	for i := g.Lane; i < g.Lane+g.Size; i++ {
		if v := b.Rows[0].Nums[i]; v != b.Rows[2].Nums[i] || v != b.Rows[1].Nums[i] {
			return true
		}
	}
	return false
}

func magnitude(v int64) uint64 { return uint64((v ^ v>>63) - v>>63) }

func signed(size uint64, negative bool) int64 {
	if negative {
		return -int64(size)
	}
	return int64(size)
}
