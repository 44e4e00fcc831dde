package schema

import (
	"cmp"
	"unsafe"

	"github.com/dunlin-net/dunlin/geom"
)

// Store sets the struct at p from r, whose groups have passed Check. Fields
// that are not for the audience become zero, and local ones stay as they are.
// Slices, maps and pointers get new memory. It fails only if a token refuses its
// bytes, and then leaves that token zero.
func (b *Binding) Store(p unsafe.Pointer, r Row, to Audience, exact bool) error {
	return store(b.ops, p, r, to, exact)
}

// StoreKept is Store from a row that may be packed.
func (b *Binding) StoreKept(p unsafe.Pointer, r Row, to Audience, exact bool) error {
	if b.spares == nil {
		return b.Store(p, r, to, exact)
	}
	whole := r
	defer b.spares.open(&whole).Close()
	return b.Store(p, whole, to, exact)
}

// Hide zeroes the fields of the struct at p that an audience is not sent, apart from
// those inside slices, maps and pointers.
func (b *Binding) Hide(p unsafe.Pointer, to Audience, exact bool) {
	for i := range b.ops {
		if o := &b.ops[i]; o.Audience(exact) > to {
			o.value(unsafe.Add(p, o.offset)).SetZero()
		}
	}
}

func store(ops []op, base unsafe.Pointer, r Row, to Audience, exact bool) (err error) {
	for i := range ops {
		o := &ops[i]
		p := unsafe.Add(base, o.offset)
		if o.Audience(exact) > to {
			o.value(p).SetZero()
			continue
		}
		switch o.Kind {
		case Float, Vec2, Vec3:
			o.storeFloats(p, r.Nums[o.num:], exact)
		case Quat:
			o.storeQuat(p, r.Nums[o.num:], exact)
		case Int, Uint:
			o.setInt(p, min(max(r.Nums[o.num], o.lo), o.hi))
		case Bool, Trigger:
			o.setInt(p, r.Nums[o.num])
		case String:
			*(*string)(p) = r.Texts[o.text]
		case Bytes:
			*(*[]byte)(p) = append([]byte(nil), r.Texts[o.text]...)
		case Token:
			err = cmp.Or(err, at(o.Path, o.unmarshal(p, r.Texts[o.text])))
		case Map:
			err = cmp.Or(err, o.storeMap(p, r, to, exact))
		default:
			n := int(r.Nums[o.num])
			first := o.makeItems(p, n)
			for j := range n {
				err = cmp.Or(err, store(o.item, o.itemAt(first, j), o.itemRow(r, j), to, exact))
			}
		}
	}
	return err
}

func (o *op) storeFloats(p unsafe.Pointer, lanes []int64, exact bool) {
	s := o.scale(exact)
	if s.narrow {
		*(*float32)(p) = float32(s.value(lanes[0]))
		return
	}
	s.values(unsafe.Slice((*float64)(p), o.Kind.floats()), lanes)
}

func (o *op) storeQuat(p unsafe.Pointer, lanes []int64, exact bool) {
	if step := o.scale(exact).step; step != 0 {
		*(*geom.Quat)(p) = quatValue(lanes, step)
		return
	}
	o.storeFloats(p, lanes, exact)
}

func (o *op) unmarshal(p unsafe.Pointer, data string) error {
	v := o.value(p)
	v.SetZero()
	if data == "" {
		return nil
	}
	err := v.Addr().Interface().(marshaler).UnmarshalBinary([]byte(data))
	if err != nil {
		v.SetZero()
	}
	return err
}
