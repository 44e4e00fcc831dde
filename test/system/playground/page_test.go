//go:build browser

package playground

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/examples/playground/game"
	"github.com/dunlin-net/dunlin/examples/playground/rules"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/cli/bundle"
	"github.com/dunlin-net/dunlin/motor"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/system/browser/chromium"
)

// Each would make an element, if the page took it for markup.
const (
	name = `<img src=x onerror=alert(1)>`
	chat = `</q></li><iframe></iframe> &amp; <svg>`
)

func TestPagePlaysWithNoErrorAndPlayersWordsStayText(t *testing.T) {
	address, rooms := serve(t)
	b := chromium.Start(t)
	ann := join(t, b, address, "Ann")
	eve := join(t, b, address, name)

	tap(t, eve, "Enter")
	eve.Call(t, "Input.insertText", map[string]string{"text": chat}, nil)
	eve.Eval(t, `document.activeElement.form.requestSubmit()`, nil)
	shows(t, ann, "#scores span", name)
	shows(t, ann, ".tag span", name)
	shows(t, ann, ".tag q", chat)
	shows(t, ann, "#lines li", name+" joined.")
	shows(t, ann, "#lines li", name+" "+chat)
	ann.Wait(t, `!document.querySelector("img, iframe, svg")`)

	// A new name, however long, is the same player's, and fits the scoreboard.
	long := strings.Repeat("W", 24)
	eve.Eval(t, fmt.Sprintf(`Object.assign(document.querySelector("#rename input"), { value: %q }).form.requestSubmit()`, long), nil)
	shows(t, ann, "#scores span", long)
	shows(t, ann, ".tag span", long)
	ann.Wait(t, `client.players().at(-1).id === 3 && document.querySelector("header").scrollWidth <= document.querySelector("header").clientWidth`)
	eve.Eval(t, `client.close()`, nil) // or she would be waited for, in case this is a reload
	eve.Close(t)
	shows(t, ann, "#lines li", long+" left.")

	room := <-rooms
	playsByTouch(t, ann)
	seesPastWalls(t, ann)

	// The rest of the page's code runs too: the panel, a throw, the marble and the other scene.
	ann.Eval(t, `for (const control of document.querySelectorAll("#presets :nth-child(2), .switch input")) control.click()`, nil)
	ann.Wait(t, `client.network.rtt > 0 && client.type(client.playerEntity()).name === "Marble"`)
	tap(t, ann, "KeyF")
	usesAGateTwice(t, ann, room)

	// A lost link is said at once, above the panel.
	ann.Eval(t, `document.querySelector("#panel").open = true; client.setNetwork({ loss: 1 })`, nil)
	shows(t, ann, "#status strong", "Reconnecting…")
	ann.Wait(t, `(({ right, y }) => document.elementFromPoint(right - 15, y + 15))(document.querySelector("#status").getBoundingClientRect()).closest("#status")`)
	ann.Eval(t, `client.setNetwork({})`, nil)
	ann.Wait(t, `document.querySelector("#status").hidden`)

	ann.Wait(t, `!document.querySelector("img, iframe, svg")`)
	if errs := append(ann.Errors(), eve.Errors()...); len(errs) > 0 {
		t.Errorf("the pages had errors: %q", errs)
	}
}

const body = `client.get(client.type(client.playerEntity()), client.playerEntity())`

func playsByTouch(t *testing.T, p *chromium.Page) {
	p.Call(t, "Emulation.setTouchEmulationEnabled", map[string]any{"enabled": true}, nil)
	p.Wait(t, `document.querySelector("#stick").checkVisibility()`)
	var stick struct{ Right, Y, Height float64 }
	p.Eval(t, `globalThis.startX = `+body+`.pos.x; document.querySelector("#stick").getBoundingClientRect().toJSON()`, &stick)
	finger := map[string]any{"x": stick.Right - 8, "y": stick.Y + stick.Height/2}
	p.Call(t, "Input.dispatchTouchEvent", map[string]any{"type": "touchStart", "touchPoints": []any{finger}}, nil)
	p.Wait(t, body+`.pos.x > startX + 0.5`)
	p.Call(t, "Input.dispatchTouchEvent", map[string]any{"type": "touchEnd", "touchPoints": []any{}}, nil)
	p.Wait(t, `Math.abs(`+body+`.vel.x) < 0.01`)
}

