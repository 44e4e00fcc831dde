package link

import (
	"testing"
	"time"
)

const (
	ms    = time.Millisecond
	limit = 32_000
)

// A route reviews a budget, with no packets.
type route struct {
	Budget
	wanted float64 // bytes a second that there are to send
	now    time.Duration
	lowest float64 // rate
}

func newRoute(floor time.Duration) *route {
	r := &route{Budget: newBudget(0, limit), wanted: limit, lowest: limit}
	r.carry(1, floor)
	return r
}

// carry passes one review, in which a share of what was sent is heard to get through.
func (r *route) carry(share float64, trips ...time.Duration) {
	span := reviewEvery + min(r.floor, trips[0])
	size := min(r.Rate, r.wanted) * span.Seconds()
	r.spend(int(size))
	r.delivered(int(size * share))
	for i, trip := range trips {
		r.measured(r.now+span*time.Duration(i+1)/time.Duration(len(trips)+1), trip)
	}
	r.now += span
	r.advance(r.now, trips[0], 10*ms)
	r.lowest = min(r.lowest, r.Rate)
}

func TestHeavyJitterIsNotTakenForAQueue(t *testing.T) {
	r := newRoute(30 * ms)
	for range 20 {
		r.carry(1, 200*ms, 60*ms, 170*ms, 110*ms)
	}
	r.carry(1, 220*ms, 140*ms) // by chance, none is quick
	if r.lowest < limit {
		t.Errorf("the rate fell to %.0f", r.lowest)
	}
}

func TestAQueueThatFillsSteadilyIsNotTakenForJitter(t *testing.T) {
	r := newRoute(30 * ms)
	r.carry(0.5, 30*ms, 70*ms, 110*ms, 150*ms)
	r.carry(0.5, 190*ms, 230*ms, 270*ms, 310*ms)
	if r.Rate > limit*0.55 {
		t.Errorf("the rate is still %.0f", r.Rate)
	}
}

func TestABurstOfLossDuringASmallRiseCostsLittle(t *testing.T) {
	r := newRoute(60 * ms)
	for range 4 {
		r.carry(0.1, 115*ms)
	}
	if r.lowest < limit*0.4 || r.lowest == limit {
		t.Errorf("the rate fell to %.0f", r.lowest)
	}
}

func TestALongerRouteIsNotTakenForANarrowOneBecauseOfItsOwnCuts(t *testing.T) {
	r := newRoute(40 * ms)
	r.carry(0.25, 170*ms)
	r.carry(0.6, 290*ms)
	for range 30 {
		r.carry(1, 290*ms)
	}
	if r.lowest < limit/6 || r.Rate < limit {
		t.Errorf("the rate fell to %.0f, and ends at %.0f", r.lowest, r.Rate)
	}
}

func TestAQuietLinkHasItsWholeBudgetOnALongerRoute(t *testing.T) {
	r := newRoute(20 * ms)
	r.wanted = 800
	for range 8 {
		r.carry(1, 100*ms)
	}
	if r.lowest == limit || r.Rate != limit {
		t.Errorf("the rate fell to %.0f, and ends at %.0f", r.lowest, r.Rate)
	}
}

// stall has some round trips end together, as they do when a stream has made up for a loss.
func (r *route) stall(trips ...time.Duration) {
	for _, trip := range trips {
		r.measured(r.now, trip)
	}
}

func TestACutForAStreamsStallsIsUndoneUnlessAQueueCouldBeHiding(t *testing.T) {
	for name, c := range map[string]struct {
		wanted float64
		bunch  []time.Duration
		trip   time.Duration
		undone bool
	}{
		"stalls":                   {1500, []time.Duration{375 * ms, 275 * ms, 175 * ms}, 300 * ms, true},
		"no stall":                 {1500, nil, 300 * ms, false},
		"a far longer wait":        {1500, []time.Duration{375 * ms, 275 * ms, 175 * ms}, 900 * ms, false},
		"stalls with a full route": {limit, []time.Duration{375 * ms, 275 * ms, 175 * ms}, 300 * ms, false},
	} {
		r := newRoute(150 * ms)
		r.wanted = c.wanted
		r.carry(1, c.trip)
		r.stall(c.bunch...)
		r.carry(1, 150*ms)
		if r.lowest == limit || (r.Rate == limit) != c.undone {
			t.Errorf("%s: the rate fell to %.0f, and ends at %.0f", name, r.lowest, r.Rate)
		}
	}
}

func TestANarrowRouteIsProbedWithARealCut(t *testing.T) {
	r := newRoute(60 * ms)
	r.carry(1, 130*ms)
	held := r.Rate
	r.carry(1.5, 130*ms) // acknowledgements come in a bunch
	for range 3 {
		r.carry(1, 130*ms)
	}
	if r.lowest > held*0.75 {
		t.Errorf("the rate went from %.0f only to %.0f", held, r.lowest)
	}
}
