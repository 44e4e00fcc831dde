package host

import (
	"time"

	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

var errLeft = ending.New(ending.Closed, "the client left")

// leaving is a client's goodbye. Its session ends once all that it sent before has run.
type leaving struct {
	begun bool
	gone  bool          // it has hung up, so nothing more will come
	last  world.Tick    // of its inputs and state
	until time.Duration // when it leaves, whatever is left
}

// heardGoodbye notes that the client leaves after a tick.
func (s *Session) heardGoodbye(last world.Tick, gone bool) {
	l := &s.leaving
	if !l.begun {
		l.begun, l.until = true, s.clock.now+ending.Wait
		s.intake.reliable = fullAllowance // once, so that its seat is free sooner
	}
	l.last, l.gone = max(l.last, last), l.gone || gone
}

// checkLeft ends the session of a client that has said goodbye, if that is due.
func (r *Players) checkLeft(s *Session) {
	if l := &s.leaving; l.begun && (r.clock.now >= l.until || s.intake.reliable.left() && r.ranLastTick(s)) {
		s.end(errLeft)
	}
}

// ranLastTick reports whether the room has got to a leaving client's last state and inputs.
// A client runs ahead of its room, and a pawn may be behind it.
func (r *Players) ranLastTick(s *Session) bool {
	w, last := r.world, s.leaving.last
	if w.Tick < last || w.Tick > last+w.Schema.MaxLag() {
		return w.Tick > last
	}
	for _, e := range w.Control.Of(s.player.ID) {
		if e.Queue == nil || e.Owner == s.player.ID {
			continue
		}
		ran, wanted := e.Queue.Ran, uint64(last)
		if e.Owner != world.Server {
			ran = r.entities.column.Of(e).ownership.acked // its owner runs them
		}
		if s.leaving.gone {
			wanted = min(wanted, e.Queue.Newest)
		}
		if ran < wanted {
			return false
		}
	}
	return true
}
