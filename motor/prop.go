package motor

import (
	"cmp"
	"slices"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
)

const (
	// napEvery is how many ticks apart a prop may fall asleep. Sleeping and waking
	// are sent, so one that is nudged all the time should do neither often.
	napEvery = 16

	// leaning is the widest gap across which one body may be holding up another.
	leaning = 0.02
)

// Prop declares T, which embeds a [Marble], as a pawn that nobody controls: a crate or a ball.
//
// Once at rest it is frozen, and costs no time and no bytes. It wakes when it is shoved, when
// a body that it touches moves or goes, and when a platform comes. As with any frozen entity,
// an edit waits for [dunlin.World.Thaw]. While it has no Shape it is never frozen.
func Prop[T any, P interface {
	*T
	marble() *Marble
}](options ...dunlin.EntityOption) dunlin.Part {
	move := func(t *T, step dunlin.Step, _ struct{}) { P(t).marble().drift(step) }
	return dunlin.Parts(
		dunlin.Pawn(move, append([]dunlin.EntityOption{dunlin.ProxyWhenFrozen()}, options...)...),
		dunlin.Setup(func(w *dunlin.World) {
			stir := func(id dunlin.ID, still bool) {
				if p := dunlin.Use[*physics](w); p != nil && !still {
					p.stirred(id)
				}
			}
			dunlin.OnFreeze[T](w, stir)
			dunlin.OnAttach[T](w, stir)
			dunlin.Provide(w, append(dunlin.Use[propTypes](w), dunlin.TypeOf[T](w)))

			// A restored room starts with props that another process put to sleep, or lent.
			fresh := true
			w.OnTick(func(dunlin.Step) {
				if p := dunlin.Use[*physics](w); p != nil && fresh {
					for id, t := range dunlin.Owned[T](w) {
						p.inherit(id, P(t).marble())
					}
				}
				fresh = false
			})
		}),
	)
}

// propTypes lists the types that a game declared with Prop.
type propTypes []dunlin.TypeID

// inherit takes charge of a prop. One that is asleep wakes, to find again what it rests on.
func (p *physics) inherit(id dunlin.ID, m *Marble) {
	if m.Asleep {
		_ = p.world.Thaw(id) // this peer owns it
	}
	if _, controlled := p.world.Controller(id); controlled && !slices.Contains(p.lent, id) {
		p.lent = append(p.lent, id)
	}
}

// Wake wakes the props that b touches. A game calls it for a body that it moves by itself,
// such as a door, which would otherwise pass through them.
func Wake(p dunlin.Peer, b Body) {
	if phys := dunlin.Use[*physics](p); phys != nil {
		phys.wakeAround(&b)
	}
}

func (m *Marble) marble() *Marble { return m }

// drift moves a prop, and puts it to sleep if the step changed nothing. Until
// something around it changes, no later step would either.
func (m *Marble) drift(step dunlin.Step) {
	var s scene
	m.Asleep = false
	p, before := physicsOf(step), *m
	if !p.open(&s, step, &m.Body) {
		return
	}
	m.step(&s, geom.Vec3{})
	p.deliver(step, s.shoves())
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
	if _, controlled := p.world.Controller(id); controlled || p.world.Status(id) != dunlin.Attached || p.world.Freeze(id) != nil {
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

func (p *physics) wake(id dunlin.ID) {
	if _, ok := p.asleep[id]; ok {
		_ = p.world.Thaw(id) // it fails only where the game may not change anything
	}
}

// stirred notes that a prop has been thawed, or has gone. Others may rest on it.
func (p *physics) stirred(id dunlin.ID) {
	if b, ok := p.asleep[id]; ok {
		p.wake(id)
		delete(p.asleep, id)
		p.watch(id, b)
	}
}

// A watch is a body that a sleeping prop may rest on, as it was.
type watch struct {
	id   dunlin.ID
	body Body
}

func (p *physics) watch(id dunlin.ID, b Body) {
	i, found := slices.BinarySearchFunc(p.watched, id, func(w watch, id dunlin.ID) int { return cmp.Compare(w.id, id) })
	if !found {
		p.watched = slices.Insert(p.watched, i, watch{id, b})
	} else if old := p.watched[i].body; !sameSpace(&old, &b) {
		// It has moved twice within a tick. Its first move is dealt with now.
		p.watched[i].body = b
		p.wakeAround(&old)
	}
}

func sameSpace(a, b *Body) bool {
	return a.Pos == b.Pos && a.Shape == b.Shape && a.Size == b.Size && (a.Shape <= Capsule || a.Rot == b.Rot)
}

func touches(a, b *Body) bool {
	var h, o hull
	h.setBody(a, 0)
	o.setBody(b, 0)
	_, gap := separation(&h, geom.Vec3{}, &o)
	return gap < leaning
}
