package schema

import (
	"cmp"
	"errors"
	"slices"
)

// In a row, a map is as many slots as its max. Each is a lane that says whether it is in
// use, then a key, then a value. An entry keeps its slot from one row to the next, so that
// a change to one entry is a change to its lanes alone. Two rows may therefore hold the
// same map in different slots.

// A key is a map's key, as a lane has it.
type key struct {
	num  int64
	text string
}

// slots says where the entries of one map lie in a row.
type slots struct {
	field       *Field
	num, text   int // the first lanes
	nums, texts int // in each slot
}

func newSlots(f *Field, num, text int) slots {
	nums, texts := f.size()
	return slots{f, num, text, nums / f.Len, texts / f.Len}
}

func (s *slots) at(r Row, slot int) Row {
	num, text := s.num+slot*s.nums, s.text+slot*s.texts
	return Row{r.Nums[num : num+s.nums], r.Texts[text : text+s.texts]}
}

func (s *slots) textKeys() bool { return s.field.Key().Kind == String }

func (s *slots) used(r Row, slot int) bool { return r.Nums[s.num+slot*s.nums] != 0 }

// key returns the key in a slot, and whether the slot is in use.
func (s *slots) key(r Row, slot int) (k key, used bool) {
	num := s.num + slot*s.nums
	if s.textKeys() {
		return key{text: r.Texts[s.text+slot*s.texts]}, r.Nums[num] != 0
	}
	return key{num: r.Nums[num+1]}, r.Nums[num] != 0
}

// take gives a free slot to a key, with a zero value.
func (s *slots) take(r Row, slot int, k key) {
	lanes := s.at(r, slot)
	lanes.Clear()
	lanes.Nums[0] = 1
	if s.textKeys() {
		lanes.Texts[0] = k.text
	} else {
		lanes.Nums[1] = k.num
	}
}

// value returns the lanes of a slot's value.
func (s *slots) value(r Row, slot int) Row {
	if s.textKeys() {
		return s.at(r, slot).from(1, 1)
	}
	return s.at(r, slot).from(2, 0)
}

// compare orders two keys as Go does.
func (s *slots) compare(a, b key) int {
	switch s.field.Key().Kind {
	case String:
		return cmp.Compare(a.text, b.text)
	case Uint:
		return cmp.Compare(uint64(a.num), uint64(b.num))
	}
	return cmp.Compare(a.num, b.num)
}

// entries returns the keys that a row holds, in order, each with its slot.
func (s *slots) entries(r Row) (entries []entry) {
	for slot := range s.field.Len {
		if k, used := s.key(r, slot); used {
			entries = append(entries, entry{key: k, slot: slot})
		}
	}
	s.sort(entries)
	return entries
}

func (s *slots) sort(entries []entry) {
	slices.SortFunc(entries, func(a, b entry) int { return s.compare(a.key, b.key) })
}

func (s *slots) sameKeys(a, b Row) bool {
	for slot := range s.field.Len {
		keyA, usedA := s.key(a, slot)
		keyB, usedB := s.key(b, slot)
		if keyA != keyB || usedA != usedB {
			return false
		}
	}
	return true
}

var errKeyTwice = errors.New("the map has a key twice")

// CheckKeys reports a map in r that has a key twice. It passes over those whose keys are
// as in a row that is known to be sound.
func (l *Layout) CheckKeys(r, sound Row) error {
	for i := range l.maps {
		s := &l.maps[i]
		if s.sameKeys(r, sound) {
			continue
		}
		entries := s.entries(r)
		for j := 1; j < len(entries); j++ {
			if entries[j].key == entries[j-1].key {
				return at(s.field.Path, errKeyTwice)
			}
		}
	}
	return nil
}

// sorted returns a copy of r in which each map fills its first slots, in the order of its keys.
func (l *Layout) sorted(r Row) Row {
	r = r.Clone()
	for i := range l.maps { // a map comes after those in its values
		s := &l.maps[i]
		block := Row{r.Nums[s.num:][:s.field.Len*s.nums], r.Texts[s.text:][:s.field.Len*s.texts]}
		alone, before := newSlots(s.field, 0, 0), block.Clone()
		block.Clear()
		for slot, e := range alone.entries(before) {
			alone.at(block, slot).Set(alone.at(before, e.slot))
		}
	}
	return r
}
