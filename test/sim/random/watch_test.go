package random_test

import (
	"fmt"
	"reflect"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

// A watcher is a client that checks all it is shown and told.
type watcher struct {
	*client.Client
	play     *play
	build    *build
	reliable bool
	doomed   bool // the room has crashed, and may never have had it

	groups []string
	team   int
	view   geom.Vec3

	shown  map[dunlin.ID]int       // with the newest version seen
	speeds map[dunlin.ID]geom.Vec3 // of what it owns
	heard  map[dunlin.PlayerID]int
	owed   map[int]bool // notes from the room that must still come
	shots  map[dunlin.Origin]bool
	notes  int // sent
	ready  []func()

	frameRate int
	wakes     time.Duration // from a stall
	finger    finger
	diary     dunlin.ID
	page      int
}

func hook[T any](p dunlin.Peer, core func(T) Core, spawn, destroy func(dunlin.ID, Core)) {
	dunlin.OnSpawn(p, func(id dunlin.ID, v T) { spawn(id, core(v)) })
	dunlin.OnDestroy(p, func(id dunlin.ID, v T) { destroy(id, core(v)) })
}

func (c Core) core() Core { return c }

func eachType(p dunlin.Peer, spawn, destroy func(dunlin.ID, Core)) {
	hook(p, Unit.core, spawn, destroy)
	hook(p, Bolt.core, spawn, destroy)
	hook(p, Cart.core, spawn, destroy)
	hook(p, Prop.core, spawn, destroy)
	hook(p, Slow.core, spawn, destroy)
	hook(p, Sign.core, spawn, destroy)
	hook(p, Toy.core, spawn, destroy)
	hook(p, Ball.core, spawn, destroy)
	hook(p, Raft.core, spawn, destroy)
	hook(p, Car.core, spawn, destroy)
	hook(p, Kart.core, spawn, destroy)
	hook(p, Puck.core, spawn, destroy)
}

func (p *play) join() {
	link := p.link()
	link.Reliable = p.IntN(5) == 0
	w := &watcher{
		Client: p.sim.Join("watcher", link), play: p, build: p.build, reliable: link.Reliable,
		speeds: map[dunlin.ID]geom.Vec3{}, shown: map[dunlin.ID]int{}, heard: map[dunlin.PlayerID]int{}, owed: map[int]bool{}, shots: map[dunlin.Origin]bool{},
	}
	p.watchers = append(p.watchers, w)
	w.listen()
}

// listen sets up the callbacks of its client.
func (w *watcher) listen() {
	w.OnWarning(func(err error) { w.failf("it was warned: %v", err) })
	w.OnScene(func(_ string, ready func()) { w.ready = append(w.ready, ready) })
	eachType(w, w.spawned, w.destroyed)
	w.OnTick(w.push)
	w.watchRelays()
	dunlin.On(w, w.bumped)
	w.play.answer(w.World)
	w.OnRefusal(func(dunlin.ID, error) {})
	dunlin.On(w, func(from dunlin.Origin, _ Knock) { w.needs(from.Entity, 0) })
	dunlin.On(w, w.noted)
	dunlin.On(w, func(from dunlin.Origin, b Blip) { w.needs(from.Entity, b.Version) })
	dunlin.On(w, func(from dunlin.Origin, _ Shot) {
		shot := dunlin.Origin{Entity: from.Entity, Tick: from.Tick, Player: from.Player}
		if w.shots[shot] {
			w.failf("it heard the shot of entity %d at tick %d twice", from.Entity, from.Tick)
		}
		w.shots[shot] = true
	})
	dunlin.OnChange(w, func(id dunlin.ID, _, now Prop) { w.whole(id, &now.Core) })
}

func placeNewcomer(p *server.Player) { _ = p.SetView(geom.Vec3{}) }

func (w *watcher) failf(format string, args ...any) {
	w.play.Helper()
	w.play.Fatalf("player %d, at %v: %s", w.Player(), w.play.sim.Now().Round(time.Millisecond), fmt.Sprintf(format, args...))
}

func (w *watcher) whole(id dunlin.ID, c *Core) {
	claim := w.play.claim(w.Player(), id)
	claim.owned = claim.owned || w.IsOwner(id)
	if err := c.whole(claim.owned); err != nil {
		w.failf("entity %d: %v: %+v", id, err, *c)
	}
	w.mayHave(id, c, claim)
}

func (w *watcher) spawned(id dunlin.ID, c Core) {
	if _, twice := w.shown[id]; twice {
		w.failf("entity %d spawned twice", id)
	}
	w.whole(id, &c)
	w.shown[id] = c.Version
}

func (w *watcher) destroyed(id dunlin.ID, c Core) {
	if _, ok := w.shown[id]; !ok {
		w.failf("entity %d was destroyed without a spawn", id)
	}
	w.whole(id, &c)
	delete(w.shown, id)
}

func (w *watcher) noted(from dunlin.Origin, n Note) {
	last := w.heard[from.Player]
	// A crash may undo the room's passing on of a note, which then comes again.
	if from.Player == 0 && n.Number <= last || from.Player != 0 && last != 0 && n.Number != last+1 && !w.play.crashed {
		w.failf("note %d from player %d came after %d", n.Number, from.Player, last)
	}
	w.heard[from.Player] = n.Number
	if from.Player == 0 {
		delete(w.owed, n.Number)
	}
	if from.Entity != 0 {
		w.needs(from.Entity, n.Version)
	}
}

// needs checks that an event's handler sees its entity at least as new as it was.
func (w *watcher) needs(id dunlin.ID, version int) {
	c, ok := dunlin.Get[Core](w, id)
	if _, spawned := w.shown[id]; (!ok || !spawned || c.Version < version) && !w.play.crashed {
		w.failf("an event about version %d of entity %d found it spawned %v, there %v, at version %d", version, id, spawned, ok, c.Version)
	}
}

// look checks one frame.
func (w *watcher) look() {
	// Update is how to learn of an ending, but it is also a frame.
	if w.frameRate == 0 && w.play.sim.Now() >= w.wakes {
		w.isConnected()
	}
	w.watchButton()
	w.sharesWithinLimit()
	for id, before := range w.shown {
		c := inPlace[Core](w, id)
		if _, placed := dunlin.WorldPose(w, id); c == nil || !placed {
			w.failf("entity %d is spawned, but there %v and placed %v", id, c != nil, placed)
		}
		w.whole(id, c)
		if c.Version == before {
			continue
		}
		if c.Version < before && !w.hasOwned(id) && !w.play.crashed {
			w.failf("entity %d went back from version %d to %d", id, before, c.Version)
		}
		w.whole(id, new(stage.Peek[Core](w, id)))
		w.shown[id] = c.Version
	}
}

// inPlace returns what Get would copy, or nil. To copy every entity in every frame would
// be slow, so look does that once for each version.
func inPlace[T any](w *watcher, id dunlin.ID) *T {
	inside := world.Unwrap(w.World)
	return (*T)(inside.Entity(id).Peek(inside.Kind(reflect.TypeFor[T]())))
}

func (w *watcher) isConnected() {
	if err := w.Update(); err != nil {
		w.failf("its session ended: %v", err)
	}
}

func (w *watcher) finishLoading() {
	for _, ready := range w.ready {
		ready()
	}
	w.ready = nil
}
