package host

import (
	"cmp"
	"slices"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/interest"
	"github.com/dunlin-net/dunlin/internal/core/world"
)

// A broadcaster sends each client its part of a snapshot. It shares the clients out among
// senders, one for each of the crew's workers.
type broadcaster struct {
	world    *world.World
	interest *interest.Map
	entities *Entities

	senders []*sender // the first is always there
	turns   []turn
	planned bool // every turn has been, before any is written
	records int  // that the last snapshot sent

	job func(worker, turn int) // take, which would be allocated each time that it was passed
}

// A turn is one client's part of a snapshot.
type turn struct {
	*Session
	place  uint64 // see Viewer.Place
	credit int    // bytes that its state leaves for messages
}

func newBroadcaster(w *world.World, sight *interest.Map, entities *Entities) *broadcaster {
	b := &broadcaster{world: w, interest: sight, entities: entities, senders: []*sender{newSender(w, entities, 0)}}
	b.job = b.take
	return b
}

// add has a client sent the coming snapshot.
func (b *broadcaster) add(s *Session) {
	b.turns = append(b.turns, turn{Session: s, place: s.player.Viewer.Place()})
}

// send sends the coming snapshot to the clients that have been added.
func (b *broadcaster) send(crew Crew) {
	workers := crew.Workers(time.Duration(len(b.turns))*clientTime + time.Duration(b.records)*recordTime)
	for len(b.senders) < workers {
		b.senders = append(b.senders, newSender(b.world, b.entities, len(b.senders)))
	}
	for _, out := range b.senders {
		out.begin(b.interest.Snapshot)
	}
	// Neighbours see the same entities, which are then in the cache, and coded by only one sender.
	slices.SortStableFunc(b.turns, func(x, y turn) int { return cmp.Compare(x.place, y.place) })
	b.planned = workers > 1 && b.interest.Rules.GamePrioritizes()
	if b.planned {
		b.planAll()
	}
	crew.Each(workers, len(b.turns), b.job)
	b.records = 0
	for _, out := range b.senders {
		out.outbox.flush()
		b.records += out.records
	}
	clear(b.turns)
	b.turns = b.turns[:0]
}

// planAll makes every plan on the room's own goroutine, since a plan may call game code.
func (b *broadcaster) planAll() {
	out := b.senders[0]
	for i := range b.turns {
		out.plan(&b.turns[i])
		out.snapshot.KeepPlan()
	}
}

func (b *broadcaster) take(worker, i int) {
	out, t := b.senders[worker], &b.turns[i]
	if !b.planned {
		out.plan(t)
	}
	out.write(t)
}
