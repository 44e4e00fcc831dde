package random_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/simtest"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

// A play is one random game, with what the test knows of it apart from Dunlin.
type play struct {
	*testing.T
	*rand.Rand
	sim      *simtest.Sim
	room     *server.Room
	build    *build
	watchers []*watcher
	leavers  []leaver

	ids     []dunlin.ID // alive in the room
	speeds  map[dunlin.ID]geom.Vec3
	groups  map[dunlin.ID][]string
	teams   map[dunlin.ID]int
	reach   float64
	banned  map[dunlin.ID]bool // by the filter, from odd players
	claims  map[ownership]*claim
	notes   int
	keys    int
	heardBy map[dunlin.PlayerID]int // the newest note that the room has had from each

	kept        fields
	keptCopy    values
	buttons     map[dunlin.PlayerID]dunlin.ID
	lastPages   map[dunlin.ID]int // of diaries that have gone
	undelivered map[dunlin.PlayerID]bool

	workers  int
	hasArena bool
	racing   bool // so the room freezes no puck, which no client could foresee

	errands errands
	saved   *memory
	crashes bool // in this game
	crashed bool
	busy    bool // things are moving
	healed  bool // so even one who joins now has a good link
}

func newPlay(t *testing.T, seed uint64) *play {
	p := &play{
		T: t, Rand: rand.New(rand.NewPCG(seed, 0)), speeds: map[dunlin.ID]geom.Vec3{}, groups: map[dunlin.ID][]string{},
		teams: map[dunlin.ID]int{}, banned: map[dunlin.ID]bool{}, heardBy: map[dunlin.PlayerID]int{},
		build: builds[0], buttons: map[dunlin.PlayerID]dunlin.ID{}, lastPages: map[dunlin.ID]int{}, undelivered: map[dunlin.PlayerID]bool{},
	}
	p.errands = errands{putOff: map[*dunlin.World][]func(){}, crashed: map[*server.Room]bool{}}
	p.workers = 1 + int(seed%5)/3
	p.crashes, p.busy = seed%4 == 3, true
	p.hasArena, p.claims = seed%3 == 0, map[ownership]*claim{}
	rates := pick(p, [][2]int{{60, 30}, {60, 30}, {60, 60}, {30, 30}, {60, 20}})
	p.sim = simtest.New(t, p.build.game, p.rules, simtest.Seed(seed), simtest.Rates(rates[0], rates[1]),
		simtest.Budget(pick(p, []int{0, 0, 16_000})), simtest.StartAt(pick(p, []dunlin.Tick{0, 1<<17 - 300, 1<<32 - 300})))
	return p
}

func (p *play) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func pick[T any](p *play, from []T) (item T) {
	if len(from) > 0 {
		item = from[p.IntN(len(from))]
	}
	return item
}

func (p *play) rules(room *server.Room) {
	p.room, p.ids = room, nil
	p.host().Entities.Witness = registrar{p}
	stage.ShareAmong(room, p.workers)
	room.OnJoin(placeNewcomer)
	room.OnJoin(p.giveButton)
	room.OnWarning(p.warned)
	p.keep()
	p.endingRules(room)
	p.arenaRules(room)
	p.errandRules(room)
	eachType(room, func(id dunlin.ID, _ Core) { p.ids = append(p.ids, id) }, func(id dunlin.ID, _ Core) {
		p.ids = slices.DeleteFunc(p.ids, func(other dunlin.ID) bool { return other == id })
	})
	dunlin.OnSpawn(room, func(id dunlin.ID, b Bolt) {
		if _, restored := p.groups[id]; !restored {
			p.groups[id] = p.groups[b.Friend] // it takes its launcher's
		}
	})
	dunlin.OnSimulate(room, func(b *Bolt, t dunlin.Step) {
		if b.Fuel == 0 {
			_ = room.Destroy(t.Self)
		}
	})
	room.OnTick(func(t dunlin.Step) {
		for _, id := range p.ids {
			registrar{p}.note(p.host().World.Entity(id))
			if speed, moves := p.speeds[id]; moves && !room.IsFrozen(id) && room.IsOwner(id) {
				c := p.core(id)
				c.Pos, c.Rot = c.Pos.Add(speed.Scale(t.DT)), geom.AxisAngle(speed, t.DT).Mul(c.Rot).Unit()
			}
		}
	})
	dunlin.On(room, func(from dunlin.Origin, n Note) {
		if from.Player != 0 && !p.follows(n.Number, p.heardBy[from.Player]) {
			p.Fatalf("the room heard note %d from player %d after %d", n.Number, from.Player, p.heardBy[from.Player])
		}
		p.heardBy[from.Player] = n.Number
	})
	dunlin.CheckState(room, checkBall)
	dunlin.CheckRequest[Ball](room, registrar{p}.grant)
	dunlin.CheckRequest[Raft](room, registrar{p}.grant)
	server.Filter(room, func(who *server.Player, id dunlin.ID, _ Slow) bool { return who.ID%2 == 0 || !p.banned[id] })
}

