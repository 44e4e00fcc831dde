package host

import (
	"time"

	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// MaxWorkers is the most workers that a room can use.
const MaxWorkers = replicate.MaxWorkers

// A Crew lends a room goroutines, for the parts of a tick that run no game code. The room sends
// the same bytes with any number of them.
type Crew interface {
	// Workers returns how many should share work that takes one about so long: from 1 to MaxWorkers.
	Workers(work time.Duration) int

	// Each calls job once for each item below n, and returns when all have returned. Calls with the
	// same worker, which is below workers, never overlap. Each worker should get neighbouring items.
	Each(workers, n int, job func(worker, item int))
}

// solo is the crew of a room whose driver gives it none.
type solo struct{}

func (solo) Workers(time.Duration) int { return 1 }

func (solo) Each(_, n int, job func(worker, item int)) {
	for i := range n {
		job(0, i)
	}
}

// These are rough times, by which a crew tells a large room from a small one.
const (
	readTime    = 2 * time.Microsecond  // of a client's packets, in a tick
	captureTime = 150 * time.Nanosecond // of an entity
	clientTime  = 2 * time.Microsecond  // to send a client nothing
	recordTime  = 60 * time.Nanosecond  // and for each entity that it is sent
)
