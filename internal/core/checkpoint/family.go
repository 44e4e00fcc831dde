package checkpoint

import (
	"math"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// settleFamilies keeps each entity where it is in the world as its parent is carried,
// and gives it back to that parent when it returns.
func (v *Revival) settleFamilies() {
	for _, s := range v.from.Carried.Entities {
		if s.Meta.Parent != 0 && v.revived[s.Meta.Parent] == nil && v.carriedByID[s.Meta.Parent] == nil {
			v.orphan(s)
		}
	}
	for _, e := range v.Entities {
		if child, ok := v.Carried.Children[e.ID]; ok && v.revived[child.Parent] != nil {
			v.reunite(e, child)
		}
	}
	for id, s := range v.carriedByID {
		s.World = v.worldPose(id)
	}
	for _, e := range v.Entities {
		if v.carriedByID[e.Parent] != nil {
			child := Child{Parent: e.Parent, Local: e.Table.Binding.Place(e.State)}
			child.World = v.move(e, 0, v.worldPose(e.ID))
			v.Carried.Children[e.ID] = child
		}
	}
}

// A kinship finds the children of each revived entity, and its place among the extras.
type kinship struct {
	children map[world.ID][]*world.Entity
	extras   map[world.ID]int
}

// followParents calls followParent for each entity that was carried.
func (v *Revival) followParents() {
	if len(v.from.Carried.Entities) == 0 {
		return
	}
	kin := kinship{map[world.ID][]*world.Entity{}, map[world.ID]int{}}
	for _, e := range v.Entities {
		kin.children[e.Parent] = append(kin.children[e.Parent], e)
	}
	for i, extra := range v.Extras {
		kin.extras[extra.ID] = i
	}
	for _, s := range v.from.Carried.Entities {
		v.followParent(v.revived[s.Extra.ID], kin, 0)
	}
}

// followParent detaches or attaches an entity that comes back, if its parent was detached
// or attached while it was carried. Its children do the same.
func (v *Revival) followParent(e *world.Entity, kin kinship, depth int) {
	if e == nil || depth > world.MaxDepth {
		return
	}
	parent := v.revived[e.Parent]
	if parent == nil || parent.Fate == e.Fate || e.Owner != world.Server {
		return
	}
	i, found := kin.extras[e.ID]
	if !found {
		i, v.Extras = len(v.Extras), append(v.Extras, Extra{ID: e.ID})
		kin.extras[e.ID] = i
	}
	extra, detach := &v.Extras[i], parent.Fate != replicate.Present
	disabled := e.Flags&world.Disabled != 0 && e.Table.Traits&game.DetachOnDisable != 0
	if !detach && (!extra.Followed || disabled) { // it was detached for a reason of its own
		return
	}
	e.Fate, extra.Detached, extra.Followed = parent.Fate, detach, detach
	for _, child := range kin.children[e.ID] {
		v.followParent(child, kin, depth+1)
	}
}

// orphan frees an entity whose parent was destroyed while it was carried.
func (v *Revival) orphan(was CarriedEntity) {
	if s := v.carriedByID[was.Extra.ID]; s != nil {
		s.Meta.Parent, s.Local = 0, s.World
	} else {
		v.move(v.revived[was.Extra.ID], 0, was.World)
	}
}

// reunite gives a child back to its returning parent, but keeps any new parent or position
// that it got meanwhile.
func (v *Revival) reunite(e *world.Entity, child Child) {
	delete(v.Carried.Children, e.ID)
	if e.Parent != 0 {
		return
	}
	if pose := e.Table.Binding.Place(e.State); pose != child.World {
		child.Local = v.worldPose(child.Parent).Inverse().Mul(pose)
	}
	v.move(e, child.Parent, child.Local)
}

// move gives an entity a parent and a pose. It returns the pose that results within the
// type's limits.
func (v *Revival) move(e *world.Entity, parent world.ID, pose geom.Transform) geom.Transform {
	e.Parent = parent
	e.Table.Binding.SetPlace(e.State, pose)
	v.limit(e)
	return e.Table.Binding.Place(e.State)
}

// worldPose returns where an entity is, whether it and its parents are carried or not.
func (v *Revival) worldPose(id world.ID) geom.Transform {
	pose, id := v.localPose(id)
	for depth := 0; id != 0 && depth < world.MaxDepth; depth++ {
		var outer geom.Transform
		outer, id = v.localPose(id)
		pose = outer.Mul(pose)
	}
	if sum := pose.Pos.X + pose.Pos.Y + pose.Pos.Z + pose.Rot.X + pose.Rot.Y + pose.Rot.Z + pose.Rot.W; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return geom.Transform{} // a checkpoint cannot hold NaN or infinity
	}
	return pose
}

func (v *Revival) localPose(id world.ID) (pose geom.Transform, parent world.ID) {
	if e := v.revived[id]; e != nil {
		return e.Table.Binding.Place(e.State), e.Parent
	}
	if s := v.carriedByID[id]; s != nil {
		return s.Local, s.Meta.Parent
	}
	return pose, 0
}
