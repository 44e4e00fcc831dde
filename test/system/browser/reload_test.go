//go:build browser

package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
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

// admitByWord lets in "ACCOUNT ROOM ANYTHING", as a token or else a cookie. A token works once.
func admitByWord() func(context.Context, server.Request) (server.Identity, error) {
	var spent sync.Map
	return func(_ context.Context, req server.Request) (server.Identity, error) {
		words := strings.Fields(cmp.Or(req.Token, strings.TrimPrefix(req.Header.Get("Cookie"), "login=")))
		if _, again := spent.LoadOrStore(req.Token, true); len(words) < 2 || again && req.Token != "" {
			return server.Identity{}, errors.New("log in first")
		}
		return server.Identity{Account: words[0], Room: words[1]}, nil
	}
}

func TestAReloadedPageResumesOnlyAsTheSameAccount(t *testing.T) {
	t.Parallel()
	a := serve(t, server.Config{Admit: admitByWord(), Grace: 10 * time.Minute})
	p := open(t, chromium.Start(t), a.url)
	join := func(token, cookie string) string {
		return fmt.Sprintf(`(document.cookie = "login=%s", join("/", {token: %q, reloadGrace: 600000}))`, cookie, token)
	}
	p.Eval(t, join("ada hall 1", ""), nil)
	a.do(func(room *server.Room) { expect(t, room.Transfer("cave", 1)) })
	p.Wait(t, `client.room === "cave"`)
	<-a.left

	for _, page := range []struct {
		token, cookie, room string
		resumes             bool
	}{
		{"ada hall 1", "", "cave", true}, // it is spent, and is not asked about again
		{"ada hall 2", "", "cave", true},
		{"ada hall 3", "", "cave", true},
		{"ada den 4", "", "den", false},
		{"bo den 5", "", "den", false},
		{"", "bo den", "den", true},
		{"", "cy den", "den", false},
	} {
		p.Reload(t)
		p.Eval(t, join(page.token, page.cookie), nil)
		resumed, room := eval[bool](t, p, "client.reloaded"), eval[string](t, p, "client.room")
		if left := len(a.left) > 0; resumed != page.resumes || left == page.resumes || room != page.room {
			t.Fatalf("with %+v it is in %s; it resumed: %t; the last player left: %t", page, room, resumed, left)
		}
		if !resumed {
			<-a.left
		}
	}
	p.Reload(t)
	if got := failure(t, p, join("", "")); got != "denied: log in first" || len(a.left) != 1 {
		t.Errorf("after logging out it gets %q, and %d have left", got, len(a.left))
	}
}
