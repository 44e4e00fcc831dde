package ending

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/simtest"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

var endings = map[dunlin.Reason]func(*match){
	dunlin.Kicked:  func(m *match) { m.player.Kick("bye") },
	dunlin.Stopped: func(m *match) { m.Room.Close("bye") },
}

func TestAKickOrACloseDeliversTheEventsAndStateFromBeforeIt(t *testing.T) {
	for reason, end := range endings {
		t.Run(reason.String(), func(t *testing.T) {
			onEachLink(t, func(t *testing.T, m *match) {
				moving, doomed := stage.Got(dunlin.Spawn(m.Room, Crate{})), stage.Got(dunlin.Spawn(m.Room, Crate{}))
				runner := stage.Got(dunlin.Spawn(m.Room, Runner{}))
				stage.Check(m.Room.SetPlayerEntity(m.player.ID, runner))
				for range 60 {
					stage.Edit[Crate](t, m.Room, moving).Pos.X++
					m.Step()
				}
				stage.Edit[Crate](t, m.Room, moving).Pos.X++
				stage.Edit[Runner](t, m.Room, runner).Score = 9
				stage.Check(m.Room.Destroy(doomed))
				for i := range 300 {
					stage.Got(dunlin.Spawn(m.Room, Crate{Count: i}))
				}
				sendLines(m.Room, dunlin.ToAll, 300, 200)
				want := maps.Collect(dunlin.All[Crate](m.Room))
				end(m)
				m.Step()
				if m.left != 1 {
					t.Error("the player is still there after a tick")
				}
				m.Run(4 * time.Second)

				checkEnd(t, m.client, reason, false)
				mine, _ := dunlin.Get[Runner](m.client, runner)
				if have := maps.Collect(dunlin.All[Crate](m.client)); !maps.Equal(have, want) || mine.Score != 9 {
					t.Errorf("the client has %d of %d crates, one at %v, and a score of %d", len(have), len(want), have[moving].Pos, mine.Score)
				}
				if m.heard != 300 || m.undelivered != 0 {
					t.Errorf("the client heard %d of 300 lines, and %d endings were undelivered", m.heard, m.undelivered)
				}
			})
		})
	}
}

func TestNothingFromAfterAKickReachesThePlayer(t *testing.T) {
	m := newMatch(t, steady)
	crate := stage.Got(dunlin.Spawn(m.Room, Crate{Count: 1}))
	sendLines(m.Room, dunlin.ToAll, 300, 200)
	m.player.Kick("bye")
	for range 120 {
		stage.Edit[Crate](t, m.Room, crate).Count++
		stage.Got(dunlin.Spawn(m.Room, Crate{}))
		stage.Check(dunlin.Send(m.Room, dunlin.ToAll, Line{N: 300}))
		m.Step()
	}
	if have := maps.Collect(dunlin.All[Crate](m.client)); len(have) != 1 || have[crate].Count != 1 || m.heard != 300 {
		t.Errorf("the client has %v, and heard %d of 300 lines", have, m.heard)
	}
}

func TestAKickInOnJoinDeliversItsEventsButDoesNotShowTheRoom(t *testing.T) {
	var sign dunlin.ID
	sim := simtest.New(t, game, func(r *server.Room) {
		stage.Got(dunlin.Spawn(r, Crate{}))
		sign = stage.Got(dunlin.Spawn(r, Crate{Count: 7}))
		r.OnJoin(func(p *server.Player) {
			stage.Check(dunlin.Call(r, sign, dunlin.ToPlayer(p.ID), Line{}))
			p.Kick("banned")
		})
	})
	c, heard := sim.Join("ann", links["lossy"]), 0
	countLines(c, &heard)
	sim.Run(3 * time.Second)
	checkEnd(t, c, dunlin.Kicked, false)
	if have := maps.Collect(dunlin.All[Crate](c)); heard != 1 || len(have) != 1 || have[sign].Count != 7 {
		t.Errorf("the client heard %d lines, and has %v", heard, have)
	}
}

