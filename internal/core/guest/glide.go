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
	replica  *replica
	table    *world.Table
	drawn    unsafe.Pointer
	lag      float64
	to       schema.Audience
	confined bool // to its position's range, which holds only without a parent
}

// write puts a pose in one of the replica's states.
func (g *glider) write(state unsafe.Pointer, pose schema.Pose) {
	g.table.Binding.WritePose(state, pose, g.to)
	if g.confined {
		g.table.Binding.Confine(state, g.to)
	}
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
	s.list = append(s.list, glider{
		Glide: *glide, replica: r, table: r.Table, drawn: r.Drawn.State, lag: l.interpolation.lag, to: l.to,
		confined: r.Table.Binding.Confined() && l.meta.Parent == 0,
	})
	l.glider = n + 1
	return true
}

// extend takes in a replica's new samples if it glides on through them, and reports whether it does.
func (s *gliders) extend(r *replica) bool {
	if r.look.glider == 0 || r.withdrawn() {
		return false
	}
	g, path := &s.list[r.look.glider-1], s.paths.sampled(r)
	if path.Period(s.clock.newest) != r.look.interpolation.period || !g.Extend(path) {
		return false
	}
	r.newest = r.track.Newest().Snapshot
	g.write(r.State, g.Newest())
	s.world.Space.Moved(r.Entity)
	return true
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
		pose := s.scratch[g.table.Index][0]
		g.Pose(pose, t)
		g.write(g.drawn, pose)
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
