package server

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/interest"
)

// A Player is a client or a bot, as its room has it.
type Player struct {
	ID   dunlin.PlayerID
	Name string // up to 64 characters; chosen by the client, unless admission set it
	Bot  bool

	// These come from the Identity that it was admitted with. No client is told them.
	Account string
	Claims  map[string]string

	inner *host.Player
}

func public(p *host.Player) *Player {
	if p == nil {
		return nil
	}
	if p.Public == nil {
		face := &Player{ID: p.ID, Name: p.Name, Bot: p.Session == nil, inner: p}
		p.Public = face
		if !face.Bot {
			face.Account, face.Claims = p.Session.Account, maps.Clone(p.Session.Claims)
		}
	}
	return p.Public.(*Player)
}

// Kick has the player leave. Its client gets the events and state from before this call,
// and none from after, and is then told why. One that is kicked as it joins gets only events,
// and their entities. See Room.OnUndelivered.
func (p *Player) Kick(reason string) { p.inner.Kick(reason) }

// Away reports whether the player's client has been silent for two seconds.
func (p *Player) Away() bool { return p.inner.Away() }

// LeaveReason says why a client has left, for OnLeave. Until then it is nil, and for
// a bot it always is.
func (p *Player) LeaveReason() *dunlin.Disconnect {
	if p.Bot || p.inner.Session.Ending == nil {
		return nil
	}
	return new(*p.inner.Session.Ending)
}

// Team returns the player's team, or 0 if it has none.
func (p *Player) Team() int { return p.inner.Team() }

// SetTeam puts the player in a team, or in none if that is 0.
func (p *Player) SetTeam(team int) { p.inner.SetTeam(team) }

// SetGroups puts the player in the given groups, and no others. It then sees the
// entities in any of them, and hears the events sent to them.
func (p *Player) SetGroups(groups ...string) error {
	groups, err := interest.CheckGroups(groups)
	if err == nil {
		p.inner.Viewer.Groups, p.inner.Viewer.Stale = groups, true
	}
	return err
}

// Groups returns the groups that the player is in.
func (p *Player) Groups() []string { return slices.Clone(p.inner.Viewer.Groups) }

// Follow makes the player a spectator, whose client is sent what another player's would be:
// by their groups, team, position and filters, and with their to=controller fields. It keeps
// what it controls or owns. It is not sent their to=owner fields, the events for them, their team
// or their groups, or what they see as a spectator themselves. That lasts until they leave, or
// until a call with 0.
func (p *Player) Follow(player dunlin.PlayerID) error { return p.inner.Follow(player) }

// Following returns the player whom this one follows, or 0.
func (p *Player) Following() dunlin.PlayerID { return p.inner.Following() }

// SetView centres the player's range on a point, in place of its entity.
func (p *Player) SetView(at geom.Vec3) error {
	if sum := at.X + at.Y + at.Z; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return fmt.Errorf("a view from %v is not from a finite point", at)
	}
	p.inner.Viewer.View, p.inner.Viewer.HasView = at, true
	return nil
}

// ClearView centres the player's range on its entity again.
func (p *Player) ClearView() { p.inner.Viewer.HasView = false }

// PlayerStats is how a client's session is going. Counts are totals since it joined.
// After a crash they go on from the checkpoint.
type PlayerStats struct {
	RTT    time.Duration // smoothed
	Loss   float64       // the share of recent packets to the client that were lost
	Budget int           // bytes a second that it may be sent now

	BytesSent, BytesReceived uint64 // of payload
	DroppedPackets           uint64 // malformed, repeated, too late or over its rate
	RefusedEvents            uint64 // vetoed, or about an entity that it does not see
	StarvedInputs            uint64 // ticks that a pawn ran without its controller's input
}

// Stats returns the player's statistics. A bot's are zero.
func (p *Player) Stats() PlayerStats {
	s := p.inner.Session
	if s == nil {
		return PlayerStats{}
	}
	l, t := s.Link(), s.Totals()
	return PlayerStats{
		RTT: l.RTT, Loss: l.Loss, Budget: int(l.Budget.Rate), BytesSent: t.BytesSent, BytesReceived: t.BytesReceived,
		DroppedPackets: t.DroppedPackets, RefusedEvents: t.RefusedEvents, StarvedInputs: t.StarvedInputs,
	}
}
