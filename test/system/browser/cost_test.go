//go:build browser

package browser

import (
	"fmt"
	"math"
	"testing"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/system/browser/chromium"
	"github.com/dunlin-net/dunlin/test/system/browser/game"
)

const dots = 1000

type frameCost struct {
	Drawn     int
	Mean, P99 float64 // milliseconds
	Frames    float64
	Garbage   float64 // the median bytes
}

// swarm returns a page in a room of moving, turning dots, once it draws them all.
func swarm(t testing.TB, dots int) *chromium.Page {
	a := serve(t, server.Config{Rules: func(room *server.Room) {
		for i := range dots {
			_, err := dunlin.Spawn(room, game.Dot{Label: fmt.Sprint("dot ", i)})
			expect(t, err)
		}
		room.OnTick(func(step dunlin.Step) {
			for id, dot := range dunlin.Owned[game.Dot](room) {
				angle := float64(id) + float64(step.Tick)*step.DT*(0.2+float64(id%7)/10)
				dot.Pos = geom.Vec3{X: 20 * math.Cos(angle), Y: 10 + 5*math.Sin(2*angle), Z: 20 * math.Sin(angle)}
				dot.Rot = geom.AxisAngle(geom.Vec3{X: 1, Y: float64(id % 3)}, angle)
			}
		})
	}})
	p := open(t, chromium.Start(t, "--enable-precise-memory-info"), a.url)
	p.Eval(t, `dunlin.connect("/", types.game).then(c => globalThis.client = c)`, nil)
	p.Wait(t, fmt.Sprintf("measureFrames(client, 0.5).then(cost => cost.drawn === %d)", dots))
	return p
}

func TestAFrameMakesNoGarbageForEachEntity(t *testing.T) {
	t.Parallel()
	p := swarm(t, dots)
	// The least object takes 12 bytes. The engine has to compile the page's loops first.
	eventually(t, "a frame makes under 4 bytes for each entity", func() bool {
		cost := eval[frameCost](t, p, "measureFrames(client, 1)")
		t.Logf("%+v", cost)
		return cost.Garbage < 4*dots
	})
}

func TestTheCoresCollectorGetsItsTurn(t *testing.T) {
	t.Parallel()
	p := play(t, chromium.Start(t), serve(t, server.Config{}).url, "{}")
	p.Wait(t, "client.invoke(types.Litter)")
}

// BenchmarkFrame measures what 1,000 moving entities add to a frame: taking in packets, an update,
// which decodes them and interpolates, and then reading each entity's pose. The page's
// clock times the last two. The main thread's CPU time has all that the page does, and does
// not count waiting for a core. Frames come at 60 a second, so ns/op would say nothing.
func BenchmarkFrame(b *testing.B) {
	var empty float64
	b.Run("Empty", func(b *testing.B) { empty = measureSwarm(b, 0) })
	b.Run("Full", func(b *testing.B) {
		added := measureSwarm(b, dots) - empty
		b.ReportMetric(added, "added-cpu-ms/frame")
		if added > 2 {
			b.Errorf("%d entities should add under 2 ms to a frame, and add %.2f", dots, added)
		}
	})
}

// measureSwarm reports what a frame costs once the page's code is warm, and returns its CPU time.
func measureSwarm(b *testing.B, dots int) (cpu float64) {
	p := swarm(b, dots)
	p.Eval(b, "measureFrames(client, 15)", nil)
	before := cpuTime(b, p)
	cost := eval[frameCost](b, p, "measureFrames(client, 20)")
	cpu = (cpuTime(b, p) - before) / cost.Frames
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cpu, "cpu-ms/frame")
	b.ReportMetric(cost.Mean, "ms/frame")
	b.ReportMetric(cost.P99, "p99-ms/frame")
	b.ReportMetric(cost.Frames/20, "frames/s")
	b.ReportMetric(cost.Garbage, "B/frame")
	if cost.Drawn != dots {
		b.Errorf("it draws %d entities of %d", cost.Drawn, dots)
	}
	return cpu
}

// BenchmarkReplay measures a frame in which 16 bodies are replayed for about 15 ticks. The
// room nudges them all on every tick, so each snapshot proves the prediction wrong.
func BenchmarkReplay(b *testing.B) {
	a := serve(b, server.Config{SendRate: 60, Rules: func(room *server.Room) {
		room.OnJoin(func(p *server.Player) {
			for i := range 16 {
				id, err := dunlin.Spawn(room, game.Puck{Pos: geom.Vec2{X: float64(2*(i%4) - 3), Y: float64(2*(i/4) - 3)}})
				expect(b, err)
				if i == 0 {
					expect(b, room.SetPlayerEntity(p.ID, id))
				}
			}
		})
		room.OnTick(func(step dunlin.Step) {
			for id, puck := range dunlin.Owned[game.Puck](room) {
				puck.Vel.X += 0.01 * math.Sin(float64(id)+float64(step.Tick))
			}
		})
	}})
	p := open(b, chromium.Start(b), a.url)
	p.Eval(b, `dunlin.connect("/", types.game).then(c => (globalThis.client = c).setNetwork({rtt: 220}))`, nil)
	p.Eval(b, "measureFrames(client, 10)", nil)
	before, replayed := cpuTime(b, p), eval[float64](b, p, "client.invoke(types.Replayed)")
	cost := eval[frameCost](b, p, "measureFrames(client, 15)")
	cpu := (cpuTime(b, p) - before) / cost.Frames
	replayed = (eval[float64](b, p, "client.invoke(types.Replayed)") - replayed) / cost.Frames
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cpu, "cpu-ms/frame")
	b.ReportMetric(cost.Mean, "ms/frame")
	b.ReportMetric(replayed, "ticks/frame")
	if cpu > 4 || replayed < 15 {
		b.Errorf("a frame should replay 15 ticks in under 4 ms, and replays %.1f in %.2f", replayed, cpu)
	}
}

// cpuTime returns how many milliseconds the page's main thread has run for.
func cpuTime(t testing.TB, p *chromium.Page) float64 {
	var all struct {
		Metrics []struct {
			Name  string
			Value float64
		}
	}
	p.Call(t, "Performance.enable", nil, nil)
	p.Call(t, "Performance.getMetrics", nil, &all)
	for _, m := range all.Metrics {
		if m.Name == "ThreadTime" {
			return 1000 * m.Value
		}
	}
	t.Fatalf("there is no ThreadTime in %v", all)
	return 0
}
