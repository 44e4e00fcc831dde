// Package client joins a room and plays in it. It owns the client's socket and
// clock, and leaves the protocol to others.
//
// A game calls [Dial], and then [Client.Update] once a frame, before it draws.
// A client belongs to the goroutine that does so.
package client

import (
	"fmt"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/internal/core/guest"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/transport/netsim"
)

// A Client is a player in a room. It is a dunlin.Peer.
type Client struct{ *dunlin.World }

func (c *Client) guest() *guest.Guest {
	return guest.Of(world.Unwrap(c.World))
}

// A driver gives a guest its packets and time, over real connections or in a simulation.
type driver interface {
	Update() error
	Close() error
	SetNetwork(netsim.Conditions)
	Dropped() uint64
}

func (c *Client) driver() driver { return c.guest().Driver.(driver) }

// Room returns the name of the room that the client is in.
func (c *Client) Room() string { return c.guest().Room }

// OnTransfer calls f when the rules have moved the player to a room, which Room and Player
// now tell of. All the last room's entities have gone, and the new one's are yet to come.
// The room is the same if a transfer had to turn back.
func (c *Client) OnTransfer(f func(room string)) {
	s := c.guest().World.Notices.Scope
	world.AddHook(s, &c.guest().Hooks.Transfer, func(room string) {
		if s.Live() {
			f(room)
		}
	})
}

// ErrBetweenRooms is the error for sending an event after the player has left one room in a
// transfer, and before OnTransfer.
var ErrBetweenRooms = guest.ErrBetweenRooms

// Player returns the player that this client is. In a simulation it is 0 until
// the client has joined.
func (c *Client) Player() dunlin.PlayerID { return c.guest().World.Self }

// Update runs one frame: it reads what has arrived, runs the ticks that are due,
// moves what is drawn, calls the callbacks and sends. It never blocks. Once the
// session has ended it returns why, as a *dunlin.Disconnect, and the entities stay
// as they were.
func (c *Client) Update() error { return c.driver().Update() }

// Resuming reports whether the client has lost the server, and is getting back to
// it by itself. Meanwhile reliable events can be sent, and wait.
func (c *Client) Resuming() bool { return c.guest().Resuming() }

// Hosting reports whether the client's room runs in this process just now. See
// server.Host.
func (c *Client) Hosting() bool {
	d, ok := c.driver().(interface{ Hosting() bool })
	return ok && d.Hosting()
}

// OnRestore calls f when the room has crashed and gone back to a checkpoint. What
// happened since then is undone, and reliable events of that time may be lost.
func (c *Client) OnRestore(f func()) {
	s := c.guest().World.Notices.Scope
	world.AddHook(s, &c.guest().Hooks.Restore, func() {
		if s.Live() {
			f()
		}
	})
}

// PredictTime returns the tick, with its fraction, at which predicted pawns are
// drawn. Draw a moving platform at it, or a predicted rider slides about on it.
func (c *Client) PredictTime() float64 { return c.guest().PredictTime() }

// SetNetwork changes the faults that are added to the real network.
func (c *Client) SetNetwork(n Network) error {
	err := netsim.CheckDetour(n.conditions())
	if err == nil {
		c.driver().SetNetwork(n.conditions())
	}
	return err
}

// Close leaves the room, and blocks for up to five seconds. If it returns nil, the server
// has run every reliable event that was sent and the last inputs, and has the last state
// of what the client owns, and the seat is free. If the server did not confirm that, the error
// is dunlin.ErrUndelivered. In a simulation, that time passes in Close, or after it if a
// callback calls it.
// A client that is hosting then hands the room over.
func (c *Client) Close() error { return c.driver().Close() }

// SetSmoothing sets how long a correction takes to slide in, and the distance
// past which it snaps. The defaults are 0.2 s and 5; a span of 0 always snaps.
func (c *Client) SetSmoothing(span time.Duration, snap float64) error {
	if span < 0 || span > 10*time.Second || !(snap >= 0) {
		return fmt.Errorf("smoothing over %v up to a distance of %v: use from 0 to 10s, and a distance from 0", span, snap)
	}
	c.guest().SetSmoothing(guest.Smoothing{Span: span, Snap: snap})
	return nil
}

// A Correction is a prediction that was proved wrong: by the owner's result, or by
// another player's real input.
type Correction struct {
	Entity   dunlin.ID
	Tick     dunlin.Tick // of the owner's result
	Field    string      // the first that differed, such as Ship.Vel
	Distance float64     // how far the entity's position moved

	// Guessed is another player's pawn, if this client had guessed its input wrong from
	// Tick on. That is no fault in the game. Otherwise it is 0.
	Guessed dunlin.ID
}

// OnCorrection calls f for each correction.
func (c *Client) OnCorrection(f func(Correction)) {
	s := c.guest().World.Notices.Scope
	world.AddHook(s, &c.guest().Hooks.Correction, func(v guest.Correction) {
		if s.Live() {
			f(Correction(v))
		}
	})
}

// OnRefusal calls f, in place of a warning, when the server refuses or amends
// something that this client did: a spawn, a change, a destroy, a request for
// ownership or a reliable event. The ID is 0 for an event about no entity.
func (c *Client) OnRefusal(f func(id dunlin.ID, reason error)) {
	s := c.guest().World.Notices.Scope
	world.AddHook(s, &c.guest().Hooks.Refusal, func(id dunlin.ID, reason error) {
		if s.Live() {
			f(id, reason)
		}
	})
}

// Stats is how a client's session is going. Counts are totals since it joined.
type Stats struct {
	RTT       time.Duration // smoothed
	DrawDelay time.Duration // how long after their state arrives proxies are drawn
	Loss      float64       // the share of recent packets from the server that were lost

	Corrections  int // those for a wrong guess aside
	WrongGuesses int // replays for another player's input
	Pending      int // entities in sight that have yet to arrive, for a progress bar

	BytesReceived, BytesSent uint64 // of payload; encryption adds 19 to a packet, and UDP with IPv4 28
	DroppedPackets           uint64 // malformed, forged, repeated or too late
}

// Stats returns the client's statistics.
func (c *Client) Stats() Stats {
	g := c.guest()
	return Stats{
		RTT: g.Link.RTT, DrawDelay: time.Duration(g.Delay() * float64(time.Second)), Loss: g.Link.LossIn,
		Corrections: g.Stats.Corrections, WrongGuesses: g.Stats.WrongGuesses, Pending: g.Stats.Awaited,
		BytesReceived: g.Link.BytesReceived, BytesSent: g.Link.BytesSent, DroppedPackets: g.Stats.DroppedPackets + c.driver().Dropped(),
	}
}
