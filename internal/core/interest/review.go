package interest

import "github.com/dunlin-net/dunlin/internal/wire/replicate"

// Review brings one viewer's sender up to date between sends, for a viewer who will
// not be there for the next.
func (m *Map) Review(v *Viewer) {
	m.aim(v)
	if m.Rules.reach != 0 {
		m.eachSubject(m.noteMove) // which would otherwise wait for the next send
	}
	m.eachPlayer(v.unpark) // one may have changed since the last send
	m.eachSubject(func(s *Subject) { m.judge(v, s, changed) })
	// Drop the subjects that linger out of range, or the client would keep their stale state
	// for good.
	for _, d := range v.leaving {
		if v.Has(d.subject) && v.watch(d.subject).until != 0 {
			v.drop(v.watch(d.subject), replicate.Hidden, m.Snapshot)
		}
	}
}

func (m *Map) noteMove(s *Subject) {
	m.locate(s)
	if s.spot.at != s.spot.judged {
		s.spot.judged = s.spot.at
		m.mark(s, moved)
	}
}

// Had reports whether a viewer that has been removed had a subject in range at the time.
func (v *watchlist) Had(s *Subject) bool {
	i, ok := v.places[s]
	return ok && v.watches[i].until == 0
}
