package link

import "time"

// Budgets, in bytes a second.
const (
	DefaultBudget = 128_000
	MinBudget     = 2_000
	MaxBudget     = 1_000_000
)

const (
	reviewEvery = 200 * time.Millisecond
	// queueLimit is how far the round trip may rise above its floor before
	// the link is taken to be queueing packets.
	queueLimit = 40 * time.Millisecond
	// leeway is a rise that may be no more than jitter.
	leeway = 30 * time.Millisecond
	// maxStray keeps one stall from passing for heavy jitter.
	maxStray = 100 * time.Millisecond
	// together is the time within which packets count as having come at once.
	together = 2 * time.Millisecond

	// Loss alone says little, since radio links lose packets at any rate. So
	// the rate is only kept within this factor of what gets through.
	lossFactor = 1.4
	lossSpan   = 128                   // packets over which loss is smoothed
	inUse      = 0.75                  // the share of the rate from which it counts as being used
	stallSpan  = 32                    // reviews over which a stall is forgotten
	burst      = 50 * time.Millisecond // unspent budget is kept for this long
	unmeasured = time.Duration(1<<63 - 1)
)

// A Budget says how many bytes may be sent. It shrinks when the round trip
// grows or much is lost, and otherwise grows back to its limit.
type Budget struct {
	Rate  float64 // bytes a second
	limit float64

	credit   float64
	refilled time.Duration

	// These count from the last review.
	reviewed       time.Duration
	through, spent float64
	dropped        float64
	lowest         time.Duration // the lowest round trip

	floor  time.Duration // the lowest round trip of this route
	loss   float64       // smoothed over packets
	jitter jitter
	stall  stall
	rise   rise
}

// A jitter measures how far round trips stray from the line between their
// neighbours. A queue that fills or drains steadily adds nothing to it.
type jitter struct {
	last, before time.Duration // the last two round trips
	mean         time.Duration
}

func (j *jitter) add(rtt time.Duration) {
	if j.before != 0 {
		stray := ((rtt+j.before)/2 - j.last).Abs()
		j.mean += (min(stray, maxStray) - j.mean) / 16
	}
	j.last, j.before = rtt, j.last
}

// A stall is a hold-up that sending less would not shorten, as when a stream waits for a lost
// segment. Several in a row can fill a review, and would pass for a queue. But what a queue
// holds comes out little by little, and what a stall holds comes all at once.
type stall struct {
	at, first time.Duration // when the last bunch of round trips ended, and the first of those
	length    time.Duration // of the longest lately
}

func (s *stall) add(now, rtt time.Duration) {
	if now-s.at > together {
		s.at, s.first = now, rtt
	}
	if length := s.first - rtt; length > 2*queueLimit {
		s.length = max(s.length, length)
	}
}

// A rise is a time when the round trip is well above its floor. If sending less
// does not bring it down, it is not a queue that this link caused.
type rise struct {
	rate, sent float64       // the rate and what was sent when it began; 0 if there is no rise
	peak       float64       // the most that has got through since
	level      time.Duration // the round trip when it last changed much
	since      time.Duration
	longest    time.Duration // the most that packets have seemed to queue
	probed     bool          // one more cut has been made, to see if the round trip falls
	drained    bool          // the round trip has fallen
}

// wasStalls reports whether a rise that has ended was only a few stalls of some length,
// so that its cuts can be undone. One that began with the budget in use may have been a queue too.
func (r *rise) wasStalls(length time.Duration) bool {
	return r.longest < 3*length && r.sent < r.rate*inUse
}

// rateAfter returns the rate to go on with, once the rise has proved to be a longer route.
// If that carries all that was being sent, nothing says that it is any narrower.
func (r *rise) rateAfter() float64 {
	if carried := r.peak * lossFactor; carried < r.sent {
		return min(r.rate, carried)
	}
	return r.rate
}

func newBudget(now time.Duration, limit int) Budget {
	rate := float64(limit)
	return Budget{
		Rate: min(rate, DefaultBudget), limit: rate, credit: min(rate, DefaultBudget) * burst.Seconds(),
		refilled: now, reviewed: now, lowest: unmeasured, floor: unmeasured,
	}
}

// Renew forgets the cuts that have been made, for a last burst that cannot wait for the rate
// to grow back. If the route is still narrow, the next review cuts it again.
func (b *Budget) Renew() {
	b.Rate, b.rise = max(b.Rate, min(b.limit, DefaultBudget)), rise{}
}

// Credit returns the number of bytes that may be sent now. It is negative
// after a packet that was larger.
func (b *Budget) Credit() int { return int(b.credit) }

func (b *Budget) spend(size int) {
	b.credit = max(b.credit-float64(size), -b.Rate) // so one large send holds up the rest for a second at most
	b.spent += float64(size)
}

func (b *Budget) delivered(size int) {
	b.through += float64(size)
	b.loss -= b.loss / lossSpan
}

