// Package link is one end of an exchange of datagrams. It numbers and
// acknowledges them, measures the round trip, keeps a byte budget, and carries
// a reliable stream. It does not know what the packets hold, and the caller
// supplies the time.
package link

import (
	"errors"
	"time"
)

// History is how many packets a link remembers. Callers can keep what they put
// in a packet in an array of this size, by its number.
const History = 256

const (
	ackBits = 32 // packets acknowledged before the newest

	// Heartbeat is the longest that an end goes without sending.
	Heartbeat = 100 * time.Millisecond

	// stallAfter is how long the other end may acknowledge nothing before it
	// is sent only heartbeats.
	stallAfter = time.Second
)

// ErrStale is the error for a packet that is a duplicate, or too late to
// acknowledge.
var ErrStale = errors.New("the packet is a duplicate, or too late")

// An Observer hears what became of each packet. A packet that was given up as
// lost may still be acknowledged later.
type Observer interface {
	Acked(seq uint64)
	Lost(seq uint64)
}

type fate uint8

const (
	acked fate = iota // or never sent
	inFlight
	lost
)

type sentPacket struct {
	at        time.Duration
	size      int
	fate      fate
	protected bool // a parity packet covers it
	segments  []uint64
}

// A Link is one end of a connection.
type Link struct {
	Budget Budget

	RTT           time.Duration // smoothed
	Loss          float64       // the share of packets sent that were lost, smoothed
	LossIn        float64       // the same, for packets sent to this end
	BytesSent     uint64
	BytesReceived uint64

	stream   *Stream
	observer Observer

	next       uint64 // packets are numbered from 1
	unresolved uint64 // every packet before this one is acknowledged or lost
	newestAck  uint64
	lastAck    time.Duration
	rttSpread  time.Duration

	chain  chain
	parity parity

	seen     uint64 // the newest packet that has come
	gaps     uint8
	keeping  bool // the other end sends chains, so its packets are kept
	kept     [keptPackets]kept
	parities [3]kept // by the first packet of their groups

	newest   uint64 // the newest packet that was accepted
	newestAt time.Duration
	missing  uint32 // bit i is for packet newest-1-i
	told     bool   // the acknowledgements have been sent since they last changed
	owed     int    // packets received, and not yet acknowledged, that asked for it

	segments [][]byte // the segments of the packet being read

	sent [History]sentPacket // it comes last so that the rest lies together
}

// New returns a link that carries stream, and sends at most limit bytes a second.
func New(now time.Duration, stream *Stream, observer Observer, limit int) *Link {
	return &Link{Budget: newBudget(now, limit), stream: stream, observer: observer, next: 1, unresolved: 1, lastAck: now}
}

// Next returns the number of the next packet.
func (l *Link) Next() uint64 { return l.next }

// Stalled reports whether the other end has stopped acknowledging.
func (l *Link) Stalled(now time.Duration) bool { return now-l.lastAck > stallAfter+2*l.RTT }

// Due reports whether a packet should go out even with nothing to say.
func (l *Link) Due(now time.Duration) bool {
	// Allow a millisecond, or a clock that steps in thirds would miss by one.
	return l.owed > 0 || l.next == 1 || now-l.sent[(l.next-1)%History].at >= Heartbeat-time.Millisecond
}

// Overdue reports whether acknowledgements would be lost if more packets were
// accepted before the next is sent.
func (l *Link) Overdue() bool { return l.owed >= ackBits/2 }

// Advance gives up on packets that have gone unacknowledged for too long, and
// adds to the budget.
func (l *Link) Advance(now time.Duration) {
	timeout := l.RTT + 4*l.rttSpread + 2*Heartbeat
	if l.RTT == 0 {
		timeout = 3 * Heartbeat
	}
	for ; l.unresolved < l.next; l.unresolved++ {
		p := &l.sent[l.unresolved%History]
		if p.fate != inFlight {
			continue
		}
		// A later packet got there, and reordering cannot explain it.
		overtaken := l.unresolved < l.newestAck && l.sent[l.newestAck%History].at-p.at >= 2*l.rttSpread
		if !overtaken && now-p.at < timeout {
			break
		}
		l.lose(l.unresolved)
	}
	l.Budget.advance(now, l.RTT, l.rttSpread)
	l.reviewChain(l.Stalled(now))
}

const lossGain = 1.0 / 64

func (l *Link) lose(seq uint64) {
	p := &l.sent[seq%History]
	p.fate = lost
	l.Loss += (1 - l.Loss) * lossGain
	l.Budget.lost(p.size)
	l.lostLink(seq)
	for _, segment := range p.segments {
		l.stream.lost(segment)
	}
	l.observer.Lost(seq)
}

func (l *Link) ack(seq uint64) {
	p := &l.sent[seq%History]
	if p.fate == acked || seq+History < l.next {
		return
	}
	if p.fate == lost {
		l.Loss = max(l.Loss-lossGain, 0)
	}
	p.fate = acked
	l.Loss -= l.Loss * lossGain
	l.Budget.delivered(p.size)
	for _, segment := range p.segments {
		l.stream.acked(segment)
	}
	l.observer.Acked(seq)
}

// A Timing is one packet's journey out, for those who steer a clock by it.
type Timing struct {
	Sent time.Duration // by this end's clock
	Held time.Duration // at the other end, until it answered
}

// acknowledge takes in the other end's acknowledgements. If the newest is
// news, it returns its timing.
func (l *Link) acknowledge(now time.Duration, newest uint64, missing uint32, held time.Duration) (t Timing, ok bool) {
	if newest > l.newestAck && newest+History >= l.next {
		l.newestAck, l.lastAck = newest, now
		t, ok = Timing{l.sent[newest%History].at, held}, held < maxHeld
	}
	if ok {
		l.measure(now, max(now-t.Sent-held, time.Microsecond))
	}
	for back := min(ackBits, int(min(newest, History))-1); back >= 0; back-- {
		if back == 0 || missing>>(back-1)&1 == 0 {
			l.ack(newest - uint64(back))
		}
	}
	return t, ok
}

func (l *Link) measure(now, rtt time.Duration) {
	if l.RTT == 0 {
		l.RTT = rtt
	}
	l.rttSpread += ((rtt - l.RTT).Abs() - l.rttSpread) / 8
	l.RTT += (rtt - l.RTT) / 8
	l.Budget.measured(now, rtt)
}

// Expand returns the number nearest to near whose low 16 bits are low.
func Expand(low uint16, near uint64) uint64 {
	return near + uint64(int16(low-uint16(near)))
}
