package timeline

import (
	"slices"

	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A Glide is the end of a path, along which an entity keeps moving and only its floats
// change. It gives the poses that the path would. It has them side by side, whereas a
// track's samples are far apart in memory, and slow to visit in every frame.
type Glide struct {
	binding *schema.Binding
	keys    []float64 // one for each sample, from the last that drawing has passed
	size    int       // of a key
}

// The parts of a key.
const (
	keyTick = iota
	keySnapshot
	keyPose
)

// Begin starts afresh at one of a path's samples. It reports whether the rest of the path is a glide.
func (g *Glide) Begin(b *schema.Binding, p Path, sample int) bool {
	*g = Glide{binding: b, keys: g.keys[:0], size: keyPose + b.PoseLen()}
	if !p.moving(sample) || !glides(p.Track.Samples[sample+1:]) {
		return false
	}
	g.add(p, sample)
	return true
}

// Extend takes in the path's new samples. It reports whether that is still a glide.
func (g *Glide) Extend(p Path) bool {
	samples, last := p.Track.Samples, uint64(g.keys[len(g.keys)-g.size+keySnapshot])
	i := len(samples)
	for i > 0 && samples[i-1].Snapshot > last {
		i--
	}
	if i == 0 || p.Track.Amended || len(g.keys) > replicate.Window*g.size || !glides(samples[i:]) {
		return false
	}
	g.add(p, i)
	return true
}

func glides(samples []replicate.Sample) bool {
	for i := range samples {
		if s := &samples[i]; !s.Drifted || !s.Moved || s.View.Exact {
			return false
		}
	}
	return true
}

// add adds a key for each sample from one on.
func (g *Glide) add(p Path, from int) {
	for i := from; i < len(p.Track.Samples); i++ {
		s, n := &p.Track.Samples[i], len(g.keys)
		g.keys = slices.Grow(g.keys, g.size)[:n+g.size]
		g.keys[n+keyTick], g.keys[n+keySnapshot] = p.Tick(i), float64(s.Snapshot)
		g.binding.RowPose(g.keys[n+keyPose:], s.Row, s.View.Exact)
	}
}

// Newest returns the pose of the newest sample.
func (g *Glide) Newest() schema.Pose { return g.keys[len(g.keys)-g.size+keyPose:] }

// Leg returns the times of the two samples that drawing is between. There must be two.
func (g *Glide) Leg() (start, end float64) { return g.keys[keyTick], g.keys[g.size+keyTick] }

// Pass moves on to the next leg, and returns the snapshot at which that starts. It
// returns false if there is none.
func (g *Glide) Pass() (snapshot uint64, ok bool) {
	if len(g.keys) < 3*g.size {
		return 0, false
	}
	g.keys = g.keys[:copy(g.keys, g.keys[g.size:])]
	return uint64(g.keys[keySnapshot]), true
}

// Pose sets dst to the pose at a time on the present leg.
func (g *Glide) Pose(dst schema.Pose, t float64) {
	start, end := g.Leg()
	g.binding.Blend(dst, g.keys[keyPose:g.size], g.keys[g.size+keyPose:], (t-start)/(end-start))
}
