package codec

// A quat is the four parts of a rotation, in steps.
type quat [4]int64

func quatAt(row []int64, i int) *quat { return (*quat)(row[i : i+4 : i+4]) }

func (q *quat) dot(p *quat) int64 { return q[0]*p[0] + q[1]*p[1] + q[2]*p[2] + q[3]*p[3] }

// apart returns the square of the distance between two rotations.
func (q *quat) apart(p *quat) int64 {
	x, y, z, w := q[0]-p[0], q[1]-p[1], q[2]-p[2], q[3]-p[3]
	return x*x + y*y + z*z + w*w
}

// nearer returns q or its negation, which is the same rotation: whichever is nearer to p.
func (q *quat) nearer(p *quat) quat {
	if q.dot(p) < 0 {
		return quat{-q[0], -q[1], -q[2], -q[3]}
	}
	return *q
}

// turn forecasts a rotation along its arc, given its three values, the fifth lane of the
// newest, and the square of its length.
func (f *forecast) turn(q0, q1, q2 *quat, largest, unit int64, b *Baselines) {
	near, before := q0.apart(q1), q1.apart(q2)
	if near > unit || before > unit { // else neither can be nearer to the other's negation
		middle := q1.nearer(q0)
		oldest := q2.nearer(&middle)
		q1, q2 = &middle, &oldest
		near, before = q0.apart(q1), q1.apart(q2)
	}
	var arcs courses
	arcs[short] = b.reaches[short].arc(near << 20 / unit)
	arcs[long] = b.reaches[long].arc(q0.apart(q2) << 20 / unit)
	arcs[earlier] = b.reaches[earlier].arc(before << 20 / unit)
	f.family = rotations + b.far
	f.follow(q0, q1, q2, &arcs, &familyTrusts[f.family])
	f.largest = largest
	if !f.staysLargest() {
		f.leaveOut(f.findLargest())
	}
}

// follow forecasts each part of a rotation.
func (f *forecast) follow(q0, q1, q2 *quat, arcs *courses, trusts *trusts) {
	for i, v := range q0 {
		var h hint
		if step, before := v-q1[i], q1[i]-q2[i]; step|before != 0 {
			miss := step<<8 - arcs[earlier].ahead(q1[i], before)
			v, h = trusts.after(miss).expect(v, miss, arcs[short].ahead(v, step), arcs[long].ahead(v, step+before))
		}
		f.values[i], f.hints[i] = v, h
	}
}

// codedParts lists the parts of a rotation that are sent, by its fifth lane.
var codedParts = [5][3]int{{0, 1, 2}, {1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}}

// staysLargest reports whether the part that was largest is forecast to outweigh the rest. It
// nearly always is, so the processor can go on without waiting for the answer.
func (f *forecast) staysLargest() bool {
	a, b, c := f.coded()
	v := &f.values
	return f.largest != 0 && v[(f.largest-1)&3] > max(v[a], -v[a], v[b], -v[b], v[c], -v[c])
}

// findLargest returns the first of the largest parts, counted from 1, or 0 if all are zero.
func (f *forecast) findLargest() (largest int64) {
	var size uint64
	for i, v := range &f.values {
		if magnitude(v) > size {
			largest, size = int64(i+1), magnitude(v)
		}
	}
	return largest
}

// leaveOut sets which part of a rotation is the largest, and so positive.
func (f *forecast) leaveOut(largest int64) {
	f.largest = largest
	if largest != 0 && f.values[largest-1] < 0 {
		for i := range f.values {
			f.values[i], f.hints[i] = -f.values[i], f.hints[i]^leansDown
		}
	}
}
