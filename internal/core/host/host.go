// Package host runs one room, a tick at a time. Packets and the time go in, and packets
// come out: it has no goroutine, socket or clock of its own.
package host

import (
	"math"
	"slices"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/checkpoint"
	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/interest"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// Config is how a room is set up.
type Config struct {
	Name   string
	Game   *game.Game
	Schema *game.Schema
	Budget int           // bytes a second to each client; 0 for the default
	Tick   world.Tick    // the one before the first
	Grace  time.Duration // for a client to resume in; 0 for the default, and negative for none
	Warn   func(error)

	Run      string // names this run of the room, among all runs of all rooms
	Solitary bool   // it can reach no other room

	Properties map[string]string
	Unlisted   bool
	From       *checkpoint.Room // to restore, after its Leap; nil for a fresh room
}

// Hooks are the callbacks that only a room has.
type Hooks struct {
	Start, Close []func()
	Restore      []func(lost, slept time.Duration)

	Join, Leave, Ready, Away, Back, Reload, Undelivered []func(*Player)

	// Correction hears what clients say of their mispredictions.
	Correction []func(p *Player, diverged *schema.Field, count int)

	Request map[string]Handler // by kind
	Busy    []func() bool      // see Host.Busy
}

// A Host is the server's side of one room. It runs its parts in the order of a tick.
type Host struct {
	Name    string
	Driver  any // the driver's own, for game code to reach
	Outside Outside
	Crew    Crew          // the driver may give it another
	Closing *ending.Error // if the rules have asked the driver to close the room

	World     *world.World
	Interest  *interest.Map
	Hooks     Hooks
	Settings  Settings
	Entities  Entities
	Players   Players
	Kept      Kept
	Transfers Transfers
	Jobs      Jobs

	clock       clock
	receiver    receiver
	broadcaster *broadcaster
	from        *checkpoint.Room // until it has started
}

// A clock is a room's time, as the parts that face clients need it.
type clock struct {
	now      time.Duration
	schema   *game.Schema
	interest *interest.Map
}

// coming returns the next snapshot to be sent.
func (c *clock) coming() uint64 { return c.interest.Snapshot }

// A side is what game code's verbs come to on the server. It implements world.Side.
type side struct {
	*Entities
	*router
	*rewinder
	host *Host // only for Of
}

// Of returns the host of a server's world.
func Of(w *world.World) *Host { return w.Side.(*side).host }

// New returns an empty room. The caller sets up its rules, and calls Start.
func New(c Config, now time.Duration) (*Host, error) {
	catalog, err := world.NewCatalog(c.Game, c.Schema)
	if err != nil {
		return nil, err
	}
	w := world.New(catalog)
	w.IsServer, w.Warn = true, c.Warn
	w.Timers.BaseID = timerBase(c)
	w.Timers.LastID = w.Timers.BaseID
	h := &Host{Name: c.Name, Crew: solo{}, World: w, Interest: interest.New(w), from: c.From}
	h.clock = clock{now, c.Schema, h.Interest}
	h.Hooks.Request = map[string]Handler{}
	h.Kept = newKept(w, c.From)
	if c.From != nil {
		c.Tick, c.Properties, c.Unlisted = c.From.Tick, c.From.Properties, c.From.Settings.Unlisted
		// The rules run again, for their callbacks. What they spawn is thrown away unseen.
		w.Callbacks.Muted = true
	}
	h.Settings = newSettings(c, h.Interest)
	h.assemble()
	h.Transfers = newTransfers(h, c)
	h.Players.away = h.Transfers.ledger.Away
	h.SetTick(c.Tick)
	w.Setup()
	return h, nil
}

// assemble hands each part those that it needs.
func (h *Host) assemble() {
	w, sight, clock, entities, players := h.World, h.Interest, &h.clock, &h.Entities, &h.Players
	h.Entities = newEntities(w, sight)
	h.Players = Players{
		world: w, interest: sight, clock: clock, settings: &h.Settings, hooks: &h.Hooks, entities: entities,
		orphans: orphans{world: w, interest: sight, settings: &h.Settings, entities: entities},
	}
	players.Seats = Seats{players, map[holder]time.Duration{}, 0}
	players.Loading.clock = clock
	h.Hooks.Request[HoldRequest] = players.Seats.holdForAccounts
	h.Hooks.Busy = append(h.Hooks.Busy, func() bool { return players.Seats.promised() != nil })
	h.Hooks.Busy = append(h.Hooks.Busy, func() bool { return h.Jobs.Waiting() > 0 })
	router := &router{world: w, interest: sight, entities: entities, players: players}
	checker := &checker{world: w, interest: sight, entities: entities}
	requests := &requests{world: w, interest: sight, entities: entities, players: players, checker: checker}
	h.receiver = receiver{world: w, hooks: &h.Hooks, entities: entities, players: players, router: router, checker: checker, requests: requests}
	h.receiver.job = h.receiver.readPackets
	h.broadcaster = newBroadcaster(w, sight, entities)

	w.Side = &side{entities, router, &rewinder{world: w, interest: sight, settings: &h.Settings, players: players}, h}
	w.Scene.Placed = h.placed
	w.Pawns.Ran, w.Simulation.Pushed = entities.relayInput, sight.NotePush
	w.Pawns.Starved = func(p world.PlayerID) { players.Get(p).Session.Stats.StarvedInputs++ }
}

// Start populates the room: from its checkpoint, or else by its hooks.
func (h *Host) Start() error {
	h.Settings.noteRuled()
	if from := h.from; from != nil {
		h.from = nil
		if from.Closed { // only its jobs go on
			h.Hooks.Restore, h.Closing, h.Players.closed, h.Jobs.closed = nil, errClosing, true, true
		}
		return h.restore(from)
	}
	for _, hook := range h.Hooks.Start {
		hook()
	}
	return nil
}

// SetTick sets the clock of a room that has no clients and no entities.
func (h *Host) SetTick(tick world.Tick) {
	h.World.Tick, h.World.DrawTime = tick, float64(tick)
	h.Interest.Snapshot = uint64(tick)/h.World.Schema.TicksPerSnapshot() + 1
}

// Tick runs one tick, on the packets that have been received.
func (h *Host) Tick(now time.Duration) {
	w := h.World
	h.clock.now = now
	h.Players.drain(h.broadcaster.senders[0])
	if h.Closed() {
		h.Jobs.step()
		return
	}
	w.Tick++
	w.DrawTime = float64(w.Tick)
	h.receiver.receiveAll(h.Crew)
	h.Players.dismissEnded()
	h.Players.orphans.checkAll(h.Players.sessions)
	w.BeginTick()
	w.Pawns.MoveAll(w.Tick)
	w.Simulation.AfterMoves(w.Tick, true, nil)
	w.EndTick()
	w.ExpireQuestions(now)
	h.Transfers.ledger.Step(now)
	h.Jobs.step()
	h.closeIfSettled()
	if h.Sent() {
		h.send()
	}
}

// send sends a snapshot, in three phases. The crew shares most of the first and the last.
func (h *Host) send() {
	coming := h.clock.coming()
	h.World.Seal(true) // game code that runs from here on may only read
	h.Entities.capturer.captureAll(h.Crew, h.Entities.Witness)
	h.Interest.Update()
	for _, s := range h.Players.sessions {
		h.Entities.capturer.captureShared(&s.player.Viewer)
		h.Entities.relayQueued(&s.player.Viewer)
		s.checkSynced()
		if (coming+uint64(s.player.ID))%(h.Settings.Shed+1) == 0 {
			h.broadcaster.add(s)
		}
	}
	h.broadcaster.send(h.Crew)
	h.World.Seal(false)
	h.Interest.Snapshot++
	if witness := h.Entities.Witness; witness != nil {
		witness.Sent()
	}
}

// Sent reports whether the last tick ended in a send.
func (h *Host) Sent() bool { return uint64(h.World.Tick)%h.World.Schema.TicksPerSnapshot() == 0 }

// Close ends every session, and has every player leave. From then on Tick runs no more of
// the game, and the driver keeps calling it for as long as the players are Draining or
// jobs are waiting.
func (h *Host) Close(why *ending.Error) {
	if h.Closed() {
		return
	}
	h.Settings.Shed = 0
	// Tick up to one more send, which ends a recording.
	for snapshot := h.clock.coming(); h.Players.Clients() > 0 && snapshot == h.clock.coming(); {
		h.Tick(h.clock.now)
	}
	for _, s := range h.Players.sessions {
		// There is no later tick for the client's events to wait for.
		s.intake.reliable = allowance{math.Inf(1), math.Inf(1)}
		h.receiver.runMessages(s, true)
	}
	h.Transfers.ledger.Recall(errClosing)
	h.Players.dismissAll(why)
	h.World.AbandonQuestions("the room has closed")
	for _, hook := range h.Hooks.Close {
		hook()
	}
	h.Jobs.closed = true
}

// Closed reports whether Close has been called.
func (h *Host) Closed() bool { return h.Players.closed }

// Abort ends every session at once, and runs no game code.
func (h *Host) Abort(why *ending.Error) {
	p := &h.Players
	for _, s := range slices.Concat(p.sessions, p.departed.draining) {
		p.end(s, why)
		s.hangUp()
	}
	p.departed.draining = nil
}
