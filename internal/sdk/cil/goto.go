package cil

import (
	"slices"

	"github.com/dunlin-net/dunlin/internal/sdk/cil/wasm"
)

// WebAssembly has no goto, and cannot switch stacks. So Go puts a function in a loop, around
// a switch on local 0 that has a case for each of its basic blocks:
//
//	loop  block block block  local.get 0  br_table  end ... end ... end ...  end
//
// To jump, it sets that local and starts the loop again. To switch goroutines, each function
// returns 1 at once, and is later called with the case that follows its call. A JIT makes poor
// code of a function that could start anywhere, so this file works out what can really happen.
//
// What it assumes of Go is checked as the code runs: if it is wrong, the result is a trap.

// A goSwitch is a function's switch. A case is known by its depth at the br_table.
type goSwitch struct {
	at      int             // the index of the br_table
	loop    int64           // the depth of the loop there
	depths  []uint32        // by the value of local 0
	resumes map[uint32]bool // the cases that a call can start at
	jumps   map[uint32]bool // the cases that a jump through the loop goes to
}

// findSwitch returns nil unless the function is Go's, and has a switch.
func findSwitch(m *wasm.Module, f *wasm.Function, code []wasm.Instruction) *goSwitch {
	loop := slices.IndexFunc(code, func(in wasm.Instruction) bool { return in.Op == wasm.Loop })
	if loop < 0 || f.Name == "" {
		return nil
	}
	// The code has an end, so this stops.
	get := loop + 1
	for code[get].Op == wasm.Block && code[get].Type == wasm.None {
		get++
	}
	if code[get].Op != wasm.LocalGet || code[get].Number != 0 || code[get+1].Op != wasm.BrTable {
		return nil
	}
	s := &goSwitch{at: get + 1, loop: int64(get - loop - 1), depths: code[get+1].Depths, jumps: map[uint32]bool{}}
	s.resumes = map[uint32]bool{s.depths[0]: true}
	nesting, current := 0, -1 // The first case follows the first end.
	for i := s.at + 1; i < len(code); i++ {
		if depth, ok := s.jumpAt(code, i); ok {
			s.jumps[depth] = true
		}
		in := code[i]
		if in.Op == wasm.Call && m.Functions[in.Number].Name == "runtime.deferreturn" {
			s.resumes[uint32(current)] = true // A function that recovers from a panic goes on from before this call.
		}
		if nesting == 0 && mayUnwind(m, in) {
			s.resumes[uint32(current+1)] = true
		}
		nesting += in.Nesting()
		if nesting < 0 {
			nesting, current = 0, current+1
		}
	}
	return s
}

// mayUnwind reports whether an instruction calls a Go function. Go ends a case after each such
// call that can be resumed.
func mayUnwind(m *wasm.Module, in wasm.Instruction) bool {
	return in.Op == wasm.CallIndirect || in.Op == wasm.Call && sameSignature(m.Functions[in.Number].Signature, goSignature)
}

// jumpAt returns the case that an instruction goes to, if it is a br that follows setting local 0.
func (s *goSwitch) jumpAt(code []wasm.Instruction, at int) (depth uint32, ok bool) {
	value, set := code[at-2], code[at-1]
	if code[at].Op != wasm.Br || value.Op != wasm.I32Const || set.Op != wasm.LocalSet || set.Number != 0 {
		return 0, false
	}
	return s.depths[min(uint32(value.Number), uint32(len(s.depths)-1))], true
}
