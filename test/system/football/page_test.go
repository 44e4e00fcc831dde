//go:build browser

package football

import (
	"errors"
	"os"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/examples/football/game"
	"github.com/dunlin-net/dunlin/examples/football/rules"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/cli/bundle"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/sim/stage"
	"github.com/dunlin-net/dunlin/test/system/browser/chromium"
)

// Set PICTURE to a file's path, to play on in another room and keep a JPEG of that.
func TestPagePlaysByKeysAndByTouch(t *testing.T) {
	address, rooms := serve(t)
	browser := chromium.Start(t)
	page := browser.Open(t, address)
	page.Call(t, "Emulation.setDeviceMetricsOverride", map[string]any{"width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": true}, nil)
	page.Call(t, "Emulation.setTouchEmulationEnabled", map[string]any{"enabled": true}, nil)
	page.Wait(t, `client.role(client.playerEntity()).predicted`)
	page.Eval(t, `globalThis.car = () => client.get(client.type(client.playerEntity()), client.playerEntity())
		for (const control of document.querySelectorAll("#presets :nth-child(2), [name=ghosts]")) control.click()`, nil)
	page.Wait(t, `client.network.rtt === 150`)

	// The pitch stands upright on this screen, so its X points up, and its Y to the right.
	page.Key(t, "ArrowRight", true)
	page.Key(t, "Space", true)
	page.Wait(t, `Math.abs(car().heading - Math.PI / 2) < 0.01 && car().charge < 1`)
	page.Key(t, "ArrowRight", false)
	page.Key(t, "Space", false)

	var stick struct{ X, Y, Width float64 }
	page.Eval(t, `document.querySelector("#stick").getBoundingClientRect().toJSON()`, &stick)
	thumb := map[string]float64{"x": stick.X + 15, "y": stick.Y + stick.Width/2}
	page.Call(t, "Input.dispatchTouchEvent", map[string]any{"type": "touchStart", "touchPoints": []any{thumb}}, nil)
	page.Wait(t, `Math.abs(car().heading + Math.PI / 2) < 0.01`)

	room := <-rooms
	stage.Check(room.Do(func() {
		for _, ball := range dunlin.Owned[game.Ball](room) {
			ball.Body = game.Body{Pos: geom.Vec2{X: game.HalfLength + 2}}
		}
		for _, match := range dunlin.Owned[game.Match](room) {
			match.Phase = game.Playing // even if a bot has just scored
		}
	}))
	page.Wait(t, `document.querySelector("#blue").textContent > 0 && document.querySelector("#clock").textContent !== "2:00"`)
	if errs := page.Errors(); len(errs) > 0 {
		t.Errorf("the page had errors: %q", errs)
	}
	if file := os.Getenv("PICTURE"); file != "" {
		page.Close(t)
		keepPicture(t, browser.Open(t, address+"?room=picture&name=Ada"), file)
	}
}

// serve builds the page as dunlin build does, and serves the game until the test ends.
func serve(t *testing.T) (address string, rooms <-chan *server.Room) {
	project := stage.Got(bundle.Open("../../../examples/football"))
	core := stage.Got(project.Core(t.Context()))
	files := fstest.MapFS{}
	for path, data := range stage.Got(project.Page(t.Context(), core, bundle.Release, t.Output())) {
		files[path] = &fstest.MapFile{Data: data}
	}

	made := make(chan *server.Room, 1)
	srv := stage.Got(server.Listen(server.Config{Addr: "127.0.0.1:0", Game: game.Game, Page: server.Files(files), Rules: func(room *server.Room) {
		rules.Football(room)
		made <- room
	}}))
	var serving sync.WaitGroup
	serving.Go(func() {
		// The browser is stopped at the same moment, so its page may not answer.
		if err := srv.Serve(t.Context()); err != nil && !errors.Is(err, dunlin.ErrUndelivered) {
			t.Error(err)
		}
	})
	t.Cleanup(serving.Wait)
	return srv.URL(), made
}
