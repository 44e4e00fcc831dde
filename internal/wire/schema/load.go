package schema

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// A Fault is a value that its field cannot carry.
type Fault struct {
	Field *Field
	Cut   bool // the row has only its start, or a mended copy; the value is untouched
	Err   error
}

func (f *Fault) Error() string { return f.Field.Path + ": " + f.Err.Error() }
func (f *Fault) Unwrap() error { return f.Err }

// A loader reads Go memory into a row.
type loader struct {
	exact  bool
	faults []*Fault
}

// Load sets r from the struct at p, and mends the struct's numbers so that both
// agree: one is clamped, and NaN or infinity gives way to what r held before. Of a
// text, slice or map that is too long, r takes the start and the struct keeps all. It
// returns all but clamping to a declared range as faults, at most one for each field.
func (b *Binding) Load(r Row, p unsafe.Pointer, exact bool) []*Fault {
	l := loader{exact: exact}
	l.load(b.ops, r, p)
	return l.faults
}

func (l *loader) fault(o *op, cut bool, err error) {
	for _, f := range l.faults {
		if f.Field == o.Field {
			return
		}
	}
	l.faults = append(l.faults, &Fault{o.Field, cut, err})
}

func (l *loader) load(ops []op, r Row, base unsafe.Pointer) {
	for i := 0; i < len(ops); i += 1 + ops[i].alike {
		o := &ops[i]
		p := unsafe.Add(base, o.offset)
		switch o.Kind {
		case Float, Vec2, Vec3:
			l.loadFloats(o, r.Nums[o.num:], p)
		case Quat:
			l.loadQuat(o, r.Nums[o.num:], p)
		case Int, Uint:
			for j := range 1 + o.alike {
				r.Nums[o.num+j] = o.clampInt(o.itemAt(p, j))
			}
		case Bool, Trigger:
			r.Nums[o.num] = o.getInt(p)
		case String:
			l.loadString(o, &r.Texts[o.text], *(*string)(p))
		case Bytes:
			l.loadBytes(o, &r.Texts[o.text], *(*[]byte)(p))
		case Token:
			l.loadToken(o, &r.Texts[o.text], p)
		case Map:
			l.loadMap(o, r, p)
		default:
			l.loadItems(o, r, p)
		}
	}
}

func (l *loader) loadFloats(o *op, lanes []int64, p unsafe.Pointer) {
	s := o.scale(l.exact)
	for i := range o.Kind.floats() * (1 + o.alike) {
		v := getFloat(p, i, s.narrow)
		if !(v >= s.min && v <= s.max) {
			v = l.mendFloat(o, v, s.value(lanes[i]))
			setFloat(p, i, s.narrow, v)
		}
		lanes[i] = s.lane(v)
	}
}

func (l *loader) mendFloat(o *op, v, before float64) float64 {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		l.fault(o, false, fmt.Errorf("%v is not a finite number", v))
		return before
	}
	s := o.scale(l.exact)
	if v > s.max && math.IsInf(o.Max, 0) || v < s.min && math.IsInf(o.Min, 0) {
		l.fault(o, false, fmt.Errorf("%v is too large for a step of %v", v, o.Step))
	}
	return min(max(v, s.min), s.max)
}

func (l *loader) loadQuat(o *op, lanes []int64, p unsafe.Pointer) {
	s, q := o.scale(l.exact), (*[4]float64)(p)
	switch sum := q[0] + q[1] + q[2] + q[3]; {
	case s.step == 0:
		l.loadFloats(o, lanes, p)
	case math.IsNaN(sum) || math.IsInf(sum, 0):
		l.fault(o, false, fmt.Errorf("%v is not a finite rotation", *q))
		o.storeQuat(p, lanes, false)
	default:
		quantizeQuat(lanes, q, s.perUnit, o.unitSquared)
	}
}

// clampInt brings the integer at p into range, and returns it.
func (o *op) clampInt(p unsafe.Pointer) int64 {
	v := o.getInt(p)
	if v >= o.lo && v <= o.hi {
		return v
	}
	if v < 0 && o.Kind == Uint {
		v = o.hi // it is above 2^63
	}
	v = min(max(v, o.lo), o.hi)
	o.setInt(p, v)
	return v
}

func (l *loader) loadString(o *op, lane *string, s string) {
	if s == *lane {
		return
	}
	if !utf8.ValidString(s) {
		l.fault(o, true, errors.New("the text is not UTF-8, so it is sent with its bad bytes replaced; use []byte for binary data"))
	}
	*lane = o.sendable(s)
	if len(*lane) < len(s) {
		l.cut(o, utf8.RuneCountInString(s), "characters")
	}
}

// sendable returns a string as it is sent.
func (o *op) sendable(s string) string {
	s = strings.ToValidUTF8(s, "\uFFFD")
	if len(s) <= o.Len {
		return s
	}
	n := 0
	for i := range s {
		if n == o.Len {
			return s[:i]
		}
		n++
	}
	return s
}

func (l *loader) cut(o *op, n int, unit string) {
	l.fault(o, true, fmt.Errorf("only the first %d of its %d %s are sent; raise its max to send them all", o.Len, n, unit))
}

func (l *loader) loadBytes(o *op, lane *string, b []byte) {
	if len(b) > o.Len {
		l.cut(o, len(b), "bytes")
		b = b[:o.Len]
	}
	if string(b) != *lane {
		*lane = string(b)
	}
}

func (l *loader) loadToken(o *op, lane *string, p unsafe.Pointer) {
	b, err := o.marshal(p)
	if err == nil && len(b) > o.Len {
		err = fmt.Errorf("its encoding takes %d bytes, above max=%d", len(b), o.Len)
	}
	if err != nil {
		l.fault(o, false, err)
		_ = o.unmarshal(p, *lane) // restore the last value that was sent, so that it does not look changed
	} else if string(b) != *lane {
		*lane = string(b)
	}
}

// marshal encodes the token at p. Its zero value has no bytes.
func (o *op) marshal(p unsafe.Pointer) ([]byte, error) {
	v := o.value(p)
	if v.IsZero() {
		return nil, nil
	}
	return v.Addr().Interface().(marshaler).MarshalBinary()
}

func (l *loader) loadItems(o *op, r Row, p unsafe.Pointer) {
	first, n := o.items(p)
	if n > o.Len {
		l.cut(o, n, "items")
		unsent := Row{make([]int64, o.itemNums), make([]string, o.itemTexts)}
		for i := o.Len; i < n; i++ {
			unsent.Clear()
			l.load(o.item, unsent, o.itemAt(first, i)) // so that its numbers are mended too
		}
		n = o.Len
	}
	for i := range n {
		l.load(o.item, o.itemRow(r, i), o.itemAt(first, i))
	}
	if gone := int(r.Nums[o.num]) - n; gone > 0 {
		rest := o.itemRow(r, n)
		Row{rest.Nums[:gone*o.itemNums], rest.Texts[:gone*o.itemTexts]}.Clear()
	}
	r.Nums[o.num] = int64(n)
}
