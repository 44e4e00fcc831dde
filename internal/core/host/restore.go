package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/checkpoint"
	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/input"
	"github.com/dunlin-net/dunlin/internal/wire/link"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A restorer puts a checkpoint's entities and players into a room.
type restorer struct {
	from     *checkpoint.Room
	old      *world.Catalog // reads the checkpoint's inputs, mail and pinned rows
	world    *world.World
	entities *Entities
	players  *Players
	kept     *Kept
}

// restore fills the room from its checkpoint, once the rules have been set up.
func (h *Host) restore(from *checkpoint.Room) error {
	w := h.World
	old, err := from.Earlier(w.Catalog)
	if err != nil {
		return err
	}
	r := restorer{from, old, w, &h.Entities, &h.Players, &h.Kept}
	r.restoreScene()
	if err := h.Kept.recallAll(from); err != nil {
		return err
	}
	revival, err := from.Revive(w)
	if err != nil {
		return err
	}
	changed, err := from.Timers.Restore(w, h.Kept.renames)
	if err != nil {
		return err
	}
	h.Kept.narrow(changed...)
	h.Kept.carried = revival.Carried
	h.Kept.narrow(revival.Narrowed...)
	h.Kept.noteLoose(revival.Loose...)
	r.noteNewBuild(revival.Entities)
	w.Callbacks.Muted = false
	w.Notices.Hold()
	if err := r.restoreAll(revival); err != nil {
		return err
	}
	if err := h.Settings.restore(from); err != nil {
		h.Kept.narrow("a setting: " + err.Error())
	}
	h.Players.Seats.restore(from.Seats)
	h.Players.endGone(from)
	w.Timers.Repeats = from.RepeatsIn(w)
	w.Notices.Release()
	w.Timers.Repeats = nil
	for _, hook := range h.Hooks.Restore {
		hook(from.Lost, from.Slept)
	}
	for _, saved := range from.Players {
		if p := h.Players.Get(saved.ID); p != nil && saved.Joining {
			h.Players.joinAgain(p)
		}
	}
	h.Kept.limitCarried()
	return nil
}

// restoreScene runs the hooks of the saved scene, for the sake of its level. The checkpoint
// has all that they and the rules spawn, so that is thrown away.
func (r *restorer) restoreScene() {
	scene, saved, ids := &r.world.Scene, r.from.World, &r.entities.ids
	r.destroyAll()
	ids.last, ids.restored = max(ids.last, saved.LastID), saved.Placed
	scene.Begin(saved.Scene, saved.SceneNumber)
	if saved.SceneNumber != 0 {
		scene.Load()
	}
	r.destroyAll()
	scene.Reset(saved.Placed)
	ids.restored = nil
	r.players.all, r.players.lastID = nil, r.from.LastPlayer
}

func (r *restorer) destroyAll() {
	for _, t := range slices.Backward(r.world.Tables) { // players last, since they control the rest
		for c := t.Entities.Cursor(); c.Next(); {
			c.Flags &^= world.InScene
			_ = r.entities.destroy(c.Entity) // only a scene entity's can fail
		}
	}
}

func (r *restorer) restoreAll(revival *checkpoint.Revival) error {
	if err := r.restoreEntities(revival.Entities); err != nil {
		return err
	}
	if err := r.restorePlayers(); err != nil {
		return err
	}
	for i := range revival.Extras {
		r.restoreExtra(&revival.Extras[i])
	}
	for id, row := range revival.Inputs {
		if held := r.world.Entity(id).Input; held != nil {
			held.Set(row)
		}
	}
	for i, p := range r.players.all {
		if err := p.Follow(r.from.Players[i].Follows); err != nil {
			return err
		}
		if err := r.entities.completeProfiles(p.ID); err != nil { // this build may have new types
			return err
		}
		if saved := r.from.Players[i].Session; saved != nil {
			for _, pin := range saved.Pins {
				r.restorePin(p, pin)
			}
		}
	}
	return nil
}

