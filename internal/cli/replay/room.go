package replay

import (
	"errors"
	"io"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/record/recording"
)

// Spectators, and whatever they try to spawn, get IDs above these, so they never collide
// with recorded ones.
const (
	lastPlayer world.PlayerID = 1 << 30
	lastEntity world.ID       = 1 << 51
)

var errSpectator = errors.New("this is a replay, which its spectators cannot change")

// Game returns a game to serve a file with, at the rates of its schema.
func Game(f *recording.File) (*game.Game, error) {
	g, err := game.StandIn(f.Schema.Bytes())
	if err != nil {
		return nil, err
	}
	for _, d := range g.Entities {
		if d.Traits&game.Profile == 0 { // a profile takes no other trait
			d.Traits |= game.ProxyWhenFrozen // a spectator joins late, and must still see what is frozen
		}
	}
	_, err = world.NewCatalog(g, f.Schema)
	return g, err
}

// A Room shows what a deck says.
type Room struct {
	deck   *Deck
	cursor *recording.Cursor
	next   *recording.Snapshot // nil at the end
	stage  *stage
	failed func(error)
}

// Play has an empty room of the file's Game follow the deck. If the file proves to be
// damaged, failed is told, and the replay pauses.
func (d *Deck) Play(h *host.Host, failed func(error)) *Room {
	w := h.World
	r := &Room{deck: d, cursor: d.file.Cursor(), stage: newStage(h, d.file), failed: failed}
	h.Settings.NoReloads = true // a reload is the way to have the ticks set right: see Cue
	h.Players.SkipTo(lastPlayer)
	_, _ = h.Entities.Reserve(int(lastEntity)) // an empty room has enough IDs, so this cannot fail
	for _, t := range w.Tables {
		t.Hooks.CheckState = append(t.Hooks.CheckState, func(world.PlayerID, world.ID, unsafe.Pointer, unsafe.Pointer) error { return errSpectator })
		t.Hooks.CheckRequest = append(t.Hooks.CheckRequest, func(world.PlayerID, world.ID) error { return errSpectator })
	}
	for _, d := range w.Game.Events {
		t := w.Events.Of(d)
		t.Checks = append(t.Checks, func(world.Origin, world.Audience, unsafe.Pointer) error { return errSpectator })
	}
	w.TickHooks = append(w.TickHooks, func(game.Step) {
		if h.Sent() { // this tick will be sent
			r.step()
		}
	})
	r.start(d.file.First)
	return r
}

// Cue readies the room for a spectator who is about to join. The room's tick is set to the
// recorded one only for the first spectator, since a client's clock never goes back.
func (r *Room) Cue() {
	if r.stage.host.Players.Clients() == 0 {
		r.start(r.deck.cue())
	}
}

func (r *Room) start(snapshot uint64) {
	r.stage.empty()
	r.stage.host.SetTick(r.deck.file.Tick(snapshot))
	r.seek(snapshot)
}

func (r *Room) step() {
	snapshot, share, leap := r.deck.advance()
	if leap {
		r.seek(snapshot)
	}
	for r.next != nil && r.next.Number <= snapshot {
		r.stage.play(r.next)
		r.readAhead()
	}
	if share > 0 && r.next != nil && r.next.Number == snapshot+1 {
		r.stage.blend(r.next, share)
	}
}

func (r *Room) seek(snapshot uint64) {
	if err := r.cursor.Seek(snapshot); err != nil {
		r.stop(err)
		return
	}
	r.stage.leap(r.cursor.State)
	r.readAhead()
}

func (r *Room) readAhead() {
	var err error
	r.next, err = r.cursor.Next()
	if errors.Is(err, io.EOF) {
		r.next = nil
	} else if err != nil {
		r.stop(err)
	}
}

func (r *Room) stop(err error) {
	r.next = nil
	r.deck.SetPaused(true)
	r.failed(err)
}
