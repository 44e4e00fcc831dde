//go:build godot

package godot

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/system/godot/game"
)

var scratch string

// These tests mostly wait, so more of them run at once than there may be cores.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "4") // unless the command line says otherwise
	flag.Parse()
	patience += *soak
	game.OnServer = true
	var err error
	scratch, err = os.MkdirTemp("", "dunlin-godot-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// project builds testdata/project, once.
var project = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(scratch, "project")
	return dir, NewProject(context.Background(), dir, "testdata/project", "game")
})

// script returns the command that runs one of the project's tests against a server.
func script(t testing.TB, name, url string, args ...string) *exec.Cmd {
	t.Helper()
	dir, err := project()
	must(t, err)
	return Command(t, Program(), append([]string{"--headless", "--path", dir, "--script", "tests/" + name + ".gd", "--", url}, args...)...)
}

// play runs one of the project's tests against a server of its own.
func play(t *testing.T, name string, expected ...string) string {
	t.Helper()
	t.Parallel()
	return Run(t, script(t, name, serve(t, server.Config{})), expected...)
}

// serve starts a server, by default of the tests' game, and returns its URL.
func serve(t testing.TB, c server.Config) string {
	t.Helper()
	if c.Game == nil {
		more := c.Rules
		c.Game, c.Rules = game.Game, func(room *server.Room) {
			rules(room)
			if more != nil {
				more(room)
			}
		}
	}
	c.Addr = "127.0.0.1:0"
	s, err := server.Listen(c)
	must(t, err)
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := s.Serve(t.Context()); err != nil && !errors.Is(err, dunlin.ErrUndelivered) {
			t.Error(err)
		}
	})
	t.Cleanup(serving.Wait)
	return s.URL()
}

// rules give each player a ship, and carry out the scripts' orders. A panic in them ends the script's session.
func rules(room *server.Room) {
	check := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	spawned := func(id dunlin.ID, err error) dunlin.ID {
		check(err)
		return id
	}
	room.OnWarning(func(error) {}) // the scripts do things that are refused
	room.OnJoin(func(p *server.Player) {
		check(room.SetPlayerEntity(p.ID, spawned(dunlin.Spawn(room, game.Ship{Name: p.Name}))))
	})
	room.OnLeave(func(p *server.Player) { check(room.Destroy(room.PlayerEntity(p.ID))) })
	readyFor := map[dunlin.PlayerID]string{}
	room.OnReady(func(p *server.Player) { readyFor[p.ID] = room.Scene() })
	room.OnScene(func(string, func()) {
		for i, name := range []string{"Gate", "Hatch"} {
			spawned(dunlin.Spawn(room, game.Door{Body: game.Body{Pos: geom.Vec3{X: float64(i + 1)}}}, dunlin.InScene(name)))
		}
	})
	dunlin.CheckEvent(room, func(_ dunlin.Origin, _ dunlin.Audience, note *game.Note) error {
		if note.N < 0 {
			return errors.New("it is negative")
		}
		return nil
	})
	dunlin.OnSimulate(room, func(n *game.Node, step dunlin.Step) {
		if n.Label == "moving" {
			angle := float64(step.Tick)/60 + float64(step.Self)
			n.Pos, n.Rot = geom.Vec3{X: 10 * math.Cos(angle), Y: n.Pos.Y, Z: 10 * math.Sin(angle)}, geom.AxisAngle(geom.Vec3{Y: 1}, angle)
		}
	})
	dunlin.Answer(room, func(from dunlin.Origin, o game.Order, reply func(game.Count, error)) {
		var n dunlin.ID
		switch o.Do {
		case "spawn":
			for range o.N {
				body := game.Body{Pos: geom.Vec3{X: 1, Y: 2, Z: 3}, Rot: geom.AxisAngle(geom.Vec3{Y: 1}, 0.5)}
				n = spawned(dunlin.Spawn(room, game.Node{Body: body, Label: o.Text}))
			}
		case "label":
			node, err := dunlin.Edit[game.Node](room, dunlin.ID(o.N))
			check(err)
			node.Label = o.Text
		case "destroy":
			check(room.Destroy(dunlin.ID(o.N)))
		case "place":
			n = spawned(dunlin.Spawn(room, game.Player{}, dunlin.InScene(o.Text)))
		case "scene":
			check(room.LoadScene(o.Text))
		case "ready":
			if readyFor[from.Player] == o.Text {
				n = 1
			}
		case "transfer":
			defer func() { check(room.Transfer(o.Text, from.Player)) }()
		case "kick":
			defer room.Player(from.Player).Kick(o.Text)
		case "riddle":
			check(dunlin.AskPlayer(room, from.Player, game.Riddle{N: o.N}, reply))
			return
		default:
			reply(game.Count{}, fmt.Errorf("there is no order %q", o.Do))
			return
		}
		reply(game.Count{N: int(n)}, nil)
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
