package interest

import "slices"

// Every viewer has every player, so in a large room those pairs outnumber all others. Most
// stand still for minutes. Such a pair is parked: it gives up its watch and its entry, and
// is only its slot until the player changes or leaves.
const (
	parkAbove = 64 // players; fewer are not worth allocating for at each change
	parkEvery = 16 // snapshots
)

// isParked reports whether the viewer has a subject, but no watch of it.
func (v *watchlist) isParked(s *Subject) bool {
	return v.index < len(s.parked) && s.parked[v.index] != 0
}

// eachPlayer calls f with the subject of each player.
func (m *Map) eachPlayer(f func(*Subject)) {
	for c := m.World.Roster.Table.Entities.Cursor(); c.Next(); {
		f(m.Subject(c.Entity))
	}
}

// parkPlayers parks the pairs that have been at rest for long enough.
func (m *Map) parkPlayers() {
	if m.Snapshot%parkEvery != 0 || m.World.Roster.Len() <= parkAbove {
		return
	}
	m.eachPlayer(func(s *Subject) {
		for i := 0; i < len(m.viewers) && s.Source.Sleepers() > 0; i++ {
			if v := m.viewers[i]; v != nil && v.Has(s) && !v.isParked(s) {
				m.park(v, s)
			}
		}
	})
	for _, v := range m.viewers {
		if v != nil && v.oversized {
			v.shrink()
		}
	}
}

func (m *Map) park(v *Viewer, s *Subject) {
	w := v.watch(s)
	slot, ok := w.entry.Park(m.Snapshot)
	if !ok {
		return
	}
	if len(s.parked) <= v.index {
		s.parked = append(s.parked, make([]uint16, len(m.viewers)-len(s.parked))...)
		s.Source.Rouse = func() { m.rouse(s) }
	}
	s.parked[v.index] = slot + 1
	v.unwatch(w)
	v.oversized = true
}

func (v *Viewer) unpark(s *Subject) {
	if v.isParked(s) {
		entry := v.Sender.Unpark(&s.Source, s.parked[v.index]-1)
		s.parked[v.index] = 0
		v.places[s], v.watches = len(v.watches), append(v.watches, watch{subject: s, entry: entry})
	}
}

// rouse unparks a subject for every viewer.
func (m *Map) rouse(s *Subject) {
	for v := range m.ViewersOf(s) {
		v.unpark(s)
	}
}

// shrink gives back the memory of the watches that have been parked, if that is most of it.
func (v *watchlist) shrink() {
	v.oversized = false
	room := len(v.watches)*3/2 + parkAbove
	if cap(v.watches) <= room*3/2 {
		return
	}
	v.watches = append(make([]watch, 0, room), v.watches...)
	v.leaving = slices.Grow(append([]departure(nil), v.leaving...), room/2)
	v.places = make(map[*Subject]int, len(v.watches))
	for i := range v.watches {
		v.places[v.watches[i].subject] = i
	}
}
