package schema

import (
	"math"
	"unsafe"

	"github.com/dunlin-net/dunlin/geom"
)

// A Pose holds the floats of a struct that are interpolated: all but those
// tagged snap and those in slices or behind pointers. A pose also serves as
// the offset between two others.
type Pose []float64

// A channel is one field of a pose. It repeats what each frame needs of that field.
type channel struct {
	*op
	at, floats int

	audience              Audience // to which it is sent stepped
	isQuat, isAngle, is32 bool
	least, most           float64
}

func newChannel(o *op, at int) channel {
	c := channel{
		op: o, at: at, floats: o.Kind.floats(), audience: o.Audience(false),
		isQuat: o.Kind == Quat, isAngle: o.Flags&Angle != 0, is32: o.Bits == 32, least: o.Min, most: o.Max,
	}
	if o.Flags&InWorld != 0 { // a child's position is not in the world, so only Confine can tell
		c.least, c.most = math.Inf(-1), math.Inf(1)
	}
	return c
}

// A placement says which fields place a struct in space.
type placement struct{ pos, rot *op }

func (b *Binding) findPose() {
	b.allFloats = countFloats(b.ops)
	for i := range b.ops {
		o := &b.ops[i]
		if n := o.Kind.floats(); n > 0 && o.Flags&Snap == 0 {
			b.pose = append(b.pose, newChannel(o, b.floats))
			b.floats += n
		}
		first := b.place.pos
		switch o.Kind {
		case Vec2, Vec3:
			if first == nil || o.Flags&^first.Flags&Position != 0 {
				b.place.pos = o
			}
		case Quat:
			if b.place.rot == nil || o.Flags&^b.place.rot.Flags&Orientation != 0 {
				b.place.rot = o
			}
		}
	}
}

// PoseHasAllFloats reports whether the struct has no float that is not in its pose.
func (b *Binding) PoseHasAllFloats() bool { return b.floats == b.allFloats }

// countFloats counts the floats of some ops, with one item of each slice, map and pointer.
func countFloats(ops []op) (n int) {
	for i := range ops {
		n += ops[i].Kind.floats() + countFloats(ops[i].item)
	}
	return n
}

// Placed reports whether the struct has a position.
func (b *Binding) Placed() bool { return b.place.pos != nil }

// Turned reports whether the struct has a rotation.
func (b *Binding) Turned() bool { return b.place.rot != nil }

// Posed reports whether the struct has a position or a rotation.
func (b *Binding) Posed() bool { return b.place != placement{} }

// Place returns the position and the rotation of the struct at p.
func (b *Binding) Place(p unsafe.Pointer) (t geom.Transform) {
	if o := b.place.pos; o != nil {
		copy((*[3]float64)(unsafe.Pointer(&t.Pos))[:], o.floatsAt(p))
	}
	if o := b.place.rot; o != nil {
		t.Rot = *(*geom.Quat)(unsafe.Add(p, o.offset))
	}
	return t
}

// SetPlace sets what Place returns, as far as the struct has fields for it.
func (b *Binding) SetPlace(p unsafe.Pointer, t geom.Transform) {
	if o := b.place.pos; o != nil {
		copy(o.floatsAt(p), []float64{t.Pos.X, t.Pos.Y, t.Pos.Z})
	}
	if o := b.place.rot; o != nil {
		*(*geom.Quat)(unsafe.Add(p, o.offset)) = t.Rot
	}
}

// Confined reports whether the struct's position has a range in the world.
func (b *Binding) Confined() bool { return b.place.pos != nil && b.place.pos.Flags&InWorld != 0 }

// Holds reports whether the range of a Confined position holds all of another struct's.
func (b *Binding) Holds(other *Binding) bool {
	return other.Confined() && b.place.pos.Min <= other.place.pos.Min && b.place.pos.Max >= other.place.pos.Max
}

// Nearest returns the nearest point in the range of a Confined position. It leaves
// NaN and infinity for Load to report.
func (b *Binding) Nearest(at geom.Vec3) geom.Vec3 {
	o := b.place.pos
	parts := (*[3]float64)(unsafe.Pointer(&at))[:o.Kind.floats()]
	for i, v := range parts {
		if !math.IsInf(v, 0) {
			parts[i] = clamp(v, o.Min, o.Max)
		}
	}
	return at
}

// Confine brings the position of the struct at p into its range, if it has one and
// the audience is sent it. It suits only an entity without a parent.
func (b *Binding) Confine(p unsafe.Pointer, to Audience) {
	if b.Confined() && b.place.pos.To <= to {
		pose := b.Place(p)
		pose.Pos = b.Nearest(pose.Pos)
		b.SetPlace(p, pose)
	}
}

func (o *op) floatsAt(base unsafe.Pointer) []float64 {
	return unsafe.Slice((*float64)(unsafe.Add(base, o.offset)), o.Kind.floats())
}

// PoseLen returns how many floats a pose has.
func (b *Binding) PoseLen() int { return b.floats }

// NewPose returns a zero pose, which as an offset changes nothing.
func (b *Binding) NewPose() Pose { return make(Pose, b.floats) }

// ReadPose sets dst from the struct at p.
func (b *Binding) ReadPose(dst Pose, p unsafe.Pointer) {
	for k := range b.pose {
		c := &b.pose[k]
		for i := range c.floats {
			dst[c.at+i] = getFloat(unsafe.Add(p, c.offset), i, c.is32)
		}
	}
}

// RowPose sets dst from a row.
func (b *Binding) RowPose(dst Pose, r Row, exact bool) {
	if b.spares.packed(r) {
		b.packedPose(dst, r, exact)
		return
	}
	lanesPose(dst, b.pose, r.Nums, 0, exact)
}

