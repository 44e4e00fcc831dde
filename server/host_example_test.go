package server_test

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/server"
)

type Campfire struct{ Logs int }

var camp = server.Config{
	Game: dunlin.NewGame("camp", dunlin.Entity[Campfire]()),
	Rules: func(room *server.Room) {
		room.OnStart(func() {
			if _, err := dunlin.Spawn(room, Campfire{Logs: 3}); err != nil {
				panic(err)
			}
		})
	},
	Logger: slog.New(slog.DiscardHandler),
}

// look runs a client's frames until it has a room and sees the fire.
func look(c *client.Client) {
	for ; c.Update() == nil; time.Sleep(time.Second / 60) {
		for _, fire := range dunlin.All[Campfire](c) {
			if !c.Resuming() {
				fmt.Printf("%d logs; hosting: %v\n", fire.Logs, c.Hosting())
				return
			}
		}
	}
}

func ExampleOffline() {
	c, err := server.Offline(context.Background(), camp, client.Name("Ada"))
	if err != nil {
		panic(err)
	}
	defer c.Close()
	look(c)
	// Output: 3 logs; hosting: true
}

func ExampleServer_Join() {
	ctx, config := context.Background(), camp
	config.Addr = "localhost:0"

	s, err := server.Listen(config)
	if err != nil {
		panic(err)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go s.Serve(ctx) //nolint:errcheck // its clients would say

	c, err := s.Join(ctx, client.Name("Ada"))
	if err != nil {
		panic(err)
	}
	defer c.Close()
	look(c)
	// Output: 3 logs; hosting: true
}

func ExampleHost() {
	// This is what "dunlin serve --relay camp" runs.
	relay, err := server.Listen(server.Config{Game: camp.Game, Relay: true, Addr: "localhost:0", Logger: camp.Logger})
	if err != nil {
		panic(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go relay.Serve(ctx) //nolint:errcheck // its clients would say

	join := func(name string) *client.Client {
		c, err := server.Host(ctx, relay.URL(), camp, client.Room("glade"), client.Name(name))
		if err != nil {
			panic(err)
		}
		return c
	}
	ada, bo := join("Ada"), join("Bo")
	defer bo.Close()
	look(ada)
	look(bo)

	if err := ada.Close(); err != nil {
		panic(err)
	}
	for bo.Update() == nil && !bo.Hosting() {
		time.Sleep(time.Second / 60)
	}
	look(bo)
	// Output:
	// 3 logs; hosting: true
	// 3 logs; hosting: false
	// 3 logs; hosting: true
}
