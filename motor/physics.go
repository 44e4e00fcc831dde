package motor

import "github.com/dunlin-net/dunlin"

// Physics returns the part that a game needs in order to use this package.
// It also declares [Body] as a type of entity, for what is solid and nothing more.
func Physics() dunlin.Part {
	return dunlin.Parts(dunlin.Entity[Body](), dunlin.Event[shove](dunlin.FromClients(), dunlin.Unreliable()), dunlin.Setup(func(w *dunlin.World) {
		p := &physics{world: w, asleep: map[dunlin.ID]Body{}}
		dunlin.Provide(w, p)
		dunlin.CheckEvent(w, func(from dunlin.Origin, _ dunlin.Audience, sh *shove) error { return p.vet(from, sh) })
		dunlin.On(w, p.hear)
		w.OnTick(p.rouse)
	}))
}

// physics ties steps to one peer's world.
type physics struct {
	world *dunlin.World

	foreseen []foreseen  // the only part that affects a prediction
	lent     []dunlin.ID // the props that players control

	asleep  map[dunlin.ID]Body // the props that were frozen for being at rest, as they then were
	watched []watch            // in the order of their IDs
	left    []Body             // scratch: where watched bodies no longer are
	level   *Level             // that the props fell asleep in
}

// physicsOf returns the physics of the step's peer, or nil for a step made by hand.
func physicsOf(step dunlin.Step) *physics {
	p := dunlin.Use[*physics](step)
	if p == nil {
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
	if p != nil {
		p.collect(step, b)
	}
	s.open(dunlin.Use[*Level](step), step.Tick, step.DT, b)
	if p == nil {
		return true
	}
	// Whatever may be predicted must meet the same bodies on the owner as on the controller.
	_, controlled := p.world.Controller(step.Self)
	for id, other := range dunlin.Near[Body](step, b.Pos, s.searchRadius()) {
		if id == step.Self || !(s.gap(&other) < s.reach) && dunlin.Parent(step, id) == 0 {
			continue
		}
		if controlled && p.world.Role(id) != (dunlin.Role{}) {
			other.quantize()
		}
		if place(step, id, &other, step.Self) {
			s.add(id, other)
		}
	}
	return true
}

// deliver passes a step's shoves to the owners of their bodies. Those for this peer skip
// the event, which everyone who sees the pawn would be sent on every tick of contact.
func (p *physics) deliver(step dunlin.Step, shoves []shove) {
	for _, sh := range shoves {
		if p.foresee(step, sh) || !p.world.IsOwner(step.Self) {
			continue
		}
		if p.world.IsOwner(sh.To) {
			p.apply(sh)
		} else {
			other, _ := dunlin.Get[Body](step, sh.To)
			sh.Seen = other.Vel
			dunlin.Emit(step, sh)
		}
	}
}

// apply gives a shove to its body, if this peer owns that. What the game
// has stopped is left alone, or it would save up shoves and leave with them all.
func (p *physics) apply(sh shove) {
	p.wake(sh.To)
	if b, err := dunlin.Edit[Body](p.world, sh.To); err == nil && !p.world.IsFrozen(sh.To) && !p.world.IsDisabled(sh.To) {
		b.push(sh.Impulse)
	}
}
