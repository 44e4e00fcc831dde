package build

import (
	"cmp"
	"testing"
)

// A function with no locals and three cases. The value 0 picks the first, 1 and 2 the
// second, and any other the third.
const (
	prologue = "\x00" + "\x03\x40" + "\x02\x40\x02\x40\x02\x40" + "\x20\x00" + "\x0e\x03\x00\x01\x01\x02" + "\x0b"
	nextCase = "\x0b"
	epilogue = "\x0b\x0b"
)

func function(first, second, third string) string {
	return prologue + first + nextCase + second + nextCase + third + epilogue
}

// jump sets local 0 to a value, and branches to the loop from a depth inside it.
func jump(value, depth byte) string {
	return string([]byte{opI32Const, value, opLocalSet, 0, opBr, depth})
}

func when(body string) string { return "\x20\x01\x04\x40" + body + "\x0b" }

func TestOnlyForwardJumpsAreMadeDirect(t *testing.T) {
	const (
		indirectCall = "\x21\x00\x41\x00\x20\x00\x11\x00\x00"
		leastInt64   = "\x42\x80\x80\x80\x80\x80\x80\x80\x80\x80\x7f"
	)
	for name, c := range map[string][2]string{
		"to the next case":       {function(jump(2, 2), "", ""), function("\x0c\x00", "", "")},
		"to the default":         {function(jump(9, 2), jump(3, 1), ""), function("\x0c\x01", "\x0c\x00", "")},
		"on a condition":         {function(when(jump(3, 3)), "", ""), function("\x20\x01\x0d\x01", "", "")},
		"after other work":       {function(when("\x01"+jump(3, 3)), "", ""), function(when("\x01\x0c\x02"), "", "")},
		"after an indirect call": {function(leastInt64+indirectCall+jump(1, 2), "", ""), function(leastInt64+indirectCall+"\x0c\x00", "", "")},

		"back":                     {function(jump(0, 2), jump(1, 1), when(jump(3, 1))), ""},
		"when local 0 is read":     {function(jump(2, 2), "\x01\x01\x20\x00", ""), ""},
		"with an unknown operator": {function(jump(2, 2), "\xfd\x00", ""), ""},
	} {
		if got, want := string(shrinkFunction([]byte(c[0]))), cmp.Or(c[1], c[0]); got != want {
			t.Errorf("%s: got\n%x, not\n%x", name, got, want)
		}
	}
}

func TestOnlyOffsetsFromTheStackPointerAreFolded(t *testing.T) {
	const (
		sp, other   = "\x20\x01", "\x20\x02"
		plus8       = "\xad\x42\x08\x7c\xa7"
		load, store = "\x29\x03", "\x37\x03" // each is followed by its offset
	)
	for name, c := range map[string][2]string{
		"a load":            {sp + plus8 + load + "\x7c", sp + load + "\x84\x01"},
		"a store":           {sp + plus8 + other + store + "\x00", sp + other + store + "\x08"},
		"a store of a load": {sp + plus8 + sp + load + "\x10" + store + "\x00", sp + sp + load + "\x10" + store + "\x08"},

		"another local":      {other + plus8 + load + "\x00", ""},
		"a negative offset":  {sp + "\xad\x42\x78\x7c\xa7" + load + "\x00", ""},
		"a store elsewhere":  {sp + plus8 + sp + other + store + "\x00", sp + "\x41\x08\x6a" + sp + other + store + "\x00"},
		"a store of the sum": {other + sp + plus8 + "\x36\x02\x00", other + sp + "\x41\x08\x6a\x36\x02\x00"},
	} {
		if got, want := string(shrinkFunction([]byte("\x00"+c[0]+"\x0b"))), "\x00"+cmp.Or(c[1], c[0])+"\x0b"; got != want {
			t.Errorf("%s: got\n%x, not\n%x", name, got, want)
		}
	}
}

func isPanic(function int64) bool { return function == 0 }

func TestOnlyABranchThatWouldReturnOneBecomesAReturn(t *testing.T) {
	const (
		block, loop, end = "\x02\x40", "\x03\x40", "\x0b"
		out0, out1       = "\x0d\x00", "\x0d\x01"
		one, returns     = "\x41\x01", "\x04\x40\x41\x01\x0f\x0b"
		call, panics     = "\x10\x01", "\x10\x00"
		fetchSP          = "\x23\x00\x21\x01"
	)
	for name, c := range map[string][2]string{
		"at any depth":        {block + out0 + loop + out1 + out0 + end + out0 + end + one, block + returns + loop + returns + out0 + end + returns + end + one},
		"after a call":        {block + call + fetchSP + out0 + end + one, block + call + fetchSP + returns + end + one},
		"after a panic":       {block + panics + fetchSP + out0 + end + one, block + panics + "\x0f" + end + one},
		"after another block": {block + out0 + end + block + out0 + end + one, block + out0 + end + block + returns + end + one},

		"another result":  {block + out0 + end + "\x41\x00", ""},
		"with work after": {block + out0 + end + "\x01" + one, ""},
		"a loop":          {loop + out0 + end + one, ""},
	} {
		if got, want := string(unwindByReturns([]byte("\x00"+c[0]+end), isPanic)), "\x00"+cmp.Or(c[1], c[0])+end; got != want {
			t.Errorf("%s: got\n%x, not\n%x", name, got, want)
		}
	}
}

func FuzzShrinkFunction(f *testing.F) {
	f.Add([]byte(function(when(jump(3, 3)), jump(0, 1), "\xfc\x0a\x00\x00")))
	f.Fuzz(func(t *testing.T, body []byte) {
		if got := shrinkFunction(body); len(got) > len(body) {
			t.Errorf("%x grows to %x", body, got)
		}
		unwindByReturns(body, isPanic) // which must not panic
	})
}
