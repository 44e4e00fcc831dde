package world_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/dunlin-net/dunlin/internal/core/world"
)

// numbered is a list whose entities a test names by their IDs.
type numbered struct {
	world.List
	entities map[world.ID]*world.Entity
}

func listOf(ids ...world.ID) *numbered {
	l := &numbered{entities: map[world.ID]*world.Entity{}}
	l.add(ids...)
	return l
}

func (l *numbered) add(ids ...world.ID) {
	for _, id := range ids {
		if l.entities[id] == nil {
			l.entities[id] = &world.Entity{ID: id}
		}
		l.Add(l.entities[id])
	}
}

func (l *numbered) remove(ids ...world.ID) {
	for _, id := range ids {
		l.Remove(l.entities[id])
	}
}

func (l *numbered) visit(each func(world.ID)) (ids []world.ID) {
	for c := l.Cursor(); c.Next(); {
		ids = append(ids, c.ID)
		each(c.ID)
	}
	return ids
}

func TestAListHoldsEachEntityOnceInTheOrderOfIDs(t *testing.T) {
	l := listOf(5, 1, 9, 3, 5)
	l.remove(3, 3)
	l.Remove(&world.Entity{ID: 9}) // not the 9 that it holds
	l.Remove(&world.Entity{ID: 4})
	if got := l.visit(func(world.ID) {}); !slices.Equal(got, []world.ID{1, 5, 9}) || l.Len() != 3 {
		t.Errorf("it holds %v, and counts %d", got, l.Len())
	}
	l.add(3)
	if got := l.visit(func(world.ID) {}); !slices.Equal(got, []world.ID{1, 3, 5, 9}) || l.Len() != 4 {
		t.Errorf("with one put back it holds %v, and counts %d", got, l.Len())
	}
}

func TestACursorVisitsWhatTheListHadAndStillHas(t *testing.T) {
	for name, c := range map[string]struct {
		at30 func(*numbered)
		rest []world.ID
	}{
		"the present one goes":       {func(l *numbered) { l.remove(30) }, []world.ID{40, 50}},
		"the next goes":              {func(l *numbered) { l.remove(40) }, []world.ID{50}},
		"so many go that it shrinks": {func(l *numbered) { l.remove(10, 20, 30) }, []world.ID{40, 50}},
		"all go":                     {func(l *numbered) { l.remove(10, 20, 30, 40, 50) }, nil},
		"some come before it":        {func(l *numbered) { l.add(1, 25) }, []world.ID{40, 50}},
		"some come after it":         {func(l *numbered) { l.add(35, 60) }, []world.ID{40, 50}},
		"the next is added again":    {func(l *numbered) { l.add(40) }, []world.ID{40, 50}},
		"the next goes and returns":  {func(l *numbered) { l.remove(40); l.add(40) }, []world.ID{50}},
	} {
		l := listOf(10, 20, 30, 40, 50)
		got := l.visit(func(id world.ID) {
			if id == 30 {
				c.at30(l)
			}
		})
		if want := append([]world.ID{10, 20, 30}, c.rest...); !slices.Equal(got, want) {
			t.Errorf("%s: it visits %v, want %v", name, got, want)
		}
	}
}

func TestAListIsInOrderHoweverManyComeOutOfIt(t *testing.T) {
	l, want, random := listOf(), map[world.ID]bool{}, rand.New(rand.NewPCG(1, 2))
	for range 200 {
		for range random.IntN(20) {
			id := world.ID(1 + random.IntN(100))
			l.add(id)
			want[id] = true
		}
		for _, id := range slices.Sorted(maps.Keys(want)) {
			if random.IntN(3) == 0 {
				l.remove(id)
				delete(want, id)
			}
		}
		if got := l.visit(func(world.ID) {}); !slices.Equal(got, slices.Sorted(maps.Keys(want))) || l.Len() != len(want) {
			t.Fatalf("the list has %v, and a length of %d; want %v", got, l.Len(), want)
		}
	}
}

func TestAListHoldsOnceWhatCameOutOfOrderAndIsLeftAsItsLast(t *testing.T) {
	l := listOf(8, 9, 1)
	l.remove(8, 9)
	l.add(1)
	if n, got := l.Len(), l.visit(func(world.ID) {}); !slices.Equal(got, []world.ID{1}) || n != 1 {
		t.Errorf("it holds %v, and counts %d", got, n)
	}
}

// The time for each entity should be about the same at both sizes.
func BenchmarkAddingToAListInReverse(b *testing.B) {
	for _, n := range []int{6000, 60_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				l := listOf()
				for id := n; id > 0; id-- {
					l.add(world.ID(id))
					l.Remove(&world.Entity{ID: 1}) // neither this nor counting may shift the rest
					l.Len()
				}
				l.Cursor()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/entity")
		})
	}
}
