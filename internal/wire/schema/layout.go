package schema

import (
	"errors"
	"math"
	"slices"
	"unicode/utf8"
)

// A Coding says how a group of lanes changes, and so how it is best sent.
type Coding uint8

// The codings.
const (
	Discrete Coding = iota // one number that jumps
	Moving                 // up to three floats
	Rotation               // a stepped quaternion
	Text                   // one text lane
)

// A Group is a few lanes that are coded together.
type Group struct {
	Coding Coding
	To     Audience
	Lane   int // its first lane, among the numbers or among the texts
	Size   int
	Field  *Field // nil for a counter

	lo, hi      int64
	scale       scale
	unitSquared int64
}

// A Layout lists the lanes of a type, at one precision. The stepped and the
// exact layout of a type have rows of the same size.
type Layout struct {
	Groups  []Group
	Floats  []Group // those of Groups that are Moving or a Rotation
	Latches []Span  // the fields tagged latch; a slice, map or pointer is one
	Zero    Row     // must not be changed

	nums, texts int
	exact       bool
	maps        []slots
	counters    int
	spares      *spareRows
}

// NewLayout returns the layout of f, followed by some counters: lanes for the
// caller's own use, which everyone is sent. An exact layout ignores steps.
func NewLayout(f *Field, counters int, exact bool) *Layout {
	l := &Layout{exact: exact, counters: counters, spares: newSpareRows(f, counters)}
	l.Groups = make([]Group, 0, f.Lanes()+counters)
	l.add(f)
	for range counters {
		l.addNumbers(Group{Size: 1, lo: math.MinInt64, hi: math.MaxInt64})
	}
	l.Zero = l.NewRow()
	return l
}

func (l *Layout) add(f *Field) {
	if f.Flags&Latch != 0 && (len(l.Latches) == 0 || !l.Latches[len(l.Latches)-1].holds(l.nums, l.texts)) {
		nums, texts := f.size()
		l.Latches = append(l.Latches, Span{l.nums, l.nums + nums, l.texts, l.texts + texts})
	}
	g := Group{To: f.Audience(l.exact), Size: 1, Field: f}
	switch f.Kind {
	case Struct:
		for _, member := range f.Fields {
			l.add(member)
		}
	case Array, Slice, Optional:
		if f.Kind != Array {
			g.hi = int64(f.Len)
			l.addNumbers(g)
		}
		for range f.Len {
			l.add(f.Fields[0])
		}
	case Map:
		s := newSlots(f, l.nums, l.texts)
		g.hi = 1
		for range f.Len {
			l.addNumbers(g)
			l.add(f.Key())
			l.add(f.Fields[0])
		}
		l.maps = append(l.maps, s)
	case String, Bytes, Token:
		g.Coding, g.Lane = Text, l.texts
		l.Groups = append(l.Groups, g)
		l.texts++
	case Float, Vec2, Vec3, Quat:
		l.addFloats(g)
	case Int, Uint:
		g.lo, g.hi = f.intRange()
		l.addNumbers(g)
	case Trigger:
		g.hi = math.MaxUint32
		l.addNumbers(g)
	default:
		g.hi = 1
		l.addNumbers(g)
	}
}

func (l *Layout) addFloats(g Group) {
	f := g.Field
	g.Coding, g.Size, g.scale = Moving, min(f.Kind.floats(), 3), newScale(f, l.exact)
	g.lo, g.hi = g.scale.lane(g.scale.min), g.scale.lane(g.scale.max)
	if f.Kind == Quat && g.scale.step != 0 {
		g.Coding, g.Size, g.unitSquared = Rotation, quatLanes, unitSquared(f.Step)
		g.hi = g.scale.lane(1) + 1
		g.lo = -g.hi
	}
	l.addNumbers(g)
	if f.Kind == Quat && g.Coding == Moving {
		g.Size = 1
		l.addNumbers(g)
		l.nums++ // the lane that only a stepped rotation uses
	}
}

func (l *Layout) addNumbers(g Group) {
	g.Lane = l.nums
	l.nums += g.Size
	l.Groups = append(l.Groups, g)
	if g.Coding != Discrete {
		l.Floats = append(l.Floats, g)
	}
}

