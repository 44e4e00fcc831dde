package server

import (
	"time"

	"github.com/dunlin-net/dunlin/internal/core/world"
)

// Keep adds a value of the rules' own to the room's checkpoints, under a name. It
// takes a pointer, and saves exactly what that leads to, with its unexported fields.
// In a restored room it sets the value at once, so call it from Config.Rules.
//
// It refuses a type that holds an interface, a function or a channel, and names the
// field. Tag a field `json:"-"` to leave it out. A mutex is left out too.
//
// NaN is kept, and nil apart from empty. Pointers and maps that are shared, or form a
// cycle, are so again within one kept value; slices that overlap become copies. A type that
// writes and reads its own gob, binary, JSON or text, such as time.Time, is saved by the
// first of those. If that fails, checkpoints hold the value's last good copy, and a warning
// names it.
func (r *Room) Keep(name string, pointer any) error { return r.host().Kept.Add(name, pointer) }

// A Restore says how a room came back.
type Restore struct {
	// Crashed is false if the room was saved as it stopped, and lost nothing.
	// Otherwise what happened after its checkpoint is undone, and its tick has
	// moved on by the time since.
	Crashed bool
	Since   time.Duration // from that checkpoint until now, after a crash

	// Slept is how long a lasting room was asleep, and 0 if it was not. Its tick has not
	// moved meanwhile.
	Slept time.Duration
}

// OnRestore calls f, in place of OnStart, when the room has been restored from a
// checkpoint. Its players and entities are there, and OnSpawn has heard of each.
// OnJoin does not run for those players again.
func (r *Room) OnRestore(f func(Restore)) {
	s := r.world().Notices.Scope
	world.AddHook(s, &r.host().Hooks.Restore, func(lost, slept time.Duration) {
		if s.Live() {
			f(Restore{lost > 0, lost, slept})
		}
	})
}
