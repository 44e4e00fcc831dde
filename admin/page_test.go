//go:build browser

package admin_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	playground "github.com/dunlin-net/dunlin/examples/playground/game"
	"github.com/dunlin-net/dunlin/examples/playground/rules"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/record/playback"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/system/browser/chromium"
)

// A page is the inspector, in a browser.
type page struct {
	*chromium.Page
	t *testing.T
}

func visit(t *testing.T, b *chromium.Browser, url string) page {
	p := page{b.Open(t, url), t}
	p.Eval(t, `
		var rows = (id) => [...document.querySelectorAll("#" + id + " tbody tr")];
		var row = (id, name) => rows(id).find((r) => r.cells[0].textContent.startsWith(name));
		var cell = (id, name, i) => row(id, name).cells[i].textContent;
		var text = (selector) => document.querySelector(selector).textContent;
		var enter = (selector, value) => {
			const control = Object.assign(document.querySelector(selector), { value });
			for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
		};`, nil)
	t.Cleanup(func() {
		if errs := p.Errors(); len(errs) > 0 {
			t.Errorf("the page had errors: %q", errs)
		}
		p.Close(t)
	})
	return p
}

func (p page) wait(format string, args ...any) {
	p.t.Helper()
	p.Wait(p.t, fmt.Sprintf(format, args...))
}

// click clicks the middle of an element, once it is there.
func (p page) click(element string) {
	p.t.Helper()
	p.wait("%s.checkVisibility()", element)
	var box struct{ X, Y, Width, Height float64 }
	p.Eval(p.t, fmt.Sprintf(`%s.scrollIntoView({ block: "nearest" }); %[1]s.getBoundingClientRect().toJSON()`, element), &box)
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		p.Call(p.t, "Input.dispatchMouseEvent", map[string]any{"type": event, "x": box.X + box.Width/2, "y": box.Y + box.Height/2, "button": "left", "clickCount": 1}, nil)
	}
}

// walk has a client of the playground walk in a circle.
func walk(c *client.Client) {
	if id := c.PlayerEntity(c.Player()); c.HasControl(id) {
		z, x := math.Sincos(float64(c.Tick())/60 + float64(id))
		must(0, dunlin.SetInput(c, id, playground.Keys{Dir: geom.Vec3{X: x, Z: z}}))
	}
}

// These share a browser, which is slow to start.
func TestThePage(t *testing.T) {
	t.Parallel()
	b := chromium.Start(t)
	for name, test := range map[string]func(*testing.T, *chromium.Browser){
		"shows the fields of a playground entity change": showsFieldsChange,
		"names the field that a planted bug diverges in": namesThePlantedBug,
		"keeps players' text as text":                    keepsTextAsText,
		"picks from the map, and follows rooms":          picksFromTheMap,
		"lists jobs, timers and waiting questions":       listsWhatWaits,
		"steers a replay":                                steersAReplay,
		"plots a late client's round trip, uncut":        plotsALateClient,
		"is out of other sites' reach":                   isOutOfReach,
	} {
		t.Run(name, func(t *testing.T) { test(t, b) })
	}
}

func showsFieldsChange(t *testing.T, b *chromium.Browser) {
	s := serve(t, server.Config{Game: playground.Game, Rules: rules.WithBots(2)})
	s.join(walk, client.Name("Ada"))
	p := visit(t, b, s.admin)
	p.wait(`rows("entities").some((r) => r.cells[2].textContent === "Ada")`)
	p.click(`rows("entities").find((r) => r.cells[2].textContent === "Ada")`)
	p.wait(`text("#entity h2").startsWith("Walker") && text("#entity p").includes("owner: server · controller: Ada")`)
	for range 3 {
		var pos string
		p.Eval(t, `cell("entity", "Walker.Body.Pos", 1)`, &pos)
		p.wait(`cell("entity", "Walker.Body.Pos", 1) !== %q`, pos)
	}
	// Each figure is rounded to a tenth.
	p.wait(`row("bytes", "Walker.Body.Pos") && Math.abs(rows("bytes").filter((r) => r.matches(".part, .total"))
		.reduce((sum, r) => sum + (r.matches(".total") ? -1 : 1) * r.cells[1].textContent.replace(",", ""), 0)) < 0.05 * rows("bytes").length`)
	p.wait(`document.querySelectorAll("#plots canvas").length === 5 && /Round trip \d+ ms/.test(text("#plots"))`)
}

