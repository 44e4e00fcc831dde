package schema

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"unicode/utf8"
	"unsafe"
)

// Flatten appends the value at p to dst, exactly, in a form that another language
// can read in place. Each number takes a word. A slice or pointer is a count and its
// items, and a map a count and then each key with its value, in order.
// A string is a length and then that many bytes of UTF-8, padded to whole words,
// and a byte slice is the same.
func (b *Binding) Flatten(dst []uint64, p unsafe.Pointer) []uint64 { return flatten(dst, b.ops, p) }

func flatten(dst []uint64, ops []op, base unsafe.Pointer) []uint64 {
	for i := range ops {
		o := &ops[i]
		p := unsafe.Add(base, o.offset)
		switch o.Kind {
		case Bool, Int, Uint, Trigger:
			dst = append(dst, uint64(o.getInt(p)))
		case String:
			dst = FlattenString(dst, *(*string)(p))
		case Bytes:
			dst = flattenBytes(dst, *(*[]byte)(p))
		case Token:
			data, _ := o.marshal(p) // Load reports errors
			dst = flattenBytes(dst, data)
		case Map:
			dst = o.flattenMap(dst, p)
		case Slice, Optional:
			first, n := o.items(p)
			dst = append(dst, uint64(n))
			for j := range n {
				dst = flatten(dst, o.item, o.itemAt(first, j))
			}
		case Float:
			dst = append(dst, math.Float64bits(getFloat(p, 0, o.Bits == 32)))
		case Vec2:
			v := (*[2]uint64)(p)
			dst = append(dst, v[0], v[1])
		case Vec3:
			v := (*[3]uint64)(p)
			dst = append(dst, v[0], v[1], v[2])
		case Quat:
			v := (*[4]uint64)(p)
			dst = append(dst, v[0], v[1], v[2], v[3])
		}
	}
	return dst
}

// FlattenString appends a string as Flatten does.
func FlattenString(dst []uint64, s string) []uint64 {
	start, end := len(dst), len(dst)+1+(len(s)+7)/8
	if end > cap(dst) {
		dst = slices.Grow(dst, end-start)
	}
	dst = dst[:end]
	dst[end-1] = 0 // the padding
	dst[start] = uint64(len(s))
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&dst[start])), 8+len(s))[8:], s)
	return dst
}

func flattenBytes(dst []uint64, data []byte) []uint64 {
	return FlattenString(dst, unsafe.String(unsafe.SliceData(data), len(data)))
}

// A Flat reads words in the form that Flatten writes. Once it has failed, it gives zeros.
type Flat struct {
	Words []uint64 // those that are left
	Err   error    // the first failure
}

// What can be wrong with words.
var (
	errFewWords  = errors.New("the words end before all their values have been read")
	errManyWords = errors.New("words are left after the last value")
	errNotUTF8   = errors.New("a string is not valid UTF-8")
	errTooWide   = errors.New("the number does not fit its type")
)

// Fail makes f fail, unless it has.
func (f *Flat) Fail(err error) { f.Words, f.Err = nil, cmp.Or(f.Err, err) }

// End returns the first failure. Words that are left count as one.
func (f *Flat) End() error {
	if len(f.Words) > 0 {
		f.Fail(errManyWords)
	}
	return f.Err
}

// Rest reads all the words that are left.
func (f *Flat) Rest() (words []uint64) {
	words, f.Words = f.Words, nil
	return words
}

// Word reads an integer.
func (f *Flat) Word() uint64 {
	if len(f.Words) == 0 {
		f.Fail(errFewWords)
		return 0
	}
	word := f.Words[0]
	f.Words = f.Words[1:]
	return word
}

// Float reads a float.
func (f *Flat) Float() float64 { return math.Float64frombits(f.Word()) }

// Bytes reads a byte slice, which shares the words' memory.
func (f *Flat) Bytes() []byte {
	n := f.Word()
	if n > 8*uint64(len(f.Words)) {
		f.Fail(errFewWords)
		return nil
	}
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(f.Words))), n)
	f.Words = f.Words[(n+7)/8:]
	return data
}

// Text reads a string.
func (f *Flat) Text() string { return string(f.utf8()) }

func (f *Flat) utf8() []byte {
	data := f.Bytes()
	if !utf8.Valid(data) {
		f.Fail(errNotUTF8)
		return nil
	}
	return data
}

// Unflatten sets the value at p from words. Local fields stay as they are. If the words are
// not exactly one value of the type, it fails and changes nothing. It also fails if a token
// refuses its bytes, and then leaves that token zero.
func (b *Binding) Unflatten(p unsafe.Pointer, words []uint64) error {
	trial := Flat{Words: words}
	trial.check(b.ops)
	if err := trial.End(); err != nil {
		return err
	}
	return unflatten(b.ops, p, &Flat{Words: words})
}

// maxEmptyItems bounds a slice whose items take no words, as the words bound any other.
const maxEmptyItems = 1 << 16

// check reads one value, and fails if unflatten could not store it.
func (f *Flat) check(ops []op) {
	for i := range ops {
		switch o := &ops[i]; o.Kind {
		case Bool, Int, Uint, Trigger:
			var stored uint64
			word := int64(f.Word())
			o.setInt(unsafe.Pointer(&stored), word)
			if o.getInt(unsafe.Pointer(&stored)) != word || o.Kind == Bool && word > 1 {
				f.Fail(at(o.Path, errTooWide))
			}
		case String:
			f.utf8()
		case Bytes, Token:
			f.Bytes()
		case Map:
			for n := f.Word(); n > 0 && f.Err == nil; n-- {
				f.check([]op{*o.key})
				f.check(o.item)
			}
		case Slice, Optional:
			n := f.Word()
			if o.Kind == Optional && n > 1 || len(o.item) == 0 && n > maxEmptyItems {
				f.Fail(at(o.Path, errTooWide))
			}
			for ; n > 0 && len(o.item) > 0 && f.Err == nil; n-- {
				f.check(o.item)
			}
		default:
			for range o.Kind.floats() {
				f.Word()
			}
		}
	}
}

func unflatten(ops []op, base unsafe.Pointer, f *Flat) (err error) {
	for i := range ops {
		o := &ops[i]
		p := unsafe.Add(base, o.offset)
		switch o.Kind {
		case Bool, Int, Uint, Trigger:
			o.setInt(p, int64(f.Word()))
		case String:
			*(*string)(p) = f.Text()
		case Bytes:
			*(*[]byte)(p) = append([]byte(nil), f.Bytes()...)
		case Token:
			err = cmp.Or(err, at(o.Path, o.unmarshal(p, string(f.Bytes()))))
		case Map:
			err = cmp.Or(err, o.unflattenMap(p, f))
		case Slice, Optional:
			n := int(f.Word())
			first := o.makeItems(p, n)
			for j := range n {
				err = cmp.Or(err, unflatten(o.item, o.itemAt(first, j), f))
			}
		default:
			for j := range o.Kind.floats() {
				setFloat(p, j, o.Bits == 32, f.Float())
			}
		}
	}
	return err
}
