package random_test

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/guest"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

var seeds = stage.SeedFlags(24)

func TestEveryoneAgreesOnceTheNetworkHeals(t *testing.T) {
	for seed := range seeds.All() {
		t.Run(fmt.Sprint("seed=", seed), playSeed(seed))
	}
}

// playSeed returns the test of one game.
func playSeed(seed uint64) func(*testing.T) {
	return func(t *testing.T) {
		t.Parallel()
		defer func() {
			if err := recover(); err != nil { // so that the other games go on
				t.Errorf("panic: %v\n%s", err, debug.Stack())
			}
		}()
		p := newPlay(t, seed)
		p.join()
		p.join()
		for range 12 * p.host().World.Schema.TickRate {
			for range p.IntN(4) {
				p.act()
			}
			p.step()
		}
		p.heal()
		p.keepsakesAreWhole()
		for _, w := range p.watchers {
			w.agrees()
		}
		p.costsNothing()
		p.correctionsStop()
		p.predicts()
		if p.hasArena {
			p.predictsTogether()
		}
		p.pressesActOnce()
		p.end()
		p.questionsEndedOnce()
	}
}

func (p *play) step() {
	p.sim.Step()
	p.watchers = slices.DeleteFunc(p.watchers, (*watcher).forgotten)
	p.leavers = slices.DeleteFunc(p.leavers, leaver.ended)
	for len(p.watchers) < 2 {
		p.join()
	}
	for _, w := range p.watchers {
		w.look()
		if p.IntN(30) == 0 {
			w.finishLoading()
		}
	}
}

// heal ends all faults and changes, and gives the slowest budget time to drain.
func (p *play) heal() {
	p.healed, p.busy = true, false
	clear(p.speeds)
	p.shed(0)
	for _, w := range p.watchers {
		clear(w.speeds)
		w.release()
		p.relink(w)
	}
	for _, l := range p.leavers {
		p.relink(l.watcher)
	}
	began := p.sim.Now()
	for end := began + 20*time.Second; p.sim.Now() < end; p.sim.Run(250 * time.Millisecond) {
		if p.host().Players.Clients() > len(p.watchers) { // one whose goodbye was lost has yet to time out
			end = max(end, p.sim.Now()+5*time.Second)
		}
		if end > began+time.Minute {
			p.Fatalf("the room keeps %d clients, of which %d are left", p.host().Players.Clients(), len(p.watchers))
		}
		for _, id := range p.ids {
			_ = dunlin.SetInput(p.room, id, Input{})
			for _, w := range p.watchers {
				_ = dunlin.SetInput(w, id, Input{})
				w.finishLoading()
			}
		}
		p.step()
	}
}

// A sight is what the rules say of one entity and one player.
type sight int

const (
	unseen sight = iota
	either       // it depends on what came before: near the edge, or frozen
	seen
)

func (w *watcher) controls(id dunlin.ID) bool {
	controller, ok := w.play.room.Controller(id)
	return ok && controller == w.Player()
}

func (w *watcher) owns(id dunlin.ID) bool {
	owner, _ := w.play.room.Owner(id)
	return owner == w.Player()
}

// sight works out the manual's rules, apart from the code under test.
func (w *watcher) sight(id dunlin.ID) sight {
	p, room := w.play, w.play.room
	if room.Status(id) != dunlin.Attached {
		return unseen
	}
	if p.host().Players.Get(w.Player()).Viewer.Loading {
		return either
	}
	pose, _ := dunlin.WorldPose(room, id)
	s, distance, kind := seen, pose.Pos.Sub(w.view).Len(), room.Type(id)
	ranged := p.reach != 0 && kind != dunlin.TypeOf[Sign](room)
	var slack float64
	if p.busy { // what moves is judged again only once it has gone some way
		slack = 0.05*p.reach + 2
	}
	switch {
	case w.controls(id), w.owns(id):
	case len(p.groups[id]) > 0 && !slices.ContainsFunc(p.groups[id], func(g string) bool { return slices.Contains(w.groups, g) }),
		kind == dunlin.TypeOf[Slow](room) && p.banned[id] && w.Player()%2 == 1,
		ranged && distance > p.reach*1.1+slack:
		s = unseen
	case ranged && distance > p.reach-slack,
		room.IsFrozen(id) && !slices.Contains([]dunlin.TypeID{dunlin.TypeOf[Prop](room), dunlin.TypeOf[Sign](room), dunlin.TypeOf[Puck](room)}, kind) && !mayChangeHands(room.World, id):
		s = either
	}
	for _, child := range p.ids {
		if dunlin.Parent(room, child) == id {
			s = max(s, w.sight(child))
		}
	}
	return s
}

// sent returns an entity's state with only the fields that the player is sent.
func (w *watcher) sent(id dunlin.ID) Core {
	p := w.play
	c, _ := dunlin.Get[Core](p.room, id)
	team := p.teams[id]
	controller, _ := p.room.Controller(id)
	if team == 0 {
		for player := range p.room.Players() {
			if player.ID == controller {
				team = player.Team
			}
		}
	}
	if w.owns(id) {
		return c
	}
	c.Hidden = 0
	if !w.controls(id) {
		c.Private = 0
		if team == 0 || team != w.team {
			c.Secret = 0
		}
	}
	return c
}

