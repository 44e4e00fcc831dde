package random_test

import (
	"errors"
	"maps"
	"slices"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// Types that clients own, one for each policy.
type (
	Toy  struct{ Core } // fixed, and destroyed with its owner
	Ball struct{ Core } // goes to the server
	Raft struct{ Core } // goes to another player, and can be driven
)

var ownable = dunlin.Parts(
	dunlin.Entity[Toy](dunlin.ClientSpawn(3), dunlin.ProxyWhenFrozen()),
	dunlin.Entity[Ball](dunlin.ClientSpawn(5), dunlin.Transferable(dunlin.ServerAdopts), dunlin.ProxyWhenFrozen(), dunlin.OutlivesParent()),
	dunlin.Pawn((*Raft).Move, dunlin.ClientSpawn(5), dunlin.Transferable(dunlin.PlayerAdopts), dunlin.ProxyWhenFrozen(), dunlin.Persistent()),
)

func (r *Raft) Move(t dunlin.Step, in Input) { r.Pos = r.Pos.Add(in.Push.Scale(3 * t.DT)) }

// checkBall refuses some states and amends others.
func checkBall(_ dunlin.PlayerID, _ dunlin.ID, _, now *Ball) error {
	if now.Mood%4 == 1 {
		return errors.New("a bad mood")
	}
	now.Tint.G = min(now.Tint.G, 0.5)
	return nil
}

// mayChangeHands reports whether a client can own the entity, in which case the
// server may take back what it was shown.
func mayChangeHands(w *dunlin.World, id dunlin.ID) bool {
	return slices.Contains([]dunlin.TypeID{dunlin.TypeOf[Toy](w), dunlin.TypeOf[Ball](w), dunlin.TypeOf[Raft](w), dunlin.TypeOf[Kart](w)}, w.Type(id))
}

// actAsOwner has a client do one random thing with what it owns, or wants to.
func (p *play) actAsOwner(w *watcher) {
	shown := slices.Sorted(maps.Keys(w.shown))
	other := pick(p, shown)
	id := pick(p, slices.DeleteFunc(shown, func(id dunlin.ID) bool { return !w.IsOwner(id) }))
	c, err := dunlin.Edit[Core](w, id)
	if err != nil || p.IntN(6) == 0 {
		p.spawnAsOwner(w, other)
		return
	}
	switch p.IntN(12) {
	case 0, 1, 2:
		if !w.IsFrozen(id) {
			p.edit(c)
		}
	case 3:
		_ = w.Destroy(id)
	case 4:
		w.speeds[id] = pick(p, []geom.Vec3{{}, p.vec(5)})
	case 5:
		_ = w.AssignControl(id, pick(p, p.watchers).Player())
	case 6:
		_ = pick(p, []func(dunlin.ID) error{w.TakeControl, w.RevokeControl, w.Freeze, w.Thaw, w.Thaw, w.Teleport})(id)
	case 7:
		_ = w.SetParent(id, pick(p, []dunlin.ID{0, other}))
	case 8:
		_ = dunlin.Call(w, id, dunlin.ToAll, Knock{})
	case 9:
		_ = p.room.SetOwner(pick(p, p.ids), pick(p, []dunlin.PlayerID{0, w.Player()}))
	default:
		for _, rival := range p.watchers[:1+p.IntN(2)] {
			_ = rival.RequestOwnership(pick(p, []dunlin.ID{id, other}))
		}
	}
}

func (p *play) spawnAsOwner(w *watcher, parent dunlin.ID) {
	c := Core{Transform: geom.Transform{Pos: w.view.Add(p.vec(10))}}
	p.edit(&c)
	option := pick(p, []dunlin.SpawnOption{{}, {}, {}, dunlin.ChildOf(parent)})
	switch p.IntN(3) { // before it has joined, it has no IDs
	case 0:
		_, _ = dunlin.Spawn(w, Toy{c}, option)
	case 1:
		_, _ = dunlin.Spawn(w, Ball{c}, option)
	default:
		_, _ = dunlin.Spawn(w, Raft{c}, option)
	}
}

// push moves what a client owns.
func (w *watcher) push(t dunlin.Step) {
	for _, id := range slices.Sorted(maps.Keys(w.speeds)) {
		if c, err := dunlin.Edit[Core](w, id); err == nil && !w.IsFrozen(id) {
			c.Pos = c.Pos.Add(w.speeds[id].Scale(t.DT))
		}
	}
}

// A Knock is an owner's event about its entity.
type Knock struct{}

type ownership struct {
	owner  dunlin.PlayerID
	entity dunlin.ID
}

func (w *watcher) hasOwned(id dunlin.ID) bool { return w.play.claim(w.Player(), id).owned }

// A registrar notes who is entitled to each entity's owner-only fields. It watches
// from inside the room, since an entity may change hands and go within a tick.
type registrar struct{ *play }

func (r registrar) note(e *world.Entity) {
	r.noteController(e)
	if e != nil && e.Owner != 0 {
		r.claim(e.Owner, e.ID).owned = true
	}
}

func (r registrar) grant(by dunlin.PlayerID, id dunlin.ID) error {
	r.claim(by, id).owned = true
	return nil
}

func (r registrar) Captured(e *world.Entity, _ schema.Row, _ bool) { r.note(e) }
func (r registrar) Withdrawn(e *world.Entity, _ replicate.Fate)    { r.note(e) }
func (r registrar) Posted(ev *world.Event)                         { r.note(r.host().World.Entity(ev.Entity)) }
func (registrar) Placed(string, world.ID)                          {}
func (r registrar) Sent()                                          { r.noteNear() }
