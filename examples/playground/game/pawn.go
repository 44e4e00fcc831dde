package game

import (
	"math"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/motor"
)

// Keys is the input of a walker or a marble. No client can send more than its tags allow.
type Keys struct {
	Dir  geom.Vec3 `net:"step=0.02,min=-1,max=1"`
	Jump bool      `net:"latch"`
	Fire bool      `net:"latch"`
	Aim  geom.Vec3 `net:"step=0.01,min=-500,max=500"` // the point to fire at
}

// A Walker is a player on foot.
type Walker struct {
	motor.Walker
	Gun
}

// NewWalker returns a walker who stands at feet.
func NewWalker(feet geom.Vec3) Walker { return Walker{Walker: motor.NewWalker(feet)} }

// Move runs once for each input on the server, and ahead of it in the player's browser.
func (w *Walker) Move(step dunlin.Step, keys Keys) {
	w.Walker.Move(step, keys.Dir, keys.Jump)
	if w.fire(step, w.Pos.Add(geom.Vec3{Y: 0.4}), keys) {
		w.Rot = facing(keys.Aim.Sub(w.Pos))
	} else if keys.Dir != (geom.Vec3{}) {
		w.Rot = w.Rot.Slerp(facing(keys.Dir), 14*step.DT)
	}
}

// facing returns the turn that points a model's front, which is -Z, in a level direction.
func facing(dir geom.Vec3) geom.Quat {
	return geom.AxisAngle(geom.Vec3{Y: 1}, math.Atan2(-dir.X, -dir.Z))
}

// A Marble is a player who rolls.
type Marble struct {
	motor.Marble
	Gun
}

const marbleRadius = 0.6

// NewMarble returns a marble that rests on feet.
func NewMarble(feet geom.Vec3) Marble {
	m := motor.NewMarble(feet.Add(geom.Vec3{Y: marbleRadius}), marbleRadius)
	m.Mass, m.Accel, m.Drag, m.Bounce = 60, 22, 1.9, 0.35
	return Marble{Marble: m}
}

// Move runs once for each input on the server, and ahead of it in the player's browser.
func (m *Marble) Move(step dunlin.Step, keys Keys) {
	const hop = 7.5 // metres a second
	if keys.Jump {
		if _, grounded := motor.Ray(step, step.Tick, m.Pos, geom.Vec3{Y: -1}, marbleRadius+0.1, step.Self); grounded {
			m.Vel.Y = max(m.Vel.Y, hop)
		}
	}
	m.Marble.Move(step, keys.Dir)
	m.fire(step, m.Pos.Add(geom.Vec3{Y: 0.4}), keys)
}

// A Gun fires four shots a second. It is part of its pawn's state, so it is predicted too.
type Gun struct {
	Loaded dunlin.Tick `net:"to=controller"` // the first tick on which it can fire again
}

// fire only says that a shot was fired. What it hit is for the server to judge.
func (g *Gun) fire(step dunlin.Step, from geom.Vec3, keys Keys) bool {
	const reload, reach = 0.25, 60 // seconds, metres
	if !keys.Fire || step.Tick < g.Loaded {
		return false
	}
	g.Loaded = step.Tick + Ticks(step, reload)
	dunlin.Emit(step, Shot{From: from, To: from.Add(keys.Aim.Sub(from).Unit().Scale(reach))})
	return true
}

// Ticks returns the number of steps that take some seconds.
func Ticks(step dunlin.Step, seconds float64) dunlin.Tick {
	return dunlin.Tick(math.Round(seconds / step.DT))
}