func TestAKickReachesAPlayerWhoIsLoadingAScene(t *testing.T) {
	m := newMatch(t, steady)
	stage.Check(m.Room.LoadScene("cave"))
	stage.Got(dunlin.Spawn(m.Room, Crate{}))
	sendLines(m.Room, dunlin.ToAll, 10, 0)
	m.player.Kick("bye")
	m.Run(time.Second)
	checkEnd(t, m.client, dunlin.Kicked, false)
	if have := maps.Collect(dunlin.All[Crate](m.client)); m.heard != 10 || len(have) != 0 {
		t.Errorf("the client heard %d of 10 lines, and has %v of a scene that it had not loaded", m.heard, have)
	}
}

func TestEventsFromOnLeaveReachEveryoneWhenTheRoomCloses(t *testing.T) {
	m := newMatch(t, links["lossy"])
	m.Join("bo", steady)
	crate, sent := stage.Got(dunlin.Spawn(m.Room, Crate{})), 0
	m.Room.OnLeave(func(*server.Player) {
		stage.Check(dunlin.Call(m.Room, crate, dunlin.ToAll, Line{N: sent}))
		sent++
	})
	m.Run(time.Second)
	m.Room.Close("over")
	m.Run(3 * time.Second)
	checkEnd(t, m.client, dunlin.Stopped, false)
	if m.heard != 2 {
		t.Errorf("the first to leave heard %d of 2 lines", m.heard)
	}
}

func TestAnEndingWaitsForAPlayerWhoIsBrieflyAway(t *testing.T) {
	for reason, end := range endings {
		for name, away := range map[string]func(*match){
			"stalled": func(m *match) { m.Sleep(m.client, 5*time.Second) },
			"cut off": func(m *match) { m.SetLink(m.client, stage.Down); m.Cut(m.client) },
		} {
			t.Run(reason.String()+"/"+name, func(t *testing.T) {
				m := newMatch(t, steady)
				away(m)
				m.Run(3 * time.Second)
				sendLines(m.Room, dunlin.ToAll, 100, 200)
				end(m)
				m.Run(time.Second)
				m.SetLink(m.client, steady)
				m.Run(5 * time.Second)
				checkEnd(t, m.client, reason, false)
				if m.heard != 100 || m.undelivered != 0 {
					t.Errorf("the client heard %d of 100 lines, and %d endings were undelivered", m.heard, m.undelivered)
				}
			})
		}
	}
}

func TestBothEndsAreToldOfAnEndingThatCouldNotDeliver(t *testing.T) {
	for reason, end := range endings {
		t.Run(reason.String(), func(t *testing.T) {
			m := newMatch(t, steady)
			m.SetLink(m.client, stage.Down)
			m.Cut(m.client)
			sendLines(m.Room, dunlin.ToAll, 1, 0)
			end(m)
			m.Run(5100 * time.Millisecond)
			if m.undelivered != 1 || !m.player.LeaveReason().Undelivered {
				t.Errorf("OnUndelivered ran %d times, and the player left for %v", m.undelivered, m.player.LeaveReason())
			}
			m.SetLink(m.client, steady)
			m.Run(3 * time.Second)
			checkEnd(t, m.client, reason, true)
		})
	}
}

func TestAClosingRoomRunsTheEventsThatItHasReceived(t *testing.T) {
	m := newMatch(t, simtest.Link{})
	sendLines(m.client, dunlin.ToServer, 3000, 0)
	m.Run(700 * time.Millisecond)
	m.Room.Close("over")
	m.Run(time.Second)
	if err := m.client.Close(); err != nil || m.ran != 3000 {
		t.Errorf("the room ran %d of 3000 lines, and Close gives %v", m.ran, err)
	}
}

func TestAKickShowsWhatIsInRangeAtThatMoment(t *testing.T) {
	// What has left lingers for a quarter of a second, and with no wait no send has seen it move.
	for _, wait := range []time.Duration{0, 100 * time.Millisecond} {
		m := newMatch(t, steady)
		stage.Check(m.Room.SetRange(10))
		stage.Check(m.player.SetView(geom.Vec3{}))
		leaves, comes := stage.Got(dunlin.Spawn(m.Room, Crate{})), stage.Got(dunlin.Spawn(m.Room, Crate{}))
		stage.Edit[Crate](t, m.Room, comes).Pos.X = 50
		m.Run(time.Second)
		stage.Edit[Crate](t, m.Room, leaves).Pos.X = 50
		stage.Edit[Crate](t, m.Room, comes).Pos.X = 1
		m.Run(wait)
		m.player.Kick("bye")
		m.Run(time.Second)
		checkEnd(t, m.client, dunlin.Kicked, false)
		if crate, ok := dunlin.Get[Crate](m.client, leaves); ok {
			t.Errorf("after %v, the client is left with %+v", wait, crate)
		}
		if _, ok := dunlin.Get[Crate](m.client, comes); !ok {
			t.Errorf("after %v, the client lacks what has come into range", wait)
		}
	}
}

