package guest

import (
	"iter"
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// replicas joins the tracks that arrive to entities, and removes those that have ended.
//
// A track is one spell of an entity in this client's sight, so an entity that comes back,
// or whose room has moved, has a second. Until the first has been drawn to its end, the
// second waits.
type replicas struct {
	world     *world.World
	column    *world.Column[replica]
	inbox     *inbox
	modes     *modes
	presenter *presenter
	paths     *paths

	waiting []*replicate.Track
	// syncing is set from the start of a later run until what that has not sent is swept.
	syncing bool
	synced  *syncPoint // from the server's word that it has sent all, until that sweep
}

// A syncPoint is the snapshot, and the last reliable message, by which a new run had sent all anew.
type syncPoint struct{ snapshot, message uint64 }

// waits marks a track that is among those that wait.
type waits struct{}

func (s *replicas) of(e *world.Entity) *replica { return s.column.Of(e) }

func (s *replicas) byID(id world.ID) *replica {
	if e := s.world.Entity(id); e != nil {
		return s.column.Of(e)
	}
	return nil
}

func (s *replicas) all() iter.Seq[*replica] {
	return func(yield func(*replica) bool) {
		for e := range s.world.All() {
			if !yield(s.column.Of(e)) {
				return
			}
		}
	}
}

// absorb takes in a track that has new samples.
func (s *replicas) absorb(t *replicate.Track) {
	switch r := t.Data.(type) {
	case *replica:
		if r.track == t && !r.Gone() {
			s.refresh(r)
		}
	case nil:
		if !s.isEcho(t) && !s.place(t) {
			t.Data = waits{}
			s.waiting = append(s.waiting, t)
		}
	}
}

// isEcho reports whether a track is of an entity that came and went in the last run,
// which had yet to hear that this client knew.
func (s *replicas) isEcho(t *replicate.Track) bool {
	if !s.syncing || t.Fate == replicate.Present || t.After > s.inbox.ran {
		return false
	}
	if s.synced != nil && t.GoneAt > s.synced.snapshot {
		return false
	}
	r := s.byID(world.ID(t.ID))
	return r == nil || !r.provisional()
}

// place gives a track a replica, and reports whether it could.
func (s *replicas) place(t *replicate.Track) bool {
	r := s.byID(world.ID(t.ID))
	switch {
	case r == nil:
		s.add(t)
	case r.Table.Shape != t.Shape:
		return false
	case r.provisional(), t.Fate != replicate.Present && isEarlier(t, r.track):
		s.merge(r, t)
	case s.ended(r) && (r.FirstChild != nil || s.inbox.ran < r.keepUntilMessage):
		// It is back before its children, or events, have let it go. So it simply stays.
		s.merge(r, t)
	default:
		return false
	}
	return true
}

func isEarlier(t, than *replicate.Track) bool {
	return len(than.Samples) > 0 && t.Newest().Snapshot <= than.Newest().Snapshot
}

func (s *replicas) add(t *replicate.Track) {
	table := s.world.Tables[t.Shape.Index]
	e := &world.Entity{ID: world.ID(t.ID), Table: table, Meta: s.modes.metaOf(table, t.Newest()), State: table.Binding.New()}
	r := &replica{Entity: e, track: t}
	t.Data = r
	if table.IsRoster() {
		s.world.StoreSample(e, e.State, t.Newest()) // the roster files it by the player's ID
	}
	s.insert(r)
	s.refresh(r)
}

// addSpawned gives a replica to an entity that game code has spawned.
func (s *replicas) addSpawned(e *world.Entity) *replica {
	r := &replica{Entity: e, standing: spawned, track: &replicate.Track{ID: uint64(e.ID), Shape: e.Table.Shape}, look: look{to: schema.Owner}}
	s.column.Set(e, r)
	s.modes.change(r, owned, e.Meta)
	return r
}

func (s *replicas) insert(r *replica) {
	s.world.Add(r.Entity)
	s.column.Set(r.Entity, r)
}

// merge joins a track to a replica that has another. The later of the two is drawn from
// then on.
func (s *replicas) merge(r *replica, t *replicate.Track) {
	t.Data = r
	firstWord := r.standing == launched || r.outdated && t.Fate == replicate.Present
	switch {
	case firstWord || !isEarlier(t, r.track):
		s.presenter.restart(r, r.provisional())
		if r.standing == launched {
			r.prediction.Forget()
		}
		r.track, r.newest, r.outdated = t, 0, false
		r.standing, r.launch = sent, launch{}
	case r.outdated:
		// The new run sends the removal that the last one owed, with an older sample.
		r.track.Fate, r.track.GoneAt, r.track.After = t.Fate, t.GoneAt, max(t.After, r.track.After)
	default:
		// The replica hears the events of the earlier track.
		r.keepUntilMessage = max(r.keepUntilMessage, t.After)
		return
	}
	s.refresh(r)
}

// refresh follows a change to a replica's track.
func (s *replicas) refresh(r *replica) {
	if s.presenter.gliders.extend(r) {
		return
	}
	s.presenter.revise(r)
	if sample := r.track.Newest(); sample.Snapshot != r.newest {
		r.newest = sample.Snapshot
		s.modes.learn(r, sample)
	}
}

// placeWaiting places the tracks that no longer have to wait, and predicts the replicas that
// were waiting for a place in the set.
func (s *replicas) placeWaiting() {
	s.waiting = slices.DeleteFunc(s.waiting, s.place)
	if !s.modes.takeVacancy() {
		return
	}
	for r := range s.all() {
		if s.modes.predictIfWanted(r) {
			s.presenter.activate(r)
		}
	}
}

// returns reports whether a track of an entity waits, and no message has to run before its turn.
func (s *replicas) returns(id world.ID) bool {
	r := s.byID(id)
	return slices.ContainsFunc(s.waiting, func(t *replicate.Track) bool {
		return world.ID(t.ID) == id && (r == nil || r.Table.Shape == t.Shape && s.inbox.ran >= r.track.After)
	})
}

// ended reports whether a replica's removal is due, and its own events have run. What
// is owned or predicted is drawn in the present, and goes at once.
func (s *replicas) ended(r *replica) bool {
	return r.withdrawn() && (r.mode != proxy || s.paths.reachedEnd(r)) && s.inbox.ran >= r.track.After
}

// removeEnded removes the replicas whose time is up, children first. Unless the frame's
// events have run, it spares those that an unreliable one is about.
func (s *replicas) removeEnded(eventsHaveRun bool) {
	for again := true; again; {
		again = false
		for _, r := range s.presenter.changing() {
			if r.Gone() || !s.ended(r) || s.inbox.ran < r.keepUntilMessage || r.FirstChild != nil {
				continue
			}
			if eventsHaveRun || !s.inbox.hasLooseAbout(r.ID) {
				s.presenter.draw(r) // its last state may be its only one
				again = again || r.Drawn.Parent != 0
				s.remove(r, r.track.Fate)
			}
		}
	}
}

func (s *replicas) remove(r *replica, fate replicate.Fate) {
	s.presenter.gliders.stop(r)
	s.modes.change(r, removed, r.Meta)
	s.column.Set(r.Entity, nil)
	s.world.Remove(r.Entity, fate)
}

// withdraw ends a replica that the server will send no removal of, once the messages
// that have come so far have run.
func (s *replicas) withdraw(r *replica) { s.withdrawAfter(r, s.inbox.added) }

func (s *replicas) withdrawAfter(r *replica, message uint64) {
	r.track.After = message
	if !r.withdrawn() {
		r.track.Fate = replicate.Destroyed
	}
	s.presenter.activate(r)
}

// outdate marks every track as that of an earlier run. Events may wait for any track of
// an entity, so first those that wait are merged with it.
func (s *replicas) outdate() {
	for _, t := range s.waiting {
		if r := s.byID(world.ID(t.ID)); r == nil {
			s.add(t)
		} else if r.Table.Shape == t.Shape {
			s.merge(r, t)
		}
	}
	s.waiting, s.syncing = nil, true
	for r := range s.all() {
		r.outdated = r.outdated || r.standing != spawned
	}
}

// keepForMessages keeps every replica until the messages that have come so far have run.
// A new run cannot tell which entities the last one's events are about.
func (s *replicas) keepForMessages() {
	for r := range s.all() {
		r.keepUntilMessage = s.inbox.added
	}
}

// outdateSpawns gives up on the spawns that a room which has crashed never answered.
func (s *replicas) outdateSpawns() {
	for r := range s.all() {
		r.outdated = r.outdated || r.standing == spawned
	}
}

// noteSynced takes the server's word that the new run has sent all by a snapshot.
func (s *replicas) noteSynced(snapshot uint64) { s.synced = &syncPoint{snapshot, s.inbox.added} }

// sweepIfSynced withdraws what the new run has not sent, and reports whether it was time to.
func (s *replicas) sweepIfSynced() bool {
	if s.synced == nil {
		return false
	}
	for r := range s.all() {
		if r.outdated && r.standing != launched {
			s.withdrawAfter(r, s.synced.message)
		}
	}
	s.syncing, s.synced = false, nil
	return true
}

// weight returns about how many bytes the tracks take.
func (s *replicas) weight() (bytes int) {
	for r := range s.all() {
		bytes += r.track.Weight()
	}
	for _, t := range s.waiting {
		bytes += t.Weight()
	}
	return bytes
}
