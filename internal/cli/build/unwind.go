package build

import (
	"context"
	"slices"

	"github.com/dunlin-net/dunlin/internal/sdk/cil/wasm"
)

// After every call, Go's code tests whether its goroutine is unwinding, and if so leaves a
// block that is around all of the function:
//
//	block ... call, br_if N ... end
//	i32.const 1
//
// N differs from one call to the next, which gzips badly. A return in its place is longer,
// but always the same, and takes 4% off the download.
var returnIf = instruction{op: opIf, bytes: []byte{opIf, noResult, opI32Const, 1, opReturn, opEnd}}

// compileForPage is compileCore for a core that is downloaded, whose size counts once gzipped.
func compileForPage(ctx context.Context, dir, temp string, args ...string) ([]byte, error) {
	core, err := compileCore(ctx, dir, temp, args...)
	if err != nil {
		return nil, err
	}
	m, err := wasm.Read(core)
	if err != nil {
		return core, nil //nolint:nilerr // it works as it is
	}
	unwinds := func(function int64) bool { return m.Functions[function].AlwaysUnwinds() }
	return rewrite(core, func(body []byte) []byte { return unwindByReturns(body, unwinds) }, slices.Clone), nil
}

// returnAtOnce drops the test after each call that always unwinds. An engine then need not
// save its registers around every nil check, which takes a twelfth off a frame.
func returnAtOnce(code []instruction, unwinds func(function int64) bool) (out []instruction) {
	const test = 3 // two instructions fetch the stack pointer, and then comes the br_if
	for i := 0; i < len(code); i++ {
		out = append(out, code[i])
		if code[i].op == opCall && unwinds(code[i].operand) && i+test < len(code) && code[i+test].op == opBrIf {
			out, i = append(out, instruction{op: opReturn, bytes: []byte{opReturn}}), i+test
		}
	}
	return out
}

func unwindByReturns(body []byte, unwinds func(function int64) bool) []byte {
	return rewriteFunction(body, func(code []instruction) []instruction {
		code = returnAtOnce(code, unwinds)
		depth := 0 // within that block
		for i := findUnwindBlock(code); i < len(code); i++ {
			depth += code[i].nesting()
			if code[i].op == opBrIf && int(code[i].operand) == depth-1 {
				code[i] = returnIf
			}
		}
		return code
	})
}

// findUnwindBlock returns where that block begins, or the code's length if it has none.
func findUnwindBlock(code []instruction) int {
	n := len(code)
	if n < 4 || code[n-3].op != opEnd || code[n-2].op != opI32Const || code[n-2].operand != 1 {
		return n
	}
	start, depth := n-3, -1
	for start > 0 && depth != 0 {
		start--
		depth += code[start].nesting()
	}
	if depth != 0 || !code[start].opens(opBlock) {
		return n
	}
	return start
}
