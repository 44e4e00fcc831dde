package outlive_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/simtest"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

type (
	Walker struct {
		Pos    geom.Vec2 `net:"step=0.01"`
		Steps  int       // on which it was pushed
		Secret int       `net:"to=owner"`
	}
	Push struct{ On bool }
	Rock struct {
		Name   string `net:"max=16"`
		Weight float64
	}
	Clock struct{ Ticks int }
	Note  struct{ N int }
)

func (w *Walker) Move(step dunlin.Step, in Push) {
	if in.On {
		w.Pos.X += step.DT
		w.Steps++
	}
}

var game = dunlin.NewGame("outlive", dunlin.Pawn((*Walker).Move), dunlin.Entity[Rock](dunlin.ClientSpawn(4)),
	dunlin.Entity[Clock](), dunlin.Event[Note](dunlin.FromClients()))

var lossy = simtest.Link{RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05, Reorder: 0.05, Duplicate: 0.05}

// A story is a game whose rules write down what they hear, across every restore.
type story struct {
	*stage.Stage
	told   []string
	notes  []int // from clients
	scores map[string]int
}

func newStory(t *testing.T, options ...simtest.Option) *story {
	s := new(story)
	s.Stage = stage.New(t, game, s.rules, options...)
	return s
}

func (s *story) rules(room *server.Room) {
	s.scores = map[string]int{}
	if err := room.Keep("scores", &s.scores); err != nil {
		panic(err)
	}
	room.OnStart(func() {
		s.told = append(s.told, "start")
		stage.Got(dunlin.Spawn(room, Clock{}))
	})
	room.OnRestore(func(r server.Restore) { s.told = append(s.told, fmt.Sprint("restore, crashed ", r.Crashed)) })
	room.OnJoin(func(p *server.Player) {
		s.told = append(s.told, "join "+p.Name)
		s.Must(room.SetPlayerEntity(p.ID, stage.Spawn(s, room, Walker{Secret: 7})))
	})
	room.OnAway(func(p *server.Player) { s.told = append(s.told, "away "+p.Name) })
	room.OnBack(func(p *server.Player) { s.told = append(s.told, "back "+p.Name) })
	room.OnReload(func(p *server.Player) { s.told = append(s.told, "reload "+p.Name) })
	room.OnLeave(func(p *server.Player) {
		s.told = append(s.told, fmt.Sprint("leave ", p.Name, ", ", p.LeaveReason().Reason))
	})
	room.OnTick(func(dunlin.Step) {
		for _, clock := range dunlin.Owned[Clock](room) {
			clock.Ticks++
		}
	})
	dunlin.On(room, func(from dunlin.Origin, n Note) {
		if from.Player != 0 {
			s.notes = append(s.notes, n.N)
		}
	})
}

func (s *story) wantTold(want ...string) {
	s.Helper()
	if !slices.Equal(s.told, want) {
		s.Errorf("the rules heard %q, want %q", s.told, want)
	}
}

// A player is a client that writes down what it hears.
type player struct {
	*client.Client
	notes                      []int
	spawns, destroys, restores int
}

func (s *story) join(name string, link simtest.Link) *player {
	p := watch(s.Join(name, link))
	s.Run(time.Second)
	return p
}

func watch(c *client.Client) *player {
	p := &player{Client: c}
	dunlin.On(p, func(_ dunlin.Origin, n Note) { p.notes = append(p.notes, n.N) })
	dunlin.OnSpawn(p, func(dunlin.ID, Walker) { p.spawns++ })
	dunlin.OnDestroy(p, func(dunlin.ID, Walker) { p.destroys++ })
	p.OnRestore(func() { p.restores++ })
	return p
}

func (p *player) pawn() dunlin.ID { return p.PlayerEntity(p.Player()) }

// chat has the room and a player each send the other a numbered note on every tick.
func (s *story) chat(p *player, from, to int) {
	s.Helper()
	for n := from; n < to; n++ {
		s.Must(errors.Join(dunlin.Send(p, dunlin.ToServer, Note{n}), dunlin.Send(s.Room, dunlin.ToPlayer(p.Player()), Note{n})))
		s.Step()
	}
}

func (s *story) wantNotes(p *player, count int) {
	s.Helper()
	for who, notes := range map[string][]int{"room": s.notes, "client": p.notes} {
		for i := range max(count, len(notes)) {
			if len(notes) != count || notes[i] != i {
				s.Fatalf("the %s heard %v, want each below %d once and in order", who, notes, count)
			}
		}
	}
}

func reasonOf(err error) dunlin.Reason {
	if why, ok := errors.AsType[*dunlin.Disconnect](err); ok {
		return why.Reason
	}
	return 0
}

func only[T any, R dunlin.Reader](r R) (v T) {
	for _, v = range dunlin.All[T](r) {
		break
	}
	return v
}
