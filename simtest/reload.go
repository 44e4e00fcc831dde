package simtest

import (
	"time"

	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

// reloadGrace is the web client's default.
const reloadGrace = 10 * time.Second

// Reload ends a client as a browser ends a page, and returns the next page's client. After
// the time that it takes to load, that resumes as the same player, on the same link. If the
// player has left by then, its Update says why; a real page would join anew.
func (s *Sim) Reload(c *client.Client, takes time.Duration) *client.Client {
	s.tb.Helper()
	last := s.seat(c)
	next := s.addSeat(last.pass, last.room, last.link)
	next.loading, next.arrives = true, next.arrives+takes
	next.guest.Follow(last.unload())
	return next.public
}

// unload is guest.Unload.
func (seat *seat) unload() (sent uint64) {
	if r := seat.sim.find(seat.room); r != nil {
		if session, _ := r.host.Players.Session(seat.pass.Key); session != nil {
			session.ReloadGrace = reloadGrace // until now, it was no different from a Go client
		}
	}
	seat.closed, seat.arriving = true, false
	if seat.joined() {
		seat.redial.Stop()
	}
	return seat.guest.Unload()
}

// takeOver hands a reloaded page's first connection to whichever room has its player.
func (seat *seat) takeOver() {
	r, session, why := seat.findSession()
	if why == nil {
		why = session.ExpectReload()
	}
	if why != nil && why.Reason == ending.Unavailable {
		return // a page tries again
	}
	seat.arriving, seat.loading = false, false
	if why != nil {
		seat.guest.End(why)
		return
	}
	seat.room, seat.stay, seat.guest.Room = r.name, session.Stay.ID, r.name
	seat.beginSession(r)
	seat.guest.Connect(seat.client) // the server's silence counts from now
	r.host.Reload(session, seat.server, seat.link.Reliable)
	r.resumed++
}
