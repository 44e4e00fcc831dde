package world

import (
	"fmt"
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/wire/input"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// MaxControlled is the most entities that one client controls.
const MaxControlled = 256

// MaxShared is the most that it predicts besides those.
const MaxShared = 32

// A Role is what a peer is to an entity. A proxy has the zero Role.
type Role struct{ Owner, Controller, Predicted bool }

// Prediction is a wish for how a player drives an entity.
type Prediction uint8

// The wishes.
const (
	AsDeclared Prediction = iota
	Predict
	DoNotPredict
)

// Control knows who gives each entity its inputs, and where this peer gets them from.
type Control struct {
	peer      *Peer
	roster    *Roster
	callbacks *Callbacks

	// byPlayer lists the entities that each player controls, of those in this peer's charge.
	byPlayer map[PlayerID][]*Entity
	places   map[*Entity]int // in those lists. A bot's may be of any length.
	profiles profiles
}

func newControl(p *Peer, r *Roster, c *Callbacks) Control {
	return Control{p, r, c, map[PlayerID][]*Entity{}, map[*Entity]int{}, profiles{}}
}

// inCharge reports whether an entity's inputs come to this peer. They go to its owner,
// and the server passes on all of them.
func (c *Control) inCharge(e *Entity) bool { return c.peer.Owns(e) || c.peer.IsServer }

// Role returns this peer's role towards e.
func (c *Control) Role(e *Entity) Role {
	if e == nil || e.Gone() || e.Table.IsRoster() {
		return Role{}
	}
	owner := c.peer.Owns(e)
	return Role{
		Owner:      owner,
		Controller: e.ControlledBy(c.peer.Self) || owner && e.Flags&Controlled != 0 && c.roster.IsBot(e.Controller),
		Predicted:  e.Ahead || !owner && e.PredictedBy(c.peer.Self) && e.Table.Moves(),
	}
}

// NoteRole tells game code if this peer's role towards e has changed.
func (c *Control) NoteRole(e *Entity) { c.callbacks.noteRole(e, c.Role(e)) }

// Of returns the entities that a player controls, in no order.
func (c *Control) Of(p PlayerID) []*Entity { return c.byPlayer[p] }

// HasRoom reports whether a client may control an entity, as far as their number goes.
func (c *Control) HasRoom(p PlayerID, e *Entity) bool {
	return e.ControlledBy(p) || len(c.byPlayer[p]) < MaxControlled
}

// Assign makes a player the controller of an entity.
func (c *Control) Assign(e *Entity, p PlayerID, wish Prediction) error {
	bot := c.roster.IsBot(p)
	switch {
	case !c.roster.Has(p):
		return fmt.Errorf("player %d: %w", p, ErrNoPlayer)
	case e.Fate != replicate.Present:
		return ErrDetached
	case bot && e.Owner != Server:
		return fmt.Errorf("player %d is a bot, whose inputs are set on the server: %w", p, ErrServerOnly)
	case wish == Predict && !e.Table.Moves():
		return fmt.Errorf("a %s has no Move, so it cannot be predicted; declare it with dunlin.Pawn", e.Table.Name)
	case !bot && !c.HasRoom(p, e):
		return fmt.Errorf("player %d already controls %d entities, which is the limit", p, MaxControlled)
	}
	flags := Controlled
	wanted := wish == Predict || wish == AsDeclared && e.Table.Traits&game.Unpredicted == 0
	if wanted && !bot && p != e.Owner && e.Table.Moves() {
		flags |= Predicted
	}
	c.Set(e, p, flags)
	return nil
}

// Revoke leaves an entity without a controller.
func (c *Control) Revoke(e *Entity) error {
	c.Clear(e)
	return nil
}

// Take makes the owner the controller.
func (c *Control) Take(e *Entity) error {
	c.Set(e, c.peer.Self, Controlled)
	return nil
}

// Release undoes Take.
func (c *Control) Release(e *Entity) error {
	if !e.ControlledBy(c.peer.Self) {
		return ErrNoControl
	}
	return c.Revoke(e)
}

// Clear is Set for no controller.
func (c *Control) Clear(e *Entity) { c.Set(e, 0, 0) }

// Set gives an entity a controller, and the flags Controlled and Predicted as given.
func (c *Control) Set(e *Entity, p PlayerID, flags Flags) {
	m := e.Meta
	m.Controller, m.Flags = p, e.Flags&^(Controlled|Predicted)|flags
	if m == e.Meta {
		return
	}
	if e.Controller != p || (e.Flags^flags)&Controlled != 0 {
		m.Handovers++
	}
	c.SetMeta(e, m)
	c.peer.Side.Changed(e)
	c.NoteRole(e)
}

// SetMeta replaces an entity's meta, and tells nobody. If control has changed hands, the
// last holder's inputs count for nothing. The pawn stays as far behind as it was, and
// catches up.
func (c *Control) SetMeta(e *Entity, m Meta) {
	if m.Handovers != e.Handovers {
		if e.Queue != nil {
			e.turn.ran = Tick(e.Queue.Ran)
		}
		e.Input, e.Queue = nil, nil
	}
	c.unlist(e)
	e.Meta = m
	c.profiles.add(e)
	if e.Controller != Server && c.inCharge(e) {
		c.places[e] = len(c.byPlayer[e.Controller])
		c.byPlayer[e.Controller] = append(c.byPlayer[e.Controller], e)
	}
	c.PrepareInput(e)
}

func (c *Control) unlist(e *Entity) {
	c.profiles.remove(e)
	i, listed := c.places[e]
	if !listed {
		return
	}
	list := c.byPlayer[e.Controller]
	last := len(list) - 1
	c.places[list[last]] = i
	delete(c.places, e)
	list[i], list[last] = list[last], nil
	c.byPlayer[e.Controller] = list[:last]
}

// dismiss takes from a player who has left all that they controlled.
func (c *Control) dismiss(p PlayerID) {
	for _, e := range slices.Clone(c.byPlayer[p]) {
		c.Clear(e)
	}
	delete(c.byPlayer, p)
}

// PrepareInput gives a pawn a held input if this peer controls it, or else a queue if
// its controller's inputs come here. It keeps the one that it has.
func (c *Control) PrepareInput(e *Entity) {
	if !e.Table.Moves() {
		return
	}
	controls := c.Role(e).Controller
	if !controls {
		e.Input = nil
	} else if e.Input == nil {
		e.Input = input.NewHeld(e.Table.InputLayout)
	}
	if controls || e.Flags&Controlled == 0 || !c.inCharge(e) {
		e.Queue = nil
	} else if e.Queue == nil {
		e.Queue = input.NewQueue(e.Table.InputLayout, c.peer.Schema.TickRate, uint64(e.turn.ran))
	}
	if e.Queue != nil {
		e.Queue.Punctual = e.IsShared() && e.Owner == Server
	}
}
