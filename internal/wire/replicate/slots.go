package replicate

import (
	"iter"
	"slices"
)

// entryBlock is how many entries are allocated together.
const entryBlock = 64

type block struct {
	used    int  // how many of its slots have an entry
	parks   bool // one of its slots has been parked, so the block goes when it is empty
	offers  [entryBlock]offer
	entries [entryBlock]Entry
}

// slots holds a sender's entries. A slot is spare, has an entry, or is parked: it still
// stands for its entity, of which someone else keeps the little that is needed.
type slots struct {
	blocks []*block // nil for one that has no entries
	held   int      // how many are not nil
	awake  []uint64 // a bit for each slot
	count  uint32   // how many slots have ever been used
	spare  []spareSlot
	reused int // how many of spare have been reused
}

// A spareSlot is a slot, and a snapshot after which no late packet can be about its last entity.
type spareSlot uint64

func newSpareSlot(slot uint32, from uint64) spareSlot { return spareSlot(from*maxSlots + uint64(slot)) }

func (s spareSlot) slot() uint32 { return uint32(s % maxSlots) }
func (s spareSlot) from() uint64 { return uint64(s / maxSlots) }

// entry returns the entry of a slot that has one.
func (s *slots) entry(slot uint32) *Entry {
	return &s.blocks[slot/entryBlock].entries[slot%entryBlock]
}

func (s *slots) offer(slot uint32) *offer { return &s.blocks[slot/entryBlock].offers[slot%entryBlock] }

// filled reports whether a slot has an entry.
func (s *slots) filled(slot uint32) bool {
	return s.blocks[slot/entryBlock] != nil && s.offer(slot).Source != nil
}

// all yields every entry, in the order of their slots.
func (s *slots) all() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for _, b := range s.blocks {
			for i := 0; b != nil && i < entryBlock; i++ {
				if e := &b.entries[i]; e.offer != nil && !yield(e) {
					return
				}
			}
		}
	}
}

// take returns a slot that can be used from a snapshot, if there is one.
func (s *slots) take(snapshot uint64) (slot uint32, ok bool) {
	switch {
	case s.reused < len(s.spare) && s.spare[s.reused].from() < snapshot:
		slot = s.spare[s.reused].slot()
		s.reused++
		if s.reused > len(s.spare)/2 {
			s.spare, s.reused = slices.Delete(s.spare, 0, s.reused), 0
		}
		return slot, true
	case s.count == maxSlots:
		return 0, false
	case s.count%entryBlock == 0:
		s.blocks, s.awake = append(s.blocks, nil), append(s.awake, 0)
	}
	s.count++
	return s.count - 1, true
}

// fill gives a slot that was taken or parked an entry, which is not awake.
func (s *slots) fill(slot uint32, e Entry, o offer) *Entry {
	b := s.blocks[slot/entryBlock]
	if b == nil {
		b = new(block)
		s.blocks[slot/entryBlock] = b
		s.held++
		s.spare = slices.Grow(s.spare, s.spareRoom())
	}
	b.used++
	i := slot % entryBlock
	e.offer, e.slot = &b.offers[i], slot
	b.offers[i], b.entries[i] = o, e
	return &b.entries[i]
}

// unpark is fill for a slot that is parked.
func (s *slots) unpark(slot uint32, e Entry, o offer) *Entry {
	filled := s.fill(slot, e, o)
	s.blocks[slot/entryBlock].parks = true
	return filled
}

// spareRoom is enough for spare that freeing a slot does not allocate.
func (s *slots) spareRoom() int { return 2 * entryBlock * s.held }

// free ends an entry, and makes its slot spare.
func (s *slots) free(e *Entry, snapshot uint64) {
	s.spare = append(s.spare, newSpareSlot(e.slot, snapshot+lateness))
	s.vacate(e)
}

// park ends an entry, and keeps its slot.
func (s *slots) park(e *Entry) {
	s.blocks[e.slot/entryBlock].parks = true
	s.vacate(e)
}

func (s *slots) vacate(e *Entry) {
	i := e.slot / entryBlock
	s.awake[i] &^= 1 << (e.slot % entryBlock)
	*e.offer = offer{}
	*e = Entry{}
	b := s.blocks[i]
	b.used--
	if b.used > 0 || !b.parks {
		return
	}
	s.blocks[i] = nil
	s.held--
	if cap(s.spare) > 2*(len(s.spare)+s.spareRoom()) {
		s.spare = append(make([]spareSlot, 0, len(s.spare)+s.spareRoom()), s.spare...)
	}
}
