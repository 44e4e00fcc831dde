package host

import (
	"fmt"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// maxOwned is the most entities that one client owns.
const maxOwned = 10_000

// An ownership is what a host knows of an entity from the client that owns it.
type ownership struct {
	owner world.PlayerID // whose holdings list it
	term  uint64

	parent          world.ID // as its owner has it
	overruledParent world.ID // the last that the server took from it

	next     uint64     // the first of the owner's snapshots that is news
	tick     world.Tick // of the state
	captured world.Tick // what that was when the state was last recorded
	lag      uint16     // the owner's InputLag at that tick
	moving   bool
	acked    uint64 // the owner has its controller's inputs up to this tick
}

// holdings are the entities that one client owns.
type holdings struct {
	world.List
	byType map[*world.Table]int
	peak   int
	still  uint64 // the newest of its snapshots in which nothing that it sends exactly had changed
	closed bool   // the client is leaving
}

func (s *Entities) holdingsOf(p world.PlayerID) *holdings {
	h := s.holdings[p]
	if h == nil {
		h = &holdings{byType: map[*world.Table]int{}}
		s.holdings[p] = h
	}
	return h
}

// hold moves an entity to the holdings of a client, or for the server, to none.
func (s *Entities) hold(x *entity, owner world.PlayerID) {
	e, old := x.Entity, x.ownership.owner
	if owner == old {
		return
	}
	x.ownership.owner = owner
	if h := s.holdings[old]; h != nil {
		h.Remove(e)
		h.byType[e.Table]--
	}
	if owner != world.Server {
		h := s.holdingsOf(owner)
		h.Add(e)
		h.byType[e.Table]++
		h.peak = max(h.peak, h.Len())
	}
}

// RequestOwnership implements world.Side.
func (s *Entities) RequestOwnership(id world.ID) error { return s.SetOwner(id, world.Server) }

// SetOwner gives an entity to a client, or to the server. A player who controls it goes
// on doing so.
func (s *Entities) SetOwner(id world.ID, p world.PlayerID) error {
	return s.Rule(id, func(e *world.Entity) error { return s.setOwner(e, p) })
}

func (s *Entities) setOwner(e *world.Entity, p world.PlayerID) error {
	w, toClient := s.world, p != world.Server
	switch {
	case p == e.Owner:
		return nil
	case e.Table.Traits&game.Transferable == 0:
		return world.ErrFixedOwner
	case toClient && (!w.Roster.Has(p) || w.Roster.IsBot(p) || s.holdingsOf(p).closed):
		return fmt.Errorf("player %d is not a client: %w", p, world.ErrNoPlayer)
	case e.Fate != replicate.Present:
		return world.ErrDetached
	case toClient && s.holdingsOf(p).Len() >= maxOwned:
		return fmt.Errorf("player %d already owns %d entities, which is the limit", p, maxOwned)
	}
	if e.Controller == world.Server || w.Roster.IsBot(e.Controller) {
		w.Control.Clear(e) // their inputs are set on the server
	}
	switch {
	case e.ControlledBy(p):
		e.Flags &^= world.Predicted
	case e.ControlledBy(e.Owner) && e.Table.Moves() && e.Table.Traits&game.Unpredicted == 0:
		e.Flags |= world.Predicted
	}
	e.Owner = p
	e.BeginTerm(w.Tick)
	w.ChangedOwner(e)
	e.Drawn.State = e.State
	w.Control.NoteRole(e)
	return nil
}

// restartOwner has an owner start again from the server's state, as a new owner would. What
// it sends until then is of an old term, and counts for nothing.
func (s *Entities) restartOwner(e *world.Entity) {
	e.BeginTerm(s.world.Tick)
	s.Changed(e)
}

// followOwner brings an ownership up to date with a change of owner, or with a change
// that the owner did not make.
func (s *Entities) followOwner(x *entity) {
	w, e, o := s.world, x.Entity, &x.ownership
	wasServers := o.owner == world.Server
	s.hold(x, e.Owner)
	if e.SameTerm(o.term, world.StateTerm) {
		if e.Owner != world.Server && o.parent != e.Parent {
			o.overruledParent = o.parent // which has gone, say
			e.NextTerm(world.ParentTerm)
		}
		o.term, o.parent = e.Term, e.Parent
		return
	}
	// The next owner runs the inputs that the state has yet to follow. The state of one
	// that has been at rest is as good for a later tick.
	behind := min(w.Tick-o.tick, w.Schema.MaxLag()) + world.Tick(o.lag)
	if wasServers && e.Queue != nil {
		behind = w.Tick - min(world.Tick(e.Queue.Ran), w.Tick)
	}
	behind = min(behind, w.Tick, world.Tick(w.Schema.TickRate/2))
	if e.Owner == world.Server {
		w.Pawns.Resume(e, w.Tick-behind)
		x.Source.Pause = 0
	}
	*o = ownership{
		owner: e.Owner, term: e.Term, parent: e.Parent, tick: w.Tick, captured: o.captured,
		lag: uint16(behind), acked: uint64(w.Tick - behind),
	}
}