// Same reports whether two rows agree in the group.
func (g *Group) Same(a, b Row) bool {
	if g.Coding == Text {
		return a.Texts[g.Lane] == b.Texts[g.Lane]
	}
	return slices.Equal(a.Nums[g.Lane:g.Lane+g.Size], b.Nums[g.Lane:g.Lane+g.Size])
}

// MaxText returns the most bytes in a text group.
func (g *Group) MaxText() int {
	if g.Field.Kind == String {
		return min(g.Field.Len*utf8.UTFMax, MaxBytes)
	}
	return g.Field.Len
}

// Range returns the difference between the group's greatest and least lane.
func (g *Group) Range() uint64 { return uint64(max(g.hi, 0) - min(g.lo, 0)) }

// Check reports whether the group holds, in r, something that its field
// cannot: a number out of range, NaN, or text that is too long or not UTF-8.
func (g *Group) Check(r Row) error {
	if g.Coding == Text {
		s := r.Texts[g.Lane]
		n, valid := len(s), true
		if g.Field.Kind == String {
			n, valid = utf8.RuneCountInString(s), utf8.ValidString(s)
		}
		if n > g.Field.Len || !valid {
			return at(g.Field.Path, errors.New("the text is too long or not UTF-8"))
		}
		return nil
	}
	if g.Coding == Rotation && uint64(r.Nums[g.Lane+quatLanes-1]) > 4 {
		return at(g.Field.Path, errors.New("the rotation's largest part is none of its four"))
	}
	for _, v := range r.Nums[g.Lane : g.Lane+g.Size] {
		if (v < g.lo || v > g.hi) && v != 0 {
			return at(g.Field.Path, errors.New("the value is out of range, or not a number"))
		}
	}
	return nil
}

// Check checks each group of a row, and the keys of its maps.
func (l *Layout) Check(r Row) error {
	for i := range l.Groups {
		if err := l.Groups[i].Check(r); err != nil {
			return err
		}
	}
	return l.CheckKeys(r, l.Zero)
}

// Compare reports whether two rows of an exact layout are the same in the
// fields for an audience. If they differ by more than rounding, or the slots of
// their maps' entries, it returns the first field that does.
func (l *Layout) Compare(a, b Row, to Audience) (same bool, diverged *Field) {
	defer l.Open(&a, &b).Close()
	same, diverged = l.compareLanes(a, b, nil, to)
	if diverged != nil && len(l.maps) > 0 {
		_, diverged = l.compareLanes(l.sorted(a), l.sorted(b), nil, to)
	}
	return same, diverged
}

// CompareChanges returns the first field that differs between a and b by more than
// rounding, among those in which a has changed since an earlier row.
func (l *Layout) CompareChanges(a, b, since Row, to Audience) *Field {
	defer l.Open(&a, &b, &since).Close()
	if len(l.maps) > 0 {
		a, b, since = l.sorted(a), l.sorted(b), l.sorted(since)
	}
	_, diverged := l.compareLanes(a, b, &since, to)
	return diverged
}

func (l *Layout) compareLanes(a, b Row, since *Row, to Audience) (same bool, diverged *Field) {
	same = true
	for i := range l.Groups {
		g := &l.Groups[i]
		if g.Field == nil || g.To > to || g.Same(a, b) || since != nil && g.Same(a, *since) {
			continue
		}
		same = false
		for lane := g.Lane; lane < g.Lane+g.Size; lane++ {
			if g.Coding != Moving || !g.scale.near(a.Nums[lane], b.Nums[lane]) {
				return false, g.Field
			}
		}
	}
	return same, nil
}

// SameButFloats reports whether two rows are the same in every field that is not made of floats.
func (l *Layout) SameButFloats(a, b Row) bool {
	defer l.Open(&a, &b).Close()
	for i := range l.Groups {
		if g := &l.Groups[i]; g.Coding != Moving && g.Coding != Rotation && !g.Same(a, b) {
			return false
		}
	}
	return true
}
