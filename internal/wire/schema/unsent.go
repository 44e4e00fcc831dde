package schema

import (
	"bytes"
	"slices"
	"unsafe"
)

// KeepUnsent gives the struct at p, which has just been stored from a row, what no
// row could hold of the struct at old: the rest of each text whose start is unchanged,
// and of each slice or map that is still at its limit.
func (b *Binding) KeepUnsent(p, old unsafe.Pointer) { keepUnsent(b.ops, p, old) }

// copyItems does without reflect.Copy, which would add to every page's download.
func (o *op) copyItems(dst, src unsafe.Pointer, n int) {
	for i := range n {
		o.itemType.at(o.itemAt(dst, i)).Set(o.itemType.at(o.itemAt(src, i)))
	}
}

func keepUnsent(ops []op, base, oldBase unsafe.Pointer) {
	for i := range ops {
		o := &ops[i]
		p, old := unsafe.Add(base, o.offset), unsafe.Add(oldBase, o.offset)
		switch o.Kind {
		case String:
			if whole := *(*string)(old); *(*string)(p) == o.sendable(whole) {
				*(*string)(p) = whole
			}
		case Bytes:
			if whole := *(*[]byte)(old); len(whole) > o.Len && bytes.Equal(*(*[]byte)(p), whole[:o.Len]) {
				*(*[]byte)(p) = slices.Clone(whole)
			}
		case Map:
			o.keepUnsentEntries(p, old)
		case Slice, Optional:
			first, n := o.items(p)
			oldFirst, whole := o.items(old)
			for j := range min(n, whole) {
				keepUnsent(o.item, o.itemAt(first, j), o.itemAt(oldFirst, j))
			}
			if n == o.Len && whole > n {
				longer := o.makeItems(p, whole)
				o.copyItems(longer, oldFirst, whole)
				o.copyItems(longer, first, n)
				unshare([]*op{o}, base)
			}
		}
	}
}
