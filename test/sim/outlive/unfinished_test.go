package outlive_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

// The folders under testdata/unfinished hold rooms of this game, saved with work in hand. Its
// types must never change.
var town = dunlin.NewGame("town", dunlin.Event[Note](dunlin.FromClients()), dunlin.Event[Scroll](dunlin.FromClients()),
	dunlin.Pawn((*Walker).Move, dunlin.PredictNear(5)), dunlin.Entity[Rock](dunlin.ClientSpawn(4)), dunlin.Profile[Hoard](),
	dunlin.Question[Riddle, Guess]())

type (
	// A Scroll is an event with a field of every kind that the first release has.
	Scroll struct {
		Pose  geom.Transform `net:"step=0.01"`
		Exact geom.Quat
		Flat  geom.Vec2
		On    bool
		Small int8 `net:"min=-9,max=9"`
		Big   uint64
		Half  float32
		Name  string    `net:"max=8"`
		Blob  []byte    `net:"max=8"`
		When  time.Time `net:"max=16"`
		Pair  [2]int
		List  []Note `net:"max=4"`
		Maybe *Note
	}
	Riddle struct {
		Clues map[string]int `net:"max=4,keymax=8"`
	}
	Guess struct{ N int }
)

var scroll = Scroll{
	geom.Transform{Pos: geom.Vec3{X: 0.25, Y: -2, Z: 1e6}, Rot: geom.Quat{Y: 1}}, geom.Quat{X: 0.6, W: 0.8}, geom.Vec2{X: 0.1}, true, -7, 1<<64 - 1, 0.5,
	"héllo", []byte{0, 255}, time.Unix(1e9, 0).UTC(), [2]int{1, -2}, []Note{{3}, {4}}, &Note{5},
}

// A crier writes down what a town's rooms have, and do, once they are restored.
type crier struct {
	mu    sync.Mutex
	lines []string
}

func (c *crier) say(words ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lines = append(c.lines, fmt.Sprintln(words...))
}

func (c *crier) said() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(slices.Values(c.lines))
}

func (s Scroll) String() string {
	type plain Scroll
	maybe := s.Maybe
	s.Maybe = nil
	return fmt.Sprint(plain(s), maybe)
}

func (c *crier) rules(room *server.Room) {
	stage.Got(server.NewJobs(room, "post", func(_ context.Context, s Scroll) (func(), error) {
		c.say("job", s)
		return nil, nil
	}))
	server.OnMessage(room, func(Note) error { return nil })
	dunlin.On(room, func(from dunlin.Origin, s Scroll) { c.say("event from", from.Player, s) })
	dunlin.Answer(room, func(from dunlin.Origin, r Riddle, _ func(Guess, error)) { c.say("question from", from.Player, r) })
	room.OnJoin(func(p *server.Player) {
		c.say("traveller", p.Name, p.Account, p.Claims, stage.Peek[Hoard](room, dunlin.ProfileOf[Hoard](room, p.ID)))
	})
	room.OnRestore(func(r server.Restore) {
		h := stage.HostOf(room)
		c.say("room", room.Name(), "lasting", h.Settings.Lasting, "slept", r.Slept > 0, "expects cy", h.Players.Seats.Expects("cy"))
		for id, rock := range dunlin.All[Rock](room) {
			owner, _ := room.Owner(id)
			c.say("rock in", room.Name(), rock, "of", owner)
		}
		for _, p := range stage.Got(h.Save()).Players {
			s := p.Session
			c.say("player", p.ID, s.Account, s.Claims, "from", s.Stay.From, "reloading", s.Reloading, stage.Peek[Walker](room, room.PlayerEntity(p.ID)))
			for _, letter := range s.Mail.Out {
				bits := bitio.NewReader(letter.Data)
				if ev, ok := (message.Reader{Catalog: h.World.Catalog}).Read(&bits).Body.(message.Event); ok && ev.Type.Name == "Scroll" {
					c.say("event for", p.ID, *(*Scroll)(stage.Got(ev.Value())))
				}
			}
		}
	})
}

// Waiting events are stored as the wire has them, so this also holds that coding still.
func TestStoredRoomsFinishWhatTheyHadBegun(t *testing.T) {
	for version, expect := range map[string]func(*crier){
		"version1": func(c *crier) {
			c.say("room default lasting false slept false expects cy false")
			c.say("player 1 ada map[rank:mayor] from  reloading false {{0 0} 0 7}")
			c.say("rock in default {flint 1.5} of 1")
			c.say("event from 1", scroll)
		},
		"version2": func(c *crier) {
			c.say("room default lasting false slept false expects cy true")
			c.say("player 1 ada map[rank:mayor] from gate reloading true {{0 0} 0 7}")
			c.say("rock in default {flint 1.5} of 1")
			c.say("event from 1", scroll)
			c.say("event for 1", scroll)
			c.say("question from 1 {map[legs:4]}")
			c.say("job", scroll)
			c.say("traveller Bo bo map[rank:clerk] {map[ducat:3] map[1:{2}] 0}")
			c.say("listed farm map[crop:rye]")
			c.say("room farm lasting true slept true expects cy false")
			c.say("rock in farm {millstone 900} of 0")
		},
	} {
		t.Run(version, func(t *testing.T) {
			var got, want crier
			expect(&want)
			folder := t.TempDir()
			stage.Check(os.CopyFS(folder, os.DirFS("testdata/unfinished/"+version)))
			s := stage.Got(server.Listen(server.Config{
				Addr: "127.0.0.1:0", Game: town, Rules: got.rules, Checkpoints: folder, Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
			}))
			var serving sync.WaitGroup
			ctx, stop := context.WithTimeout(t.Context(), time.Minute)
			serving.Go(func() { _ = s.Serve(ctx) }) // no client comes to confirm anything
			defer serving.Wait()
			defer stop()
			for woken := false; len(got.said()) < len(want.lines) && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
				if rooms, _ := s.Rooms().List(ctx, map[string]string{"crop": "rye"}); len(rooms) > 0 && !woken {
					got.say("listed", rooms[0].Name, rooms[0].Properties)
					woken = server.Tell(ctx, s.Rooms(), rooms[0].Name, Note{}) == nil
				}
			}
			stage.Equal(t, "what the rooms have and do", got.said(), want.said())
		})
	}
}
