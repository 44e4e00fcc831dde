package admin_test

import (
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/simtest"
)

// A MendedShip is a Ship after the manual's last step.
type MendedShip struct {
	Pos   geom.Vec2 `net:"step=0.01"`
	Fuel  float64   `net:"to=controller"`
	Cargo float64   `net:"to=controller"`
	Label string    `net:"max=100"`
}

func (s *MendedShip) Move(step dunlin.Step, in Stick) { (*Ship)(s).Move(step, in) }

// corrections returns how many a second the pilot of a ship has.
func corrections[T any](t *testing.T, ship T, move func(*T, dunlin.Step, Stick)) int {
	sim := simtest.New(t, dunlin.NewGame("haulers", dunlin.Pawn(move)), nil)
	c := sim.Join("Ada", simtest.Link{})
	sim.Run(time.Second)
	must(0, sim.Room.SetPlayerEntity(c.Player(), must(dunlin.Spawn(sim.Room, ship))))
	c.OnTick(func(dunlin.Step) { steer(c) })
	sim.Run(time.Second)
	before := c.Stats().Corrections
	sim.Run(time.Second)
	return c.Stats().Corrections - before
}

func TestTheManualsBugCorrectsAtEverySendUntilItIsMended(t *testing.T) {
	t.Parallel()
	if bad, good := corrections(t, Ship{Cargo: 0.5}, (*Ship).Move), corrections(t, MendedShip{Cargo: 0.5}, (*MendedShip).Move); bad != 30 || good != 0 {
		t.Errorf("the ship has %d corrections a second, and %d once mended", bad, good)
	}
}
