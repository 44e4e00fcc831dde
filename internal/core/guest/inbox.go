package guest

import (
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/link"
)

// An inbox holds messages until drawing reaches them.
type inbox struct {
	queue []queued
	bytes int
	added uint64 // the number of the last reliable message that has come
	ran   uint64 // the number of the last that has run

	loose []looseEvent

	doubted int                           // how many in the queue are
	places  map[world.ID]message.Envelope // the last in the queue that gives each entity a scene ID
	forecast

	// An event waits for its entity's state, unless one of these says that none will come.
	swept uint64 // in a later run of the room, the snapshot by which all has been sent anew
	final bool   // the server's goodbye has come, after the last state
}

type queued struct {
	message.Envelope
	heard   bool // it is an event that ran when it was predicted
	doubted bool // it may be one that was predicted for another tick
}

type looseEvent struct {
	*world.Event
	snapshot uint64
	doubted  bool
}

func (b *inbox) full() bool { return b.bytes > 2*link.MaxBacklog }

func (b *inbox) add(e message.Envelope) {
	ev, isEvent := e.Body.(message.Event)
	heard := isEvent && b.takeSame(ev.Event)
	if isEvent {
		ev.Pack()
	}
	doubted := isEvent && !heard && b.mayHaveMoved(ev.Event)
	if doubted {
		b.doubted++
	}
	if m, ok := e.Body.(message.Place); ok {
		if b.places == nil {
			b.places = map[world.ID]message.Envelope{}
		}
		b.places[m.Entity] = e
	}
	b.queue = append(b.queue, queued{e, heard, doubted})
	b.bytes += e.Size
	b.added = e.Number
}

// pop takes the first message off the queue.
func (b *inbox) pop() queued {
	first := b.queue[0]
	b.queue[0] = queued{}
	b.queue = b.queue[1:]
	b.bytes -= first.Size
	if first.doubted {
		b.doubted--
	}
	if m, ok := first.Body.(message.Place); ok && b.places[m.Entity].Number == first.Number {
		delete(b.places, m.Entity)
	}
	return first
}

func (b *inbox) addLoose(ev *world.Event, snapshot uint64) {
	if !b.takeSame(ev) && len(b.loose) < message.MaxWaiting {
		ev.Pack()
		b.loose = append(b.loose, looseEvent{ev, snapshot, b.mayHaveMoved(ev)})
	}
}

// settle passes over the waiting events that were predicted for other ticks. That shows
// only once their state has been replayed, which is before they are due.
func (b *inbox) settle() {
	for i := 0; b.doubted > 0 && i < len(b.queue); i++ {
		if q := &b.queue[i]; q.doubted && !q.heard {
			q.heard = b.takeMoved(q.Body.(message.Event).Event)
		}
	}
	b.loose = slices.DeleteFunc(b.loose, func(ev looseEvent) bool { return ev.doubted && b.takeMoved(ev.Event) })
}

// hasLooseAbout reports whether an unreliable event about an entity has yet to run.
func (b *inbox) hasLooseAbout(id world.ID) bool {
	return slices.ContainsFunc(b.loose, func(ev looseEvent) bool { return ev.Entity == id })
}

// sceneKey returns the scene ID that a waiting message gives an entity.
func (b *inbox) sceneKey(id world.ID) (key string, ok bool) {
	m, ok := b.places[id].Body.(message.Place)
	return m.Key, ok
}

// weight returns about how many bytes the waiting events take.
func (b *inbox) weight() (bytes int) {
	for _, q := range b.queue {
		bytes += weightOf(q.Body)
	}
	return bytes
}
