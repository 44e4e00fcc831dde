package host

import (
	"fmt"
	"math"
	"time"

	"github.com/dunlin-net/dunlin/internal/command"
	"github.com/dunlin-net/dunlin/internal/world"
)

// The time that an owner may be silent before its entities are orphans.
const (
	defaultOwnerTimeout = 5 * time.Second
	minOwnerTimeout     = time.Second
)

// SetOwnerTimeout sets how long an owner may be silent.
func (h *Host) SetOwnerTimeout(d time.Duration) error {
	if d < minOwnerTimeout || d > maxSilence {
		return fmt.Errorf("an owner timeout of %v is out of range; use from %v to %v", d, minOwnerTimeout, maxSilence)
	}
	h.ownerTimeout = d
	return nil
}

// custodyTicks is how often an owner is checked for seeing what it owns.
const custodyTicks = 16

func (s *Session) absent() bool { return s.Ending != nil || s.host.now-s.heard > s.host.ownerTimeout }

// checkCustody applies their policies to the entities that a client cannot keep.
func (s *Session) checkCustody() {
	h := s.host
	if !s.absent() && (uint64(h.World.Tick)+uint64(s.player.ID))%custodyTicks != 0 {
		return
	}
	for c := h.World.Holdings(s.player.ID).Cursor(); c.Next(); {
		if s.absent() || !h.Interest.Keeps(&s.player.Viewer, Subject(c.Entity)) {
			_ = h.World.Rule(c.ID, h.orphan) // each policy has a last resort
		} else if parent := h.World.Entity(c.Parent); parent != nil && parent.Owner != c.Owner && !h.Interest.Entitled(&s.player.Viewer, Subject(parent)) {
			// Or a client could keep anything in sight, by sticking something to it.
			_ = h.World.Rule(c.ID, func(e *world.Entity) error { return h.World.SetParent(e, 0) })
		}
	}
}

func (h *Host) orphan(e *world.Entity) error {
	w := h.World
	if e.Table.Traits&(world.ServerAdopts|world.PlayerAdopts) == 0 {
		return w.Destroy(e)
	}
	heir, nearest := world.PlayerID(0), math.Inf(1)
	for i := 0; i < len(h.sessions) && e.Table.Traits&world.PlayerAdopts != 0; i++ {
		s := h.sessions[i]
		v := &s.player.Viewer
		if d := h.Interest.Distance(v, Subject(e)); d < nearest && !s.absent() && v.Has(Subject(e)) && h.Interest.Keeps(v, Subject(e)) {
			heir, nearest = s.player.ID, d
		}
	}
	if heir == e.Owner || w.SetOwner(e, heir) != nil {
		return w.SetOwner(e, 0)
	}
	return nil
}

// retenure follows a change of owner, or one that the owner did not make.
func (h *Host) retenure(x *entity) {
	e, t := x.Entity, &x.tenure
	if e.Owner != 0 && t.term == e.Term && t.parent != e.Parent {
		e.Term++ // its parent has gone, say
	}
	if t.term == e.Term {
		return
	}
	// The next owner runs the inputs that the state has yet to follow. The state of
	// one that has been at rest is as good for a later tick.
	w := h.World
	behind := min(w.Tick-t.tick, world.Tick(command.MaxLag*float64(w.Schema.TickRate))) + world.Tick(t.lag)
	if t.owner == 0 && e.Queue != nil {
		behind = w.Tick - min(world.Tick(e.Queue.Ran), w.Tick)
	}
	if behind = min(behind, w.Tick, world.Tick(w.Schema.TickRate/2)); e.Owner == 0 {
		w.Resume(e, w.Tick-behind)
		x.Source.Pause = 0
	}
	*t = tenure{owner: e.Owner, term: e.Term, parent: e.Parent, tick: w.Tick, lag: uint16(behind), acked: uint64(w.Tick - behind)}
}
