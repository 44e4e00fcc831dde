package cil

import (
	"fmt"
	"slices"

	"github.com/dunlin-net/dunlin/internal/sdk/cil/assembly"
	"github.com/dunlin-net/dunlin/internal/sdk/cil/wasm"
)

const i32, i64, f32, f64 = wasm.I32, wasm.I64, wasm.F32, wasm.F64

// An output is the method that a function becomes, and the first reason why it cannot.
type output struct {
	assembly.Body
	snippet func(source string) assembly.IL
	machine assembly.IL // loads the last argument
	err     error
}

func (o *output) fail(format string, args ...any) {
	if o.err == nil {
		o.err = fmt.Errorf(format, args...)
	}
}

// A function translates one function, and checks its types as it goes.
//
// CIL has a stack as WebAssembly does, but a bounds check is a branch, and a JIT makes slow
// code of values that wait on the stack across one. So the method is made of whole statements.
// The stack holds each operand as an expression, until a statement uses it.
type function struct {
	module    *wasm.Module
	out       *output
	stack     *stack
	memory    *memory
	flow      *flow
	types     []wasm.Type
	variables []assembly.Variable // for each local
}

// translateFunction gives a function's method its body. It decodes into source.
func translateFunction(m *wasm.Module, index int, source *wasm.Body, to *assembly.Assembly) error {
	declared := &m.Functions[index]
	if err := m.ReadBody(declared, source); err != nil {
		return err
	}
	params := len(declared.Params)
	out := &output{snippet: to.Snippet, machine: assembly.IL{}.Load(assembly.Variable{Index: params, IsArgument: true})}
	f := &function{module: m, out: out, stack: newStack(out), types: source.Locals}
	f.memory = newMemory(out, f.stack, m.Pages*wasm.PageSize)
	f.flow = newFlow(out, f.stack, f.memory, declared.Result)
	f.flow.goSwitch = findSwitch(m, declared, source.Code)
	for i, t := range source.Locals {
		variable := assembly.Variable{Index: i, IsArgument: true}
		if i >= params {
			variable = out.Local(typeNames[t])
		}
		f.variables = append(f.variables, variable)
	}
	if hasFrame(declared, source.Code) {
		f.memory.stackPointer = &f.variables[stackLocal]
		out.Unzeroed = true // Go sets each local before it reads it.
	}

	f.checkDepth(declared.Result)
	for i := 0; i < len(source.Code) && out.err == nil; i++ {
		f.stack.reuseTemporaries()
		if !f.flow.skips(source.Code[i]) {
			f.instruction(source.Code, i)
		}
	}
	f.memory.finish()
	if out.Locals() > assembly.MaxLocals {
		out.fail("it needs more than %d locals", assembly.MaxLocals)
	}
	to.SetBody(fmt.Sprint("f", index), &out.Body)
	return out.err
}

// checkDepth begins the method. The address of a local says how deep the native stack is.
func (f *function) checkDepth(result wasm.Type) {
	out, begin := f.out, new(assembly.Label)
	out.Emit(assembly.IL{}.Address(out.Local("int")), out.snippet("conv.u"), out.machine, out.snippet("ldfld stackFloor"))
	out.Branch(assembly.BgeUn, begin)
	out.Emit(out.machine, out.snippet("call Deeper"))
	out.Branch(assembly.BrTrue, begin)
	if result != wasm.None {
		out.Emit(constant(result, 0).code)
	}
	out.Emit(out.snippet("ret"))
	out.Mark(begin)
}