func (p *play) warned(err error) {
	if !errors.Is(err, dunlin.ErrUndelivered) && !strings.Contains(err.Error(), "which the room carries") {
		p.Fatalf("the room was warned: %v", err)
	}
}

func (p *play) core(id dunlin.ID) *Core {
	c, err := dunlin.Edit[Core](p.room, id)
	if err != nil {
		p.Fatal(err)
	}
	return c
}

// version returns the version that an event about an entity can count on.
func (p *play) version(id dunlin.ID) int {
	if mayChangeHands(p.room.World, id) {
		return 0
	}
	return p.core(id).Version
}

func (p *play) vec(size float64) geom.Vec3 {
	return geom.Vec3{X: size * (2*p.Float64() - 1), Y: p.Float64(), Z: size * (2*p.Float64() - 1)}
}

func (p *play) link() simtest.Link {
	if p.healed {
		return simtest.Link{RTT: 50 * time.Millisecond}
	}
	return simtest.Link{
		RTT: time.Duration(p.IntN(400)) * time.Millisecond, Jitter: time.Duration(p.IntN(50)) * time.Millisecond,
		Loss: pick(p, []float64{0, 0.02, 0.1, 0.3}), Burst: pick(p, []float64{0, 0, 6}), Reorder: p.Float64() / 5,
		Duplicate: p.Float64() / 10, Bandwidth: pick(p, []int{0, 0, 0, 20_000}), Drift: (p.Float64() - 0.5) / 100,
	}
}

func (p *play) someGroups() []string {
	return pick(p, [][]string{nil, nil, {"red"}, {"blue"}, {"red", "blue"}})
}

func (p *play) spawn() {
	c := Core{Transform: geom.Transform{Pos: p.vec(30)}}
	p.edit(&c)
	var options []dunlin.SpawnOption
	switch p.IntN(10) {
	case 0:
		options = append(options, dunlin.ChildOf(pick(p, p.ids)))
	case 1:
		options = append(options, dunlin.Unattached())
	case 2:
		p.keys++
		options = append(options, dunlin.InScene(fmt.Sprint("object ", p.keys)))
	}
	// Some of these are refused, as a child of a detached parent is.
	switch p.IntN(5) {
	case 0:
		_, _ = dunlin.Spawn(p.room, Unit{Core: c}, options...)
	case 1:
		_, _ = dunlin.Spawn(p.room, Cart{c}, options...)
	case 2:
		_, _ = dunlin.Spawn(p.room, Prop{c}, options...)
	case 3:
		_, _ = dunlin.Spawn(p.room, Slow{c}, options...)
	default:
		_, _ = dunlin.Spawn(p.room, Sign{c}, options...)
	}
}

func (p *play) edit(c *Core) {
	c.bump()
	switch p.IntN(8) {
	case 0:
		c.Flag, c.Mood, c.Yaw, c.Flat = !c.Flag, mood(p.Uint32()), float32(p.NormFloat64()), geom.Vec2{X: p.NormFloat64()}
	case 1:
		c.Tint.G, c.Paint.B, c.Matrix[p.IntN(16)] = p.Float64(), uint8(p.Uint32()), p.NormFloat64()
	case 2:
		c.GUID[p.IntN(16)], c.Friend, c.Kind = byte(p.Uint32()), pick(p, p.ids), dunlin.TypeOf[Prop](p.room)
	case 3:
		c.Items = append(c.Items[:p.IntN(min(len(c.Items), 5)+1)], Item{fmt.Sprint("é", p.IntN(99)), int16(p.Uint32())})
	case 4:
		c.Blob = nil
		if p.IntN(6) == 0 {
			c.Blob = slices.Repeat([]byte{byte(p.Uint32())}, 1+p.IntN(4000))
		}
	case 5:
		c.Token = pick(p, []*token{nil, {p.IntN(1000)}})
	case 6:
		c.Flash.Fire()
	}
}

