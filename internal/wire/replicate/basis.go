package replicate

import (
	"math/bits"
	"slices"

	"github.com/dunlin-net/dunlin/internal/wire/codec"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A basis is the ages of a record's baselines, which are zero for a whole record,
// and its view. They are packed to be compared at once.
type basis uint32

const agesMask basis = 1<<24 - 1

func basisOf(ages codec.Ages) basis { return basis(ages[0]) | basis(ages[1])<<8 | basis(ages[2])<<16 }

func (b basis) in(v View) basis {
	b |= basis(v.To) << 25
	if v.Exact {
		b |= 1 << 24
	}
	return b
}

func (b basis) age(i int) uint64 { return uint64(uint8(b >> (8 * i))) }
func (b basis) ages() codec.Ages { return codec.Ages{uint8(b), uint8(b >> 8), uint8(b >> 16)} }
func (b basis) view() View       { return View{schema.Audience(b >> 25), b>>24&1 != 0} }
func (b basis) hash() uint32     { return uint32(b) * 0x9e3779b1 >> 16 }

// snapshots returns the set of the baselines' snapshots.
func (b basis) snapshots() snapshotSet { return topBit>>b.age(0) | topBit>>b.age(1) | topBit>>b.age(2) }

// window is the snapshots that can be baselines.
const window = ^topBit &^ (^snapshotSet(0) >> (Window + 1))

// A chooser picks the baselines of a sender's records, in the order of their slots.
type chooser struct {
	snapshot uint64
	trusted  snapshotSet // the snapshots whose records may be baselines
	usual    snapshotSet // the snapshots of any packet that is acknowledged or in the chain
	ages     basis       // of the last delta

	// Most entities were in every packet, and so have the best baselines that there can be.
	ideal basis
	needs snapshotSet

	// Most others were sent and changed in the same snapshots as the one before.
	got, changes snapshotSet
	basis        basis
}

// chooser returns a chooser that relies on the acknowledged records of a slot, and on
// those sent in the snapshots of chain.
func (s *Sender) chooser(slot uint32, chain snapshotSet) chooser {
	c := chooser{
		snapshot: s.snapshot, ages: chainBasis, needs: topBit,
		trusted: s.trusted(slot, chain), usual: chain | s.heard.upTo(s.snapshot),
	}
	if c.usual&window != 0 {
		c.ideal = basisOf(codec.Choose(c.usual & window))
		c.needs = c.ideal.snapshots()
	}
	return c
}

func (s *Sender) trusted(slot uint32, chain snapshotSet) snapshotSet {
	return (chain | ^uint64(0)>>(s.snapshot-s.arrived.through(slot))) &^ topBit
}

// tookIdeal notes that the last entity has the ideal baselines.
func (c *chooser) tookIdeal() { c.ages, c.got, c.basis = c.ideal, 0, 0 }

// choose returns the ages of an entity's baselines. It seldom reads the entry.
func (c *chooser) choose(o *offer, e *Entry) basis {
	got := o.offered.upTo(c.snapshot) & c.trusted
	if got&c.needs == c.needs {
		c.tookIdeal()
		return c.ideal
	}
	h := o.Source.History(o.view)
	if got&window == 0 || !o.usual {
		// What came by the stream, or was had all through a long rest, may be past the frontier.
		got |= min(e.acked[0], 1) << 63 >> (c.snapshot - e.acked[0])
	}
	if changes := h.views[o.view.To].snapshots >> (c.snapshot - h.last); got != c.got || changes != c.changes {
		c.got, c.changes = got, changes
		c.basis = c.best()
	}
	return c.basis
}

// best returns the best baselines, or those of the last delta if they are as good.
func (c *chooser) best() basis {
	known := known(c.got, c.changes)
	if known == 0 {
		return 0
	}
	// An entity that was at rest is known at every snapshot. Keep it to those
	// that moving ones use, so that it shares their baselines.
	if usual := known & (c.got | c.usual); usual != 0 {
		known = usual
	}
	ages := basisOf(codec.Choose(known))
	stood := c.got>>(63-ages.age(2)) == 0 && bits.OnesCount64(known&c.ages.snapshots()) == 3
	if !stood {
		c.ages = ages
	}
	return c.ages
}

// known returns the snapshots in the window at which a receiver has the value,
// given those at which it got a record: a value holds until the next change.
func known(got, changes snapshotSet) snapshotSet {
	same := ^changes
	seeds := got << 1 & same
	got |= seeds | ((same+seeds)^same)&same // the carry runs through unchanged snapshots
	return got & window
}

// resolve gives a record to each choice that is left of the plan.
func (s *Sender) resolve(f *Snapshot) {
	f.records = slices.Grow(f.records, len(s.plan))
	c, frontier := s.chooser(0, s.chain), s.arrived.slot
	chained := s.chain&chainSnapshots == chainSnapshots
	for rest := s.plan; len(rest) > 0; rest = rest[1:] {
		if chained {
			n := f.takeCommon(rest)
			if n > 0 {
				c.tookIdeal()
			}
			rest = rest[n:]
		}
		if len(rest) == 0 {
			break
		}
		p, o := &rest[0], rest[0].offer
		if p.slot >= frontier {
			c.trusted, frontier = s.trusted(p.slot, s.chain), maxSlots
		}
		if o.fate == Present {
			p.record = f.ask(o.Source, c.choose(o, s.entry(p.slot)).in(o.view))
		} else {
			p.record = f.removal(s.entry(p.slot))
		}
	}
	f.codeAsked()
	s.resolved = true
}

// takeCommon is resolve's fast path. It resolves the first choices, as long as a chain gives
// them their sources' common records and those have been asked for. It returns their number.
func (f *Snapshot) takeCommon(plan []choice) int {
	common, needs, worker := chainBasis, chainSnapshots, f.Worker%MaxWorkers
	for i := range plan {
		o := plan[i].offer
		if o.offered.at+1 != f.Number || o.offered.snapshots>>1&needs != needs || o.fate != Present || o.view != (View{}) {
			return i
		}
		r := f.find(o.Source, o.Source.common[worker])
		if r == nil || r.basis != common {
			return i
		}
		plan[i].record = r
	}
	return len(plan)
}