func plotsALateClient(t *testing.T, b *chromium.Browser) {
	s := serve(t, server.Config{EmptyTimeout: time.Hour, Rules: haul(0.5)})
	s.join(steer)()
	p := visit(t, b, s.admin)
	p.Call(t, "Emulation.setDeviceMetricsOverride", map[string]any{"width": 1120, "height": 700, "deviceScaleFactor": 1, "mobile": false}, nil)
	p.wait(`document.querySelectorAll("#plots canvas").length === 5`)
	s.join(steer, client.Name("Ada"))
	p.wait(`/Round trip \d+ ms/.test(text("#plots")) && text("#plots").includes("Ship.Fuel")`)
	p.wait(`[...document.querySelectorAll("#plots section, #plots h2, #plots h2 span")].every((e) => e.scrollWidth <= e.clientWidth)`)
}

func namesThePlantedBug(t *testing.T, b *chromium.Browser) {
	s := serve(t, server.Config{Rules: haul(0.5)})
	s.join(steer, client.Name("Ada"))
	p := visit(t, b, s.admin)
	p.wait(`cell("corrections", "Ship.Fuel", 2) > 30 && rows("corrections")[0] === row("corrections", "Ship.Fuel") && /Ship.Fuel [1-9]/.test(text("#plots"))`)
	p.click(`row("corrections", "Ship.Fuel")`)
	p.wait(`cell("entity", "Cargo", 1) === "0.5" && row("entity", "Cargo").matches(".owner")`)
}

func keepsTextAsText(t *testing.T, b *chromium.Browser) {
	const markup = `"><img src=x onerror=window.ran=1><b>&amp;#`
	s := listen(t, server.Config{Rules: haul(0.5)}).start(token)
	s.join(steer, client.Name(markup), client.Room(markup))
	p := visit(t, b, strings.Replace(s.admin, "//", "//anyone:"+token+"@", 1))
	p.click(`row("corrections", "Ship.Fuel")`)
	p.wait(`[text("#rooms"), rows("players")[0].cells[0].textContent, cell("entities", "Ship", 2), cell("corrections", "Ship.Fuel", 1),
		JSON.parse(cell("entity", "Label", 1))].every((shown) => shown === %q) && text("#bytes small").includes(%[1]q)`, markup)
	p.wait(`!window.ran && !document.querySelector("b, main img")`)
}

func picksFromTheMap(t *testing.T, b *chromium.Browser) {
	s := serve(t, server.Config{Rules: func(r *server.Room) {
		must(0, r.SetRange(5))
		for _, x := range []float64{-20, 0, 20} {
			must(dunlin.Spawn(r, Rock{geom.Vec3{X: 100 + x}}))
		}
		r.OnJoin(func(p *server.Player) { must(0, p.SetView(geom.Vec3{X: 120})) })
	}})
	p := visit(t, b, s.admin)
	p.wait(`text("#notice").startsWith("No room")`)
	leave := s.join(func(*client.Client) {}, client.Name("Ada"), client.Room("attic"))
	p.wait(`text("#map small") === "Ada sees 1 of 3"`)
	p.click(`document.querySelector("#map canvas")`)
	p.wait(`cell("entity", "Pos", 1) === "100, 0, 0" && text("#entity p").includes("not seen by Ada")`)
	p.click(`document.querySelector("#only")`)
	p.click(`document.querySelector("#map canvas")`)
	p.wait(`cell("entity", "Pos", 1) === "120, 0, 0"`)

	s.join(func(*client.Client) {}, client.Name("Bob"), client.Room("cellar"))
	leave()
	p.wait(`text("#rooms") === "cellar" && row("players", "Bob")`)
	s.stop()
	p.wait(`text("#notice").includes("does not answer")`)
}

