package world

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/wire/input"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A Catalog matches a program's declarations to a schema, which may be that of another
// build. It is all that it takes to read and write that schema's rows.
type Catalog struct {
	Game   *game.Game
	Schema *game.Schema

	// The schema's types come first, by index, and then those that only the program has.
	EntityTypes []*EntityType
	EventTypes  []*EventType
}

// NewCatalog matches a game's types to a schema's, by name.
func NewCatalog(g *game.Game, s *game.Schema) (*Catalog, error) {
	if g.Name != s.Game {
		return nil, fmt.Errorf("the server runs the game %q, not %q", s.Game, g.Name)
	}
	c := &Catalog{Game: g, Schema: s}
	entities, err := match(s.Entities, g.Entities)
	if err != nil {
		return nil, err
	}
	for _, f := range entities {
		t, err := newEntityType(f)
		if err != nil {
			return nil, err
		}
		c.EntityTypes = append(c.EntityTypes, t)
	}
	if c.EntityTypes[game.RosterIndex].Declared != g.Entities[game.RosterIndex] {
		return nil, errors.New("the server's schema does not start with the type for players")
	}
	events, err := match(s.Events, g.Events)
	for _, f := range events {
		c.EventTypes = append(c.EventTypes, &EventType{f, schema.NewLayout(f.Field, 0, false)})
	}
	return c, err
}

// EntityType returns the type that has a declaration, which must be the game's.
func (c *Catalog) EntityType(d *game.Declaration) *EntityType {
	return c.EntityTypes[slices.IndexFunc(c.EntityTypes, func(t *EntityType) bool { return t.Declared == d })]
}

// EventType is EntityType for events.
func (c *Catalog) EventType(d *game.Declaration) *EventType {
	return c.EventTypes[slices.IndexFunc(c.EventTypes, func(t *EventType) bool { return t.Declared == d })]
}

// undeclared panics over a Go type that game code uses, and has not declared.
func (c *Catalog) undeclared(goType reflect.Type, what, part string) {
	remedy := "add " + part + " to NewGame"
	if goType.Kind() == reflect.Pointer {
		remedy = fmt.Sprintf("use %v, not a pointer to it", goType.Elem())
	}
	panic(fmt.Sprintf("%s: %v is not %s type of this game; %s", c.Schema.Game, goType, what, remedy))
}

// A Form joins a type as the schema has it to this program's Go type. Either may be
// missing, when the two are from different builds.
type Form struct {
	*game.Type                   // the schema's, if it has one
	Index      int               // in the schema, or -1
	Declared   *game.Declaration // nil if this program lacks it
	Binding    *schema.Binding   // between the schema's rows and the Go type
	native     *schema.Binding   // of the Go type by itself
}

// Copy returns a value that shares no memory with the one at p, once the caller
// has copied it.
func (f *Form) Copy(p unsafe.Pointer) unsafe.Pointer {
	if !f.native.Shared() {
		return p
	}
	return f.Clone(p)
}

// Clone returns a new copy of the value at p.
func (f *Form) Clone(p unsafe.Pointer) unsafe.Pointer {
	clone := f.native.New()
	f.native.Assign(clone, p)
	f.native.Unshare(clone)
	return clone
}

// Zero sets every field of the value at p to zero, but for the local ones. That includes
// fields which this build has and the room's lacks.
func (f *Form) Zero(p unsafe.Pointer) {
	if f.Declared == nil {
		return // it has no fields here
	}
	_ = f.native.Store(p, schema.NewLayout(f.Declared.Field, 0, true).Zero, schema.Owner, true) // a token that refuses is zero too
}

var nothing, _ = schema.Describe(reflect.TypeFor[struct{}]())

func match(types []*game.Type, declared []*game.Declaration) ([]Form, error) {
	var all []Form
	for i, t := range types {
		// Until a declaration claims it, its values have nowhere to go.
		nowhere, _ := schema.Bind(t.Field, nothing)
		all = append(all, Form{Type: t, Index: i, Binding: nowhere, native: nowhere})
	}
	for _, d := range declared {
		i := slices.IndexFunc(types, func(t *game.Type) bool { return t.Name == d.Name })
		if i < 0 {
			i = len(all)
			all = append(all, Form{Type: &d.Type, Index: -1})
		}
		f := &all[i]
		binding, err := schema.Bind(f.Field, d.Field)
		if err != nil {
			return nil, err
		}
		f.Declared, f.Binding, f.native = d, binding, binding
		if f.Field != d.Field {
			f.native, _ = schema.Bind(d.Field, d.Field) // a type matches itself
		}
	}
	return all, nil
}

// An EventType is the form of a type of event.
type EventType struct {
	Form
	Layout *schema.Layout
}

// An EntityType is the form of a type of entity.
type EntityType struct {
	Form
	Shape *replicate.Shape

	InputLayout *schema.Layout  // only a pawn has one
	inputs      *schema.Binding // and this, if it has a Move here
}

func newEntityType(f Form) (t *EntityType, err error) {
	t = &EntityType{Form: f, Shape: replicate.NewShape(f.Index, f.Field, counters, f.Every)}
	if f.Input == nil {
		return t, nil
	}
	t.InputLayout = schema.NewLayout(f.Input, input.Counters, false)
	if f.Declared != nil && f.Declared.Input != nil {
		t.inputs, err = schema.Bind(f.Input, f.Declared.Input)
	}
	return t, err
}

// Moves reports whether the type is a pawn that this peer can run.
func (t *EntityType) Moves() bool { return t.inputs != nil }

// IsRoster reports whether the type's entities stand for players.
func (t *EntityType) IsRoster() bool { return t.Index == game.RosterIndex }

// ConvertInput returns an input that is in another catalog's type, as this one has it.
func (t *EntityType) ConvertInput(from *EntityType, old schema.Row) schema.Row {
	row, p := t.InputLayout.NewRow(), t.inputs.New()
	_ = from.inputs.Store(p, old, schema.Owner, false) // a token that refuses its bytes is zero
	t.inputs.Load(row, p, false)
	copy(row.Nums[len(row.Nums)-input.Counters:], old.Nums[len(old.Nums)-input.Counters:])
	return row
}

// ConvertRow returns an entity's row that is in another catalog's type, as this one has it.
func (t *EntityType) ConvertRow(from *EntityType, old schema.Row, exact bool) schema.Row {
	row, p, meta := t.Shape.Exact.NewRow(), t.Binding.New(), MetaOf(old)
	_ = from.Binding.Store(p, old, schema.Owner, exact) // a token that refuses its bytes is zero
	t.Binding.Load(row, p, exact)
	meta.Put(row)
	return row
}
