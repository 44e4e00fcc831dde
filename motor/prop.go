package motor

import (
	"fmt"
	"slices"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
)

const (
	// napEvery is how many ticks pass between a prop's chances to fall asleep. Each
	// sleep and waking is sent, so a prop that is nudged all the time should not do either often.
	napEvery = 16

	// leaning is the widest gap across which one body may be holding up another.
	leaning = 0.02

	// usualReach is the distance between centres at which a player predicts a prop.
	usualReach = 6
)

// Prop declares T, which embeds a [Marble], as a pawn that nobody controls: a crate or a ball.
// Players within 6 m of it predict it, unless [dunlin.PredictNear] or [Lend] gives another reach.
//
// Within 16 ticks of coming to rest it is frozen, and costs no time and no bytes. It wakes when:
//
//   - it is shoved;
//   - a body that it touches moves, loses its shape, changes its layers, or is destroyed or detached;
//   - a platform reaches it or moves from under it;
//   - it changes owner;
//   - its groups change, or those of a body that it touches;
//   - the room is provided another level, or is restored.
//
// A client predicts the first three, where the cause is a platform, or a walker or marble that it
// predicts. As with any frozen entity, an edit waits for [dunlin.World.Thaw]. While it has no Shape
// it is never frozen.
func Prop[T any, P interface {
	*T
	marble() *Marble
}](options ...dunlin.EntityOption) dunlin.Part {
	move := func(t *T, step dunlin.Step, _ struct{}) { P(t).marble().drift(step) }
	return dunlin.Parts(
		dunlin.Pawn(move, append([]dunlin.EntityOption{dunlin.ProxyWhenFrozen(), dunlin.PredictNear(usualReach)}, options...)...),
		dunlin.Setup(func(w *dunlin.World) {
			p := provided(w)
			p.setReach = append(p.setReach, dunlin.SetPredictNear[T])
			p.applyReach()
			dunlin.OnFreeze[T](w, p.noteFreeze)
			dunlin.OnAttach[T](w, p.noteAttach)
			dunlin.OnRole[T](w, p.noteRole)
		}),
	)
}

// Lend sets how near a player must be to predict a [Prop], for every type of prop.
// A client needs about a round trip and 0.1 s to start, so reach should be as far as a player
// goes in that time. It is above 0 and at most 20. The two bodies' sizes are allowed for,
// as 2 m more between their centres.
func Lend(reach float64) dunlin.Part {
	const longest, sizes = 20, 2
	if !(reach > 0 && reach <= longest) {
		panic(fmt.Sprintf("motor: Lend has a reach of %v; use above 0 and at most %d m, or give the prop dunlin.PredictNear", reach, longest))
	}
	return dunlin.Setup(func(w *dunlin.World) {
		p := provided(w)
		p.reach = reach + sizes
		p.applyReach()
	})
}

func (p *physics) hasProps() bool { return len(p.setReach) > 0 }

func (p *physics) applyReach() {
	for i := 0; p.reach > 0 && i < len(p.setReach); i++ {
		_ = p.setReach[i](p.world, p.reach) // Prop declares a reach, and Lend has checked this one
	}
}

func (p *physics) noteFreeze(id dunlin.ID, frozen bool) {
	if frozen {
		p.wakeUnlisted(id)
	} else {
		p.forgetSleeper(id)
	}
}

func (p *physics) noteAttach(id dunlin.ID, attached bool) {
	if !attached {
		p.wake(id)
		p.forgetSleeper(id)
	}
}

// noteRole takes charge of a prop that this peer has gained, by a spawn, a transfer or a
// restore, and lets go of one that it has lost.
func (p *physics) noteRole(id dunlin.ID, old, now dunlin.Role) {
	switch {
	case old.Owner && !now.Owner:
		p.forgetSleeper(id)
	case now.Owner && !old.Owner:
		p.wakeUnlisted(id)
		// In the first release's checkpoints, Lend has given props to players.
		if _, controlled := p.world.Controller(id); controlled && p.reach > 0 {
			_ = p.world.RevokeControl(id) // this peer owns it, so this cannot fail
		}
	}
}

// wakeUnlisted wakes a prop of this peer's that fell asleep on another peer, or before a
// restore. Nothing else would, since this peer does not know what it rests on.
func (p *physics) wakeUnlisted(id dunlin.ID) {
	if _, listed := p.asleep[id]; listed || !p.world.IsOwner(id) || !p.world.IsFrozen(id) {
		return
	}
	if m, _ := dunlin.Get[Marble](p.world, id); m.Asleep {
		_ = p.world.Thaw(id) // this peer owns it, so this cannot fail
	}
}

// Wake wakes the props that b touches. A game calls it for a body that it moves by itself,
// such as a door, which would otherwise pass through them.
func Wake(p dunlin.Peer, b Body) {
	if phys := dunlin.Use[*physics](p); phys != nil {
		phys.wakeAround(&b, 0)
	}
}

