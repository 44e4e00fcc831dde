package replicate

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestASlotLogGivesBackEachRecentPacketsSlots(t *testing.T) {
	const kept = 20
	dice := rand.New(rand.NewPCG(1, 2))
	var log slotLog
	sent := map[uint64][]uint32{}
	for seq := uint64(1); seq < 1000; seq++ {
		var set slotSet
		var choices []choice
		most := []int{400, 4}[min(seq/100, 1)]
		for slot := uint32(dice.IntN(40)); len(choices) < int(seq)%most; slot += 1 + uint32(dice.IntN(40)) {
			set, choices, sent[seq] = set.with(slot), append(choices, choice{slot: slot}), append(sent[seq], slot)
		}
		if !slices.Equal(set, slotSet(nil).of(choices)) {
			t.Fatalf("the slots %v make two different sets", sent[seq])
		}
		if slots := sent[seq]; len(slots) > 0 {
			low, high := slots[0], slots[len(slots)-1]
			if !set.spans(low) || !set.spans(high) || set.spans(low-1) || set.spans(high+1) {
				t.Fatalf("the span of %v is wrong", slots)
			}
		}
		log.add(seq, seq-min(seq, kept), set)
		for old := max(seq, kept+1) - kept; old <= seq; old++ {
			if got, ok := log.get(old); !ok || !slices.Equal(got.appendTo(nil), sent[old]) {
				t.Fatalf("at packet %d, packet %d has %v, want %v", seq, old, got.appendTo(nil), sent[old])
			}
		}
	}
}
