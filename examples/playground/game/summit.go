package game

import (
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/motor"
)

// summit is the scene by night. A bridge turns between two towers, and the chest is on the far one.
func summit() *Scene {
	s := &Scene{Start: v(0, 0, 9), Chest: v(10.5, 3, -6.5)}
	s.island(36, 36)
	s.box("path", v(0, 0, 9), v(8, 0.01, 6))

	s.tower(v(-11.7, 0, -6), 9, 3, 6)
	s.add("ramp", motor.Ramp, v(-14.1, 0, 2), v(3.9, 3, 10), 0)
	s.steps(v(-9.6, 3, -3), 4.4)
	s.box("stone", v(0, 0, -6), v(1.4, 2.7, 1.4))
	s.platform(v(14, 0.3, 2.6), 1080, func(t float64) geom.Transform {
		return geom.Transform{Pos: v(0, 2.85, -6), Rot: turn(t)}
	})
	s.tower(v(10.2, 0, -6), 6, 3, 6)
	s.gate(v(12, 0, 4), "meadow")

	s.box("fence", v(0, 0, -16.5), v(19, 6.4, 0.5))
	s.Targets = []Rail{
		{Middle: v(0, 5.4, -15), Swing: v(8, 0, 0), Period: 6},
		{Middle: v(-4.5, 4, -15), Swing: v(3.8, 0.3, 0), Period: 3.5},
		{Middle: v(4.5, 4, -15), Swing: v(-3.8, 0.3, 0), Period: 4.5},
	}

	s.pyramid(v(3.5, 0, 3), 4)
	s.boulder(v(-3, 0, 4), 1.4)
	s.boulder(v(7, 0, 10), 2.2)

	for _, base := range []geom.Vec3{v(-15.6, 3, -8.4), v(12.6, 3, -8.4), v(-6.8, 0, 2), v(16, 0, 9), v(-10.5, 0, -15), v(10.5, 0, -15)} {
		s.box("arch", base, v(0.2, 3, 0.2))
		s.add("lamp", motor.Sphere, base.Add(v(0, 2.9, 0)), v(0.7, 0.7, 0.7), 0)
	}

	s.Patrol = []geom.Vec3{
		v(-9.6, 0, 6.5), v(-9.6, 3, -5), v(-14.1, 3, -5), v(-14.1, 0, 9), v(-6, 0, 8), v(-5, 0, -2),
		v(-3, 0, -11), v(4, 0, -11), v(5, 0, -1), v(8, 0, 1), v(7.5, 0, 6), v(-2, 0, 6.5),
	}
	return s.build()
}
