package motor

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
)

// wakeDisturbed starts a tick by waking the props whose surroundings have changed.
// It looks at what may move, and never at the sleepers one by one.
func (p *physics) wakeDisturbed(step dunlin.Step) {
	if level := dunlin.Use[*Level](step); level != p.level {
		p.level = level
		for _, id := range slices.Sorted(maps.Keys(p.asleep)) {
			p.wake(id)
		}
	}
	p.checkWatched(step)
}

// nudgeSleepers has the end of the tick wake the props that touched a body where it was.
// Their owner would notice that it had left, but a prediction keeps no watch.
func (p *physics) nudgeSleepers(s *scene, step dunlin.Step, left *Body) {
	for i := range s.nBodies {
		other := &s.bodies[i]
		if other.Vel == (geom.Vec3{}) && p.sleeps(step, other.id) && p.together(step.Self, other.id) && touches(left, &other.Body) {
			p.contacts.add(other.id, geom.Vec3{})
			dunlin.Pushed(step, other.id, step.Self)
		}
	}
}

func (p *physics) checkWatched(step dunlin.Step) {
	// Waking a prop adds to the watched list, so nothing is woken until the list has been filtered.
	p.left = p.left[:0]
	for i := len(p.watched) - 1; i >= 0; i-- {
		w := &p.watched[i]
		now, ok := dunlin.Get[Body](step, w.id)
		if !ok || !place(step, w.id, &now, 0) || !sameSpace(&now, &w.body) {
			p.left = append(p.left, *w)
			p.unwatch(i)
		} else if _, asleep := p.asleep[w.id]; asleep {
			p.unwatch(i) // it is watched again when it wakes
		}
	}
	slices.SortFunc(p.left, func(a, b watch) int { return cmp.Compare(a.id, b.id) })
	for i := range p.left {
		p.wakeAround(&p.left[i].body, p.left[i].id)
	}
}

// unwatch puts the last watch in the place of another.
func (p *physics) unwatch(i int) {
	id, last := p.watched[i].id, len(p.watched)-1
	p.watchOf[p.watched[last].id] = i
	delete(p.watchOf, id)
	p.watched[i] = p.watched[last]
	p.watched = p.watched[:last]
}

// regrouped wakes a prop whose groups have changed, and the props that touch any such body.
// They may have started or stopped being solid to each other.
func (p *physics) regrouped(id dunlin.ID) {
	p.wake(id)
	if b, ok := dunlin.Get[Body](p.world, id); ok && place(p.world, id, &b, 0) {
		p.wakeAround(&b, 0)
	}
}

// wakeAround wakes the props that touch b, except those that are apart from its entity, which may be 0.
func (p *physics) wakeAround(b *Body, entity dunlin.ID) {
	if len(p.asleep) == 0 || !b.solid() {
		return
	}
	for id, other := range dunlin.Near[Body](p.world, b.Pos, b.extent()+maxBodyExtent+leaning) {
		if _, asleep := p.asleep[id]; asleep && touches(b, &other) && !dunlin.Apart(p.world, entity, id) {
			p.wake(id)
		}
	}
}

// wakeByPlatforms ends a tick by waking the props that platforms leave or reach during the next.
func (p *physics) wakeByPlatforms(step dunlin.Step) {
	level := dunlin.Use[*Level](step)
	if level == nil || !p.hasProps() || len(p.asleep) == 0 && p.world.IsServer() {
		return
	}
	for i := range level.platforms {
		p.wakeByPlatform(step, &level.platforms[i])
	}
}

func (p *physics) wakeByPlatform(step dunlin.Step, f *platform) {
	before, was := f.pose(step.Tick)
	now, is := f.pose(step.Tick + 1)
	if before == now {
		return
	}
	jumped := !was || !is || now.Pos.Sub(before.Pos).Len() > maxShift
	if was && jumped {
		p.wakeAlong(step, f, before, before)
	}
	if is && jumped {
		p.wakeAlong(step, f, now, now)
	} else if is {
		p.wakeAlong(step, f, before, now)
	}
}

// wakeAlong wakes the props that f may touch on its way from one pose to another.
func (p *physics) wakeAlong(step dunlin.Step, f *platform, from, to geom.Transform) {
	moved := to.Mul(from.Inverse())
	for id, b := range dunlin.Near[Body](step, to.Pos, f.extent+maxBodyExtent+maxShift) {
		if !p.sleeps(step, id) {
			continue
		}
		var h hull
		h.setBody(&b, 0)
		h.radius += leaning + min(moved.Apply(b.Pos).Sub(b.Pos).Len(), maxShift)
		if f.overlap(to, h, AllLayers) >= 0 || from != to && f.overlap(from, h, AllLayers) >= 0 {
			p.rouse(step, id)
		}
	}
}
