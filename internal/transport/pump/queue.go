package pump

import (
	"sync"
	"time"

	"github.com/dunlin-net/dunlin/internal/transport"
)

const (
	// maxQueued is how many payloads may wait for one wire.
	maxQueued = 128

	// maxAge is how much older than the newest a payload may be. Small payloads
	// would otherwise queue for seconds, behind state that has replaced them.
	maxAge = 200 * time.Millisecond
)

// A queue carries payloads from any goroutine to the one that writes. It drops
// the oldest, so the last, which may say why the connection ends, always goes.
type queue struct {
	wake chan struct{}

	mu       sync.Mutex
	ring     [maxQueued]*parcel
	first, n int
	closed   bool
}

type parcel struct {
	at   time.Time
	size int
	data [transport.MaxPayload]byte
}

// parcels lets a connection that keeps up hold no buffers.
var parcels = sync.Pool{New: func() any { return new(parcel) }}

func (q *queue) push(payload []byte, now time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return
	}
	for q.n == maxQueued || q.n > 0 && now.Sub(q.ring[q.first].at) > maxAge {
		q.drop()
	}
	p := parcels.Get().(*parcel)
	p.at, p.size = now, copy(p.data[:], payload)
	q.ring[(q.first+q.n)%maxQueued] = p
	q.n++
	q.signal()
}

// drop removes the oldest payload.
func (q *queue) drop() {
	parcels.Put(q.ring[q.first])
	q.ring[q.first] = nil
	q.first, q.n = (q.first+1)%maxQueued, q.n-1
}

func (q *queue) signal() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.signal()
}

// pop waits for a payload, and returns its size: 0 once closed and empty.
func (q *queue) pop(buf *[transport.MaxPayload]byte) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.n == 0 {
		if q.closed {
			return 0
		}
		q.mu.Unlock()
		<-q.wake
		q.mu.Lock()
	}
	defer q.drop()
	p := q.ring[q.first]
	return copy(buf[:], p.data[:p.size])
}
