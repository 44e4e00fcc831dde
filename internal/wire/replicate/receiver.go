package replicate

import (
	"errors"
	"math"

	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/codec"
	"github.com/dunlin-net/dunlin/internal/wire/link"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

var errBaseline = errors.New("a record refers to a baseline that never arrived")

// A Receiver turns sections into tracks.
type Receiver struct {
	Shapes []*Shape // nil for the types that the sender may not send
	Slots  int      // the most that the sender may use; 0 for no limit but the format's
	// Still is the newest snapshot at which every exact track was known to be as
	// its newest sample has it.
	Still uint64
	// Allocated is the weight of all the tracks that it has ever made.
	Allocated int

	slots   []slot
	lists   slotLog
	newest  uint64 // the newest snapshot that was read
	outage  outage
	touched []*Track

	implied  []uint32
	listed   slotSet
	listings []listing
	decoded  []decoded
	whole    schema.Row // scratch
}

// An outage is a run of snapshots in which a movement could have gone unheard of: its
// packets were lost, or the sender was holding its state back.
type outage struct{ from, to uint64 }

// minOutage is how many packets in a row must be lost for an outage. Fewer can hide only a
// short movement.
const minOutage = 4

// recovery is how many snapshots a sender may take to make up for an outage, since it must
// first hear what was lost.
const recovery = Window / 2

func (o *outage) note(from, to uint64) {
	if o.length(from) == 0 {
		o.from = from
	}
	o.to = max(o.to, to)
}

// length returns how long before a snapshot the outage began, or 0 if it is long over.
func (o *outage) length(snapshot uint64) uint64 {
	if o.to == 0 || snapshot > o.to+recovery || snapshot <= o.from {
		return 0
	}
	return snapshot - o.from
}

type slot struct {
	track  *Track
	goneAt uint64 // the newest snapshot that removed an entity from this slot
}

// decoded is a record that has been read, and not yet applied.
type decoded struct {
	sample Sample     // with no snapshot if the record has none
	memory schema.Row // for the sample, unless that is read straight into its track
	id     uint64
	shape  *Shape
	fate   Fate
	goneAt uint64
	after  uint64
}

// Records returns the number of records in the section that was last read.
func (c *Receiver) Records() int { return len(c.listings) }

// Touched calls f for each track that has had a record since the last call.
func (c *Receiver) Touched(f func(*Track)) {
	for _, t := range c.touched {
		t.touched = false
		f(t)
	}
	clear(c.touched)
	c.touched = c.touched[:0]
}

// ReadPacket reads the section of a packet. If it fails, nothing has changed,
// and the packet must not be acknowledged.
func (c *Receiver) ReadPacket(r *bitio.Reader, snapshot uint64, p link.Packet) error {
	if snapshot+lateness < c.newest {
		return link.ErrStale
	}
	still := r.Bool()
	if err := c.read(r, snapshot, p.Seq); err != nil {
		return err
	}
	if still {
		c.Still = max(c.Still, snapshot)
	}
	// A sender that has weighed its entities either sends some, or says that they are still.
	if p.Missed >= minOutage || !still && len(c.listings) == 0 && snapshot > c.newest {
		c.outage.note(c.newest, snapshot)
	}
	missed := uint8(min(max(uint64(p.Missed), c.outage.length(snapshot)), math.MaxUint8))
	c.newest = max(c.newest, snapshot)
	c.listed = c.listed[:0]
	for i, l := range c.listings {
		c.listed = c.listed.with(l.slot)
		c.decoded[i].sample.Missed = missed
		c.apply(l, &c.decoded[i], snapshot)
	}
	c.lists.add(p.Seq, p.Seq-min(p.Seq, link.History), c.listed)
	return nil
}

// ReadStreamed reads a section that came by the reliable stream.
func (c *Receiver) ReadStreamed(section []byte, snapshot uint64) error {
	r := bitio.NewReader(section)
	if err := c.read(&r, snapshot, 0); err != nil {
		return err
	}
	for i, l := range c.listings {
		c.apply(l, &c.decoded[i], snapshot)
	}
	return nil
}

func (c *Receiver) read(r *bitio.Reader, snapshot, seq uint64) error {
	c.listings = c.listings[:0]
	if !r.Bool() {
		return r.Err()
	}
	var implied slotSet
	if back := uint64(r.Small(runOrder, int(min(seq, maxReference)))); back != 0 {
		var ok bool
		implied, ok = c.lists.get(seq - back)
		if !ok {
			return errBaseline
		}
	}
	c.implied = implied.appendTo(c.implied[:0])
	c.listings = readIndex(r, c.implied, c.listings)
	if n := len(c.listings); n > 0 && c.Slots > 0 && int(c.listings[n-1].slot) >= c.Slots {
		return errors.New("a section has more entities than its sender may")
	}
	if seq == 0 && len(c.listings) > 1 {
		return errors.New("a streamed section has more than one record")
	}
	if more := len(c.listings) - len(c.decoded); more > 0 {
		c.decoded = append(c.decoded, make([]decoded, more)...)
	}
	var base codec.Baselines
	for i := 0; i < len(c.listings) && r.Err() == nil; i++ {
		l, d := c.listings[i], &c.decoded[i]
		switch l.form {
		case whole:
			c.readWhole(r, d, l.slot, snapshot)
		case removal:
			c.readRemoval(r, d, l.slot, snapshot)
		default:
			base.SetAges(l.ages)
			c.readDelta(r, d, l, &base, snapshot)
		}
	}
	return r.Err()
}

func (c *Receiver) track(slot uint32) *Track {
	if int(slot) >= len(c.slots) {
		return nil
	}
	return c.slots[slot].track
}

func (c *Receiver) readDelta(r *bitio.Reader, d *decoded, l listing, base *codec.Baselines, snapshot uint64) {
	t := c.track(l.slot)
	if t == nil {
		r.Fail(errBaseline)
		return
	}
	c.Allocated -= t.Weight()
	d.sample.Row = *t.spare() // first, since that may drop samples
	c.Allocated += t.Weight()
	view, ok := t.baselines(base, snapshot, l.ages)
	if !ok {
		r.Fail(errBaseline)
		return
	}
	layout := t.Shape.Layout(view)
	d.id, d.shape, d.sample.Snapshot, d.sample.View = t.ID, t.Shape, snapshot, view
	if !layout.Packs() {
		codec.Read(r, layout, view.To, d.sample.Row, base, l.form == woken)
		return
	}
	codec.Read(r, layout, view.To, c.target(d, layout), base, l.form == woken)
	c.keep(d, layout)
}

// target returns a row for a record to overwrite, and for keep to give to d. A section may have
// thousands, so those that will be packed share one.
func (c *Receiver) target(d *decoded, l *schema.Layout) schema.Row {
	row := &d.memory
	if l.Packs() {
		row = &c.whole
	}
	if len(row.Nums) != len(l.Zero.Nums) || len(row.Texts) != len(l.Zero.Texts) {
		*row = l.Reuse(*row)
	}
	return *row
}

func (c *Receiver) keep(d *decoded, l *schema.Layout) {
	if l.Packs() {
		d.memory = l.Pack(d.memory, c.whole)
	}
	d.sample.Row = d.memory
}

func (c *Receiver) readWhole(r *bitio.Reader, d *decoded, slot uint32, snapshot uint64) {
	d.id = r.Uint()
	index := r.Small(1, len(c.Shapes)-1)
	if r.Err() != nil || c.Shapes[index] == nil {
		r.Fail(errors.New("a record is of a type that its sender may not send"))
		return
	}
	d.shape, d.sample.View, d.sample.Snapshot = c.Shapes[index], readView(r), snapshot
	t := c.track(slot)
	if d.id == 0 || d.id >= 1<<53 || t != nil && (t.ID == d.id && t.Shape != d.shape || t.ID != d.id && t.Fate == Present) {
		r.Fail(errors.New("a record has a bad ID, or takes another entity's slot"))
	}
	layout := d.shape.Layout(d.sample.View)
	codec.ReadChange(r, layout, d.sample.View.To, c.target(d, layout), layout.Zero)
	c.keep(d, layout)
}

func (c *Receiver) readRemoval(r *bitio.Reader, d *decoded, slot uint32, snapshot uint64) {
	*d = decoded{memory: d.memory, fate: Fate(r.Bits(2))}
	if d.fate == Present {
		r.Fail(errors.New("a removal has no cause"))
	}
	d.goneAt = snapshot - min(r.Uint(), snapshot)
	if !r.Bool() {
		return
	}
	d.after = r.Uint()
	if r.Bool() {
		c.readWhole(r, d, slot, snapshot-min(r.Uint(), snapshot-1))
	}
}

func (c *Receiver) apply(l listing, d *decoded, snapshot uint64) {
	if more := int(l.slot) + 1 - len(c.slots); more > 0 {
		c.slots = append(c.slots, make([]slot, more)...)
	}
	s := &c.slots[l.slot]
	t := s.track
	if d.sample.Snapshot > s.goneAt && l.form >= whole && (t == nil || t.Fate != Present) {
		t = &Track{ID: d.id, Shape: d.shape}
		t.insert(&d.sample)
		s.track, c.Allocated = t, c.Allocated+t.Weight()
	} else if t != nil && t.ID == d.id && t.Shape == d.shape && (l.form != removal || d.sample.Snapshot > t.Newest().Snapshot) {
		c.Allocated -= t.Weight()
		t.insert(&d.sample)
		c.Allocated += t.Weight()
	}
	if l.form == removal {
		s.goneAt = max(s.goneAt, snapshot)
		if t != nil && t.Fate == Present {
			t.Fate, t.GoneAt, t.After = d.fate, d.goneAt, d.after
		}
	}
	if t != nil && !t.touched {
		t.touched, c.touched = true, append(c.touched, t)
	}
}
