package outlive_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/simtest"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

func (s *story) reload(p *player, takes time.Duration) *player {
	return watch(s.Reload(p.Client, takes))
}

func TestAReloadedPageIsTheSamePlayerWithAllThatTheyHad(t *testing.T) {
	for seed := range uint64(8) {
		s := newStory(t, simtest.Seed(seed))
		p, other := s.join("ada", lossy), s.join("bo", lossy)
		player, pawn, rock := p.Player(), p.pawn(), stage.Spawn(s, p, Rock{Weight: 1})
		s.Must(s.Room.SetGroups(pawn, "red", "blue"), s.Player(other.Client).SetGroups("red"))
		s.chat(p, 0, 60)
		s.Settle()

		// What a page does last arrives, unless the link loses it.
		s.SetLink(p.Client, stage.Clean)
		stage.Edit[Rock](s, p, rock).Weight = 2
		s.Must(dunlin.Send(p, dunlin.ToServer, Note{60}), dunlin.Send(s.Room, dunlin.ToPlayer(player), Note{60}))
		next := s.reload(p, time.Second/2)
		s.SetLink(next.Client, lossy)
		var found dunlin.ID
		dunlin.OnSpawn(next, func(id dunlin.ID, _ Rock) {
			if found == 0 && next.IsOwner(id) {
				found = id
			}
		})
		s.Settle()
		stage.Equal(t, "the last page's end", reasonOf(p.Update()), dunlin.Closed)
		stage.Equal(t, "its player", next.Player(), player)
		stage.Equal(t, "its pawn", next.pawn(), pawn)
		stage.Equal(t, "the rock that it owns as that comes", found, rock)
		stage.Equal(t, "its rock", stage.Get[Rock](s, next, rock).Weight, 2)
		stage.Equal(t, "its group sets", stage.GuestOf(next.Client).World.GroupSets, stage.GuestOf(p.Client).World.GroupSets)
		stage.Equal(t, "the earlier events that it heard", next.notes, nil)

		stage.Edit[Rock](s, next, rock).Weight = 3
		second := stage.Spawn(s, next, Rock{Weight: 4})
		s.Must(dunlin.SetInput(next, pawn, Push{true}))
		next.notes = slices.Concat(p.notes, []int{60})
		s.chat(next, 61, 120)
		s.Settle()
		s.wantNotes(next, 120)
		s.wantTold("start", "join ada", "join bo", "reload ada")
		stage.Equal(t, "the rocks that another sees", stage.Get[Rock](s, other, rock).Weight+stage.Get[Rock](s, other, second).Weight, 7)
		if steps := stage.Get[Walker](s, s.Room, pawn).Steps; steps < 150 || other.destroys > 0 {
			t.Errorf("its pawn took %d steps, and another saw %d pawns go", steps, other.destroys)
		}
	}
}

func TestASpawnThatAPageNeverDeliveredCostsTheNextNothing(t *testing.T) {
	s := newStory(t)
	p := s.join("ada", stage.Clean)
	s.Cut(p.Client)
	stage.Spawn(s, p, Rock{Name: "lost"})
	next := s.reload(p, 0) // it has to wait until the room is sure that the last page has gone
	s.Run(3 * time.Second)
	stage.Spawn(s, next, Rock{Name: "kept"})
	s.Settle()
	stage.Equal(t, "the room's rocks", stage.Count[Rock](s.Room), 1)
	stage.Equal(t, "its rock", only[Rock](s.Room).Name, "kept")
}

func TestAPlayerWhosePageDoesNotComeBackInTimeHasLeft(t *testing.T) {
	for _, grace := range []time.Duration{-1, 3 * time.Second, time.Minute} {
		s := newStory(t, simtest.Grace(grace))
		next := s.reload(s.join("ada", stage.Clean), 12*time.Second)
		ticks := s.Within(11*time.Second, "the player leaves", func() bool { return slices.Contains(s.told, "leave ada, closed") })
		stage.Near(t, "the seconds that they stayed", float64(ticks)/60, min(max(grace.Seconds(), 0), 10), 0.2)
		s.Run(13 * time.Second)
		stage.Equal(t, "the next page's end", reasonOf(next.Update()), dunlin.Closed)
	}
}

func TestAnEndingDoesNotWaitForAPageThatHasGone(t *testing.T) {
	for reason, end := range map[dunlin.Reason]func(*server.Room){
		dunlin.Kicked:  func(room *server.Room) { room.Player(1).Kick("out") },
		dunlin.Stopped: func(room *server.Room) { room.Close("over") },
	} {
		s := newStory(t)
		warnings := stage.Warnings(s.Room.World)
		next := s.reload(s.join("ada", stage.Clean), time.Second)
		s.Run(time.Second / 2)
		s.Must(dunlin.Send(s.Room, dunlin.ToAll, Note{}))
		end(s.Room)
		s.Steps(3, func(int) {})
		stage.Equal(t, "the room waits", stage.HostOf(s.Room).Players.Draining(), false)
		s.Settle()
		stage.Equal(t, "the next page's end", reasonOf(next.Update()), reason)
		stage.Equal(t, "the warnings", *warnings, nil)
	}
}

