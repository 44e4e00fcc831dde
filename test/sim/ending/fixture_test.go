// Package ending tests that an ending delivers what came before it.
package ending

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/simtest"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

type (
	Crate struct {
		Pos   geom.Vec3 `net:"step=0.25"`
		Count int
	}
	Ball   struct{ Count int }
	Runner struct{ Steps, Score int }
	Stride struct{ Go bool }
	Line   struct {
		N    int
		Text string `net:"max=200"`
	}
	Recount   struct{}
	Recounted struct{}
	Spark     struct {
		Text string `net:"max=900"`
	}
)

var game = dunlin.NewGame("endings",
	dunlin.Entity[Crate](dunlin.ClientSpawn(500)),
	dunlin.Entity[Ball](dunlin.Transferable(dunlin.ServerAdopts)),
	dunlin.Pawn(func(r *Runner, _ dunlin.Step, in Stride) {
		if in.Go {
			r.Steps++
		}
	}),
	dunlin.Event[Line](dunlin.FromClients()),
	dunlin.Question[Recount, Recounted](),
	dunlin.Event[Spark](dunlin.FromClients(), dunlin.Unreliable()),
)

var (
	steady = simtest.Link{RTT: 120 * time.Millisecond}
	links  = map[string]simtest.Link{
		"perfect": {},
		"steady":  steady,
		"lossy":   {RTT: 120 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05, Reorder: 0.03, Duplicate: 0.03},
		"stream":  {RTT: 120 * time.Millisecond, Loss: 0.02, Reliable: true},
	}
)

// A match is a room with one client who has settled in.
type match struct {
	*stage.Stage
	client      *client.Client
	player      *server.Player
	heard, ran  int // lines, in order, by the client and by the room
	left        int
	undelivered int
}

func newMatch(t *testing.T, link simtest.Link, options ...simtest.Option) *match {
	m := new(match)
	m.Stage = stage.New(t, game, func(r *server.Room) {
		countLines(r, &m.ran)
		r.OnLeave(func(*server.Player) { m.left++ })
		r.OnUndelivered(func(*server.Player) { m.undelivered++ })
	}, options...)
	m.client = m.Join("ann", link)
	countLines(m.client, &m.heard)
	m.Settle()
	m.player = m.Player(m.client)
	return m
}

func onEachLink(t *testing.T, f func(*testing.T, *match)) {
	for name, link := range links {
		t.Run(name, func(t *testing.T) { f(t, newMatch(t, link)) })
	}
}

func countLines(p dunlin.Peer, count *int) {
	dunlin.On(p, func(_ dunlin.Origin, l Line) {
		if l.N == *count {
			*count++
		}
	})
}

func sendLines(p dunlin.Peer, to dunlin.Audience, n, size int) {
	for i := range n {
		stage.Check(dunlin.Send(p, to, Line{i, strings.Repeat("x", size)}))
	}
}

// checkEnd checks how the client's session has ended.
func checkEnd(t *testing.T, c *client.Client, reason dunlin.Reason, undelivered bool) {
	t.Helper()
	err := c.Update()
	why, ok := errors.AsType[*dunlin.Disconnect](err)
	if !ok || why.Reason != reason || errors.Is(err, dunlin.ErrUndelivered) != undelivered {
		t.Errorf("Update gives %v; want %v, and undelivered to be %v", err, reason, undelivered)
	}
}
