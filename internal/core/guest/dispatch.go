package guest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/core/world"
)

// looseWait is how many seconds an unreliable event waits for its entity.
const looseWait = 0.25

// A dispatcher runs the inbox's messages when drawing reaches them.
type dispatcher struct {
	world    *world.World
	clock    *clock
	session  *Session
	inbox    *inbox
	replicas *replicas
	hooks    *Hooks

	readyScene uint64 // the number of the last that the server was told had loaded
	// deliveredEarlier is the number of the client's last message that an earlier run of the room acknowledged.
	deliveredEarlier uint64
}

// run runs what is due. It reports whether it gave out scene IDs, so that more can be drawn.
//
// At an ending an event does not wait for its entity's state, since no more will come. But
// what has come may lack only a scene ID, so there events wait for that to be drawn.
func (d *dispatcher) run() (placed bool) {
	b, w := d.inbox, d.world
	for len(b.queue) > 0 && d.due(&b.queue[0]) {
		switch m := b.queue[0].Body.(type) {
		case message.Place:
			placed = placed || m.Entity != 0 && w.Scene.Key(m.Entity) == ""
		case message.Event:
			if b.final && (placed || d.placeFor(m)) {
				d.placeAhead()
				return true
			}
		}
		q := b.pop()
		d.dispatch(q)
		b.ran = q.Number
	}
	placed = d.placeAhead() || placed
	if !b.final || !placed {
		b.loose = slices.DeleteFunc(b.loose, d.tryLoose)
	}
	if n := w.Scene.Number; n != d.readyScene && w.Scene.Loaded() {
		// If the stream is full, the next frame tries again.
		if d.session.stream.Write(d.session.encode(message.Ready{Scene: n})) == nil {
			d.readyScene = n
		}
	}
	return placed
}

func (d *dispatcher) reached(snapshot uint64) bool {
	return d.world.DrawTime >= d.clock.tickOf(snapshot)
}

func (d *dispatcher) due(q *queued) bool {
	if ev, ok := q.Body.(message.Event); ok {
		return q.heard || d.eventDue(ev.Event, q.Snapshot)
	}
	return d.reached(q.Snapshot)
}

// eventDue reports whether drawing has reached an event, and the state that it goes with.
func (d *dispatcher) eventDue(ev *world.Event, snapshot uint64) bool {
	due := d.reached(snapshot) && (ev.Entity == 0 || d.hasState(ev.Entity, snapshot))
	for _, id := range ev.Reply.Changed {
		due = due && d.hasState(id, snapshot)
	}
	for _, id := range ev.Reply.Destroyed {
		r := d.replicas.byID(id)
		due = due && (r == nil || r.withdrawn() || r.look.snapshot >= snapshot || d.inbox.final) // a crash may bring it back
	}
	return due
}

// hasState reports whether an entity is drawn as it was at a snapshot, or never will be.
func (d *dispatcher) hasState(id world.ID, snapshot uint64) bool {
	r := d.replicas.byID(id)
	if snapshot <= d.inbox.swept && (r == nil || r.endsBefore(snapshot)) && !d.replicas.returns(id) {
		return true // its entity went while the room moved, or a crash undid that state
	}
	return d.drawnAsOf(r, snapshot)
}

// drawnAsOf reports whether there is a replica, and it is drawn at least as new as a snapshot.
func (d *dispatcher) drawnAsOf(r *replica, snapshot uint64) bool {
	if r == nil || r.Drawn.State == nil {
		return false
	}
	return r.look.snapshot >= snapshot || r.mode == owned || d.inbox.final && !d.replicas.returns(r.ID)
}

// tryLoose runs an unreliable event if it is due, and reports whether it is done with.
func (d *dispatcher) tryLoose(ev looseEvent) bool {
	// Only a reliable event has to run though its entity's state will never come.
	if d.reached(ev.snapshot) && (ev.Entity == 0 || d.drawnAsOf(d.replicas.byID(ev.Entity), ev.snapshot)) {
		d.world.Events.Deliver(ev.Event)
		return true
	}
	return d.world.DrawTime >= d.clock.tickOf(ev.snapshot)+looseWait*d.clock.TickRate
}

// placeAhead places the scene IDs that the first waiting event needs. If it needed any, or this
// is an ending, it does so for the events behind it too. Each would otherwise take a frame.
func (d *dispatcher) placeAhead() (placed bool) {
	more := d.inbox.final
	for i := 0; i < len(d.inbox.queue) && d.reached(d.inbox.queue[i].Snapshot) && (i == 0 || more); i++ {
		switch m := d.inbox.queue[i].Body.(type) {
		case message.Event:
			if d.placeFor(m) {
				placed, more = true, true
			}
		case message.Place:
			more = more && m.Entity != 0 // the next holder of that scene ID must not be shown yet
		default:
			return placed
		}
	}
	return placed
}

// placeFor places the scene IDs that an event needs, and reports whether there were any.
func (d *dispatcher) placeFor(ev message.Event) bool {
	placed := d.placeEarly(d.world.Entity(ev.Entity))
	for _, id := range ev.Reply.Changed {
		placed = d.placeEarly(d.world.Entity(id)) || placed
	}
	return placed
}

// placeEarly finds the scene IDs without which an event's entity cannot be shown. It may
// have come with a newer parent, whose scene ID waits behind that event.
func (d *dispatcher) placeEarly(e *world.Entity) (found bool) {
	w := d.world
	for depth := 0; e != nil && depth <= world.MaxDepth; depth++ {
		if e.Drawn.State == nil && e.Flags&world.InScene != 0 && w.Scene.Key(e.ID) == "" {
			if key, ok := d.inbox.sceneKey(e.ID); ok && key != "" {
				w.Scene.PlaceEarly(key, e.ID)
				found = true
			}
		}
		e = w.Entity(e.Parent)
	}
	return found
}

func (d *dispatcher) dispatch(q queued) {
	switch m := q.Body.(type) {
	case message.Event:
		if !q.heard {
			d.world.Events.Deliver(m.Event)
		}
	case message.Scene:
		d.loadScene(m)
	case message.Place:
		if err := d.world.Scene.Place(m.Key, m.Entity); err != nil {
			d.session.malformed(err)
		}
	case message.Withdrawal:
		if r := d.replicas.byID(m.Entity); r != nil && r.mode == owned {
			d.replicas.withdraw(r)
		}
		d.refused(m.Entity, m.Why)
	case message.Refusal:
		d.refused(m.Entity, m.Why)
	case message.RepliesDropped:
		d.world.Questions.GiveUpThrough(m.Through, "the room has moved or crashed")
	case message.Restored:
		d.readyScene = 0
		d.world.Questions.GiveUpThrough(d.deliveredEarlier, "the room has crashed")
		for _, hook := range d.hooks.Restore {
			hook()
		}
	}
}

func (d *dispatcher) loadScene(m message.Scene) {
	scene := &d.world.Scene
	if m.Number == scene.Number && m.Name == scene.Name {
		return // a restored room says it again
	}
	scene.Begin(m.Name, m.Number)
	if m.Number != 0 { // a restored room may have gone back to having none
		scene.Load()
	}
}

func (d *dispatcher) refused(id world.ID, why string) {
	for _, hook := range d.hooks.Refusal {
		hook(id, errors.New(why))
	}
	if len(d.hooks.Refusal) == 0 {
		d.world.Warn(fmt.Errorf("the server refused: %q", why))
	}
}
