// Package simtest runs whole games in virtual time: rooms and their clients,
// on the real protocol, over a network with whatever faults a test asks for. A
// minute of play takes milliseconds, and every run repeats from its seed.
//
// Only the join and the encryption are left out. Nothing runs on another
// goroutine, so between steps a test may use the rooms and their clients freely.
// No quota applies, as on loopback. A recording waits for the disk, and its error fails the test.
package simtest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/travel"
	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/server"
)

// A Sim is a server's rooms, and their clients.
type Sim struct {
	// Room is the room that Join joins, and another after each Move or Crash. Unlike
	// the other rooms, it does not close for being empty. If it is lasting, it sleeps
	// once its first clients have left.
	Room *server.Room

	tb          testing.TB
	config      config
	game        *game.Game
	schema      *game.Schema
	schemaBytes []byte
	rules       func(*server.Room)

	rooms   []*room
	ticking []*room // kept so that a step allocates nothing
	runs    int     // of all rooms
	seats   []*seat
	work    schedule
	notices travel.Board // of rooms that have closed

	busy  int // steps and frames under way
	ticks int64
	now   time.Duration
	until time.Duration // how far Run has been asked to go
}

// An Option changes how a simulation is set up.
type Option struct{ set func(*config) }

type config struct {
	seed               uint64
	tickRate, sendRate int
	budget             int
	tick               dunlin.Tick
	grace              time.Duration
}

// Seed sets the number that every fault follows from. By default it is that in
// the environment variable DUNLIN_SEED, or 1.
func Seed(seed uint64) Option { return Option{func(c *config) { c.seed = seed }} }

// Rates sets the ticks and sends a second, as in server.Config.
func Rates(tickRate, sendRate int) Option {
	return Option{func(c *config) { c.tickRate, c.sendRate = tickRate, sendRate }}
}

// Budget sets the most bytes a second to each client, as in server.Config.
func Budget(bytes int) Option { return Option{func(c *config) { c.budget = bytes }} }

// Grace sets how long a player has to resume, as in server.Config.
func Grace(d time.Duration) Option { return Option{func(c *config) { c.grace = d }} }

// StartAt starts the room at a tick, to test one that has run for a long time.
func StartAt(tick dunlin.Tick) Option { return Option{func(c *config) { c.tick = tick }} }

// New returns a simulation with one room. Rules sets up each room, and may be nil.
// Warnings go to the test's log, and so does the seed if the test fails.
func New(tb testing.TB, game *dunlin.Game, rules func(*server.Room), options ...Option) *Sim {
	tb.Helper()
	if game == nil {
		tb.Fatal("simtest: New needs a game, from dunlin.NewGame")
	}
	s := &Sim{tb: tb}
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("DUNLIN_SEED"), "1"), 10, 64)
	s.check(err, "DUNLIN_SEED")
	s.config.seed = seed
	for _, option := range options {
		if option.set != nil {
			option.set(&s.config)
		}
	}
	s.check(host.CheckBudget(s.config.budget), "Budget")
	s.work = schedule{now: &s.now, random: rand.New(rand.NewPCG(s.config.seed, math.MaxUint64))}
	s.setBuild(game, rules, nil)
	_, _ = s.open(host.Request{Room: join.DefaultRoom, Create: true}) // there is no room to be in its way
	tb.Cleanup(s.report)
	return s
}

func (s *Sim) report() {
	if s.tb.Failed() {
		s.tb.Logf("simtest: seed %d, at tick %d", s.config.seed, s.rooms[0].host.World.Tick)
	}
}

func (s *Sim) check(err error, what string) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatalf("simtest: %s: %v", what, err)
	}
}

func (s *Sim) warner(who string) func(error) {
	return func(err error) { s.tb.Logf("simtest: %q warns: %v", who, err) }
}

// timeOf returns the time of the nth tick since the start.
func (s *Sim) timeOf(n int64) time.Duration {
	return time.Duration(n) * time.Second / time.Duration(s.schema.TickRate)
}

// Now returns how much time has passed.
func (s *Sim) Now() time.Duration { return s.now }

// Run lets some time pass. What is left over of a tick counts towards the next Run.
func (s *Sim) Run(d time.Duration) {
	until := s.until + min(d, math.MaxInt64-s.until)
	for s.timeOf(s.ticks+1) <= until+time.Microsecond { // allow for rounding, since a tick is no whole number of nanoseconds
		s.Step()
	}
	s.until = max(s.until, until)
}

// Step runs one tick of every room, and then one frame on every client. A client with a frame
// rate of its own runs the frames that fall before the tick.
func (s *Sim) Step() {
	s.busy++
	defer func() { s.busy-- }()
	s.ticks++
	next := s.timeOf(s.ticks)
	for _, seat := range s.seats {
		for seat.period > 0 && seat.due <= next {
			s.now, seat.due = seat.due, seat.due+seat.period
			seat.frame(s.now)
		}
	}
	s.now, s.until = next, next
	for _, seat := range s.seats {
		seat.admit()
		seat.server.Pump()
	}
	s.work.runDue()
	s.ticking = append(s.ticking[:0], s.rooms...) // a tick may add or remove rooms
	for _, r := range s.ticking {
		if r.state == running {
			r.tick()
		}
	}
	for _, seat := range s.seats {
		if seat.period == 0 {
			seat.frame(s.now)
		}
	}
}
