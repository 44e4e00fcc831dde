//go:build browser

package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin/internal/cli/child"
)

// robot plays the starter in its own page, so that no browser needs a driver. It holds a key
// until it has caught the star, reloads, and then goes to a judge with the outcome.
const robot = `
let told = false;
const once = (go: () => void) => {
  if (!told) go();
  told = true;
};
const tell = (outcome: string) => once(() => location.assign(%q + "/told?" + new URLSearchParams({ outcome, from: location.origin })));
addEventListener("error", (e) => tell(e.message));
addEventListener("unhandledrejection", (e) => tell(String(e.reason)));
setInterval(() => {
  if (!document.querySelector("canvas")!.getContext("2d")!.getImageData(550, 550, 1, 1).data[3]) return; // it has yet to play
  const score = client.get(Comet, client.playerEntity())?.score;
  if (score === undefined) return;
  if (sessionStorage.reloaded) return tell((score ? "kept over " : "lost over ") + client.transport);
  dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  if (!score) return;
  sessionStorage.reloaded = true;
  once(() => location.reload());
}, 250);
const say`

// firefoxSettings send all but loopback to a proxy, which is the judge, and passes nothing on.
const firefoxSettings = `
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[1]s);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[1]s);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.trr.mode", 5);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("layout.frame_rate", 20);
`

func firefox(t *testing.T, judge string) *exec.Cmd {
	profile := t.TempDir()
	saveFile(t, profile, "user.js", fmt.Sprintf(firefoxSettings, judge[strings.LastIndex(judge, ":")+1:]))
	return exec.Command("firefox-esr", "--headless", "--no-remote", "--window-size=400,400", "--profile", profile, judge+"/start")
}

func webKit(t *testing.T, judge string) *exec.Cmd {
	found, _ := filepath.Glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser") // the pattern is valid
	if found == nil {
		t.Fatal("there is no WebKit: run .ci/need-browsers")
	}
	return exec.Command("xvfb-run", "--auto-servernum", found[0], "--geometry=400x400", judge+"/start")
}

func TestTheStarterIsPlayedInFirefoxAndWebKitUnderDevAndBuilt(t *testing.T) {
	t.Parallel()
	// The judge takes each outcome, and sends the browser on to the next page.
	outcomes, next := make(chan string, 1), make(chan string, 1)
	judge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/start" && r.URL.Path != "/told" {
			http.NotFound(w, r)
			return
		}
		if r.URL.Path == "/told" {
			outcomes <- r.FormValue("outcome") + " at " + r.FormValue("from")
		}
		select {
		case url := <-next:
			http.Redirect(w, r, url, http.StatusSeeOther)
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(judge.Close)

	dir := filepath.Join(t.TempDir(), "comets")
	succeed(t, command(t, "new", dir))
	edit(t, dir, "web/main.ts", "const say", fmt.Sprintf(robot, judge.URL))
	// Each browser has a room of its own, where the first star is straight ahead. On a busy
	// machine a reload may take long.
	edit(t, dir, "web/main.ts", "location.origin, game)", "location.origin, game, { room: String(navigator.userAgent.includes('Firefox')), reloadGrace: 600000 })")
	edit(t, dir, "main.go", "server.Config{", "server.Config{Grace: 600e9, ")
	succeed(t, command(t, "build", dir))
	server := filepath.Join(t.TempDir(), "server")
	succeed(t, exec.CommandContext(t.Context(), "go", "build", "-C", dir, "-ldflags=-w", "-o", server))
	built, term := exec.Command(server), new(terminal)
	built.Env, built.Stdout, built.Stderr = append(os.Environ(), "DUNLIN_ADDR=127.0.0.1:0"), term, term
	runUntilCleanup(t, built)
	_, _, devURL := startDev(t, dir)
	eventually(t, "the built server listens", func() bool { return strings.Contains(term.String(), "serving at") })

	for name, browser := range map[string]func(*testing.T, string) *exec.Cmd{"Firefox": firefox, "WebKit": webKit} {
		t.Run(name, func(t *testing.T) {
			cmd, log := browser(t, judge.URL), new(terminal)
			cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "HOME="+t.TempDir(), "WEBKIT_DISABLE_COMPOSITING_MODE=1"), log, log
			ended := runUntilCleanup(t, cmd)
			for _, url := range []string{devURL, term.after("serving at ")} {
				next <- url
				select {
				case outcome := <-outcomes:
					t.Log(outcome)
					if !strings.HasPrefix(outcome, "kept over web") || !strings.HasSuffix(outcome, url) {
						t.Errorf("that is not a star caught, and kept through a reload, at %s", url)
					}
				case <-ended:
					t.Fatalf("%s has ended; .ci/need-browsers installs it:\n%s", name, log)
				case <-time.After(patience):
					t.Fatalf("no star was caught at %s:\n%s", url, log)
				}
			}
		})
	}
}

func succeed(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", cmd, err, out)
	}
}

// runUntilCleanup runs a program, whose children end with it.
func runUntilCleanup(t *testing.T, cmd *exec.Cmd) (ended <-chan struct{}) {
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := child.Run(ctx, cmd); ctx.Err() == nil {
			t.Logf("%s: %v", cmd, err)
		}
	}()
	t.Cleanup(func() {
		stop()
		<-done
	})
	return done
}
