// The game's server. It serves the page too, as dunlin build left it in dist.
package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/admin"
	"github.com/dunlin-net/dunlin/examples/starter/game"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/server"
)

//go:embed all:dist
var files embed.FS

func main() {
	page := server.Files(must(fs.Sub(files, "dist")))
	srv := must(server.Listen(server.Config{Addr: os.Getenv("DUNLIN_ADDR"), Game: game.Game, Rules: rules, Page: page}))
	must(admin.Start(srv, admin.Config{Addr: os.Getenv("DUNLIN_ADMIN_ADDR")})) // the inspector, if that is set
	fmt.Println("serving at", srv.URL())
	must(srv, srv.Serve(context.Background()))
}

// rules sets up each room. They run on the server only.
func rules(room *server.Room) {
	room.OnStart(func() { must(dunlin.Spawn(room, game.Star{Pos: geom.Vec2{X: 5}})) })
	room.OnJoin(func(p *server.Player) { must(p, room.SetPlayerEntity(p.ID, must(dunlin.Spawn(room, game.Comet{})))) })
	room.OnLeave(func(p *server.Player) { must(p, room.Destroy(room.PlayerEntity(p.ID))) })
	dunlin.OnSimulate(room, func(comet *game.Comet, _ dunlin.Step) {
		for id := range dunlin.Near[game.Star](room, geom.Vec3{X: comet.Pos.X, Y: comet.Pos.Y}, 1) {
			comet.Score++
			must(id, room.Destroy(id))
			must(dunlin.Spawn(room, game.Star{Pos: geom.Vec2{X: 13*rand.Float64() - 6.5, Y: 13*rand.Float64() - 6.5}}))
		}
	})
}

// must is for errors that only a bug can cause. A panic in the rules ends that room only.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
