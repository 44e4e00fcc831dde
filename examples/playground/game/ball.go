package game

import (
	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/motor"
)

// MaxBalls is how many balls one player may have in play.
const MaxBalls = 20

// A Ball belongs to the client that threw it. That client spawns it and runs its Move;
// the server only checks the result and passes it on.
type Ball struct {
	motor.Marble
	Age float64 `net:"-"` // in seconds
}

// Lob returns a ball that leaves one place, and comes down on another if that is in range.
func Lob(from, to geom.Vec3) Ball {
	const farthest = 22 // metres
	m := motor.NewMarble(from, 0.3)
	m.Mass, m.Bounce, m.Drag = 8, 0.7, 0.4

	way := to.Sub(from)
	way = way.Scale(farthest / max(way.Len(), farthest))
	seconds := 0.25 + way.Len()/28
	m.Vel = way.Scale(1/seconds + m.Drag/2) // a little more, for what drag will take
	m.Vel.Y = way.Y/seconds + m.Gravity*seconds/2
	return Ball{Marble: m}
}

// Move runs on every tick, on the ball's owner.
func (b *Ball) Move(step dunlin.Step, _ struct{}) {
	b.Age += step.DT
	b.Marble.Move(step, geom.Vec3{})
}

// expireBalls has each client destroy its own balls, five seconds after it threw them.
func expireBalls(w *dunlin.World) {
	dunlin.OnSimulate(w, func(b *Ball, step dunlin.Step) {
		if b.Age > 5 && w.Destroy(step.Self) == nil {
			_ = w.Disable(step.Self) // it stays for a round trip, and need not ask again
		}
	})
}
