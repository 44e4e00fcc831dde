package schema

// Convert returns a whole copy of a row at this layout's precision. The row is of another
// layout of the same type, or of this one.
func (l *Layout) Convert(row Row, from *Layout) Row {
	row = from.Unpack(row)
	switch {
	case l.exact && !from.exact:
		for i := range from.Floats {
			from.Floats[i].makeExact(row)
		}
	case from.exact && !l.exact:
		for i := range l.Floats {
			l.Floats[i].makeStepped(row)
		}
	}
	return row
}

// makeExact takes a stepped group's lanes to its exact ones.
func (g *Group) makeExact(row Row) {
	lanes, exact := row.Nums[g.Lane:g.Lane+g.Size], newScale(g.Field, true)
	if g.Coding != Rotation {
		rescale(lanes, &g.scale, &exact)
		return
	}
	q := quatValue(lanes, g.scale.step)
	copy(lanes, []int64{exact.lane(q.X), exact.lane(q.Y), exact.lane(q.Z), exact.lane(q.W), 0})
}

// makeStepped undoes makeExact.
func (g *Group) makeStepped(row Row) {
	lanes, exact := row.Nums[g.Lane:g.Lane+g.Size], newScale(g.Field, true)
	if g.Coding != Rotation {
		rescale(lanes, &exact, &g.scale)
		return
	}
	var q [4]float64
	exact.values(q[:], lanes)
	quantizeQuat(lanes, &q, g.scale.perUnit, g.unitSquared)
}

func rescale(lanes []int64, from, to *scale) {
	for i, lane := range lanes {
		if lane != 0 { // one that is not in use stays zero, whatever its range
			lanes[i] = to.lane(from.value(lane))
		}
	}
}
