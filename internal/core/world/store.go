package world

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// Limits on a room's entities.
const (
	MaxEntities = 1 << 20
	MaxDepth    = 16 // parents above one
)

// A Table holds the entities of one type.
type Table struct {
	EntityType
	Entities List
	Hooks    Hooks
	Reach    float64 // in this room, which may differ from its type's

	row    schema.Row     // scratch
	input  unsafe.Pointer // a pawn's, on its way from SetInput or to Move
	sought bool           // by position, so that the Space indexes its entities
}

func (t *Table) bind(to *EntityType) {
	t.EntityType, t.Reach, t.row = *to, to.Reach, to.Shape.Stepped.NewRow()
	if t.Moves() {
		t.input = t.inputs.New()
	}
}

// A Kind is a Go type that is an entity type, or embedded in some.
type Kind []member

// A member is where values of a Go type lie in the entities of a table.
type member struct {
	table  *Table
	offset uintptr
}

// in returns the kind's value within the entity state at p, or nil.
func (k Kind) in(t *Table, p unsafe.Pointer) unsafe.Pointer {
	for _, m := range k {
		if m.table == t {
			return unsafe.Add(p, m.offset)
		}
	}
	return nil
}

// A Store finds entities by ID, by type and by parent.
type Store struct {
	Tables []*Table // in the catalog's order
	Awake  List     // the entities that this peer owns and has not frozen
	pawns  List     // those of them whose type has a Move

	peer      *Peer
	byID      map[ID]*Entity
	kinds     map[reflect.Type]Kind
	freeSlots []uint32
}

func newStore(p *Peer) Store {
	s := Store{peer: p, byID: map[ID]*Entity{}, kinds: map[reflect.Type]Kind{}}
	for _, entityType := range p.EntityTypes {
		t := new(Table)
		t.bind(entityType)
		s.Tables = append(s.Tables, t)
		if t.Declared != nil {
			s.addKinds(t, t.Declared.Go, 0)
		}
	}
	return s
}

// addKinds notes the struct type at offset in t's entities, and those that it embeds.
func (s *Store) addKinds(t *Table, goType reflect.Type, offset uintptr) {
	s.kinds[goType] = append(s.kinds[goType], member{t, offset})
	for f := range goType.Fields() {
		if f.Anonymous && f.Type.Kind() == reflect.Struct {
			s.addKinds(t, f.Type, offset+f.Offset)
		}
	}
}

func (s *Store) rebindTables() {
	s.Tables = nil
	for _, entityType := range s.peer.EntityTypes {
		t := new(Table)
		if entityType.Declared != nil {
			t = s.Table(entityType.Declared.Go)
		}
		t.bind(entityType)
		s.Tables = append(s.Tables, t)
	}
}

// Kind returns the kind of a Go type. It panics if the game has no such thing.
func (s *Store) Kind(goType reflect.Type) Kind {
	k, ok := s.kinds[goType]
	if !ok {
		s.peer.undeclared(goType, "an entity", fmt.Sprintf("dunlin.Entity[%v]()", goType))
	}
	return k
}

// Table returns the table of a Go type. It panics if there is none.
func (s *Store) Table(goType reflect.Type) *Table {
	for _, m := range s.kinds[goType] {
		if m.table.Declared.Go == goType {
			return m.table
		}
	}
	s.peer.undeclared(goType, "an entity", fmt.Sprintf("dunlin.Entity[%v]()", goType))
	return nil
}

// Entity returns the entity with the given ID, or nil.
func (s *Store) Entity(id ID) *Entity { return s.byID[id] }

// All yields every entity, table by table. Players come first.
func (s *Store) All() iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		for _, t := range s.Tables {
			for c := t.Entities.Cursor(); c.Next(); {
				if !yield(c.Entity) {
					return
				}
			}
		}
	}
}

// Len returns the number of entities, with those that stand for players.
func (s *Store) Len() int { return len(s.byID) }

func (s *Store) insert(e *Entity) {
	s.byID[e.ID] = e
	e.Table.Entities.Add(e)
	e.slot = uint32(len(s.byID)) // with none free, the slots before it are all taken
	if last := len(s.freeSlots) - 1; last >= 0 {
		e.slot, s.freeSlots = s.freeSlots[last], s.freeSlots[:last]
	}
}

func (s *Store) delete(e *Entity) {
	s.DrawUnder(e, nil)
	delete(s.byID, e.ID)
	e.Table.Entities.Remove(e)
	s.Awake.Remove(e)
	s.pawns.Remove(e)
	s.freeSlots = append(s.freeSlots, e.slot)
	e.slot, e.removed = 0, true
}

// IsAwake reports whether this peer owns an entity and has not frozen it.
func (s *Store) IsAwake(e *Entity) bool { return s.peer.Owns(e) && e.Flags&Frozen == 0 }

// FileAwake puts an entity among those that are awake if it is, and else takes it out.
func (s *Store) FileAwake(e *Entity) {
	if !s.IsAwake(e) {
		s.Awake.Remove(e)
		s.pawns.Remove(e)
		return
	}
	s.Awake.Add(e)
	if declared := e.Table.Declared; declared != nil && declared.Input != nil {
		s.pawns.Add(e)
	}
}

// ParentFor returns the entity with the given ID, if it can be e's parent. For 0 that is nil.
func (s *Store) ParentFor(e *Entity, id ID) (*Entity, error) {
	switch parent := s.byID[id]; {
	case id == 0:
		return nil, nil
	case parent == nil || parent.Drawn.State == nil || parent.Table.IsRoster():
		return nil, fmt.Errorf("the parent: %w", Blame(id, ErrNoEntity))
	case parent.Fate != replicate.Present && e.Fate == replicate.Present:
		return nil, fmt.Errorf("the parent: %w", Blame(id, ErrDetached))
	default:
		return parent, s.CheckUnder(e, parent)
	}
}

// CheckUnder reports why e cannot be drawn under parent.
func (s *Store) CheckUnder(e, parent *Entity) error {
	depth := e.height()
	for up := parent; up != nil; up = s.byID[up.Drawn.Parent] {
		if up == e {
			return errors.New("an entity cannot be its own parent, or a child of its child")
		}
		depth++
	}
	if depth > MaxDepth {
		return fmt.Errorf("an entity may have at most %d parents above it", MaxDepth)
	}
	return nil
}
