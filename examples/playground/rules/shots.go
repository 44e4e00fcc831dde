package rules

import (
	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/examples/playground/game"
	"github.com/dunlin-net/dunlin/motor"
)

// judge decides what a shot hit. The player aimed at targets as they were drawn, a moment in
// the past, so that is the world to trace it through.
func (r room) judge(from dunlin.Origin, shot game.Shot) {
	world := from.Seen()
	if _, profile := r.profile(from.Player); profile.Settings.Unfair {
		world = r
	}
	path := shot.To.Sub(shot.From)
	hit, ok := motor.Ray(world, from.Tick, shot.From, path, path.Len(), from.Entity)
	if !ok {
		return
	}
	if target, err := dunlin.Edit[game.Target](r, hit.Entity); err == nil {
		target.Hit.Fire()
		r.score(from.Player, 1, hit.Pos)
	} else if crate, err := dunlin.Edit[game.Crate](r, hit.Entity); err == nil {
		crate.Vel = crate.Vel.Add(path.Unit().Scale(4))
		must(r.Thaw(hit.Entity)) // it may be asleep
	}
}
