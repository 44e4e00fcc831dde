package world

import (
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// Flags are the states of an entity that are either on or off.
type Flags uint8

// The flags.
const (
	Controlled Flags = 1 << iota // someone gives it inputs: see ControlledBy
	Predicted                    // some client runs it ahead of its owner: see PredictedBy
	Frozen
	Disabled
	InScene    // it has a scene ID
	Reparented // since it was spawned; set only if its position has a range
)

// Meta is what Dunlin itself knows of an entity. It travels in the last lanes
// of the entity's row, so it changes together with the game's fields.
type Meta struct {
	Jumps      uint32 // teleports so far
	Behind     uint16 // ticks by which the state is older than its snapshot
	Flags      Flags
	Controller PlayerID
	Handovers  uint32 // changes of controller so far
	Parent     ID
	Owner      PlayerID
	Groups     Groups // only the server sets it
	Term       uint64 // counts the times that its owner has changed, or been overruled: see StateTerm
}

// The lanes of Meta.
const (
	laneJumps = iota
	laneBehind
	laneFlags
	laneController
	laneHandovers
	laneParent
	laneOwner
	laneTerm
)

// groupsShift is where Groups starts in the lane that it shares with the flags.
const groupsShift = 8

var counters = replicate.Counters{Lanes: game.MetaLanes, Behind: laneBehind, Jumps: []int{laneJumps, laneParent}}

func metaLanes(r schema.Row) *[game.MetaLanes]int64 {
	return (*[game.MetaLanes]int64)(r.Nums[len(r.Nums)-game.MetaLanes:])
}

// Put writes m to a row.
func (m *Meta) Put(r schema.Row) {
	l := metaLanes(r)
	l[laneJumps], l[laneBehind], l[laneFlags] = int64(m.Jumps), int64(m.Behind), int64(m.Flags)|int64(m.Groups)<<groupsShift
	l[laneController], l[laneHandovers] = int64(m.Controller), int64(m.Handovers)
	l[laneParent], l[laneOwner], l[laneTerm] = int64(m.Parent), int64(m.Owner), int64(m.Term)
}

// MetaOf reads the meta of a row.
func MetaOf(r schema.Row) Meta {
	l := metaLanes(r)
	return Meta{
		Jumps: uint32(l[laneJumps]), Behind: uint16(l[laneBehind]), Flags: Flags(l[laneFlags]),
		Controller: PlayerID(l[laneController]), Handovers: uint32(l[laneHandovers]),
		Parent: ID(l[laneParent]), Owner: PlayerID(l[laneOwner]), Term: uint64(l[laneTerm]),
		Groups: Groups(l[laneFlags] >> groupsShift),
	}
}

// Jumps reports whether an entity teleported between two rows, or changed the
// parent that its pose is measured from.
func Jumps(a, b schema.Row) bool {
	x, y := metaLanes(a), metaLanes(b)
	return slices.ContainsFunc(counters.Jumps, func(lane int) bool { return x[lane] != y[lane] })
}

// Runs reports whether the entity's Move and behaviours run.
func (m *Meta) Runs() bool { return m.Flags&(Frozen|Disabled) == 0 }

// ControlledBy reports whether the player is the entity's controller.
func (m *Meta) ControlledBy(p PlayerID) bool { return m.Flags&Controlled != 0 && m.Controller == p }

// PredictedBy reports whether the player's client runs the entity ahead of its owner.
// The server and that client both go by this, and by nothing else.
func (m *Meta) PredictedBy(p PlayerID) bool { return m.Flags&Predicted != 0 && m.ControlledBy(p) }

// JumpedSince reports whether the entity has teleported since it had another meta, or
// changed the parent that its pose is measured from.
func (m *Meta) JumpedSince(before Meta) bool {
	return m.Jumps != before.Jumps || m.Parent != before.Parent
}

// JumpsAhead reports whether m counts teleports that another meta has yet to.
func (m *Meta) JumpsAhead(of Meta) bool { return int32(m.Jumps-of.Jumps) > 0 }
