package record

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

func TestAReplayEqualsTheLiveRoomAtEveryRecordedTick(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		m := newMatch(t, seed)
		m.play(10)
		c := show(t, m.file())
		c.room.Cue()
		for range len(m.truth) {
			m.truth[c.Room.Tick()].check(t, fmt.Sprintf("with seed %d at tick %d", seed, c.Room.Tick()), pictureOf(c.Room.World, schema.Owner))
			delete(m.truth, c.Room.Tick())
			c.Step()
			c.Step()
		}
		if s := c.Status(); len(m.truth) > 0 || !s.Paused || s.At != s.Length || s.Cut {
			t.Errorf("%d ticks were not played, and the replay ends at %+v", len(m.truth), s)
		}
	}
}

func TestASpectatorSeesTheRoomAsItWasWhereverItSeeks(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		m := newMatch(t, seed)
		m.play(20)
		c, r := show(t, m.file()), rand.New(rand.NewPCG(seed, 1))
		spectator := c.spectator()
		for range 12 {
			for range 1 + r.IntN(5) { // as when someone drags the slider
				_, _ = c.Seek(20*r.Float64()), c.SetSpeed([]float64{0.3, 1, 2.5}[r.IntN(3)])
				c.SetPaused(false)
				c.Run(time.Duration(r.IntN(200)) * time.Millisecond)
			}
			c.SetPaused(true)
			c.Run(2 * time.Second)
			tick := dunlin.Tick(c.Status().Tick)
			m.truth[tick].check(t, fmt.Sprintf("with seed %d, in the room at tick %d", seed, tick), pictureOf(c.Room.World, schema.Owner))
			pictureOf(c.Room.World, schema.All).check(t, fmt.Sprintf("with seed %d, for the spectator at tick %d", seed, tick), pictureOf(spectator.World, schema.Owner))
		}
		if err := spectator.Update(); err != nil {
			t.Error(err)
		}
	}
}

func TestASpectatorHearsWhatWasSaidToAllAndNothingElse(t *testing.T) {
	t.Parallel()
	m := newMatch(t, 1)
	m.play(6)
	c := show(t, m.file())
	c.SetPaused(true)
	spectator := c.spectator()
	var heard []string
	dunlin.On(spectator, func(_ dunlin.Origin, s Say) { heard = append(heard, s.Text) })
	c.Run(time.Second)
	c.SetPaused(false)
	c.Run(8 * time.Second)
	if len(heard) < 5 || !slices.Equal(heard, m.said) {
		t.Errorf("it heard %q, and the room said %q", heard, m.said)
	}
}

// shortMatch returns the replay of ten seconds in which a crate slides at one unit a
// second and is knocked on at each tick, and at 5 s another comes, speaks and goes.
func shortMatch(t *testing.T) (*cinema, dunlin.ID) {
	m := &match{Stage: stage.New(t, game, nil)}
	room := m.Room
	id := stage.Got(dunlin.Spawn(room, Crate{}))
	m.path = stage.Got(room.Record(t.TempDir()))
	room.OnTick(func(step dunlin.Step) {
		crate := stage.Got(dunlin.Edit[Crate](room, id))
		crate.Pos.X = float64(step.Tick) / 60
		crate.Knock.Fire()
		if step.Tick == 300 {
			brief := stage.Got(dunlin.Spawn(room, Crate{Label: "brief"}))
			_, _ = dunlin.Call(room, brief, dunlin.ToAll, Say{"hello"}), room.Destroy(brief)
		}
	})
	m.Run(10 * time.Second)
	return show(t, m.file()), id
}

func TestAnEventFindsAnEntityThatLivedForOneTick(t *testing.T) {
	t.Parallel()
	c, _ := shortMatch(t)
	spectator := c.spectator()
	var heard string
	dunlin.On(spectator, func(o dunlin.Origin, s Say) {
		crate, _ := dunlin.Get[Crate](spectator, o.Entity)
		heard += fmt.Sprint(crate.Label, " says ", s.Text, " at ", o.Tick)
	})
	c.Run(6 * time.Second)
	if heard != "brief says hello at 300" {
		t.Errorf("the spectator heard %q", heard)
	}
}

