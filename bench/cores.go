package main

import (
	"math"
	"runtime"
	"sync"
	"time"
)

// speedUp returns how many times the work of one room gets done in a given time, when
// some rooms play the tapes at once.
func (a *audience) speedUp(rooms int) float64 {
	alone, together := math.Inf(1), math.Inf(1)
	for range a.passes {
		alone, together = min(alone, a.race(1).Seconds()), min(together, a.race(rooms).Seconds())
	}
	return float64(rooms) * alone / together
}

// race returns the time until the last of some rooms is done, each on its own goroutine.
func (a *audience) race(n int) time.Duration {
	rooms := make([]*rerun, n)
	for i := range rooms {
		rooms[i] = newRerun(a.newHost(), a.tapes)
		rooms[i].run(a.warm)
	}
	runtime.GC()
	var running sync.WaitGroup
	start := time.Now()
	for _, room := range rooms {
		running.Go(func() { room.run(a.last - a.warm) })
	}
	running.Wait()
	took := time.Since(start)
	for _, room := range rooms {
		room.check()
	}
	return max(took, 1) // a coarse clock may read 0
}
