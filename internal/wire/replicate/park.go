package replicate

import (
	"math"

	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// Park ends an entry that has slept for so long that only its slot is worth remembering,
// and returns that, if it and one more fit in 16 bits. The caller must Unpark it before anything happens to the entity, and
// has Source.Rouse to tell it of a change.
func (e *Entry) Park(snapshot uint64) (slot uint16, ok bool) {
	if e.asleep == 0 || e.acked[0]+Window > snapshot || e.view != (View{}) || e.pin != nil || e.once || e.muted || e.slot >= math.MaxUint16 {
		return 0, false
	}
	source, slot := e.Source, uint16(e.slot)
	e.wake(snapshot)
	e.sender.park(e)
	source.rested = source.stepped.views[schema.All].changed
	if len(source.sleepers) == 0 {
		source.sleepers = nil
	}
	return slot, true
}

// Unpark returns an entry, asleep, in place of one that was parked.
func (s *Sender) Unpark(source *Source, slot uint16) *Entry {
	const longAgo = 1
	e := s.unpark(uint32(slot),
		Entry{shown: longAgo, first: longAgo, since: longAgo, acked: latest{source.rested, source.rested}, sender: s},
		offer{Source: source, size: s.guess(source.Shape).wholeSize})
	e.sleep()
	return e
}

// Sleepers returns how many entries have nothing of the source left to send.
func (s *Source) Sleepers() int { return len(s.sleepers) }
