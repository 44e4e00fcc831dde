package world

import (
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/wire/input"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// An Entity is an entity as one peer has it. What only one side needs to know of it,
// that side keeps in a Column.
type Entity struct {
	ID    ID
	Table *Table
	Meta                 // the newest
	State unsafe.Pointer // the newest; the truth, on the owner
	Drawn Copy           // on the owner, the same as State

	slot    uint32 // its place in columns; 0 while it is not in a world
	removed bool
	Dormant bool           // frozen, as far as this peer can tell
	Edited  bool           // game code may have changed it outside a Move or AfterMoves; its side clears this
	Ahead   bool           // this peer is a client that is predicting it
	Fate    replicate.Fate // Present while it is on the network

	family // as drawn

	// Each of these belongs to one part of the world: Pawns, Callbacks and Space.
	pawn
	told  told
	filed filed
}

// pawn is where an entity's inputs come from, and how far it has run them.
type pawn struct {
	Input *input.Held  // if this peer gives its inputs
	Queue *input.Queue // if another does, and they come here
	turn  turn
}

// A Copy is one version of an entity's state.
type Copy struct {
	State  unsafe.Pointer // nil if there is no such version
	Parent ID
}

// Gone reports whether the entity has been removed from its world.
func (e *Entity) Gone() bool { return e.removed }

// Peek returns a kind's value in the entity's drawn state, or nil. It is not a copy.
func (e *Entity) Peek(k Kind) unsafe.Pointer {
	if e == nil || e.Drawn.State == nil {
		return nil
	}
	return k.in(e.Table, e.Drawn.State)
}

// A Column keeps a T beside each entity of a world, in one dense array. Whoever removes
// an entity first clears its place, which a later entity will have.
type Column[T any] struct{ values []*T }

// Of returns what is kept for an entity, or nil.
func (c *Column[T]) Of(e *Entity) *T {
	if int(e.slot) >= len(c.values) {
		return nil
	}
	return c.values[e.slot]
}

// Set keeps a value for an entity, which must be in the world. Nil clears it.
func (c *Column[T]) Set(e *Entity, value *T) {
	for int(e.slot) >= len(c.values) {
		c.values = append(c.values, nil)
	}
	c.values[e.slot] = value
}

// IsShared reports whether the clients that are near the entity predict it. A client that
// owns one may move it by hand, which nobody could predict, so that needs a controller.
func (e *Entity) IsShared() bool {
	return e.Table.IsShared() && (e.Owner == Server || e.Flags&Controlled != 0)
}

// MayBePredicted reports whether a client may be running the entity ahead of its owner.
func (e *Entity) MayBePredicted() bool { return e.Flags&Predicted != 0 || e.IsShared() }

// OwnersView returns how much of an entity passes between the server and a client that
// owns it: every field, and unrounded if someone may predict from them.
func (e *Entity) OwnersView() replicate.View {
	return replicate.View{To: schema.Owner, Exact: e.MayBePredicted()}
}
