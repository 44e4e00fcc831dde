package game

import (
	"math"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/motor"
)

// meadow is the scene by day. A ramp and steps lead to a terrace, and a ferry from there to the chest.
func meadow() *Scene {
	s := &Scene{Start: v(0, 0, 8), Chest: v(3, 2.5, -10.5)}
	s.island(44, 36)
	s.box("path", v(0, 0, 8), v(8, 0.01, 6))
	s.box("path", v(-4.5, 0, -5.5), v(3, 0.01, 21))

	s.tower(v(-15, 0, -10), 10, 2.5, 8)
	s.add("ramp", motor.Ramp, v(-17.5, 0, -1.5), v(4.7, 2.5, 9), 0)
	s.steps(v(-12.5, 2.5, -6), 4.7)
	s.platform(v(3.4, 0.3, 3.4), 420, func(t float64) geom.Transform {
		return geom.Transform{Pos: v(-4.75-3.5*math.Cos(2*math.Pi*t), 2.35, -10)}
	})
	s.tower(v(3, 0, -10), 5, 2.5, 5)
	s.gate(v(-4.5, 0, -15.5), "summit")

	// A hump to jump from.
	s.add("ramp", motor.Ramp, v(-7.5, 0, 8), v(3.5, 1, 3), 0.25)
	s.add("ramp", motor.Ramp, v(-10.5, 0, 8), v(3.5, 1, 3), -0.25)

	// The range.
	s.box("path", v(14, 0, -10.5), v(13, 0.01, 11))
	s.box("fence", v(14, 0, -16), v(13, 4.2, 0.5))
	s.box("fence", v(14, 0, -5), v(10, 0.6, 0.5))
	s.Targets = []Rail{
		{Middle: v(14, 3, -14.5), Swing: v(5, 0, 0), Period: 4},
		{Middle: v(14, 2.1, -12), Swing: v(-4.5, 0, 0), Period: 5.5},
		{Middle: v(14, 1.4, -9.5), Swing: v(4, 0, 0), Period: 7},
	}

	s.pyramid(v(6, 0, 2), 3)
	s.pyramid(v(15, 0, 9), 2)
	s.boulder(v(0.5, 0, -2.5), 1.8)

	s.tree(v(-18.5, 2.5, -12.5), 2.8)
	s.tree(v(-9.5, 0, -16), 3.4)
	s.tree(v(1, 0, -15.5), 3.8)
	s.tree(v(5, 0, -16), 3)
	s.tree(v(19.5, 0, 0), 3.2)
	s.tree(v(19, 0, 14), 3.6)
	s.tree(v(-19, 0, 12), 3.6)

	s.Patrol = []geom.Vec3{
		v(-12.5, 0, 3), v(-12.5, 2.5, -8), v(-17.5, 2.5, -8), v(-17.5, 0, 4.5), v(-5, 0, 3.5), v(-3, 0, -5.5),
		v(10, 0, -3), v(16.5, 0, -3), v(12, 0, 5.5), v(2, 0, 4.5),
	}
	return s.build()
}

func (s *Scene) tree(base geom.Vec3, size float64) {
	s.add("trunk", motor.Box, base, v(0.5, 2.6, 0.5), size)
	s.add("leaves", motor.Sphere, base.Add(v(0, 2.2, 0)), v(size, size, size), size)
	s.add("leaves", motor.Sphere, base.Add(v(size/5, 2.2+size/2, 0.2)), v(size, size, size).Scale(0.7), 0)
}
