package replicate

import (
	"math/bits"

	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A snapshotSet is a set of the 64 snapshots up to some snapshot, which is its top bit.
type snapshotSet = uint64

const (
	setSize             = 64
	topBit  snapshotSet = 1 << (setSize - 1)
)

// A History holds the values that an entity has had in the last Window snapshots.
// It stores a row only when the value changes. Its rows may be packed.
type History struct {
	last  uint64 // the snapshot of the newest row
	views [schema.Audiences]changes
	ring
}

// A ring is a history's rows.
type ring struct {
	born       uint64      // the snapshot of the first row
	versions   snapshotSet // up to the history's last: the snapshots at which a row was stored
	size, head int         // the number of rows, and the index of the newest
	rows       schema.Rows
}

// changes says when an entity changed, as one audience sees it.
type changes struct {
	snapshots                snapshotSet // up to the history's last
	changed, moved, eventful uint64      // the newest snapshot of any change, of a movement, and of any other
}

// places are the indexes of three baselines in a history's ring.
type places [3]uint8

// Newest returns the newest row, and false if there is none.
func (h *History) Newest() (schema.Row, bool) {
	if h.size == 0 {
		return schema.Row{}, false
	}
	return h.rows.At(h.head), true
}

// Last returns the snapshot of the newest row.
func (h *History) Last() uint64 { return h.last }

// At returns the value at a snapshot within the window, and false if the entity
// had none yet.
func (h *History) At(snapshot uint64) (schema.Row, bool) {
	if snapshot >= h.last {
		return h.Newest()
	}
	if snapshot < h.born || h.rowsSince(snapshot) >= h.size {
		return schema.Row{}, false
	}
	return h.rows.At(h.back(h.rowsSince(snapshot))), true
}

func (h *History) rowsSince(snapshot uint64) int {
	return bits.OnesCount64(h.versions &^ (^uint64(0) >> (h.last - min(snapshot, h.last))))
}

// back returns the place in the ring that is some rows before the newest.
func (h *History) back(rows int) int {
	i := h.head - rows
	return i + h.size&(i>>63)
}

// find sets where some baselines are, at a snapshot.
func (h *History) find(at *places, snapshot uint64, b basis) {
	x, y, z := int(b.age(0)), int(b.age(1)), int(b.age(2))
	if unbroken := h.last == snapshot && ^h.versions>>(-z&63) == 0; !unbroken { // else there is a row for each snapshot
		x, y, z = h.rowsSince(snapshot-uint64(x)), h.rowsSince(snapshot-uint64(y)), h.rowsSince(snapshot-uint64(z))
	}
	at[0], at[1], at[2] = uint8(h.back(x)), uint8(h.back(y)), uint8(h.back(z))
}

func (h *History) after(place int) int {
	if place+1 == h.size {
		return 0
	}
	return place + 1
}

// record stores the value at a snapshot, and reports whether it is a change.
func (h *History) record(s *Shape, v View, snapshot uint64, row *schema.Row) bool {
	m := anyChange
	if h.size == 0 {
		h.born = snapshot
	} else {
		m = s.meanings(v).compare(h.rows.At(h.head), *row)
	}
	if m == 0 {
		return false
	}
	passed := snapshot - h.last
	h.last, h.versions = snapshot, h.versions>>passed|topBit
	for to := range h.views {
		c := &h.views[to]
		c.snapshots >>= passed
		if m.to(anyChange, schema.Audience(to)) {
			c.snapshots, c.changed = c.snapshots|topBit, snapshot
		}
		if m.to(movement, schema.Audience(to)) {
			c.moved = snapshot
		}
		if m.to(discrete, schema.Audience(to)) {
			c.eventful = snapshot
		}
	}
	// One more row says what the value was when the window began.
	if h.size == 0 || h.size <= bits.OnesCount64(h.versions>>(64-Window)) {
		h.grow(s.Stepped)
	}
	h.head = h.after(h.head)
	h.rows.Set(h.head, *row)
	return true
}

// grow enlarges the ring. The new rows repeat the oldest.
func (h *History) grow(l *schema.Layout) {
	size := min(max(4*h.size, 1), Window+1)
	rows := l.NewKeptRows(size)
	for i := 0; i < size && h.size > 0; i++ {
		back := min(size-1-i, h.size-1)
		rows.Set(i, h.rows.At((h.head-back+h.size)%h.size))
	}
	h.rows, h.size, h.head = rows, size, size-1
}
