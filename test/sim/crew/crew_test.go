// Package crew_test holds that a room behaves alike however many goroutines share its sends.
// It is most use under the race detector.
package crew_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/simtest"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

type (
	Cart struct {
		Pos geom.Vec3 `net:"step=0.01"`
	}
	Pedal struct {
		Speed float64 `net:"min=-8,max=8,step=1"`
	}
	Rock struct {
		Pos geom.Vec3 `net:"step=0.01"`
		Rot geom.Quat `net:"step=0.001"`
	}
	Sign struct {
		Pos  geom.Vec3 `net:"step=0.01"`
		Text []byte    `net:"max=2000"`
	}
	Crack struct{}
)

func (c *Cart) Move(step dunlin.Step, p Pedal) { c.Pos.X += p.Speed * step.DT }

var game = dunlin.NewGame("quarry", dunlin.Pawn((*Cart).Move, dunlin.PredictNear(20)), dunlin.Entity[Rock](), dunlin.Entity[Sign](), dunlin.Event[Crack]())

// rules has enough rocks for several workers to capture. They start and stop, come and go, ride
// on one another and hold what is not a number.
func rules(room *server.Room) {
	rocks := make([]dunlin.ID, 600)
	for i := range rocks {
		rocks[i] = stage.Got(dunlin.Spawn(room, Rock{Pos: geom.Vec3{X: float64(i) / 3}}))
	}
	_ = room.SetParent(rocks[7], rocks[300])
	sign := stage.Got(dunlin.Spawn(room, Sign{Pos: geom.Vec3{X: 30}}))
	_ = room.SetRange(15)
	room.OnWarning(func(error) {})
	room.OnJoin(func(p *server.Player) {
		_ = room.SetPlayerEntity(p.ID, stage.Got(dunlin.Spawn(room, Cart{Pos: geom.Vec3{X: 6 * float64(p.ID)}})))
	})
	room.OnTick(func(step dunlin.Step) {
		tick := int(step.Tick)
		for i, id := range rocks {
			if r := stage.Got(dunlin.Edit[Rock](room, id)); (tick+i)/40%3 != 0 {
				r.Pos.Z, r.Rot = 10*math.Sin(float64(tick+i)/30), geom.AxisAngle(geom.Vec3{Y: 1}, float64(tick)/20)
			}
		}
		_ = dunlin.Call(room, rocks[tick%200], dunlin.ToAll, Crack{})
		stage.Got(dunlin.Edit[Rock](room, rocks[tick*7%600])).Pos.Y = math.NaN()
		if i := 10 + tick%100; tick%5 == 0 {
			_ = room.Destroy(rocks[i])
			rocks[i] = stage.Got(dunlin.Spawn(room, Rock{Pos: geom.Vec3{X: float64(i) / 3}}))
		}
		stage.Got(dunlin.Edit[Sign](room, sign)).Text = bytes.Repeat([]byte{byte(tick / 90)}, 1500)
	})
}

// play returns the packets that each client was sent.
func play(t *testing.T, workers, budget int, more func(*server.Room)) (all []*[][]byte) {
	s := stage.New(t, game, func(room *server.Room) {
		rules(room)
		more(room)
		stage.ShareAmong(room, workers)
	}, simtest.Budget(budget))
	for i := range 9 {
		c := s.Join("", []simtest.Link{stage.Clean, stage.Rough, {Reliable: true}}[i%3])
		all = append(all, stage.Packets(stage.ServerEnd(c)))
		c.OnTick(func(step dunlin.Step) {
			_ = dunlin.SetInput(c, c.PlayerEntity(c.Player()), Pedal{float64((int(step.Tick)/20+i)%9 - 4)})
		})
	}
	s.Run(2 * time.Second)
	return all
}

func wantSame(t *testing.T, one, several []*[][]byte) {
	t.Helper()
	for i := range one {
		if len(*one[i]) < 30 || !slices.EqualFunc(*one[i], *several[i], bytes.Equal) {
			t.Errorf("client %d was sent %d packets by one worker, and %d that differ by several", i, len(*one[i]), len(*several[i]))
		}
	}
}

func TestSeveralWorkersSendTheBytesThatOneDoes(t *testing.T) {
	for _, budget := range []int{0, 4000} {
		t.Run(fmt.Sprint("budget=", budget), func(t *testing.T) {
			plain := func(*server.Room) {}
			wantSame(t, play(t, 1, budget, plain), play(t, 3, budget, plain))
		})
	}
}

func TestAPriorityFunctionIsCalledOneAtATimeAndInTheSameOrder(t *testing.T) {
	var calls int
	counting := func(room *server.Room) {
		calls = 0
		server.Prioritize(room, func(*server.Player, dunlin.ID, Rock) float64 {
			calls++
			return float64(1 + calls%7)
		})
	}
	wantSame(t, play(t, 1, 4000, counting), play(t, 3, 4000, counting))
	if calls == 0 {
		t.Error("the function was never called")
	}
}