// restoreEntities adds saved entities. What refers to an entity or a player that is not
// there loses that tie.
func (r *restorer) restoreEntities(entities []*world.Entity) error {
	w := r.world
	slices.SortFunc(entities, func(a, b *world.Entity) int { // players first
		return cmp.Or(cmp.Compare(min(a.Table.Index, 1), min(b.Table.Index, 1)), cmp.Compare(a.ID, b.ID))
	})
	parents := make([]world.ID, len(entities))
	for i, e := range entities {
		if e.ID == 0 || e.ID >= world.IDLimit || w.Entity(e.ID) != nil {
			return fmt.Errorf("entity %d is there twice, or its ID is out of range", e.ID)
		}
		parents[i], e.Parent = e.Parent, 0
		e.Drawn, e.Dormant = world.Copy{State: e.State}, e.Flags&world.Frozen != 0
		r.dropImpossibleRoles(e)
		w.Add(e)
		w.FileAwake(e)
		w.Pawns.Resume(e, w.Tick)
		w.Control.SetMeta(e, e.Meta)
		r.entities.Changed(e)
	}
	for i, e := range entities {
		if parent, err := w.ParentFor(e, parents[i]); err == nil && parent != nil {
			w.Link(e, parent)
		}
	}
	for _, e := range entities {
		if e.Table.IsRoster() {
			r.entities.bind(world.PlayerOf(e), world.PlayerOf(e).Entity)
		}
		r.confine(e)
		w.Announce(e)
	}
	return nil
}

// dropImpossibleRoles takes from an entity the roles that this build, or these players, cannot have.
func (r *restorer) dropImpossibleRoles(e *world.Entity) {
	roster := &r.world.Roster
	if !roster.Has(e.Owner) || roster.IsBot(e.Owner) || !e.Table.Ownable() {
		e.Owner = world.Server
	}
	if e.Controller != world.Server && !roster.Has(e.Controller) {
		e.Controller, e.Flags = 0, e.Flags&^(world.Controlled|world.Predicted)
	}
	if !e.Table.Moves() {
		e.Flags &^= world.Predicted
	}
}

// confine brings a position within this build's range, which takes the entity's parents.
func (r *restorer) confine(e *world.Entity) {
	before := e.Table.Binding.Place(e.State)
	r.world.Confine(e.Table, e.State, e.Meta)
	if e.Table.Binding.Place(e.State) != before {
		r.world.Space.Moved(e)
		r.kept.narrow(e.Table.Name + ": a position is outside its new limits")
	}
}

func (r *restorer) restorePlayers() error {
	mismatch := errors.New("its players do not match their entities")
	if len(r.from.Players) > MaxPlayers {
		return fmt.Errorf("it has %d players, and a room holds at most %d", len(r.from.Players), MaxPlayers)
	}
	var last world.PlayerID
	for _, saved := range r.from.Players {
		state := r.world.Roster.Player(saved.ID)
		if state == nil || state.Bot != (saved.Session == nil) || saved.ID > r.players.lastID || saved.ID <= last {
			return mismatch
		}
		last = saved.ID
		p := r.players.list(state, nil)
		p.Viewer.Groups = saved.Groups
		if saved.View != nil {
			p.Viewer.View, p.Viewer.HasView = *saved.View, true
		}
		if saved.Session != nil {
			r.restoreSession(p, saved.Session)
		}
	}
	if len(r.players.all) != r.world.Roster.Table.Entities.Len() {
		return mismatch
	}
	return nil
}

func (r *restorer) restoreSession(p *Player, saved *checkpoint.Session) {
	pass := Pass{Name: p.Name, Key: saved.Key, Account: saved.Account, Claims: saved.Claims, Maker: saved.Maker}
	s := newSession(pass, r.players.clock, r.players.settings.budget)
	mail := message.Carry(saved.Mail, message.Reader{Catalog: r.old, FromClient: true}, r.world)
	if countEvents(mail.In) < countEvents(saved.Mail.In) {
		r.kept.narrow("waiting events: their type has gone, or a field of it has changed kind")
	}
	s.openLink(mail, r.players.settings.budget)
	s.run = run{restored: true, syncing: true, earlier: saved.Totals}
	s.uploads.ids, s.Stay, s.reloading = saved.Pool, saved.Stay, saved.Reloading
	p.Session, p.Viewer.Loading = s, saved.Loading
	r.players.connect(p)
	s.dropReplies()
	if r.from.Lost > 0 {
		s.write(message.Restored{})
		s.describeScene(&r.world.Scene)
	}
	r.players.topUpIDs(s)
}

