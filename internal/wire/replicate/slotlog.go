package replicate

import (
	"math/bits"

	"github.com/dunlin-net/dunlin/internal/wire/link"
)

// A slotSet is some slots, as the words of a bit set that are not zero, in order.
type slotSet []slotWord

type slotWord struct{ first, bits uint32 }

const wordSlots = 32

// with adds a slot that is above all the others.
func (s slotSet) with(slot uint32) slotSet {
	first, bit := slot&^(wordSlots-1), uint32(1)<<(slot%wordSlots)
	if last := len(s) - 1; last >= 0 && s[last].first == first {
		s[last].bits |= bit
		return s
	}
	return append(s, slotWord{first, bit})
}

// of returns the slots of some choices, in the memory of s.
func (s slotSet) of(choices []choice) slotSet {
	s = s[:0]
	for i := 0; i < len(choices); {
		first, bits := choices[i].slot&^(wordSlots-1), uint32(0)
		for ; i < len(choices) && choices[i].slot < first+wordSlots; i++ {
			bits |= 1 << (choices[i].slot % wordSlots)
		}
		s = append(s, slotWord{first, bits})
	}
	return s
}

// all yields the slots in order.
func (s slotSet) all(yield func(uint32) bool) {
	for _, word := range s {
		for rest := word.bits; rest != 0; rest &= rest - 1 {
			if !yield(word.first + uint32(bits.TrailingZeros32(rest))) {
				return
			}
		}
	}
}

func (s slotSet) appendTo(list []uint32) []uint32 {
	for slot := range s.all {
		list = append(list, slot)
	}
	return list
}

// spans reports whether a slot is neither below all of the set nor above it.
func (s slotSet) spans(slot uint32) bool {
	low, high := s[0], s[len(s)-1]
	return low.first+uint32(bits.TrailingZeros32(low.bits)) <= slot && slot < high.first+uint32(bits.Len32(high.bits))
}

// A slotLog remembers which slots each recent packet held.
type slotLog struct {
	words   slotSet
	dropped int // how many words have been removed from the start
	packets [link.History]struct {
		seq        uint64
		start, end int
	}
}

// add notes a packet's slots. It may forget the packets before oldest.
func (l *slotLog) add(seq, oldest uint64, slots slotSet) {
	if cap(l.words)-len(l.words) < len(slots) {
		l.makeRoom(oldest, len(slots))
	}
	p, start := &l.packets[seq%link.History], l.dropped+len(l.words)
	p.seq, p.start, p.end = seq, start, start+len(slots)
	l.words = append(l.words, slots...)
}

func (l *slotLog) makeRoom(oldest uint64, n int) {
	keep := l.dropped + len(l.words)
	for i := range l.packets {
		if p := &l.packets[i]; p.seq >= oldest && p.start >= l.dropped {
			keep = min(keep, p.start)
		}
	}
	kept, memory := l.words[keep-l.dropped:], l.words[:0]
	if used := len(kept) + n; cap(memory) < used*3/2 || cap(memory) > 6*used+64 {
		memory = make(slotSet, 0, 3*used)
	}
	memory = append(memory, kept...)
	l.words, l.dropped = memory, keep
}

func (l *slotLog) get(seq uint64) (slotSet, bool) {
	p := &l.packets[seq%link.History]
	if p.seq != seq || p.start < l.dropped {
		return nil, false
	}
	return l.words[p.start-l.dropped : p.end-l.dropped], true
}
