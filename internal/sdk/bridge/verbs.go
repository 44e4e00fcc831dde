// Code generated from the table in internal/sdk/verbs. DO NOT EDIT.

package bridge

import (
	"time"

	"github.com/dunlin-net/dunlin/internal/core/world"
)

// Revision changes whenever the table of verbs does.
const Revision = 1260224635

// What an answer is. A failure has a code and a message. An ending has a reason, a message and whether something is undelivered.
type outcome uint8

const (
	outcomeDone   outcome = 0
	outcomeNotice outcome = 1
	outcomeFailed outcome = 2
	outcomeEnded  outcome = 3
)

// One of the states that a client has of an entity.
type version uint8

const (
	versionDrawn     version = 0
	versionNewest    version = 1
	versionConfirmed version = 2
)

// Whether an entity is on the network, as far as this client knows.
type status uint8

const (
	statusAttached   status = 0
	statusDestroyed  status = 1
	statusDetached   status = 2
	statusOutOfSight status = 3
)

// What this client is to an entity. A proxy is none of these.
type role struct {
	owner      bool
	controller bool
	predicted  bool
}

// One tick.
type step struct {
	tick    uint64
	dt      float64
	self    world.ID
	first   bool
	missing bool
}

// Where an event came from.
type origin struct {
	player    world.PlayerID
	entity    world.ID
	tick      uint64
	predicted bool
}

// A prediction that was proved wrong: by the owner's result, or by another player's real input.
type correction struct {
	entity   world.ID
	tick     uint64
	field    string
	distance float64
	guessed  world.ID
}

// How a session is going. Counts are totals since it joined.
type stats struct {
	rtt            time.Duration
	drawDelay      time.Duration
	loss           float64
	corrections    int
	wrongGuesses   int
	pending        int
	bytesReceived  uint64
	bytesSent      uint64
	droppedPackets uint64
}

// How the connection stands.
type contact struct {
	joined   bool
	heard    bool
	resuming bool
}

// What the core needs of a server's answer to a join.
type ticket struct {
	schema  []byte
	room    string
	session string
	run     string
	stay    string
	grace   time.Duration
	urls    []string
}

// One try at resuming.
type attempt struct {
	url     string
	room    string
	session string
	onward  string
	timeout time.Duration
}

