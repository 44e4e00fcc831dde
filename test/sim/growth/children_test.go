package growth_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

func brood(s *stage.Stage, n int) (children []dunlin.ID) {
	parent := stage.Spawn(s, s.Room, rock{})
	for range n {
		children = append(children, stage.Spawn(s, s.Room, rock{}, dunlin.ChildOf(parent)))
	}
	return children
}

func TestChildrenThatLeaveRangeTogetherAreEachJudgedAFewTimes(t *testing.T) {
	const children = 500
	verdicts := 0
	s := stage.New(t, rocks, func(r *server.Room) {
		stage.Check(r.SetRange(50))
		server.Filter(r, func(*server.Player, dunlin.ID, rock) bool {
			verdicts++
			return true
		})
	})
	ann := s.Enter("ann", stage.Clean)
	parent := dunlin.Parent(s.Room, brood(s, children)[0])
	for what, leave := range map[string]func(to geom.Vec3){
		"the player": func(to geom.Vec3) { s.Must(s.Player(ann).SetView(to)) },
		"the parent": func(to geom.Vec3) { stage.Edit[rock](s, s.Room, parent).Pos = to },
	} {
		s.Must(s.Player(ann).SetView(geom.Vec3{}))
		s.Until("ann sees all", func() bool { return stage.Count[rock](ann) == children+1 })
		leave(geom.Vec3{X: 60})
		verdicts = 0
		s.Run(100 * time.Millisecond)
		if verdicts > 20*children {
			t.Errorf("as %s moved away, there were %d verdicts", what, verdicts)
		}
		s.Until("ann sees none", func() bool { return stage.Count[rock](ann) == 0 })
		leave(geom.Vec3{})
	}
}

func TestEventsThatEachWaitForAParentsSceneIDDoNotTakeAFrameEach(t *testing.T) {
	const events = 200
	s := stage.New(t, rocks, nil)
	s.Must(s.Room.LoadScene("yard"))
	ann := s.Enter("ann", stage.Clean)
	heard := stage.Heard[note](ann)
	for i := range events {
		id := stage.Spawn(s, s.Room, rock{})
		s.Must(dunlin.Call(s.Room, id, dunlin.Audience{}, note{i}))
		s.Must(s.Room.SetParent(id, stage.Spawn(s, s.Room, rock{}, dunlin.InScene(fmt.Sprint(i)))))
	}
	s.Within(time.Second, "ann hears them all", func() bool { return len(*heard) == events })
}

func BenchmarkDestroyingChildrenOneByOne(b *testing.B) {
	atTwoSizes(b, 6000, func(b *testing.B, n int) func() {
		s := stage.New(b, rocks, func(r *server.Room) { stage.Check(r.SetRange(100)) })
		children := brood(s, n)
		s.Step()
		return func() { destroy(s, children) }
	})
}

func BenchmarkChildrenComingBackToADetachedParent(b *testing.B) {
	type moss struct{ Pos geom.Vec3 }
	mossy := dunlin.NewGame("rocks", dunlin.Entity[rock](), dunlin.Entity[moss]())
	atTwoSizes(b, 2000, func(b *testing.B, n int) func() {
		s := stage.New(b, mossy, nil)
		parent := stage.Spawn(s, s.Room, rock{})
		for range n {
			stage.Spawn(s, s.Room, moss{}, dunlin.ChildOf(parent))
		}
		s.Upgrade(rocks, nil)
		s.Must(s.Room.Detach(parent))
		return func() { s.Upgrade(mossy, nil) }
	})
}
