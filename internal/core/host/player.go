package host

import (
	"fmt"

	"github.com/dunlin-net/dunlin/internal/core/interest"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

// A Player is a client or a bot.
type Player struct {
	ID      world.PlayerID
	Name    string
	Session *Session // nil for a bot
	Viewer  interest.Viewer
	Public  any // the face that game code knows it by

	room    *Players
	load    load
	leaving bool
}

// Kick has a player leave: a bot at once, a client on the next tick.
func (p *Player) Kick(reason string) {
	if p.Session == nil {
		p.room.leave(p)
		return
	}
	p.room.end(p.Session, &ending.Error{Reason: ending.Kicked, Message: reason})
}

// Away reports whether the player's client has fallen silent.
func (p *Player) Away() bool {
	state := p.room.world.Roster.Player(p.ID)
	return state != nil && state.Away
}

// Team returns the player's team, or 0 if it has none.
func (p *Player) Team() int {
	if state := p.room.world.Roster.Player(p.ID); state != nil {
		return state.Team
	}
	return 0
}

// SetTeam puts the player in a team, with the entities that it controls.
func (p *Player) SetTeam(team int) {
	w := p.room.world
	if state := w.Roster.Player(p.ID); state != nil {
		state.Team, p.Viewer.Stale = team, true
		for _, e := range w.Control.Of(p.ID) {
			p.room.entities.Changed(e)
		}
	}
}

// Follow has the player see what another does, or nobody if that is 0.
func (p *Player) Follow(id world.PlayerID) error {
	if err := p.room.world.CheckOpen(); err != nil {
		return err
	}
	switch other := p.room.Get(id); {
	case id == world.Server || id == p.ID:
		p.room.interest.Spectate(&p.Viewer, nil)
	case other == nil:
		return fmt.Errorf("following player %d: %w", id, world.ErrNoPlayer)
	default:
		p.room.interest.Spectate(&p.Viewer, &other.Viewer)
	}
	return nil
}

// Following returns the player that this one follows, or 0.
func (p *Player) Following() world.PlayerID {
	if p.Viewer.Follows == nil {
		return 0
	}
	return p.Viewer.Follows.Player
}

// sees reports whether the player's client sees an entity, as things are now.
func (p *Player) sees(e *world.Entity) bool {
	sight := p.room.interest
	return sight.Entry(&p.Viewer, sight.Subject(e)) != nil
}

// checkSees returns an error if the player's client names an entity that it does not see.
func (p *Player) checkSees(id world.ID) error {
	if e := p.room.world.Entity(id); id != 0 && (e == nil || !p.sees(e)) {
		return world.Blame(id, world.ErrNoEntity)
	}
	return nil
}

// loadScene has the player's client load the room's scene.
func (p *Player) loadScene() {
	p.Viewer.Loading, p.Viewer.Stale, p.Session.reloading = true, true, false
	p.Session.describeScene(&p.room.world.Scene)
}

// loaded notes that the player's client has loaded a scene, which may be an old one.
func (p *Player) loaded(scene uint64) {
	if !p.Viewer.Loading || scene != p.room.world.Scene.Number {
		return
	}
	wasReady := p.Session.reloading
	p.Viewer.Loading, p.Viewer.Stale, p.Session.reloading = false, true, false
	if !wasReady {
		p.room.Loading.begin(p, p.room.hooks.Ready)
	}
}

// tell runs hooks about the player, for as long as it is not leaving.
func (p *Player) tell(hooks []func(*Player)) {
	for _, hook := range hooks {
		if !p.leaving {
			hook(p)
		}
	}
}