var verbs = [...]verb{
	{name: "declare", changes: false, early: true, outer: true},
	{name: "connect", changes: true, early: true, outer: true},
	{name: "joinFailed", changes: false, early: true, outer: true},
	{name: "onAttempt", changes: true, early: true, outer: false},
	{name: "attemptFailed", changes: false, early: false, outer: true},
	{name: "receive", changes: false, early: false, outer: false},
	{name: "dropped", changes: false, early: false, outer: false},
	{name: "update", changes: true, early: false, outer: true},
	{name: "idle", changes: true, early: false, outer: true},
	{name: "exchange", changes: true, early: false, outer: true},
	{name: "part", changes: true, early: false, outer: true},
	{name: "parted", changes: false, early: false, outer: false},
	{name: "close", changes: true, early: false, outer: true},
	{name: "unload", changes: true, early: false, outer: true},
	{name: "follow", changes: false, early: false, outer: true},
	{name: "setNetwork", changes: false, early: true, outer: false},
	{name: "setSmoothing", changes: false, early: false, outer: false},
	{name: "stats", changes: false, early: false, outer: false},
	{name: "onWarning", changes: true, early: true, outer: false},
	{name: "unsubscribe", changes: false, early: true, outer: false},
	{name: "get", changes: false, early: false, outer: false},
	{name: "all", changes: false, early: false, outer: false},
	{name: "near", changes: false, early: false, outer: false},
	{name: "owned", changes: false, early: false, outer: false},
	{name: "parent", changes: false, early: false, outer: false},
	{name: "localPose", changes: false, early: false, outer: false},
	{name: "worldPose", changes: false, early: false, outer: false},
	{name: "typeOf", changes: false, early: false, outer: false},
	{name: "role", changes: false, early: false, outer: false},
	{name: "isOwner", changes: false, early: false, outer: false},
	{name: "hasControl", changes: false, early: false, outer: false},
	{name: "owner", changes: false, early: false, outer: false},
	{name: "controller", changes: false, early: false, outer: false},
	{name: "isFrozen", changes: false, early: false, outer: false},
	{name: "isDisabled", changes: false, early: false, outer: false},
	{name: "apart", changes: false, early: false, outer: false},
	{name: "status", changes: false, early: false, outer: false},
	{name: "tick", changes: false, early: false, outer: false},
	{name: "drawTime", changes: false, early: false, outer: false},
	{name: "predictTime", changes: false, early: false, outer: false},
	{name: "player", changes: false, early: false, outer: false},
	{name: "playerEntity", changes: false, early: false, outer: false},
	{name: "profileOf", changes: false, early: false, outer: false},
	{name: "scene", changes: false, early: false, outer: false},
	{name: "sceneID", changes: false, early: false, outer: false},
	{name: "sceneEntity", changes: false, early: false, outer: false},
	{name: "setInput", changes: false, early: false, outer: false},
	{name: "send", changes: true, early: false, outer: false},
	{name: "spawn", changes: true, early: false, outer: false},
	{name: "borrow", changes: false, early: false, outer: false},
	{name: "edit", changes: true, early: false, outer: false},
	{name: "destroy", changes: true, early: false, outer: false},
	{name: "teleport", changes: true, early: false, outer: false},
	{name: "setParent", changes: true, early: false, outer: false},
	{name: "freeze", changes: true, early: false, outer: false},
	{name: "thaw", changes: true, early: false, outer: false},
	{name: "disable", changes: true, early: false, outer: false},
	{name: "enable", changes: true, early: false, outer: false},
	{name: "requestOwnership", changes: true, early: false, outer: false},
	{name: "assignControl", changes: true, early: false, outer: false},
	{name: "revokeControl", changes: true, early: false, outer: false},
	{name: "takeControl", changes: true, early: false, outer: false},
	{name: "releaseControl", changes: true, early: false, outer: false},
	{name: "invoke", changes: true, early: false, outer: false},
	{name: "on", changes: true, early: false, outer: false},
	{name: "onSpawn", changes: true, early: false, outer: false},
	{name: "onDestroy", changes: true, early: false, outer: false},
	{name: "onGone", changes: true, early: false, outer: false},
	{name: "onChange", changes: true, early: false, outer: false},
	{name: "onRole", changes: true, early: false, outer: false},
	{name: "onAttach", changes: true, early: false, outer: false},
	{name: "onFreeze", changes: true, early: false, outer: false},
	{name: "onScene", changes: true, early: false, outer: false},
	{name: "sceneReady", changes: false, early: false, outer: false},
	{name: "onSceneDestroy", changes: true, early: false, outer: false},
	{name: "onCorrection", changes: true, early: false, outer: false},
	{name: "onRefusal", changes: true, early: false, outer: false},
	{name: "onTransfer", changes: true, early: false, outer: false},
	{name: "onRestore", changes: true, early: false, outer: false},
	{name: "onOutcome", changes: true, early: false, outer: false},
	{name: "ask", changes: true, early: false, outer: false},
	{name: "onQuestion", changes: true, early: false, outer: false},
	{name: "reply", changes: true, early: false, outer: false},
	{name: "refuse", changes: true, early: false, outer: false},
	{name: "after", changes: false, early: false, outer: false},
	{name: "cancel", changes: false, early: false, outer: false},
	{name: "onTick", changes: true, early: false, outer: false},
	{name: "onSimulate", changes: true, early: false, outer: false},
	{name: "setMove", changes: true, early: false, outer: false},
	{name: "setAfterMoves", changes: true, early: false, outer: false},
	{name: "simulated", changes: false, early: false, outer: false},
	{name: "putSimulated", changes: true, early: false, outer: false},
	{name: "wake", changes: true, early: false, outer: false},
	{name: "emitAbout", changes: true, early: false, outer: false},
	{name: "giveBack", changes: true, early: false, outer: false},
	{name: "emit", changes: true, early: false, outer: false},
	{name: "launch", changes: true, early: false, outer: false},
	{name: "random", changes: false, early: false, outer: false},
}

