package world

import "math"

// An entity's Term holds four counts, so that an owner who is overruled can tell
// in what, and keep the rest. A count wraps without touching the others.
const (
	stateCount  uint64 = 0x00000fff // it has changed owner, or its state was overruled
	BuildTerm   uint64 = 0x0000f000 // the room was restored with another schema
	ParentTerm  uint64 = 0x00ff0000
	ControlTerm uint64 = 0xff000000

	// StateTerm is the first count, and above the others, the tick of its last step. A crash
	// takes counts back but never the tick, so no later run can repeat a term that it undid.
	StateTerm = stateCount | math.MaxUint32<<32
)

// BeginTerm gives the entity a new StateTerm.
func (m *Meta) BeginTerm(now Tick) {
	m.NextTerm(stateCount)
	m.Term = uint64(now)<<32 | m.Term&math.MaxUint32
}

// NextTerm adds one to one of the other counts.
func (m *Meta) NextTerm(count uint64) { m.Term = m.Term&^count | (m.Term+count&-count)&count }

// SameTerm reports whether another term has the same count.
func (m *Meta) SameTerm(other, count uint64) bool { return (m.Term^other)&count == 0 }

// CopyControl makes m say of control what another meta does.
func (m *Meta) CopyControl(from Meta) {
	const control = Controlled | Predicted
	m.Controller, m.Handovers, m.Flags = from.Controller, from.Handovers, m.Flags&^control|from.Flags&control
}
