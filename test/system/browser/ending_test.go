//go:build browser

package browser

import (
	"strings"
	"testing"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/system/browser/chromium"
	"github.com/dunlin-net/dunlin/test/system/browser/game"
)

func TestBothEndsAreToldWhatAnEndingCouldNotDeliver(t *testing.T) {
	t.Parallel()
	undelivered := make(chan struct{}, 2)
	a, r := serveBehindRelay(t, server.Config{Rules: func(room *server.Room) {
		room.OnWarning(func(error) {}) // it warns of the same
		room.OnUndelivered(func(*server.Player) { undelivered <- struct{}{} })
	}})
	b := chromium.Start(t)
	kicked, leaving := play(t, b, r.URL, "{}"), play(t, b, r.URL, "{}")
	r.Cut()
	a.do(func(room *server.Room) {
		expect(t, dunlin.Send(room, dunlin.ToPlayer(kicked.player), game.Note{}))
		room.Player(kicked.player).Kick("out")
	})
	if got := failure(t, leaving.Page, "(client.send(types.Note, dunlin.toServer, {}), client.close())"); !strings.HasPrefix(got, "undelivered: ") {
		t.Errorf("close gives %q", got)
	}
	<-undelivered
	r.Mend()
	kicked.Wait(t, "client.ended")
	if got := eval[string](t, kicked.Page, "[client.ended.reason, client.ended.undelivered].join()"); got != "kicked,true" {
		t.Errorf("it has ended with %s", got)
	}
}

func TestAPageWithNoStorageSaysGoodbyeInBandAsItGoes(t *testing.T) {
	eachTransport(t, func(t *testing.T, b *chromium.Browser, transport string) {
		a := serve(t, server.Config{})
		p := open(t, b, a.url)
		p.Eval(t, `Object.defineProperty(globalThis, "sessionStorage", { get() { throw new Error("forbidden") } });
			join("/", `+over(transport)+`)`, nil)
		// Neither transport can now tell the server anything by closing.
		p.Eval(t, `WebTransport.prototype.close = WebSocket.prototype.close = () => {};
			dispatchEvent(new Event("pagehide"))`, nil)
		if why := <-a.left; why.Reason != dunlin.Closed {
			t.Errorf("the player has left with %v", why)
		}
	})
}
