package chromium

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

type params = map[string]any

// A Page is one tab, in a window of its own, so that others do not hide it.
type Page struct {
	browser         *Browser
	target, session string
	errors          []string // under the browser's lock
}

// Open opens a page, and waits until it has loaded.
func (b *Browser) Open(t testing.TB, url string) *Page {
	t.Helper()
	var made struct{ TargetID, SessionID, ErrorText string }
	check(t, b.call("", "Target.createTarget", params{"url": "about:blank", "newWindow": true}, &made))
	check(t, b.call("", "Target.attachToTarget", params{"targetId": made.TargetID, "flatten": true}, &made))
	p := &Page{browser: b, target: made.TargetID, session: made.SessionID}
	b.mu.Lock()
	b.pages[p.session] = p
	b.mu.Unlock()
	p.Call(t, "Runtime.enable", nil, nil)
	p.Call(t, "Page.navigate", params{"url": url}, &made)
	if made.ErrorText != "" {
		t.Fatalf("opening %s: %s", url, made.ErrorText)
	}
	p.Wait(t, `location.href !== "about:blank" && document.readyState === "complete"`)
	return p
}

// Reload reloads the page, and waits until it has loaded.
func (p *Page) Reload(t testing.TB) {
	t.Helper()
	p.Eval(t, "globalThis.beforeReload = true", nil)
	p.Call(t, "Page.reload", nil, nil)
	p.Wait(t, `!globalThis.beforeReload && document.readyState === "complete"`)
}

// Call runs any method of the DevTools protocol. Params and result may be nil.
func (p *Page) Call(t testing.TB, method string, params, result any) {
	t.Helper()
	check(t, p.browser.call(p.session, method, params, result))
}

// A remote is a JavaScript value, as the protocol describes it.
type remote struct {
	Value       json.RawMessage
	Description string
}

func (r remote) String() string { return cmp.Or(r.Description, string(r.Value)) }

// Eval runs JavaScript, and waits for it if it gives a promise. It decodes the
// last value into result as JSON, unless that is nil. An exception fails the test.
func (p *Page) Eval(t testing.TB, script string, result any) {
	t.Helper()
	if err := p.eval(script, result); err != nil {
		t.Fatalf("%v\nin %s", err, script)
	}
}

func (p *Page) eval(script string, result any) error {
	var answer struct {
		Result           remote
		ExceptionDetails *struct{ Exception remote }
	}
	err := p.browser.call(p.session, "Runtime.evaluate", params{"expression": script, "awaitPromise": true, "returnByValue": result != nil}, &answer)
	switch {
	case err != nil:
		return err
	case answer.ExceptionDetails != nil:
		return fmt.Errorf("%v", answer.ExceptionDetails.Exception)
	case result == nil:
		return nil
	case answer.Result.Value == nil:
		return fmt.Errorf("it gave nothing for a %T", result)
	}
	return json.Unmarshal(answer.Result.Value, result)
}

// Wait waits until an expression is truthy. An exception, which is common while the page
// loads, counts as false.
func (p *Page) Wait(t testing.TB, condition string) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		var holds bool
		err := p.eval("(async () => Boolean(await ("+condition+")))()", &holds)
		if holds {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("it never came true that %s\nlast error: %v\nthe page's errors: %q", condition, err, p.Errors())
		}
	}
}

// Key presses or releases the key with a code, such as KeyW, Space or ArrowUp.
func (p *Page) Key(t testing.TB, code string, down bool) {
	t.Helper()
	event := params{"type": "keyUp", "code": code, "key": code}
	if down {
		event["type"] = "keyDown"
	}
	if name := strings.NewReplacer("Key", "", "Digit", "", "Space", " ").Replace(code); len(name) == 1 {
		event["key"], event["windowsVirtualKeyCode"] = strings.ToLower(name), name[0]
	}
	p.Call(t, "Input.dispatchKeyEvent", event, nil)
}

// Screenshot returns the page as a PNG.
func (p *Page) Screenshot(t testing.TB) []byte {
	t.Helper()
	var shot struct{ Data []byte }
	p.Call(t, "Page.captureScreenshot", nil, &shot)
	return shot.Data
}

// Hide minimizes the page's window, so that it gets no frames and few timers.
func (p *Page) Hide(t testing.TB) {
	t.Helper()
	p.setWindow(t, "minimized")
	p.Wait(t, "document.hidden")
}

// Show undoes Hide.
func (p *Page) Show(t testing.TB) {
	t.Helper()
	p.setWindow(t, "normal")
	p.Wait(t, "!document.hidden")
}

func (p *Page) setWindow(t testing.TB, state string) {
	t.Helper()
	var window struct{ WindowID int }
	check(t, p.browser.call("", "Browser.getWindowForTarget", params{"targetId": p.target}, &window))
	check(t, p.browser.call("", "Browser.setWindowBounds", params{"windowId": window.WindowID, "bounds": params{"windowState": state}}, nil))
}

// Freeze hides the page and stops all its code, as a phone does.
func (p *Page) Freeze(t testing.TB) {
	t.Helper()
	p.Hide(t)
	p.Call(t, "Page.setWebLifecycleState", params{"state": "frozen"}, nil)
}

// Thaw undoes Freeze.
func (p *Page) Thaw(t testing.TB) {
	t.Helper()
	p.Call(t, "Page.setWebLifecycleState", params{"state": "active"}, nil)
	p.Show(t)
}

// Close closes the tab, as a person would.
func (p *Page) Close(t testing.TB) {
	t.Helper()
	check(t, p.browser.call("", "Target.closeTarget", params{"targetId": p.target}, nil))
}

// Errors returns the page's uncaught exceptions, and what it has given console.error.
func (p *Page) Errors() []string {
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	return slices.Clone(p.errors)
}

func (p *Page) hear(m message) {
	var event struct {
		Type             string
		Args             []remote
		ExceptionDetails struct{ Exception remote }
	}
	switch err := json.Unmarshal(m.Params, &event); {
	case err != nil: // an event of another shape
	case m.Method == "Runtime.exceptionThrown":
		p.errors = append(p.errors, event.ExceptionDetails.Exception.String())
	case m.Method == "Runtime.consoleAPICalled" && event.Type == "error":
		p.errors = append(p.errors, fmt.Sprint(event.Args))
	}
}
