package world

import (
	"container/heap"
	"errors"
	"fmt"
	"time"
	"unsafe"
)

const (
	maxTimers = 1 << 16
	maxDelay  = 100 * 365 * 24 * time.Hour // a longer one is cut, so that sums cannot overflow
)

// A Timer is an event that waits for its tick.
type Timer struct {
	ID    uint64
	Table *EventTable // nil if this build cannot read it, and then it never fires
	Value unsafe.Pointer
	Saved any // the server's own
	About ID  // the entity whose callback started it, if any

	due   Tick
	place int // in the queue
}

// Timers keeps a peer's timers, and fires them.
type Timers struct {
	BaseID uint64 // the IDs count up from this
	LastID uint64
	ByID   map[uint64]*Timer

	// Repeats is set while a room is restored. If a new timer repeats one from before, it
	// returns the ID to give out in its place.
	Repeats func(*Timer) (id uint64, ok bool)

	peer   *Peer
	events *Events
	queue  timerQueue // those that can fire
}

// After starts a timer for an event with the given value, and returns its ID.
func (s *Timers) After(d time.Duration, t *EventTable, value unsafe.Pointer) (uint64, error) {
	err := s.peer.CheckOpen()
	if len(s.ByID) >= maxTimers {
		err = errors.New("a peer has at most 65,536 timers; cancel some, or let one serve many things")
	}
	if err != nil {
		return 0, fmt.Errorf("starting a timer for a %s: %w", t.Name, err)
	}
	ev := &Event{Type: t.EventType}
	if fault := s.events.Fill(ev, value); fault != nil {
		return 0, fault
	}
	value, err = ev.Value() // with only what a checkpoint would keep of it
	if err != nil {
		return 0, err
	}
	s.LastID++
	timer := &Timer{ID: s.LastID, Table: t, Value: value}
	if e := s.events.notices.subject; e != nil {
		timer.About = e.ID
	}
	if s.Repeats != nil {
		if id, ok := s.Repeats(timer); ok {
			return id, nil
		}
	}
	s.Add(timer, d)
	return timer.ID, nil
}

// Add has a timer fire after some play.
func (s *Timers) Add(t *Timer, d time.Duration) {
	d = min(max(d, 1), maxDelay)
	rate := time.Duration(s.peer.Schema.TickRate)
	t.due = s.peer.Tick + Tick(d/time.Second*rate+(d%time.Second*rate+time.Second-1)/time.Second)
	s.ByID[t.ID] = t
	if t.Table != nil {
		heap.Push(&s.queue, t)
	}
}

// Left returns how much play a timer has yet to wait for.
func (s *Timers) Left(t *Timer) time.Duration {
	ticks, rate := time.Duration(t.due-min(t.due, s.peer.Tick)), time.Duration(s.peer.Schema.TickRate)
	return ticks/rate*time.Second + ticks%rate*time.Second/rate
}

// Cancel stops a timer, if there is such a one.
func (s *Timers) Cancel(id uint64) {
	if t := s.ByID[id]; t != nil && t.Table != nil {
		heap.Remove(&s.queue, t.place)
	}
	delete(s.ByID, id)
}

// CancelAll stops every timer.
func (s *Timers) CancelAll() {
	s.queue = nil
	clear(s.ByID)
}

// Postpone has the timers leave out some ticks, in which the room did not play.
func (s *Timers) Postpone(ticks Tick) {
	for _, t := range s.queue {
		t.due += ticks
	}
}

// fire runs the handlers of the timers that are due.
func (s *Timers) fire() {
	for len(s.queue) > 0 && s.queue[0].due <= s.peer.Tick {
		t := heap.Pop(&s.queue).(*Timer)
		delete(s.ByID, t.ID)
		ev := s.events.begin(t.Table.EventType, 0, ToOne(Server))
		if s.peer.IsServer { // it goes as any event, so that a recording has it
			s.peer.ReportError(ev.Type.Field, s.events.post(ev, t.Value))
		} else if s.events.Fill(ev, t.Value) == nil {
			s.events.Deliver(ev)
		}
	}
}

// A timerQueue is a heap with the soonest timer first. Those of one tick fire in the order
// in which they were started.
type timerQueue []*Timer

func (q timerQueue) Len() int { return len(q) }

func (q timerQueue) Less(i, j int) bool {
	return q[i].due < q[j].due || q[i].due == q[j].due && q[i].ID < q[j].ID
}

func (q timerQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].place, q[j].place = i, j
}

func (q *timerQueue) Push(timer any) {
	t := timer.(*Timer)
	t.place, *q = len(*q), append(*q, t)
}

func (q *timerQueue) Pop() any {
	last := len(*q) - 1
	t := (*q)[last]
	(*q)[last] = nil
	*q = (*q)[:last]
	return t
}
