// Package world holds one peer's entities, with their roles and callbacks, and the
// verbs that game code uses on them. It is the same on a server and on a client. What
// differs between those, and all that crosses the network, it leaves to a Side.
package world

import (
	"reflect"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// These are in nearly every signature, so they go by their short names.
type (
	// An ID names an entity.
	ID = game.ID
	// A PlayerID names a player.
	PlayerID = game.PlayerID
	// A Tick is a step of a room.
	Tick = game.Tick
)

// A World joins the parts that keep one peer's entities. Its own methods are the
// verbs that need several of those parts.
type World struct {
	Peer
	Store

	Notices    Notices
	Callbacks  Callbacks
	Roster     Roster
	Control    Control
	Pawns      Pawns
	Simulation Simulation
	Events     Events
	Questions  Questions
	Answers    Answers
	Timers     Timers
	Scene      Scene
	Space      Space
	GroupSets  GroupSets

	// Provided holds the values that game code has given this peer, by their types.
	Provided  map[reflect.Type]any
	TickHooks []func(game.Step)

	simulates bool // some type has a Simulate hook
}

// New returns an empty world. The caller sets its Side before any other use.
func New(c *Catalog) *World {
	w := &World{Peer: newPeer(c), GroupSets: GroupSets{}, Provided: map[reflect.Type]any{}}
	w.Store = newStore(&w.Peer)
	w.Callbacks = Callbacks{notices: &w.Notices}
	w.Roster = newRoster(w.Tables[game.RosterIndex])
	w.Control = newControl(&w.Peer, &w.Roster, &w.Callbacks)
	w.Space = Space{store: &w.Store, loans: loans{peer: &w.Peer, notices: &w.Notices}}
	w.Events = newEvents(&w.Peer, &w.Notices, &w.Questions, &w.Answers)
	w.Questions = Questions{peer: &w.Peer, roster: &w.Roster, notices: &w.Notices, events: &w.Events, open: map[PlayerID][]*openQuestion{}}
	w.Answers = Answers{peer: &w.Peer, notices: &w.Notices, events: &w.Events, held: map[PlayerID][]*heldQuestion{}}
	w.Timers = Timers{ByID: map[uint64]*Timer{}, peer: &w.Peer, events: &w.Events}
	w.Pawns = Pawns{peer: &w.Peer, store: &w.Store, space: &w.Space, notices: &w.Notices, events: &w.Events, forSteps: w}
	w.Simulation = Simulation{peer: &w.Peer, store: &w.Store, space: &w.Space, notices: &w.Notices, forSteps: w}
	w.Scene = newScene(&w.Store, &w.Notices)
	return w
}

// Of returns the world that has made a step, or nil if a test has made it by hand.
func Of(s game.Step) *World {
	w, _ := s.World.(*World)
	return w
}

// Setup runs the functions that the game declared for every peer.
func (w *World) Setup() {
	for _, setup := range w.Game.Setups {
		setup(w)
	}
}

// Rebind has a client read its types as another build of the server has them. The
// tables of declared types stay, with their entities and hooks, but every row and
// input made until now is of no more use.
func (w *World) Rebind(c *Catalog) {
	w.Catalog = c
	w.rebindTables()
	w.Events.rebind()
	w.Questions.giveUp("the room's new build lacks it", func(q *openQuestion) bool { return q.table.Index < 0 })
}

// Add makes an entity known. Game code hears of it when it is announced.
func (w *World) Add(e *Entity) {
	w.insert(e)
	if e.Table.IsRoster() {
		w.Roster.add(e)
	}
	w.Space.Moved(e)
}

// Announce tells game code of an entity that can now be drawn.
func (w *World) Announce(e *Entity) {
	if w.Callbacks.Muted {
		return
	}
	w.Notices.Hold()
	w.Scene.shown(e)
	w.Callbacks.spawned(e)
	w.Control.NoteRole(e)
	w.Notices.Release()
}

// Remove forgets an entity, and tells game code why.
func (w *World) Remove(e *Entity, fate replicate.Fate) {
	w.Notices.Hold()
	w.Control.unlist(e)
	w.Space.remove(e)
	w.delete(e)
	if e.Table.IsRoster() {
		w.Control.dismiss(w.Roster.remove(e))
		w.Questions.GiveUpOn(PlayerOf(e).ID, "its player has left")
	}
	wasAttached := e.Fate == replicate.Present
	e.Fate = fate
	if e.told.announced {
		w.Control.NoteRole(e)
		w.Callbacks.removed(e, wasAttached)
		w.Scene.forget(e)
	}
	w.Notices.Release()
}

// Fate says whether an entity is on the network. In the callbacks about one that has
// gone, it says why.
func (w *World) Fate(id ID) replicate.Fate {
	if e := w.Notices.subject; e != nil && e.ID == id {
		return e.Fate
	}
	if e := w.Entity(id); e != nil {
		return e.Fate
	}
	return replicate.Destroyed
}
