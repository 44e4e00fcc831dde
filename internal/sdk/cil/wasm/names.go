package wasm

import "bytes"

// goTableStart begins the table by which Go's runtime names functions in a traceback. The
// layout is that of pcHeader, functab and _func, in package runtime.
var goTableStart = []byte("\xf1\xff\xff\xff\x00\x00\x01\x08")

const maxName = 1000

// readGoNames names the functions from that table. Unlike the name section, it is in a
// stripped module too. Without it they stay nameless.
func (m *Module) readGoNames() {
	_, header, found := bytes.Cut(m.Image, goTableStart)
	if !found {
		return
	}
	table := m.Image[len(m.Image)-len(header)-len(goTableStart):]
	at := func(offset int64) *reader {
		if offset < 0 || offset > int64(len(table)) {
			return &reader{}
		}
		return &reader{rest: table[offset:]}
	}
	count, names, entries := at(8).fixed(8), at(32).fixed(8), at(64).fixed(8)
	for i := range min(count, int64(len(m.Functions))) {
		info := at(entries + at(entries+8*i+4).fixed(4))
		index, nameOffset := info.fixed(4), info.fixed(4)
		text := at(names + nameOffset).rest
		name, _, _ := bytes.Cut(text[:min(len(text), maxName)], []byte{0})
		if function, ok := m.Table[int(index)]; ok && function >= m.Imports {
			m.Functions[function].Name = string(name)
		}
	}
}

// AlwaysUnwinds reports whether a function never returns to its caller, except to unwind it.
// Go calls these from every nil check and every prologue.
func (f *Function) AlwaysUnwinds() bool {
	return f.Module == "" && f.Result == I32 &&
		(f.Name == "runtime.sigpanic" || f.Name == "runtime.morestack" || f.Name == "runtime.morestack_noctxt")
}
