package replicate

import (
	"math"
	"slices"
)

// When not everything fits, three classes of record share the budget equally,
// so that none can starve another: a flood of new entities does not freeze
// those on screen, nor the other way round.
const (
	urgent   = iota // events wait for it, or it is a removal
	newcomer        // the receiver does not have it yet
	update
	classCount
	always = classCount // predicted; all of these go together, or none does
)

// indexBits is a guess at what it costs to name a record that is not implied.
const indexBits = 12

// ranks is the number of levels of score, at sixteen for each doubling.
const ranks = 640

// A choice is an entry that has something to send.
type choice struct {
	offer  *offer
	record *record // once the plan is resolved
	slot   uint32
	size   int32 // a guess at that of its record
	rank   int16
	class  uint8
}

type class struct {
	demand int
	sizes  [ranks]int // the total size of its records, by rank
	cutoff int16      // the lowest rank that is sent
	left   int        // bits for records of that rank
}

// Plan chooses what to send in this snapshot, in about the given number of bytes,
// and returns about how many it needs. Write then sends it.
func (s *Sender) Plan(f *Snapshot, bytes int) (needed int) {
	s.still, s.Awaited = true, 0
	for s.Backlog() > 0 && s.backlog.entries < maxUnseen {
		s.takeUnseen()
	}
	total, predicted := s.gather(f)
	s.plan, s.resolved = f.plans[f.kept:], false
	// If no predicted entity has changed, one bit says so in place of their records.
	if predicted > 0 && (s.still || !s.Pace.allows(f.Number, predicted)) {
		s.plan = slices.DeleteFunc(s.plan, func(c choice) bool { return c.class == always })
		total -= predicted
	}
	s.Pace.pressing = false
	if total > 8*bytes {
		s.ration(f, 8*bytes)
	}
	f.plans = f.plans[:f.kept+len(s.plan)]
	return min(total/8, bytes)
}

// Drop gives up what is left of the plan.
func (s *Sender) Drop() { s.plan, s.still = nil, false }

// ration keeps in the plan those that have waited longest for their priority.
func (s *Sender) ration(f *Snapshot, budget int) {
	f.classes = [classCount]class{}
	fixed := 0
	for i := range s.plan {
		c := &s.plan[i]
		if c.class == always {
			fixed += int(c.size)
			continue
		}
		last := c.offer.offered.newest()
		unsent := last == 0 && c.class == newcomer
		if last == 0 {
			e := s.entry(c.slot)
			last = max(e.acked[0], e.since)
		}
		score := float64(f.Number + 1 - last)
		if unsent {
			score = s.guess(c.offer.Source.Shape).claim(score)
		}
		if c.class != urgent {
			score *= s.Priority(c.offer.Source)
		}
		if c.class == update {
			c.size += indexBits
		}
		c.rank = rank(score)
		f.classes[c.class].demand += int(c.size)
		f.classes[c.class].sizes[c.rank] += int(c.size)
	}
	share(&f.classes, max(budget-fixed, budget/2))
	s.plan = slices.DeleteFunc(s.plan, func(c choice) bool {
		if c.class == always {
			return false
		}
		k := &f.classes[c.class]
		if c.rank != k.cutoff || k.left < 0 {
			return c.rank <= k.cutoff
		}
		k.left -= int(c.size)
		return false
	})
}

// rank returns the level of a score, from the leading bits of its float.
func rank(score float64) int16 {
	const lowest = (127 - 20) << 4 // the level of 2^-20
	return int16(min(max(int(math.Float32bits(float32(score))>>19)-lowest, 0), ranks-1))
}

// share sets each class's cutoff. What one does not need goes to the others,
// and each sends at least one record.
func share(classes *[classCount]class, budget int) {
	order := [classCount]*class{&classes[0], &classes[1], &classes[2]}
	for _, i := range [...]int{0, 1, 0} { // by demand, without the 3 kB that a general sort adds to a page
		if order[i].demand > order[i+1].demand {
			order[i], order[i+1] = order[i+1], order[i]
		}
	}
	for i, k := range order {
		k.left = min(k.demand, max(budget, 0)/(classCount-i))
		budget -= k.left
		for k.cutoff = ranks - 1; k.cutoff > 0 && k.sizes[k.cutoff] < max(k.left, 1); k.cutoff-- {
			k.left -= k.sizes[k.cutoff]
		}
	}
}
