package main

import (
	"errors"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"sync/atomic"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/online/crew"
	"github.com/dunlin-net/dunlin/internal/transport/netsim"
	"github.com/dunlin-net/dunlin/server"
)

// The links of a fanout's clients.
const (
	fanoutLoss              = 0.01
	nearestRTT, farthestRTT = 20 * time.Millisecond, 200 * time.Millisecond
)

// An audience is the clients of a fanout. They play once, and are taped. The
// server is then timed alone, so that they are not in its caches or its heap.
type audience struct {
	fanout
	field      *field
	game       *game.Game
	schema     *game.Schema
	reach      float64
	warm, last int // the ticks at which the warm-up and the run end

	tapes           []*tape
	meanSeen, pairs float64
	bytes           uint64

	best          fanoutResult  // of the passes so far
	alone, shared time.Duration // their least wall time, on one core and on several
}

func (f fanout) measure(t trace) (r fanoutResult, err error) {
	defer catch(&err)
	a := f.gather(t)
	for range f.passes {
		a.pass()
	}
	if f.profile != "" {
		a.replay(1, f.profile)
	}
	return a.result(), nil
}

// gather returns an audience that has been taped.
func (f fanout) gather(t trace) *audience {
	game, _, err := newGame(f.posStep, f.rotStep)
	must(err)
	a := &audience{fanout: f, game: world.Unwrap(game), alone: math.MaxInt64, shared: math.MaxInt64}
	a.best.Nanos = math.Inf(1)
	a.schema, err = a.game.Schema(f.rate, f.sendRate)
	must(err)
	a.field, err = newField(t, f.entities)
	must(err)
	a.warm = int(f.warmUp.Seconds() * float64(f.rate))
	a.last = a.warm + int(f.span.Seconds()*float64(f.rate))
	a.reach = a.field.rangeFor(f.seen, f.clients, a.warm, a.last)
	a.record()
	if a.pairs == 0 {
		must(errors.New("the clients saw nothing; raise --warm-up or --budget"))
	}
	return a
}

// pass times the server once more.
func (a *audience) pass() {
	r, took := a.replay(1, "")
	a.alone = min(a.alone, took)
	if r.Nanos < a.best.Nanos {
		a.best = r
	}
	if a.cores > 1 {
		_, took = a.replay(a.cores, "")
		a.shared = min(a.shared, took)
	}
}

func (a *audience) result() fanoutResult {
	r := a.best
	if a.rooms > 1 {
		r.SpeedUp = a.speedUp(a.rooms)
	}
	if a.cores > 1 {
		r.Shared = a.shared.Seconds() / a.alone.Seconds()
	}
	r.Seen, r.Range, r.Bits, r.Bandwidth = a.meanSeen, a.reach, 8*float64(a.bytes)/a.pairs, a.bandwidth()
	return r
}

// bandwidth returns the bytes a second to each client.
func (a *audience) bandwidth() float64 {
	return float64(a.bytes) / float64(a.clients) * float64(a.rate) / float64(a.last-a.warm)
}

func (a *audience) newHost() *host.Host {
	return newHost(host.Config{Game: a.game, Schema: a.schema, Budget: a.budget}, func(room *server.Room) {
		must(room.SetRange(a.reach))
		a.field.rules(room, a.clients)
	})
}

// record runs the room with real clients, and counts what they see.
func (a *audience) record() {
	// Clients decode and answer on every tick. Drawing changes no packet and is
	// most of their cost, so they take turns at it.
	const turns = 8
	c := &cast{host: a.newHost(), game: a.game, workers: runtime.GOMAXPROCS(0)}
	for i := range a.clients {
		_, share := math.Modf(0.5 + float64(i)*math.Phi) // neighbours' links differ
		c.join(netsim.Conditions{RTT: nearestRTT + time.Duration(share*float64(farthestRTT-nearestRTT)), Loss: fanoutLoss})
	}
	var before uint64
	var seen, frames atomic.Int64
	for tick := 1; tick <= a.last; tick++ {
		c.step(func(i int, client *actor) error {
			if (tick+i)%turns != 0 {
				return client.Exchange()
			}
			err := client.Update()
			if tick > a.warm {
				var n int64
				for range dunlin.All[Body](client.client) {
					n++
				}
				seen.Add(n)
				frames.Add(1)
			}
			return err
		})
		if tick == a.warm {
			before = bytesSent(c.host)
		}
	}
	every := int(a.schema.TicksPerSnapshot())
	a.tapes, a.bytes = c.tapes, bytesSent(c.host)-before
	a.meanSeen = float64(seen.Load()) / float64(max(frames.Load(), 1))
	a.pairs = a.meanSeen * float64(a.clients*(a.last/every-a.warm/every))
}

func bytesSent(h *host.Host) (sum uint64) {
	for _, p := range h.Players.All() {
		sum += p.Session.Link().BytesSent
	}
	return sum
}

// replay times a fresh server on the tapes, and profiles it if given a file. With several
// cores, only the wall time that it took means anything.
func (a *audience) replay(cores int, profile string) (r fanoutResult, took time.Duration) {
	empty := liveHeap()
	room := newRerun(a.newHost(), a.tapes)
	room.host.Crew = crew.Crew{Cores: cores}
	room.run(a.warm)
	runtime.GC() // otherwise the warm-up's garbage would be collected while timing
	stop := startProfile(profile)
	runtime.LockOSThread()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	began, start := time.Now(), threadCPU()
	room.run(a.last - a.warm)
	spent, took := threadCPU()-start, max(time.Since(began), 1) // a coarse clock may read 0
	runtime.ReadMemStats(&after)
	runtime.UnlockOSThread()
	stop()

	ticks := float64(a.last - a.warm)
	r.Nanos, r.TickMs = float64(spent)/a.pairs, spent.Seconds()*1000/ticks
	r.Allocs, r.Heap = float64(after.Mallocs-before.Mallocs)/ticks, (liveHeap()-empty)/1e6
	room.check()
	return r, took
}

func liveHeap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

func startProfile(path string) (stop func()) {
	if path == "" {
		return func() {}
	}
	file, err := os.Create(path)
	must(err)
	must(pprof.StartCPUProfile(file))
	return func() {
		pprof.StopCPUProfile()
		must(file.Close())
	}
}
