package host

import (
	"fmt"
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/interest"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// Entities is the server's authority over its world's entities: it gives them their IDs
// and owners, and takes them off the network.
type Entities struct {
	Witness Witness // nil unless the room is being recorded

	world    *world.World
	interest *interest.Map
	column   *world.Column[entity]
	ids      ids
	capturer *capturer

	holdings map[world.PlayerID]*holdings
	playerOf map[world.ID]*game.Player // whose entity each is
}

// An entity is what a host keeps beside each of its world's.
type entity struct {
	interest.Subject
	ownership ownership
	relayed   *relayedInputs // once a pawn of a shared type has had an input
	exactAt   uint64         // the snapshot at which it was last captured for those who share it

	dirty       bool
	metaChanged bool // since it was last captured
	// followed is set while it is detached only because its parent is, or because it is
	// disabled. It comes back likewise.
	followed bool
}

func newEntities(w *world.World, sight *interest.Map) Entities {
	column, held := new(world.Column[entity]), map[world.PlayerID]*holdings{}
	return Entities{
		world: w, interest: sight, column: column, holdings: held, playerOf: map[world.ID]*game.Player{},
		capturer: newCapturer(w, sight, column, held),
	}
}

// Changed implements world.Side.
func (s *Entities) Changed(e *world.Entity) {
	x := s.column.Of(e)
	if x == nil {
		x = &entity{Subject: interest.Subject{Entity: e}, ownership: ownership{parent: e.Parent, tick: s.world.Tick}}
		x.Source = replicate.Source{ID: uint64(e.ID), Shape: e.Table.Shape, Data: &x.Subject}
		s.column.Set(e, x)
		s.interest.Track(&x.Subject)
	}
	s.followOwner(x)
	x.metaChanged = true
	s.capturer.markDirty(x)
	s.interest.Changed(&x.Subject)
}

// Rule runs a verb on any entity but a player, as the server may, whoever owns it.
func (s *Entities) Rule(id world.ID, verb func(*world.Entity) error) error {
	switch e := s.world.Entity(id); {
	case e == nil:
		return world.Blame(id, world.ErrNoEntity)
	case e.Table.IsRoster():
		return world.Blame(id, world.ErrNotOwner)
	default:
		return s.world.Apply(e, verb)
	}
}

// Launch implements world.Side.
func (s *Entities) Launch(l world.Launch) {
	w := s.world
	if l.ID != 0 && (w.Entity(l.ID) != nil || !s.ids.claimLaunch(l.ID, w.Tick, w.Schema.TickRate)) {
		l.ID = 0
	}
	e, err := w.SpawnLaunched(l)
	w.ReportError(l.Table.Field, err)
	if e == nil {
		return
	}
	w.Pawns.Resume(e, l.Tick) // it catches up as its launcher does
	if by := s.column.Of(l.Launcher); by != nil && len(by.Groups) > 0 {
		s.interest.SetGroups(&s.column.Of(e).Subject, slices.Clone(by.Groups))
		s.Changed(e)
	}
}

// SetPlayerEntity gives a player an entity and control of it, in place of the one before.
// If it fails, nothing has changed.
func (s *Entities) SetPlayerEntity(p world.PlayerID, id world.ID, wish world.Prediction) error {
	w, player := s.world, s.world.Roster.Player(p)
	if player == nil {
		return fmt.Errorf("player %d: %w", p, world.ErrNoPlayer)
	}
	if err := w.CheckOpen(); err != nil {
		return err
	}
	grant := func(e *world.Entity) error {
		if !w.Owns(e) {
			return nil // control is its owner's to hand out
		}
		return w.Control.Assign(e, p, wish)
	}
	w.Notices.Hold()
	defer w.Notices.Release()
	if id != 0 {
		if err := s.Rule(id, grant); err != nil {
			return err
		}
	}
	if old := w.Entity(player.Entity); old != nil && old.ID != id && old.ControlledBy(p) && w.Owns(old) {
		w.Control.Clear(old)
	}
	s.unbind(player.Entity)
	s.unbind(id)
	s.bind(player, id)
	return nil
}

// bind makes an entity a player's, if it is there.
func (s *Entities) bind(p *game.Player, id world.ID) {
	p.Entity = 0
	if s.world.Entity(id) != nil {
		p.Entity, s.playerOf[id] = id, p
	}
}

// unbind makes an entity no player's.
func (s *Entities) unbind(id world.ID) {
	if player := s.playerOf[id]; player != nil {
		player.Entity = 0
		delete(s.playerOf, id)
	}
}
