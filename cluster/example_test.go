package cluster_test

import (
	"context"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/cluster"
	"github.com/dunlin-net/dunlin/server"
)

func ExampleNew() {
	game, rules := dunlin.NewGame("coins"), func(*server.Room) {}

	srv, err := server.Listen(server.Config{
		Game: game, Rules: rules, Addr: os.Getenv("ADDR"),
		Cluster: cluster.New(cluster.Config{NATS: "nats://localhost:4222"}),
	})
	if err != nil {
		log.Fatal(err)
	}
	// On a signal, Serve moves the node's rooms to the others, and then returns.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := srv.Serve(ctx); err != nil {
		log.Print(err)
	}
}
