// Package interest decides which entities each client sees, how much of each,
// and what goes first when not everything fits. It works from changes, so an
// entity and a viewer that both stand still cost no time. It knows nothing of
// packets.
package interest

import (
	"iter"
	"slices"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// A Map keeps what each viewer in one room has been shown in line with the rules.
type Map struct {
	World    *world.World
	Snapshot uint64 // the coming one
	Rules    Rules
	subjects

	viewers []*Viewer   // by index; nil where one has left
	eyes    []geom.Vec3 // where each of those has looked from in this update, together for scanning
	grid    grid        // used only if there is a range
	groups  groupNumbers
	sharing sharing
}

// New returns the map of a world, whose entities the caller must Track.
func New(w *world.World) *Map {
	m := &Map{World: w, subjects: subjects{world: w}, groups: newGroupNumbers(w)}
	m.Rules = Rules{
		world: w, subjects: &m.subjects,
		filters:    make([]func(*Viewer, *world.Entity) bool, len(w.Tables)),
		Priorities: make([]func(*Viewer, *world.Entity) float64, len(w.Tables)),
	}
	m.sharing = newSharing(w, &m.subjects, &m.Rules)
	return m
}

// ViewersOf yields the viewers that have been shown a subject.
func (m *Map) ViewersOf(s *Subject) iter.Seq[*Viewer] {
	return func(yield func(*Viewer) bool) {
		for index := range s.seenBy.all {
			if !yield(m.viewers[index]) {
				return
			}
		}
	}
}

// A spot is where a subject or a viewer is, and where it was when last judged.
type spot struct {
	at, judged geom.Vec3
	placed     bool
	snapshot   uint64 // when it was judged
}

// What moves is judged again when it has gone this share of the range, or after
// this many snapshots.
const (
	strayShare     = 0.05
	straySnapshots = 8
)

func (m *Map) strayed(s *spot) bool {
	if s.at == s.judged {
		return false
	}
	return m.Snapshot >= s.snapshot+straySnapshots || !within(s.at, s.judged, m.Rules.reach*strayShare)
}

func within(a, b geom.Vec3, distance float64) bool { return squaredDistance(a, b) <= distance*distance }

func squaredDistance(a, b geom.Vec3) float64 {
	d := a.Sub(b)
	return d.Dot(d)
}

// SetRange limits sight to a distance, or lifts the limit if that is 0.
func (m *Map) SetRange(reach float64) {
	m.Rules.reach, m.grid = reach, newGrid(reach)
	for _, s := range m.due { // eachSubject misses those that have left the world
		s.cell = nil
	}
	m.eachSubject(func(s *Subject) {
		s.cell = nil
		m.Changed(s)
	})
	for _, v := range m.viewers {
		if v != nil {
			v.Stale, v.eye.cells = true, nil
		}
	}
}

// SetFilter sets or removes the filter of a type.
func (m *Map) SetFilter(t *world.Table, filter func(*Viewer, *world.Entity) bool) {
	m.Rules.filters[t.Index] = filter
	m.eachSubject(m.Changed)
}

// Locate notes where a subject with no parent is now, and reports whether Follow has any more
// to do. It touches nothing else, so several workers may call it at once.
func (m *Map) Locate(s *Subject) (follow bool) {
	if m.Rules.reach == 0 {
		return false
	}
	m.locate(s)
	return s.Entity.FirstChild != nil || m.strayed(&s.spot)
}

// Follow notes where a subject and its children are now. Until it reports that all
// have been judged there, it must be called in every snapshot, even if they rest.
func (m *Map) Follow(s *Subject) (judged bool) {
	if m.Rules.reach == 0 {
		return true
	}
	m.locate(s)
	if m.strayed(&s.spot) {
		m.mark(s, moved)
	}
	judged = s.spot.at == s.spot.judged
	for child := s.Entity.FirstChild; child != nil; child = child.NextSibling {
		if !m.World.IsAwake(child) { // the caller follows awake children itself
			judged = m.Follow(m.Subject(child)) && judged
		}
	}
	return judged
}

// Withdraw takes a subject from all who see it.
func (m *Map) Withdraw(s *Subject, fate replicate.Fate) {
	for v := range m.ViewersOf(s) {
		v.drop(v.watch(s), fate, m.Snapshot)
	}
	m.mark(s, doubtful)
}

// Update brings every viewer's sender up to date, before the snapshot is sent.
func (m *Map) Update() {
	m.passOnChanges()
	for i, filter := range m.Rules.filters {
		for c := m.World.Tables[i].Entities.Cursor(); filter != nil && c.Next(); {
			m.mark(m.Subject(c.Entity), doubtful)
		}
	}
	for _, s := range m.due {
		if s.due != moved { // else Follow has
			m.locate(s)
		}
		s.spot.judged, s.spot.snapshot = s.spot.at, m.Snapshot
	}
	for _, v := range m.viewers {
		if v != nil {
			m.look(v)
			m.eyes[v.index] = v.eye.at
		}
	}
	for _, s := range m.due {
		m.review(s)
		s.due = settled
	}
	for _, v := range m.viewers {
		if v != nil {
			v.expire(m.Snapshot)
			m.sharing.update(v, m.Snapshot)
			v.forgetSights(m.Snapshot)
		}
	}
	m.parkPlayers()
	clear(m.due)
	m.due = m.due[:0]
}

// review judges a subject that is due, for the viewers whom that may concern.
func (m *Map) review(s *Subject) {
	switch {
	case m.Rules.reach == 0 || !s.spot.placed || s.Entity.Fate != replicate.Present:
		m.grid.unfile(s)
	case s.due == moved && s.cell != nil:
		m.followSubject(s)
		return
	default:
		m.grid.file(s)
	}
	for _, v := range m.viewers {
		if v != nil {
			m.judge(v, s, s.due)
		}
	}
}

// look judges again the subjects that the viewer's own movement or changes affect.
func (m *Map) look(v *Viewer) {
	m.aim(v)
	switch {
	case v.Stale:
		v.Stale = false
		m.eachSubject(func(s *Subject) { m.judge(v, s, changed) })
		if m.Rules.reach != 0 && v.eye.placed {
			m.grid.enter(v)
		}
	case m.Rules.reach == 0:
		return
	case m.strayed(&v.eye.spot):
		m.followEye(v)
	default:
		v.eye.at = v.eye.judged // so that every verdict is made from the same position
		return
	}
	v.eye.judged, v.eye.snapshot = v.eye.at, m.Snapshot
}

// aim moves the viewer's eye. Without a view or an entity it stays where it
// was, so the world does not vanish while a player waits to respawn.
func (m *Map) aim(v *Viewer) {
	from := v.judged()
	at, placed := from.View, from.HasView
	if !placed {
		if e := m.World.Entity(m.World.Roster.Player(from.Player).Entity); e != nil {
			at, placed = m.World.View(world.Newest).Position(e)
		}
	}
	if !placed && from != v {
		at, placed = from.eye.at, from.eye.placed
	}
	if placed {
		v.Stale = v.Stale || !v.eye.placed && m.Rules.reach != 0
		v.eye.at, v.eye.placed = at, true
	}
}

// Entry returns the entry by which a viewer sees a subject as things are now,
// or nil.
func (m *Map) Entry(v *Viewer, s *Subject) *replicate.Entry {
	m.aim(v)
	m.refresh(v, s)
	m.judge(v, s, changed)
	if !v.Has(s) || v.watch(s).until != 0 {
		return nil
	}
	return v.watch(s).entry
}

// refresh has a subject judged by where it is now, and again before the snapshot is sent,
// since things may yet change. It does the same for the children if they can matter, which
// is when the viewer would not see the subject for its own sake.
func (m *Map) refresh(v *Viewer, s *Subject) {
	m.locate(s)
	s.spot.judged = s.spot.at
	m.Changed(s)
	if m.Rules.reach == 0 || s.Entity.FirstChild == nil || m.Rules.ownVerdict(v, s) == visible {
		return
	}
	for child := s.Entity.FirstChild; child != nil; child = child.NextSibling {
		m.refresh(v, m.Subject(child))
	}
}

// Add adds a viewer, of which there may be MaxViewers.
func (m *Map) Add(v *Viewer) {
	v.index = slices.Index(m.viewers, nil)
	if v.index < 0 {
		v.index, m.viewers, m.eyes = len(m.viewers), append(m.viewers, nil), append(m.eyes, geom.Vec3{})
	}
	m.viewers[v.index], v.places, v.Stale = v, map[*Subject]int{}, true
	v.logs = map[*Subject]sightLog{}
	v.Sender.Priority = func(source *replicate.Source) float64 { return m.Rules.priority(v, source.Data.(*Subject)) }
}

// Remove removes a viewer.
func (m *Map) Remove(v *Viewer) {
	for _, w := range v.watches {
		w.subject.seenBy.remove(v.index)
	}
	m.eachPlayer(func(s *Subject) {
		if v.isParked(s) {
			s.parked[v.index] = 0
			s.seenBy.remove(v.index)
		}
	})
	m.grid.leave(v)
	v.Sender.Close()
	m.viewers[v.index] = nil
}

// Forget removes a viewer, and leaves it with only what the rules have set. If it is added
// again, it is shown all as a newcomer is.
func (m *Map) Forget(v *Viewer) {
	m.Remove(v)
	for _, told := range m.groups.told {
		delete(told, v.Player)
	}
	v.Sender, v.Shared, v.watchlist = replicate.Sender{Meter: v.Sender.Meter}, nil, watchlist{}
}
