package host

import (
	"cmp"
	"errors"
	"fmt"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/core/interest"
	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

var errAmended = errors.New("the server amended its state")

// A checker makes the states that owners send the server's, unless the rules object. Then
// it overrules the owner.
type checker struct {
	world    *world.World
	interest *interest.Map
	entities *Entities

	states []unsafe.Pointer // scratch, by type
	row    schema.Row       // scratch
}

// accept takes a state of an entity from its owner.
func (c *checker) accept(s *Session, e *world.Entity, sent *message.State, moving bool) {
	w, b, x, meta := c.world, e.Table.Binding, c.entities.column.Of(e), world.MetaOf(sent.Row)
	if !e.SameTerm(meta.Term, world.StateTerm) || sent.Next < x.ownership.next {
		return
	}
	w.Notices.Hold()
	defer w.Notices.Release()
	state := c.scratchState(e.Table)
	b.Assign(state, e.State)
	err := b.Store(state, ownersRow(e, sent), schema.Owner, sent.Exact)
	b.KeepUnsent(state, e.State) // its owner was never sent that
	c.vetParent(s, x, &meta, state)
	c.vetController(s, e, &meta)
	meta.Flags = meta.Flags&^world.Reparented | e.Flags&world.Reparented // which is not the owner's to say
	if meta.Parent != e.Parent {
		meta.Flags |= world.Reparented
	}
	w.Confine(e.Table, state, meta)
	term, amended := e.Term, false
	if err == nil && len(e.Table.Hooks.CheckState) > 0 && !c.echoes(e, meta, sent) {
		amended, err = askRules(s, e.ID, e.Table, e.State, state)
	}
	if e.Gone() || term != e.Term { // the rules may do anything
		return
	}
	if err == nil {
		err = c.followMeta(x, meta)
	}
	if err != nil {
		c.overrule(s, e, err)
		return
	}
	b.Assign(e.State, state)
	o := &x.ownership
	o.next, o.lag, o.moving = sent.Next, meta.Behind, moving
	o.tick = min(max(sent.Tick, o.tick, o.captured+1), w.Tick)
	c.entities.capturer.markDirty(x)
	w.Space.Moved(e)
	w.Callbacks.NoteChange(e, e.State)
	if amended {
		c.overrule(s, e, errAmended)
	}
}

// vetParent puts the server's parent in an owner's meta, and its pose in the owner's
// state, unless the owner's parent is allowed.
func (c *checker) vetParent(s *Session, x *entity, meta *world.Meta, state unsafe.Pointer) {
	e := x.Entity
	if meta.Parent == e.Parent {
		return
	}
	informed := e.SameTerm(meta.Term, world.ParentTerm)
	if informed || meta.Parent != x.ownership.overruledParent {
		unseen := s.player.checkSees(meta.Parent)
		_, unfit := c.world.ParentFor(e, meta.Parent)
		err := cmp.Or(unseen, unfit)
		if err == nil {
			return
		}
		if informed {
			c.overruleParent(x, meta.Parent)
			s.refuse(e.ID, err)
		}
	}
	meta.Parent = e.Parent
	e.Table.Binding.SetPlace(state, e.Table.Binding.Place(e.State))
}

// vetController puts the server's controller in an owner's meta, unless the owner's is allowed.
func (c *checker) vetController(s *Session, e *world.Entity, meta *world.Meta) {
	if e.SameTerm(meta.Term, world.ControlTerm) {
		err := c.checkController(e, *meta)
		if err == nil {
			return
		}
		e.NextTerm(world.ControlTerm)
		c.entities.Changed(e)
		s.refuse(e.ID, err)
	}
	meta.CopyControl(e.Meta)
}

func (c *checker) checkController(e *world.Entity, m world.Meta) error {
	if p := m.Controller; m.Flags&world.Controlled != 0 && (c.world.Roster.IsBot(p) || !c.world.Control.HasRoom(p, e)) {
		return fmt.Errorf("player %d is a bot, or controls too many entities", p)
	}
	return nil
}

// followMeta makes the server's meta of an entity that which its owner has sent. If that
// cannot be, it changes nothing and says why.
func (c *checker) followMeta(x *entity, sent world.Meta) error {
	w, e := c.world, x.Entity
	var parent *world.Entity
	err := c.checkController(e, sent)
	if err == nil && sent.Parent != e.Parent {
		parent, err = w.ParentFor(e, sent.Parent)
	}
	if err != nil {
		return err
	}
	m := e.Meta
	m.CopyControl(sent)
	switch {
	case m.Flags&world.Controlled == 0 || !w.Roster.Has(m.Controller): // the owner has yet to hear that they left
		m.Controller, m.Flags = 0, m.Flags&^(world.Controlled|world.Predicted)
	case m.Controller == e.Owner || !e.Table.Moves():
		m.Flags &^= world.Predicted
	}
	const switches = world.Frozen | world.Disabled
	m.Flags = m.Flags&^switches | sent.Flags&switches
	if m != e.Meta {
		w.Control.SetMeta(e, m)
		c.entities.Changed(e)
		w.Control.NoteRole(e)
		w.Callbacks.NoteDormant(e, e.Flags&world.Frozen != 0)
	}
	e.Jumps = sent.Jumps
	if sent.Parent != e.Parent {
		x.ownership.parent = sent.Parent
		e.NoteReparented()
		w.Link(e, parent)
	}
	return nil
}

// echoes reports whether an owner only repeats the server's own state. The rules are not
// asked about that: if they objected, the two would answer each other for ever.
func (c *checker) echoes(e *world.Entity, meta world.Meta, sent *message.State) bool {
	c.row = schema.Row{Nums: append(c.row.Nums[:0], sent.Row.Nums...), Texts: append(c.row.Texts[:0], sent.Row.Texts...)}
	e.Table.Binding.Load(c.row, e.State, sent.Exact)
	meta.Behind, meta.Term, meta.Groups = e.Behind, e.Term, e.Groups
	return meta == e.Meta && c.row.Equal(sent.Row)
}

// askRules has the rules check a client's state of an entity. For a spawn, old is nil.
func askRules(s *Session, id world.ID, t *world.Table, old, state unsafe.Pointer) (amended bool, err error) {
	if len(t.Hooks.CheckState) == 0 {
		return false, nil
	}
	sent := t.Clone(state)
	if old != nil {
		old = t.Clone(old)
	}
	for _, check := range t.Hooks.CheckState {
		if err := check(s.player.ID, id, old, state); err != nil {
			return false, err
		}
	}
	return !t.Binding.Equal(sent, state), nil
}

// overrule restarts an entity's owner, and tells it why.
func (c *checker) overrule(s *Session, e *world.Entity, why error) {
	c.entities.restartOwner(e)
	s.refuse(e.ID, why)
}

// overruleParent has an owner take the server's parent in place of the given one.
func (c *checker) overruleParent(x *entity, parent world.ID) {
	x.ownership.overruledParent = parent
	x.Entity.NextTerm(world.ParentTerm)
	c.entities.Changed(x.Entity)
}

func (c *checker) scratchState(t *world.Table) unsafe.Pointer {
	if c.states == nil {
		c.states = make([]unsafe.Pointer, len(c.world.Tables))
	}
	if c.states[t.Index] == nil {
		c.states[t.Index] = t.Binding.New()
	}
	return c.states[t.Index]
}
