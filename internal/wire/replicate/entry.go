package replicate

import "github.com/dunlin-net/dunlin/internal/wire/schema"

// An Entry is one sender's state for one entity. While the receiver is up to date,
// the entry sleeps: the sender skips it until its source changes and wakes it.
type Entry struct {
	*offer
	slot   uint32
	asleep int32 // its index among its source's sleepers, counted from 1

	once     bool // see Restart
	muted    bool
	streamed bool // a record of it is in the stream
	// wasPredictable is set if the receiver may have been predicting it when its view last changed.
	wasPredictable bool

	shown uint64 // the snapshot at which it was first due
	first uint64 // the snapshot of the first record of it that was sent, or 0
	since uint64 // the snapshot of its last fresh start: shown, seen anew, or removed
	acked latest // the newest acknowledged snapshots, as of the last call to settle
	pin   *pin

	sender *Sender
}

// An offer is the part of an entry that an ordinary update needs. A sender keeps its
// offers in arrays of their own, since it runs through them in every snapshot, and in a large
// room the time for that goes by their size.
type offer struct {
	Source  *Source
	offered recent // the snapshots at which a record went, and is not known to be lost
	size    int32  // bits in its last record
	view    View
	fate    Fate
	usual   bool // the receiver has the entity, and any change is sent with no further checks
}

// A pin is the state of an entity that reliable events wait for.
type pin struct {
	snapshot uint64
	row      schema.Row // sent with the removal, if the entity goes before that snapshot arrives
	to       schema.Audience
	unseen   bool   // it counts among its sender's backlog
	after    uint64 // the receiver runs this many messages before it removes the entity
}

// View returns how much of the entity is sent.
func (e *Entry) View() View { return e.view }

// predicted reports whether each snapshot of the entity is compared with a prediction. Its
// owner is sent it only once, and predicts nothing.
func (e *Entry) predicted() bool { return e.view.Predictable() && !e.once }

// FirstSent returns the snapshot at which the entity was first sent, or 0 if it has yet to be.
func (e *Entry) FirstSent() uint64 { return e.first }

// SetView changes how much of the entity is sent, from the coming snapshot.
func (e *Entry) SetView(v View, snapshot uint64) {
	if v != e.view {
		e.wake(snapshot)
		e.Source.History(v) // workers must find it made
		e.view, e.wasPredictable = v, e.view.Predictable() || e.wasPredictable && e.acked[0] == 0
		e.restart(snapshot)
	}
}

// Restart sends the entity whole again. If once is set, nothing more follows when
// that has arrived, since the receiver is where the changes come from.
func (e *Entry) Restart(once bool, snapshot uint64) {
	e.wake(snapshot)
	e.once = once
	e.restart(snapshot)
}

// Mute stops or resumes updates, without removing the entity.
func (e *Entry) Mute(muted bool) { e.muted, e.usual = muted, false }

// Pin sends the entity's state of the coming snapshot whatever its priority. If the
// entity is removed before that arrives, row goes with the removal. If after is not
// zero, the removal tells the receiver to run that many messages first.
func (e *Entry) Pin(snapshot uint64, row schema.Row, after uint64) {
	e.wake(snapshot)
	if e.pin == nil {
		e.pin = new(pin)
	}
	*e.pin = pin{snapshot, row, e.view.To, false, max(after, e.pin.after)}
}

// Remove takes the entity away from the receiver, from the coming snapshot. The
// caller must not use the entry again.
func (e *Entry) Remove(fate Fate, snapshot uint64) {
	e.wake(snapshot)
	e.settle() // an acknowledgement may release the pin
	if e.first == 0 && fate == Destroyed && !e.muted {
		e.sender.guess(e.Source.Shape).missed(snapshot - e.shown)
	}
	if e.first == 0 && e.pin == nil {
		e.sender.free(e, snapshot)
		return
	}
	e.fate, e.muted = fate, false
	e.restart(snapshot)
	if e.first == 0 && e.pinned() {
		e.sender.keepUnseen(e, snapshot)
	}
}

func (e *Entry) restart(snapshot uint64) {
	e.since, e.acked, e.offered = snapshot, latest{}, recent{}
}

// pinned reports whether events still wait for the entity's state.
func (e *Entry) pinned() bool { return e.pin != nil && e.pin.snapshot != 0 }

// covered reports whether records at the given snapshots bring the receiver up to
// date. It takes two equal ones to show that a movement has ended.
func (e *Entry) covered(l latest) bool {
	if e.fate != Present {
		return l[0] != 0
	}
	c := &e.Source.History(e.view).views[e.view.To]
	return l[0] != 0 && l[0] >= c.changed && (l[1] >= c.moved || e.shown >= c.moved)
}

func (e *Entry) unpin() { e.pin.snapshot, e.pin.row = 0, schema.Row{} }

func (e *Entry) sleep() {
	e.sender.awake[e.slot/64] &^= 1 << (e.slot % 64)
	s := e.Source
	s.bedtime.Lock()
	s.sleepers = append(s.sleepers, e)
	e.asleep = int32(len(s.sleepers))
	s.bedtime.Unlock()
}

func (e *Entry) wake(snapshot uint64) {
	e.sender.awake[e.slot/64] |= 1 << (e.slot % 64)
	e.usual = false
	if e.asleep == 0 {
		return
	}
	sleepers := e.Source.sleepers
	last := sleepers[len(sleepers)-1]
	sleepers[e.asleep-1], last.asleep = last, e.asleep
	sleepers[len(sleepers)-1] = nil
	e.Source.sleepers, e.asleep = sleepers[:len(sleepers)-1], 0
	e.renew(snapshot)
}

// renew keeps a baseline within the window, for an entity that the receiver has
// had unchanged until the given snapshot, however long that has been.
func (e *Entry) renew(snapshot uint64) {
	if snapshot-e.acked[0] >= Window {
		e.ack(snapshot + 1 - Window)
	}
}
