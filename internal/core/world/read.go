package world

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/dunlin-net/dunlin/geom"
)

// A Version is one of the two states that a peer keeps of an entity. For its owner they
// are the same.
type Version uint8

// The versions.
const (
	Newest Version = iota
	Drawn
)

// A Past is the entities as one player drew them, at one time.
type Past interface {
	// Recall returns an entity with only the fields that the player was sent. The state
	// is nil if they did not have it, and is otherwise good until the next call.
	Recall(*Entity) Copy

	// Candidates appends entities, among which is each that Recall has a state for. Some may
	// be there twice, or be gone. If the player has had more than most in sight, it appends none and returns false.
	Candidates(to []*Entity, most int) ([]*Entity, bool)
}

// A View reads one version of a store's entities, or their past.
type View struct {
	store   *Store
	version Version
	past    Past // if this is set, the version does not count
}

// View returns a view of one version of the entities.
func (s *Store) View(v Version) View { return View{store: s, version: v} }

func (v View) copyOf(e *Entity) Copy {
	switch {
	case v.past != nil:
		return v.past.Recall(e)
	case v.version == Drawn:
		return e.Drawn
	}
	return Copy{e.State, e.Parent}
}

// Value returns the kind's value in e for the caller to copy, or nil.
func (v View) Value(k Kind, e *Entity) unsafe.Pointer {
	if e == nil {
		return nil
	}
	p := v.copyOf(e).State
	if p == nil || k.in(e.Table, p) == nil {
		return nil
	}
	return k.in(e.Table, e.Table.Copy(p))
}

// Parent returns the parent of an entity, or 0.
func (v View) Parent(e *Entity) ID { return v.copyOf(e).Parent }

// LocalPose returns an entity's pose, measured from its parent.
func (v View) LocalPose(e *Entity) (geom.Transform, bool) {
	if p := v.copyOf(e).State; p != nil {
		return e.Table.Binding.Place(p), true
	}
	return geom.Transform{}, false
}

// WorldPose returns an entity's pose in the world.
func (v View) WorldPose(e *Entity) (pose geom.Transform, known bool) {
	for depth := 0; e != nil && depth <= MaxDepth; depth++ {
		c := v.copyOf(e) // once, since recalling takes long
		if c.State == nil {
			break
		}
		if local := e.Table.Binding.Place(c.State); depth == 0 {
			pose = local
		} else {
			pose = local.Mul(pose)
		}
		if c.Parent == 0 {
			return pose, true
		}
		e = v.store.Entity(c.Parent)
	}
	return geom.Transform{}, false
}

// PoseUnder returns the pose that leaves e where it is under a parent, or under none if
// that is 0.
func (v View) PoseUnder(e *Entity, parent ID) (pose geom.Transform, known bool) {
	pose, known = v.WorldPose(e)
	if parent == 0 || v.store.Entity(parent) == nil {
		return pose, known && parent == 0
	}
	outer, placed := v.WorldPose(v.store.Entity(parent))
	return outer.Inverse().Mul(pose), known && placed
}

// Position returns where an entity is in the world, if it is anywhere.
func (v View) Position(e *Entity) (geom.Vec3, bool) {
	if c := v.copyOf(e); c.Parent == 0 && c.State != nil {
		return e.Table.Binding.Position(c.State)
	}
	pose, ok := v.WorldPose(e)
	return pose.Pos, ok
}

// scan is a search by position for the past, which has no index. It reads what the player
// had in sight, or all of the kind if that is less. It may find an entity twice.
func (v View) scan(found []*Entity, k Kind, at geom.Vec3, radius float64) []*Entity {
	start, ofKind := len(found), 0
	for _, m := range k {
		ofKind += m.table.Entities.Len()
	}
	found, inSight := v.past.Candidates(found, ofKind)
	for i := 0; !inSight && i < len(k); i++ {
		for c := k[i].table.Entities.Cursor(); c.Next(); {
			found = append(found, c.Entity)
		}
	}
	near := slices.DeleteFunc(found[start:], func(e *Entity) bool {
		if e.Gone() || k.in(e.Table, e.State) == nil {
			return true
		}
		p, placed := v.Position(e)
		return !placed || !(p.Sub(at).Len() <= radius)
	})
	return found[:start+len(near)]
}

// A Reader is a view, and the world that it is of. The zero Reader has no world.
type Reader struct {
	World *World
	View
}

// Reader returns a reader of one version of the entities.
func (w *World) Reader(v Version) Reader { return Reader{w, w.View(v)} }

// Rewind returns a reader of what a player drew when they acted.
func (w *World) Rewind(act Origin) Reader {
	r := w.Reader(w.Shown())
	r.past = w.Side.Past(act)
	return r
}

// Within yields the entities of a kind that are within radius of a point, in the order
// of their IDs.
func (r Reader) Within(k Kind, at geom.Vec3, radius float64, yield func(*Entity) bool) {
	// Queries nest, so what each finds goes on top of one stack.
	s := &r.World.Space
	start := len(s.found)
	if r.past != nil {
		found := s.found
		s.found = nil // recalling runs game code, which may search too
		s.found = r.scan(found, k, at, radius)
	} else if radius >= 0 {
		i := s.gridFor(k, radius, r.version)
		s.found = s.grids[i].search(s.found, i, k, at, radius, r.View)
	}
	slices.SortFunc(s.found[start:], func(a, b *Entity) int { return cmp.Compare(a.ID, b.ID) })
	s.found = s.found[:start+len(slices.Compact(s.found[start:]))]
	for i, end := start, len(s.found); i < end; i++ {
		if e := s.found[i]; !e.Gone() && !yield(e) {
			break
		}
	}
	clear(s.found[start:])
	s.found = s.found[:start]
}
