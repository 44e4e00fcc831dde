package world_test

import (
	"math"
	"testing"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

func TestEachCountOfATermWrapsWithoutTouchingTheOthers(t *testing.T) {
	periods := map[uint64]int{world.StateTerm: 4096, world.BuildTerm: 16, world.ParentTerm: 256, world.ControlTerm: 256}
	for _, start := range []uint64{0, 0x7_12345678, math.MaxUint64} {
		for count, period := range periods {
			m := world.Meta{Term: start}
			for n := 1; n <= period; n++ {
				if count == world.StateTerm {
					m.BeginTerm(world.Tick(start >> 32))
				} else {
					m.NextTerm(count)
				}
				for other := range periods {
					if want := other != count || n == period; m.SameTerm(start, other) != want {
						t.Fatalf("%d steps of %#x from %#x give %#x, in which %#x is wrong", n, count, start, m.Term, other)
					}
				}
			}
		}
	}
}

func TestCopyingControlLeavesTheRestOfAMeta(t *testing.T) {
	m := world.Meta{Flags: world.Frozen | world.Controlled | world.Predicted, Controller: 1, Handovers: 1, Owner: 5, Parent: 6}
	m.CopyControl(world.Meta{Flags: world.Disabled | world.Controlled, Controller: 2, Handovers: 3, Owner: 7, Parent: 8})
	if want := (world.Meta{Flags: world.Frozen | world.Controlled, Controller: 2, Handovers: 3, Owner: 5, Parent: 6}); m != want {
		t.Errorf("got %+v, want %+v", m, want)
	}
}

func TestTheLargestMetaSurvivesARowAndSparesTheGamesFields(t *testing.T) {
	m := world.Meta{
		Jumps: math.MaxUint32, Behind: math.MaxUint16, Flags: world.Controlled | world.Reparented, Controller: 1 << 31,
		Handovers: math.MaxUint32 - 1, Parent: world.IDLimit - 1, Owner: 1<<31 + 1, Term: math.MaxUint64 - 2, Groups: math.MaxUint32,
	}
	row := schema.Row{Nums: make([]int64, 1+game.MetaLanes)}
	row.Nums[0] = 42
	m.Put(row)
	if got := world.MetaOf(row); got != m || row.Nums[0] != 42 {
		t.Errorf("got %+v beside %d, want %+v beside 42", got, row.Nums[0], m)
	}
}

func TestGroupsAreApartOnlyIfBothHaveSomeAndShareNone(t *testing.T) {
	const none, red, blue, green, redBlue, blueGreen, greenGold = 0, 3, 5, 7, 2, 4, 6
	sets := world.GroupSets{redBlue: {red, blue}, blueGreen: {blue, green}, greenGold: {green, 9}}
	for _, c := range []struct {
		a, b  world.Groups
		apart bool
	}{
		{none, none, false}, {none, red, false}, {none, redBlue, false},
		{red, red, false}, {red, blue, true},
		{red, redBlue, false}, {green, redBlue, true},
		{redBlue, redBlue, false}, {redBlue, blueGreen, false}, {redBlue, greenGold, true},
	} {
		if sets.Apart(c.a, c.b) != c.apart || sets.Apart(c.b, c.a) != c.apart {
			t.Errorf("%d and %d: want apart to be %v, either way round", c.a, c.b, c.apart)
		}
	}
}
