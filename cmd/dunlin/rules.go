package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
	"github.com/dunlin-net/dunlin/server"
)

func ruleFlags() []cli.Flag {
	const g flagGroup = "Rules"
	return []cli.Flag{
		g.number("room-capacity", "at most `N` clients in a room, up to 4096", "4096"),
		g.toggle("lasting", "keep every room when it is empty, asleep until its next join; =false ends each stored one after its next visit"),
		&cli.FloatFlag{
			Category: string(g), Name: "range", Sources: env("range"),
			Usage: "send each player only what is within this `DISTANCE`", DefaultText: "no limit",
		},
		g.text("range-from", "measure the range from the player's own entity of this `TYPE`", ""),
		g.list("refuse-requests", "for each `TYPE`, refuse a request for an entity that another client owns"),
		g.duration("owner-timeout", "the `TIME` that a client may be silent before it loses those of its entities that can be adopted, from 1s to 15m", 5*time.Second),
	}
}

// stockRules are all that the stock server does to a room.
type stockRules struct {
	capacity int
	lasting  *bool // nil leaves each stored room as it is
	reach    float64
	timeout  time.Duration     // for silent owners
	eye      *game.Declaration // the type from which a player's range is measured; nil if there is no range
	kept     []*game.Declaration
}

func checkRules(c *cli.Command) error {
	switch capacity, reach := c.Int("room-capacity"), c.Float("range"); {
	case capacity < 0 || capacity > host.MaxPlayers:
		return fmt.Errorf("--room-capacity is %d; use from 1 to %d", capacity, host.MaxPlayers)
	case !(reach >= 0) || math.IsInf(reach, 0):
		return fmt.Errorf("--range is %v; give a distance", reach)
	case (reach > 0) != (c.String("range-from") != ""):
		return errors.New("--range and --range-from go together; give both")
	}
	if err := host.CheckOwnerTimeout(c.Duration("owner-timeout")); err != nil {
		return fmt.Errorf("--owner-timeout: %w", err)
	}
	return nil
}

func loadRules(c *cli.Command, declared *game.Game) (r stockRules, err error) {
	r = stockRules{capacity: cmp.Or(c.Int("room-capacity"), host.MaxPlayers), reach: c.Float("range"), timeout: c.Duration("owner-timeout")}
	if c.IsSet("lasting") {
		r.lasting = new(c.Bool("lasting"))
	}
	for _, name := range items(c, "refuse-requests") {
		d, err := ownable(declared, name)
		if err != nil {
			return r, fmt.Errorf("--refuse-requests: %w", err)
		}
		r.kept = append(r.kept, d)
	}
	if r.reach == 0 {
		return r, nil
	}
	r.eye, err = ownable(declared, c.String("range-from"))
	if err != nil {
		return r, fmt.Errorf("--range-from: %w", err)
	}
	binding, err := schema.Bind(r.eye.Field, r.eye.Field)
	if err == nil && !binding.Placed() {
		err = fmt.Errorf("--range-from: %s has no position; give it a vec2, vec3 or transform", r.eye.Name)
	}
	return r, err
}

// ownable finds a type of entity that clients can own.
func ownable(declared *game.Game, name string) (*game.Declaration, error) {
	var names []string
	for _, d := range declared.Entities {
		if !d.Ownable() {
			continue
		}
		names = append(names, d.Name)
		if d.Name == name {
			return d, nil
		}
	}
	advice := "give the type a client_spawn"
	if names != nil {
		advice = schema.Suggest(name, names)
	}
	return nil, fmt.Errorf("the game has no %q that clients can own; %s", name, advice)
}

func (r stockRules) setUp(room *server.Room) {
	_, _, _ = room.SetCapacity(r.capacity), room.SetRange(r.reach), room.SetOwnerTimeout(r.timeout) // checkRules has validated these
	if r.lasting != nil {
		room.SetLasting(*r.lasting)
	}
	w := world.Unwrap(room.World)
	for _, d := range r.kept {
		hooks := &w.Table(d.Go).Hooks
		hooks.CheckRequest = append(hooks.CheckRequest, func(_ dunlin.PlayerID, id dunlin.ID) error {
			if owner, _ := room.Owner(id); owner != 0 {
				return errors.New("another player owns it")
			}
			return nil
		})
	}
	if r.eye == nil {
		return
	}
	eyes := &w.Table(r.eye.Go).Entities
	room.OnTick(func(dunlin.Step) {
		for c := eyes.Cursor(); c.Next(); {
			if player := room.Player(c.Owner); player != nil {
				at, _ := w.Reader(world.Newest).Position(c.Entity)
				_ = player.SetView(at) // if it is not finite, the last view stays
			}
		}
	})
}
