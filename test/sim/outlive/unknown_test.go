package outlive_test

import (
	"testing"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

type reins struct{ Pull int }

func plainCart() *dunlin.Game {
	type Cart struct{ Miles int }
	return build(dunlin.Pawn(func(c *Cart, _ dunlin.Step, in reins) { c.Miles += in.Pull }, dunlin.Transferable(dunlin.ServerAdopts)))
}

func TestAnOwnerKeepsTheFieldsThatItsBuildLacks(t *testing.T) {
	type Cart struct {
		Miles, Paint int
		Load         []float64 `net:"step=0.25,itemmin=1,max=4"`
		Tilt         geom.Quat `net:"step=0.001"`
	}
	later := build(dunlin.Pawn(func(c *Cart, _ dunlin.Step, in reins) { c.Miles += in.Pull }, dunlin.Transferable(dunlin.ServerAdopts)))
	painted := Cart{Paint: 7, Load: []float64{2.5}, Tilt: geom.AxisAngle(geom.Vec3{X: 1}, 1)}
	handOver := func(s *stage.Stage, id dunlin.ID, to *client.Client, state Cart) {
		s.Must(s.Room.SetOwner(id, 0))
		*stage.Edit[Cart](s, s.Room, id) = state
		s.Must(s.Room.SetOwner(id, to.Player()))
		s.Settle()
	}
	for name, play := range map[string]func(s *stage.Stage, id dunlin.ID, owner, driver *client.Client){
		"when it is given the entity again": func(s *stage.Stage, id dunlin.ID, owner, _ *client.Client) {
			handOver(s, id, owner, Cart{Paint: 1})
			handOver(s, id, owner, painted)
		},
		"when another starts to predict it": func(s *stage.Stage, id dunlin.ID, owner, driver *client.Client) {
			handOver(s, id, owner, painted)
			s.Must(owner.AssignControl(id, driver.Player()))
		},
		"when another stops predicting it": func(s *stage.Stage, id dunlin.ID, owner, driver *client.Client) {
			s.Must(s.Room.AssignControl(id, driver.Player()))
			handOver(s, id, owner, painted)
			s.Must(owner.RevokeControl(id))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := stage.New(t, plainCart(), nil)
			owner, driver := s.Enter("ann", stage.Clean), s.Enter("bob", stage.Clean)
			s.Upgrade(later, nil)
			s.Settle()
			id := stage.Spawn(s, s.Room, Cart{})
			play(s, id, owner, driver)
			s.Settle()
			if got := stage.Get[Cart](s, s.Room, id); got.Paint != 7 || len(got.Load) != 1 || got.Load[0] != 2.5 || got.Tilt.Angle(painted.Tilt) > 0.005 {
				t.Errorf("the room has %v, want %v", got, painted)
			}
		})
	}
}

func TestAClientCanOwnAnEntityWhoseTypeItsBuildLacks(t *testing.T) {
	type Wagon struct {
		Pos   geom.Vec3
		Paint int
	}
	s := stage.New(t, build(), nil)
	owner, driver := s.Enter("ann", stage.Clean), s.Enter("bob", stage.Clean)
	s.Upgrade(build(dunlin.Pawn(func(*Wagon, dunlin.Step, reins) {}, dunlin.Transferable(dunlin.ServerAdopts))), nil)
	s.Settle()
	painted := Wagon{geom.Vec3{X: 3}, 7}
	id := stage.Spawn(s, s.Room, painted)
	for _, controller := range []*client.Client{nil, driver, owner} {
		if controller != nil {
			s.Must(s.Room.AssignControl(id, controller.Player()))
		}
		s.Must(s.Room.SetOwner(id, owner.Player()))
		s.Settle()
		s.Move()
		s.Settle()
		s.Must(s.Room.SetOwner(id, 0))
		stage.Equal(t, "the wagon", stage.Get[Wagon](s, s.Room, id), painted)
	}
}
