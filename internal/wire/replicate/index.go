package replicate

import (
	"errors"

	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/codec"
)

// A section is an index and then the records that it lists, by rising slot.
// The index names an acknowledged packet and implies the same slots, each with
// a plain delta. It lists only the exceptions, each after the number of implied
// records that come before it.
const (
	opJump  = iota // a record at a given slot; implied ones before it have none
	opDrop         // the next implied slot has no record
	opWoken        // the next implied record has woken fields
	opEnd
	opAges // the baselines of the deltas that follow
)

const runOrder = 1

// chainAges are the baselines that a section starts with: those of a chain.
var (
	chainAges      = codec.Choose(^uint64(0) >> 1)
	chainBasis     = basisOf(chainAges)
	chainSnapshots = chainBasis.snapshots()
)

// A form is the kind of a record.
type form uint8

const (
	woken form = iota
	plain
	whole
	removal
)

// maxReference is how many packets back an index can refer.
const maxReference = 192

// An indexWriter writes the index of one section.
type indexWriter struct {
	w       *bitio.Writer
	implied []uint32
	next    uint32 // the lowest slot that can come next
	run     int
	ages    basis
}

func newIndexWriter(w *bitio.Writer, implied []uint32) indexWriter {
	return indexWriter{w: w, implied: implied, ages: chainBasis}
}

// maxIndexStep is the most bits that one call of add and one of end write together.
const maxIndexStep = 200

func (x *indexWriter) op(op int) {
	x.w.Small(x.run, runOrder)
	x.w.Unary(op)
	x.run = 0
}

// imply adds the first choices, as long as the index need say nothing of them and
// they fit in room bits. It returns their number and their bits.
func (x *indexWriter) imply(plan []choice, room int) (n, bits int) {
	implied, ages := x.implied[:min(len(x.implied), len(plan))], x.ages
	for ; n < len(implied); n++ {
		r := plan[n].record
		if plan[n].slot != implied[n] || r.form != plain || r.basis&agesMask != ages || r.size > maxRecord || bits+int(r.size) > room {
			break
		}
		bits += int(r.size)
	}
	if n > 0 {
		x.implied, x.run, x.next = x.implied[n:], x.run+n, implied[n-1]+1
	}
	return n, bits
}

func (x *indexWriter) add(slot uint32, r *record) {
	f := r.form
	ages := r.basis.ages()
	if f <= plain && r.basis&agesMask != x.ages {
		x.op(opAges)
		x.w.Small(int(ages[0]-1), 0)
		x.w.Small(int(ages[1]-ages[0]), 1)
		x.w.Small(int(ages[2]-ages[1]), 1)
		x.ages = r.basis & agesMask
	}
	skipped := 0
	for skipped < len(x.implied) && x.implied[skipped] < slot {
		skipped++
	}
	listed := skipped < len(x.implied) && x.implied[skipped] == slot
	x.implied = x.implied[skipped:]
	if listed {
		x.implied = x.implied[1:]
	}
	if listed && skipped <= 2 && f <= plain {
		for range skipped {
			x.op(opDrop)
		}
		if f == woken {
			x.op(opWoken)
		} else {
			x.run++
		}
	} else {
		x.op(opJump)
		x.w.Small(int(slot-x.next), 1)
		x.w.Unary(int(f))
	}
	x.next = slot + 1
}

// A listing is one record of an index.
type listing struct {
	slot uint32
	form form
	ages codec.Ages
}

var errIndex = errors.New("a packet's index is malformed")

// readIndex appends the listings of a section to list.
func readIndex(r *bitio.Reader, implied []uint32, list []listing) []listing {
	var next uint32
	ages := chainAges
	add := func(slot uint32, f form) {
		for len(implied) > 0 && implied[0] <= slot {
			implied = implied[1:]
		}
		list, next = append(list, listing{slot, f, ages}), slot+1
	}
	for r.Err() == nil {
		for range r.Small(runOrder, len(implied)) {
			add(implied[0], plain)
		}
		switch op := r.Unary(opAges); {
		case op == opEnd:
			return list
		case op == opAges:
			ages[0] = 1 + uint8(r.Small(0, Window-1))
			ages[1] = ages[0] + uint8(r.Small(1, Window-int(ages[0])))
			ages[2] = ages[1] + uint8(r.Small(1, Window-int(ages[1])))
		case op == opJump:
			add(next+uint32(r.Small(1, maxSlots-1-int(next))), form(r.Unary(int(removal))))
		case len(implied) == 0:
			r.Fail(errIndex)
		case op == opDrop:
			implied = implied[1:]
		default:
			add(implied[0], woken)
		}
	}
	return list
}
