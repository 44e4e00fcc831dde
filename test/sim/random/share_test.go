package random_test

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/input"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// sharedMargin is how much further out a client may go on predicting a body.
const sharedMargin = 1.25

// A claim is what a player has been entitled to of one entity, by the manual's rules.
type claim struct {
	owned      bool
	controlled bool
	near       []dunlin.Tick // the sends at which it could have been predicting it for being near
}

func (p *play) claim(player dunlin.PlayerID, id dunlin.ID) *claim {
	key := ownership{player, id}
	c := p.claims[key]
	if c == nil {
		c = new(claim)
		p.claims[key] = c
	}
	return c
}

func (p *play) noteController(e *world.Entity) {
	if e != nil && e.Controller != 0 {
		p.claim(e.Controller, e.ID).controlled = true
	}
}

// A located is one of the room's entities, and where that is in the world.
type located struct {
	*world.Entity
	at geom.Vec3
}

func (p *play) locate(e *world.Entity) located {
	pose, _ := dunlin.WorldPose(p.room, e.ID)
	return located{e, pose.Pos}
}

// sharable returns the entities that a client could predict for being near.
func (p *play) sharable() (bodies []located) {
	for _, t := range p.host().World.Tables {
		for c := t.Entities.Cursor(); t.IsShared() && c.Next(); {
			if c.Owner == world.Server || c.Flags&world.Controlled != 0 {
				bodies = append(bodies, p.locate(c.Entity))
			}
		}
	}
	return bodies
}

// distances yields how far each of some bodies is from the nearest of a player's pawns that
// could have them predict it.
func (p *play) distances(player dunlin.PlayerID, bodies []located) iter.Seq2[dunlin.ID, float64] {
	var pawns []located
	for _, pawn := range p.host().World.Control.Of(player) {
		if (pawn.PredictedBy(player) || pawn.Owner == player) && p.room.Type(pawn.ID) != dunlin.TypeOf[Button](p.room) {
			pawns = append(pawns, p.locate(pawn))
		}
	}
	return func(yield func(dunlin.ID, float64) bool) {
		for _, body := range bodies {
			least := math.Inf(1)
			for _, pawn := range pawns {
				if body.Owner != world.Server || pawn.Owner == world.Server {
					least = min(least, pawn.at.Sub(body.at).Len())
				}
			}
			if !math.IsInf(least, 1) && !yield(body.ID, least) {
				return
			}
		}
	}
}

// noteNear runs after each send.
func (p *play) noteNear() {
	if !p.hasArena {
		return
	}
	bodies := p.sharable()
	for player := range p.room.Players() {
		for id, distance := range p.distances(player.ID, bodies) {
			if distance <= sharedReach*sharedMargin {
				c := p.claim(player.ID, id)
				c.near = append(c.near, p.room.Tick())
			}
		}
	}
}

// watchRelays checks that each input that is relayed is from while its pawn was near.
// Inputs are relayed before they run, so one may be from a little after.
func (w *watcher) watchRelays() {
	inside := world.Unwrap(w.World)
	take := inside.Pawns.Relayed
	inside.Pawns.Relayed = func(t *world.Table, head input.Header, run []schema.Row) {
		defer take(t, head, run)
		if w.hasOwned(dunlin.ID(head.Pawn)) { // its owner is sent them to run
			return
		}
		near := w.play.claim(w.Player(), dunlin.ID(head.Pawn)).near
		for _, tick := range []dunlin.Tick{dunlin.Tick(head.Tick), dunlin.Tick(head.Tick) + 1 - dunlin.Tick(len(run))} {
			if !slices.ContainsFunc(near, func(at dunlin.Tick) bool { return at <= tick && tick <= at+inside.Schema.MaxLag() }) {
				w.failf("it was sent the input of pawn %d at tick %d, which was near only at %v", head.Pawn, tick, near)
			}
		}
	}
}

// mayHave checks that the client has no field of an entity that it was never entitled to.
func (w *watcher) mayHave(id dunlin.ID, core *Core, claim *claim) {
	if claim.controlled || claim.owned || world.IsLaunchID(id) {
		return
	}
	if car := inPlace[Car](w, id); core.Private != 0 || car != nil && car.Boosts != 0 {
		w.failf("it has a field of entity %d that is only the controller's", id)
	}
	if body := inPlace[Body](w, id); len(claim.near) == 0 && body != nil && body.Mass != 0 {
		w.failf("it has a field of entity %d that is only a predictor's", id)
	}
}

// shared returns what the client predicts besides its own pawns.
func (w *watcher) shared() (ids []dunlin.ID) {
	for e := range world.Unwrap(w.World).All() {
		if e.Ahead && !e.ControlledBy(w.Player()) {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

func (w *watcher) sharesWithinLimit() {
	if n := len(w.shared()); n > world.MaxShared {
		w.failf("it predicts %d entities besides its own", n)
	}
}

// sharesWhatIsNear checks which bodies a client predicts once all is still, and that it has
// their predictors' fields, and no others'.
func (w *watcher) sharesWhatIsNear() {
	shared, distances := w.shared(), maps.Collect(w.play.distances(w.Player(), w.play.sharable()))
	for id, got := range w.bodies() {
		want, _ := dunlin.Get[Body](w.play.room, id)
		distance, hasPawn := distances[id]
		switch predicts := slices.Contains(shared, id); {
		case w.controls(id), w.owns(id):
		case predicts && (!hasPawn || distance > sharedReach*sharedMargin),
			!predicts && hasPawn && distance < sharedReach && len(shared) < world.MaxShared:
			w.failf("body %d is %v from its pawns, and predicted: %v", id, distance, predicts)
		case !predicts:
			want.Vel, want.Mass = geom.Vec3{}, 0
		case got.Pos != want.Pos:
			w.failf("it predicts body %d at %v, not %v", id, got.Pos, want.Pos)
		}
		if got.Mass != want.Mass || got.Vel != want.Vel {
			w.failf("body %d has the mass %v and speed %v, not %v and %v", id, got.Mass, got.Vel, want.Mass, want.Vel)
		}
	}
}

func (w *watcher) bodies() map[dunlin.ID]Body {
	all := map[dunlin.ID]Body{}
	for id := range w.shown {
		if body, ok := dunlin.Get[Body](w, id); ok {
			all[id] = body
		}
	}
	return all
}
