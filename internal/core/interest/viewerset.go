package interest

import (
	"math/bits"
	"slices"
)

// MaxViewers is the most viewers in a map.
const MaxViewers = 64 * 64

// usualWords is how many words a viewerSet has room for at first, if there are viewers for them.
const usualWords = 4

// A viewerSet has a bit for each viewer, by its index. It keeps only the words that are not
// zero, or a room's memory would be its entities times its viewers.
type viewerSet struct {
	kept  uint64 // a bit for each word that is
	words []uint64
}

// find returns where an index's word is or would be, and whether it is there.
func (s *viewerSet) find(index int) (at int, kept bool) {
	bit := uint64(1) << (index / 64)
	return bits.OnesCount64(s.kept & (bit - 1)), s.kept&bit != 0
}

func (s *viewerSet) has(index int) bool {
	at, kept := s.find(index)
	return kept && s.words[at]&(1<<(index%64)) != 0
}

// reserve makes room in a map of some viewers, so that coming into sight seldom allocates.
func (s *viewerSet) reserve(viewers int) {
	if n := min((viewers+63)/64, usualWords); cap(s.words) < n {
		s.words = append(make([]uint64, 0, n), s.words...)
	}
}

func (s *viewerSet) add(index int) {
	at, kept := s.find(index)
	if !kept {
		s.kept, s.words = s.kept|1<<(index/64), slices.Insert(s.words, at, 0)
	}
	s.words[at] |= 1 << (index % 64)
}

// remove removes an index that the set has.
func (s *viewerSet) remove(index int) {
	at, _ := s.find(index)
	s.words[at] &^= 1 << (index % 64)
	if s.words[at] == 0 {
		s.kept, s.words = s.kept&^(1<<(index/64)), slices.Delete(s.words, at, at+1)
	}
}

// all yields the indexes in order. The set may change meanwhile.
func (s *viewerSet) all(yield func(int) bool) {
	for index := s.next(0); index < MaxViewers; index = s.next(index + 1) {
		if !yield(index) {
			return
		}
	}
}

// next returns the set's first index from some index on, or MaxViewers.
func (s *viewerSet) next(from int) int {
	at, kept := s.find(from)
	if kept {
		if rest := s.words[at] >> (from % 64); rest != 0 {
			return from + bits.TrailingZeros64(rest)
		}
		at++
	}
	if at == len(s.words) {
		return MaxViewers
	}
	word := from/64 + 1
	return 64*(word+bits.TrailingZeros64(s.kept>>word)) + bits.TrailingZeros64(s.words[at])
}

// expand returns the set with its words of zero, up to the last that is not, or nil.
func (s *viewerSet) expand() []uint64 {
	if s.kept == 0 {
		return nil
	}
	words := make([]uint64, bits.Len64(s.kept))
	for index := range s.all {
		words[index/64] |= 1 << (index % 64)
	}
	return words
}
