package guest

import (
	"cmp"
	"slices"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/timeline"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A presenter works out what each replica looks like in this frame, writes that to its
// drawn state, and tells game code.
type presenter struct {
	world  *world.World
	column *world.Column[replica]
	clock  *clock
	inbox  *inbox

	paths       paths
	corrections corrections
	passages    passages
	rides       rides
	gliders     gliders

	// active lists the replicas whose looks can change without news. The others glide, or
	// rest and cost no time.
	active  []*replica
	scratch scratch

	frame   uint64  // how many it has begun
	before  float64 // the draw time of the last frame
	elapsed float64 // seconds since then
}

func newPresenter(w *world.World, column *world.Column[replica], c *clock, in *inbox) *presenter {
	p := &presenter{world: w, column: column, clock: c, inbox: in}
	p.paths = paths{world: w, column: column, clock: c}
	p.corrections = corrections{Smoothing: defaultSmoothing, paths: &p.paths}
	p.passages = passages{world: w, clock: c, paths: &p.paths, corrections: &p.corrections}
	p.rides = rides{world: w, column: column, clock: c, paths: &p.paths, draw: p.draw}
	p.gliders = gliders{world: w, clock: c, paths: &p.paths, activate: p.activate}
	return p
}

// A scratch is two poses of each type. Each part has its own, so that a call to another
// part never spoils them.
type scratch [][2]schema.Pose

// of returns the poses of a replica's type, which the next replica will use too.
func (s scratch) of(r *replica) (a, b schema.Pose) { return s[r.Table.Index][0], s[r.Table.Index][1] }

// bind makes each part's scratch fit the world's types.
func (p *presenter) bind() {
	for _, s := range [...]*scratch{&p.scratch, &p.paths.scratch, &p.corrections.scratch, &p.passages.scratch, &p.rides.scratch, &p.gliders.scratch} {
		*s = make(scratch, len(p.world.Tables))
		for i, t := range p.world.Tables {
			(*s)[i] = [2]schema.Pose{t.Binding.NewPose(), t.Binding.NewPose()}
		}
	}
}

// A look is what the presenter keeps of one replica.
type look struct {
	snapshot uint64          // whose fields are drawn, the pose aside
	meta     world.Meta      // at that snapshot
	to       schema.Audience // of the fields that are drawn
	smoother timeline.Smoother

	interpolation interpolation
	passage       passage
	ride          ride
	handedOver    float64 // the tick at which its owner or controller last changed, whoever those are

	listed bool   // in the presenter's active
	atRest bool   // and to be taken off that list at the end of the frame, to rest or glide
	glider int    // its place among the gliders, from 1
	frame  uint64 // in which it was last drawn
}

func (p *presenter) activate(r *replica) {
	p.gliders.stop(r)
	r.look.atRest = false
	if !r.look.listed {
		r.look.listed = true
		p.active = append(p.active, r)
	}
}

// changing returns the replicas that neither rest nor glide, among which are all that are withdrawn.
func (p *presenter) changing() []*replica { return p.active }

// beginFrame moves the draw time on to a tick. It never goes back.
func (p *presenter) beginFrame(drawTime, elapsed float64) {
	p.frame++
	p.before, p.elapsed = p.world.DrawTime, elapsed
	p.world.DrawTime = max(p.before, drawTime)
}

func (p *presenter) drawAll() {
	p.gliders.drawAll() // first, since some may stop
	for _, r := range p.active {
		if !r.Gone() {
			p.draw(r)
		}
	}
}

func (p *presenter) endFrame() {
	p.active = slices.DeleteFunc(p.active, func(r *replica) bool {
		r.look.listed = !r.look.atRest && !r.Gone()
		return !r.look.listed
	})
}

// draw updates one replica, once in a frame.
func (p *presenter) draw(r *replica) {
	if r.look.frame == p.frame {
		return
	}
	r.look.frame = p.frame
	p.gliders.stop(r) // another part may need it before the gliders' turn
	switch r.mode {
	case proxy:
		p.drawProxy(r)
	case predicted:
		p.drawPredicted(r)
	case owned:
		p.drawOwned(r)
	}
	if r.Drawn.State != nil {
		p.world.Space.Redrawn(r.Entity)
		p.world.Control.NoteRole(r.Entity)
	}
}

// reveal shows a replica ahead of the frame's drawing, unless it is shown already, so that
// an event can find it. It reports whether it could.
func (p *presenter) reveal(r *replica) bool {
	if r.Drawn.State == nil {
		p.draw(r)
	}
	return r.Drawn.State != nil
}

// drawOwned shows an entity that this client owns. What is drawn is the truth itself, so
// there is work only when the server has changed it.
func (p *presenter) drawOwned(r *replica) {
	parent, ok := p.parentFor(r, r.Meta)
	if !ok {
		return
	}
	first := r.Drawn.State == nil
	r.Drawn.State, r.look.snapshot = r.State, r.newest
	p.tell(r, r.Meta, schema.Owner, parent, first)
	p.world.Callbacks.NoteDormant(r.Entity, r.Flags&world.Frozen != 0)
	p.world.Space.Moved(r.Entity)
	r.look.atRest = !r.withdrawn()
}

// drawPredicted draws a replica from its prediction.
func (p *presenter) drawPredicted(r *replica) {
	parent, ok := p.parentFor(r, r.Meta)
	if !ok {
		return
	}
	p.rides.begin(r, r.Meta)
	p.rides.follow(r, p.elapsed)
	b, first := r.Table.Binding, r.Drawn.State == nil
	if first {
		r.Drawn.State = b.New()
	}
	b.Assign(r.Drawn.State, r.State)
	to := min(r.track.Newest().View.To, schema.Controller)
	if to < schema.Controller {
		b.Hide(r.Drawn.State, to, true) // its Move may have written to what it is not sent
	}
	// Its newest sample may be waiting for those of the rest of the set.
	r.look.snapshot = min(r.newest, cmp.Or(r.prediction.Confirmed(), r.newest))
	p.tell(r, r.Meta, to, parent, first)
	p.passages.hurry(r, p.elapsed)
	pose, _ := p.scratch.of(r)
	p.drawPose(r, pose, min(p.paths.predictedPose(pose, r, p.corrections.Snap), to), nil)
	p.world.Callbacks.NoteDormant(r.Entity, r.Flags&world.Frozen != 0)
}

// drawPose puts a pose from a replica's path in the fields of its drawn state that an
// audience is sent, with what is left of its corrections and its ride. If the replica must
// not go back from the pose that it was last drawn in, that is given too.
func (p *presenter) drawPose(r *replica, pose schema.Pose, to schema.Audience, last schema.Pose) {
	l, b, seconds := &r.look, r.Table.Binding, p.elapsed
	if l.ride.from != nil {
		p.rides.join(r, pose, to)
		last, seconds = nil, 0
	}
	if l.smoother.Active() {
		if last != nil {
			seconds = l.smoother.Patience(b, last, pose, to, seconds)
		}
		l.smoother.Apply(b, pose, seconds)
	}
	if l.ride.shift != (geom.Transform{}) {
		b.PutPlace(pose, l.ride.shift.Mul(b.PlaceOf(pose)))
	}
	b.WritePose(r.Drawn.State, pose, to)
	if l.meta.Parent == 0 {
		b.Confine(r.Drawn.State, to)
	}
	l.ride.ground = p.rides.carry(r)
}

// drawnPose sets pose to the one that a replica was last drawn in, apart from its ride.
func (r *replica) drawnPose(pose schema.Pose) {
	b := r.Table.Binding
	b.ReadPose(pose, r.Drawn.State)
	if ride := &r.look.ride; ride.shift != (geom.Transform{}) || ride.isCarried() {
		b.PutPlace(pose, ride.ground.Mul(ride.shift).Inverse().Mul(b.PlaceOf(pose)))
	}
}

// parentFor reports whether a replica can be shown with the given meta, and under which
// parent. It cannot until that parent is shown and its own scene ID is known, unless it
// has gone and only its events are left.
func (p *presenter) parentFor(r *replica, m world.Meta) (parent *world.Entity, ok bool) {
	w := p.world
	ok = r.Drawn.State != nil || m.Flags&world.InScene == 0 || w.Scene.Key(r.ID) != ""
	if m.Parent != 0 {
		parent = w.Entity(m.Parent)
		if parent != nil && parent.Drawn.State == nil {
			p.draw(p.column.Of(parent))
		}
		if parent == nil || parent.Drawn.State == nil || m.Parent != r.Drawn.Parent && w.CheckUnder(r.Entity, parent) != nil {
			parent, ok = nil, false
		}
	}
	return parent, ok || r.withdrawn() && p.inbox.ran < max(r.track.After, r.keepUntilMessage)
}

// tell tells game code of the fields that have just been put in a replica's drawn state.
func (p *presenter) tell(r *replica, m world.Meta, to schema.Audience, parent *world.Entity, first bool) {
	w, e, l := p.world, r.Entity, &r.look
	if m.Parent != r.Drawn.Parent {
		w.DrawUnder(e, parent)
	}
	if m.JumpedSince(l.meta) {
		l.smoother.Stop()
	}
	if to != l.to {
		w.Callbacks.SkipTriggers(e, r.Drawn.State, min(to, l.to))
	}
	l.meta, l.to = m, to
	if first {
		r.Dormant = m.Flags&world.Frozen != 0
		w.Announce(e)
	} else if m.Flags&world.Disabled == 0 {
		w.Callbacks.NoteChange(e, r.Drawn.State)
	}
}
