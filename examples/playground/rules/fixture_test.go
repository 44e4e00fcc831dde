package rules_test

import (
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/examples/playground/game"
	"github.com/dunlin-net/dunlin/examples/playground/rules"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/motor"
	"github.com/dunlin-net/dunlin/simtest"
)

var poor = simtest.Link{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}

func v(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// A match is a room of the playground, in virtual time.
type match struct {
	testing.TB
	*simtest.Sim
}

func newMatch(t *testing.T, bots int) match {
	m := match{t, simtest.New(t, game.Game, rules.WithBots(bots))}
	m.Room.OnWarning(func(err error) { t.Errorf("the server warns: %v", err) })
	return m
}

func (m match) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m match) until(what string, done func() bool) {
	m.Helper()
	for start := m.Now(); !done(); m.Step() {
		if m.Now()-start > 30*time.Second {
			m.Fatalf("waited 30 s for %s", what)
		}
	}
}

// A player is a client on a poor link.
type player struct {
	*client.Client
	m        match
	refusals []string
}

func (m match) join(name string, settings game.Settings) *player {
	p := &player{Client: m.Join(name, poor), m: m}
	p.OnRefusal(func(_ dunlin.ID, reason error) { p.refusals = append(p.refusals, reason.Error()) })
	m.Run(2 * time.Second)
	p.set(settings)
	return p
}

func (p *player) set(settings game.Settings) {
	p.m.must(dunlin.Send(p, dunlin.ToServer, settings))
	p.m.Run(2 * time.Second)
}

func (p *player) id() dunlin.ID { return p.PlayerEntity(p.Player()) }

func (p *player) body() motor.Body {
	body, _ := dunlin.Get[motor.Body](p, p.id())
	return body
}

func (p *player) press(keys game.Keys) {
	p.m.Helper()
	p.m.must(dunlin.SetInput(p, p.id(), keys))
}

// goTo steers to each place in turn, and stops there with its feet at that height.
func (p *player) goTo(places ...geom.Vec3) {
	p.m.Helper()
	for _, goal := range places {
		for start := p.m.Now(); ; p.m.Step() {
			body := p.body()
			way := goal.Sub(body.Pos).Add(v(0, body.Size.Y/2, 0))
			if way.Len() < 0.3 && body.Vel.Len() < 1 {
				break
			}
			if p.m.Now()-start > 15*time.Second {
				p.m.Fatalf("on the way to %v, it is stuck at %v", goal, body.Pos)
			}
			dir := way.Scale(2).Sub(body.Vel.Scale(0.5))
			dir.Y = 0
			p.press(game.Keys{Dir: dir.Scale(1 / max(dir.Len(), 1))})
		}
	}
	p.press(game.Keys{})
}

// teleport has the server put the player's body somewhere.
func (p *player) teleport(to geom.Vec3) {
	body, err := dunlin.Edit[motor.Body](p.m.Room, p.id())
	p.m.must(err)
	body.Pos = to
	p.m.Run(2 * time.Second)
}

func (p *player) use(sceneID string) {
	p.m.must(dunlin.Call(p, p.SceneEntity(sceneID), dunlin.ToServer, game.Use{}))
	p.m.Run(2 * time.Second)
}

// score returns the player's score, as they see it.
func (p *player) score() int {
	for _, profile := range dunlin.All[game.Profile](p) {
		if profile.Player == p.Player() {
			return profile.Score
		}
	}
	return -1
}

func count[T any](r dunlin.Reader) (n int) {
	for range dunlin.All[T](r) {
		n++
	}
	return n
}
