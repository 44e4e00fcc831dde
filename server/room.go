package server

import (
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

// A Room is one running game, as its server has it. It is a dunlin.Peer. Its
// rules and all its callbacks run on the room's own goroutine, and nothing else
// may use it.
type Room struct{ *dunlin.World }

func (r *Room) world() *world.World { return world.Unwrap(r.World) }
func (r *Room) host() *host.Host    { return host.Of(r.world()) }

// Name returns the name that clients join the room by.
func (r *Room) Name() string { return r.host().Name }

// OnStart calls f once the rules have set up a fresh room, before anyone joins.
// It is the place to spawn what the room starts with.
func (r *Room) OnStart(f func()) {
	s := r.world().Notices.Scope
	world.AddHook(s, &r.host().Hooks.Start, func() {
		if s.Live() {
			f()
		}
	})
}

// OnClose calls f when the room ends for good, after its last OnLeave. Its entities can still
// be read, and the server waits for slow work that f starts. It does not run when the room
// moves, sleeps or fails.
func (r *Room) OnClose(f func()) {
	s := r.world().Notices.Scope
	world.AddHook(s, &r.host().Hooks.Close, func() {
		if s.Live() {
			f()
		}
	})
}

// SetLasting says whether the room outlasts its players. Once it has been empty for
// Config.EmptyTimeout, a lasting room is saved and sleeps where any other would close. The
// next join, transfer or message wakes it, with OnRestore. Asleep it runs no ticks, so its
// timers wait, and it does not count towards Config.MaxRooms.
//
// A server with no checkpoints keeps sleeping rooms in memory, until it stops. A room that
// a player hosts through a relay cannot sleep.
func (r *Room) SetLasting(lasting bool) { r.host().Settings.Lasting = lasting }

// OnJoin calls f for each player who joins, bots too.
func (r *Room) OnJoin(f func(*Player)) { r.addHook(&r.host().Hooks.Join, f) }

// OnLeave calls f for each player who leaves, for whatever reason. What the
// player controlled is not destroyed unless f does so.
func (r *Room) OnLeave(f func(*Player)) { r.addHook(&r.host().Hooks.Leave, f) }

// OnAway calls f when a player's client has been silent for two seconds. The
// player is still in the room, and then either comes back or leaves.
func (r *Room) OnAway(f func(*Player)) { r.addHook(&r.host().Hooks.Away, f) }

// OnBack calls f when a player who was away is heard again.
func (r *Room) OnBack(f func(*Player)) { r.addHook(&r.host().Hooks.Back, f) }

// OnReload calls f when a player's page has been reloaded. They are the same player, and
// neither OnJoin nor OnReady runs again. The new page is sent all that they see, but none
// of the earlier events, so send again any that it needs.
func (r *Room) OnReload(f func(*Player)) { r.addHook(&r.host().Hooks.Reload, f) }

// OnUndelivered calls f for a player who was kicked, or whose room closed, if its client
// did not confirm within five seconds that it had the events and state from before then.
// The player has left by now. A warning says the same.
func (r *Room) OnUndelivered(f func(*Player)) { r.addHook(&r.host().Hooks.Undelivered, f) }

// Close ends the room after this tick. Every player leaves. Its client gets the state as
// it was before that, and the events up to the last OnLeave, and is then told the reason.
// If players are on their way to or from the room, it plays on until they have arrived.
func (r *Room) Close(reason string) {
	r.host().CloseSoon(&ending.Error{Reason: ending.Stopped, Message: reason})
}

// OnReady calls f each time that a player has loaded the room's scene. For a bot,
// or in a room with no scene, that is at once.
func (r *Room) OnReady(f func(*Player)) { r.addHook(&r.host().Hooks.Ready, f) }

func (r *Room) addHook(hooks *[]func(*host.Player), f func(*Player)) {
	s := r.world().Notices.Scope
	world.AddHook(s, hooks, func(p *host.Player) {
		if s.Live() {
			f(public(p))
		}
	})
}

// LoadScene destroys every entity that is not persistent, and has every peer load
// the named scene. See dunlin.World.OnScene.
func (r *Room) LoadScene(name string) error { return r.host().LoadScene(name) }

// SetRewindLimit sets how far into the past dunlin.Origin.Seen reaches. It is
// 400 ms by default, and at most the time of 31 sends.
func (r *Room) SetRewindLimit(limit time.Duration) error {
	return r.host().Settings.SetRewindLimit(limit)
}

// AddBot adds a player whose inputs the rules set, with dunlin.SetInput. Bots do
// not keep a room open.
func (r *Room) AddBot(name string) (*Player, error) {
	p, err := r.host().Players.AddBot(name)
	return public(p), err
}

// Player returns a player of the room, or nil.
func (r *Room) Player(id dunlin.PlayerID) *Player { return public(r.host().Players.Get(id)) }

// A PlayerOption changes how a player drives its entity.
type PlayerOption struct{ prediction world.Prediction }

// Predict says whether the player predicts its entity, whatever the type says.
// Only a pawn can be predicted, and a bot never predicts.
func Predict(on bool) PlayerOption {
	if on {
		return PlayerOption{world.Predict}
	}
	return PlayerOption{world.DoNotPredict}
}

// SetPlayerEntity makes an entity the player's, and gives the player control of
// it. The player loses the one before, and any other player loses this one.
// Entity 0 leaves the player with none. If it fails, nothing has changed.
func (r *Room) SetPlayerEntity(player dunlin.PlayerID, id dunlin.ID, options ...PlayerOption) error {
	wish := world.AsDeclared
	for _, option := range options {
		wish = option.prediction
	}
	return r.host().Entities.SetPlayerEntity(player, id, wish)
}
