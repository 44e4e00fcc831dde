package simtest

import (
	"errors"
	"strconv"
	"time"

	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/internal/core/guest"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/travel"
	"github.com/dunlin-net/dunlin/internal/online/resume"
	"github.com/dunlin-net/dunlin/internal/transport/netsim"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

// handshake is the round trips that a client takes to get a ticket and connect.
const handshake = 4

// A seat is one client in a simulation, and the driver of its guest.
type seat struct {
	sim    *Sim
	index  uint64
	pass   host.Pass
	room   string
	stay   string // of its newest ticket
	public *client.Client
	guest  *guest.Guest

	link           netsim.Conditions
	server, client *netsim.End
	connections    uint64
	arrives        time.Duration // when its first connection reaches the room
	arriving       bool
	loading        bool // it is a reloaded page, which runs no frame until then
	closed         bool
	redial         *redial // nil until it has joined

	period, due time.Duration // the length of its frames and when the next is due, if it has a frame rate of its own
	wakes       time.Duration
}

// A redial is a seat's tries at resuming.
type redial struct {
	*resume.Machine
	through  time.Duration // when the present try has its connection; 0 until the link is up
	deadline time.Duration // when the present try times out
}

func (seat *seat) joined() bool { return seat.redial != nil }

func (seat *seat) ticket(r *room) resume.Ticket {
	return resume.Ticket{Run: strconv.Itoa(r.run), Stay: seat.stay, Grace: seat.guest.Grace}
}

func (seat *seat) beginSession(r *room) {
	seat.redial = &redial{Machine: resume.New("", "", seat.ticket(r), seat.sim.config.seed<<16^seat.index)}
}

func (seat *seat) connect(takes time.Duration) {
	s, old := seat.sim, seat.client
	stream := seat.connections<<32 | seat.index
	seat.server, seat.client = netsim.Connect(seat.link, &s.now, s.config.seed, stream, host.InboxSize, guest.InboxSize)
	if old != nil {
		seat.client.Follow(old)
	}
	seat.connections++
	seat.arrives, seat.arriving = s.now+takes, true
}

// admit hands the seat's connection to the room, once it has got there.
func (seat *seat) admit() {
	s := seat.sim
	if !seat.arriving || s.now < seat.arrives {
		return
	}
	if seat.loading {
		seat.takeOver()
		return
	}
	r, why := s.open(host.Request{Room: seat.room, Create: !seat.joined()})
	if why == errMoving {
		return
	}
	seat.arriving = false
	if !seat.joined() {
		seat.beginSession(r)
		_ = r.host.Players.Join(seat.pass, seat.server, seat.link.Reliable) // the client is told why not
	} else if why != nil {
		host.Refuse(seat.server, s.schema, ending.New(ending.Moved, "the room has closed")) // so the client asks again
	} else if session, why := r.host.Transfers.Redeem(seat.pass.Key, seat.stay); why != nil {
		host.Refuse(seat.server, s.schema, why)
	} else {
		session.Attach(seat.server, seat.link.Reliable)
		r.resumed++
	}
}

// findSession returns what the seat would resume, wherever its player has gone.
func (seat *seat) findSession() (r *room, session *host.Session, why *ending.Error) {
	err := travel.Follow(seat.room, seat.guest.Onward(), func(name string, told bool) error {
		r, why = seat.sim.open(host.Request{Room: name})
		if why == nil {
			session, why = r.host.Transfers.Resume(seat.pass.Key, told || !seat.joined())
		}
		if why != nil {
			return seat.sim.notices.Redirect(name, seat.pass.Key, why, seat.sim.now)
		}
		return nil
	})
	why, _ = errors.AsType[*ending.Error](err)
	return r, session, why
}

func (seat *seat) frame(now time.Duration) {
	seat.client.Pump()
	if now >= seat.wakes {
		_ = seat.Update() // the test gets the same error from its own Update
	}
}

// Update resumes as a real client does, and runs a frame.
func (seat *seat) Update() error {
	s, g := seat.sim, seat.guest
	if seat.loading && !seat.closed {
		return nil
	}
	s.busy++
	defer func() { s.busy-- }()
	if g.Parting() && g.Parted() {
		_ = g.Close() // the seat's Close has returned, or is about to
	}
	if seat.joined() {
		seat.resume()
	}
	return g.Update()
}

// resume makes the tries that are due. Each takes a handshake's time on a link that is up.
func (seat *seat) resume() {
	s, g, r := seat.sim, seat.guest, seat.redial
	if try, due := r.Next(s.now, g); due {
		r.through, r.deadline = 0, s.now+try.Timeout
	}
	switch {
	case !r.Trying():
	case r.through != 0 && s.now >= r.through && r.through <= r.deadline && seat.link.Loss < 1:
		seat.reconnect()
	case s.now >= r.deadline:
		r.Failed(s.now, nil)
	case seat.link.Loss >= 1:
		r.through = 0
	case r.through == 0:
		r.through = s.now + handshake*seat.link.RTT + 1
	}
}

func (seat *seat) reconnect() {
	s, g := seat.sim, seat.guest
	r, session, why := seat.findSession()
	if why == travel.ErrUndecided {
		return // a server waits too
	}
	if why != nil {
		if seat.redial.Failed(s.now, why) {
			g.End(why)
		}
		return
	}
	seat.room, seat.stay = r.name, session.Stay.ID
	change := seat.redial.Connected(seat.ticket(r))
	seat.connect(0)
	if change == resume.NewStay {
		_ = g.Enter(seat.client, s.schemaBytes, r.name) // the guest's Update says why not
	} else {
		_ = g.Resume(seat.client, s.schemaBytes, change == resume.NewRun)
	}
}

// Close steps the simulation for as long as a real client would block. A callback cannot
// let time pass, so there it returns at once, and the client goes on leaving by itself.
func (seat *seat) Close() error {
	s, g := seat.sim, seat.guest
	if seat.closed {
		return nil
	}
	seat.closed = true
	g.Part()
	seat.wakes = 0
	for s.busy == 0 && !g.Parted() {
		s.Step()
	}
	err := g.Unconfirmed()
	if g.Parted() {
		_ = g.Close() // which says the same, unless a frame has called it
	}
	return err
}

func (*seat) Dropped() uint64 { return 0 }

func (seat *seat) SetNetwork(c netsim.Conditions) {
	c.Reliable = seat.link.Reliable
	seat.link = c
	seat.client.Set(c)
}
