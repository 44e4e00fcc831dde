package interest

import "github.com/dunlin-net/dunlin/internal/wire/replicate"

// Range returns the limit on sight, or 0.
func (m *Map) Range() float64 { return m.Rules.reach }

// Index returns the viewer's bit in what SeenBy returns.
func (v *watchlist) Index() int { return v.index }

// SeenBy returns a bit for each viewer that has the subject.
func (s *Subject) SeenBy() []uint64 { return s.seenBy.expand() }

// Show gives a viewer a subject that it had before the room was restored. Frozen entities
// need this, since some are never shown afresh. It returns nil if there is no slot.
func (m *Map) Show(v *Viewer, s *Subject) *replicate.Entry {
	if !v.Has(s) {
		m.add(v, s)
	}
	if !v.Has(s) {
		return nil
	}
	return v.watch(s).entry
}
