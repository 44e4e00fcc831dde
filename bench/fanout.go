package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/host"
)

// The defaults.
const (
	fanoutWarmUp = 5 * time.Second
	fanoutSpan   = 4 * time.Second
	fanoutPasses = 3 // as many as the Colyseus benchmark runs
)

// maxRooms is the most rooms that are timed at once.
const maxRooms = 64

// A fanout is one room with many clients, each of which sees a part of it.
type fanout struct {
	clients, entities, seen int
	rate, sendRate, budget  int
	posStep, rotStep        float64
	warmUp, span            time.Duration
	passes, rooms, cores    int
	profile                 string
}

// A fanoutResult is what the server spent. A pair is one entity that one client
// sees at one send.
type fanoutResult struct {
	Nanos     float64 `json:"ns_per_client_entity"`
	Allocs    float64 `json:"allocs_per_tick"`
	Seen      float64 `json:"mean_seen"`
	Bits      float64 `json:"bits_per_entity"`
	Heap      float64 `json:"server_heap_mb"`
	TickMs    float64 `json:"ms_per_tick"`
	Bandwidth float64 `json:"bytes_per_client_second"`
	Range     float64 `json:"range"`
	SpeedUp   float64 `json:"rooms_speed_up,omitempty"`
	Shared    float64 `json:"tick_on_cores_against_one,omitempty"`
}

func (r fanoutResult) String() string {
	s := fmt.Sprintf("%.1f ns per client and entity, %.2f ms and %.2f allocations a tick, %.1f MB of heap\n"+
		"each client sees %.1f entities within %.1f m, for %.2f bits each and %.0f bytes a second",
		r.Nanos, r.TickMs, r.Allocs, r.Heap, r.Seen, r.Range, r.Bits, r.Bandwidth)
	if r.SpeedUp != 0 {
		s += fmt.Sprintf("\nthe rooms together do %.2f times the work of one alone", r.SpeedUp)
	}
	if r.Shared != 0 {
		s += fmt.Sprintf("\non those cores, a tick takes %.2f of its time on one", r.Shared)
	}
	return s
}

func fanoutCommand(args []string, out io.Writer) error {
	var f fanout
	flags := flag.NewFlagSet("bench fanout", flag.ContinueOnError)
	file := flags.String("trace", "", "the trace that the entities copy")
	flags.IntVar(&f.clients, "clients", 100, "the number of clients")
	flags.IntVar(&f.entities, "entities", 2000, "the number of entities")
	flags.IntVar(&f.seen, "seen", 200, "about how many entities each client sees")
	flags.IntVar(&f.budget, "budget", 0, "the most bytes a second to each client (default: as in a room)")
	flags.IntVar(&f.rate, "rate", 30, "the trace's ticks a second")
	flags.IntVar(&f.sendRate, "send-rate", 0, "sends a second (default: as in a room)")
	flags.Float64Var(&f.posStep, "pos-step", 0.01, "the precision of positions")
	flags.Float64Var(&f.rotStep, "rot-step", 0.001, "the precision of a quaternion's parts")
	flags.DurationVar(&f.warmUp, "warm-up", fanoutWarmUp, "the virtual time before measuring")
	flags.DurationVar(&f.span, "time", fanoutSpan, "the virtual time that is measured")
	flags.IntVar(&f.passes, "passes", fanoutPasses, "how often the server is timed; the fastest counts")
	flags.IntVar(&f.rooms, "rooms", 1, "also time this many such rooms at once, against one")
	flags.IntVar(&f.cores, "cores", 1, "also time the room with this many cores to use, against one")
	flags.StringVar(&f.profile, "cpuprofile", "", "write a profile of the server's measured ticks to this `file`")
	asJSON := flags.Bool("json", false, "print one JSON object")
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	if *file == "" {
		return errors.New("fanout needs --trace FILE; make traces writes some")
	}
	if err := f.check(); err != nil {
		return err
	}
	t, err := readTrace(*file)
	if err != nil {
		return err
	}
	r, err := f.measure(t)
	if err != nil {
		return err
	}
	return show(out, r, *asJSON)
}

func (f fanout) check() error {
	switch {
	case f.clients < 1 || f.clients > host.MaxPlayers:
		return fmt.Errorf("--clients must be from 1 to %d", host.MaxPlayers)
	case f.entities < 1 || f.entities > 1e6 || f.seen < 1 || f.seen > f.entities:
		return errors.New("--entities must be from 1 to 1000000, and --seen from 1 to that")
	case f.rate < 1 || f.passes < 1:
		return errors.New("--rate and --passes must be above 0")
	case f.rooms < 1 || f.rooms > maxRooms:
		return fmt.Errorf("--rooms must be from 1 to %d", maxRooms)
	case f.cores < 1 || f.cores > host.MaxWorkers:
		return fmt.Errorf("--cores must be from 1 to %d", host.MaxWorkers)
	case min(f.warmUp, f.span) < time.Second || max(f.warmUp, f.span) > 10*time.Minute:
		return errors.New("--warm-up and --time must be from 1s to 10m")
	}
	return host.CheckBudget(f.budget)
}
