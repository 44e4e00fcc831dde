package entity_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/simtest"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

// A client shows a sample in which only floats have changed by its pose alone, where it can.
// Each of these has a float that is no part of its pose, or a change to be told of.
type (
	gauge struct {
		X     float64
		Level float64 `net:"snap"`
	}
	trail struct {
		X     float64
		Marks []float64 `net:"max=2"`
	}
	comet struct{ X float64 }
)

func TestEveryFloatIsShownAndToldOfWhenNothingElseChanges(t *testing.T) {
	r := newRig(t, dunlin.NewGame("drift", dunlin.Entity[gauge](), dunlin.Entity[trail](), dunlin.Entity[comet]()))
	c, told := r.Enter("guest", stage.Clean), 0.0
	dunlin.OnChange(c, func(_ dunlin.ID, _, now comet) { told = now.X })
	g, tr, co := stage.Spawn(r, r.Room, gauge{}), stage.Spawn(r, r.Room, trail{Marks: []float64{0}}), stage.Spawn(r, r.Room, comet{})
	for i := 1.0; i <= 60; i++ {
		*stage.Edit[gauge](r, r.Room, g) = gauge{i, i}
		*stage.Edit[trail](r, r.Room, tr) = trail{i, []float64{i}}
		stage.Edit[comet](r, r.Room, co).X = i
		r.Step()
	}
	r.Run(time.Second)
	if level, mark := stage.Get[gauge](r, c, g).Level, stage.Get[trail](r, c, tr).Marks[0]; level != 60 || mark != 60 || told != 60 {
		t.Errorf("it shows the level %v and the mark %v, and was last told of %v; want 60 for each", level, mark, told)
	}
}

// A client takes a shorter way to draw a kite, since it has nobody to tell of the changes.
type (
	kite struct {
		Pos  geom.Vec3 `net:"step=0.01"`
		Rot  geom.Quat `net:"step=0.001"`
		Bows int
	}
	watchedKite kite
)

func TestAnEntityIsDrawnTheSameWhetherOrNotItsChangesAreWatched(t *testing.T) {
	for name, options := range map[string][]dunlin.EntityOption{
		"plain": nil, "sparse": {dunlin.Every(3)}, "freezing": {dunlin.AutoFreeze(5)},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, dunlin.NewGame("kites", dunlin.Entity[kite](options...), dunlin.Entity[watchedKite](options...)))
			c := r.Enter("guest", simtest.Link{RTT: 100 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.1})
			dunlin.OnChange(c, func(dunlin.ID, watchedKite, watchedKite) {})
			a, b := stage.Spawn(r, r.Room, kite{}), stage.Spawn(r, r.Room, watchedKite{})
			r.Settle()
			state, speed, dice := kite{}, 0.1, rand.New(rand.NewPCG(1, 2))
			r.Steps(3000, func(i int) {
				switch dice.IntN(120) {
				case 0:
					speed = 0.1 - speed // it stops, or starts
				case 1:
					state.Bows++
				case 2:
					r.Must(r.Room.Teleport(a), r.Room.Teleport(b))
				}
				state.Pos.X += speed
				state.Rot = geom.AxisAngle(geom.Vec3{Y: 1}, state.Pos.X)
				*stage.Edit[kite](r, r.Room, a), *stage.Edit[watchedKite](r, r.Room, b) = state, watchedKite(state)

				got, want := stage.Get[kite](r, c, a), stage.Get[watchedKite](r, c, b)
				if got.Pos.Sub(want.Pos).Len() > 1e-9 || got.Rot.Angle(want.Rot) > 1e-9 || got.Bows != want.Bows || c.IsFrozen(a) != c.IsFrozen(b) {
					t.Fatalf("in frame %d it is drawn as %v, and if watched as %v", i, got, want)
				}
				stage.Equal(t, "its newest state", newest(c, a), newest(c, b))
				stage.Equal(t, "kites found where it is drawn", len(keys(dunlin.Near[kite](c, got.Pos, 0.001))), 1)
			})
		})
	}
}

// newest returns a kite's newest state, which Move and the clients in other languages can read.
func newest(c *client.Client, id dunlin.ID) kite {
	return *(*kite)(stage.GuestOf(c).World.Entity(id).State)
}
