package guest

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/input"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// An uploader sends the server the entities that this client owns, just as the server sends
// entities to it.
type uploader struct {
	world   *world.World
	column  *world.Column[replica]
	clock   *clock
	session *Session

	ids      world.Pool // to spawn with
	sender   replicate.Sender
	snapshot replicate.Snapshot
	frozen   []*replica // that are to be captured once more

	forwardLag world.Tick // by which other players' inputs are behind the present
	predicted  bool       // another client predicts something in this snapshot
}

// An upload is what the uploader keeps of one entity.
type upload struct {
	source  replicate.Source
	entry   *replicate.Entry
	listed  bool           // among the frozen
	earlier *schema.Layout // of the last run of the room that sent the entity, until this one does

	parent      world.ID
	parentSince world.Tick // when game code set that
}

func (u *uploader) beginRun() {
	u.sender = replicate.Sender{Priority: func(*replicate.Source) float64 { return 1 }, Stream: u.sendBig}
}

// coming returns the next snapshot that this client will send.
func (u *uploader) coming() uint64 { return u.snapshot.Number + 1 }

func (u *uploader) addIDs(m message.IDPool) error {
	if u.ids.Len() > 2*world.MaxPool {
		return errors.New("its pool of IDs is out of range")
	}
	u.ids = append(u.ids, world.Block{First: m.First, End: m.First + world.ID(m.Size)})
	return nil
}

func (u *uploader) newID() (world.ID, error) {
	id := u.ids.Next()
	switch {
	case id == 0:
		return 0, world.ErrNoID
	case u.world.Entity(id) != nil:
		return 0, fmt.Errorf("the server gave out ID %d twice", id)
	}
	u.ids.Use()
	return id, nil
}

func (u *uploader) start(r *replica) {
	r.upload = &upload{source: replicate.Source{ID: uint64(r.ID), Shape: r.Table.Shape}, parent: r.Parent}
	r.upload.entry = u.sender.Show(&r.upload.source, r.OwnersView(), u.coming())
}

// startFrom begins an upload's history again, from a row in some view. Each row that is sent starts
// from the one before, so the fields which this build lacks keep the values that they have there.
func (u *uploader) startFrom(r *replica, view replicate.View, row schema.Row) {
	up, shape, sent := r.upload, r.Table.Shape, r.OwnersView()
	row = shape.Layout(sent).Convert(row, shape.Layout(view))
	up.entry.Restart(false, u.coming())
	up.source = replicate.Source{ID: uint64(r.ID), Shape: shape}
	up.entry.SetView(sent, u.coming())
	up.source.Record(sent, u.coming()-1, row)
}

// restart has a new run of the room sent an entity.
func (u *uploader) restart(r *replica) {
	old, view, earlier := &r.upload.source, r.OwnersView(), r.upload.earlier
	u.start(r)
	r.upload.earlier = cmp.Or(earlier, old.Shape.Stepped)
	if row, ok := old.History(view).Newest(); ok && old.Shape == r.Table.Shape {
		u.startFrom(r, view, row)
	}
	u.changed(r)
}

// learnFields takes from a new build's sample the fields that an owner has no value for:
// those that its own build lacks, and those that the room's last build did.
func (u *uploader) learnFields(r *replica, s *replicate.Sample) {
	t, up, row := r.Table, r.upload, r.Table.Shape.Exact.Unpack(s.Row)
	t.Binding.Load(row, r.State, s.View.Exact)
	if up.earlier != nil && t.Shape.Exact.FillZeros(row, s.Row, up.earlier) {
		before := t.Clone(r.State)
		u.world.StoreSample(r.Entity, r.State, &replicate.Sample{View: s.View, Row: row})
		t.Binding.KeepUnsent(r.State, before)
	}
	u.startFrom(r, s.View, row)
}

func (u *uploader) stop(r *replica) {
	r.upload.entry.Remove(replicate.Hidden, u.coming())
	r.upload = nil
}

// changed follows a change of an entity's meta.
func (u *uploader) changed(r *replica) {
	if r.upload.parent != r.Parent {
		r.upload.parent, r.upload.parentSince = r.Parent, u.world.Tick
	}
	view := r.upload.entry.View()
	if row, ok := r.upload.source.History(view).Newest(); ok && view != r.OwnersView() {
		u.startFrom(r, view, row)
	}
	r.upload.entry.SetView(r.OwnersView(), u.coming())
	if r.Flags&world.Frozen != 0 && !r.upload.listed {
		r.upload.listed = true
		u.frozen = append(u.frozen, r)
	}
}

