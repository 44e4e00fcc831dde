package replicate

import (
	"math/bits"

	"github.com/dunlin-net/dunlin/internal/bitio"
	"github.com/dunlin-net/dunlin/internal/codec"
	"github.com/dunlin-net/dunlin/internal/link"
)

// recentPackets is how far back from the newest acknowledged packet a sender
// looks for a reference, and minds a late acknowledgement.
const recentPackets = 48

// More reports whether some of the plan is still to be written.
func (s *Sender) More() bool { return len(s.plan) > 0 }

// Write writes the section of the packet numbered seq: as much of the plan as
// keeps w within limit bits. It may rely on the packets from relied on, which is
// seq itself if there are none.
func (s *Sender) Write(w *bitio.Writer, f *Frame, seq, relied uint64, limit int) {
	if relied != s.relied {
		s.relied, s.chainFrame = relied, f.Number
		if s.packets[(seq-1)%link.History].frame == f.Number {
			s.chainFrame++ // some of this frame went before the chain began
		}
	}
	s.chain = ^(^uint64(0) >> (f.Number - s.chainFrame + 1))
	s.packets[seq%link.History] = sentPacket{frame: f.Number}
	s.lists.begin(seq, s.newestAck-min(s.newestAck, recentPackets))
	start := w.Len()
	w.Bool(s.still)
	f.index.Reset()
	f.body.Reset()
	back, implied := s.reference(seq)
	f.index.Small(back, runOrder)
	x := indexWriter{w: &f.index, implied: implied, ages: chainAges}
	for ; len(s.plan) > 0; s.plan = s.plan[1:] {
		e := s.plan[0].entry
		form, r := s.encode(f, e, x.ages, s.chain)
		if r.size > maxRecord {
			// The stream delivers it whatever becomes of the chain.
			form, r = s.encode(f, e, x.ages, 0)
		}
		if r.size > maxRecord {
			s.stream(f, e, form, r)
			continue
		}
		if w.Len()+f.index.Len()+f.body.Len()+int(r.size)+maxIndexStep > limit {
			break
		}
		x.add(e.slot, form, r.ages)
		f.body.Splice(&f.arena, int(r.at), int(r.size))
		if s.Meter != nil {
			s.Meter.record(f, e, r)
		}
		s.lists.add(seq, e.slot)
		e.wrote(f.Number, r)
		e.offered, e.offeredAt = e.offered>>(f.Number-e.offeredAt)|topBit, f.Number
	}
	if w.Bool(x.next != 0); x.next != 0 {
		x.op(opEnd)
		w.Splice(&f.index, 0, f.index.Len())
		w.Splice(&f.body, 0, f.body.Len())
	}
	if s.Meter != nil {
		s.Meter(nil, nil, w.Len()-start-f.body.Len())
	}
}

func (e *Entry) wrote(frame uint64, r record) {
	e.sent.add(frame)
	if e.begun, e.size = true, r.size; r.ages == (codec.Ages{}) && e.fate == Present {
		*e.sender.wholeSize(e.Source.Shape) = e.size
	}
}

// stream sends a record that is too big for a packet as a section of its own.
func (s *Sender) stream(f *Frame, e *Entry, form form, r record) {
	var w bitio.Writer
	w.Bool(true)
	w.Small(0, runOrder)
	x := indexWriter{w: &w, ages: chainAges}
	x.add(e.slot, form, r.ages)
	x.op(opEnd)
	w.Splice(&f.arena, int(r.at), int(r.size))
	section := w.Append(nil)
	if s.Meter != nil {
		s.Meter.record(f, e, r)
		s.Meter(nil, nil, 8*len(section)-int(r.size))
	}
	e.streamed, e.streamedFrame = s.Stream(section), f.Number
	s.streaming = append(s.streaming, e)
	e.wrote(f.Number, r)
}

// reference chooses the earlier packet whose slots the index implies: the
// newest that spans the start of what is planned, else just the newest.
func (s *Sender) reference(seq uint64) (back int, slots []uint32) {
	if len(s.plan) == 0 {
		return 0, nil
	}
	wanted := s.plan[min(len(s.plan)/2, 40)].entry.slot
	newest := s.newestAck
	if s.relied < seq {
		newest = seq - 1
	}
	for old := newest; old > 0 && old+recentPackets/4 > newest && seq-old <= maxReference; old-- {
		list, _ := s.lists.get(old)
		if len(list) == 0 || old < s.relied && !s.packets[old%link.History].acked {
			continue
		}
		if list[0] <= wanted && wanted <= list[len(list)-1] {
			return int(seq - old), list
		}
		if back == 0 {
			back, slots = int(seq-old), list
		}
	}
	return back, slots
}

// encode returns an entry's record, against the current baselines if they are
// as good as any. It relies on what was offered in the frames of chain.
func (s *Sender) encode(f *Frame, e *Entry, current codec.Ages, chain frameSet) (form, record) {
	if e.fate != Present {
		return removal, e.encodeRemoval(f)
	}
	h := e.Source.History(e.view)
	got := e.got>>(f.Number-e.acked[0]) | e.offered>>(f.Number-e.offeredAt)&chain
	known := h.known(got, e.view.To, f.Number)
	if known == 0 {
		return whole, f.record(e.Source, e.view, codec.Ages{})
	}
	// An entity that was at rest is known at every frame. Keep it to those
	// that moving ones use, so that it shares their baselines.
	if usual := known & (got | chain | s.heard>>(f.Number-s.heardAt)); usual != 0 {
		known = usual
	}
	ages := codec.Choose(known)
	if ages != current && got>>(63-ages[2]) == 0 && current[0] != 0 &&
		bits.OnesCount64(known&(topBit>>current[0]|topBit>>current[1]|topBit>>current[2])) == 3 {
		ages = current // it stood still at all of them
	}
	r := f.record(e.Source, e.view, ages)
	if r.woke {
		return woken, r
	}
	return plain, r
}

func (e *Entry) encodeRemoval(f *Frame) record {
	w, r := &f.arena, record{at: int32(f.arena.Len())}
	w.Bits(uint64(e.fate), 2)
	w.Uint(f.Number - e.since)
	if w.Bool(e.pin != nil); e.pin != nil {
		w.Uint(e.pin.after)
		if w.Bool(e.pinned()); e.pinned() {
			w.Uint(f.Number - e.pin.frame)
			e.Source.writeWhole(w, View{To: e.pin.to}, e.pin.row)
		}
	}
	r.size = int32(w.Len()) - r.at
	return r
}
