package lobby

import (
	"context"
	"iter"
	"sync"

	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

// MaxLasting is the most lasting rooms that a server, or a cluster, keeps.
const MaxLasting = 1 << 20

// An Entry is what is known of a lasting room without reading its checkpoint. Only that of
// a room that is asleep has a whole summary.
type Entry struct {
	Summary
	Maker string `json:"maker,omitempty"` // see host.Pass
}

// A Noter is a Lease whose room can sleep.
type Noter interface {
	// Note stores the room's entry, in place of the last. The keeper drops it with the
	// room's checkpoints, and puts those that it has in the Register of each lobby.
	Note(ctx context.Context, e Entry) error
}

// A Ranker is a Noter whose keeper is shared by several lobbies.
type Ranker interface {
	// Rank notes a new room, and returns its place among its maker's, from 1. Of two
	// rooms that are made at once, on whichever nodes, one counts the other.
	Rank(ctx context.Context, e Entry) (int, error)
}

// A Register holds the entries of all lasting rooms, wherever they run or sleep. Any
// goroutine may use it.
type Register struct {
	mu      sync.RWMutex
	entries map[string]Entry
	made    map[string]int // by maker
	asleep  int
	listed  map[property]map[string]bool // the names of the listed rooms that are asleep
}

// A property is a name and its value. Every room has the zero one.
type property struct{ name, value string }

// listedUnder yields the properties by which a client can find a room that is asleep.
func (e Entry) listedUnder(yield func(property) bool) {
	if !e.Asleep || e.Unlisted || !yield(property{}) {
		return
	}
	for name, value := range e.Properties {
		if !yield(property{name, value}) {
			return
		}
	}
}

// Put adds or replaces a room's entry.
func (r *Register) Put(e Entry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.put(e)
}

func (r *Register) put(e Entry) {
	if r.entries == nil {
		r.entries, r.made, r.listed = map[string]Entry{}, map[string]int{}, map[property]map[string]bool{}
	}
	r.remove(e.Name)
	if len(e.Properties) == 0 {
		e.Properties = nil // since even an empty map takes memory
	}
	r.entries[e.Name] = e
	r.made[e.Maker]++
	if e.Asleep {
		r.asleep++
	}
	for p := range e.listedUnder {
		if r.listed[p] == nil {
			r.listed[p] = map[string]bool{}
		}
		r.listed[p][e.Name] = true
	}
}

// Remove forgets a room.
func (r *Register) Remove(room string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remove(room)
}

func (r *Register) remove(room string) {
	old, ok := r.entries[room]
	if !ok {
		return
	}
	delete(r.entries, room)
	r.made[old.Maker]--
	if r.made[old.Maker] == 0 {
		delete(r.made, old.Maker)
	}
	if old.Asleep {
		r.asleep--
	}
	for p := range old.listedUnder {
		delete(r.listed[p], room)
		if len(r.listed[p]) == 0 {
			delete(r.listed, p)
		}
	}
}

// Get returns a room's entry.
func (r *Register) Get(room string) (e Entry, ok bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	e, ok = r.entries[room]
	return e, ok
}

// Asleep reports whether a room was asleep when it was last noted.
func (r *Register) Asleep(room string) bool {
	e, _ := r.Get(room)
	return e.Asleep
}

// All yields the entries in no order. The loop's body must not use the register.
func (r *Register) All(yield func(Entry) bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, e := range r.entries {
		if !yield(e) {
			return
		}
	}
}

// add enters a new room, unless its maker has a quota of rooms already. A negative quota is none.
func (r *Register) add(e Entry, quota int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.entries) >= MaxLasting {
		return ending.New(ending.Full, "the server is full: it keeps at most %d lasting rooms", MaxLasting)
	}
	if e.Maker != "" && quota >= 0 && r.made[e.Maker] >= quota {
		return overQuota(quota)
	}
	r.put(e)
	return nil
}

// checkOverdrawn refuses a maker who is past the quota. That comes of rooms that became
// lasting after they had started, when it was too late to refuse them.
func (r *Register) checkOverdrawn(maker string, quota int) error {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if maker != "" && quota >= 0 && r.made[maker] > quota {
		return overQuota(quota)
	}
	return nil
}

func overQuota(quota int) error {
	return ending.New(ending.Full, "one account or address may make at most %d lasting rooms; join one that exists", quota)
}

// candidates returns the names of some listed rooms that are asleep, among which are all
// that have the properties. The caller has the lock.
func (r *Register) candidates(properties map[string]string) map[string]bool {
	fewest := r.listed[property{}]
	for name, value := range properties {
		if rooms := r.listed[property{name, value}]; value != "" && len(rooms) < len(fewest) {
			fewest = rooms
		}
	}
	return fewest
}

// openRooms returns the names of the rooms that are open here, whatever the register has yet to hear.
func (l *Lobby) openRooms() map[string]bool {
	open := map[string]bool{}
	for _, r := range l.Rooms() {
		if r.presence.summary.Load() != nil {
			open[r.Name] = true
		}
	}
	return open
}

// Sleeping yields the listed rooms that are asleep and have some properties, in no order. A room
// that has just woken on another node may be among them. The loop's body must not use the register.
func (l *Lobby) Sleeping(properties map[string]string) iter.Seq[join.Listing] {
	return func(yield func(join.Listing) bool) {
		open, r := l.openRooms(), &l.Register
		r.mu.RLock()
		defer r.mu.RUnlock()
		for name := range r.candidates(properties) {
			if room := r.entries[name].Listing; !open[name] && room.Matches(properties) && !yield(room) {
				return
			}
		}
	}
}

// Sleepers returns the number of rooms that are asleep.
func (l *Lobby) Sleepers() int {
	open, r := l.openRooms(), &l.Register
	r.mu.RLock()
	defer r.mu.RUnlock()
	n := r.asleep
	for name := range open {
		if r.entries[name].Asleep {
			n--
		}
	}
	return n
}
