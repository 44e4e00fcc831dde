// Package dial drives a guest by the real clock: it joins a room, and gets another
// connection whenever package resume says to. It knows nothing of the game's entities.
package dial

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"math/rand/v2"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/guest"
	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/online/resume"
	"github.com/dunlin-net/dunlin/internal/transport"
	"github.com/dunlin-net/dunlin/internal/transport/netsim"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

const (
	joinTimeout = 30 * time.Second
	pollEvery   = 2 * time.Millisecond // while joining or closing
)

// A Connection is what a Dialer makes.
type Connection struct {
	Ticket   join.Ticket
	Conn     transport.Conn
	Reliable bool
}

// A Dialer posts a request to a URL, and connects with the ticket.
type Dialer func(ctx context.Context, url string, req join.Request, r transport.Receiver) (Connection, error)

// A Driver gives a guest its packets and time, over real connections.
type Driver struct {
	Guest  *guest.Guest
	Ticket join.Ticket // the newest ticket

	dialer  Dialer
	host    Host // nil unless this process can run the room
	request join.Request
	start   time.Time
	network netsim.Conditions

	port       *port
	superseded []*port
	resumer    *resume.Machine
	attempt    *attempt
	ended      bool
	dropped    uint64 // datagrams that earlier connections could not open
}

// An attempt is one try at resuming, on a goroutine of its own.
type attempt struct {
	cancel context.CancelFunc
	done   chan struct{}
	port   *port
	err    error
}

// Options say how to join.
type Options struct {
	Request join.Request
	Network netsim.Conditions
	HTTP    HTTP
	Dialer  Dialer // nil means HTTP.Dial
	Host    Host   // the caller closes it if Join fails

	// StandIn makes a game from the server's schema, if none is declared. nil means game.StandIn.
	StandIn func(schema []byte) (*game.Game, error)
}

// Join joins a room, and returns once the player is in it. If declared is nil, the client
// builds its types from the server's schema.
func Join(ctx context.Context, url string, declared *game.Game, o *Options) (*Driver, error) {
	ctx, cancel := context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	req := o.Request
	req.Version, req.GameVersion = join.Version, math.MaxInt32
	if declared != nil {
		req.Game, req.GameVersion = declared.Name, declared.Version
	}
	d := &Driver{dialer: o.Dialer, host: o.Host, start: time.Now(), network: o.Network}
	if d.dialer == nil {
		d.dialer = o.HTTP.Dial
	}
	p, err := d.connectFirst(ctx, url, req)
	if err != nil {
		return nil, atFirst(err)
	}
	g, err := o.newGuest(declared, p.Ticket.Schema)
	if err != nil {
		p.Close()
		return nil, ending.Of(err, ending.Outdated)
	}
	d.Guest, g.Driver, g.Room = g, d, p.Ticket.Room
	d.request = join.Request{Version: req.Version, Game: req.Game, GameVersion: req.GameVersion}
	d.resumer = resume.New(url, p.Ticket.Session, resumable(p.Ticket), rand.Uint64())
	d.adopt(p)
	g.Connect(p)
	for ; ; time.Sleep(pollEvery) {
		err := g.Exchange()
		if g.Joined() {
			return d, nil // if it has ended already, Update says why
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			p.Close()
			return nil, err
		}
	}
}

func (o *Options) newGuest(declared *game.Game, schema []byte) (_ *guest.Guest, err error) {
	if declared == nil {
		standIn := o.StandIn
		if standIn == nil {
			standIn = game.StandIn
		}
		declared, err = standIn(schema)
		if err != nil {
			return nil, err
		}
	}
	return guest.New(declared, schema, func(err error) { slog.Warn("dunlin", "err", err) })
}

func (d *Driver) now() time.Duration { return time.Since(d.start) }

// connectFirst tries for as long as package resume says to.
func (d *Driver) connectFirst(ctx context.Context, url string, req join.Request) (*port, error) {
	for first := resume.NewFirst(rand.Uint64()); ; {
		p, err := d.connect(ctx, url, req)
		if err == nil {
			return p, nil
		}
		pause := first.Failed(d.now(), statusOf(err))
		if pause == 0 {
			return nil, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, err
		}
	}
}

