package host

import (
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/checkpoint"
	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/tree"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/link"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// Save returns the room as it is. It only copies, and leaves encoding to a caller
// who can do that off the tick.
func (h *Host) Save() (*checkpoint.Room, error) {
	w := h.World
	h.Kept.carried = h.Kept.carried.Living(w)
	r := &checkpoint.Room{
		Name: h.Name, Schema: w.Schema, Tick: w.Tick, LastPlayer: h.Players.lastID,
		World: checkpoint.World{LastID: h.Entities.ids.last, Scene: w.Scene.Name, SceneNumber: w.Scene.Number, Placed: w.Scene.Placements()},
		Kept:  h.Kept.save(), Carried: h.Kept.carried, Whole: map[world.ID]*tree.Node{},
	}
	r.Trips = h.Transfers.ledger.Trips()
	r.Timers = checkpoint.SaveTimers(w)
	h.Settings.save(r)
	r.Seats = h.Players.Seats.promised()
	for _, p := range h.Players.all {
		r.Players = append(r.Players, p.save())
	}
	w.Seal(true)
	defer w.Seal(false)
	for _, t := range w.Tables {
		saved := checkpoint.Table{IDs: make([]world.ID, 0, t.Entities.Len()), Rows: t.Shape.Exact.NewRows(t.Entities.Len())}
		var form *tree.Form
		for c := t.Entities.Cursor(); c.Next(); {
			if whole := w.Capture(c.Entity, saved.Rows.At(len(saved.IDs)), true); !whole {
				if form == nil {
					form = tree.OfField(t.Field)
				}
				if state, err := form.Capture(c.State, tree.Labels{}); err == nil { // else Capture has warned of its token
					r.Whole[c.ID] = state
				}
			}
			saved.IDs = append(saved.IDs, c.ID)
			if extra, ok := h.Entities.column.Of(c.Entity).save(); ok {
				r.Extras = append(r.Extras, extra)
			}
		}
		r.Tables = append(r.Tables, saved)
	}
	return r, nil
}

func (p *Player) save() checkpoint.Player {
	v := &p.Viewer
	saved := checkpoint.Player{ID: p.ID, Groups: v.Groups, Follows: p.Following(), Joining: p.room.Loading.unfinished(p)}
	if v.HasView {
		saved.View = new(v.View)
	}
	if s := p.Session; s != nil {
		saved.Session = &checkpoint.Session{
			Key: s.Key, Account: s.Account, Claims: s.Claims, Maker: s.Maker, Viewer: v.Index(), Loading: v.Loading, Reloading: s.reloading,
			Mail: s.conn.stream.Mail(), Pool: slices.Clone(s.uploads.ids), Totals: s.Totals(), Stay: s.Stay,
		}
		for d := range v.Sender.Pins() {
			saved.Session.Pins = append(saved.Session.Pins, checkpoint.Pin{
				ID: world.ID(d.ID), Type: d.Shape.Index, Fate: d.Fate, To: d.To, Snapshot: d.Snapshot, After: d.After, Row: checkpoint.NewRow(d.Shape.Stepped.Unpack(d.Row)),
			})
		}
		if early := s.intake.early; early.Body != nil {
			mail := &saved.Session.Mail
			mail.In = slices.Insert(mail.In, 0, link.Letter{Number: early.Number, Data: early.Bytes(s.clock.schema)})
		}
	}
	return saved
}

// save returns what no row holds of an entity, if there is any such thing.
func (x *entity) save() (extra checkpoint.Extra, needed bool) {
	e := x.Entity
	extra = checkpoint.Extra{ID: e.ID, Detached: e.Fate != replicate.Present, Followed: x.followed, Groups: x.Groups, Team: x.Team, Next: x.ownership.next}
	if e.Flags&world.Frozen != 0 && e.Table.Traits&game.ProxyWhenFrozen == 0 {
		extra.SeenBy = x.SeenBy()
	}
	if e.Input != nil {
		extra.Held = new(checkpoint.NewRow(e.Input.Now()))
		for _, tap := range e.Input.Taps() {
			extra.Taps = append(extra.Taps, checkpoint.NewRow(tap))
		}
	}
	if q := e.Queue; q != nil {
		extra.Ran, extra.Missed, extra.Queued = q.Ran, slices.Clone(q.Missed), map[uint64]checkpoint.Row{}
		for tick := q.Needed(); tick <= q.Newest; tick++ {
			if input, ok := q.Inputs.At(tick); ok {
				extra.Queued[tick] = checkpoint.NewRow(input)
			}
		}
	}
	return extra, extra.Detached || extra.Groups != nil || extra.Team != 0 || extra.Next != 0 || extra.SeenBy != nil || e.Input != nil || e.Queue != nil
}