// A sighting is what a client should have of an entity.
type sighting struct {
	sight  sight
	parent dunlin.ID
	own    bool
	core   Core
}

func (w *watcher) expected() map[dunlin.ID]sighting {
	all := map[dunlin.ID]sighting{}
	for _, id := range w.play.ids {
		all[id] = sighting{w.sight(id), dunlin.Parent(w.play.room, id), w.owns(id), w.sent(id)}
	}
	return all
}

// shows checks that the client has just the expected entities. If it is cut off in the
// thick of play, it may be ahead of the room in what it owns or has launched.
func (w *watcher) shows(expected map[dunlin.ID]sighting, cutOff bool) {
	ahead := map[dunlin.ID]bool{}
	for id := range w.shown {
		if cutOff && (w.IsOwner(id) || w.Type(id) == dunlin.TypeOf[Bolt](w) && expected[id].sight == unseen) {
			for ; id != 0; id = dunlin.Parent(w, id) { // a parent stays for its child
				ahead[id] = true
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(w.shown)) {
		if _, ok := expected[id]; !ok && !ahead[id] {
			w.failf("entity %d is left behind", id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(expected)) {
		want := expected[id]
		switch got, there := dunlin.Get[Core](w, id); {
		case ahead[id], cutOff && want.own:
		case there && want.sight == unseen, !there && want.sight == seen:
			w.failf("entity %d is there: %v", id, there)
		case there && !near(got, want.core):
			w.failf("entity %d is\n%+v, want\n%+v", id, got, want.core)
		case there && dunlin.Parent(w, id) != want.parent:
			w.failf("entity %d has the parent %d, not %d", id, dunlin.Parent(w, id), want.parent)
		}
	}
}

func (w *watcher) hasEveryNote() {
	if len(w.owed) > 0 {
		w.failf("notes never came: %v", w.owed)
	}
}

func (w *watcher) agrees() {
	p, room := w.play, w.play.room
	w.isConnected()
	w.shows(w.expected(), false)
	w.hasEveryNote()
	w.seesKeepsakes()
	w.sharesWhatIsNear()
	for id := range w.shown {
		if w.IsOwner(id) != w.owns(id) || w.HasControl(id) != w.controls(id) ||
			w.SceneID(id) != room.SceneID(id) || w.IsDisabled(id) != room.IsDisabled(id) || room.IsFrozen(id) && !w.IsFrozen(id) {
			w.failf("entity %d has the wrong role, scene ID or flags", id)
		}
	}
	switch g := guest.Of(world.Unwrap(w.World)); {
	case !p.crashed && (p.lastPage(w.diary) != w.page || w.diary != 0 && !w.owns(w.diary)):
		w.failf("the room has page %d of its %d, or has taken its diary", p.lastPage(w.diary), w.page)
	case p.heardBy[w.Player()] != w.notes && !p.crashed:
		w.failf("the room heard %d of its %d notes", p.heardBy[w.Player()], w.notes)
	case !slices.Equal(slices.Collect(w.Players()), slices.Collect(room.Players())):
		w.failf("it has the players %v, not %v", slices.Collect(w.Players()), slices.Collect(room.Players()))
	case w.Scene() != room.Scene():
		w.failf("it has the scene %q, not %q", w.Scene(), room.Scene())
	case g.Stats.Malformed != nil:
		w.failf("it could not read a packet: %v", g.Stats.Malformed)
	}
}

func near(a, b Core) bool {
	off := a.Pos.Sub(b.Pos)
	if max(math.Abs(off.X), math.Abs(off.Y), math.Abs(off.Z), math.Abs(float64(a.Yaw-b.Yaw))) > 0.00501 || a.Rot.Angle(b.Rot) > 0.004 {
		return false
	}
	a.Transform, b.Transform, a.Yaw, b.Yaw = geom.Transform{}, geom.Transform{}, 0, 0
	return reflect.DeepEqual(a, b)
}

// letTiesSettle runs until no entity has changed owner or parent for a second. An owner that
// lets go of control may lose sight of the entity, and so lose that, and then its children's parent.
func (p *play) letTiesSettle() {
	type ties struct {
		owner  dunlin.PlayerID
		parent dunlin.ID
	}
	all := func() map[dunlin.ID]ties {
		all := map[dunlin.ID]ties{}
		for e := range p.host().World.All() {
			all[e.ID] = ties{e.Owner, e.Parent}
		}
		return all
	}
	for range world.MaxDepth {
		before := all()
		p.sim.Run(time.Second)
		if maps.Equal(before, all()) {
			return
		}
	}
	p.Fatal("entities go on changing owner or parent in a still room")
}

// costsNothing checks that only heartbeats flow once all is acknowledged.
func (p *play) costsNothing() {
	w := p.watchers[0]
	for _, id := range p.ids {
		// Between two clients, inputs and their confirmations flow even at rest.
		for _, owner := range p.watchers {
			if owner.owns(id) && (owner == w || w.controls(id)) {
				_ = owner.RevokeControl(id)
			}
		}
	}
	p.letTiesSettle()
	before := w.Stats().BytesReceived
	p.sim.Run(time.Second)
	if n := w.Stats().BytesReceived - before; n > 200 {
		w.failf("a still room costs %d bytes a second", n)
	}
}
