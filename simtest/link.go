package simtest

import (
	"cmp"
	"errors"
	"maps"
	"strconv"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/guest"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/transport/netsim"
	"github.com/dunlin-net/dunlin/server"
)

// A Link is the network between a client and its room. Each fault applies to
// both directions, apart. The zero Link is perfect.
type Link struct {
	RTT    time.Duration // half each way
	Jitter time.Duration // the most that each packet is early or late

	// Loss is the share of packets lost. At 1 the link is down, and after ten
	// seconds of that the connection times out. The client resumes when it is up.
	Loss float64
	// Burst is the mean number of packets lost in a row, or more if Loss needs
	// that. At 0 each loss is independent.
	Burst float64

	Reorder   float64 // the share of packets held back by up to 100 ms
	Duplicate float64 // the share that arrive twice

	// Bandwidth is in bytes a second, headers included; 0 is unlimited. Packets
	// queue for up to half a second, and are dropped past that.
	Bandwidth int

	Drift float64 // how fast the client's clock runs: 0.005 gains half a percent

	// Reliable makes it a stream, like TCP: nothing is lost or reordered, and
	// Loss holds up what follows. It cannot change after Join.
	Reliable bool
}

func (l Link) check() error {
	share := func(v float64) bool { return v >= 0 && v <= 1 }
	switch {
	case l.RTT < 0 || l.Jitter < 0 || l.Bandwidth < 0 || !(l.Burst >= 0):
		return errors.New("a Link's RTT, Jitter, Burst and Bandwidth must not be negative")
	case !share(l.Loss) || !share(l.Reorder) || !share(l.Duplicate):
		return errors.New("a Link's Loss, Reorder and Duplicate are shares, from 0 to 1: 5% is 0.05")
	case !(l.Drift >= -0.1 && l.Drift <= 0.1):
		return errors.New("a Link's Drift must be from -0.1 to 0.1")
	}
	return nil
}

// Join adds a client. It returns before any packet has moved, so callbacks that
// are set up next miss nothing.
func (s *Sim) Join(name string, link Link) *client.Client {
	s.tb.Helper()
	return s.JoinAs(server.Identity{Name: name}, link)
}

// JoinAs is like Join, for a client to which admission has given an identity.
// If that names a Room, the client joins it, and makes it if there is none.
func (s *Sim) JoinAs(id server.Identity, link Link) *client.Client {
	s.tb.Helper()
	room := cmp.Or(id.Room, join.DefaultRoom)
	s.check(cmp.Or(link.check(), game.CheckProperties("claim", id.Claims), game.CheckName("room", room)), "Join")
	pass := host.Pass{Name: id.Name, Key: strconv.Itoa(len(s.seats)), Account: id.Account, Claims: maps.Clone(id.Claims)}
	seat := s.addSeat(pass, room, netsim.Conditions(link))
	_, _ = s.open(host.Request{Room: room, Create: true}) // if it is moving, the client waits
	return seat.public
}

// addSeat adds a client, whose first connection is on its way.
func (s *Sim) addSeat(pass host.Pass, room string, link netsim.Conditions) *seat {
	s.tb.Helper()
	g, err := guest.New(s.game, s.schemaBytes, s.warner(pass.Name))
	s.check(err, "Join")
	seat := &seat{sim: s, index: uint64(len(s.seats)), guest: g, link: link, pass: pass, room: room}
	seat.public = &client.Client{World: world.Wrap[dunlin.World](g.World)}
	g.Driver, g.Room, g.Grace = seat, room, s.rooms[0].host.Settings.Grace()
	seat.connect(link.RTT / 2)
	g.Connect(seat.client)
	s.seats = append(s.seats, seat)
	return seat
}

func (s *Sim) seat(c *client.Client) *seat {
	s.tb.Helper()
	for _, seat := range s.seats {
		if seat.public == c {
			return seat
		}
	}
	s.tb.Fatal("simtest: that client is not in this simulation")
	return nil
}

// SetLink changes a client's link. Packets on their way are not affected.
func (s *Sim) SetLink(c *client.Client, link Link) {
	s.tb.Helper()
	s.check(link.check(), "SetLink")
	seat := s.seat(c)
	if link.Reliable != seat.link.Reliable {
		s.tb.Fatal("simtest: SetLink: Reliable cannot change after Join")
	}
	seat.SetNetwork(netsim.Conditions(link))
}

// Cut kills a client's connection and tells neither end, as a change of address
// does. The client resumes by itself, as soon as its link is up.
func (s *Sim) Cut(c *client.Client) {
	s.tb.Helper()
	s.seat(c).client.Cut()
}

// SetFrameRate has a client run from 1 to 1000 frames a second. At 0, which is
// the default, it runs one after each tick.
func (s *Sim) SetFrameRate(c *client.Client, rate int) {
	s.tb.Helper()
	if rate < 0 || rate > 1000 {
		s.tb.Fatalf("simtest: SetFrameRate: %d is not from 0 to 1000", rate)
	}
	seat := s.seat(c)
	seat.period = 0
	if rate > 0 {
		seat.period = time.Second / time.Duration(rate)
		seat.due = s.now + seat.period
	}
}

// Sleep has a client run no frames for a while, as in a hidden window or at a
// breakpoint. Its connection stays up.
func (s *Sim) Sleep(c *client.Client, d time.Duration) {
	s.tb.Helper()
	s.seat(c).wakes = s.now + d
}
