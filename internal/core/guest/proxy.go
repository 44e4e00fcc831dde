package guest

import (
	"math"

	"github.com/dunlin-net/dunlin/internal/core/timeline"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// lagSlew is how much faster or slower than the rest an entity may be drawn, while it
// changes to another period.
const lagSlew = 0.2

// An interpolation is where a proxy is being drawn along its samples.
type interpolation struct {
	ends   timeline.Ends
	period uint64  // snapshots between its updates
	lag    float64 // ticks behind the rest, while its updates are sparse

	extrapolated bool // it was last drawn past its newest sample
	revised      bool // samples have come since it was last drawn
}

// revise has a replica drawn from samples that have just come.
func (p *presenter) revise(r *replica) {
	p.gliders.stop(r)
	in := &r.look.interpolation
	in.period, in.revised = p.paths.sampled(r).Period(p.clock.newest), true
	if !r.look.listed {
		// It is never drawn from before what it last showed.
		in.lag = max(min(p.paths.wantedLag(r), p.world.DrawTime-p.clock.tickOf(r.look.snapshot)), 0)
	}
	p.activate(r)
}

// restart has a replica drawn from the start of another track. Unless that continues the
// last, the replica does not slide there.
func (p *presenter) restart(r *replica, continues bool) {
	p.gliders.stop(r)
	r.look.snapshot = 0
	if !continues {
		r.look.interpolation.extrapolated = false
	}
}

// drawProxy draws a replica from its samples.
func (p *presenter) drawProxy(r *replica) {
	l, path := &r.look, p.paths.sampled(r)
	p.corrections.coverNews(r, path, p.before)
	t, ok := p.advanceProxy(r, path)
	if !ok {
		return
	}
	point := path.At(t, l.interpolation.period)
	sample, guess := &r.track.Samples[point.Sample], l.passage.guess
	showsFields := sample.Snapshot > l.snapshot && (guess == nil || l.passage.overruled)
	var parent *world.Entity
	if showsFields {
		meta := world.MetaOf(sample.Row)
		parent, ok = p.parentFor(r, meta)
		if !ok {
			return
		}
		p.rides.begin(r, meta)
	}
	p.rides.follow(r, p.elapsed)
	// Only now, since drawing a parent uses the same scratch.
	p.corrections.coverTakeOver(r, path, point, t-(p.world.DrawTime-p.before), t)
	last := p.corrections.poseIfChangingHands(r)
	if showsFields {
		p.showFields(r, sample, parent)
	}
	pose, _ := p.scratch.of(r)
	to := l.to
	if guess != nil {
		guess.Pose(pose, r.Table.Binding, t)
	} else {
		to = min(to, path.Pose(pose, &l.interpolation.ends, r.Table.Binding, point))
	}
	p.drawPose(r, pose, to, last)
	l.interpolation.extrapolated = point.Open && guess == nil

	autoFreeze := float64(r.Table.AutoFreeze)
	idle := autoFreeze > 0 && t-path.Tick(point.Sample) >= autoFreeze
	p.world.Callbacks.NoteDormant(r.Entity, idle || l.meta.Flags&world.Frozen != 0)
	l.atRest = point.Final && guess == nil && !l.isSliding() && l.snapshot >= r.newest && !r.withdrawn() && (autoFreeze == 0 || r.Dormant)
	l.atRest = l.atRest || !idle && p.gliders.start(r, point)
}

func (l *look) isSliding() bool {
	return l.smoother.Active() || l.passage.slide.Active() || l.ride.carrier != nil || l.ride.isCarried()
}

// advanceProxy moves a proxy's time on by a frame and returns it, or false if the proxy has
// yet to appear.
func (p *presenter) advanceProxy(r *replica, path timeline.Path) (float64, bool) {
	w, in := p.world, &r.look.interpolation
	if p.paths.reachedEnd(r) {
		in.lag = 0 // it goes with the rest of that tick's changes, in its last state
	} else if short := p.paths.wantedLag(r) - in.lag; short != 0 {
		most := lagSlew * (w.DrawTime - p.before)
		in.lag += min(max(short, -most), most)
	}
	switch {
	case r.Table.IsRoster():
		return math.Inf(1), true // who is who should never be older than what they control
	case r.Drawn.State == nil && w.DrawTime < path.Tick(0) && !r.ControlledBy(w.Self):
		return 0, false
	}
	r.look.passage.slide.Advance(w.DrawTime - p.before)
	if r.look.passage.guess != nil {
		p.passages.checkGuess(r)
	}
	return p.paths.timeOf(r), true
}

// showFields shows the fields of a sample.
func (p *presenter) showFields(r *replica, sample *replicate.Sample, parent *world.Entity) {
	first := r.Drawn.State == nil
	if first {
		r.Drawn.State = r.Table.Binding.New()
	}
	p.world.StoreSample(r.Entity, r.Drawn.State, sample)
	r.look.snapshot = sample.Snapshot
	p.tell(r, world.MetaOf(sample.Row), sample.View.To, parent, first)
}

// rest has a replica drawn just as its newest sample has it, since no more will come.
func (p *presenter) rest(r *replica) {
	r.track.Newest().Moved = false
	r.look.smoother.Stop()
	r.look.passage, r.look.ride, r.look.interpolation = passage{}, ride{}, interpolation{period: 1}
	p.activate(r)
}

// forgetPoses drops all that is kept of a replica's poses, whose type has changed.
func (p *presenter) forgetPoses(r *replica) {
	p.gliders.stop(r)
	l := &r.look
	l.interpolation.ends, l.smoother, l.passage = timeline.Ends{}, timeline.Smoother{}, passage{}
}