func (m *Marble) marble() *Marble { return m }

// drift moves a prop, and puts it to sleep if the step changed nothing. Until
// something around it changes, no later step would either.
func (m *Marble) drift(step dunlin.Step) {
	var s scene
	p := physicsOf(step)
	if m.Asleep && !p.world.IsOwner(step.Self) {
		return // only an owner can freeze it, so a prediction sleeps by the flag alone
	}
	m.Asleep = false
	before := *m
	if !p.open(&s, step, &m.Body) {
		return
	}
	if p.pushedUnseen(step, &m.Body, s.searchRadius()) {
		m.Friction, m.Drag = 0, 0
	}
	m.step(&s, geom.Vec3{})
	m.Friction, m.Drag = before.Friction, before.Drag
	p.close(&s, step, &before.Body, &m.Body)
	p.follow(step, &s, &m.Ride, m.Pos, false)
	if (uint64(step.Tick)+uint64(step.Self))%napEvery == 0 && *m == before && s.calm() {
		m.Asleep = p.sleep(step.Self, &m.Body, &s)
	}
}

// calm reports whether the step shoved nothing, and no platform nearby moved.
func (s *scene) calm() bool {
	for _, p := range s.platforms[:s.nPlatforms] {
		if p.shift != (geom.Vec3{}) {
			return false
		}
	}
	return s.nShoved == 0
}

func (p *physics) sleep(id dunlin.ID, b *Body, s *scene) bool {
	if _, controlled := p.world.Controller(id); controlled || p.world.Status(id) != dunlin.Attached {
		return false
	}
	if !p.world.IsOwner(id) {
		return true
	}
	if err := p.world.Freeze(id); err != nil {
		return false
	}
	p.asleep[id] = *b
	for i := range s.nBodies {
		if other := &s.bodies[i]; touches(b, &other.Body) {
			p.watch(other.id, other.Body)
		}
	}
	return true
}

// sleeps reports whether an entity is a prop that the motor froze, and that this peer owns or predicts.
func (p *physics) sleeps(step dunlin.Step, id dunlin.ID) bool {
	if p.world.IsOwner(id) {
		_, asleep := p.asleep[id]
		return asleep
	}
	if !p.hasProps() || !p.world.Role(id).Predicted {
		return false
	}
	m, _ := dunlin.Get[Marble](step, id)
	return m.Asleep
}

// rouse wakes a sleeping prop from the end of a tick, on its owner or in a prediction.
func (p *physics) rouse(step dunlin.Step, id dunlin.ID) {
	if step.Wake(id) && !p.world.IsOwner(id) {
		p.roused = append(p.roused, id)
	}
}

// markAwake does for a prediction what forgetSleeper does on the owner.
func (p *physics) markAwake(step dunlin.Step) {
	if len(p.roused) == 0 {
		return
	}
	for id, m := range dunlin.Simulated[Marble](step) {
		m.Asleep = m.Asleep && !slices.Contains(p.roused, id)
	}
	p.roused = p.roused[:0]
}

// wake thaws one of this peer's props, unless it was the game that froze it.
func (p *physics) wake(id dunlin.ID) {
	if _, ok := p.asleep[id]; ok {
		_ = p.world.Thaw(id) // it fails only where the game may not change anything
	}
}

// forgetSleeper takes a prop off the list of sleepers. It is watched from then on, since others may rest on it.
func (p *physics) forgetSleeper(id dunlin.ID) {
	b, ok := p.asleep[id]
	if !ok {
		return
	}
	delete(p.asleep, id)
	p.watch(id, b)
	// The game may freeze it before its next step, and that must not be taken for sleep.
	if m, err := dunlin.Edit[Marble](p.world, id); err == nil {
		m.Asleep = false
	}
}

// A watch is a body that a sleeping prop may rest on, as it was.
type watch struct {
	id   dunlin.ID
	body Body
}

func (p *physics) watch(id dunlin.ID, b Body) {
	i, found := p.watchOf[id]
	if !found {
		p.watchOf[id], p.watched = len(p.watched), append(p.watched, watch{id, b})
	} else if old := p.watched[i].body; !sameSpace(&old, &b) {
		// It has moved since it was last checked, so wake what rested on it at its old place.
		p.watched[i].body = b
		p.wakeAround(&old, id)
	}
}

func sameSpace(a, b *Body) bool {
	return a.Pos == b.Pos && a.Shape == b.Shape && a.Size == b.Size && a.filter() == b.filter() && (a.Shape <= Capsule || a.Rot == b.Rot)
}

func touches(a, b *Body) bool {
	var h, o hull
	h.setBody(a, 0)
	o.setBody(b, 0)
	_, gap := separation(&h, geom.Vec3{}, &o)
	return gap < leaning
}
