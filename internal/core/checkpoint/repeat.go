package checkpoint

import (
	"maps"
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/tree"
	"github.com/dunlin-net/dunlin/internal/core/world"
)

// A purpose is how a timer is recognized: by its value, and the entity whose callback started
// it. One that a handler has started again has no such entity.
type purpose struct {
	table *world.EventTable
	about world.ID
	value string
}

// repeats matches the timers that a restored room's callbacks start to those that it has.
type repeats struct {
	timers    *world.Timers
	forms     map[*world.EventTable]*tree.Form
	unclaimed map[purpose][]uint64 // oldest first
	byEntity  map[purpose][]uint64 // likewise but whatever their values; some are claimed since
	claimed   map[uint64]bool
}

// RepeatsIn returns a function for Timers.Repeats, for a world that has the restored timers.
// The callbacks of a restored entity have run before, so they start nothing. They are given
// the timer that they started then, or else an ID that is spent, as if that had fired.
func (r *Room) RepeatsIn(w *world.World) func(*world.Timer) (uint64, bool) {
	all := repeats{&w.Timers, map[*world.EventTable]*tree.Form{}, map[purpose][]uint64{}, map[purpose][]uint64{}, map[uint64]bool{}}
	for _, id := range slices.Sorted(maps.Keys(w.Timers.ByID)) {
		if t := w.Timers.ByID[id]; t.Table != nil {
			exact, loose := all.purposeOf(t), purpose{table: t.Table, about: t.About}
			all.unclaimed[exact] = append(all.unclaimed[exact], id)
			all.byEntity[loose] = append(all.byEntity[loose], id)
		}
	}
	return func(t *world.Timer) (uint64, bool) {
		if t.About == 0 || t.About > r.World.LastID {
			return 0, false
		}
		return all.match(t), true
	}
}

func (r *repeats) purposeOf(t *world.Timer) purpose {
	if r.forms[t.Table] == nil {
		r.forms[t.Table] = tree.OfField(t.Table.Field)
	}
	text, _ := capture(r.forms[t.Table], t.Value).MarshalText() // it cannot fail
	return purpose{t.Table, t.About, string(text)}
}

// match returns the ID of the timer that a new one repeats, or else its own.
func (r *repeats) match(t *world.Timer) uint64 {
	exact := r.purposeOf(t)
	// An entity may have started several of a type, of which some have fired or been canceled.
	for r.unclaimed[exact] != nil && r.timers.ByID[r.unclaimed[exact][0]] == nil {
		r.takeOldest(exact)
	}
	for _, p := range [...]purpose{exact, {table: t.Table, value: exact.value}} {
		if r.unclaimed[p] != nil {
			id := r.takeOldest(p)
			r.claimed[id] = true
			return id
		}
	}
	loose := purpose{table: t.Table, about: t.About}
	for ids := r.byEntity[loose]; len(ids) > 0; ids = ids[1:] {
		if !r.claimed[ids[0]] {
			return ids[0] // it is a guess, and a later call may match it exactly
		}
		r.byEntity[loose] = ids[1:]
	}
	return t.ID
}

func (r *repeats) takeOldest(p purpose) uint64 {
	ids := r.unclaimed[p]
	r.unclaimed[p] = ids[1:]
	if len(ids) == 1 {
		delete(r.unclaimed, p)
	}
	return ids[0]
}
