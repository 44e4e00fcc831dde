package checkpoint

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/tree"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A Revival is a checkpoint's entities, as the present build has their types.
type Revival struct {
	Entities []*world.Entity
	Extras   []Extra
	Carried  Carried
	Narrowed []string                // says which stored values this build has changed
	Loose    []string                // see tree.Filled
	Inputs   map[world.ID]schema.Row // the held inputs of which something is, or was, carried

	from        *Room
	world       *world.World
	forms       map[*world.Table]*tree.Form
	renames     tree.Renames
	renamed     bool // a stored type has another name now
	revived     map[world.ID]*world.Entity
	carriedByID map[world.ID]*CarriedEntity
	refit       map[world.ID]bool // entities that may be outside this build's limits
}

// Revive builds the checkpoint's entities for a world. It does not add them to that world.
func (r *Room) Revive(w *world.World) (*Revival, error) {
	v := &Revival{
		Extras: slices.Clone(r.Extras), Carried: Carried{Fields: map[world.ID]*tree.Node{}, Children: map[world.ID]Child{}},
		from: r, world: w, forms: map[*world.Table]*tree.Form{}, renames: r.Renames(w.Schema),
		revived: map[world.ID]*world.Entity{}, carriedByID: map[world.ID]*CarriedEntity{}, refit: map[world.ID]bool{},
	}
	maps.Copy(v.Carried.Children, r.Carried.Children)
	tables := v.matchTypes()
	for i, saved := range r.Tables {
		if err := v.readTable(r.Schema.Entities[i], saved, tables[r.Schema.Entities[i].Name]); err != nil {
			return nil, err
		}
	}
	v.completeCarried()
	for _, s := range r.Carried.Entities {
		if err := v.reviveCarried(s, tables[s.Type[0]]); err != nil {
			return nil, err
		}
	}
	for _, extra := range v.Extras {
		if e := v.revived[extra.ID]; e != nil && extra.Detached {
			e.Fate = replicate.Detached
		}
	}
	v.reviveInputs()
	v.settleFamilies()
	v.followParents()
	for _, e := range v.Entities {
		if v.refit[e.ID] {
			v.limit(e)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(v.carriedByID)) {
		v.Carried.Entities = append(v.Carried.Entities, *v.carriedByID[id])
	}
	return v, nil
}

// matchTypes returns the table for each stored name of a type that this build has.
func (v *Revival) matchTypes() map[string]*world.Table {
	stored := v.from.typeNames()
	tables := map[string]*world.Table{}
	for i, j := range tree.Match(namesOf(v.world.Schema.Entities), stored, nil) {
		if j < 0 {
			continue
		}
		t := v.world.Tables[i]
		tables[stored[j][0]], v.forms[t] = t, tree.OfField(t.Field)
		v.renamed = v.renamed || stored[j][0] != t.Name
	}
	return tables
}

// readTable revives the entities of a stored type, or carries them if t is nil.
func (v *Revival) readTable(stored *game.Type, saved Table, t *world.Table) error {
	if len(saved.IDs) == 0 {
		return nil
	}
	same := t != nil && !v.renamed && bytes.Equal(describe(stored.Field), describe(t.Field))
	stored.Field.Realize()
	form := tree.OfField(stored.Field)
	binding, _ := schema.Bind(stored.Field, stored.Field) // a type matches itself
	p := binding.New()
	for i, id := range saved.IDs {
		row, state, rest := saved.Rows.At(i), v.from.Whole[id], v.from.Carried.Fields[id]
		if same && state == nil && rest == nil {
			if err := t.Binding.Store(v.add(id, t, world.MetaOf(row)).State, row, schema.Owner, true); err != nil {
				v.narrow(err.Error())
			}
			continue
		}
		_ = binding.Store(p, row, schema.Owner, true) // its tokens take any bytes
		if state == nil {
			state = capture(form, p)
		}
		state = tree.Graft(state, rest)
		if t == nil {
			v.carriedByID[id] = &CarriedEntity{
				Type: append(tree.Names{stored.Name}, stored.Field.Was...), Traits: stored.Traits, State: tree.Carry(state),
				Meta: world.MetaOf(row), Extra: Extra{ID: id}, Scene: v.from.World.SceneNumber, Local: binding.Place(p),
			}
		} else if err := v.fill(v.add(id, t, world.MetaOf(row)), state); err != nil {
			return err
		}
	}
	return nil
}

func describe(f *schema.Field) []byte {
	var w bitio.Writer
	f.Write(&w)
	return w.Append(nil)
}

// capture returns an empty tree for a state whose token fails, which Load then reports.
func capture(form *tree.Form, p unsafe.Pointer) *tree.Node {
	n, _ := form.Capture(p, tree.Labels{})
	return cmp.Or(n, new(tree.Node))
}

func (v *Revival) add(id world.ID, t *world.Table, meta world.Meta) *world.Entity {
	e := &world.Entity{ID: id, Table: t, Meta: meta, State: t.Binding.New()}
	e.Groups = 0 // each run numbers groups afresh, from their names
	if v.from.Lost > 0 {
		e.Jumps += 1 << 16 // after a crash it returns to an earlier place, which must not be drawn as movement
	}
	v.Entities, v.revived[id] = append(v.Entities, e), e
	return e
}

func (v *Revival) fill(e *world.Entity, state *tree.Node) error {
	form := v.forms[e.Table]
	filled, err := form.Fill(e.State, state, v.renames)
	if err != nil {
		return fmt.Errorf("%s%w", e.Table.Name, err)
	}
	for _, change := range filled.Changes {
		v.narrow(e.Table.Name + change)
	}
	for _, field := range filled.Loose {
		if name := e.Table.Name + field; !slices.Contains(v.Loose, name) {
			v.Loose = append(v.Loose, name)
		}
	}
	if filled.Rest != nil {
		v.Carried.Fields[e.ID] = filled.Rest
	}
	v.refit[e.ID] = true
	return nil
}

// Limit brings the numbers of the state at p within this build's ranges, and says what that
// has changed. The form is the table's.
func Limit(t *world.Table, form *tree.Form, p unsafe.Pointer) (changes []string) {
	before := capture(form, p)
	t.Binding.Load(t.Shape.Exact.NewRow(), p, true)
	if path, differ := tree.Differ(before, capture(form, p)); differ {
		changes = append(changes, path+": a value is outside its new limits")
	}
	return changes
}

func (v *Revival) limit(e *world.Entity) {
	for _, change := range Limit(e.Table, v.forms[e.Table], e.State) {
		v.narrow(e.Table.Name + change)
	}
}

func (v *Revival) narrow(change string) {
	if !slices.Contains(v.Narrowed, change) {
		v.Narrowed = append(v.Narrowed, change)
	}
}

// completeCarried gives what has just been carried the facts that no row holds.
func (v *Revival) completeCarried() {
	for _, extra := range v.Extras {
		if s := v.carriedByID[extra.ID]; s != nil {
			s.Extra = Extra{ID: extra.ID, Detached: extra.Detached, Followed: extra.Followed, Groups: extra.Groups, Team: extra.Team}
		}
	}
	for _, p := range v.players() {
		if s := v.carriedByID[p.Entity]; s != nil {
			s.Player = p.ID
		}
	}
}

func (v *Revival) players() (players []*game.Player) {
	for _, e := range v.Entities {
		if !e.Table.IsRoster() {
			break // players come first
		}
		players = append(players, world.PlayerOf(e))
	}
	return players
}

// reviveCarried revives an entity that an earlier build carried, or carries it again if t is nil.
func (v *Revival) reviveCarried(s CarriedEntity, t *world.Table) error {
	if t == nil || t.IsRoster() {
		v.carriedByID[s.Extra.ID] = &s
		return nil
	}
	e := v.add(s.Extra.ID, t, s.Meta)
	if s.Scene != v.from.World.SceneNumber {
		e.Flags &^= world.InScene
	}
	v.Extras = append(v.Extras, s.Extra)
	if s.Player != 0 {
		for _, p := range v.players() {
			if p.ID == s.Player && p.Entity == 0 {
				p.Entity = e.ID
			}
		}
	}
	return v.fill(e, s.State)
}
