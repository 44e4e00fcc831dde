// Package growth_test runs features at many times their usual size, and holds that what
// they cost grows only with the work.
package growth_test

import (
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

type rock struct {
	Pos    geom.Vec3 `net:"step=0.01"`
	Health int
}

type note struct{ N int }

var rocks = dunlin.NewGame("rocks", dunlin.Entity[rock](), dunlin.Event[note]())

// heap returns the bytes that are in use. No test here may run in parallel.
func heap() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}

// atTwoSizes times what prepare returns, at a size and at ten times that. The time for each
// item should be about the same at both, or up to twice as long once the caches overflow.
func atTwoSizes(b *testing.B, size int, prepare func(b *testing.B, n int) (timed func())) {
	for _, n := range []int{size, 10 * size} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				timed := prepare(b, n)
				runtime.GC()
				b.StartTimer()
				timed()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/item")
		})
	}
}

// scatter spawns rocks in a row, and returns them in a random order.
func scatter(s *stage.Stage, n int) (ids []dunlin.ID) {
	for i := range n {
		ids = append(ids, stage.Spawn(s, s.Room, rock{Pos: geom.Vec3{X: float64(i)}}))
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(n, func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	return ids
}

func destroy(s *stage.Stage, ids []dunlin.ID) {
	for _, id := range ids {
		s.Must(s.Room.Destroy(id))
	}
}
