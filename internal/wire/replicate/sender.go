package replicate

import "github.com/dunlin-net/dunlin/internal/wire/link"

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
	// Pace spaces out the snapshots that hold what the receiver predicts.
	Pace Pace

	slots
	backlog backlog

	newestAck     uint64
	arrived       frontier    // the end of that packet
	heard         recent      // the snapshots of acknowledged packets
	snapshot      uint64      // the newest that has been written
	relied        uint64      // the first packet that the one being written may rely on
	chain         snapshotSet // the snapshots that were sent wholly within the chain
	chainSnapshot uint64
	guesses       []guess // by shape
	streaming     []streamedRecord
	still         bool     // the receiver has all that it predicts, as it is in this snapshot
	plan          []choice // what is left to write of this snapshot
	resolved      bool     // the plan has its records

	// Awaited is the number of entities, as of the last plan, that the
	// receiver has yet to acknowledge for the first time.
	Awaited int

	// These are large, and come last so that the rest lies together.
	lists   slotLog
	packets [link.History]sentPacket
}

// Show starts sending an entity, from the coming snapshot. It returns nil if the
// receiver has no slot left.
func (s *Sender) Show(source *Source, v View, snapshot uint64) *Entry {
	slot, ok := s.take(snapshot)
	if !ok {
		return nil
	}
	source.History(v) // workers must find it made
	e := s.fill(slot, Entry{shown: snapshot, since: snapshot, sender: s}, offer{Source: source, view: v})
	e.wake(snapshot)
	return e
}

// Close lets go of every source.
func (s *Sender) Close() {
	for e := range s.all() {
		if e.asleep != 0 {
			e.wake(e.acked[0])
		}
	}
}
