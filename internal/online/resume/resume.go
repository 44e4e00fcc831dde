// Package resume decides when and where a client that has lost its server tries to
// get back, and when one that has yet to join tries again. It has no clock, goroutine or
// socket: a driver tells it the time and what has happened, and does what it says. Every
// client follows it. docs/wire/join.md states the same rules.
package resume

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

const (
	// The first try has a short timeout, so that if the network lost it, the second comes
	// soon. Later tries allow for a slow network.
	firstTry, longestTry = 3 * time.Second, 10 * time.Second
	firstPause, maxPause = 25 * time.Millisecond, time.Second

	// maxURLs is how many of a ticket's URLs are tried.
	maxURLs = 16
)

// A Ticket is the part of a server's answer to a join that says how to come back.
type Ticket struct {
	Room  string
	Run   string        // changes when the room moves or is restored
	Stay  string        // changes when the player is transferred
	Grace time.Duration // 0 if the session cannot be resumed
	URLs  []string      // of other servers that may have the room
}

// A Client says how its present connection is doing. A guest is one.
type Client interface {
	// Adrift reports whether it needs another connection.
	Adrift() bool
	// Resuming reports whether the server has yet to be heard since it was lost.
	Resuming() bool
	// Onward returns the room that its player has left for, if it has been told of one.
	Onward() string
}

// A Try is one attempt to resume: ask at the URL for a ticket to the session, and
// connect with it. The driver answers with Connected or Failed.
type Try struct {
	URL, Room, Session string
	Onward             string
	Timeout            time.Duration
}

type state uint8

const (
	connected state = iota // as far as the machine knows
	trying                 // a Try is under way
	pausing                // a Try has failed, and the next is due at retryAt
	stopped
)

// A Machine follows one session.
type Machine struct {
	state   state
	session string // its secret
	ticket  Ticket // the newest ticket
	random  *rand.PCG

	dialled string // the URL that the game gave
	worked  string // the URL that last gave a ticket
	trying  string // the URL of the Try under way

	failures   int // in a row
	unanswered int // how many of the last failures had no word from a server
	retryAt    time.Duration
}

// New returns the machine of a client that has joined at a URL. Its pauses follow
// from the seed.
func New(url, session string, t Ticket, seed uint64) *Machine {
	return &Machine{session: session, ticket: t, random: rand.NewPCG(seed, 0), dialled: url, worked: url}
}

// Next returns the Try that is due, if there is one. A driver calls it on every frame.
// A Try is seen through even if the old connection recovers, since the server may
// already have changed over to the new one.
func (m *Machine) Next(now time.Duration, c Client) (_ Try, due bool) {
	if m.state == trying || m.state == stopped {
		return Try{}, false
	}
	if !c.Resuming() {
		m.state, m.failures, m.unanswered = connected, 0, 0
	}
	if !c.Adrift() || m.ticket.Grace <= 0 || m.state == pausing && now < m.retryAt {
		return Try{}, false
	}
	urls := m.urls()
	m.state, m.trying = trying, urls[m.failures%len(urls)]
	silentRounds := time.Duration(m.unanswered / len(urls))
	return Try{m.trying, m.ticket.Room, m.session, c.Onward(), min(firstTry+silentRounds*time.Second, longestTry)}, true
}

// Trying reports whether a Try is under way.
func (m *Machine) Trying() bool { return m.state == trying }

// A Change is how much of its session a client finds changed when it has resumed.
type Change uint8

// The changes.
const (
	Nothing Change = iota
	NewRun         // the room has moved or been restored, so its link starts afresh
	NewStay        // the player has joined a room anew, so everything does
)

// Connected ends a Try that has got a ticket and a connection.
func (m *Machine) Connected(t Ticket) Change {
	if m.state != trying {
		return Nothing
	}
	last := m.ticket
	m.state, m.worked, m.ticket = connected, m.trying, t
	switch {
	case t.Stay != last.Stay:
		return NewStay
	case t.Run != last.Run:
		return NewRun
	}
	return Nothing
}

// Failed ends a Try that got no connection. The refusal is the server's own, or nil if no
// server answered. It reports whether that refusal ends the session.
func (m *Machine) Failed(now time.Duration, refusal *ending.Error) (final bool) {
	switch {
	case m.state != trying:
		return false
	case refusal == nil:
		m.unanswered++
	case m.passing(refusal.Reason):
		// A server has answered, so the network is not slow, and the timeout can be short
		// again.
		m.unanswered = 0
	default:
		m.state = stopped
		return true
	}
	m.state, m.retryAt = pausing, now+backOff(firstPause, m.failures/len(m.urls()), m.random)
	m.failures++
	return false
}

// backOff returns a pause that doubles with each round. It is random, so that a server's
// clients do not all come back at one moment.
func backOff(first time.Duration, rounds int, random *rand.PCG) time.Duration {
	half := min(first<<min(rounds, 8), maxPause) / 2
	return half + time.Duration(random.Uint64()%uint64(half))
}

// Stop ends all trying, as when the player leaves.
func (m *Machine) Stop() { m.state = stopped }

// passing reports whether a later Try may succeed after a refusal. A URL from a ticket may
// lack TLS, or lead to another game by now, so "invalid" is final only from the URL that
// the game gave.
func (m *Machine) passing(r ending.Reason) bool {
	return r == ending.Unavailable || r == ending.Invalid && m.trying != m.dialled
}

// urls returns where to try, the likeliest first. The URL that was dialled may be that
// of a machine which has since gone.
func (m *Machine) urls() []string {
	urls := []string{m.worked}
	others := m.ticket.URLs[:min(len(m.ticket.URLs), maxURLs)]
	for _, url := range append([]string{m.dialled}, others...) {
		if !slices.Contains(urls, url) {
			urls = append(urls, url)
		}
	}
	return urls
}
