package world

import (
	"fmt"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// Birth holds the options of one spawn.
type Birth struct {
	Parent   ID
	Detached bool
	InScene  bool
	SceneKey string

	ID    ID // 0 for a new one
	Owner PlayerID
}

// Spawn makes an entity that this peer owns, of the state at p, which it keeps.
func (w *World) Spawn(t *Table, p unsafe.Pointer, b Birth) (ID, error) {
	if t.IsRoster() {
		return 0, fmt.Errorf("spawning a %s, which only a join makes: %w", t.Name, ErrNotOwner)
	}
	if t.IsProfile() {
		return 0, fmt.Errorf("spawning a %s: %w", t.Name, errProfile)
	}
	b.Owner = w.Self
	e, err := w.Create(t, p, b)
	if err != nil {
		return 0, err
	}
	return e.ID, nil
}

// Create is Spawn for any type and any owner.
func (w *World) Create(t *Table, p unsafe.Pointer, b Birth) (*Entity, error) {
	if w.Len() >= MaxEntities {
		return nil, fmt.Errorf("spawning a %s: a room holds at most %d entities", t.Name, MaxEntities)
	}
	if err := w.CheckOpen(); err != nil {
		return nil, err
	}
	if fault := w.admit(t.Binding, w.scratch(t.Shape.Stepped), p); fault != nil {
		return nil, fault
	}
	e := &Entity{ID: b.ID, Table: t, Meta: Meta{Owner: b.Owner, Parent: b.Parent}, State: p, Drawn: Copy{State: p}}
	w.Confine(t, p, e.Meta)
	if b.Detached {
		e.Fate = replicate.Detached
	}
	parent, err := w.ParentFor(e, b.Parent)
	if err == nil && e.ID == 0 {
		e.ID, err = w.Side.NewID(t, b)
	}
	if err == nil && b.InScene {
		e.Flags, err = InScene, w.Scene.place(b.SceneKey, e.ID)
	}
	if err != nil {
		return nil, err
	}
	w.DrawUnder(e, parent)
	w.Add(e)
	w.FileAwake(e)
	w.Side.Changed(e)
	w.edits.note(e)
	w.Announce(e)
	return e, nil
}

// SpawnLaunched makes the entity of a launch on its owner, with its launcher's controller.
func (w *World) SpawnLaunched(l Launch) (*Entity, error) {
	e, err := w.Create(l.Table, l.State, Birth{ID: l.ID, Owner: w.Self})
	switch by := l.Launcher; {
	case err != nil:
		return nil, err
	case by.ControlledBy(w.Self):
		return e, w.Control.Take(e)
	case by.Flags&Predicted != 0:
		return e, w.Control.Assign(e, by.Controller, AsDeclared)
	case by.Flags&Controlled != 0:
		return e, w.Control.Assign(e, by.Controller, DoNotPredict)
	}
	return e, nil
}

// Editable reports whether e is game code's to change on this peer.
func (w *World) Editable(e *Entity) bool { return w.Owns(e) && !e.Table.IsRoster() }

func (w *World) editable(id ID) (*Entity, error) {
	switch e := w.Entity(id); {
	case e == nil:
		return nil, Blame(id, ErrNoEntity)
	case !w.Editable(e):
		return nil, Blame(id, ErrNotOwner)
	default:
		return e, w.CheckOpen()
	}
}

// Edit returns the kind's value in an entity that this peer owns.
func (w *World) Edit(k Kind, id ID) (unsafe.Pointer, error) {
	e, err := w.editable(id)
	if err != nil {
		return nil, err
	}
	p := k.in(e.Table, e.State)
	if p == nil {
		return nil, fmt.Errorf("entity %d is a %s: %w", id, e.Table.Name, ErrNoEntity)
	}
	w.Lend(e)
	return p, nil
}

// Change runs a verb on an entity that this peer owns.
func (w *World) Change(id ID, verb func(*Entity) error) error {
	e, err := w.editable(id)
	if err != nil {
		return err
	}
	return w.Apply(e, verb)
}

// Apply runs a verb on any entity, and then tells the side. Callbacks wait until it is done.
func (w *World) Apply(e *Entity, verb func(*Entity) error) error {
	if err := w.CheckOpen(); err != nil {
		return err
	}
	if e.IsProfile() {
		return Blame(e.ID, errProfile)
	}
	w.Notices.Hold()
	err := verb(e)
	if err != nil {
		err = Blame(e.ID, err)
	} else if !e.Gone() {
		w.Side.Changed(e)
		w.edits.note(e)
	}
	w.Notices.Release()
	return err
}

// Destroy ends an entity, or on a client asks the server to. It ignores 0.
func (w *World) Destroy(id ID) error {
	if id == 0 {
		return nil
	}
	return w.Side.Destroy(id)
}

// Freeze stops all work on an entity, once its present state has been sent.
func (w *World) Freeze(e *Entity) error {
	e.Flags |= Frozen
	w.FileAwake(e)
	w.Space.Moved(e)
	w.Callbacks.NoteChange(e, e.State)
	w.Callbacks.NoteDormant(e, true)
	return nil
}

// Thaw undoes Freeze.
func (w *World) Thaw(e *Entity) error {
	e.Flags &^= Frozen
	w.FileAwake(e)
	w.Space.Moved(e)
	w.Callbacks.NoteDormant(e, false)
	return nil
}

// Disable stops an entity's Move and behaviours.
func (w *World) Disable(e *Entity) error {
	e.Flags |= Disabled
	w.Side.Switched(e)
	return nil
}

// Enable undoes Disable.
func (w *World) Enable(e *Entity) error {
	e.Flags &^= Disabled
	w.Side.Switched(e)
	return nil
}

// Teleport marks this tick's change of pose as a jump. A step may do that to what it
// predicts, and the count of jumps is then rolled back with the rest.
func (w *World) Teleport(id ID) error {
	jump := func(e *Entity) error {
		e.Jumps++
		return nil
	}
	if e := w.Entity(id); (w.moving || w.afterMoves) && w.Control.Role(e).Predicted {
		return jump(e)
	}
	return w.Change(id, jump)
}

// SetParent makes e a child of an entity, or of none, and leaves it where it is in the
// world.
func (w *World) SetParent(e *Entity, id ID) error {
	parent, err := w.ParentFor(e, id)
	if err != nil || id == e.Parent {
		return err
	}
	pose, _ := w.View(Drawn).PoseUnder(e, id) // which is how a client knows a parent that it does not own
	e.Table.Binding.SetPlace(e.State, pose)
	e.NoteReparented()
	w.Link(e, parent)
	return nil
}

// Link makes e a child of parent, or of none, and leaves its fields alone.
func (w *World) Link(e, parent *Entity) {
	old := w.Entity(e.Parent)
	w.DrawUnder(e, parent)
	e.Parent = e.Drawn.Parent
	w.Space.Moved(e)
	w.Side.Changed(e)
	if old != nil {
		w.Side.Changed(old) // it may have been seen only for this child's sake
	}
}

// ChangedOwner follows a change of an entity's owner. The state moves, so that a pointer
// which the old owner has kept no longer reaches it.
func (w *World) ChangedOwner(e *Entity) {
	e.State = e.Table.Clone(e.State)
	w.Control.PrepareInput(e)
	w.FileAwake(e)
}

// OnSimulate adds a hook that runs on every tick, for each entity of a type that is awake.
func (w *World) OnSimulate(t *Table, hook func(game.Step, unsafe.Pointer)) {
	AddHook(w.Notices.Scope, &t.Hooks.simulate, hook)
	w.simulates = true
}
