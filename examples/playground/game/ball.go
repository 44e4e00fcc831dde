package game

import (
	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/motor"
)

// MaxBalls is how many balls one player may have in play.
const MaxBalls = 12

// A Ball belongs to the client that threw it. That client spawns it with a Pos and a Vel,
// and runs its Move; the server only checks the result and passes it on.
type Ball struct {
	motor.Marble
	Age float64 `net:"-"` // in seconds
}

// NewBall returns a ball in flight.
func NewBall(pos, vel geom.Vec3) Ball {
	m := motor.NewMarble(pos, 0.3)
	m.Vel, m.Mass, m.Bounce, m.Drag = vel, 8, 0.7, 0.4
	return Ball{Marble: m}
}

// Move runs on every tick, on the ball's owner.
func (b *Ball) Move(step dunlin.Step, _ struct{}) {
	if b.Age == 0 {
		*b = NewBall(b.Pos, b.Vel)
	}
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
