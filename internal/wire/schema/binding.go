package schema

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// A Binding moves values between the rows of a type and the memory of a Go
// struct. Fields are matched by name: one that the struct lacks is dropped on
// the way in and zero on the way out.
type Binding struct {
	goType    memoryType
	ops       []op
	shared    []*op // see sharedOf
	settling  settling
	pose      []channel
	floats    int // how many floats a pose has
	allFloats int // and how many the struct has
	place     placement
	spares    *spareRows
}

// An op handles one leaf, slice, map or pointer. Structs and arrays are flattened.
type op struct {
	*Field           // the field as the row has it
	Kind        Kind // the field's, at hand
	offset      uintptr
	width       uintptr // the bytes of a number in memory, or of one item
	num, text   int
	alike       int // how many of the ops that follow are the rest of its array of numbers
	lo, hi      int64
	scales      [2]scale // stepped, exact
	unitSquared int64
	goType      memoryType
	contents
}

// contents says what is in a slice, map or pointer.
type contents struct {
	item                []op  // for one item
	shared              []*op // see sharedOf
	itemType            memoryType
	itemNums, itemTexts int

	// Only a map has these.
	key    *op
	slots  *slots
	copies *spareCopies
}

// Bind returns the binding between the rows of wire and the Go type that local
// describes. The two may be the same.
func Bind(wire, local *Field) (*Binding, error) {
	ops, err := bind(make([]op, 0, min(wire.ops(), local.ops())), wire, local, 0, 0, 0)
	if err != nil {
		return nil, err
	}
	b := &Binding{goType: newMemoryType(local.goType), ops: ops, spares: newSpareRows(wire, 0)}
	b.shared, b.settling = sharedOf(ops), newSettling(ops)
	b.findPose()
	return b, nil
}

// A KindError is the error for a field that two builds have as different kinds.
type KindError struct{ Local, Wire string }

func (e *KindError) Error() string {
	return fmt.Sprintf("it is %s here and %s on the server; rebuild this client", e.Local, e.Wire)
}

func bind(ops []op, wire, local *Field, offset uintptr, num, text int) (_ []op, err error) {
	if wire.Kind != local.Kind || wire.Bits != local.Bits {
		return nil, at(local.Path, &KindError{local.kindName(), wire.kindName()})
	}
	switch wire.Kind {
	case Struct:
		for _, member := range wire.Fields {
			if i := slices.IndexFunc(local.Fields, func(f *Field) bool { return f.Name == member.Name }); i >= 0 {
				ops, err = bind(ops, member, local.Fields[i], offset+local.Fields[i].offset, num, text)
				if err != nil {
					return nil, err
				}
			}
			nums, texts := member.size()
			num, text = num+nums, text+texts
		}
		return ops, nil
	case Array:
		nums, texts := wire.Fields[0].size()
		first, item := len(ops), wire.Fields[0].Kind
		for i := 0; i < min(wire.Len, local.Len) && err == nil; i++ {
			itemOffset := offset + uintptr(i)*local.goType.Elem().Size()
			ops, err = bind(ops, wire.Fields[0], local.Fields[0], itemOffset, num+i*nums, text+i*texts)
		}
		if len(ops) > first && (item.integer() || item == Float || item == Vec2 || item == Vec3) {
			ops[first].alike = len(ops) - first - 1
		}
		return ops, err
	}
	o := op{Field: wire, Kind: wire.Kind, goType: newMemoryType(local.goType), offset: offset, width: local.goType.Size(), num: num, text: text}
	switch {
	case wire.Kind.integer():
		o.lo, o.hi = wire.intRange()
	case wire.Kind.floats() > 0:
		o.scales = [2]scale{newScale(wire, false), newScale(wire, true)}
		if wire.Kind == Quat && wire.Step != 0 {
			o.unitSquared = unitSquared(wire.Step)
		}
	case wire.Kind > Array:
		o.width, o.itemType = local.goType.Elem().Size(), newMemoryType(local.goType.Elem())
		o.itemNums, o.itemTexts = wire.Fields[0].size()
		o.item, err = bind(nil, wire.Fields[0], local.Fields[0], 0, 0, 0)
		o.shared = sharedOf(o.item)
	}
	if wire.Kind == Map && err == nil {
		var keys []op
		keys, err = bind(nil, wire.Key(), local.Key(), 0, 0, 0)
		if err == nil {
			o.key, o.slots, o.copies = &keys[0], new(newSlots(wire, num, text)), new(spareCopies)
		}
	}
	return append(ops, o), err
}

