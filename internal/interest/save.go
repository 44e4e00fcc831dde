package interest

import "slices"

// Range returns the limit on sight, or 0.
func (m *Map) Range() float64 { return m.reach }

// Index returns the viewer's bit in what SeenBy returns.
func (v *Viewer) Index() int { return v.index }

// SeenBy returns a bit for each viewer that has the subject.
func (s *Subject) SeenBy() []uint64 { return slices.Clone(s.seenBy) }

// Reshow gives a viewer a subject that it had before its room was restored, if the
// bit of its earlier index is set. Some are never shown anew, but may be kept.
func (m *Map) Reshow(v *Viewer, index int, s *Subject, seenBy []uint64) {
	if i := uint(index); i/64 < uint(len(seenBy)) && seenBy[i/64]&(1<<(i%64)) != 0 && !v.Has(s) {
		v.add(s, m.view(v, s), m.Frame)
	}
}
