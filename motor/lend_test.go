package motor_test

import (
	"math"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/motor"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/simtest"
)

type roller struct{ motor.Marble }

// A depot is a floor, on which props are lent to players with poor links.
type depot struct {
	testing.TB
	*simtest.Sim
}

func newDepot(t *testing.T, lend dunlin.Part) depot {
	level, err := motor.NewLevel(motor.Object{Body: motor.Body{Shape: motor.Box, Pos: geom.Vec3{Y: -0.5}, Size: geom.Vec3{X: 200, Y: 1, Z: 200}}})
	if err != nil {
		t.Fatal(err)
	}
	game := dunlin.NewGame("depot", lend, motor.Physics(), motor.Prop[Crate](),
		dunlin.Pawn((*Hero).move),
		dunlin.Pawn(func(r *roller, step dunlin.Step, keys Keys) { r.Move(step, keys.Dir) }),
		dunlin.Setup(func(w *dunlin.World) { dunlin.Provide(w, level) }),
	)
	return depot{t, simtest.New(t, game, nil)}
}

func (d depot) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func put[T any](d depot, state T) dunlin.ID {
	id, err := dunlin.Spawn(d.Room, state)
	d.must(err)
	return id
}

func (d depot) crate(x, height, z float64) dunlin.ID {
	return put(d, Crate{motor.NewCrate(geom.Vec3{X: x, Y: height + 0.5, Z: z}, geom.Vec3{X: 1, Y: 1, Z: 1})})
}

func (d depot) walker(x float64) dunlin.ID {
	return put(d, Hero{Walker: motor.NewWalker(geom.Vec3{X: x})})
}

func (d depot) play(pawn dunlin.ID, options ...server.PlayerOption) *client.Client {
	c := d.Join("ann", simtest.Link{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05})
	d.Run(3 * time.Second)
	d.must(d.Room.SetPlayerEntity(c.Player(), pawn, options...))
	d.Run(time.Second)
	return c
}

func (d depot) walk(c *client.Client, east float64, span time.Duration) {
	d.must(dunlin.SetInput(c, c.PlayerEntity(c.Player()), Keys{Dir: geom.Vec3{X: east}}))
	d.Run(span)
}

func (d depot) holder(id dunlin.ID) dunlin.PlayerID {
	player, _ := d.Room.Controller(id)
	return player
}

func posOf(r dunlin.Reader, id dunlin.ID) geom.Vec3 {
	b, _ := dunlin.Get[motor.Body](r, id)
	return b.Pos
}

// push runs a pawn into a crate for 4 s. It returns how far that went, the corrections, and
// the most that the pawn's drawn speed then changed in a frame.
func (d depot) push(pawn, crate dunlin.ID) (moved float64, corrections int, jolt float64) {
	c, from := d.play(pawn), posOf(d.Room, crate)
	c.OnCorrection(func(client.Correction) { corrections++ })
	d.walk(c, 1, 1500*time.Millisecond)
	var speed float64
	for frame := range 150 {
		before := posOf(c, pawn)
		d.Step()
		now := 60 * posOf(c, pawn).Sub(before).Len()
		if frame > 0 {
			jolt = max(jolt, math.Abs(now-speed))
		}
		speed = now
	}
	moved = posOf(d.Room, crate).Sub(from).Len()
	d.Logf("the crate went %.1f m, with %d corrections; the pawn's speed changed by at most %.2f m/s in a frame", moved, corrections, jolt)
	return moved, corrections, jolt
}

func TestPushingALentCrateNeedsNoCorrection(t *testing.T) {
	// Pawns move in the order of their IDs, so which was spawned first matters.
	for name, spawn := range map[string]func(depot) (pawn, crate dunlin.ID){
		"older crate": func(d depot) (pawn, crate dunlin.ID) { crate = d.crate(6, 0, 0); return d.walker(0), crate },
		"newer crate": func(d depot) (pawn, crate dunlin.ID) { return d.walker(0), d.crate(6, 0, 0) },
		"marble": func(d depot) (pawn, crate dunlin.ID) {
			crate = d.crate(6, 0, 0)
			m := motor.NewMarble(geom.Vec3{Y: 0.5}, 0.5)
			m.Mass = 60
			return put(d, roller{m}), crate
		},
		"heap": func(d depot) (pawn, crate dunlin.ID) {
			crate = d.crate(6, 0, 0)
			d.crate(7.2, 0, 0.2)
			d.crate(6.5, 1, 0)
			return d.walker(0), crate
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDepot(t, motor.Lend(3))
			if moved, corrections, _ := d.push(spawn(d)); moved < 4 || corrections > 0 {
				t.Errorf("the crate went %v m, with %d corrections", moved, corrections)
			}
		})
	}
}

