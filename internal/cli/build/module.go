package build

import (
	"encoding/binary"
	"slices"
)

// From WebAssembly's binary format.
const (
	headerSize       = 8
	codeSection      = 10
	dataSection      = 11
	dataCountSection = 12

	opBlock      = 0x02
	opLoop       = 0x03
	opIf         = 0x04
	opEnd        = 0x0b
	opBr         = 0x0c
	opBrIf       = 0x0d
	opBrTable    = 0x0e
	opReturn     = 0x0f
	opCall       = 0x10
	opLocalGet   = 0x20
	opLocalSet   = 0x21
	opI32Const   = 0x41
	opI64Const   = 0x42
	opI32Add     = 0x6a
	opI64Add     = 0x7c
	opI32Wrap    = 0xa7
	opI64ExtendU = 0xad
	noResult     = 0x40 // the type of a block
)

// shrink returns a module that does the same as one from Go's linker, and is smaller to
// download. A module that it cannot read is returned as it is.
func shrink(module []byte) []byte { return rewrite(module, shrinkFunction, joinSegments) }

// rewrite passes each of a module's functions through one function, and its data through another.
func rewrite(module []byte, function, data func([]byte) []byte) []byte {
	r := reader{rest: module}
	out := slices.Clone(r.take(headerSize))
	for len(r.rest) > 0 && !r.failed {
		id := r.number()
		body := r.take(r.number())
		switch id {
		case dataCountSection: // its code refers to segments by number
			return module
		case codeSection:
			body = rewriteCode(body, function)
		case dataSection:
			body = data(body)
		}
		out = appendSized(binary.AppendUvarint(out, id), body)
	}
	if r.failed {
		return module
	}
	return out
}

func appendSized(out, body []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(body))), body...)
}

// A reader reads a module's bytes. Once it has failed, it returns zeros.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		*r = reader{failed: true}
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) take(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		*r = reader{failed: true}
		return nil
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

// signed reads a signed number, which may be too long for number.
func (r *reader) signed() (n int64) {
	for shift := 0; !r.failed; shift += 7 {
		for _, b := range r.take(1) {
			n |= int64(b&0x7f) << shift
			if b&0x80 == 0 {
				return n | -int64(b&0x40)<<shift
			}
		}
	}
	return 0
}