// seesPastWalls puts one of the level's blocks between the camera and the player.
func seesPastWalls(t *testing.T, p *chromium.Page) {
	p.Eval(t, `globalThis.wall = stage.walls.children[0].children[0].clone();
		wall.geometry.computeBoundingBox();
		wall.scale.setScalar(3).divide(wall.geometry.boundingBox.getSize(wall.position));
		wall.position.copy(`+body+`.pos).lerp(stage.eye, 0.5);
		stage.walls.add(wall)`, nil)
	p.Wait(t, `stage.eye.distanceTo(`+body+`.pos) < wall.position.distanceTo(`+body+`.pos)`)
	p.Eval(t, `wall.removeFromParent()`, nil)
}

// usesAGateTwice presses the key again before the news of the first press has come back.
func usesAGateTwice(t *testing.T, p *chromium.Page, room *server.Room) {
	must(t, room.Do(func() {
		gate, _ := dunlin.Get[game.Gate](room, room.SceneEntity("gate"))
		ann, err := dunlin.Edit[motor.Body](room, room.PlayerEntity(2))
		expect(t, err)
		ann.Pos, ann.Vel = gate.Pos, geom.Vec3{}
	}))
	shows(t, p, ".sign.near span", "To the summit")
	p.Eval(t, `client.onRefusal(() => (globalThis.refused = true));
		for (const code of ["KeyE", "KeyE"]) dispatchEvent(new KeyboardEvent("keydown", { code }))`, nil)
	shows(t, p, ".sign span", "To the meadow")
	p.Wait(t, `refused && !document.querySelector("#lines").textContent.includes("refused")`)
}

// serve builds the page as dunlin build does, and serves the game until the test ends.
func serve(t *testing.T) (address string, rooms <-chan *server.Room) {
	project, err := bundle.Open("../../../examples/playground")
	must(t, err)
	core, err := project.Core(t.Context())
	must(t, err)
	page, err := project.Page(t.Context(), core, bundle.Release, t.Output())
	must(t, err)
	files := fstest.MapFS{}
	for path, data := range page {
		files[path] = &fstest.MapFile{Data: data}
	}

	made := make(chan *server.Room, 1)
	srv, err := server.Listen(server.Config{Addr: "127.0.0.1:0", Game: game.Game, Page: server.Files(files), Rules: func(room *server.Room) {
		rules.WithBots(1)(room)
		made <- room
	}})
	must(t, err)
	var serving sync.WaitGroup
	serving.Go(func() { expect(t, srv.Serve(t.Context())) })
	t.Cleanup(serving.Wait)
	return srv.URL(), made
}

// join opens the page, small and plain since there may be no GPU, and waits until the player has a body.
func join(t *testing.T, b *chromium.Browser, address, name string) *chromium.Page {
	p := b.Open(t, address+"/?quality=low&name="+url.QueryEscape(name))
	p.Call(t, "Emulation.setDeviceMetricsOverride", map[string]any{"width": 320, "height": 240, "deviceScaleFactor": 1, "mobile": false}, nil)
	p.Wait(t, `document.querySelector("#status").hidden`)
	return p
}

func tap(t *testing.T, p *chromium.Page, code string) {
	p.Key(t, code, true)
	p.Key(t, code, false)
}

// shows waits until some element that the selector matches has just the given text.
func shows(t *testing.T, p *chromium.Page, selector, text string) {
	t.Helper()
	p.Wait(t, fmt.Sprintf(`[...document.querySelectorAll(%q)].some((found) => found.textContent === %q)`, selector, text))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect is must for another goroutine.
func expect(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}
