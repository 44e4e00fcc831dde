package host

import (
	"math"
	"unsafe"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/interest"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A rewinder reads entities as clients drew them, from the history that is kept for
// baselines anyway.
type rewinder struct {
	world    *world.World
	interest *interest.Map
	settings *Settings
	players  *Players

	// Scratch, by type.
	states []unsafe.Pointer
	poses  [][2]schema.Pose
}

// A past is what one player drew at one tick. It implements world.Past.
type past struct {
	*rewinder
	by   world.PlayerID
	tick world.Tick // at which they were predicting
	at   float64    // and drawing the rest

	isGround bool // what is being recalled carries another, and so is not carried itself
}

// Past implements world.Side.
func (r *rewinder) Past(act world.Origin) world.Past {
	if act.Player == world.Server || r.world.Roster.IsBot(act.Player) {
		return nil
	}
	return past{rewinder: r, by: act.Player, tick: act.Tick, at: float64(act.Tick) - act.Lag}
}

// viewer returns the viewer of a player who is a client of the room, or nil.
func (r *rewinder) viewer(id world.PlayerID) *interest.Viewer {
	if player := r.players.Get(id); player != nil && player.Session != nil && !player.leaving {
		return &player.Viewer
	}
	return nil
}

// Candidates implements world.Past.
func (p past) Candidates(to []*world.Entity, most int) ([]*world.Entity, bool) {
	v := p.viewer(p.by)
	if v == nil {
		return to, true
	}
	if v.Lately() > most {
		return to, false
	}
	// What the player was given in this tick is not yet in sight.
	for c := p.players.entities.holdingsOf(p.by).Cursor(); c.Next(); {
		to = append(to, c.Entity)
	}
	return v.AppendLately(append(to, p.world.Control.Of(p.by)...)), true
}

// Recall implements world.Past.
func (p past) Recall(e *world.Entity) world.Copy {
	// A client draws in the present what it owns or predicts.
	w, v, subject := p.world, p.viewer(p.by), p.interest.Subject(e)
	switch {
	case v == nil || subject == nil:
		return world.Copy{}
	case e.Owner == p.by:
		return p.present(e, e.OwnersView())
	case e.PredictedBy(p.by):
		return p.present(e, replicate.View{To: schema.Controller})
	}
	at := max(p.at, float64(w.Tick)-p.settings.rewind.Seconds()*float64(w.Schema.TickRate))
	oldest := max(float64(p.interest.Snapshot)-replicate.Window, 0)
	snapshots := max(at/float64(w.Schema.TicksPerSnapshot()), oldest)
	drawn := min(uint64(snapshots), p.interest.Snapshot-1)
	sight := v.SightAt(subject, drawn)
	if !sight.Had {
		return world.Copy{}
	}
	if e.Table.IsShared() {
		if tick, shared := p.clockOf(v, subject, at); shared || tick > at {
			return p.ahead(e, max(tick, snapshots*float64(w.Schema.TicksPerSnapshot())), sight)
		}
	}
	if at >= float64(w.Tick) && !sight.Held && e.Flags&world.Frozen == 0 && e.Fate == replicate.Present {
		return p.present(e, replicate.View{To: sight.To})
	}
	// A type that is sent less often is drawn that much later, with the fields of its last update.
	snapshots = nearestSent(v, subject, max(snapshots-float64(e.Table.Every-1), oldest), drawn)
	if update := v.SightAt(subject, uint64(snapshots)-uint64(snapshots)%uint64(e.Table.Every)); update.Had {
		sight = update
	}
	return p.carried(e, p.between(e, snapshots, sight.To), snapshots)
}

// ahead returns an entity that the player drew at a later tick than their past.
func (p past) ahead(e *world.Entity, tick float64, sight interest.Sight) world.Copy {
	snapshots := tick / float64(p.world.Schema.TicksPerSnapshot())
	switch {
	case snapshots > float64(p.interest.Snapshot-1):
		return p.present(e, replicate.View{To: sight.To, Exact: sight.Shared})
	case tick >= float64(p.tick)-1:
		return p.between(e, snapshots, sight.To)
	}
	return p.carried(e, p.between(e, snapshots, sight.To), snapshots)
}

// carried moves a copy of an entity, from a time in snapshots, along with its ground.
func (p past) carried(e *world.Entity, seen world.Copy, snapshots float64) world.Copy {
	w := p.world
	if p.isGround {
		return seen
	}
	// They last drew the present a tick before they acted.
	e.Table.Carry(seen, snapshots*float64(w.Schema.TicksPerSnapshot()), min(float64(p.tick)-1, float64(w.Tick)))
	w.Ride(e.Table, seen, func(ground *world.Entity) geom.Transform { return p.movedSince(ground, snapshots) })
	return seen
}

// movedSince returns how an entity has moved from a time, in snapshots, to where the player drew it.
func (p past) movedSince(e *world.Entity, snapshots float64) (shift geom.Transform) {
	p.isGround = true
	drawn := p.Recall(e)
	if drawn.State == nil || drawn.Parent != 0 {
		return shift
	}
	after := e.Table.Binding.Place(drawn.State)
	before := p.between(e, snapshots, schema.Controller)
	if before.State == nil || before.Parent != 0 {
		return shift
	}
	return after.Mul(e.Table.Binding.Place(before.State).Inverse())
}

// nearestSent returns the time, in snapshots, that is nearest to the wanted one and for which
// a viewer was sent a subject's state. The viewer had the subject at the snapshot drawn.
func nearestSent(v *interest.Viewer, s *interest.Subject, wanted float64, drawn uint64) float64 {
	for snapshot := uint64(wanted); snapshot < drawn && !v.SightAt(s, snapshot).Had; snapshot++ {
		wanted = float64(snapshot + 1)
	}
	for snapshot := uint64(wanted); v.SightAt(s, snapshot).Held; snapshot-- {
		wanted = float64(snapshot - 1)
	}
	return wanted
}

// present returns an entity as it is now, with the fields of a view.
func (r *rewinder) present(e *world.Entity, v replicate.View) world.Copy {
	w := r.world
	row := w.Row(e, &r.interest.Subject(e).Source, false) // which gives a NaN the value that was last sent
	w.Capture(e, row, true)
	state, _, _ := r.scratch(e.Table)
	_ = e.Table.Binding.Store(state, row, v.To, true) // its tokens came from this process
	e.Table.Binding.Hide(state, v.To, v.Exact)
	return world.Copy{State: state, Parent: e.Parent}
}

// between returns an entity as an audience drew it, part of the way from one snapshot to the next.
func (r *rewinder) between(e *world.Entity, snapshots float64, to schema.Audience) world.Copy {
	b, history := e.Table.Binding, r.interest.Subject(e).Source.History(replicate.View{})
	from, ok := history.At(uint64(snapshots))
	if !ok {
		return world.Copy{}
	}
	state, pose, nextPose := r.scratch(e.Table)
	_ = b.StoreKept(state, from, to, false) // its tokens came from this process
	if next, _ := history.At(uint64(snapshots) + 1); !world.Jumps(from, next) {
		b.RowPose(pose, from, false)
		b.RowPose(nextPose, next, false)
		b.Blend(pose, pose, nextPose, snapshots-math.Floor(snapshots))
		b.WritePose(state, pose, to)
	}
	return world.Copy{State: state, Parent: world.MetaOf(from).Parent}
}

func (r *rewinder) scratch(t *world.Table) (state unsafe.Pointer, a, b schema.Pose) {
	if r.states == nil {
		for _, t := range r.world.Tables {
			r.states, r.poses = append(r.states, t.Binding.New()), append(r.poses, [2]schema.Pose{t.Binding.NewPose(), t.Binding.NewPose()})
		}
	}
	return r.states[t.Index], r.poses[t.Index][0], r.poses[t.Index][1]
}