func listsWhatWaits(t *testing.T, b *chromium.Browser) {
	type (
		Buy  struct{}
		Vote struct{}
	)
	shop := dunlin.NewGame("shop", dunlin.Entity[Rock](), dunlin.Event[Horn](),
		dunlin.Question[Buy, Item](dunlin.Timeout(10*time.Minute)), dunlin.Question[Vote, Item](dunlin.FromServer(), dunlin.Timeout(10*time.Minute)))
	var mended atomic.Bool
	paid := make(chan struct{})
	s := serve(t, server.Config{Game: shop, Rules: func(r *server.Room) {
		payouts := must(server.NewJobs(r, "payouts", func(ctx context.Context, fails bool) (func(), error) {
			if fails && !mended.Load() {
				return nil, errors.New("<b>the bank</b> is shut")
			}
			select {
			case <-paid:
				return nil, nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}))
		r.OnStart(func() { must(0, errors.Join(payouts.Add(false), payouts.Add(true))) })
		must(dunlin.After(r, 2*time.Hour, Horn{}))
		dunlin.OnSpawn(r, func(dunlin.ID, Rock) { must(dunlin.After(r, time.Hour, Horn{})) })
		r.OnStart(func() { must(dunlin.Spawn(r, Rock{})) })
		dunlin.Answer(r, func(from dunlin.Origin, _ Buy, _ func(Item, error)) {
			must(0, dunlin.AskPlayer(r, from.Player, Vote{}, func(Item, error) {}))
		})
	}})
	asked := 0
	s.join(func(c *client.Client) {
		for ; asked < 2; asked++ {
			dunlin.Answer(c, func(dunlin.Origin, Vote, func(Item, error)) {})
			must(0, dunlin.Ask(c, Buy{}, func(Item, error) {}))
		}
	}, client.Name("Ada"))
	p := visit(t, b, s.admin)
	p.wait(`text("#waiting small").startsWith("2 jobs") && cell("waiting", "payouts #1", 2) === "running" && rows("waiting")[0] === row("waiting", "payouts #2")`)
	p.wait(`cell("waiting", "payouts #2", 1).startsWith("failed") && row("waiting", "payouts #2").title === "<b>the bank</b> is shut" &&
		cell("waiting", "payouts #2", 2).startsWith("retry in")`)
	mended.Store(true)
	close(paid)
	p.wait(`text("#waiting small") === "4 questions, 2 timers" && cell("waiting", "Buy", 1) === "Ada → server" && cell("waiting", "Vote", 1) === "server → Ada"`)
	p.wait(`cell("waiting", "Buy", 2) === "2 open" && /^in (60|5\d) min$/.test(cell("waiting", "Horn", 2))`)
	p.click(`row("waiting", "Horn")`)
	p.wait(`text("#entity h2").startsWith("Rock")`)
}

// A tape is a replay that only notes its orders.
type tape struct {
	mu     sync.Mutex
	status playback.Status
}

func (t *tape) change(f func(*playback.Status)) playback.Status {
	t.mu.Lock()
	defer t.mu.Unlock()
	f(&t.status)
	return t.status
}

func (t *tape) Status() playback.Status { return t.change(func(*playback.Status) {}) }
func (t *tape) SetPaused(on bool)       { t.change(func(s *playback.Status) { s.Paused = on }) }

func (t *tape) SetSpeed(speed float64) error {
	if speed > 8 {
		return errors.New("too fast for a tape")
	}
	t.change(func(s *playback.Status) { s.Speed = speed })
	return nil
}

func (t *tape) Seek(at float64) error {
	t.change(func(s *playback.Status) { s.At = at })
	return nil
}

func steersAReplay(t *testing.T, b *chromium.Browser) {
	s, replay := listen(t, server.Config{}), &tape{status: playback.Status{Length: 200, Speed: 1}}
	world.Unwrap(s.Server).Playback = replay
	p := visit(t, b, s.start("").admin)
	p.click(`document.querySelector("#pause")`)
	p.Eval(t, `enter("#speed", 0.25); enter("#seek", 10); enter("#seek", 65.5)`, nil)
	p.wait(`text("#pause") === "Play" && text("#clock") === "1:05.5 / 3:20.0"`)
	p.Eval(t, `enter("#speed", 16)`, nil)
	p.wait(`document.querySelector("#speed").value === "0.25"`)
	if got := replay.Status(); got != (playback.Status{At: 65.5, Length: 200, Speed: 0.25, Paused: true}) {
		t.Errorf("the replay is at %+v", got)
	}
}

func isOutOfReach(t *testing.T, b *chromium.Browser) {
	s, replay := listen(t, server.Config{}), &tape{status: playback.Status{Speed: 1}}
	world.Unwrap(s.Server).Playback = replay
	s.start("")
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><a href="%s">inspector</a>`, s.admin)
	}))
	defer other.Close()
	p := visit(t, b, other.URL)
	p.Eval(t, fmt.Sprintf(`fetch("%s/api/playback", { method: "POST", mode: "no-cors", body: '{"paused": true}' })`, s.admin), nil)
	if replay.Status().Paused {
		t.Error("another site's page paused the replay")
	}
	p.click(`document.querySelector("a")`) // as a game's own page may have
	p.wait(`document.title.startsWith("haulers")`)
}
