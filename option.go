package dunlin

import (
	"cmp"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/world"
)

// An EntityOption changes how a type of entity is treated.
type EntityOption struct {
	traits game.Traits
	set    func(*game.Type)
}

func (o EntityOption) applyTo(t *game.Type) {
	t.Traits |= o.traits
	if o.set != nil {
		o.set(t)
	}
}

// Every sends the type's updates in every nth send only, for n up to 16. The
// last change always arrives.
func Every(n int) EntityOption { return EntityOption{set: func(t *game.Type) { t.Every = n }} }

// Priority weighs the type against others when not everything fits a client's
// budget. It is from 0.001 to 1000, and 1 by default.
func Priority(weight float64) EntityOption {
	return EntityOption{set: func(t *game.Type) { t.Priority = weight }}
}

// AutoFreeze marks a proxy as frozen when it has had no update for that many
// ticks, and as thawed by the next. See [OnFreeze]. It is only a client's label, and saves
// nothing on the server.
func AutoFreeze(ticks int) EntityOption {
	return EntityOption{set: func(t *game.Type) { t.AutoFreeze = ticks }}
}

// Unpredicted has a pawn's controller wait for the owner's result, as a proxy does.
func Unpredicted() EntityOption { return EntityOption{traits: game.Unpredicted} }

// Persistent has the type's entities survive a change of scene.
func Persistent() EntityOption { return EntityOption{traits: game.Persistent} }

// AlwaysReplicate sends the type's entities even to a client that is loading a scene.
func AlwaysReplicate() EntityOption { return EntityOption{traits: game.AlwaysReplicate} }

// AlwaysRelevant sends the type's entities at any distance. Groups and filters
// still apply.
func AlwaysRelevant() EntityOption { return EntityOption{traits: game.AlwaysRelevant} }

// ProxyWhenFrozen sends a frozen entity to a client that does not have it yet.
// Without it, that client waits for the thaw.
func ProxyWhenFrozen() EntityOption { return EntityOption{traits: game.ProxyWhenFrozen} }

// DetachOnDisable takes an entity off the network while it is disabled.
func DetachOnDisable() EntityOption { return EntityOption{traits: game.DetachOnDisable} }

// OutlivesParent leaves an entity where it is in the world when its parent is
// destroyed or detached. Without it, the child goes too.
func OutlivesParent() EntityOption { return EntityOption{traits: game.OutlivesParent} }

// ClientSpawn lets each client spawn entities of the type, and own them, for as
// long as it owns fewer than quota of them. The quota is from 1 to 10,000.
func ClientSpawn(quota int) EntityOption {
	return EntityOption{set: func(t *game.Type) { t.Quota = cmp.Or(quota, -1) }} // a quota of 0 becomes -1, so that NewGame refuses it
}

// A Policy says what becomes of a client's entity when that client leaves or no
// longer sees it. The two that adopt also apply when it stays silent.
type Policy uint8

// The policies.
const (
	DestroyOrphan Policy = iota // as for a type whose owner is fixed
	ServerAdopts
	PlayerAdopts // the nearest client who sees it, or else the server
)

var policies = map[Policy]game.Traits{DestroyOrphan: 0, ServerAdopts: game.ServerAdopts, PlayerAdopts: game.PlayerAdopts}

// Transferable lets the type's entities change owner: the server can give one
// to anyone, and a client can ask for it.
func Transferable(policy Policy) EntityOption {
	traits, known := policies[policy]
	if !known {
		traits = game.ServerAdopts | game.PlayerAdopts // NewGame refuses this pair
	}
	return EntityOption{traits: game.Transferable | traits}
}

// An EventOption changes how a type of event is treated.
type EventOption struct{ traits game.Traits }

// FromClients lets clients send the event: to any audience, and about any entity
// that they see, unless [CheckEvent] says otherwise.
func FromClients() EventOption { return EventOption{game.FromClients} }

// Unreliable sends the event once, so it may be lost or overtaken, and holds up
// no other. It must fit in 1,000 bytes.
func Unreliable() EventOption { return EventOption{game.Unreliable} }

// A SpawnOption changes how one entity starts.
type SpawnOption struct{ set func(*world.Birth) }

// ChildOf gives the entity a parent, from which its pose is measured.
func ChildOf(parent ID) SpawnOption { return SpawnOption{func(b *world.Birth) { b.Parent = parent }} }

// Unattached keeps the entity off the network until [World.Attach]. Only the server may use it.
func Unattached() SpawnOption { return SpawnOption{func(b *world.Birth) { b.Detached = true }} }

// InScene makes the entity that of an object in the scene, which every peer
// knows by the given scene ID. Only the server may use it.
func InScene(sceneID string) SpawnOption {
	return SpawnOption{func(b *world.Birth) { b.InScene, b.SceneKey = true, sceneID }}
}
