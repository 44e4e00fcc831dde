//go:build browser

package browser

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/system/browser/chromium"
	"github.com/dunlin-net/dunlin/test/system/browser/game"
)

func TestTwoPagesAndAGoClientPlayInOneRoom(t *testing.T) {
	eachTransport(t, func(t *testing.T, b *chromium.Browser, transport string) {
		a := serve(t, server.Config{})
		mover := play(t, b, a.url, fmt.Sprintf(`{name: "Ada", transport: %q, simulate: {rtt: 300}}`, transport))
		watcher := play(t, b, a.url, over(transport))
		native, err := client.Dial(t.Context(), a.url, game.Game)
		must(t, err)
		defer native.Close()
		if got := eval[string](t, mover.Page, "client.transport"); got != transport {
			t.Errorf("it is on %s", got)
		}
		mover.Wait(t, "client.players().length === 3 && client.stats().rtt > 250 && client.confirmed.get(types.Hero, me).grounded")

		first := eval[struct{ Drawn, Confirmed float64 }](t, mover.Page, `new Promise(resolve => {
			client.setInput(types.Hero, me, {dir: {x: -1}});
			seen.onFrame = () => {
				const drawn = client.get(types.Hero, me).pos.x;
				if (drawn < 0) resolve({drawn, confirmed: client.confirmed.get(types.Hero, me).pos.x});
			};
		})`)
		if first.Confirmed != 0 {
			t.Errorf("its own view did not move until the server had answered: %+v", first)
		}
		eventually(t, "the hero has walked", func() bool { return native.Update() == nil && a.hero(mover.hero).Pos.X < -3 })
		mover.Eval(t, "client.setInput(types.Hero, me, {})", nil)

		drawnBy := func(p tab) geom.Vec3 {
			return eval[geom.Vec3](t, p.Page, fmt.Sprintf("client.get(types.Hero, %d).pos", mover.hero))
		}
		eventually(t, "every client draws the hero where the server has it", func() bool {
			must(t, native.Update())
			truth := a.hero(mover.hero)
			drawn, _ := dunlin.Get[game.Hero](native, mover.hero)
			apart := func(p geom.Vec3) bool { return p.Sub(truth.Pos).Len() > 0.005 }
			return truth.Vel == geom.Vec3{} && !slices.ContainsFunc([]geom.Vec3{drawnBy(mover), drawnBy(watcher), drawn.Pos}, apart)
		})
		if name := eval[string](t, watcher.Page, "client.players()[0].name"); name != "Ada" {
			t.Errorf("the first player is called %q", name)
		}
	})
}

func TestAPredictedWalkerRunsTheObstacleCourseWithNoCorrection(t *testing.T) {
	t.Parallel()
	var starved []dunlin.Tick // the room's goroutine's
	a := serve(t, server.Config{Rules: func(room *server.Room) {
		var count uint64
		room.OnTick(func(step dunlin.Step) {
			if p := room.Player(1); p != nil && p.Stats().StarvedInputs > count {
				count, starved = p.Stats().StarvedInputs, append(starved, step.Tick)
			}
		})
	}})
	p := play(t, chromium.Start(t), a.url, "{simulate: {rtt: 150, jitter: 20, loss: 0.05}}")
	p.Wait(t, "client.confirmed.get(types.Hero, me).grounded")
	start := a.tick()
	p.Eval(t, `
		globalThis.crossed = new Set();
		globalThis.jumps = [];
		let ticks = 0;
		client.on(types.Jumped, (_, origin) => jumps.push(origin.predicted));
		client.onTick(() => {
			const z = 0.4 * Math.sin(Math.floor(ticks / 10));
			client.setInput(types.Hero, me, {dir: {x: 0.8, z}, jump: ticks++ % 170 === 169});
			crossed.add(client.invoke(types.Ground, me));
		})`, nil)
	p.Wait(t, fmt.Sprintf("client.confirmed.get(types.Hero, me).pos.x > %d", game.CourseLength))

	crossed := eval[[]string](t, p.Page, "[...crossed]")
	for _, name := range []string{"ramp", "stairs", "rough", "ferry", "turntable"} {
		if !slices.Contains(crossed, name) {
			t.Errorf("it never crossed the %s", name)
		}
	}
	if jumps := eval[[]bool](t, p.Page, "jumps"); !slices.Contains(jumps, true) {
		t.Errorf("it heard no jump of its own at once: %v", jumps)
	}
	corrections := eval[[]client.Correction](t, p.Page, "seen.corrections")
	a.do(func(room *server.Room) {
		starved = slices.DeleteFunc(starved, func(tick dunlin.Tick) bool { return tick < start })
		t.Logf("%d ticks, with %d corrections and %d inputs that came too late", room.Tick()-start, len(corrections), len(starved))
		// This is real time. If the machine stalls the page for so long that the server gives up
		// on an input, that is a disturbance, and a correction is right.
		for _, c := range corrections {
			if !slices.ContainsFunc(starved, func(tick dunlin.Tick) bool { return c.Tick+20 > tick && c.Tick < tick+60 }) {
				t.Errorf("nothing disturbed it, but it was corrected: %+v", c)
			}
		}
	})
}

func TestAPlayerLeavesWithTheirPage(t *testing.T) {
	eachTransport(t, func(t *testing.T, b *chromium.Browser, transport string) {
		a := serve(t, server.Config{})
		closeTab := func(p tab) { p.Close(t) }
		navigate := func(p tab) { p.Call(t, "Page.navigate", map[string]string{"url": a.url + "/healthz"}, nil) }
		for i, way := range []struct {
			reloadGrace int
			leave       func(tab)
		}{
			{0, closeTab},
			{100, closeTab},
			{100, navigate},
			{600_000, func(p tab) { p.Eval(t, "client.close()", nil) }},
		} {
			// A player who is only lost would time out, after the grace period.
			way.leave(play(t, b, a.url, fmt.Sprintf("{transport: %q, reloadGrace: %d}", transport, way.reloadGrace)))
			if why := <-a.left; why.Reason != dunlin.Closed {
				t.Errorf("in way %d, the player has left with %v", i, why)
			}
		}
	})
}