func TestLendingMakesPushingSmoother(t *testing.T) {
	without, with := newDepot(t, dunlin.Part{}), newDepot(t, motor.Lend(3))
	farWithout, _, rough := without.push(without.walker(0), without.crate(6, 0, 0))
	farWith, _, smooth := with.push(with.walker(0), with.crate(6, 0, 0))
	if smooth > rough/4 || math.Abs(farWith-farWithout) > 0.5 {
		t.Errorf("lending changed the jolt from %v to %v, and the distance from %v to %v", rough, smooth, farWithout, farWith)
	}
}

func TestCorrectionsStopSoonAfterALentCrateIsDisturbed(t *testing.T) {
	d := newDepot(t, motor.Lend(3))
	crate := d.crate(6, 0, 0)
	c := d.play(d.walker(0))
	d.walk(c, 1, 2*time.Second)
	b, err := dunlin.Edit[motor.Body](d.Room, crate)
	d.must(err)
	b.Vel.X += 2
	d.Run(time.Second)
	settled := c.Stats().Corrections
	d.Run(3 * time.Second)
	if now := c.Stats().Corrections; settled == 0 || now > settled {
		t.Errorf("there were %d corrections after a second, and %d after four", settled, now)
	}
}

func TestPropGoesToTheNearestPlayerAndSleepsOnceAllHaveGone(t *testing.T) {
	d := newDepot(t, motor.Lend(3))
	crate := d.crate(0, 0, 2)
	far, near := d.play(d.walker(-3)), d.play(d.walker(12))
	if d.holder(crate) != far.Player() || !far.Role(crate).Predicted {
		t.Fatalf("player %d has the crate, and not the only one in reach", d.holder(crate))
	}
	d.walk(near, -1, 2*time.Second)
	d.walk(near, 0, time.Second)
	if d.holder(crate) != near.Player() {
		t.Fatalf("player %d has the crate, and not the nearest", d.holder(crate))
	}
	d.must(near.Close())
	d.walk(far, -1, 15*time.Second)
	if d.holder(crate) != 0 || !d.Room.IsFrozen(crate) {
		t.Errorf("player %d has the crate, or it is awake", d.holder(crate))
	}
}

func TestOnlyLoosePropsAreLentAndOnlyToThoseWhoPredict(t *testing.T) {
	d := newDepot(t, motor.Lend(3))
	stopped, marble, distant := d.crate(2, 0, 0), put(d, roller{motor.NewMarble(geom.Vec3{Y: 0.5, Z: 2}, 0.5)}), d.crate(52, 0, 0)
	d.must(d.Room.Freeze(stopped))
	d.play(d.walker(0))
	d.play(d.walker(50), server.Predict(false))
	for _, id := range []dunlin.ID{stopped, marble, distant} {
		if d.holder(id) != 0 {
			t.Errorf("entity %d was lent", id)
		}
	}
}

func TestAPlayerIsLentAtMost16Props(t *testing.T) {
	d := newDepot(t, motor.Lend(20))
	var crates []dunlin.ID
	for i := range 20 {
		crates = append(crates, d.crate(float64(i%5)*2, 0, 2+float64(i/5)*2))
	}
	c, lent := d.play(d.walker(0)), 0
	for _, id := range crates {
		if c.HasControl(id) {
			lent++
		}
	}
	if lent != 16 {
		t.Errorf("%d were lent", lent)
	}
}

func TestPropThatARoomStartsWithAsleepCanBeShoved(t *testing.T) {
	d := newDepot(t, dunlin.Part{})
	sleeper := Crate{motor.NewCrate(geom.Vec3{X: 3, Y: 0.5}, geom.Vec3{X: 1, Y: 1, Z: 1})}
	sleeper.Asleep = true
	crate := put(d, sleeper)
	d.must(d.Room.Freeze(crate))
	if moved, _, _ := d.push(d.walker(0), crate); moved < 4 {
		t.Errorf("it went only %v m", moved)
	}
}
