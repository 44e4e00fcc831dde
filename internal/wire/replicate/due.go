package replicate

import (
	"math/bits"
	"slices"

	"github.com/dunlin-net/dunlin/internal/wire/prefetch"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// gather adds to f.plans each entry that is due. It returns a guess at their bits, and at
// those of the ones that are predicted.
//
// Most entries that are awake are plain updates. So all are first taken to be, in loops that call
// nothing and can wait for much memory at once, and then the exceptions are put right.
func (s *Sender) gather(f *Snapshot) (total, predicted int) {
	due := slices.Grow(f.plans[:f.kept], s.mostAwake())
	for word, slots := range s.awake {
		if start, n := len(due), bits.OnesCount64(slots); n > 0 {
			due = due[:start+n]
			total += s.blocks[word].propose(due[start:], slots, uint32(word*entryBlock))
		}
	}
	plan := due[f.kept:]
	f.doubtful = findDoubtful(slices.Grow(f.doubtful[:0], len(plan)), plan, f.Number)
	for _, i := range f.doubtful {
		prefetch.Value(s.entry(plan[i].slot))
	}
	kept, from := 0, 0 // how many choices stay, and the first that is yet to be moved up to those
	for _, i := range f.doubtful {
		c := &plan[i]
		total -= int(c.size)
		size, class, ok := s.consider(s.entry(c.slot), f.Number)
		if !ok {
			kept, from = kept+copy(plan[kept:], plan[from:i]), i+1
			continue
		}
		c.size, c.class = size, class
		total += int(size)
		if class == always {
			predicted += max(int(size), 1)
		}
	}
	f.plans = due[:f.kept+kept+copy(plan[kept:], plan[from:])]
	return total, predicted
}

// mostAwake returns a bound on how many entries are awake. It counts by their blocks, and so
// waits for all of those to be fetched at once.
func (s *Sender) mostAwake() (n int) {
	for word, slots := range s.awake {
		if slots != 0 {
			n += s.blocks[word].used
		}
	}
	return n
}

// propose makes each of some slots an update, and returns a guess at their bits.
func (b *block) propose(choices []choice, slots uint64, first uint32) (size int) {
	for n := 0; slots != 0; n, slots = n+1, slots&(slots-1) {
		i := uint32(bits.TrailingZeros64(slots)) % entryBlock
		c, o := &choices[n], &b.offers[i]
		size += int(o.size)
		c.offer, c.slot, c.size, c.class = o, first+i, o.size, update
	}
	return size
}

// findDoubtful returns the indexes of the choices that are not usual, or have not changed, in
// memory that has room for all.
func findDoubtful(memory []int, plan []choice, snapshot uint64) []int {
	found, n := memory[:len(plan)], 0
	for i := range plan {
		if o := plan[i].offer; !o.usual || o.Source.stepped.views[o.view.To%schema.Audiences].changed != snapshot {
			found[n] = i
			n++
		}
	}
	return found[:n]
}

// consider says whether an entry is due. One with nothing left to send is put to
// sleep, or freed if it was removed.
func (s *Sender) consider(e *Entry, snapshot uint64) (size int32, class uint8, due bool) {
	e.settle()
	size, class = e.size, update
	if e.acked[0] == 0 && e.fate == Present && !e.muted {
		size, class = s.guess(e.Source.Shape).wholeSize+indexBits, newcomer
		s.Awaited++
	}
	if e.predicted() && e.fate == Present {
		if e.covered(e.acked) && !e.pinned() {
			e.renew(snapshot)
		} else {
			s.still = false
			s.Pace.pressing = s.Pace.pressing || e.hasNews()
		}
	}
	if (e.view.Predictable() || e.wasPredictable) && e.acked[0] == 0 && !e.muted {
		s.still = false // the receiver goes by its last exact sample until it hears otherwise
	}
	switch {
	case e.streamed || e.muted:
		return 0, 0, false
	case e.fate != Present:
		if e.covered(e.acked) {
			if e.pin != nil && e.pin.unseen {
				s.backlog.entries--
			}
			s.free(e, snapshot)
			return 0, 0, false
		}
		return 2 * indexBits, urgent, e.sent()[1] == 0 // send it twice, in case of loss, and then wait for an acknowledgement
	case e.predicted():
		return size, always, true
	case e.pinned():
		return size, urgent, true
	case e.once && e.acked[0] != 0:
		return 0, 0, false
	case e.once && e.since > e.shown:
		return size, urgent, true // the entity stands still until its owner has this
	case e.covered(e.acked):
		e.sleep()
		return 0, 0, false
	}
	every := e.Source.Shape.Every
	e.usual = class == update && every == 1
	if snapshot < e.Source.Pause && e.Source.stepped.last+every <= snapshot && e.first != 0 {
		return 0, 0, false
	}
	return size, class, !e.covered(e.sent()) && (every == 1 || snapshot%every == 0 || e.first == 0)
}
