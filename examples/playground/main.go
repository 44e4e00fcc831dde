// Playground is a small 3D game that shows what Dunlin does, and how it feels on a bad network.
//
// From the root of the repository, run
//
//	go run ./cmd/dunlin dev examples/playground
//
// and open the URL that it prints in two windows.
package main

import (
	"context"
	"embed"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/dunlin-net/dunlin/admin"
	"github.com/dunlin-net/dunlin/examples/playground/game"
	"github.com/dunlin-net/dunlin/examples/playground/rules"
	"github.com/dunlin-net/dunlin/server"
)

//go:embed all:dist
var built embed.FS

func main() {
	addr := flag.String("addr", os.Getenv("DUNLIN_ADDR"), "the `address` to listen on; localhost:7777 if empty")
	bots := flag.Int("bots", 4, "the `number` of bots in each room")
	flag.Parse()
	if err := serve(*addr, *bots); err != nil {
		log.Fatal(err)
	}
}

func serve(addr string, bots int) error {
	if bots < 0 || bots > 100 {
		return fmt.Errorf("-bots is %d; use from 0 to 100", bots)
	}
	dist, err := fs.Sub(built, "dist")
	if err != nil {
		return err
	}
	srv, err := server.Listen(server.Config{Addr: addr, Game: game.Game, Rules: rules.WithBots(bots), Page: server.Files(dist)})
	if err != nil {
		return err
	}
	// dunlin dev sets this variable, and prints the inspector's URL. Without it there is none.
	if _, err := admin.Start(srv, admin.Config{Addr: os.Getenv("DUNLIN_ADMIN_ADDR")}); err != nil {
		return err
	}
	fmt.Println("playground at", srv.URL())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return srv.Serve(ctx)
}