// forwarded returns the tick up to which other players' inputs have come, for the pawns
// that this client owns.
func (u *uploader) forwarded() world.Tick { return u.world.Tick - min(u.forwardLag, u.world.Tick) }

// followForwarded brings forwarded up to date, and returns it. Those inputs come with the
// server's snapshots, which drawing is just behind.
func (u *uploader) followForwarded() world.Tick {
	wanted := max(float64(u.world.Tick)-u.world.DrawTime-u.clock.TicksPerSnapshot, 0)
	// The lag moves only when it must, since each change is news to a controller.
	if math.Abs(wanted-float64(u.forwardLag)) > 1.5 {
		u.forwardLag = world.Tick(min(wanted+0.5, input.Horizon*u.clock.TickRate/2))
	}
	return u.forwarded()
}

// send sends a snapshot, if one is due at this tick.
func (u *uploader) send() {
	w := u.world
	if uint64(w.Tick)%w.Schema.TicksPerSnapshot() != 0 {
		return
	}
	u.snapshot.Begin(uint64(w.Tick) / w.Schema.TicksPerSnapshot())
	w.Seal(true)
	u.captureAll()
	w.Seal(false)
	u.sendPackets()
}

func (u *uploader) captureAll() {
	u.predicted = false
	for c := u.world.Awake.Cursor(); c.Next(); {
		u.capture(u.column.Of(c.Entity))
	}
	for _, r := range u.frozen {
		if r.mode != owned {
			continue
		}
		r.upload.listed = false
		if r.Flags&world.Frozen != 0 {
			u.capture(r)
		}
	}
	clear(u.frozen)
	u.frozen = u.frozen[:0]
}

func (u *uploader) capture(r *replica) {
	var lag uint16
	if r.MayBePredicted() {
		u.predicted = true
		lag = u.world.Pawns.InputLag(r.Entity)
	}
	u.world.Record(r.Entity, &r.upload.source, u.snapshot.Number, r.OwnersView().Exact, lag)
}

func (u *uploader) sendPackets() {
	s, now := u.session, u.session.Port.Now()
	s.Link.Advance(now)
	credit := s.credit()
	if credit <= 0 || s.Link.Stalled(now) {
		s.outbox.stateWaits = u.world.Awake.Len() > 0
		return
	}
	offered := s.spare(credit)
	s.outbox.stateWaits = u.sender.Plan(&u.snapshot, offered) >= offered
	// Whoever predicts a pawn needs to hear even that it has not changed.
	for n := 0; n < maxPackets && s.err == nil && (u.sender.More() || n == 0 && u.predicted); n++ {
		s.begin(0, noMessages)
		s.charge(s.finish(u.writeState))
	}
	u.sender.Drop()
}

func (u *uploader) writeState(body *bitio.Writer, limit int) {
	body.Bits(u.snapshot.Number, 16)
	u.sender.Write(body, &u.snapshot, u.session.Link.Next(), u.session.Link.Relied(), limit)
}

// sendBig sends a record that is too big for a packet, and returns the number of its message.
func (u *uploader) sendBig(section []byte) uint64 {
	_ = u.session.tell(message.BigState{Snapshot: u.snapshot.Number, Section: section}) // it has ended the session
	return u.session.stream.Sent()
}

// stateOf returns an entity as it is now, for a reliable message.
func (u *uploader) stateOf(r *replica) message.State {
	w, exact := u.world, r.OwnersView().Exact
	r.Behind = w.Pawns.InputLag(r.Entity)
	row := w.Row(r.Entity, &r.upload.source, exact)
	r.Behind = 0
	return message.State{Entity: r.ID, Type: &r.Table.EntityType, Tick: w.Tick, Next: u.coming(), Exact: exact, Row: row}
}

// tell sends a message with an entity's state, which the server must confirm at the end.
func (u *uploader) tell(m message.Message) error {
	if err := u.session.checkOpen(); err != nil {
		return err
	}
	err := u.session.tell(m)
	u.session.expectRun()
	return err
}

// sendUpdate brings the server up to date with an entity, reliably.
func (u *uploader) sendUpdate(r *replica) error {
	// The state may change back before a snapshot sees it, so send that anyway.
	r.upload.entry.Pin(u.coming(), u.world.KeptRow(r.Entity, &r.upload.source), 0)
	return u.tell(&message.Update{State: u.stateOf(r)})
}

// sendIfUnconfirmed is sendUpdate, unless the server is known to have the state.
func (u *uploader) sendIfUnconfirmed(r *replica) {
	if row := u.world.Row(r.Entity, &r.upload.source, r.OwnersView().Exact); !r.upload.entry.Has(row) {
		_ = u.sendUpdate(r) // it has ended the session
	}
}
