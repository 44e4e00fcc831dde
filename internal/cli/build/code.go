package build

import (
	"encoding/binary"
	"slices"
)

// An instruction is one of a function's, with its immediate operands.
type instruction struct {
	op      byte
	operand int64    // its number, if it has one; the offset of a load or a store
	labels  []uint64 // of a br_table, with the default last
	bytes   []byte
}

// rewriteCode returns a code section with other functions. One that it cannot read is
// left as it is.
func rewriteCode(section []byte, function func([]byte) []byte) []byte {
	r := reader{rest: section}
	functions := r.number()
	out := binary.AppendUvarint(nil, functions)
	for ; functions > 0 && !r.failed; functions-- {
		out = appendSized(out, function(r.take(r.number())))
	}
	if r.failed || len(r.rest) > 0 {
		return section
	}
	return out
}

func shrinkFunction(body []byte) []byte {
	return rewriteFunction(body, func(code []instruction) []instruction { return foldOffsets(straightenJumps(code)) })
}

// rewriteFunction returns a function with other instructions, if it can read them.
func rewriteFunction(body []byte, change func([]instruction) []instruction) []byte {
	r := reader{rest: body}
	for groups := r.number(); groups > 0 && !r.failed; groups-- {
		r.number() // how many locals
		r.take(1)  // of which type
	}
	out := slices.Clone(body[:len(body)-len(r.rest)])
	var code []instruction
	for len(r.rest) > 0 {
		code = append(code, r.instruction())
	}
	if r.failed {
		return body
	}
	for _, in := range change(code) {
		out = append(out, in.bytes...)
	}
	return out
}

// stackPointer is the local in which Go keeps a goroutine's stack pointer.
const stackPointer = 1

// foldOffsets shortens each load from a function's frame, and each store of a simple value
// to it. Go adds a constant to the stack pointer in 64 bits, where the access can add it itself.
// Any other such sum is made in 32 bits.
func foldOffsets(code []instruction) (out []instruction) {
	for len(code) > 0 {
		out = append(out, code[0])
		offset, rest, ok := frameAddress(code)
		access := slices.IndexFunc(rest, func(in instruction) bool { return !in.isLoad() && in.op != opLocalGet && in.op != opI64Const })
		switch {
		case ok && rest[0].isLoad():
			out, code = append(out, rest[0].further(offset)), rest[1:]
		case ok && access > 0 && rest[access].isStore() && !slices.ContainsFunc(rest[1:access], func(in instruction) bool { return !in.isLoad() }):
			out, code = append(append(out, rest[:access]...), rest[access].further(offset)), rest[access+1:]
		case ok:
			sum := slices.Concat([]byte{opI32Const}, code[2].bytes[1:], []byte{opI32Add})
			out, code = append(out, instruction{op: opI32Const, bytes: sum}), rest
		default:
			code = code[1:]
		}
	}
	return out
}

// frameAddress reports whether code starts by adding an offset to the stack pointer, and goes on.
func frameAddress(code []instruction) (offset int64, rest []instruction, ok bool) {
	sum := []byte{opLocalGet, opI64ExtendU, opI64Const, opI64Add, opI32Wrap}
	if len(code) <= len(sum) || !slices.EqualFunc(code[:len(sum)], sum, func(in instruction, op byte) bool { return in.op == op }) {
		return 0, nil, false
	}
	offset = code[2].operand
	return offset, code[len(sum):], code[0].operand == stackPointer && offset >= 0 && offset < 1<<30
}

func (in instruction) isLoad() bool  { return in.op >= 0x28 && in.op <= 0x35 }
func (in instruction) isStore() bool { return in.op >= 0x36 && in.op <= 0x3e }

// further returns a load or a store with more added to its offset.
func (in instruction) further(offset int64) instruction {
	in.operand += offset
	in.bytes = binary.AppendUvarint(slices.Clone(in.bytes[:2]), uint64(in.operand))
	return in
}

func branch(op byte, label int) instruction {
	return instruction{op: op, operand: int64(label), bytes: binary.AppendUvarint([]byte{op}, uint64(label))}
}

// opens reports whether it is op, and begins a block that gives no result.
func (in instruction) opens(op byte) bool { return in.op == op && in.bytes[1] == noResult }

func (in instruction) nesting() int {
	switch in.op {
	case opBlock, opLoop, opIf:
		return 1
	case opEnd:
		return -1
	}
	return 0
}

// instruction reads one instruction. It fails on any that Go's compiler is not known to
// write.
func (r *reader) instruction() instruction {
	start := r.rest
	in := instruction{op: r.take(1)[0]}
	switch op := in.op; {
	case op <= 0x01, op == 0x05, op == opEnd, op == opReturn, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4: // no operand
	case op <= opIf, op == opI32Const, op == opI64Const: // blocks and integer constants
		in.operand = r.signed()
	case op == opBr, op == opBrIf, op == opCall, op >= opLocalGet && op <= 0x24, op == 0x3f, op == 0x40: // one index
		in.operand = int64(r.number())
	case op == 0x11, in.isLoad(), in.isStore(): // call_indirect has a type and a table, and the rest an alignment and an offset
		r.number()
		in.operand = int64(r.number())
	case op == opBrTable:
		for n := r.number() + 1; n > 0 && !r.failed; n-- {
			in.labels = append(in.labels, r.number())
		}
	case op == 0x43, op == 0x44: // float constants
		r.take(4 << (op - 0x43))
	case op == 0xfc:
		r.extended()
	default:
		*r = reader{failed: true}
	}
	in.bytes = start[:len(start)-len(r.rest)]
	return in
}

// extended reads the rest of a saturating conversion, a memory.copy or a memory.fill.
func (r *reader) extended() {
	switch op := r.number(); {
	case op == 10:
		r.take(2)
	case op == 11:
		r.take(1)
	case op > 7:
		*r = reader{failed: true}
	}
}
