//go:build browser

package browser

import (
	"fmt"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/system/browser/chromium"
)

func TestAReloadedPageResumesAsTheSamePlayer(t *testing.T) {
	eachTransport(t, func(t *testing.T, b *chromium.Browser, transport string) {
		var c chatter
		a := serve(t, server.Config{Rules: c.rules, Grace: 10 * time.Minute})
		options := func(name string) string {
			return fmt.Sprintf(`{transport: %q, name: %q, token: "sesame", reloadGrace: 600000}`, transport, name)
		}
		p := play(t, b, a.url, options("Ada"))
		join := func(name string) dunlin.PlayerID {
			return eval[dunlin.PlayerID](t, p.Page, `join("/", `+options(name)+`).then(() => client.player)`)
		}
		note := func(n int) {
			p.Eval(t, fmt.Sprintf("client.send(types.Note, dunlin.toServer, {n: %d})", n), nil)
			a.until("the room hears the page", func(*server.Room) bool { return len(c.heard) == n+1 })
		}
		note(0)
		p.Wait(t, `!JSON.stringify(sessionStorage).includes("room")`) // so a duplicate of the tab finds nothing
		second := join("Bo")

		p.Reload(t)
		p.Wait(t, `JSON.stringify(sessionStorage).includes("room") && !JSON.stringify(sessionStorage).includes("sesame")`)
		if bo, ada := join("Bo"), join("Ada"); ada != p.player || bo != second || eval[dunlin.ID](t, p.Page, "me") != p.hero || len(a.left) > 0 {
			t.Fatalf("players %d and %d came back as %d and %d, and %d have left", p.player, second, ada, bo, len(a.left))
		}
		p.Wait(t, "client.reloaded")
		note(1)
		p.Eval(t, "client.setInput(types.Hero, me, {dir: {x: -1}})", nil)
		eventually(t, "its hero walks", func() bool { return a.hero(p.hero).Pos.X < -1 })

		// Under another name it is another player, and the last one leaves first.
		p.Reload(t)
		if cy := join("Cy"); cy <= second || len(a.left) != 1 || (<-a.left).Reason != dunlin.Closed {
			t.Errorf("under another name it is player %d, and the last has not left", cy)
		}
		p.Wait(t, "!client.reloaded")
		// So it is if its player was kicked meanwhile.
		a.do(func(room *server.Room) { room.Player(p.player).Kick("out") })
		if ada := join("Ada"); ada <= second {
			t.Errorf("after a kick it is player %d", ada)
		}
	})
}
