package growth_test

import (
	"testing"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

func countNear(r dunlin.Reader, at geom.Vec3) (n int) {
	for range dunlin.Near[rock](r, at, 2.5) {
		n++
	}
	return n
}

// frozenField returns a room of frozen rocks that has been searched, and so keeps an index.
func frozenField(b *testing.B, n int) (*stage.Stage, []dunlin.ID) {
	s := stage.New(b, rocks, nil)
	ids := scatter(s, n)
	for _, id := range ids {
		s.Must(s.Room.Freeze(id))
	}
	s.Step()
	countNear(s.Room, geom.Vec3{})
	return s, ids
}

func BenchmarkDestroyingWhatWasJustEdited(b *testing.B) {
	atTwoSizes(b, 4000, func(b *testing.B, n int) func() {
		s, ids := frozenField(b, n)
		for _, id := range ids {
			stage.Edit[rock](s, s.Room, id).Health++
		}
		return func() { destroy(s, ids) }
	})
}

func BenchmarkThawingBetweenSearches(b *testing.B) {
	atTwoSizes(b, 6000, func(b *testing.B, n int) func() {
		s, ids := frozenField(b, n)
		return func() {
			for _, id := range ids {
				countNear(s.Room, geom.Vec3{})
				s.Must(s.Room.Thaw(id))
			}
		}
	})
}

func BenchmarkDestroyingABotsUnits(b *testing.B) {
	atTwoSizes(b, 3000, func(b *testing.B, n int) func() {
		s := stage.New(b, rocks, nil)
		bot, ids := stage.Got(s.Room.AddBot("general")), scatter(s, n)
		for _, id := range ids {
			s.Must(s.Room.AssignControl(id, bot.ID))
		}
		return func() { destroy(s, ids) }
	})
}

// An item is one search. The player has as much in sight at both sizes.
func BenchmarkSearchingWhatAPlayerSaw(b *testing.B) {
	game := dunlin.NewGame("rocks", dunlin.Entity[rock](), dunlin.Event[note](dunlin.FromClients()))
	atTwoSizes(b, 500, func(b *testing.B, n int) func() {
		var shot dunlin.Origin
		s := stage.New(b, game, func(r *server.Room) {
			stage.Check(r.SetRange(50))
			r.OnJoin(func(p *server.Player) { stage.Check(p.SetView(geom.Vec3{})) })
			dunlin.On(r, func(from dunlin.Origin, _ note) { shot = from })
		})
		scatter(s, n)
		s.Must(dunlin.Send(s.Enter("ann", stage.Clean), dunlin.Audience{}, note{}))
		s.Until("the room hears it", func() bool { return shot.Player != 0 })
		return func() {
			for range n {
				stage.Equal(s, "the rocks that ann saw there", countNear(shot.Seen(), geom.Vec3{}), 3)
			}
		}
	})
}