func countEvents(letters []link.Letter) (n int) {
	for _, letter := range letters {
		if _, ok := message.EventType(letter.Data, game.MaxTypes); ok {
			n++
		}
	}
	return n
}

// restorePin sees that events in a player's mail find their entity, though it be gone.
func (r *restorer) restorePin(p *Player, pin checkpoint.Pin) {
	if pin.Type < 0 || pin.Type >= len(r.old.Schema.Entities) || pin.To > schema.Owner || pin.Fate > replicate.Hidden {
		return
	}
	from, sight := r.old.EntityTypes[pin.Type], r.players.interest
	row, ok := pin.Row.In(from.Shape.Stepped)
	if !ok || from.Declared == nil {
		return
	}
	t := r.world.Table(from.Declared.Go)
	row, snapshot := t.ConvertRow(from, row, false), min(max(pin.Snapshot, 1), sight.Snapshot)
	pinned := replicate.Pinned{ID: uint64(pin.ID), Shape: t.Shape, Fate: pin.Fate, To: pin.To, Row: row, Snapshot: snapshot, After: pin.After}
	if pin.Fate != replicate.Present {
		p.Viewer.Sender.SendRemoved(pinned, sight.Snapshot)
	} else if e := r.world.Entity(pin.ID); e != nil && e.Table == t && e.Fate == replicate.Present {
		// It may be on its way out of sight, and then goes with this row.
		if entry := sight.Show(&p.Viewer, sight.Subject(e)); entry != nil {
			entry.Restore(pinned)
		}
	}
}

func (r *restorer) restoreExtra(extra *checkpoint.Extra) {
	e, sight := r.world.Entity(extra.ID), r.players.interest
	if e == nil {
		return
	}
	x := r.entities.column.Of(e)
	sight.SetGroups(&x.Subject, extra.Groups)
	x.Team, x.followed = extra.Team, extra.Detached && extra.Followed
	x.ownership.next = min(extra.Next, sight.Snapshot+1)
	if extra.SeenBy != nil && !extra.Detached {
		for i, p := range r.players.all {
			if saved := r.from.Players[i].Session; saved != nil && extra.Saw(saved) {
				sight.Show(&p.Viewer, &x.Subject)
			}
		}
	}
	if from := r.old.EntityType(e.Table.Declared); from.Moves() {
		r.restoreInputs(x, extra, from)
	}
}

func (r *restorer) restoreInputs(x *entity, extra *checkpoint.Extra, from *world.EntityType) {
	w, e := r.world, x.Entity
	restore := func(saved checkpoint.Row, use func(schema.Row)) {
		if row, ok := saved.In(from.InputLayout); ok {
			use(e.Table.ConvertInput(from, row))
		}
	}
	if extra.Held != nil && e.Input != nil {
		for _, tap := range extra.Taps {
			restore(tap, e.Input.Tap)
		}
		restore(*extra.Held, e.Input.Set)
	}
	if lag := uint64(w.Tick) - extra.Ran; e.Queue == nil || extra.Ran == 0 || float64(lag) > input.Horizon*float64(w.Schema.TickRate) {
		return
	}
	w.Pawns.Resume(e, world.Tick(extra.Ran))
	x.ownership.acked = 0 // a client that owns it may lack any of them
	e.Queue.Missed = slices.Clone(extra.Missed[:min(len(extra.Missed), w.Schema.TickRate)])
	for tick, saved := range extra.Queued {
		restore(saved, func(row schema.Row) { e.Queue.Add(tick, row) })
	}
}
