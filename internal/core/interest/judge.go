package interest

import "github.com/dunlin-net/dunlin/internal/wire/replicate"

// lingerSeconds is how long what has gone out of range is kept, without updates.
const lingerSeconds = 0.25

// judge makes the viewer's sender agree with the rules about one subject.
func (m *Map) judge(v *Viewer, s *Subject, u urgency) {
	s.seenBy.reserve(len(m.viewers))
	switch has, verdict := v.Has(s), m.Rules.verdict(v, s); {
	case !has && verdict == visible:
		m.add(v, s)
	case !has, v.isParked(s): // a player is in sight until it is withdrawn
	case verdict == hidden:
		v.drop(v.watch(s), replicate.Hidden, m.Snapshot)
	case verdict == outOfRange:
		v.linger(v.watch(s), m.Snapshot+1+uint64(lingerSeconds*float64(m.World.Schema.SendRate)), m.Snapshot)
	case u == changed || len(v.leaving) > 0:
		w, view := v.watch(s), m.Rules.view(v, s)
		v.linger(w, 0, m.Snapshot)
		if view.To != w.entry.View().To {
			v.logSight(w, m.Snapshot)
		}
		w.entry.SetView(view, m.Snapshot)
		v.follow(w, m.Snapshot)
		m.groups.describe(v, s)
	}
}

func (m *Map) add(v *Viewer, s *Subject) {
	v.add(s, m.Rules.view(v, s), m.Snapshot)
	m.groups.describe(v, s)
}

// followEye judges the subjects that have come into or gone out of the viewer's range
// since it last looked.
func (m *Map) followEye(v *Viewer) {
	m.scan(v)
	if m.grid.enter(v) {
		m.scan(v)
	}
}

func (m *Map) scan(v *Viewer) {
	from, to := v.eye.judged, v.eye.at
	for _, c := range v.eye.cells {
		for i := range c.marks {
			l := &c.marks[i]
			if was, now := squaredDistance(l.at, from), squaredDistance(l.at, to); m.grid.crossed(was, now) && m.grid.matters(was, now, v.Has(l.subject)) {
				m.judgeWithParents(v, l.subject)
			}
		}
	}
}

// followSubject judges a subject for the viewers whose range it has entered or left, and
// files it at its new position.
func (m *Map) followSubject(s *Subject) {
	before := s.cell
	from, to := before.marks[s.mark].at, s.spot.judged
	meet := func(c *cell) {
		for _, i := range c.viewers {
			was, now := squaredDistance(from, m.eyes[i]), squaredDistance(to, m.eyes[i])
			if m.grid.crossed(was, now) && m.grid.matters(was, now, s.seenBy.has(int(i))) {
				m.judgeWithParents(m.viewers[i], s)
			}
		}
	}
	meet(before)
	left := before.key
	m.grid.file(s)
	if s.cell.key != left {
		meet(s.cell)
	}
}

// judgeWithParents is given the subject, since one that has just left the world is still
// in its cell, and its entity no longer leads to it.
func (m *Map) judgeWithParents(v *Viewer, s *Subject) {
	m.judge(v, s, moved)
	for e := m.World.Entity(s.Entity.Parent); e != nil && m.grid.firstForParent(v, e.ID, m.Snapshot); e = m.World.Entity(e.Parent) {
		m.judge(v, m.Subject(e), moved)
	}
}
