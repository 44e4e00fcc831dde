package interest

import (
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// edgeMargin is how much further out what is seen stays in sight, so that nothing flickers
// at the edge.
const edgeMargin = 1.1

// Rules say whether a viewer should see a subject, how much of it, and how urgently. They
// tell nobody.
type Rules struct {
	world    *world.World
	subjects *subjects
	reach    float64 // 0 for no limit

	// These are indexed by type, and nil where the game has set none.
	filters    []func(*Viewer, *world.Entity) bool
	Priorities []func(*Viewer, *world.Entity) float64
}

// A verdict is whether a viewer should see a subject.
type verdict uint8

const (
	hidden verdict = iota
	outOfRange
	visible
)

func (r *Rules) verdict(v *Viewer, s *Subject) verdict {
	e := s.Entity
	if e.Fate != replicate.Present {
		return hidden
	}
	if e.Table.IsRoster() || v.holds(e) || v.Follows != nil && !v.Loading && v.Follows.holds(e) {
		return visible
	}
	best := r.ownVerdict(v, s)
	for child := e.FirstChild; child != nil && best != visible; child = child.NextSibling {
		best = max(best, r.verdict(v, r.subjects.Subject(child)))
	}
	return best
}

// ownVerdict judges a subject apart from its children.
func (r *Rules) ownVerdict(v *Viewer, s *Subject) verdict {
	e, has := s.Entity, v.Has(s)
	traits := e.Table.Traits
	switch {
	case v.Loading && traits&game.AlwaysReplicate == 0 && (!has || traits&game.Persistent == 0),
		e.Flags&world.Frozen != 0 && traits&game.ProxyWhenFrozen == 0 && !has,
		len(s.Groups) > 0 && !slices.ContainsFunc(s.Groups, v.judged().InGroup):
		return hidden
	}
	verdict := visible
	if r.reach != 0 && s.spot.placed && traits&game.AlwaysRelevant == 0 {
		reach := r.reach
		if has {
			reach *= edgeMargin
		}
		if !v.eye.placed || !within(s.spot.judged, v.eye.at, reach) {
			verdict = outOfRange
		}
	}
	if filter := r.filters[e.Table.Index]; filter != nil && (has || verdict == visible) && !filter(v.judged(), e) {
		return hidden
	}
	return verdict
}

func (v *Viewer) holds(e *world.Entity) bool { return e.ControlledBy(v.Player) || e.Owner == v.Player }

// InGroup reports whether the viewer is in a group.
func (v *Viewer) InGroup(group string) bool { return slices.Contains(v.Groups, group) }

// view returns how much of a subject the viewer is sent. Which fields follows from who
// the viewer is to it, and how precisely from whether the viewer predicts it.
func (r *Rules) view(v *Viewer, s *Subject) replicate.View {
	e := s.Entity
	if e.Owner == v.Player {
		return e.OwnersView()
	}
	return replicate.View{To: r.audience(v, s), Exact: v.Predicts(s)}
}

func (r *Rules) audience(v *Viewer, s *Subject) schema.Audience {
	e, team := s.Entity, s.Team
	if e.ControlledBy(v.Player) || e.ControlledBy(v.judged().Player) {
		return schema.Controller
	}
	if team == 0 && e.Controller != 0 {
		team = r.world.Roster.Player(e.Controller).Team
	}
	if team != 0 && team == r.world.Roster.Player(v.judged().Player).Team {
		return schema.Team
	}
	return schema.All
}

const (
	// ownPriority is that of players, and of what the viewer controls.
	ownPriority = 100
	// halfPriorityAt is the distance at which priority halves, in a room
	// without a range. With one, it is a quarter of that.
	halfPriorityAt = 16
)

// GamePrioritizes reports whether a priority may come from game code. The others only read,
// so several workers may ask for them at once.
func (r *Rules) GamePrioritizes() bool {
	return slices.ContainsFunc(r.Priorities, func(f func(*Viewer, *world.Entity) float64) bool { return f != nil })
}

func (r *Rules) priority(v *Viewer, s *Subject) float64 {
	e := s.Entity
	if f := r.Priorities[e.Table.Index]; f != nil {
		if p := f(v.judged(), e); p > 0.001 {
			return min(p, 1000)
		}
		return 0.001 // so that nothing starves
	}
	if e.Table.IsRoster() || e.ControlledBy(v.Player) || e.ControlledBy(v.judged().Player) {
		return ownPriority
	}
	half, at, placed := r.reach/4, s.spot.at, s.spot.placed
	if half == 0 {
		half = halfPriorityAt
		if e.Flags&world.Frozen == 0 || e.Parent != 0 { // a frozen entity with no parent has not moved
			at, placed = r.world.View(world.Newest).Position(e)
		}
	}
	if !placed || !v.eye.placed {
		return e.Table.Priority
	}
	return e.Table.Priority * max(1/(1+at.Sub(v.eye.at).Len()/half), 0.001)
}