func TestEventsGoOnWhenTheRoomMovesOrCrashesAroundAReload(t *testing.T) {
	for name, upset := range map[string]func(*simtest.Sim){"move": (*simtest.Sim).Move, "crash": (*simtest.Sim).Crash} {
		for when, wait := range map[string]time.Duration{"between the pages": time.Second / 4, "after": 2 * time.Second} {
			t.Run(name+" "+when, func(t *testing.T) {
				s := newStory(t)
				p := s.join("ada", stage.Clean)
				rock := stage.Spawn(s, p, Rock{})
				s.chat(p, 0, 30)
				s.Settle()
				s.Checkpoint()
				next := s.reload(p, time.Second/2)
				s.Run(wait)
				upset(s.Sim)
				s.Run(4 * time.Second)

				next.notes = p.notes
				stage.Edit[Rock](s, next, rock).Weight = 1
				stage.Spawn(s, next, Rock{})
				s.chat(next, 30, 60)
				s.Settle()
				s.wantNotes(next, 60)
				stage.Equal(t, "its pawn", next.pawn(), p.pawn())
				stage.Equal(t, "its rock", stage.Get[Rock](s, s.Room, rock).Weight, 1)
				stage.Equal(t, "the rocks", stage.Count[Rock](s.Room), 2)
			})
		}
	}
}

func TestAReloadedPageLoadsTheSceneAndIsReadyOnlyOnce(t *testing.T) {
	readies := 0
	s := stage.New(t, game, func(room *server.Room) { room.OnReady(func(*server.Player) { readies++ }) })
	s.Must(s.Room.LoadScene("cave"))
	stage.Spawn(s, s.Room, Clock{})
	c := s.Join("ada", stage.Clean)
	var loaded func()
	load := func() {
		loaded = nil
		c.OnScene(func(_ string, ready func()) { loaded = ready })
		s.Settle()
		stage.Equal(t, "what it sees as it loads", stage.Count[Clock](c), 0)
	}
	load()
	for range 2 { // the first page never was ready, and the second is
		c = s.Reload(c, 0)
		load()
		c = s.Reload(c, 0)
		load()
		s.Move()
		s.Settle()
		loaded()
		s.Settle()
		stage.Equal(t, "what it sees", stage.Count[Clock](c), 1)
		stage.Equal(t, "the calls of OnReady", readies, 1)
	}
	c = s.Reload(c, 0)
	load()
	s.Must(s.Room.LoadScene("hill"))
	s.Settle()
	loaded()
	s.Settle()
	stage.Equal(t, "the calls of OnReady, after another scene", readies, 2)
}

func TestNoQuestionCrossesAReload(t *testing.T) {
	type (
		Ask   struct{}
		Reply struct{ N int }
	)
	s := stage.New(t, dunlin.NewGame("asking", dunlin.Question[Ask, Reply]()), nil)
	var replies []func(Reply, error)
	c := s.Enter("ada", stage.Clean)
	dunlin.Answer(s.Room, func(_ dunlin.Origin, _ Ask, reply func(Reply, error)) { replies = append(replies, reply) })
	dunlin.Answer(c, func(dunlin.Origin, Ask, func(Reply, error)) {})
	var roomHeard error
	s.Must(dunlin.Ask(c, Ask{}, func(Reply, error) {}), dunlin.AskPlayer(s.Room, c.Player(), Ask{}, func(_ Reply, err error) { roomHeard = err }))
	s.Run(time.Second / 2)

	c = s.Reload(c, 0)
	s.Run(time.Second / 2)
	stage.Equal(t, "the room's question has no known outcome", errors.Is(roomHeard, dunlin.ErrOutcomeUnknown), true)
	var heard []Reply
	s.Must(dunlin.Ask(c, Ask{}, func(r Reply, _ error) { heard = append(heard, r) }))
	s.Run(time.Second / 2)
	for i, reply := range replies {
		reply(Reply{i}, nil)
	}
	s.Settle()
	stage.Equal(t, "the new page's answers", heard, []Reply{{1}})
}

func TestAReloadedPageFollowsATransfer(t *testing.T) {
	s := stage.New(t, game, func(room *server.Room) {
		room.OnJoin(func(p *server.Player) { stage.Check(dunlin.Send(room, dunlin.ToPlayer(p.ID), Note{len(room.Name())})) })
	})
	c := s.Enter("ada", stage.Clean)
	s.Must(s.Room.Transfer("den", c.Player()))
	c = s.Reload(c, time.Second)
	heard := stage.Heard[Note](c)
	s.Settle()
	s.Must(c.Update())
	stage.Equal(t, "its room", c.Room(), "den")
	stage.Equal(t, "the greetings that it heard", *heard, []Note{{len("den")}})
}

func TestADuplicateOfATabCannotTakeAPlayerWhoIsPlaying(t *testing.T) {
	s := newStory(t)
	p := s.join("ada", stage.Clean)
	next, duplicate := s.reload(p, 0), s.reload(p, time.Second)
	s.Settle()
	s.chat(next, 0, 60)
	s.Settle()
	s.wantNotes(next, 60)
	s.wantTold("start", "join ada", "reload ada")
	stage.Equal(t, "the duplicate's player", duplicate.Player(), 0)
}
