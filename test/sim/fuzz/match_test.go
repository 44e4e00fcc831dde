package fuzz_test

import (
	"fmt"
	"reflect"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/internal/transport/netsim"
	"github.com/dunlin-net/dunlin/internal/wire/link"
	"github.com/dunlin-net/dunlin/simtest"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

// A match is one run of the script. Only the subject's connection is spoiled.
type match struct {
	*stage.Stage
	subject, bystander *player
	port               *netsim.End // the subject's
	props              props
	counted            int // the room's last Count
	allocated          uint64
}

// A player is a client, and what its callbacks have told it.
type player struct {
	*client.Client
	shown  map[dunlin.ID]bool
	counts []int
}

// quiet drops the warnings that spoiled traffic is bound to cause.
type quiet struct{ testing.TB }

func (quiet) Logf(string, ...any) {}

func newMatch(tb testing.TB) *match {
	m := &match{allocated: allocated(), Stage: stage.New(quiet{tb}, game, rules, simtest.Seed(1))}
	m.subject = m.watch(m.Join("subject", simtest.Link{RTT: 30 * time.Millisecond}))
	m.bystander = m.watch(m.Join("bystander", simtest.Link{RTT: 30 * time.Millisecond}))
	m.port = stage.ClientEnd(m.subject.Client)
	return m
}

func (m *match) watch(c *client.Client) *player {
	p := &player{Client: c, shown: map[dunlin.ID]bool{}}
	show := func(id dunlin.ID, shown bool) {
		if p.shown[id] == shown {
			m.Errorf("entity %d came or went twice in a row", id)
		}
		p.shown[id] = shown
	}
	for _, f := range []func(dunlin.Peer, func(dunlin.ID, bool)){follow[Unit], follow[Bolt], follow[Raft], follow[Prop], follow[Ball]} {
		f(c, show)
	}
	dunlin.On(c, func(_ dunlin.Origin, c Count) { p.counts = append(p.counts, c.N) })
	dunlin.On(c, func(dunlin.Origin, Chat) {})
	dunlin.Answer(c, func(_ dunlin.Origin, _ Offer, reply func(Count, error)) { reply(Count{1}, nil) })
	return p
}

func follow[T any](p dunlin.Peer, show func(dunlin.ID, bool)) {
	dunlin.OnSpawn(p, func(id dunlin.ID, _ T) { show(id, true) })
	dunlin.OnDestroy(p, func(id dunlin.ID, _ T) { show(id, false) })
	dunlin.OnChange(p, func(dunlin.ID, T, T) {})
}

// A direction is one half of the subject's connection.
type direction bool

const up, down direction = true, false

func (m *match) pipe(d direction) *netsim.Pipe {
	if d == up {
		return m.port.Out
	}
	return m.port.Other().Out
}

// stream returns the sender's reliable stream, or nil if it has none. No honest
// caller needs to write to that directly, so nothing exports it.
func (m *match) stream(d direction) *link.Stream {
	l := stage.GuestOf(m.subject.Client).Link
	if d == down {
		p := stage.HostOf(m.Room).Players.Get(m.subject.Player())
		if p == nil || p.Session == nil {
			return nil
		}
		l = p.Session.Link()
	}
	return (*link.Stream)(reflect.ValueOf(l).Elem().FieldByName("stream").UnsafePointer())
}

// play runs the script, with a call to before ahead of each tick, and checks
// that only the subject came to harm.
func (m *match) play(before func(tick int)) {
	for tick := range scriptTicks + 8 {
		before(tick)
		if tick < scriptTicks {
			m.act(tick)
		}
		m.Step()
		if tick%4 == 0 {
			look(m.subject)
		}
	}
	m.settle()
	m.checkBystander()
	// An honest run allocates about a megabyte.
	if n := allocated() - m.allocated; n > 32<<20 {
		m.Errorf("the run allocated %d bytes", n)
	}
}

// settle removes the subject, and waits for the bystander to agree with the room.
func (m *match) settle() {
	room := m.Room
	m.port.Out.Tap, m.port.Other().Out.Tap = nil, nil
	for p := range room.Players() {
		if p.ID != m.bystander.Player() {
			room.Player(p.ID).Kick("over")
		}
	}
	for id := range bodies(m.bystander) {
		_ = dunlin.SetInput(m.bystander, id, Input{})
	}
	// What has changed hands may slide for a few seconds.
	for range 20 {
		m.Run(250 * time.Millisecond)
		if m.disagreement() == nil {
			return
		}
	}
	m.Error(m.disagreement())
}

func (m *match) disagreement() error {
	truth := bodies(m.Room)
	for id, got := range bodies(m.bystander) {
		if want, ok := truth[id]; !ok || got.Health != want.Health || !(got.Pos.Sub(want.Pos).Len() <= 0.02+1e-9*want.Pos.Len()) {
			return fmt.Errorf("the bystander has entity %d as %+v, and the room as %+v", id, got, want)
		}
	}
	return nil
}

func (m *match) checkBystander() {
	b := m.bystander
	if err := b.Update(); err != nil {
		m.Fatalf("the bystander's session ended: %v", err)
	}
	if stats := stage.GuestOf(b.Client).Stats; stats.Malformed != nil {
		m.Errorf("the bystander was sent a bad packet: %v", stats.Malformed)
	}
	for i, n := range b.counts {
		if n != i+1 {
			m.Fatalf("the bystander heard %v", b.counts)
		}
	}
	if len(b.counts) != m.counted {
		m.Errorf("the bystander heard %d of %d events", len(b.counts), m.counted)
	}
	pawn := m.Room.PlayerEntity(b.Player())
	if u, _ := dunlin.Get[Unit](b, pawn); !b.HasControl(pawn) || u.Health != 100 {
		m.Errorf("the bystander has lost its pawn, %+v", u)
	}
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
