package interest

import (
	"slices"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// A Viewer is a client's state in the map.
type Viewer struct {
	Player  world.PlayerID
	Groups  []string
	Loading bool // it is loading a scene
	View    geom.Vec3
	HasView bool // if false, it looks from its player's entity
	Stale   bool // set after a change to its groups, team or Loading

	// Shared lists what it predicts besides its own pawns, in the order of their IDs.
	Shared  []Shared
	Follows *Viewer // if it is a spectator; set by Map.Spectate

	// SendGroupSet tells the client the members of a set of groups, or with none, to forget it.
	SendGroupSet func(set world.Groups, members []world.Groups)

	eye eye
	watchlist

	Sender replicate.Sender // it is large, and comes last so that the rest lies together
}

// An eye is where a viewer looks from, and the cells of the grid that it can see into.
type eye struct {
	spot
	centre key // the middle one of its cells
	cells  []*cell
}

// Place returns a number by which viewers sort next to those who see what they do. It runs
// through the grid in strips that are as wide as a view. It is 0 in a room without a range.
func (v *Viewer) Place() uint64 {
	if len(v.eye.cells) == 0 {
		return 0
	}
	along := func(axis int) uint64 { return uint64(uint16(v.eye.centre[axis] + 1<<15)) }
	return along(0)/3<<48 | along(2)<<32 | along(0)<<16 | along(1)
}

// A watchlist is the subjects that a viewer has, and what it lately had of them.
type watchlist struct {
	index   int // the viewer's bit in each subject's seenBy
	watches []watch
	places  map[*Subject]int      // each subject's index in watches
	leaving []departure           // in order of time; some have come back since
	logs    map[*Subject]sightLog // for the subjects whose sight has changed recently

	oversized bool // watches have been parked since it was last shrunk
}

// A departure is a subject that went out of range, and the snapshot at which it goes.
type departure struct {
	subject *Subject
	until   uint64
}

// A watch is one subject that a viewer has.
type watch struct {
	subject *Subject
	entry   *replicate.Entry
	owned   bool
	shared  bool         // it is in the viewer's Shared
	groups  world.Groups // the entity's groups when it was last sent as owned
	term    uint64       // its term at that time
	since   uint64       // the snapshot from which its sight has been as it is
	until   uint64       // if it is out of range, the snapshot at which it goes
}

// Has reports whether the viewer has been shown a subject.
func (v *watchlist) Has(s *Subject) bool { return s.seenBy.has(v.index) }

// watch returns the watch of a subject that the viewer has. It is good until the next call.
func (v *Viewer) watch(s *Subject) *watch {
	v.unpark(s)
	return &v.watches[v.places[s]]
}

func (v *Viewer) add(s *Subject, view replicate.View, snapshot uint64) {
	entry := v.Sender.Show(&s.Source, view, snapshot)
	if entry == nil {
		v.Stale = true // try again when removals have freed some slots
		return
	}
	s.seenBy.add(v.index)
	v.places[s], v.watches = len(v.watches), append(v.watches, watch{subject: s, entry: entry, since: snapshot})
	v.leaving = slices.Grow(v.leaving, max(cap(v.watches)/2-len(v.leaving), 0))
	v.follow(&v.watches[len(v.watches)-1], snapshot)
}

func (v *watchlist) drop(w *watch, fate replicate.Fate, snapshot uint64) {
	if w.until != 0 {
		fate = replicate.Hidden // the viewer must not learn what happened to it out of range
	}
	v.logSight(w, snapshot)
	v.linger(w, 0, snapshot)
	w.entry.Remove(fate, snapshot)
	w.subject.seenBy.remove(v.index)
	v.unwatch(w)
}

func (v *watchlist) unwatch(w *watch) {
	s, last := w.subject, &v.watches[len(v.watches)-1]
	v.places[last.subject] = v.places[s]
	delete(v.places, s)
	*w, *last = *last, watch{}
	v.watches = v.watches[:len(v.watches)-1]
}

// linger keeps a subject, without updates, from one snapshot until another. If until
// is 0, they resume.
func (v *watchlist) linger(w *watch, until, snapshot uint64) {
	if (w.until == 0) == (until == 0) {
		return
	}
	v.logSight(w, snapshot)
	w.until = until
	if until != 0 {
		v.leaving = append(v.leaving, departure{w.subject, until})
	}
	w.entry.Mute(until != 0)
}

func (v *Viewer) expire(snapshot uint64) {
	n := 0
	for ; n < len(v.leaving) && v.leaving[n].until <= snapshot; n++ {
		if d := v.leaving[n]; v.Has(d.subject) && v.watch(d.subject).until == d.until {
			v.drop(v.watch(d.subject), replicate.Hidden, snapshot)
		}
	}
	v.leaving = slices.Delete(v.leaving, 0, n)
}
