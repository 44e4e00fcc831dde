package timeline_test

import (
	"math"
	"strings"
	"testing"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/timeline"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/core/world/worldtest"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

type ball struct{ Pos geom.Vec3 }

func newBall(t *testing.T) (*world.World, *world.Entity) {
	w := worldtest.New(t, dunlin.Entity[ball]())
	return w, worldtest.Spawn(t, w, ball{})
}

// xOf returns where a pose puts a ball.
func xOf(e *world.Entity, pose schema.Pose) float64 {
	e.Table.Binding.WritePose(e.State, pose, schema.All)
	return worldtest.State[ball](e).Pos.X
}

// pathOf returns a path with a letter for each snapshot from 10, which is tick 30. A digit is
// a sample at that X, and a letter from "a" is a teleport to 0 and so on. A dot is a snapshot
// that said nothing of the ball, and a dash one that was lost.
func pathOf(w *world.World, e *world.Entity, letters string) timeline.Path {
	track := &replicate.Track{Shape: e.Table.Shape}
	state, missed := worldtest.State[ball](e), uint8(0)
	for i, letter := range letters {
		if letter == '-' {
			missed++
		}
		if letter == '-' || letter == '.' {
			continue
		}
		s := replicate.Sample{Snapshot: uint64(10 + i), Missed: missed, Jumped: letter >= 'a', Row: e.Table.Shape.Stepped.NewRow()}
		x := float64(strings.IndexRune("0123456789abcdefghij", letter) % 10)
		s.Moved, state.Pos.X, missed = i > 0 && x != state.Pos.X, x, 0
		w.Capture(e, s.Row, false)
		track.Samples = append(track.Samples, s)
	}
	return timeline.Path{Track: track, Rates: timeline.Rates{TickRate: 60, TicksPerSnapshot: 3}}
}

func TestWhereAPathIsBetweenAndBeyondItsSamples(t *testing.T) {
	w, e := newBall(t)
	var ends timeline.Ends // shared, as when an entity gets a new track
	for name, c := range map[string]struct {
		letters string
		at      [][2]float64 // ticks, each with its X
	}{
		"a single sample holds":        {"5", [][2]float64{{0, 5}, {30, 5}, {99, 5}}},
		"between samples":              {"039", [][2]float64{{20, 0}, {31, 1}, {33, 3}, {34.5, 6}, {32, 2}}},
		"across a gap, while moving":   {"01--7", [][2]float64{{36, 3}, {39, 5}}},
		"past the newest, for 100 ms":  {"012", [][2]float64{{39, 3}, {42, 4}, {99, 4}}},
		"at rest it goes no further":   {"011", [][2]float64{{39, 1}}},
		"after a rest it starts late":  {"0...3", [][2]float64{{36, 0}, {39, 0}, {40, 1}}},
		"but earlier if some was lost": {"0..-6", [][2]float64{{36, 0}, {39, 3}}},
		"it goes on at its mean speed": {"0...4", [][2]float64{{42, 4}, {45, 5}, {99, 6}}},
		"a teleport is not crossed":    {"01j", [][2]float64{{35.9, 1}, {36, 9}, {40, 9}}},
		"it moves on from a teleport":  {"0f8", [][2]float64{{34, 6}}},
	} {
		p, pose := pathOf(w, e, c.letters), e.Table.Binding.NewPose()
		for _, at := range c.at {
			p.Pose(pose, &ends, e.Table.Binding, p.At(at[0], 1))
			if got := xOf(e, pose); !(math.Abs(got-at[1]) < 0.001) {
				t.Errorf("%s: at tick %v it is at %v, want %v", name, at[0], got, at[1])
			}
		}
	}
}

func TestAPointIsFinalOnlyOnceItHasStoppedPastTheNewestSample(t *testing.T) {
	w, e := newBall(t)
	for _, c := range []struct {
		letters     string
		tick        float64
		open, final bool
	}{
		{"012", 35, false, false}, {"012", 37, true, false}, {"012", 42, true, true},
		{"011", 36, true, true}, {"01j", 35, false, false}, {"01j", 36, true, true},
	} {
		if got := pathOf(w, e, c.letters).At(c.tick, 1); got.Open != c.open || got.Final != c.final {
			t.Errorf("%s at tick %v: got %+v", c.letters, c.tick, got)
		}
	}
}

func TestOnlySteadyGapsInAMotionCountAsItsPeriod(t *testing.T) {
	w, e := newBall(t)
	for letters, want := range map[string]uint64{
		"012345":         1,
		"01..2..3":       1, // too few to tell from loss
		"01..2..3..4":    3,
		"01..2.....3..4": 3,
		"01..2..3..45":   1,
		"0..0..0..0..0":  1, // it is at rest
	} {
		if got := pathOf(w, e, letters).Period(uint64(10 + len(letters))); got != want {
			t.Errorf("%s: the period is %d, want %d", letters, got, want)
		}
	}
}
