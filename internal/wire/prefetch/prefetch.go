// Package prefetch asks the processor to bring memory into its cache, and does not wait
// for it. A large room does not fit in the cache, so its loops ask a few items ahead.
// Asking never faults and changes no result, and on some processors it does nothing.
package prefetch

import "unsafe"

// Value fetches what p points to.
func Value[T any](p *T) { lines(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// Four fetches the starts of four values.
func Four[T any](a, b, c, d *T) {
	four(unsafe.Pointer(a), unsafe.Pointer(b), unsafe.Pointer(c), unsafe.Pointer(d))
}

// Start fetches the start of a value whose size is not known.
func Start(p unsafe.Pointer) { lines(p, 64) }