func (d *Driver) connect(ctx context.Context, url string, req join.Request) (p *port, err error) {
	inbox := transport.NewInbox(d.now, guest.InboxSize)
	p = &port{now: d.now}
	p.Connection, err = d.dialer(ctx, url, req, inbox)
	if err != nil {
		return nil, err
	}
	p.Port = struct {
		transport.Conn
		*transport.Inbox
	}{p.Conn, inbox}
	return p, nil
}

func resumable(t join.Ticket) resume.Ticket {
	return resume.Ticket{Room: t.Room, Run: t.Run, Stay: t.Stay, Grace: time.Duration(t.Grace) * time.Millisecond, URLs: t.URLs}
}

func (d *Driver) adopt(p *port) {
	if d.port != nil {
		d.superseded = append(d.superseded, d.port)
	}
	d.port, d.Ticket, d.Guest.Grace = p, p.Ticket, resumable(p.Ticket).Grace
	d.SetNetwork(d.network)
}

// SetNetwork adds the faults of a simulated network to the real one.
func (d *Driver) SetNetwork(c netsim.Conditions) {
	p := d.port
	detour, ok := p.Port.(*netsim.Detour)
	d.network = c
	if !ok && c == (netsim.Conditions{}) {
		return
	}
	if !ok {
		detour = netsim.NewDetour(p.Port, d.now, rand.Uint64())
		p.Port = detour
	}
	c.Reliable = p.Reliable
	detour.Set(c)
}

// Update runs one of the guest's frames.
func (d *Driver) Update() error {
	d.resume()
	err := d.Guest.Update()
	// Keep the old connections open until the server answers on the new one. If it were
	// still using an old one, closing that would make the player leave.
	if err != nil || d.Guest.Heard() {
		d.closeSuperseded()
	}
	if _, ended := errors.AsType[*ending.Error](err); ended && !d.ended {
		d.ended = true
		d.stopTrying()
		if d.host != nil {
			go d.host.Close() // the driver's Close returns its error
		}
	}
	return err
}

// Close leaves the room, once the server has all that was sent or the guest has waited
// long enough.
func (d *Driver) Close() error {
	d.Guest.Part()
	for ; !d.Guest.Parted(); time.Sleep(pollEvery) {
		d.resume()
		_ = d.Guest.Exchange() // the guest's Close says what was lost
	}
	err := d.Guest.Close()
	d.stopTrying()
	d.closeSuperseded()
	if d.host != nil {
		err = errors.Join(err, d.host.Close())
	}
	return err
}

func (d *Driver) closeSuperseded() {
	for _, p := range d.superseded {
		d.dropped += p.dropped()
		go p.Conn.Close() // closing may block on a dead network
	}
	d.superseded = nil
}

func (d *Driver) stopTrying() {
	d.resumer.Stop()
	if a := d.attempt; a != nil {
		a.cancel()
		<-a.done
		if a.port != nil {
			a.port.Close()
		}
		d.attempt = nil
	}
}

// resume takes the result of an attempt, and starts one if that is due.
func (d *Driver) resume() {
	if a := d.attempt; a != nil {
		select {
		case <-a.done:
			d.attempt = nil
			d.conclude(a)
		default:
		}
		return
	}
	try, due := d.resumer.Next(d.now(), d.Guest)
	if !due {
		return
	}
	req := d.request
	req.Room, req.Session, req.Onward = try.Room, try.Session, try.Onward
	ctx, cancel := context.WithTimeout(context.Background(), try.Timeout)
	a := &attempt{cancel: cancel, done: make(chan struct{})}
	d.attempt = a
	go func() {
		defer close(a.done)
		defer cancel()
		a.port, a.err = d.connect(ctx, try.URL, req)
	}()
}

func (d *Driver) conclude(a *attempt) {
	if a.err != nil {
		refusal, _ := errors.AsType[*ending.Error](a.err)
		if d.resumer.Failed(d.now(), refusal) {
			d.Guest.End(refusal)
		}
		return
	}
	change := d.resumer.Connected(resumable(a.port.Ticket))
	d.adopt(a.port)
	if change == resume.NewStay {
		_ = d.Guest.Enter(a.port, d.Ticket.Schema, d.Ticket.Room) // Update says why not
	} else {
		_ = d.Guest.Resume(a.port, d.Ticket.Schema, change == resume.NewRun)
	}
}

// Dropped returns how many datagrams its connections could not open.
func (d *Driver) Dropped() uint64 { return d.dropped + d.port.dropped() }
