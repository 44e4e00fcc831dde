package player

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/motor"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

// One operation is a room's whole tick. Each bot heads for a new place every 50 ticks.
func BenchmarkRoomOf200WalkersOn50000Triangles(b *testing.B) {
	m := newMatch(b, motor.Object{Body: motor.Body{Pos: vec(-80, 2, -80)}, Mesh: hills(159, 1, 1)})
	rng := rand.New(rand.NewPCG(1, 5))
	var ids []dunlin.ID
	for range 200 {
		id := stage.Spawn(m, m.Room, hero(vec(140*rng.Float64()-70, 4, 140*rng.Float64()-70)))
		m.Must(m.Room.SetPlayerEntity(m.bot(""), id))
		ids = append(ids, id)
	}
	m.Room.OnTick(func(step dunlin.Step) {
		for i := int(step.Tick % 50); i < len(ids); i += 50 {
			goal := vec(120*rng.Float64()-60, 0, 120*rng.Float64()-60)
			m.press(m.Room, ids[i], Keys{Dir: goal.Sub(m.body(m.Room, ids[i]).Pos), Jump: rng.IntN(8) == 0})
		}
	})
	benchmarkTicks(b, m)
}

func BenchmarkRoomOf3000SleepingCrates(b *testing.B) {
	m := newMatch(b)
	for i := range 3000 {
		stage.Spawn(m, m.Room, crate(vec(float64(i/3%40)*2, 0.5+float64(i%3), float64(i/120)*2)))
	}
	benchmarkTicks(b, m)
}

// The time for each crate should be about the same at both sizes.
func BenchmarkWakingInReverse(b *testing.B) {
	for _, n := range []int{1500, 15_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			m := newMatch(b)
			var ids []dunlin.ID
			for i := range n {
				floating := crate(vec(float64(i%100)*12, 50, float64(i/100)*12))
				floating.Gravity = 0
				ids = append(ids, stage.Spawn(m, m.Room, floating))
			}
			for b.Loop() {
				b.StopTimer()
				m.Until("all sleep", func() bool { return !slices.ContainsFunc(ids, func(id dunlin.ID) bool { return !m.Room.IsFrozen(id) }) })
				b.StartTimer()
				for _, id := range slices.Backward(ids) {
					m.Must(m.Room.Thaw(id))
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/crate")
		})
	}
}

func benchmarkTicks(b *testing.B, m match) {
	m.Run(3 * time.Second)
	b.ReportAllocs()
	for b.Loop() {
		m.Step()
	}
	b.ReportMetric(100*60*b.Elapsed().Seconds()/float64(b.N), "%tick")
}

func TestSteadyTickOfACrowdAllocatesNothing(t *testing.T) {
	m := newMatch(t, motor.Object{Body: box(vec(6, 1, 0), vec(1, 2, 99))})
	for i := range 40 {
		id := stage.Spawn(m, m.Room, hero(vec(float64(i/8)*0.8, 0, float64(i%8)*0.8)))
		m.Must(m.Room.SetPlayerEntity(m.bot(""), id))
		m.press(m.Room, id, Keys{Dir: east})
	}
	stage.Spawn(m, m.Room, crate(vec(5, 0.5, 2)))
	m.Run(5 * time.Second)
	allocs := testing.AllocsPerRun(60, func() {
		m.Step()
		motor.Ray(m.Room, 0, vec(-20, 1, 2), east, 99, 0)
	})
	if allocs != 0 {
		t.Errorf("%v allocations in a tick", allocs)
	}
}
