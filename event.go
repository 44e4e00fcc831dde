package dunlin

import (
	"reflect"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/core/world"
)

// An Audience is whom an event is for. It is fixed when the server sends or
// passes on the event. Audiences can be compared with ==.
type Audience struct{ to world.Audience }

// The audiences that take no argument.
var (
	ToAll        = Audience{world.Audience{Target: world.ToAll}}        // every peer; the sender too, by way of the server
	ToOthers     = Audience{world.Audience{Target: world.ToOthers}}     // every peer but the sender
	ToServer     = Audience{world.Audience{Target: world.ToServer}}     // the server alone
	ToOwner      = Audience{world.Audience{Target: world.ToOwner}}      // the owner of the entity called
	ToController = Audience{world.Audience{Target: world.ToController}} // its controller, if it has one
)

// ToPlayer returns the audience of one player. The server hears for a bot, and
// is player 0.
func ToPlayer(player PlayerID) Audience {
	return Audience{world.ToOne(player)}
}

// ToGroup returns the audience of the players in a group.
func ToGroup(group string) Audience {
	return Audience{world.Audience{Target: world.ToGroup, Group: group}}
}

// ToTeam returns the audience of the clients in a team.
func ToTeam(team int) Audience {
	return Audience{world.Audience{Target: world.ToTeam, Team: team}}
}

// An Origin says where an event came from.
type Origin struct {
	Player PlayerID // its sender; 0 is the server. For an Emit of a pawn that the server owns, its controller
	Entity ID       // what it is about, or 0
	Tick   Tick     // when it was sent, or the input that emitted it; a client's claim is held to within a second of the room's

	// Predicted is true when a controller hears its own Emit at once. The owner
	// may not agree. One that it did not predict arrives later, with this false.
	Predicted bool

	world *world.World
	lag   float64
}

func newOrigin(w *world.World, o world.Origin) Origin {
	return Origin{o.Player, o.Entity, o.Tick, o.Predicted, w, o.Lag}
}

// Send sends an event. A reliable one arrives exactly once, in this peer's
// order, unless the session ends first. An event that holds NaN or infinity, or
// takes more than 1 MiB, is refused.
func Send[E any](p Peer, to Audience, event E) error {
	w := p.peer()
	return w.Events.Send(w.Events.Table(reflect.TypeFor[E]()), 0, to.to, unsafe.Pointer(&event))
}

// Call sends an event about an entity, to those of the audience who see it. On
// a client it runs when drawing reaches its tick, while the entity is there. A client
// that does not see the entity never hears it, and that is no error.
func Call[E any](p Peer, id ID, to Audience, event E) error {
	w := p.peer()
	t := w.Events.Table(reflect.TypeFor[E]())
	if id == 0 {
		return world.Blame(id, ErrNoEntity)
	}
	return w.Events.Send(t, id, to.to, unsafe.Pointer(&event))
}

// Emit sends an event from Move, about its pawn, to all who see that. Handlers
// run after Move returns. A predicting controller hears it at once, and not again.
// So do all who predict a pawn that nobody controls, or an entity that AfterMoves
// emits about: see [Step.About].
func Emit[E any](step Step, event E) {
	var kept *E
	if step.First {
		kept = new(E) // only in this branch, so that a replay allocates nothing
		*kept = event
	}
	if w := step.world; w != nil {
		w.Pawns.Emit(step.inner(), w.Events.Table(reflect.TypeFor[E]()), unsafe.Pointer(kept))
	}
}

// On calls f for each event of type E that this peer hears.
func On[E any](p Peer, f func(Origin, E)) {
	w, s := p.peer(), scopeOf(p)
	t := w.Events.Table(reflect.TypeFor[E]())
	world.AddHook(s, &t.Handlers, func(o world.Origin, event unsafe.Pointer) {
		if s.Live() {
			f(newOrigin(w, o), *(*E)(event))
		}
	})
}

// CheckEvent has the server call f for each event of type E that a client sends,
// before anyone hears it. It may change the event, or veto it with an error,
// which the sender of a reliable event gets as a warning. On a client, f is
// never called.
func CheckEvent[E any](p Peer, f func(from Origin, to Audience, event *E) error) {
	w, s := p.peer(), scopeOf(p)
	t := w.Events.Table(reflect.TypeFor[E]())
	world.AddHook(s, &t.Checks, func(o world.Origin, to world.Audience, event unsafe.Pointer) error {
		if !s.Live() {
			return nil
		}
		return f(newOrigin(w, o), Audience{to}, (*E)(event))
	})
}
