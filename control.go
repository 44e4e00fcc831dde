package dunlin

import (
	"reflect"

	"github.com/dunlin-net/dunlin/internal/core/world"
)

// A Role is what a peer is to an entity. A proxy has the zero Role.
type Role struct {
	Owner      bool // its copy is the truth
	Controller bool // it sets the inputs: for itself or, on the server, for a bot
	Predicted  bool // it runs Move ahead of the owner: as the controller, or by PredictNear
}

// Role returns this peer's role towards an entity.
func (w *World) Role(id ID) Role { return Role(w.peer().Control.Role(w.peer().Entity(id))) }

// IsOwner reports whether this peer owns an entity.
func (w *World) IsOwner(id ID) bool { return w.Role(id).Owner }

// HasControl reports whether this peer sets an entity's inputs.
func (w *World) HasControl(id ID) bool { return w.Role(id).Controller }

// Controller returns the player who controls an entity, which is 0 if the server
// does. It returns false if nobody does.
func (w *World) Controller(id ID) (PlayerID, bool) {
	if e := w.peer().Entity(id); e != nil && e.Flags&world.Controlled != 0 {
		return e.Controller, true
	}
	return 0, false
}

// OnRole calls f when this peer's role towards an entity of type T changes, as
// when it gains or loses control, and at once where it already has one.
func OnRole[T any](p Peer, f func(id ID, old, now Role)) {
	s := scopeOf(p)
	p.peer().Callbacks.OnRole(tableOf[T](p), func(id ID, old, now world.Role) {
		if s.Live() {
			f(id, Role(old), Role(now))
		}
	})
}

// AssignControl makes a player the controller of an entity that this peer owns,
// in place of any other. It does not change which entity is that player's.
func (w *World) AssignControl(id ID, player PlayerID) error {
	return w.peer().Change(id, func(e *world.Entity) error { return w.peer().Control.Assign(e, player, world.AsDeclared) })
}

// RevokeControl leaves an entity that this peer owns without a controller.
func (w *World) RevokeControl(id ID) error { return w.peer().Change(id, w.peer().Control.Revoke) }

// TakeControl makes this peer the controller of an entity that it owns.
func (w *World) TakeControl(id ID) error { return w.peer().Change(id, w.peer().Control.Take) }

// ReleaseControl undoes [World.TakeControl].
func (w *World) ReleaseControl(id ID) error { return w.peer().Change(id, w.peer().Control.Release) }

// SetInput sets the input of a pawn that this peer controls. It holds for every
// tick until it is set again, or control changes hands. An input that holds NaN
// or infinity is refused.
func SetInput[I any](p Peer, id ID, input I) error {
	w := p.peer()
	place, err := w.InputOf(reflect.TypeFor[I](), id)
	if err != nil {
		return err
	}
	*(*I)(place) = input
	return w.HoldInput(id)
}
