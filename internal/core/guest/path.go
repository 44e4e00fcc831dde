package guest

import (
	"math"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/timeline"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// maxStall is how many seconds an entity that has changed hands may stand still for:
// a new owner takes a round trip to start.
const maxStall = 1

// paths says at which tick each replica is drawn, and where it is at any tick. It changes
// nothing that is drawn.
type paths struct {
	world   *world.World
	column  *world.Column[replica]
	clock   *clock
	scratch scratch
}

// replica returns the replica with an ID, or nil.
func (p *paths) replica(id world.ID) *replica {
	if id == 0 {
		return nil
	}
	if e := p.world.Entity(id); e != nil {
		return p.column.Of(e)
	}
	return nil
}

// present returns the tick at which what is predicted is drawn.
func (p *paths) present() float64 { return max(float64(p.world.Tick)-1+p.clock.share, 0) }

// clockOf returns the tick at which a replica is drawn in a mode, once its passage is over.
func (p *paths) clockOf(r *replica, m mode) float64 {
	switch m {
	case predicted:
		return p.present()
	case owned:
		return float64(p.world.Tick)
	}
	return p.world.DrawTime - r.look.interpolation.lag
}

// wantedLag returns how many ticks behind the rest a proxy should be drawn.
func (p *paths) wantedLag(r *replica) float64 { return p.clock.tickOf(r.look.interpolation.period - 1) }

// timeOf returns the tick of its own path at which a replica is drawn.
func (p *paths) timeOf(r *replica) float64 {
	return p.clockOf(r, r.mode) + r.look.passage.slide.Offset
}

// worldTimeOf returns the tick at which a replica is drawn in the world.
func (p *paths) worldTimeOf(r *replica) float64 {
	ride := &r.look.ride
	if parent := p.replica(r.Drawn.Parent); parent != nil {
		return p.worldTimeOf(parent) + ride.slide.Offset
	}
	return p.timeOf(r) + ride.slide.Offset
}

// inPast reports whether a replica and all its parents are plain proxies. So is no replica.
func (p *paths) inPast(r *replica) bool {
	for ; r != nil; r = p.replica(r.Drawn.Parent) {
		if r.mode != proxy || r.look.passage.slide.Active() || r.look.ride.carrier != nil {
			return false
		}
	}
	return true
}

// reachedEnd reports whether drawing has reached a replica's removal.
func (p *paths) reachedEnd(r *replica) bool {
	return r.withdrawn() && p.world.DrawTime >= p.clock.tickOf(r.track.GoneAt)
}

// changingHands reports whether a replica may yet stall because its owner or controller has
// changed, or is just getting under way again.
func (p *paths) changingHands(r *replica) bool {
	if r.look.handedOver == 0 {
		return false
	}
	since := (p.timeOf(r) - r.look.handedOver) / p.clock.TickRate
	return since < maxStall || since < 2*maxStall && r.track.Newest().Moved
}

// sampled returns the path that a replica's samples describe.
func (p *paths) sampled(r *replica) timeline.Path {
	return timeline.Path{Track: r.track, Rates: p.clock.Rates}
}

// poseAt sets pose to where a replica is at any tick between the past and the present, by
// its samples or by what this client has made of it since. It returns the audience for
// whose fields that holds, and the replica's meta then.
func (p *paths) poseAt(pose schema.Pose, r *replica, t float64) (schema.Audience, world.Meta) {
	b, path, guess := r.Table.Binding, p.sampled(r), r.look.passage.guess
	switch {
	case r.mode == owned:
		return schema.Owner, p.uploadedPose(pose, r, t)
	case guess != nil && t > guess.Last-float64(len(guess.Poses)):
		guess.Pose(pose, b, t)
		return r.look.to, r.look.meta
	case r.mode == predicted && t >= path.Tick(len(r.track.Samples)-1):
		tick := min(world.Tick(max(t, 0)), r.prediction.Tick())
		if from, ok := r.prediction.Result(tick); ok {
			b.RowPose(pose, from, true)
			if to, ok := r.prediction.Result(tick + 1); ok && !world.Jumps(from, to) {
				next, _ := p.scratch.of(r)
				b.RowPose(next, to, true)
				b.Blend(pose, pose, next, t-float64(tick))
			}
			return schema.Controller, world.MetaOf(from)
		}
	}
	in := &r.look.interpolation
	point := path.At(t, in.period)
	return path.Pose(pose, &in.ends, b, point), world.MetaOf(r.track.Samples[point.Sample].Row)
}

// uploadedPose is poseAt for a replica that this client owns, by what it has sent of that.
func (p *paths) uploadedPose(pose schema.Pose, r *replica, t float64) world.Meta {
	b, view := r.Table.Binding, r.OwnersView()
	history, snapshot := r.upload.source.History(view), uint64(math.Max(t/p.clock.TicksPerSnapshot, 0))
	start, end := p.clock.tickOf(snapshot), float64(p.world.Tick)
	b.ReadPose(pose, r.State)
	from, ok := history.At(snapshot)
	if !ok || t >= end {
		return r.Meta
	}
	before, after := world.MetaOf(from), r.Meta
	if next := p.clock.tickOf(snapshot + 1); next < end {
		to, _ := history.At(snapshot + 1)
		b.RowPose(pose, to, view.Exact)
		end, after = next, world.MetaOf(to)
	}
	if !after.JumpedSince(before) {
		earlier, _ := p.scratch.of(r)
		b.RowPose(earlier, from, view.Exact)
		b.Blend(pose, earlier, pose, (t-start)/(end-start))
	}
	return after
}

// placeAt returns where a replica is in the world at a tick, and how many times it and its
// parents have teleported by then.
func (p *paths) placeAt(r *replica, t float64) (place geom.Transform, jumps uint32) {
	for depth := 0; r != nil && depth <= world.MaxDepth; depth++ {
		_, pose := p.scratch.of(r) // poseAt uses the other
		_, meta := p.poseAt(pose, r, t)
		place, jumps = r.Table.Binding.PlaceOf(pose).Mul(place), jumps+meta.Jumps
		r = p.replica(meta.Parent)
	}
	return place, jumps
}

// predictedPose sets pose to where a predicted replica is: between its last two ticks, once
// it has reached the present. It returns the audience for whose fields that holds. A step
// longer than snap is not blended.
func (p *paths) predictedPose(pose schema.Pose, r *replica, snap float64) schema.Audience {
	if r.look.passage.slide.Active() {
		to, _ := p.poseAt(pose, r, p.timeOf(r))
		return min(to, schema.Controller)
	}
	b, m := r.Table.Binding, r.prediction
	b.Offset(pose, m.Before, m.After, schema.Controller)
	leaps := snap > 0 && b.Distance(pose) > snap
	if leaps || p.clock.share == 1 {
		copy(pose, m.After)
	} else {
		b.Blend(pose, m.Before, m.After, p.clock.share)
	}
	return schema.Controller
}