func (b *Budget) lost(size int) {
	b.dropped += float64(size)
	b.loss += (1 - b.loss) / lossSpan
}

func (b *Budget) measured(now, rtt time.Duration) {
	b.lowest = min(b.lowest, rtt)
	b.jitter.add(rtt)
	b.stall.add(now, rtt)
}

// queue estimates how long packets wait on the route. The floor is the lowest of many
// round trips, and a review sees only a few, so heavy jitter alone opens a gap between
// them. That gap is subtracted.
func (b *Budget) queue() time.Duration {
	return b.lowest - b.floor - max(b.jitter.mean*5/2-queueLimit, 0)
}

func (b *Budget) advance(now, rtt, spread time.Duration) {
	elapsed := now - b.refilled
	b.credit = min(b.credit+b.Rate*elapsed.Seconds(), b.Rate*min(max(elapsed, burst), time.Second).Seconds())
	b.refilled = now
	// A change of rate takes a round trip to show, not counting time in a queue.
	if span := now - b.reviewed; span >= reviewEvery+min(b.floor, rtt) {
		if b.lowest != unmeasured { // otherwise the link is down, which says nothing about its bandwidth
			b.review(now, b.through/span.Seconds(), b.spent/span.Seconds(), spread)
		}
		b.reviewed, b.through, b.spent, b.dropped, b.lowest = now, 0, 0, 0, unmeasured
	}
}

// review adjusts the rate, given the bytes a second that got through and that
// were sent.
func (b *Budget) review(now time.Duration, through, sent float64, spread time.Duration) {
	b.floor = min(b.floor, b.lowest)
	// Take the lesser of long-term and recent loss, so that one burst cuts nothing.
	loss := min(b.loss, b.dropped/max(b.through+b.dropped, 1))
	// Until a rise has proved to be a queue, it ends at a lower threshold than it began.
	// Otherwise a route that is just a little longer would start one again and again.
	queue := b.queue()
	unproven := b.rise.rate != 0 && !b.rise.drained
	queueing := queue > queueLimit+min(spread, queueLimit) || unproven && queue > leeway
	if !queueing {
		if b.rise.wasStalls(b.stall.length) {
			b.Rate = max(b.Rate, b.rise.rate)
		}
		b.rise = rise{}
	}
	grown := b.Rate*1.1 + 150
	switch {
	case queueing && b.rise.rate == 0 && sent < MinBudget/4:
		// Heartbeats alone cannot fill a queue, and are so few that jitter looks like one.
		// Cutting the rate to theirs would hold up the next burst of events for seconds.
	case queueing:
		b.drain(now, through, sent)
	case (1-loss)*lossFactor < 1:
		b.Rate *= max((1-loss)*lossFactor, 0.5)
	case queue > queueLimit+leeway/2: // it may be jitter, but it may be the start of a queue
	case sent > b.Rate*inUse:
		b.Rate = grown
	default:
		b.Rate = max(b.Rate, min(grown, DefaultBudget))
	}
	b.Rate = min(max(b.Rate, MinBudget), b.limit)
	b.stall.length -= b.stall.length / stallSpan
}

// drain sends less than gets through, until the round trip falls or proves
// that it will not.
func (b *Budget) drain(now time.Duration, through, sent float64) {
	r, began := &b.rise, b.rise.rate == 0
	if began {
		r.rate, r.sent = b.Rate, sent
	} else {
		r.peak = max(r.peak, through)
	}
	// A longer route carries as much as the old one did, and a full queue does not. But
	// little also gets through after a cut, so there must be signs of overflow too.
	queue := b.queue()
	r.longest = max(r.longest, queue)
	overflowing := r.peak < b.Rate || b.loss > 0.1
	narrow := r.peak < r.sent/2 && overflowing && queue > 3*queueLimit && b.Rate > MinBudget
	switch {
	case b.lowest < r.level-queueLimit/2:
		r.probed, r.drained = false, true
	case began, narrow, b.lowest > r.level+queueLimit:
		// Loss, or a step in the round trip, leaves gaps in what is heard to get
		// through. So only a long queue earns a deep cut.
		share := max(0.9-queue.Seconds(), 0.5)
		b.Rate = min(b.Rate, max(through*share, sent*max(1-4*queue.Seconds(), 0.5)))
	case now-r.since <= b.lowest+2*reviewEvery: // a cut takes that long to show
		return
	case !r.probed:
		// The cuts so far may have been just enough to hold a queue. What got through
		// is only a rough guide, since acknowledgements come in bunches or are lost.
		b.Rate, r.probed = min(max(r.peak*0.7, b.Rate*0.6), b.Rate*0.75), true
	default:
		// The route is longer now. Guess low, since a floor that is too high
		// hides the next queue.
		b.Rate, b.floor = r.rateAfter(), b.lowest-leeway
		*r = rise{}
		return
	}
	r.level, r.since = b.lowest, now
}
