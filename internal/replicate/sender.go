package replicate

import (
	"slices"

	"github.com/dunlin-net/dunlin/internal/link"
)

// entryBlock is how many entries are allocated together.
const entryBlock = 64

// A Sender keeps one receiver up to date. Each entity that it shows has a
// slot: a small number that both ends use in place of the ID.
type Sender struct {
	// Priority says how much an entity matters to this receiver. It is asked
	// only when not everything fits.
	Priority func(*Source) float64
	// Stream takes a section that is too big for a packet, and returns the
	// place in the reliable stream at which it ends.
	Stream func(section []byte) (end uint64)
	// Meter, unless it is nil, is told what each bit is spent on.
	Meter Meter

	entries []*[entryBlock]Entry
	awake   []uint64 // a bit for each slot
	slots   uint32   // ever used
	spare   []spareSlot

	packets    [link.History]sentPacket
	lists      slotLog
	newestAck  uint64
	heard      frameSet // up to heardAt: the frames of acknowledged packets
	heardAt    uint64
	relied     uint64   // the first packet that the one being written may rely on
	chain      frameSet // up to the present frame: those wholly in packets since
	chainFrame uint64
	wholeSizes []int32 // by shape
	streaming  []*Entry
	still      bool     // the receiver has all that it predicts, as it is in this frame
	plan       []choice // what is left to write of this frame

	// Awaited is the number of entities, as of the last plan, that the
	// receiver has yet to acknowledge for the first time.
	Awaited int
}

type spareSlot struct {
	slot uint32
	from uint64 // the frame after which no late packet can mean its last entity
}

type sentPacket struct {
	frame uint64
	acked bool
}

func (s *Sender) entry(slot uint32) *Entry { return &s.entries[slot/entryBlock][slot%entryBlock] }

// wholeSize returns the bits in the last whole record of a shape, as a guess at
// the next. Each sender has its own, or the guess would tell of what others see.
func (s *Sender) wholeSize(shape *Shape) *int32 {
	for len(s.wholeSizes) <= shape.Index {
		s.wholeSizes = append(s.wholeSizes, 128)
	}
	return &s.wholeSizes[shape.Index]
}

// Show starts sending an entity, from the coming frame. It returns nil if the
// receiver has no slot left.
func (s *Sender) Show(source *Source, v View, frame uint64) *Entry {
	slot := s.slots
	switch {
	case len(s.spare) > 0 && s.spare[0].from < frame:
		slot, s.spare = s.spare[0].slot, s.spare[1:]
	case slot == maxSlots:
		return nil
	default:
		if s.slots++; slot%entryBlock == 0 {
			s.entries, s.awake = append(s.entries, new([entryBlock]Entry)), append(s.awake, 0)
		}
	}
	e := s.entry(slot)
	*e = Entry{Source: source, view: v, slot: slot, shown: frame, since: frame, sender: s}
	e.wake(frame)
	return e
}

func (s *Sender) free(e *Entry, frame uint64) {
	s.awake[e.slot/64] &^= 1 << (e.slot % 64)
	s.spare = append(s.spare, spareSlot{e.slot, frame + lateness})
	*e = Entry{since: ^uint64(0)} // so that late acknowledgements pass it by
}

// Close lets go of every source.
func (s *Sender) Close() {
	for slot := range s.slots {
		if e := s.entry(slot); e.asleep != 0 {
			e.wake(e.acked[0])
		}
	}
}

// Acked notes that a packet has arrived.
func (s *Sender) Acked(seq uint64) {
	p := &s.packets[seq%link.History]
	slots, ok := s.lists.get(seq)
	if !ok {
		return
	}
	p.acked, s.newestAck = true, max(s.newestAck, seq)
	s.hear(p.frame)
	for _, slot := range slots {
		s.entry(slot).ack(p.frame)
	}
}

func (s *Sender) hear(frame uint64) {
	if frame > s.heardAt {
		s.heard, s.heardAt = s.heard>>(frame-s.heardAt), frame
	}
	s.heard |= topBit >> (s.heardAt - frame)
}

// Lost notes that a packet has not arrived.
func (s *Sender) Lost(seq uint64) {
	slots, _ := s.lists.get(seq)
	for _, slot := range slots {
		s.entry(slot).sent.remove(s.packets[seq%link.History].frame)
	}
}

// Streamed notes that the reliable stream has arrived up to the given place.
func (s *Sender) Streamed(end uint64) {
	done := 0
	for ; done < len(s.streaming) && s.streaming[done].streamed <= end; done++ {
		e := s.streaming[done]
		e.streamed = 0
		e.ack(e.streamedFrame)
	}
	s.streaming = slices.Delete(s.streaming, 0, done)
}
