package interest

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAViewerSetHoldsWhatAMapDoes(t *testing.T) {
	dice, want := rand.New(rand.NewPCG(1, 2)), map[int]bool{}
	var set viewerSet
	for range 2000 {
		index := (dice.IntN(12)*373 + dice.IntN(2)*(MaxViewers-1)) % MaxViewers
		if set.has(index) != want[index] {
			t.Fatalf("has(%d) is wrong", index)
		}
		if want[index] {
			set.remove(index)
			delete(want, index)
		} else {
			set.add(index)
			want[index] = true
		}
		if got := slices.Collect(set.all); !slices.Equal(got, slices.Sorted(maps.Keys(want))) || len(set.words) > len(want) {
			t.Fatalf("it has %v in %d words, want %v", got, len(set.words), want)
		}
	}
	words := set.expand()
	for index := range set.all {
		set.remove(index)
		delete(want, index)
		words[index/64] ^= 1 << (index % 64)
	}
	if len(want) > 0 || set.kept != 0 || slices.Max(words) != 0 {
		t.Errorf("removing each leaves %v, and %x of its expansion", want, words)
	}
}
