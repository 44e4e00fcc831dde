package guest

import (
	"slices"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/core/timeline"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// gliders draws the proxies that simply move from one sample to the next, as most do. They
// need no decisions, so they are off the presenter's list, and in one array. Any other news
// of one hands it back.
type gliders struct {
	world    *world.World
	clock    *clock
	paths    *paths
	activate func(*replica)

	list    []glider
	scratch scratch
}

// A glider repeats what each frame needs of its replica, which then stays out of the cache.
type glider struct {
	timeline.Glide
	replica *replica
	table   *world.Table
	drawn   unsafe.Pointer
	lag     float64
	to      schema.Audience
	atRoot  bool // it has no parent
}

// suits reports whether drawing a proxy that has just been drawn at a point will, from now on,
// only be to blend its samples.
func (s *gliders) suits(r *replica, point timeline.Point) bool {
	l, t := &r.look, r.Table
	return point.To > point.Sample && l.snapshot == r.track.Samples[point.Sample].Snapshot &&
		t.Binding.PoseHasAllFloats() && !t.HasGround() && !s.world.Callbacks.Watches(r.Entity) &&
		!l.isSliding() && l.passage.guess == nil && l.meta.Parent == r.Drawn.Parent &&
		l.interpolation.lag == s.paths.wantedLag(r) && !s.paths.changingHands(r) && !r.withdrawn()
}

// start has a proxy glide from a point, and reports whether it does.
func (s *gliders) start(r *replica, point timeline.Point) bool {
	if !s.suits(r, point) {
		return false
	}
	n, l := len(s.list), &r.look
	s.list = slices.Grow(s.list, 1)
	glide := &s.list[:n+1][n].Glide // which may have the memory of an earlier one
	if !glide.Begin(r.Table.Binding, s.paths.sampled(r), point.Sample) {
		return false
	}
	s.list = append(s.list, glider{*glide, r, r.Table, r.Drawn.State, l.interpolation.lag, l.to, l.meta.Parent == 0})
	l.glider = n + 1
	return true
}

// extend takes in a replica's new samples, and reports whether it glides on through them.
func (s *gliders) extend(r *replica) bool {
	if r.look.glider == 0 || r.withdrawn() {
		return false
	}
	path := s.paths.sampled(r)
	return path.Period(s.clock.newest) == r.look.interpolation.period && s.list[r.look.glider-1].Extend(path)
}

// stop ends a replica's glide, if it has one, and hands it back.
func (s *gliders) stop(r *replica) {
	if r.look.glider == 0 {
		return
	}
	i, last := r.look.glider-1, len(s.list)-1
	spare := glider{Glide: s.list[i].Glide}
	s.list[i] = s.list[last]
	s.list[i].replica.look.glider = i + 1
	s.list[last], s.list, r.look.glider = spare, s.list[:last], 0
	s.activate(r)
}

func (s *gliders) drawAll() {
	indexed := s.world.Space.IndexesDrawn()
	for i := len(s.list) - 1; i >= 0; i-- { // backwards, since the last takes the place of one that stops
		g := &s.list[i]
		t := s.world.DrawTime - g.lag
		if !s.advance(g, t) {
			s.stop(g.replica)
			continue
		}
		b, pose := g.table.Binding, s.scratch[g.table.Index][0]
		g.Pose(pose, t)
		b.WritePose(g.drawn, pose, g.to)
		if g.atRoot && b.Confined() {
			b.Confine(g.drawn, g.to)
		}
		if indexed {
			s.world.Space.Redrawn(g.replica.Entity)
		}
	}
}

// advance moves a glider on to the leg that has a time, and reports whether it could.
func (s *gliders) advance(g *glider, t float64) bool {
	start, end := g.Leg()
	for ; t >= end; start, end = g.Leg() {
		snapshot, ok := g.Pass()
		if !ok || s.world.Callbacks.Watches(g.replica.Entity) {
			return false
		}
		g.replica.look.snapshot = snapshot
	}
	return g.table.AutoFreeze == 0 || t-start < float64(g.table.AutoFreeze)
}
