// Package dunlin replicates the entities of a real-time game from their owner
// to everyone who should see them, predicts the player's own movement, corrects
// it smoothly, and carries events.
//
// A game declares plain structs with [NewGame]. Package server runs rooms of it,
// package client joins one, and package simtest does both in virtual time. A
// room and a client are each a [Peer], and use the same verbs: [Spawn], [Get],
// [Edit], [SetInput], [Send], [On] and the methods of [World].
//
// A peer belongs to one goroutine. A room's callbacks run on the room's own, and
// a client's run inside Update, so game code needs no locks.
//
// # Tags
//
// Exported fields are sent. The net key of a field's tag says how:
//
//	step=0.01       the precision that proxies get; without it, exact
//	min=-1,max=1    the range that a number, or each part of a vector, is clamped to
//	max=24          the length of a string, slice, map or token, which must have one
//	itemmin,itemmax min and max for the items of a slice, or the values of a map
//	keymax=64       the length of a map's string keys
//	to=controller   who is sent it: all, team, predictor, controller or owner
//	position        this vector places the entity, where its name does not say so
//	rotation        this Quat turns the entity, likewise
//	snap            do not interpolate
//	angle           interpolate the short way round, in radians
//	latch           an input that counts once, even if released before a tick saw it
//	was=Old         its former name, so that checkpoints keep its value
//	-               local to each peer
//
// A tag on a struct, array or pointer applies to each field in it that it suits.
package dunlin
