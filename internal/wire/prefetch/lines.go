//go:build amd64 || arm64

package prefetch

import "unsafe"

// lines fetches each cache line that holds one of n bytes. Go has no public way to say that.
//
//go:noescape
func lines(p unsafe.Pointer, n uintptr)

//go:noescape
func four(a, b, c, d unsafe.Pointer)
