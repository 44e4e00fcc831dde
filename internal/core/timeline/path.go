package timeline

import (
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// MaxExtrapolation is how many seconds past its newest sample a moving entity
// is drawn onward, before it stops.
const MaxExtrapolation = 0.1

// maxPeriod is the most snapshots between updates that drawing waits for.
const maxPeriod = 16

// A Path reads a track as a motion. Its times are in ticks.
type Path struct {
	Track *replicate.Track
	Rates Rates
}

// Rates are a room's rates.
type Rates struct{ TickRate, TicksPerSnapshot float64 }

// Tick returns the time of sample i.
func (p Path) Tick(i int) float64 {
	s := &p.Track.Samples[i]
	return float64(s.Snapshot)*p.Rates.TicksPerSnapshot - float64(s.Behind)
}

// moving reports whether the entity was on its way somewhere at sample i.
func (p Path) moving(i int) bool {
	s := &p.Track.Samples[i]
	return i > 0 && s.Moved && !s.Jumped
}

// Period returns the number of snapshots between updates, as of the given snapshot.
// It is more than the type's own when the budget is short.
func (p Path) Period(snapshot uint64) uint64 {
	s, period, gaps := p.Track.Samples, uint64(maxPeriod), 0
	for i := len(s) - 1; i > 0 && gaps < 3 && period > 1 && s[i].Snapshot+replicate.Window > snapshot; i-- {
		if s[i-1].Moved {
			period, gaps = min(period, s[i].Snapshot-s[i-1].Snapshot), gaps+1
		}
	}
	if gaps < 3 { // too few gaps to tell a longer period from loss
		period = 1
	}
	return max(period, p.Track.Shape.Every)
}

// Restart returns the times between which the entity first moves after a given time, if it
// stood still until then.
func (p Path) Restart(after float64) (start, end float64, ok bool) {
	for i := 1; i < len(p.Track.Samples); i++ {
		if p.Tick(i) > after && p.moving(i) {
			return p.Tick(i - 1), p.Tick(i), !p.moving(i - 1)
		}
	}
	return 0, 0, false
}

// A Point is a place on a path.
type Point struct {
	Sample   int     // the newest sample that is not later, which supplies the other fields
	From, To int     // the pose lies between these samples
	Share    float64 // how far it is from From to To; above 1 to extrapolate
	Open     bool    // it is past the newest sample, so later ones may disagree
	Final    bool    // it is Open, and will not move unless another sample comes
}

// At returns the point at a time.
func (p Path) At(t float64, period uint64) Point {
	s := p.Track.Samples
	i := len(s) - 1
	for i > 0 && p.Tick(i) > t {
		i--
	}
	pt := Point{Sample: i, From: i, To: i, Open: i == len(s)-1}
	limit := p.Tick(i) + MaxExtrapolation*p.Rates.TickRate
	switch {
	case !pt.Open && !s[i+1].Jumped:
		pt.To++
	case pt.Open && p.moving(i):
		pt.From--
		pt.Final, t = t >= limit, min(t, limit)
	default:
		pt.Final = pt.Open
		return pt
	}
	start, end := p.Tick(pt.From), p.Tick(pt.To)
	if !p.moving(pt.From) && !pt.Open {
		// It stood still until just before it was next sent. That is too bold a guess to
		// extrapolate by, since a short budget may have held back all that came between.
		start = max(start, end-float64(period+uint64(s[pt.To].Missed))*p.Rates.TicksPerSnapshot)
	}
	if t > start && end > start {
		pt.Share = (t - start) / (end - start)
	}
	return pt
}

// Ends keeps the poses of the two samples that an entity was last drawn between.
// Each serves for several frames.
type Ends struct {
	track     *replicate.Track
	snapshots [2]uint64
	poses     schema.Pose // one after the other
}

// pose returns the pose of a sample, which it keeps as the given end.
func (e *Ends) pose(end int, b *schema.Binding, s *replicate.Sample) schema.Pose {
	n := len(e.poses) / 2
	pose := e.poses[end*n:][:n]
	switch s.Snapshot {
	case e.snapshots[end]:
	case e.snapshots[1]:
		copy(pose, e.poses[n:])
	default:
		b.RowPose(pose, s.Row, s.View.Exact)
	}
	e.snapshots[end] = s.Snapshot
	return pose
}

// Pose sets dst to the pose at a point, and returns the audience for whose
// fields it holds.
func (p Path) Pose(dst schema.Pose, e *Ends, b *schema.Binding, pt Point) schema.Audience {
	from, to := &p.Track.Samples[pt.From], &p.Track.Samples[pt.To]
	if pt.Share == 0 {
		b.RowPose(dst, from.Row, from.View.Exact)
	} else {
		if e.track != p.Track {
			*e = Ends{track: p.Track, poses: make(schema.Pose, 2*len(dst))}
		}
		b.Blend(dst, e.pose(0, b, from), e.pose(1, b, to), pt.Share)
	}
	return min(from.View.To, to.View.To)
}
