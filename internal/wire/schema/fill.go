package schema

import "slices"

// FillZeros gives each field that is zero in row its value in from. If earlier is not
// nil, it does so only for the fields which that layout lacks. It reports whether row changed.
func (l *Layout) FillZeros(row, from Row, earlier *Layout) (changed bool) {
	from = l.alignedTo(row, from)
	had := map[string]bool{}
	for i := 0; earlier != nil && i < len(earlier.Groups); i++ {
		if f := earlier.Groups[i].Field; f != nil {
			had[f.Path] = true
		}
	}
	for i := range l.Groups {
		g := &l.Groups[i]
		if g.Field == nil || !g.Same(row, l.Zero) || g.Same(from, l.Zero) || had[g.Field.Path] {
			continue
		}
		if g.Coding == Text {
			row.Texts[g.Lane] = from.Texts[g.Lane]
		} else {
			copy(row.Nums[g.Lane:g.Lane+g.Size], from.Nums[g.Lane:])
		}
		changed = true
	}
	return changed
}

// alignedTo returns a copy of from in which each map has only the keys that it has in row, and
// in the same slots. A map that is empty in row is left whole, since that is its zero.
func (l *Layout) alignedTo(row, from Row) Row {
	from = l.Unpack(from)
	for _, s := range slices.Backward(l.maps) { // a map comes after those in its values
		wanted := map[key]int{} // the slot of each
		for _, e := range s.entries(row) {
			wanted[e.key] = e.slot
		}
		if len(wanted) == 0 {
			continue
		}
		before := from.Clone()
		for slot := range s.field.Len {
			s.at(from, slot).Clear()
		}
		for _, had := range s.entries(before) {
			if slot, ok := wanted[had.key]; ok {
				s.at(from, slot).Set(s.at(before, had.slot))
			}
		}
	}
	return from
}
