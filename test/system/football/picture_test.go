//go:build browser

package football

import (
	"os"
	"testing"

	"github.com/dunlin-net/dunlin/test/sim/stage"
	"github.com/dunlin-net/dunlin/test/system/browser/chromium"
)

// chase steers by the keys towards the ball. It stops the page's frames just after a hard kick that
// is clear of the panel, when the ball is far from where the server last had it.
const chase = `
	const car = () => client.get(client.type(client.playerEntity()), client.playerEntity())
	const ball = () => Array.from({ length: 32 }, (_, id) => client.type(id)?.name === "Ball" && client.get(client.type(id), id)).find(Boolean)
	const key = (code, down) => document.body.dispatchEvent(new KeyboardEvent(down ? "keydown" : "keyup", { code, bubbles: true }))
	const speed = ({ vel }) => Math.hypot(vel.x, vel.y)
	const begun = performance.now()
	setInterval(() => {
		const x = ball().pos.x - car().pos.x, y = ball().pos.y - car().pos.y
		key("KeyD", x > 1); key("KeyA", x < -1); key("KeyS", y > 1); key("KeyW", y < -1)
		const kicked = Math.hypot(x, y) < 5 && speed(ball()) > 10 && speed(car()) > 5
		const central = Math.abs(ball().pos.x) < 12 && Math.abs(ball().pos.y) < 8
		const clear = performance.now() - begun > 6000 && !document.querySelector("#banner").textContent
		if (kicked && central && clear) Object.assign(globalThis, { requestAnimationFrame() {}, posed: true })
	}, 20)`

// keepPicture plays a match with bots at a 150 ms round trip, and writes the README's picture of it.
func keepPicture(t *testing.T, page *chromium.Page, file string) {
	page.Call(t, "Emulation.setDeviceMetricsOverride", map[string]any{"width": 1120, "height": 600, "deviceScaleFactor": 1, "mobile": false}, nil)
	page.Wait(t, `client.role(client.playerEntity()).predicted`)
	page.Eval(t, `for (const control of document.querySelectorAll("summary, #presets :nth-child(2), [name=ghosts]")) control.click()`, nil)
	page.Eval(t, chase, nil)
	page.Wait(t, `globalThis.posed`)
	var shot struct{ Data []byte }
	page.Call(t, "Page.captureScreenshot", map[string]any{"format": "jpeg", "quality": 80}, &shot)
	stage.Check(os.WriteFile(file, shot.Data, 0o666))
}