// packedPose unpacks only the lanes of the pose, since it runs in every frame.
func (b *Binding) packedPose(dst Pose, r Row, exact bool) {
	var lanes [quatLanes]int64
	for k := range b.pose {
		first := b.pose[k].num
		r.unpackNumbers(lanes[:], first)
		lanesPose(dst, b.pose[k:k+1], lanes[:], first, exact)
	}
}

// lanesPose sets some channels of dst from a row's numbers, which start at the lane first.
func lanesPose(dst Pose, channels []channel, nums []int64, first int, exact bool) {
	for k := range channels {
		c := &channels[k]
		s, lanes := c.scale(exact), nums[c.num-first:]
		if c.isQuat && s.step != 0 {
			*c.quat(dst) = quatValue(lanes, s.step)
			continue
		}
		s.values(dst[c.at:c.at+c.floats], lanes)
	}
}

// WritePose sets the fields of the struct at p that the audience is sent, each
// within its range.
func (b *Binding) WritePose(p unsafe.Pointer, src Pose, to Audience) {
	for k := range b.pose {
		c := &b.pose[k]
		if c.audience > to {
			continue
		}
		field := unsafe.Add(p, c.offset)
		for i, v := range src[c.at : c.at+c.floats] {
			if v < c.least || v > c.most {
				v = c.limit(v)
			}
			setFloat(field, i, c.is32, v)
		}
	}
}

// limit brings into range a value that is out of it.
func (c *channel) limit(v float64) float64 {
	if c.isAngle {
		if turned := v - math.Copysign(2*math.Pi, v-c.Min); turned >= c.Min && turned <= c.Max {
			return turned
		}
	}
	return clamp(v, c.Min, c.Max)
}

func (c *channel) quat(p Pose) *geom.Quat { return (*geom.Quat)(unsafe.Pointer(&p[c.at])) }

// change returns how far float i goes between two poses.
func (c *channel) change(from, to Pose, i int) float64 {
	d := to[i] - from[i]
	if c.isAngle {
		return math.Remainder(d, 2*math.Pi)
	}
	return d
}

// Blend sets dst to the pose that is t of the way between two others. A t
// above 1 extrapolates.
func (b *Binding) Blend(dst, from, to Pose, t float64) {
	for k := range b.pose {
		c := &b.pose[k]
		switch {
		case c.isQuat:
			q := *c.quat(from)
			if end := *c.quat(to); q != end {
				q = q.Slerp(end, t)
			}
			*c.quat(dst) = q
		case c.isAngle:
			for i := c.at; i < c.at+c.floats; i++ {
				dst[i] = from[i] + c.change(from, to, i)*t
			}
		default:
			for i := c.at; i < c.at+c.floats; i++ {
				dst[i] = from[i] + (to[i]-from[i])*t
			}
		}
	}
}

// Offset sets dst to the offset that Shift adds to from to reach to. It is
// zero in the fields that are not for the audience.
func (b *Binding) Offset(dst, from, to Pose, audience Audience) {
	for k := range b.pose {
		c := &b.pose[k]
		switch {
		case c.To > audience, c.isQuat && *c.quat(from) == *c.quat(to):
			clear(dst[c.at : c.at+c.floats])
		case c.isQuat:
			*c.quat(dst) = c.quat(to).Mul(c.quat(from).Inverse())
		default:
			for i := c.at; i < c.at+c.floats; i++ {
				dst[i] = c.change(from, to, i)
			}
		}
	}
}

// Shift adds a share of an offset to p.
func (b *Binding) Shift(p, offset Pose, share float64) {
	for k := range b.pose {
		c := &b.pose[k]
		if !c.isQuat {
			for i := c.at; i < c.at+c.floats; i++ {
				p[i] += offset[i] * share
			}
		} else if turn := *c.quat(offset); turn != (geom.Quat{}) {
			*c.quat(p) = geom.Quat{}.Slerp(turn, share).Mul(*c.quat(p))
		}
	}
}

// Distance returns how far an offset moves the position. Without a position,
// it is the largest change to any float.
func (b *Binding) Distance(offset Pose) (d float64) {
	for k := range b.pose {
		c := &b.pose[k]
		squared := 0.0
		for _, v := range offset[c.at : c.at+c.floats] {
			squared += v * v
		}
		if c.op == b.place.pos {
			return math.Sqrt(squared)
		}
		if !c.isQuat && b.place.pos == nil {
			d = max(d, math.Sqrt(squared))
		}
	}
	return d
}

// PlaceOf returns the position and the rotation in a pose, as far as it has them.
func (b *Binding) PlaceOf(p Pose) (t geom.Transform) {
	for k := range b.pose {
		c := &b.pose[k]
		copy(b.partOf(&t, c), p[c.at:c.at+c.floats])
	}
	return t
}

// PutPlace sets what PlaceOf returns.
func (b *Binding) PutPlace(p Pose, t geom.Transform) {
	for k := range b.pose {
		c := &b.pose[k]
		copy(p[c.at:c.at+c.floats], b.partOf(&t, c))
	}
}

// partOf returns the floats of t that a channel stands for, if any.
func (b *Binding) partOf(t *geom.Transform, c *channel) []float64 {
	switch c.op {
	case b.place.pos:
		return (*[3]float64)(unsafe.Pointer(&t.Pos))[:]
	case b.place.rot:
		return (*[4]float64)(unsafe.Pointer(&t.Rot))[:]
	}
	return nil
}
