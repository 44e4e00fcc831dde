package rules

import (
	"math"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/examples/playground/game"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/motor"
)

// populate spawns what a scene starts with. Loading it has destroyed all but the profiles.
func (r room) populate(name string, _ func()) {
	scene := game.Scenes[name]
	for _, body := range scene.Crates {
		spawn(r, game.Crate{Marble: motor.MarbleOf(body)})
	}
	for _, rail := range scene.Targets {
		body := motor.Body{Shape: motor.Sphere, Pos: rail.Middle, Size: geom.Vec3{X: 1.1, Y: 1.1, Z: 1.1}}
		spawn(r, game.Target{Body: body, Rail: rail})
	}
	size := geom.Vec3{X: 1.6, Y: 1.1, Z: 1}
	chest := motor.Body{Shape: motor.Box, Pos: scene.Chest.Add(geom.Vec3{Y: size.Y / 2}), Size: size}
	spawn(r, game.Chest{Body: chest}, dunlin.InScene("chest"))
	spawn(r, scene.Gate, dunlin.InScene("gate"))
}

func swing(t *game.Target, step dunlin.Step) {
	phase := 2 * math.Pi * float64(step.Tick) * step.DT / t.Rail.Period
	t.Pos = t.Rail.Middle.Add(t.Rail.Swing.Scale(math.Sin(phase)))
}

// use opens a chest, or goes through a gate.
func (r room) use(from dunlin.Origin, _ game.Use) {
	if gate, ok := dunlin.Get[game.Gate](r, from.Entity); ok {
		must(r.LoadScene(gate.To))
	} else if chest, err := dunlin.Edit[game.Chest](r, from.Entity); err == nil && !chest.Open {
		chest.Open = true
		r.score(from.Player, 10, chest.Pos)
	}
}

// shut closes a chest that has been open for eight seconds.
func shut(c *game.Chest, step dunlin.Step) {
	if !c.Open {
		c.Shuts = step.Tick + game.Ticks(step, 8)
	}
	c.Open = c.Open && step.Tick < c.Shuts
}

// rescue drops what has fallen off the island back onto it.
func (r room) rescue(dunlin.Step) {
	for p := range r.Players() {
		r.lift(p.Entity)
	}
	for id := range dunlin.All[game.Crate](r) {
		r.lift(id)
	}
}

func (r room) lift(id dunlin.ID) {
	if body, err := dunlin.Edit[motor.Body](r, id); err == nil && body.Pos.Y < -15 {
		body.Pos, body.Vel = r.start(uint64(id)).Add(geom.Vec3{Y: 5}), geom.Vec3{}
		must(r.Teleport(id))
	}
}
