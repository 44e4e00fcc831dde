package dunlin

import (
	"iter"
	"reflect"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/world"
)

// A Reader is something to read entities from. A [Peer] gives what to draw now:
// the truth on the owner, else the predicted or interpolated value. A [Step]
// gives the newest state known.
type Reader interface{ reader() world.Reader }

// Get returns a copy of an entity's state. T is its type, or a struct that its
// type embeds. It returns false if the entity is not here, or has no T.
func Get[T any, R Reader](r R, id ID) (state T, ok bool) {
	from := r.reader()
	if from.World == nil {
		return state, false
	}
	if p := from.Value(from.World.Kind(reflect.TypeFor[T]()), from.World.Entity(id)); p != nil {
		return *(*T)(p), true
	}
	return state, false
}

// All yields a copy of each entity of type T, in the order of their IDs. Those
// spawned meanwhile are left out, and so are those destroyed before their turn.
func All[T any, R Reader](r R) iter.Seq2[ID, T] {
	return func(yield func(ID, T) bool) {
		from := r.reader() // call this inside the closure, or the iterator is not inlined and allocates
		if from.World == nil {
			return
		}
		kind := from.World.Kind(reflect.TypeFor[T]())
		for c := from.World.Table(reflect.TypeFor[T]()).Entities.Cursor(); c.Next(); {
			if p := from.Value(kind, c.Entity); p != nil && !yield(c.ID, *(*T)(p)) {
				return
			}
		}
	}
}

// Near yields a copy of each entity whose position in the world is within radius
// of a point, in the order of their IDs. T is their type, or a struct that
// several types embed. It uses an index, and does not scan the room. A Vec2
// position counts as X and Y, with a Z of 0.
//
// It sees a move through a pointer kept from [Edit] or [Owned] at once. For that, a call
// outside Move checks each entity that those have handed out. After 65,536 such checks, a
// tick sees those moves only from its next stage on, unless Edit is called again.
func Near[T any, R Reader](r R, at geom.Vec3, radius float64) iter.Seq2[ID, T] {
	return func(yield func(ID, T) bool) {
		from := r.reader()
		if from.World == nil {
			return
		}
		kind := from.World.Kind(reflect.TypeFor[T]())
		from.Within(kind, at, radius, func(e *world.Entity) bool {
			p := from.Value(kind, e)
			return p == nil || yield(e.ID, *(*T)(p))
		})
	}
}

// Parent returns an entity's parent, or 0 if it has none.
func Parent[R Reader](r R, id ID) ID {
	if from, e := lookUp(r, id); e != nil {
		return from.Parent(e)
	}
	return 0
}

// LocalPose returns an entity's position and rotation as its fields have
// them: measured from its parent, if it has one.
func LocalPose[R Reader](r R, id ID) (geom.Transform, bool) {
	if from, e := lookUp(r, id); e != nil {
		return from.LocalPose(e)
	}
	return geom.Transform{}, false
}

// WorldPose returns an entity's pose in the world, through all its parents.
func WorldPose[R Reader](r R, id ID) (geom.Transform, bool) {
	if from, e := lookUp(r, id); e != nil {
		return from.WorldPose(e)
	}
	return geom.Transform{}, false
}

func lookUp[R Reader](r R, id ID) (world.Reader, *world.Entity) {
	from := r.reader()
	if from.World == nil {
		return from, nil
	}
	return from, from.World.Entity(id)
}

// Type returns the type of an entity, or 0 if it is not here.
func (w *World) Type(id ID) TypeID {
	if e := w.peer().Entity(id); e != nil && e.Drawn.State != nil {
		return TypeID(e.Table.ID())
	}
	return 0
}

// Provide gives a peer a value, such as its level, for [Use]. It replaces any
// other of the same type, and is never sent.
func Provide[T any](p Peer, value T) { p.peer().Provided[reflect.TypeFor[T]()] = value }

// Use returns the value of type T that the peer was provided, or else the zero
// value.
func Use[T any, R Reader](r R) (value T) {
	if w := r.reader().World; w != nil {
		value, _ = w.Provided[reflect.TypeFor[T]()].(T)
	}
	return value
}
