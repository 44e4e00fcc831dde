package replicate

import (
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/codec"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// MaxWorkers is the most workers that can share a send.
const MaxWorkers = 4

// A Snapshot is one worker's part of a send. Its senders share it, so that an entity is coded
// once for all those with the same view and baselines.
//
// Senders of the same sources may Plan and Write at the same time, if each has the snapshot of
// another worker. What they write does not depend on which they have.
type Snapshot struct {
	Number uint64
	Worker uint // below MaxWorkers

	records []record
	earlier uint32       // how many the snapshots before had, so that each record has a number of its own
	before  int          // how many the last of those had
	coded   int          // how many records have their bits
	arena   bitio.Writer // holds the records that are longer than a word

	plans []choice
	kept  int // how many of those belong to plans that are yet to be written

	scratch
}

// scratch is memory for the sender whose turn it is.
type scratch struct {
	draft    bitio.Writer // the record that is being made
	row      schema.Row
	base     codec.Baselines
	ages     basis // of base
	doubtful []int // indexes in its plan
	index    bitio.Writer
	implied  []uint32
	listed   slotSet
	classes  [classCount]class
}

// Begin starts the snapshot of the given number.
func (f *Snapshot) Begin(number uint64) {
	f.earlier += uint32(len(f.records))
	// The last snapshot's records will be written over, but those of the one before it that lie
	// beyond them would keep their sources alive.
	clear(f.records[len(f.records):max(len(f.records), f.before)])
	f.before = len(f.records)
	f.Number, f.records, f.coded = number, f.records[:0], 0
	f.plans, f.kept = f.plans[:0], 0
	f.arena.Reset()
}

// KeepPlan lets this snapshot's last plan, if any, be written later, after others have been made.
func (f *Snapshot) KeepPlan() { f.kept = len(f.plans) }

// A record is an entity's bits in a snapshot. A source has the number of its common record,
// which most senders use: the public view, with a chain's baselines. Its others form a tree, in
// which each bit of a basis's hash chooses a branch.
type record struct {
	bits   uint64 // or where they are in the arena, if there are more than 64
	size   int32
	basis  basis
	form   form
	places places // of its baselines

	source   *Source
	branches [2]uint32 // the numbers of other records
}

// find returns the record of a source that has some number, or nil. The number may be left
// over from another snapshot, or never set, so the record may have any basis.
func (f *Snapshot) find(s *Source, number uint32) *record {
	if i := uint(number - f.earlier); i < uint(len(f.records)) && f.records[i].source == s {
		return &f.records[i]
	}
	return nil
}

// ask returns an entity's record. A new one gets its bits in codeAsked, and until then
// the snapshot's records must not outgrow their memory.
func (f *Snapshot) ask(s *Source, b basis) *record {
	link := &s.common[f.Worker%MaxWorkers]
	if b != chainBasis {
		link = &s.others[f.Worker%MaxWorkers]
	}
	for r, path := f.find(s, *link), b.hash(); r != nil; r, path = f.find(s, *link), path>>1 {
		if r.basis == b {
			return r
		}
		link = &r.branches[path&1]
	}
	s.fetch()
	*link = f.earlier + uint32(len(f.records))
	r := f.add()
	none := f.earlier - 1
	r.source, r.basis, r.branches = s, b, [2]uint32{none, none}
	return r
}

func (f *Snapshot) add() *record {
	f.records = append(f.records, record{})
	return &f.records[len(f.records)-1]
}

// finish gives a record the bits that have been written for it.
func (f *Snapshot) finish(r *record, form form) {
	w := &f.draft
	r.bits, r.size, r.form = w.Word(0), int32(w.Len()), form
	if r.size > 64 {
		r.bits = uint64(f.arena.Len())
		f.arena.Splice(w, 0, w.Len())
	}
	w.Reset()
}

func (f *Snapshot) splice(w *bitio.Writer, r *record) {
	if r.size <= 64 {
		w.Bits(r.bits, int(r.size))
	} else {
		w.Splice(&f.arena, int(r.bits), int(r.size))
	}
}

// spliceAll writes the records of some choices, a word at a time.
func (f *Snapshot) spliceAll(w *bitio.Writer, all []choice) {
	var pending uint64
	var n int
	for i := range all {
		r := all[i].record
		if n+int(r.size) >= 64 {
			w.Bits(pending, n)
			pending, n = 0, 0
			if r.size >= 64 {
				f.splice(w, r)
				continue
			}
		}
		pending, n = pending|r.bits<<(n&63), n+int(r.size)
	}
	w.Bits(pending, n)
}