func TestASceneEntityThatComesWithTheEndIsShownByTheUpdateThatReportsIt(t *testing.T) {
	m := newMatch(t, steady)
	stage.Check(m.Room.LoadScene("hall"))
	m.Run(time.Second)
	m.Sleep(m.client, time.Minute)
	id := stage.Got(dunlin.Spawn(m.Room, Crate{Count: 7}, dunlin.InScene("prize")))
	m.player.Kick("bye")
	for i := 0; i < 600 && m.client.Update() == nil; i++ {
		m.Step()
	}
	if crate, _ := dunlin.Get[Crate](m.client, id); crate.Count != 7 {
		t.Errorf("the client has %+v", crate)
	}
}

func TestAnEndingIsNotHeldBackByCongestionThatHasPassed(t *testing.T) {
	m := newMatch(t, steady)
	narrow := steady
	narrow.Bandwidth = 1500
	m.SetLink(m.client, narrow)
	for range 200 {
		stage.Check(dunlin.Send(m.Room, dunlin.ToAll, Spark{strings.Repeat("x", 300)}))
		m.Step()
	}
	m.SetLink(m.client, steady)
	sendLines(m.Room, dunlin.ToAll, 400, 200)
	m.player.Kick("bye")
	m.Run(6 * time.Second)
	checkEnd(t, m.client, dunlin.Kicked, false)
	if m.heard != 400 {
		t.Errorf("it heard %d of 400 lines", m.heard)
	}
}

func TestAnEndingFillsANarrowLinkAndDoesNotChokeIt(t *testing.T) {
	narrow := steady
	narrow.Bandwidth = 8000
	m := newMatch(t, narrow)
	for range 600 {
		stage.Check(dunlin.Send(m.Room, dunlin.ToAll, Spark{strings.Repeat("x", 300)}))
		m.Step()
	}
	sendLines(m.Room, dunlin.ToAll, 80, 200) // half of what it carries in the wait
	m.player.Kick("bye")
	m.Run(6 * time.Second)
	checkEnd(t, m.client, dunlin.Kicked, false)
}

func TestAnEndingShowsAMessagesEntityUnderAParentThatIsPlacedAfterIt(t *testing.T) {
	for _, kind := range []string{"event", "answer"} {
		t.Run(kind, func(t *testing.T) {
			m := newMatch(t, steady)
			stage.Check(m.Room.LoadScene("hall"))
			id, count := stage.Got(dunlin.Spawn(m.Room, Crate{})), -1
			read := func() { count = stage.Get[Crate](t, m.client, id).Count }
			var answer func(Recounted, error)
			dunlin.Answer(m.Room, func(_ dunlin.Origin, _ Recount, reply func(Recounted, error)) { answer = reply })
			dunlin.On(m.client, func(dunlin.Origin, Line) { read() })
			if kind == "answer" {
				stage.Check(dunlin.Ask(m.client, Recount{}, func(Recounted, error) { read() }))
			}
			m.Run(time.Second)
			m.Sleep(m.client, time.Minute)
			m.SetLink(m.client, simtest.Link{Loss: 1})
			stage.Edit[Crate](t, m.Room, id).Count = 5
			if kind == "answer" {
				answer(Recounted{}, nil)
			} else {
				stage.Check(dunlin.Call(m.Room, id, dunlin.ToAll, Line{}))
			}
			m.Run(100 * time.Millisecond)
			stage.Check(m.Room.SetParent(id, stage.Got(dunlin.Spawn(m.Room, Crate{}, dunlin.InScene("shelf")))))
			m.player.Kick("bye")
			m.Run(200 * time.Millisecond)
			m.SetLink(m.client, steady)
			m.Run(time.Second)
			for i := 0; i < 600 && m.client.Update() == nil; i++ {
				m.Step()
			}
			if count != 5 {
				t.Errorf("it found the count %d, want 5", count)
			}
		})
	}
}
