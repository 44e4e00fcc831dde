package replicate

import (
	"slices"

	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/link"
)

// recentPackets is how far back from the newest acknowledged packet a sender looks for a
// reference, and still accepts a late acknowledgement.
const recentPackets = 48

// Planned returns how many records are still to be written.
func (s *Sender) Planned() int { return len(s.plan) }

// More reports whether some of the plan is still to be written.
func (s *Sender) More() bool { return len(s.plan) > 0 }

// Write writes the section of the packet numbered seq: as much of the plan as
// keeps w within limit bits. It may rely on the packets from relied on, which is
// seq itself if there are none.
func (s *Sender) Write(w *bitio.Writer, f *Snapshot, seq, relied uint64, limit int) {
	s.rely(f.Number, relied)
	if !s.resolved {
		s.resolve(f)
	}
	start := w.Len()
	w.Bool(s.still)
	n, body := s.writeIndex(f, seq, limit-w.Len()-maxIndexStep)
	listed := s.plan[:n]
	w.Bool(n > 0)
	if n > 0 {
		w.Splice(&f.index, 0, f.index.Len())
		f.spliceAll(w, listed)
	}
	s.noteOffers(f, seq, listed)
	end := frontier{f.Number, maxSlots}
	s.plan = s.plan[n:]
	if len(s.plan) > 0 {
		end.slot = s.plan[0].slot
	}
	s.packets[seq%link.History] = sentPacket{end: end}
	if s.Meter != nil {
		s.Meter(nil, nil, w.Len()-start-body)
	}
}

// writeIndex lists as much of the plan as fits in room bits, and returns how many
// records that is, and their bits.
func (s *Sender) writeIndex(f *Snapshot, seq uint64, room int) (n, body int) {
	back, implied := s.reference(seq)
	f.implied = implied.appendTo(f.implied[:0])
	f.index.Reset()
	f.index.Small(back, runOrder)
	x := newIndexWriter(&f.index, f.implied)
	for {
		run, bits := x.imply(s.plan[n:], room-f.index.Len()-body)
		n, body = n+run, body+bits
		if n == len(s.plan) {
			break
		}
		c := &s.plan[n]
		if c.record.size > maxRecord && s.stream(f, c) {
			s.plan = slices.Delete(s.plan, n, n+1)
			continue
		}
		if f.index.Len()+body+int(c.record.size) > room {
			break
		}
		x.add(c.slot, c.record)
		n, body = n+1, body+int(c.record.size)
	}
	x.op(opEnd)
	return n, body
}

// noteOffers remembers what a packet holds.
func (s *Sender) noteOffers(f *Snapshot, seq uint64, listed []choice) {
	f.listed = f.listed.of(listed)
	s.lists.add(seq, s.newestAck-min(s.newestAck, recentPackets), f.listed)
	for len(listed) > 0 {
		n := noteRoutine(listed, f.Number, s.Meter != nil)
		if c := &listed[n-1]; s.Meter != nil || !c.routine() {
			s.wrote(f, c)
		}
		listed = listed[n:]
	}
}

// routine reports whether a choice's record needs no more bookkeeping than any other.
func (c *choice) routine() bool { return c.offer.usual && c.record.form != whole }

// noteRoutine notes the first choices as offered, up to and including one that is not routine,
// and returns their number. A loop that calls nothing keeps its values in registers.
func noteRoutine(listed []choice, snapshot uint64, justOne bool) int {
	for i := range listed {
		c := &listed[i]
		c.offer.size = c.record.size
		c.offer.offered.add(snapshot)
		if justOne || !c.routine() {
			return i + 1
		}
	}
	return len(listed)
}

// rely works out the snapshots that the coming packet's chain holds in full.
func (s *Sender) rely(snapshot, relied uint64) {
	if relied != s.relied {
		s.relied, s.chainSnapshot = relied, snapshot
		if s.snapshot == snapshot {
			s.chainSnapshot++ // some of this snapshot went before the chain began
		}
	}
	chain := ^(^uint64(0) >> (snapshot - s.chainSnapshot + 1)) &^ topBit
	s.snapshot, s.chain, s.resolved = snapshot, chain, s.resolved && chain == s.chain
}

// wrote does the bookkeeping that only a few records need, such as an entity's first.
func (s *Sender) wrote(f *Snapshot, c *choice) {
	if e := s.entry(c.slot); e.first == 0 {
		e.first = f.Number
	}
	if c.record.form == whole {
		s.guess(c.offer.Source.Shape).wholeSize = c.record.size
	}
	if s.Meter != nil {
		s.Meter.record(f, c)
	}
}

// stream sends a record that is too big for a packet by the reliable stream, as a section
// of its own. It must not depend on the chain, so it is coded again without. If it then
// fits in a packet after all, stream returns false.
func (s *Sender) stream(f *Snapshot, c *choice) bool {
	if c.record.form != removal {
		f.records = slices.Grow(f.records, 1)
		alone := s.chooser(c.slot, 0)
		c.record = f.ask(c.offer.Source, alone.choose(c.offer, s.entry(c.slot)).in(c.offer.view))
		f.codeAsked()
		if c.record.size <= maxRecord {
			return false
		}
	}
	section, e := f.section(c.slot, c.record), s.entry(c.slot)
	s.wrote(f, c)
	if s.Meter != nil {
		s.Meter(nil, nil, 8*len(section)-int(c.record.size))
	}
	e.streamed, e.size, e.usual = true, c.record.size, false
	s.streaming = append(s.streaming, streamedRecord{e, f.Number, s.Stream(section)})
	return true
}

// reference chooses the earlier packet whose slots the index implies: the
// newest that spans the start of what is planned, else just the newest.
func (s *Sender) reference(seq uint64) (back int, slots slotSet) {
	if len(s.plan) == 0 {
		return 0, nil
	}
	wanted := s.plan[min(len(s.plan)/2, 40)].slot
	newest := s.newestAck
	if s.relied < seq {
		newest = seq - 1
	}
	for old := newest; old > 0 && old+recentPackets/4 > newest && seq-old <= maxReference; old-- {
		list, _ := s.lists.get(old)
		if len(list) == 0 || old < s.relied && !s.packets[old%link.History].acked {
			continue
		}
		if list.spans(wanted) {
			return int(seq - old), list
		}
		if back == 0 {
			back, slots = int(seq-old), list
		}
	}
	return back, slots
}
