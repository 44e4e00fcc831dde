package replicate

import (
	"math/bits"
	"slices"

	"github.com/dunlin-net/dunlin/internal/wire/link"
)

// Nearly every packet arrives, so an acknowledgement touches no entry. It only moves
// the sender's frontier: every record sent before the frontier counts as arrived.
// When a packet is lost, each of its entries forgets that its record was sent.

// A frontier is a place in the order in which records are written.
type frontier struct {
	snapshot uint64
	slot     uint32 // the first slot of that snapshot that is past the frontier
}

// through returns the newest snapshot whose record of a slot is before the frontier.
func (f frontier) through(slot uint32) uint64 {
	if slot < f.slot || f.snapshot == 0 {
		return f.snapshot
	}
	return f.snapshot - 1
}

type sentPacket struct {
	end         frontier
	acked, lost bool
}

// Acked notes that a packet has arrived.
func (s *Sender) Acked(seq uint64) {
	slots, ok := s.lists.get(seq)
	if !ok {
		return
	}
	p := &s.packets[seq%link.History]
	if seq > s.newestAck {
		for overtaken := max(s.newestAck+1, seq-min(seq, link.History)); overtaken < seq; overtaken++ {
			s.Lost(overtaken)
		}
		s.newestAck, s.arrived = seq, p.end
	}
	// The frontier cannot credit a record that its entry has forgotten, because the
	// packet was taken for lost or is too old.
	if p.lost || s.snapshot-p.end.snapshot >= setSize {
		for slot := range slots.all {
			if s.filled(slot) {
				s.entry(slot).ack(p.end.snapshot)
			}
		}
	}
	p.acked, p.lost = true, false
	s.heard.add(p.end.snapshot)
}

// Lost notes that a packet has not arrived.
func (s *Sender) Lost(seq uint64) {
	slots, ok := s.lists.get(seq)
	if p := &s.packets[seq%link.History]; ok && !p.lost && !p.acked {
		p.lost = true
		for slot := range slots.all {
			if s.filled(slot) {
				s.offer(slot).offered.remove(p.end.snapshot)
			}
		}
	}
}

// A streamedRecord is one that has gone by the reliable stream.
type streamedRecord struct {
	entry         *Entry
	snapshot, end uint64
}

// Streamed notes that the receiver has read the reliable stream up to the given place.
func (s *Sender) Streamed(end uint64) {
	done := 0
	for ; done < len(s.streaming) && s.streaming[done].end <= end; done++ {
		r := &s.streaming[done]
		r.entry.streamed = false
		r.entry.ack(r.snapshot)
	}
	s.streaming = slices.Delete(s.streaming, 0, done)
}

// ack notes that the entry's record of the given snapshot has arrived.
func (e *Entry) ack(snapshot uint64) {
	if e.pinned() && snapshot >= e.pin.snapshot && (e.fate == Present || snapshot < e.since) {
		e.unpin()
	}
	if snapshot >= e.since {
		e.offered.add(snapshot)
		e.acked.add(snapshot)
	}
}

// settle brings the entry's acknowledged snapshots up to the frontier.
func (e *Entry) settle() {
	for _, snapshot := range e.offered.latest(e.sender.arrived.through(e.slot)) {
		if snapshot != 0 {
			e.ack(snapshot)
		}
	}
}

// sent returns the newest snapshots whose records are acknowledged, or may yet be.
func (e *Entry) sent() latest {
	l := e.acked
	for _, snapshot := range e.offered.latest(e.offered.at) {
		l.add(snapshot)
	}
	return l
}

// latest is the two newest snapshots of some kind, newest first.
type latest [2]uint64

func (l *latest) add(snapshot uint64) {
	if snapshot > l[0] {
		l[0], l[1] = snapshot, l[0]
	} else if snapshot < l[0] {
		l[1] = max(l[1], snapshot)
	}
}

// recent is a set of snapshots. It forgets those that are setSize or more before its newest.
type recent struct {
	snapshots snapshotSet
	at        uint64
}

func (r *recent) add(snapshot uint64) {
	if snapshot > r.at {
		r.snapshots, r.at = r.snapshots>>(snapshot-r.at)|topBit, snapshot
	} else {
		r.snapshots |= topBit >> (r.at - snapshot)
	}
}

func (r *recent) remove(snapshot uint64) { r.snapshots &^= topBit >> (r.at - snapshot) }

// newest returns the newest snapshot, or 0.
func (r *recent) newest() uint64 {
	if r.snapshots == 0 {
		return 0
	}
	return r.at - uint64(bits.LeadingZeros64(r.snapshots))
}

// upTo returns the set as of a snapshot that is no older than its newest.
func (r *recent) upTo(snapshot uint64) snapshotSet { return r.snapshots >> (snapshot - r.at) }

// latest returns the newest two that are no later than a snapshot.
func (r *recent) latest(through uint64) (l latest) {
	rest := r.snapshots & (^uint64(0) >> (r.at - min(through, r.at)))
	for i := 0; i < len(l) && rest != 0; i++ {
		age := bits.LeadingZeros64(rest)
		l[i], rest = r.at-uint64(age), rest&^(topBit>>age)
	}
	return l
}