func TestASeekFiresNoTriggerAndIsNotDrawnAsASlide(t *testing.T) {
	t.Parallel()
	c, id := shortMatch(t)
	c.SetPaused(true)
	spectator, knocks := c.spectator(), 0
	dunlin.OnTrigger(spectator, func(c Crate) dunlin.Trigger { return c.Knock }, func(dunlin.ID) { knocks++ })
	c.Run(time.Second)
	_ = c.Seek(9)
	for range 60 {
		c.Step()
		if crate, _ := dunlin.Get[Crate](spectator, id); crate.Pos.X > 0.1 && crate.Pos.X < 9 {
			t.Fatalf("the crate is drawn at %v", crate.Pos.X)
		}
	}
	if knocks != 0 {
		t.Errorf("the seek fired %d triggers", knocks)
	}
	c.SetPaused(false)
	c.Run(2 * time.Second)
	if knocks != 58 {
		t.Errorf("the last 58 ticks fired %d triggers", knocks)
	}
}

func TestMovementIsEvenAtAnySpeed(t *testing.T) {
	t.Parallel()
	for _, speed := range []float64{0.25, 1, 1.5, 4} {
		c, id := shortMatch(t)
		c.room.Cue()
		_ = c.SetSpeed(speed)
		for frame := 1.0; frame < 60; frame++ {
			c.Step()
			c.Step()
			at := inner(c.Room.World).Entity(id)
			if x, want := at.Table.Binding.Place(at.State).Pos.X, (1+speed*frame)/30; math.Abs(x-want) > 0.006 {
				t.Fatalf("at a speed of %v, the crate is at %v and not %v", speed, x, want)
			}
		}
	}
}

func TestTheControlsRefuseNonsense(t *testing.T) {
	t.Parallel()
	c, _ := shortMatch(t)
	for _, err := range []error{c.SetSpeed(0), c.SetSpeed(17), c.SetSpeed(math.NaN()), c.Seek(math.NaN())} {
		if err == nil {
			t.Error("nonsense was taken")
		}
	}
	if err, s := c.Seek(math.Inf(1)), c.Status(); err != nil || s.Tick != 600 || s.Speed != 1 {
		t.Errorf("a seek past the end gives %v, %+v", err, s)
	}
}

func TestASpectatorChangesNothing(t *testing.T) {
	t.Parallel()
	c, _ := shortMatch(t)
	spectator, other := c.spectator(), c.spectator()
	refusals := 0
	spectator.OnRefusal(func(_ dunlin.ID, why error) { refusals += strings.Count(why.Error(), "this is a replay") })
	dunlin.On(other, func(_ dunlin.Origin, s Say) { t.Errorf("another heard %q", s.Text) })
	dunlin.OnSpawn(other, func(dunlin.ID, Cursor) { t.Error("another saw its cursor") })
	c.Run(time.Second)
	stage.Got(dunlin.Spawn(spectator, Cursor{Pos: geom.Vec2{X: 1}}))
	stage.Got(0, dunlin.Send(spectator, dunlin.ToAll, Say{"boo"}))
	c.Run(time.Second)
	if refusals != 2 {
		t.Errorf("it was refused %d times, and not twice", refusals)
	}
}

func TestARestoredRoomIsRecordedToAnotherFile(t *testing.T) {
	t.Parallel()
	folder, m := t.TempDir(), new(match)
	m.Stage = stage.New(t, game, func(room *server.Room) {
		m.path = stage.Got(room.Record(folder))
		room.OnScene(func(_ string, ready func()) {
			stage.Got(dunlin.Spawn(room, Crate{Label: "fixed"}, dunlin.InScene("gate")))
			ready()
		})
		room.OnStart(func() {
			stage.Got(0, room.LoadScene("yard"))
			stage.Got(dunlin.Spawn(room, Crate{Label: "loose"}))
		})
	})
	m.Run(time.Second)
	first := m.path
	m.Move()
	m.Run(time.Second)
	want := pictureOf(m.Room.World, schema.Owner)
	if len(want) != 3 || first == m.path {
		t.Fatalf("the room has %v, and is recorded to %s and then %s", want, first, m.path)
	}
	want.check(t, "after the move", pictureOf(show(t, m.file()).Room.World, schema.Owner))
	m.path = first
	want.check(t, "before the move", pictureOf(show(t, m.file()).Room.World, schema.Owner))
}

func TestASpectatorWhoReloadsLeavesTheReplayEmpty(t *testing.T) {
	t.Parallel()
	c := show(t, stage.Got(open(fixture())))
	spectator := c.spectator()
	c.Settle()
	c.SetLink(spectator, stage.Clean)
	c.Reload(spectator, time.Second)
	c.Run(time.Second / 2)
	stage.Equal(t, "its spectators", stage.HostOf(c.Room).Players.Clients(), 0)
}