// act does one random thing. Many are refused, as they should be, and the oracle
// in the end reads what stands.
func (p *play) act() {
	id, w := pick(p, p.ids), pick(p, p.watchers)
	who := p.room.Player(w.Player())
	if id == 0 || who == nil {
		p.spawn()
		return
	}
	room := p.room
	switch p.IntN(56) {
	case 0, 1, 2, 3:
		if p.hasArena && p.IntN(4) == 0 {
			p.spawnInArena(w)
		} else {
			p.spawn()
		}
	case 4, 5, 6:
		if !room.IsFrozen(id) && room.IsOwner(id) {
			p.edit(p.core(id))
		}
	case 7, 8:
		_ = room.Destroy(id)
	case 9:
		p.speeds[id] = p.vec(8)
	case 10:
		delete(p.speeds, id)
	case 11:
		if !room.IsFrozen(id) && room.IsOwner(id) {
			p.core(id).Pos = p.vec(30)
			_ = room.Teleport(id)
		}
	case 12:
		_ = room.AssignControl(id, who.ID)
	case 13:
		_ = room.SetPlayerEntity(who.ID, id, server.Predict(p.IntN(3) > 0))
	case 14:
		_ = pick(p, []func(dunlin.ID) error{room.RevokeControl, room.TakeControl, room.ReleaseControl})(id)
	case 15:
		_ = pick(p, []func(dunlin.ID) error{room.Freeze, room.Thaw, room.Thaw})(id)
	case 16:
		_ = pick(p, []func(dunlin.ID) error{room.Detach, room.Attach, room.Attach, room.Attach})(id)
	case 17:
		_ = pick(p, []func(dunlin.ID) error{room.Disable, room.Enable, room.Enable})(id)
	case 18:
		_ = room.SetParent(id, pick(p, []dunlin.ID{0, pick(p, p.ids)}))
	case 19:
		p.groups[id], p.teams[id], p.banned[id] = p.someGroups(), p.IntN(3), p.IntN(2) == 0
		_, _ = room.SetGroups(id, p.groups[id]...), room.SetTeam(id, p.teams[id])
	case 20:
		w.groups, w.team, w.view = p.someGroups(), p.IntN(3), p.vec(20)
		who.SetTeam(w.team)
		_, _ = who.SetGroups(w.groups...), who.SetView(w.view)
	case 21, 22:
		p.tell(id, w)
	case 23:
		p.blink()
	case 24:
		w.sendNote()
		_ = dunlin.Call(w, id, dunlin.ToAll, Blip{})
	case 34, 35, 36, 37, 38, 39, 40, 41, 42, 43:
		p.actAsOwner(w)
	case 44:
		p.disrupt(w)
	case 45, 46:
		p.actOnKeepsakes(w)
	case 47, 48:
		w.writeDiary()
	case 49, 50:
		w.press()
	case 51, 52, 53, 54, 55:
		p.runErrand(w)
	case 25:
		p.rarely(w)
	default:
		for _, id := range p.ids {
			in := Input{Push: pick(p, []geom.Vec3{{}, p.vec(1)}), Fire: p.IntN(4) == 0, Launch: p.IntN(8) == 0}
			for _, peer := range []dunlin.Peer{w, room} {
				_ = dunlin.SetInput(peer, id, in)
				_ = dunlin.SetInput(peer, id, Input{Push: in.Push})
			}
		}
	}
}

func (w *watcher) sendNote() {
	w.notes++
	_ = dunlin.Send(w, dunlin.ToOthers, Note{Number: w.notes, Filler: w.play.filler()})
}

func (p *play) filler() []byte { return make([]byte, pick(p, []int{0, 0, 0, 0, 0, 0, 300, 3000})) }

// tell sends a note about an entity, and another to one player or to all.
func (p *play) tell(id dunlin.ID, w *watcher) {
	if id != 0 {
		p.call(id)
		_ = dunlin.Call(p.room, id, dunlin.ToAll, Blip{p.version(id)})
	}
	to := pick(p, []dunlin.Audience{dunlin.ToAll, dunlin.ToPlayer(w.Player())})
	p.notes++
	if err := dunlin.Send(p.room, to, Note{Number: p.notes, Filler: p.filler()}); err != nil {
		p.Fatal(err)
	}
	for _, other := range p.watchers {
		if other.Player() != 0 && (to == dunlin.ToAll || other == w) {
			other.owed[p.notes] = true
		}
	}
}

func (p *play) call(id dunlin.ID) {
	p.notes++
	if err := dunlin.Call(p.room, id, dunlin.ToOthers, Note{Number: p.notes, Version: p.version(id)}); err != nil {
		p.Fatal(err)
	}
}

// blink spawns, calls and destroys an entity that all see, within one tick.
func (p *play) blink() {
	var sign Sign
	sign.bump()
	id, _ := dunlin.Spawn(p.room, sign)
	p.call(id)
	for _, w := range p.watchers {
		if w.Player() != 0 {
			w.owed[p.notes] = true
		}
	}
	_ = p.room.Destroy(id)
}

func (p *play) rarely(w *watcher) {
	switch p.IntN(12) {
	case 0:
		_ = p.room.LoadScene(fmt.Sprint("scene ", p.IntN(3)))
	case 1, 2:
		p.reach = pick(p, []float64{0, 15, 40})
		_ = p.room.SetRange(p.reach)
	case 3:
		p.stall(w)
	case 4:
		if len(p.watchers) > 2 {
			pick(p, []func(*watcher){p.close, p.kick})(w)
		}
	case 5, 7:
		if len(p.watchers) < 4 {
			p.join()
		}
	case 6:
		p.setFrameRate(w)
	default:
		p.relink(w)
	}
}

func (p *play) relink(w *watcher) {
	link := p.link()
	link.Reliable = w.reliable
	p.sim.SetLink(w.Client, link)
}
