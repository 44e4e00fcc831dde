// Native plays the starter game in a window, drawn by Ebitengine. It joins by UDP,
// in the same room as the browsers. From the top of the repository:
//
//	go run ./cmd/dunlin dev examples/starter
//	go run -C examples/native .
//
// It is a module of its own, so that Dunlin does not require Ebitengine.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/examples/starter/game"
	"github.com/dunlin-net/dunlin/geom"
)

func main() {
	url := flag.String("url", "http://localhost:7777", "the game's `URL`")
	flag.Parse()
	if err := play(*url); err != nil {
		log.Fatal(err)
	}
}

func play(url string) error {
	c, err := client.Dial(context.Background(), url, game.Game)
	if err != nil {
		return err
	}
	defer c.Close()
	ebiten.SetWindowTitle("Comets: catch the star with the arrow keys")
	ebiten.SetWindowSize(size, size)
	ebiten.SetTPS(ebiten.SyncWithFPS) // Dunlin keeps the game's time, and wants an Update for each frame
	return ebiten.RunGame(window{c})
}

// A window is an ebiten.Game.
type window struct{ client *client.Client }

func (w window) Update() error {
	c := w.client
	if me := c.PlayerEntity(c.Player()); c.HasControl(me) {
		dir := geom.Vec2{X: axis(ebiten.KeyArrowLeft, ebiten.KeyArrowRight), Y: axis(ebiten.KeyArrowUp, ebiten.KeyArrowDown)}
		if err := dunlin.SetInput(c, me, game.Keys{Dir: dir}); err != nil {
			return err
		}
	}
	return c.Update()
}

func axis(less, more ebiten.Key) (value float64) {
	if ebiten.IsKeyPressed(less) {
		value--
	}
	if ebiten.IsKeyPressed(more) {
		value++
	}
	return value
}
