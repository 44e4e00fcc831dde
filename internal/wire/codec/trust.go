package codec

import "math/bits"

// A lane's doubt says how far its forecast may be off. It is 0 if the lane stood still,
// and otherwise grows with its miss. The miss is how far off the same forecast was one
// baseline earlier, as the bit length of that error in half steps.
const doubts = 6

var doubtByMiss = [...]uint8{1, 2, 3, 4, 4, 5}

// A trust says how to forecast and code a lane that had a certain miss. It is a hint, with
// two more fields in bits that a hint leaves free.
type trust uint32

const (
	straight  trust = 1 << 6
	bendShift       = 16
)

func newTrust(family, miss int) trust {
	far := family % 2
	t := trust(doubtByMiss[min(miss, len(doubtByMiss)-1)]) << doubtShift
	if miss < 2+far {
		t |= straight
	}
	if miss > 2 {
		shift := trust(max(miss/3, miss-6) + far)
		t |= shift | min(shift, smallShifts)<<smallShift
	}
	// A small miss comes from a steady force, so it will recur. A large one comes
	// from an impact, and will not.
	if family < rotations && 3 <= miss && miss <= 6 {
		t |= trust(8-miss) / 2 << bendShift
	}
	return t
}

// bend returns the quarters of the miss that will recur.
func (t trust) bend() int64 { return int64(uint8(t >> bendShift)) }

// expect returns where a lane will be, given how far it would go by the short span and by
// the long, in 256ths. It leans the way that it missed. On a straight course the long span
// filters rounding, and it leans to what is rounded off.
func (t trust) expect(v, miss, ahead, further int64) (int64, hint) {
	lean := miss >> 56
	if t&straight != 0 { // both are worked out, so that this needs no branch
		ahead, lean = further, further
	}
	return v + (ahead+128)>>8, hint(t) | hint(lean)&leansDown
}

// trusts are one family's.
type trusts struct {
	small    [256]trust // by the error in half steps, which saves counting its bits
	byLength [64]trust
}

var familyTrusts = func() (all [families]trusts) {
	for family := range all {
		t := &all[family]
		for miss := range t.byLength {
			t.byLength[miss] = newTrust(family, miss)
		}
		for halves := range t.small {
			t.small[halves] = t.byLength[bits.Len(uint(halves))]
		}
	}
	return all
}()

// after returns the trust after an error of some 256ths of a step.
func (t *trusts) after(miss int64) trust {
	halves := (magnitude(miss) + 64) >> 7
	if halves < uint64(len(t.small)) {
		return t.small[halves]
	}
	return t.byLength[bits.Len64(halves)%64]
}
