package motor

import (
	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
)

// Physics returns the part that a game needs in order to use this package.
// It also declares [Body] as a type of entity, for what is solid and nothing more.
func Physics() dunlin.Part {
	return dunlin.Parts(
		dunlin.Entity[Body](),
		dunlin.Event[shove](dunlin.FromClients(), dunlin.Unreliable()),
		dunlin.AfterMoves(endTick),
		dunlin.Setup(func(w *dunlin.World) {
			p := provided(w)
			p.declared = true
			dunlin.OnRide(w, func(walker *Walker) (dunlin.ID, float64) { return walker.Ride.Entity, walker.Ride.Aboard })
			dunlin.OnRide(w, func(m *Marble) (dunlin.ID, float64) { return m.Ride.Entity, m.Ride.Aboard })
			dunlin.OnCarry(w, func(walker *Walker, from, to float64) geom.Transform {
				return walker.Ride.carry(w, walker.Pos, from, to)
			})
			dunlin.OnCarry(w, func(m *Marble, from, to float64) geom.Transform { return m.Ride.carry(w, m.Pos, from, to) })
			dunlin.CheckEvent(w, func(from dunlin.Origin, _ dunlin.Audience, sh *shove) error { return p.vet(from, sh) })
			dunlin.On(w, p.hear)
			w.OnTick(p.wakeDisturbed)
			w.OnRegroup(p.regrouped)
		}),
	)
}

// endTick does what a Move may not, to the bodies that this peer owns or predicts.
func endTick(step dunlin.Step) {
	p := dunlin.Use[*physics](step)
	p.settleContacts(step)
	if p.boarded {
		p.carryWalkers(step)
	}
	p.wakeByPlatforms(step)
	p.markAwake(step)
}

// provided returns a peer's physics, and makes it on the first call. A game may list the
// motor's parts in any order.
func provided(w *dunlin.World) *physics {
	p := dunlin.Use[*physics](w)
	if p == nil {
		p = &physics{world: w, asleep: map[dunlin.ID]Body{}, watchOf: map[dunlin.ID]int{}}
		dunlin.Provide(w, p)
	}
	return p
}

// physics is what the motor keeps for one peer between steps.
type physics struct {
	world    *dunlin.World
	declared bool // the game has the part that Physics returns
	boarded  bool // a walker has stood on an entity, so the game has walkers
	contacts contacts

	reach    float64                            // that Lend asked for, or 0
	setReach []func(dunlin.Peer, float64) error // one for each type of prop

	asleep  map[dunlin.ID]Body // the props that were frozen for being at rest, as they then were
	roused  []dunlin.ID        // a prediction has woken a prop in this tick
	watched []watch            // in no order
	watchOf map[dunlin.ID]int  // the place of each in that
	left    []watch            // scratch: where watched bodies no longer are
	level   *Level             // the level in which the props fell asleep
}

// physicsOf returns the physics of the step's peer, or nil for a step made by hand.
func physicsOf(step dunlin.Step) *physics {
	p := dunlin.Use[*physics](step)
	if p == nil || !p.declared {
		if _, inGame := dunlin.Get[Body](step, step.Self); inGame {
			panic("motor: the game has no physics; add motor.Physics() to NewGame")
		}
	}
	return p
}

// open sets s to what b can touch during the step. It returns false if b is not to move.
func (p *physics) open(s *scene, step dunlin.Step, b *Body) bool {
	if !b.solid() || dunlin.Parent(step, step.Self) != 0 {
		return false
	}
	// A body at rest waits for the end of the tick, as a sleeper must. So it makes no
	// difference if one peer has a prop asleep and another has it awake.
	if p != nil && b.Vel != (geom.Vec3{}) {
		p.contacts.take(step.Self, b)
	}
	s.open(dunlin.Use[*Level](step), step.Tick, step.DT, b)
	if p == nil {
		return true
	}
	for id, other := range dunlin.Near[Body](step, b.Pos, s.searchRadius()) {
		if id == step.Self || !(s.gap(&other) < s.reach) && dunlin.Parent(step, id) == 0 {
			continue
		}
		if p.meet(step, id, &other) {
			s.add(id, other)
		}
	}
	return true
}

// meet turns another entity's body into what the step's own meets, and returns false if that is nothing.
func (p *physics) meet(step dunlin.Step, id dunlin.ID, other *Body) bool {
	// A client has what it does not predict rounded, as that is sent. Every peer rounds it
	// likewise, or a prediction would differ from the owner's result. Two loose bodies
	// would never rest if they did, so a mover with no controller rounds only what is fixed.
	_, controlled := p.world.Controller(step.Self)
	if (controlled || !other.movable()) && !p.world.IsPredictedNear(id) && p.world.Role(id) != (dunlin.Role{}) {
		other.quantize()
	}
	p.contacts.show(id, other)
	return place(step, id, other, step.Self)
}

// close ends a step that took a body from one place to another.
func (p *physics) close(s *scene, step dunlin.Step, from, to *Body) {
	if p == nil {
		return
	}
	p.deliver(step, s.shoves())
	if p.world.IsServer() {
		s.tellPushes(step, to)
	}
	if p.hasProps() && !sameSpace(from, to) {
		p.nudgeSleepers(s, step, from)
	}
}
