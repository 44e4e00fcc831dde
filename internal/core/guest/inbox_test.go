package guest

import (
	"testing"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/core/world/worldtest"
	"github.com/dunlin-net/dunlin/internal/wire/link"
)

type (
	shot  struct{ Power int }
	chart struct{ Cells [1000]int }
)

func eventWorld(t *testing.T) *world.World {
	return worldtest.New(t, dunlin.Event[shot](), dunlin.Event[chart]())
}

func emitted[E any](t *testing.T, w *world.World, value E, entity world.ID, tick world.Tick) *world.Event {
	ev := worldtest.Event(t, w, value)
	ev.Entity, ev.Tick, ev.Emitted = entity, tick, true
	return ev
}

// heardAlready passes the server's word of an event through an inbox.
func heardAlready(b *inbox, ev *world.Event) bool {
	b.add(message.Envelope{Body: message.Event{Event: ev}})
	b.settle()
	return b.pop().heard
}

func TestAnInboxGivesMessagesInOrderAndIsFullByTheirSize(t *testing.T) {
	var b inbox
	for i, size := range []int{link.MaxBacklog, link.MaxBacklog, 1} {
		if b.full() {
			t.Fatalf("it is full with %d messages", i)
		}
		b.add(message.Envelope{Body: message.Restored{}, Number: uint64(i + 1), Size: size})
	}
	for want := uint64(1); want <= 3; want++ {
		if b.full() != (want == 1) {
			t.Errorf("before message %d is taken, full is %v", want, b.full())
		}
		if got := b.pop().Number; got != want {
			t.Errorf("got message %d, want %d", got, want)
		}
	}
}

func TestAnInboxKnowsASceneIDForAsLongAsAMessageThatGivesItWaits(t *testing.T) {
	var b inbox
	for number := range uint64(2) { // a restored room says it again
		b.add(message.Envelope{Body: message.Place{Key: "door", Entity: 9}, Number: number + 1})
	}
	for range 2 {
		if key, ok := b.sceneKey(9); !ok || key != "door" {
			t.Errorf("with %d waiting it knows %q", len(b.queue), key)
		}
		b.pop()
	}
	if len(b.places) != 0 {
		t.Errorf("it still keeps %v", b.places)
	}
}

func TestAPredictedEventCancelsOnlyTheServersWordOfItself(t *testing.T) {
	w := eventWorld(t)
	sent := emitted(t, w, shot{1}, 5, 100)
	sent.Emitted = false
	for name, c := range map[string]struct {
		word  *world.Event
		heard bool
	}{
		"the same":             {emitted(t, w, shot{1}, 5, 100), true},
		"with another value":   {emitted(t, w, shot{2}, 5, 100), true},
		"of another entity":    {emitted(t, w, shot{1}, 6, 100), false},
		"at another tick":      {emitted(t, w, shot{1}, 5, 101), false},
		"of another type":      {emitted(t, w, chart{}, 5, 100), false},
		"sent and not emitted": {sent, false},
	} {
		var reliable, loose inbox
		reliable.notePredicted(emitted(t, w, shot{1}, 5, 100), 0, nil)
		loose.notePredicted(emitted(t, w, shot{1}, 5, 100), 0, nil)
		loose.addLoose(c.word, 1)
		if heardAlready(&reliable, c.word) != c.heard || loose.hasLooseAbout(c.word.Entity) == c.heard {
			t.Errorf("%s: want it to count as heard: %v", name, c.heard)
		}
	}
}

func TestEachPredictionCancelsOneEvent(t *testing.T) {
	var b inbox
	ev := emitted(t, eventWorld(t), shot{}, 5, 100)
	b.notePredicted(ev, 0, nil)
	b.notePredicted(ev, 0, nil)
	for i, want := range []bool{true, true, false} {
		if heardAlready(&b, ev) != want {
			t.Errorf("event %d: want it to count as heard: %v", i, want)
		}
	}
}

