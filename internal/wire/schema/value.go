package schema

import (
	"bytes"
	"math"
	"slices"
	"unsafe"
)

// New returns a new zero struct.
func (b *Binding) New() unsafe.Pointer { return b.goType.new() }

// Assign does what *dst = *src does.
func (b *Binding) Assign(dst, src unsafe.Pointer) { b.goType.at(dst).Set(b.goType.at(src)) }

// Shared reports whether a plain copy of the struct needs Unshare.
func (b *Binding) Shared() bool { return len(b.shared) > 0 }

// sharedOf returns the ops whose memory a plain copy shares with its original.
func sharedOf(ops []op) (shared []*op) {
	for i := range ops {
		if o := &ops[i]; o.Kind == Bytes || o.Kind == Token || o.Kind > Array {
			shared = append(shared, o)
		}
	}
	return shared
}

// Unshare gives the struct at p its own copy of every slice, map, pointer and token
// that is sent.
func (b *Binding) Unshare(p unsafe.Pointer) { unshare(b.shared, p) }

func unshare(ops []*op, base unsafe.Pointer) {
	for _, o := range ops {
		p := unsafe.Add(base, o.offset)
		switch o.Kind {
		case Bytes:
			*(*[]byte)(p) = slices.Clone(*(*[]byte)(p))
		case Token:
			if data, err := o.marshal(p); err == nil { // else Load reports it
				_ = o.unmarshal(p, string(data))
			}
		case Map:
			o.unshareMap(p)
		case Slice, Optional:
			old, n := o.items(p)
			first := o.makeItems(p, n)
			o.copyItems(first, old, n)
			for j := range n {
				unshare(o.shared, o.itemAt(first, j))
			}
		}
	}
}

// CopyTriggers copies the triggers that are not for the audience from the
// struct at src to that at dst.
func (b *Binding) CopyTriggers(dst, src unsafe.Pointer, to Audience) {
	for i := range b.ops {
		if o := &b.ops[i]; o.Kind == Trigger && o.Audience(false) > to {
			o.setInt(unsafe.Add(dst, o.offset), o.getInt(unsafe.Add(src, o.offset)))
		}
	}
}

// Equal reports whether two structs agree in every field that is sent.
func (b *Binding) Equal(p, q unsafe.Pointer) bool { return equal(b.ops, p, q) }

func equal(ops []op, p, q unsafe.Pointer) bool {
	for i := range ops {
		if o := &ops[i]; !o.equal(unsafe.Add(p, o.offset), unsafe.Add(q, o.offset)) {
			return false
		}
	}
	return true
}

func (o *op) equal(p, q unsafe.Pointer) bool {
	switch o.Kind {
	case Bool, Int, Uint, Trigger:
		return o.getInt(p) == o.getInt(q)
	case String:
		return *(*string)(p) == *(*string)(q)
	case Bytes:
		return bytes.Equal(*(*[]byte)(p), *(*[]byte)(q))
	case Token:
		a, _ := o.marshal(p) // Load reports errors
		b, _ := o.marshal(q)
		return bytes.Equal(a, b)
	case Map:
		return o.equalMaps(p, q)
	case Slice, Optional:
		a, n := o.items(p)
		b, m := o.items(q)
		for j := 0; j < n && n == m; j++ {
			if !equal(o.item, o.itemAt(a, j), o.itemAt(b, j)) {
				return false
			}
		}
		return n == m
	}
	for j := range o.Kind.floats() {
		if a, b := getFloat(p, j, o.Bits == 32), getFloat(q, j, o.Bits == 32); a != b && !(math.IsNaN(a) && math.IsNaN(b)) {
			return false
		}
	}
	return true
}