func (c *client) dispatch(number uint32, in *arguments, out *answer) error {
	switch number {
	case 0: // declare
		declarations := in.bytes()
		if in.End() != nil {
			return in.Err
		}
		result, err := c.session.declare(declarations)
		if err != nil {
			return err
		}
		out.integer(result)
	case 1: // connect
		url := in.string()
		ticket := ticket{in.bytes(), in.string(), in.string(), in.string(), in.string(), in.millis(), in.strings()}
		stream := in.boolean()
		if in.End() != nil {
			return in.Err
		}
		return c.session.connect(url, ticket, stream)
	case 2: // joinFailed
		elapsed := in.millis()
		status := in.integer()
		if in.End() != nil {
			return in.Err
		}
		result := c.session.joinFailed(elapsed, status)
		out.millis(result)
	case 3: // onAttempt
		listener := in.count()
		if in.End() != nil {
			return in.Err
		}
		notify := func(attempt attempt) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.string(attempt.url)
			out.string(attempt.room)
			out.string(attempt.session)
			out.string(attempt.onward)
			out.millis(attempt.timeout)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.session.onAttempt(notify)
			return nil
		})
	case 4: // attemptFailed
		reason := in.string()
		message := in.string()
		undelivered := in.boolean()
		if in.End() != nil {
			return in.Err
		}
		c.session.attemptFailed(reason, message, undelivered)
	case 5: // receive
		payload := in.bytes()
		if in.End() != nil {
			return in.Err
		}
		c.session.receive(payload)
	case 6: // dropped
		if in.End() != nil {
			return in.Err
		}
		c.session.dropped()
	case 7: // update
		if in.End() != nil {
			return in.Err
		}
		result, err := c.session.update()
		if err != nil {
			return err
		}
		out.boolean(result.joined)
		out.boolean(result.heard)
		out.boolean(result.resuming)
	case 8: // idle
		if in.End() != nil {
			return in.Err
		}
		result, err := c.session.idle()
		if err != nil {
			return err
		}
		out.boolean(result.joined)
		out.boolean(result.heard)
		out.boolean(result.resuming)
	case 9: // exchange
		if in.End() != nil {
			return in.Err
		}
		result, err := c.session.exchange()
		if err != nil {
			return err
		}
		out.boolean(result.joined)
		out.boolean(result.heard)
		out.boolean(result.resuming)
	case 10: // part
		if in.End() != nil {
			return in.Err
		}
		c.session.part()
	case 11: // parted
		if in.End() != nil {
			return in.Err
		}
		result := c.session.parted()
		out.boolean(result)
	case 12: // close
		if in.End() != nil {
			return in.Err
		}
		return c.session.close()
	case 13: // unload
		if in.End() != nil {
			return in.Err
		}
		result := c.session.unload()
		out.count(result)
	case 14: // follow
		sent := in.count()
		if in.End() != nil {
			return in.Err
		}
		c.session.follow(sent)
	case 15: // setNetwork
		rtt := in.millis()
		jitter := in.millis()
		loss := in.float()
		if in.End() != nil {
			return in.Err
		}
		return c.session.setNetwork(rtt, jitter, loss)
	case 16: // setSmoothing
		span := in.millis()
		snap := in.float()
		if in.End() != nil {
			return in.Err
		}
		return c.session.setSmoothing(span, snap)
	case 17: // stats
		if in.End() != nil {
			return in.Err
		}
		result := c.session.stats()
		out.millis(result.rtt)
		out.millis(result.drawDelay)
		out.float(result.loss)
		out.integer(result.corrections)
		out.integer(result.wrongGuesses)
		out.integer(result.pending)
		out.count(result.bytesReceived)
		out.count(result.bytesSent)
		out.count(result.droppedPackets)
	case 18: // onWarning
		listener := in.count()
		if in.End() != nil {
			return in.Err
		}
		notify := func(message string) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.string(message)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.runner.onWarning(notify)
			return nil
		})
	case 19: // unsubscribe
		listener := in.count()
		if in.End() != nil {
			return in.Err
		}
		c.runner.unsubscribe(listener)
	case 20: // get
		version := version(in.below(3))
		of := in.entityType()
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		c.reads.get(version, of, id, out)
	case 21: // all
		version := version(in.below(3))
		of := in.entityType()
		if in.End() != nil {
			return in.Err
		}
		c.reads.all(version, of, out)
	case 22: // near
		version := version(in.below(3))
		of := in.entityType()
		point := in.point()
		radius := in.float()
		if in.End() != nil {
			return in.Err
		}
		c.reads.near(version, of, point, radius, out)
	case 23: // owned
		version := version(in.below(3))
		of := in.entityType()
		if in.End() != nil {
			return in.Err
		}
		c.reads.owned(version, of, out)
	case 24: // parent
		version := version(in.below(3))
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.parent(version, id)
		out.entity(result)
	case 25: // localPose
		version := version(in.below(3))
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.localPose(version, id)
		out.pose(result)
	case 26: // worldPose
		version := version(in.below(3))
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.worldPose(version, id)
		out.pose(result)
	case 27: // typeOf
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.typeOf(id)
		out.integer(result)
	case 28: // role
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.role(id)
		out.boolean(result.owner)
		out.boolean(result.controller)
		out.boolean(result.predicted)
	case 29: // isOwner
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.isOwner(id)
		out.boolean(result)
	case 30: // hasControl
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.hasControl(id)
		out.boolean(result)
	case 31: // owner
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.owner(id)
		out.anyPlayer(result)
	case 32: // controller
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.controller(id)
		out.anyPlayer(result)
	case 33: // isFrozen
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.isFrozen(id)
		out.boolean(result)
	case 34: // isDisabled
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.isDisabled(id)
		out.boolean(result)
	case 35: // apart
		a := in.entity()
		b := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.apart(a, b)
		out.boolean(result)
	case 36: // status
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.status(id)
		out.count(uint64(result))
	case 37: // tick
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.tick()
		out.count(result)
	case 38: // drawTime
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.drawTime()
		out.float(result)
	case 39: // predictTime
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.predictTime()
		out.float(result)
	case 40: // player
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.player()
		out.player(result)
	case 41: // playerEntity
		player := in.player()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.playerEntity(player)
		out.entity(result)
	case 42: // profileOf
		of := in.entityType()
		player := in.player()
		if in.End() != nil {
			return in.Err
		}
		result, err := c.reads.profileOf(of, player)
		if err != nil {
			return err
		}
		out.entity(result)
	case 43: // scene
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.scene()
		out.string(result)
	case 44: // sceneID
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.sceneID(id)
		out.string(result)
	case 45: // sceneEntity
		sceneID := in.string()
		if in.End() != nil {
			return in.Err
		}
		result := c.reads.sceneEntity(sceneID)
		out.entity(result)
	case 46: // setInput
		of := in.entityType()
		id := in.entity()
		input := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.setInput(of, id, input)
	case 47: // send
		of := in.eventType()
		called := in.boolean()
		id := in.entity()
		target := in.count()
		player := in.player()
		group := in.string()
		team := in.integer()
		event := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.send(of, called, id, target, player, group, team, event)
	case 48: // spawn
		of := in.entityType()
		parent := in.entity()
		state := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		result, err := c.changes.spawn(of, parent, state)
		if err != nil {
			return err
		}
		out.entity(result)
	case 49: // borrow
		of := in.entityType()
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result, err := c.changes.borrow(of, id)
		if err != nil {
			return err
		}
		out.value(result)
	case 50: // edit
		of := in.entityType()
		id := in.entity()
		state := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.edit(of, id, state)
	case 51: // destroy
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.destroy(id)
	case 52: // teleport
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.teleport(id)
	case 53: // setParent
		id := in.entity()
		parent := in.entity()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.setParent(id, parent)
	case 54: // freeze
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.freeze(id)
	case 55: // thaw
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.thaw(id)
	case 56: // disable
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.disable(id)
	case 57: // enable
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.enable(id)
	case 58: // requestOwnership
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.requestOwnership(id)
	case 59: // assignControl
		id := in.entity()
		player := in.player()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.assignControl(id, player)
	case 60: // revokeControl
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.revokeControl(id)
	case 61: // takeControl
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.takeControl(id)
	case 62: // releaseControl
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		return c.changes.releaseControl(id)
	case 63: // invoke
		name := in.string()
		argument := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		result, err := c.changes.invoke(name, argument)
		if err != nil {
			return err
		}
		out.value(result)
	case 64: // on
		listener := in.count()
		of := in.eventType()
		if in.End() != nil {
			return in.Err
		}
		notify := func(event value, origin origin) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.value(event)
			out.player(origin.player)
			out.entity(origin.entity)
			out.count(origin.tick)
			out.boolean(origin.predicted)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.on(of, notify)
			return nil
		})
	case 65: // onSpawn
		listener := in.count()
		of := in.entityType()
		if in.End() != nil {
			return in.Err
		}
		notify := func(id world.ID, state value) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.entity(id)
			out.value(state)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onSpawn(of, notify)
			return nil
		})
	case 66: // onDestroy
		listener := in.count()
		of := in.entityType()
		if in.End() != nil {
			return in.Err
		}
		notify := func(id world.ID, state value) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.entity(id)
			out.value(state)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onDestroy(of, notify)
			return nil
		})
	case 67: // onGone
		listener := in.count()
		of := in.entityType()
		if in.End() != nil {
			return in.Err
		}
		notify := func(id world.ID) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.entity(id)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onGone(of, notify)
			return nil
		})
	case 68: // onChange
		listener := in.count()
		of := in.entityType()
		if in.End() != nil {
			return in.Err
		}
		notify := func(id world.ID, old value, now value) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.entity(id)
			out.value(old)
			out.value(now)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onChange(of, notify)
			return nil
		})
	case 69: // onRole
		listener := in.count()
		of := in.entityType()
		if in.End() != nil {
			return in.Err
		}
		notify := func(id world.ID, old role, now role) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.entity(id)
			out.boolean(old.owner)
			out.boolean(old.controller)
			out.boolean(old.predicted)
			out.boolean(now.owner)
			out.boolean(now.controller)
			out.boolean(now.predicted)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onRole(of, notify)
			return nil
		})
	case 70: // onAttach
		listener := in.count()
		of := in.entityType()
		if in.End() != nil {
			return in.Err
		}
		notify := func(id world.ID, attached bool) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.entity(id)
			out.boolean(attached)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onAttach(of, notify)
			return nil
		})
	case 71: // onFreeze
		listener := in.count()
		of := in.entityType()
		if in.End() != nil {
			return in.Err
		}
		notify := func(id world.ID, frozen bool) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.entity(id)
			out.boolean(frozen)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onFreeze(of, notify)
			return nil
		})
	case 72: // onScene
		listener := in.count()
		if in.End() != nil {
			return in.Err
		}
		notify := func(load uint64, name string) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.count(load)
			out.string(name)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onScene(notify)
			return nil
		})
	case 73: // sceneReady
		load := in.count()
		if in.End() != nil {
			return in.Err
		}
		return c.hooks.sceneReady(load)
	case 74: // onSceneDestroy
		listener := in.count()
		if in.End() != nil {
			return in.Err
		}
		notify := func(sceneID string) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.string(sceneID)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onSceneDestroy(notify)
			return nil
		})
	case 75: // onCorrection
		listener := in.count()
		if in.End() != nil {
			return in.Err
		}
		notify := func(correction correction) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.entity(correction.entity)
			out.count(correction.tick)
			out.string(correction.field)
			out.float(correction.distance)
			out.entity(correction.guessed)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onCorrection(notify)
			return nil
		})
	case 76: // onRefusal
		listener := in.count()
		if in.End() != nil {
			return in.Err
		}
		notify := func(id world.ID, reason string) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.entity(id)
			out.string(reason)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onRefusal(notify)
			return nil
		})
	case 77: // onTransfer
		listener := in.count()
		if in.End() != nil {
			return in.Err
		}
		notify := func(room string) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.string(room)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onTransfer(notify)
			return nil
		})
	case 78: // onRestore
		listener := in.count()
		if in.End() != nil {
			return in.Err
		}
		notify := func() bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.hooks.onRestore(notify)
			return nil
		})
	case 79: // onOutcome
		listener := in.count()
		of := in.eventType()
		if in.End() != nil {
			return in.Err
		}
		notify := func(question uint64, code string, message string, answer value) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.count(question)
			out.string(code)
			out.string(message)
			out.value(answer)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.questions.onOutcome(of, notify)
			return nil
		})
	case 80: // ask
		of := in.eventType()
		question := in.count()
		event := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		return c.questions.ask(of, question, event)
	case 81: // onQuestion
		listener := in.count()
		of := in.eventType()
		if in.End() != nil {
			return in.Err
		}
		notify := func(question uint64, event value, origin origin) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.count(question)
			out.value(event)
			out.player(origin.player)
			out.entity(origin.entity)
			out.count(origin.tick)
			out.boolean(origin.predicted)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error { return c.questions.onQuestion(of, notify) })
	case 82: // reply
		question := in.count()
		answer := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		return c.questions.reply(question, answer)
	case 83: // refuse
		question := in.count()
		unknown := in.boolean()
		why := in.string()
		if in.End() != nil {
			return in.Err
		}
		return c.questions.refuse(question, unknown, why)
	case 84: // after
		of := in.eventType()
		delay := in.millis()
		event := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		result, err := c.questions.after(of, delay, event)
		if err != nil {
			return err
		}
		out.count(result)
	case 85: // cancel
		timer := in.count()
		if in.End() != nil {
			return in.Err
		}
		c.questions.cancel(timer)
	case 86: // onTick
		listener := in.count()
		if in.End() != nil {
			return in.Err
		}
		notify := func(step step) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.count(step.tick)
			out.float(step.dt)
			out.entity(step.self)
			out.boolean(step.first)
			out.boolean(step.missing)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.steps.onTick(notify)
			return nil
		})
	case 87: // onSimulate
		listener := in.count()
		of := in.entityType()
		if in.End() != nil {
			return in.Err
		}
		notify := func(state value, step step) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.value(state)
			out.count(step.tick)
			out.float(step.dt)
			out.entity(step.self)
			out.boolean(step.first)
			out.boolean(step.missing)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error {
			c.steps.onSimulate(of, notify)
			return nil
		})
	case 88: // setMove
		listener := in.count()
		of := in.entityType()
		if in.End() != nil {
			return in.Err
		}
		notify := func(state value, step step, input value) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.value(state)
			out.count(step.tick)
			out.float(step.dt)
			out.entity(step.self)
			out.boolean(step.first)
			out.boolean(step.missing)
			out.value(input)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error { return c.steps.setMove(of, notify) })
	case 89: // setAfterMoves
		listener := in.count()
		if in.End() != nil {
			return in.Err
		}
		notify := func(step step) bool {
			if !c.runner.beginNotice(listener) {
				return false
			}
			out.count(step.tick)
			out.float(step.dt)
			out.entity(step.self)
			out.boolean(step.first)
			out.boolean(step.missing)
			c.runner.pause()
			return true
		}
		return c.listen(listener, func() error { return c.steps.setAfterMoves(notify) })
	case 90: // simulated
		of := in.entityType()
		if in.End() != nil {
			return in.Err
		}
		return c.steps.simulated(of, out)
	case 91: // putSimulated
		of := in.entityType()
		id := in.entity()
		state := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		return c.steps.putSimulated(of, id, state)
	case 92: // wake
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result := c.steps.wake(id)
		out.boolean(result)
	case 93: // emitAbout
		id := in.entity()
		of := in.eventType()
		event := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		return c.steps.emitAbout(id, of, event)
	case 94: // giveBack
		state := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		return c.steps.giveBack(state)
	case 95: // emit
		of := in.eventType()
		event := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		return c.steps.emit(of, event)
	case 96: // launch
		of := in.entityType()
		state := in.Rest()
		if in.End() != nil {
			return in.Err
		}
		return c.steps.launch(of, state)
	case 97: // random
		id := in.entity()
		if in.End() != nil {
			return in.Err
		}
		result, err := c.steps.random(id)
		if err != nil {
			return err
		}
		out.float(result)
	}
	return nil
}