func TestAnInboxForgetsItsOldestPredictionsAndDropsAFlood(t *testing.T) {
	var b inbox
	w := eventWorld(t)
	for tick := range world.Tick(maxPredicted + 1) {
		b.notePredicted(emitted(t, w, shot{}, 5, tick), 0, nil)
	}
	if heardAlready(&b, emitted(t, w, shot{}, 5, 0)) || !heardAlready(&b, emitted(t, w, shot{}, 5, maxPredicted/2)) || !heardAlready(&b, emitted(t, w, shot{}, 5, maxPredicted)) {
		t.Error("it has kept the oldest, or lost a later one")
	}
	for id := range world.ID(message.MaxWaiting + 1) {
		b.addLoose(emitted(t, w, shot{}, 100+id, 1), 1)
	}
	if !b.hasLooseAbout(100+message.MaxWaiting-1) || b.hasLooseAbout(100+message.MaxWaiting) {
		t.Errorf("it keeps %d unreliable events", len(b.loose))
	}
}

func TestAWaitingEventWeighsWhatItsTypeTakesHoweverFewBytesItCameIn(t *testing.T) {
	var b inbox
	b.add(message.Envelope{Body: message.Event{Event: worldtest.Event(t, eventWorld(t), chart{})}, Size: 3})
	b.add(message.Envelope{Body: message.Place{Key: "door", Entity: 9}, Size: 8})
	if got := b.weight(); got != 8000 {
		t.Errorf("it weighs %d bytes", got)
	}
	b.pop()
	if got := b.weight(); got != 0 {
		t.Errorf("without the event it weighs %d bytes", got)
	}
}

func TestOnlyAnEventThatHasMovedIsTakenForOnePredictedAtAnotherTick(t *testing.T) {
	type word struct {
		power int
		tick  world.Tick
		heard bool
	}
	w := eventWorld(t)
	// Each has predicted a shot of power 1 at tick 100, and then replays from tick 90.
	for name, c := range map[string]struct {
		replayed []world.Tick
		words    []word
	}{
		"it came earlier":            {[]world.Tick{95}, []word{{1, 95, true}}},
		"it came later":              {nil, []word{{1, 105, true}}},
		"it came too late to tell":   {nil, []word{{1, 116, false}}},
		"another came before it":     {[]world.Tick{95, 100}, []word{{1, 95, false}, {1, 100, true}}},
		"another came, and moved it": {[]world.Tick{95, 101}, []word{{1, 95, false}, {1, 101, true}}},
		"another came in its place":  {nil, []word{{2, 105, false}}},
	} {
		var b inbox
		predicted := emitted(t, w, shot{1}, 5, 100)
		b.notePredicted(predicted, 15, nil)
		b.rewound(5, 90)
		for _, tick := range c.replayed {
			b.replayed(5, tick, predicted.Type)
		}
		for _, word := range c.words {
			if heardAlready(&b, emitted(t, w, shot{word.power}, 5, word.tick)) != word.heard {
				t.Errorf("%s: want the shot at %d to count as heard: %v", name, word.tick, word.heard)
			}
		}
	}
}

func TestAnEventMayStillMoveOnceItsSetIsNoLongerShared(t *testing.T) {
	var b inbox
	w := eventWorld(t)
	b.notePredicted(emitted(t, w, shot{}, 5, 100), 15, nil)
	b.notePredicted(emitted(t, w, shot{}, 6, 102), 0, nil)
	if !heardAlready(&b, emitted(t, w, shot{}, 5, 105)) {
		t.Error("it is heard twice")
	}
}

func TestAnEventThatAReplayPutsOffIsNotPredictedTwice(t *testing.T) {
	var b inbox
	w := eventWorld(t)
	predict := func(tick world.Tick) bool { return b.notePredicted(emitted(t, w, shot{}, 5, tick), 15, nil) }
	first := predict(100)
	b.rewound(5, 90)
	if again, next := predict(103), predict(106); !first || again || !next {
		t.Errorf("the three count as new: %v, %v and %v", first, again, next)
	}
}