func (f *function) instruction(code []wasm.Instruction, at int) {
	switch in := code[at]; in.Op {
	case wasm.Nop:
	case wasm.Unreachable, wasm.Block, wasm.Loop, wasm.If, wasm.Else, wasm.End, wasm.Br, wasm.BrIf, wasm.BrTable, wasm.Return:
		f.flow.instruction(code, at)
	case wasm.Call:
		callee := &f.module.Functions[in.Number]
		f.call(callee.Signature, fmt.Sprint("call f", in.Number))
		if callee.AlwaysUnwinds() {
			f.insistOnUnwinding()
		}
	case wasm.CallIndirect:
		if !sameSignature(f.module.Types[in.Number], goSignature) {
			f.out.fail("an indirect call of a type that Go does not use is not supported")
		}
		f.call(wasm.Signature{Params: []wasm.Type{i32, i32}, Result: i32}, "call CallIndirect")
	case wasm.MemoryGrow:
		f.call(goSignature, "call Grow")
	case wasm.MemoryCopy:
		f.bulk(f.memory.copyWords, "call Copy")
	case wasm.MemoryFill:
		f.bulk(f.memory.fillWords, "call Fill")
	case wasm.MemorySize:
		f.stack.push(f.field(i32, "ldfld size  ldc.i4 16  shr"))
	case wasm.Drop:
		f.stack.popAny()
	case wasm.Select:
		f.choose()
	case wasm.LocalGet:
		f.getLocal(in.Number)
	case wasm.LocalSet:
		f.setLocal(in.Number, code[:at])
	case wasm.LocalTee:
		f.setLocal(in.Number, code[:at])
		f.getLocal(in.Number)
	case wasm.GlobalGet:
		f.stack.push(f.field(f.module.Globals[in.Number].Type, fmt.Sprint("ldfld g", in.Number)))
	case wasm.GlobalSet:
		value := f.stack.pop(f.module.Globals[in.Number].Type)
		f.stack.settle()
		f.out.Emit(f.out.machine, value.code, f.out.snippet(fmt.Sprint("stfld g", in.Number)))
	case wasm.I32Const, wasm.I64Const, wasm.F32Const, wasm.F64Const:
		f.stack.push(constant(in.Type, in.Number))
	default:
		if in.Op <= wasm.LastStore {
			f.memory.access(in)
		} else {
			calculate(f.stack, in.Op)
		}
	}
}

func (f *function) field(t wasm.Type, source string) operand {
	return operand{kind: t, code: slices.Concat(f.out.machine, f.out.snippet(source))}
}

func (f *function) getLocal(local int64) {
	variable := &f.variables[local]
	f.stack.push(operand{kind: f.types[local], code: newCode().Load(*variable), local: variable})
}

func (f *function) setLocal(local int64, before []wasm.Instruction) {
	value := f.stack.pop(f.types[local])
	f.stack.settle()
	f.out.Emit(value.code.Store(f.variables[local]))
	f.memory.forgetLocal(&f.variables[local])
	if &f.variables[local] == f.memory.stackPointer && !staysOnStack(before) {
		f.memory.checkStackPointer()
	}
}

// call calls a method that takes the machine last.
func (f *function) call(s wasm.Signature, source string) {
	var code assembly.IL
	for _, t := range slices.Backward(s.Params) {
		code = append(f.stack.pop(t).code, code...)
	}
	f.stack.settle()
	code = append(append(code, f.out.machine...), f.out.snippet(source)...)
	if s.Result == wasm.None {
		f.out.Emit(code)
	} else {
		f.stack.push(f.stack.save(operand{kind: s.Result, code: code}))
	}
	f.memory.forget()
}

// insistOnUnwinding turns a call's result into the constant 1, and traps if it was 0.
func (f *function) insistOnUnwinding() {
	var unwinds assembly.Label
	f.out.Emit(f.stack.pop(i32).code)
	f.out.Branch(assembly.BrTrue, &unwinds)
	f.out.Emit(f.out.snippet("call Unreachable  throw"))
	f.out.Mark(&unwinds)
	f.stack.push(constant(i32, 1))
}

// bulk is memory.copy or memory.fill. Go uses those for every struct, so a short one is done in place.
func (f *function) bulk(inPlace func(size int64), source string) {
	if size, ok := f.memory.takeShortSize(); ok {
		inPlace(size)
		return
	}
	f.call(wasm.Signature{Params: []wasm.Type{i32, i32, i32}}, source)
}

// choose is select. Operands have no effects, so only the chosen one is worked out.
func (f *function) choose() {
	test := f.stack.popTest()
	second := f.stack.popAny()
	first := f.stack.pop(second.kind)
	result := f.stack.temporary(typeNames[first.kind])
	var otherwise, done assembly.Label
	f.out.Emit(test.code)
	f.out.Branch(test.comparison.ifFalse, &otherwise)
	f.out.Emit(first.code.Store(result))
	f.out.Branch(assembly.Br, &done)
	f.out.Mark(&otherwise)
	f.out.Emit(second.code.Store(result))
	f.out.Mark(&done)
	f.stack.push(saved(first.kind, result))
}
