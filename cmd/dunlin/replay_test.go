package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/geom"
)

func TestTheStockServerRecordsARoomThatTheSameClientThenWatches(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	_, url := start(t, "serve", "--addr", "localhost:0", "--schema", chatFile(t), "--record", filepath.Join(dir, "tapes"))
	ada := dial(t, url, client.Name("Ada"), client.Room("../final"))
	crate := spawn(t, ada, Crate{geom.Vec2{X: 4}})
	var file, lines string
	if err := until(t, func() bool { // the server is still writing it
		if files, _ := filepath.Glob(filepath.Join(dir, "tapes", "*-___final-*.dunlin")); len(files) == 1 {
			out, _ := command(t, "replay", files[0], "--export", "json").Output()
			file, lines = files[0], string(out)
		}
		return strings.Contains(lines, `"type":"Crate"`)
	}, ada); err != nil {
		t.Fatal(err)
	}
	if trace, err := command(t, "replay", "--export", "trace", file).Output(); !strings.Contains(string(trace), ",1,4,0,0,0,0,0,1\n") {
		t.Errorf("the trace is %s, %v", trace, err)
	}

	saveFile(t, dir, "index.html", "the game")
	_, url = start(t, "replay", file, "--addr", "localhost:0", "--page", dir)
	spectator := dial(t, url, client.Room("another"))
	if err := until(t, func() bool {
		c, _ := dunlin.Get[Crate](spectator, crate)
		for p := range spectator.Players() {
			if p.Name == "Ada" && p.ID == ada.Player() && c.Pos.X == 4 {
				return true
			}
		}
		return false
	}, spectator); err != nil {
		t.Fatal(err)
	}
	resp, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if page, _ := io.ReadAll(resp.Body); string(page) != "the game" {
		t.Errorf("the page is %q", page)
	}
	resp.Request.Host = "elsewhere.test"
	refusal, err := http.DefaultClient.Do(resp.Request)
	if err != nil || refusal.Body.Close() != nil || refusal.StatusCode != http.StatusForbidden {
		t.Errorf("under another host's name it answers %v, %v", refusal, err)
	}
}

func TestReplayAndBotsSayWhatIsWrong(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	data, err := os.ReadFile("../../test/sim/record/testdata/version1.dunlin")
	if err != nil {
		t.Fatal(err)
	}
	saveFile(t, dir, "good", string(data))
	saveFile(t, dir, "cut", string(data[:8000]))
	saveFile(t, dir, "damaged", string(data[:8000])+"!"+string(data[8001:]))
	saveFile(t, dir, "game.toml", "format = 1\ngame = 'g'\n")
	const bots = "bots http://localhost:1 "
	for _, c := range []struct {
		line string
		code int
		want string
	}{
		{"replay cut --export json --from 1s --to 1s", 0, "it plays up to the cut"},
		{"replay damaged", 1, "damaged: the recording is damaged at byte 7263"},
		{"replay game.toml", 1, "not a Dunlin recording"},
		{"replay .", 1, "it is a folder"},
		{"replay good --from 1m", 1, "the recording lasts 2.967s"},
		{"replay", 2, "give one recording"},
		{"replay good --export csv", 2, "use json or trace"},
		{"replay --export good", 2, "use json or trace"},
		{"replay good --speed 0", 2, "use from 0.1 to 16"},
		{"replay good --addr :0", 2, "for this machine only"},
		{"serve --schema game.toml --record good/tapes", 1, "--record: "},
		{"bots localhost:7777", 2, "give one game's URL"},
		{bots + "--count 0", 2, "--count is 0"},
		{bots + "--rooms 11", 2, "--rooms is 11"},
		{bots + "--any-room --room a", 2, "--any-room"},
		{bots + "--tokens none", 1, "none"},
	} {
		cmd := command(t, strings.Fields(c.line)...)
		cmd.Dir = dir
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != c.code || !strings.Contains(string(out), c.want) {
			t.Errorf("dunlin %s exits with %d, and says: %.500s", c.line, cmd.ProcessState.ExitCode(), out)
		}
	}
}