// ops returns the most ops that f takes.
func (f *Field) ops() (n int) {
	switch f.Kind {
	case Struct:
		for _, member := range f.Fields {
			n += member.ops()
		}
		return n
	case Array:
		return f.Len * f.Fields[0].ops()
	}
	return 1
}

func (f *Field) kindName() string {
	if f.Kind == Float || f.Kind.integer() {
		return fmt.Sprintf("a %d-bit %v", f.Bits, f.Kind)
	}
	return "a " + f.Kind.String()
}

func (o *op) scale(exact bool) *scale {
	if exact {
		return &o.scales[1]
	}
	return &o.scales[0]
}

// value returns the field at p as a reflect.Value that can be set.
func (o *op) value(p unsafe.Pointer) reflect.Value { return o.goType.at(p) }

// A memoryType is a Go type whose values are found by their address.
type memoryType struct {
	reflect.Type
	pointer any // a nil pointer to it
}

func newMemoryType(t reflect.Type) memoryType {
	return memoryType{t, reflect.NewAt(t, nil).Interface()}
}

// at is reflect.NewAt(t, p).Elem(), without its search for the type of the pointer.
func (t *memoryType) at(p unsafe.Pointer) reflect.Value {
	pointer := t.pointer
	(*interfaceHeader)(unsafe.Pointer(&pointer)).data = p
	return reflect.ValueOf(pointer).Elem()
}

// new returns a new zero value.
func (t *memoryType) new() unsafe.Pointer { return reflect.New(t.Type).UnsafePointer() }

// interfaceHeader is the memory of an interface that holds a pointer.
type interfaceHeader struct{ goType, data unsafe.Pointer }

// sliceHeader is the memory of a slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// items returns the first item of the slice or pointer at p, and their number.
func (o *op) items(p unsafe.Pointer) (first unsafe.Pointer, n int) {
	if o.Kind == Slice {
		return (*sliceHeader)(p).data, (*sliceHeader)(p).len
	}
	first = *(*unsafe.Pointer)(p)
	if first != nil {
		n = 1
	}
	return first, n
}

// makeItems points the slice or pointer at p to n new zero items.
func (o *op) makeItems(p unsafe.Pointer, n int) (first unsafe.Pointer) {
	if o.Kind == Slice {
		if n > 0 {
			first = reflect.MakeSlice(o.goType.Type, n, n).UnsafePointer()
		}
		*(*sliceHeader)(p) = sliceHeader{first, n, n}
		return first
	}
	if n > 0 {
		first = o.itemType.new()
	}
	*(*unsafe.Pointer)(p) = first
	return first
}

func (o *op) itemAt(first unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(first, uintptr(i)*o.width)
}

func (o *op) itemRow(r Row, i int) Row { return r.from(o.num+1+i*o.itemNums, o.text+i*o.itemTexts) }

func (o *op) getInt(p unsafe.Pointer) int64 {
	var v uint64
	switch o.width {
	case 1:
		v = uint64(*(*uint8)(p))
	case 2:
		v = uint64(*(*uint16)(p))
	case 4:
		v = uint64(*(*uint32)(p))
	default:
		v = *(*uint64)(p)
	}
	spare := 64 - 8*o.width
	if o.Kind == Int {
		return int64(v<<spare) >> spare
	}
	return int64(v)
}

func (o *op) setInt(p unsafe.Pointer, v int64) {
	switch o.width {
	case 1:
		*(*uint8)(p) = uint8(v)
	case 2:
		*(*uint16)(p) = uint16(v)
	case 4:
		*(*uint32)(p) = uint32(v)
	default:
		*(*int64)(p) = v
	}
}

// getFloat returns float i of the field at p.
func getFloat(p unsafe.Pointer, i int, narrow bool) float64 {
	if narrow {
		return float64(*(*float32)(unsafe.Add(p, 4*i)))
	}
	return *(*float64)(unsafe.Add(p, 8*i))
}

func setFloat(p unsafe.Pointer, i int, narrow bool, v float64) {
	if narrow {
		*(*float32)(unsafe.Add(p, 4*i)) = float32(v)
		return
	}
	*(*float64)(unsafe.Add(p, 8*i)) = v
}
