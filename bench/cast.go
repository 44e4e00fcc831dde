package main

import (
	"cmp"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/guest"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/online/crew"
	"github.com/dunlin-net/dunlin/internal/transport/netsim"
	"github.com/dunlin-net/dunlin/server"
)

// A cast is a room with real clients in virtual time, each of which is taped.
type cast struct {
	host   *host.Host
	game   *game.Game
	now    time.Duration
	actors []*actor
	tapes  []*tape

	workers int // how many clients may run at once
}

type actor struct {
	*guest.Guest
	client *client.Client
	end    *netsim.End // the server's end of its connection
}

// newHost returns a room that has started. A warning is a failure.
func newHost(c host.Config, rules func(*server.Room)) *host.Host {
	c.Name, c.Warn = "bench", must
	h, err := host.New(c, 0)
	must(err)
	rules(&server.Room{World: world.Wrap[dunlin.World](h.World)})
	must(h.Start())
	return h
}

func nextTime(h *host.Host) time.Duration {
	return time.Duration(h.World.Tick+1) * time.Second / time.Duration(h.World.Schema.TickRate)
}

func (c *cast) join(link netsim.Conditions) {
	end, other := netsim.Connect(link, &c.now, 1, uint64(len(c.actors)), host.InboxSize, guest.InboxSize)
	t := new(tape)
	g, err := guest.New(c.game, c.host.World.Schema.Bytes(), must)
	must(cmp.Or(err, c.host.Players.Join(host.Pass{}, recorder{end, t, &c.now}, false)))
	g.Connect(other)
	public := &client.Client{World: world.Wrap[dunlin.World](g.World)}
	c.actors, c.tapes = append(c.actors, &actor{g, public, end}), append(c.tapes, t)
}

// step runs a tick, and then has frame run each client.
func (c *cast) step(frame func(i int, a *actor) error) {
	c.now = nextTime(c.host)
	for _, a := range c.actors {
		a.end.Pump()
	}
	c.host.Tick(c.now)
	errs := make([]error, len(c.actors))
	crew.Crew{}.Each(c.workers, len(c.actors), func(_, i int) {
		defer catch(&errs[i])
		a := c.actors[i]
		a.end.Other().Pump()
		must(cmp.Or(frame(i, a), a.Stats.Malformed))
	})
	must(cmp.Or(errs...))
}
