package dunlin

import (
	"reflect"
	"time"
	"unsafe"
)

// A Timer names an event that is yet to be heard, and can be a field. It is never reused
// within a room, names nothing in another, and is below 2^53. No timer is 0.
type Timer uint64

// After has this peer's handlers hear an event once the room has played for a while. They
// run before OnTick, on the next tick at the earliest. The room's timers are saved with it,
// and stand still while it is not running. A client's end when it leaves the room.
//
// When OnSpawn hears of a restored entity, After starts nothing, and returns the timer that
// it had started before.
func After[E any](p Peer, d time.Duration, event E) (Timer, error) {
	w := p.peer()
	id, err := w.Timers.After(d, w.Events.Table(reflect.TypeFor[E]()), unsafe.Pointer(&event))
	return Timer(id), err
}

// Cancel stops one of this peer's timers. It ignores 0, and any that has fired.
func (w *World) Cancel(timer Timer) { w.peer().Timers.Cancel(uint64(timer)) }
