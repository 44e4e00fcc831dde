package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/cli/replay"
	declared "github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/record/recording"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/simtest"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

// A Crate has a field of every kind.
type Crate struct {
	Pos    geom.Vec3 `net:"step=0.01"`
	Rot    geom.Quat `net:"step=0.001"`
	Exact  geom.Quat
	Weight float32
	Count  int8
	Serial uint64
	Open   bool
	Label  string    `net:"max=80"`
	Data   []byte    `net:"max=8"`
	Packed time.Time `net:"max=32"`
	Knock  dunlin.Trigger
	Corner [2]geom.Vec2 `net:"step=0.5"`
	Items  []Item       `net:"max=3"`
	Lid    *Item
	Code   int `net:"to=owner"`
}

type Item struct {
	Name string `net:"max=8"`
	Uses uint16
}

type Runner struct {
	Pos geom.Vec2 `net:"step=0.01"`
}

type Keys struct {
	Dir geom.Vec2 `net:"step=1,min=-1,max=1"`
}

// A Cursor belongs to a client.
type Cursor struct {
	Pos geom.Vec2 `net:"step=0.01"`
}

type Say struct {
	Text string `net:"max=80"`
}

var game = dunlin.NewGame("yard",
	dunlin.Entity[Crate](),
	dunlin.Pawn(func(r *Runner, step dunlin.Step, k Keys) { r.Pos = r.Pos.Add(k.Dir.Scale(3 * step.DT)) }, dunlin.Persistent()),
	dunlin.Entity[Cursor](dunlin.ClientSpawn(1)),
	dunlin.Event[Say](dunlin.FromClients()),
)

// awkward is text that would break out of a line, a string, a page or a terminal.
const awkward = "\"}\n{</script>,\x1b[2J\\\u2028é"

var lossy = simtest.Link{RTT: 80 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05}

func inner(w *dunlin.World) *world.World { return world.Unwrap(w) }

// A match is a room in which all that can happen does, at random.
type match struct {
	*stage.Stage
	path    string
	rand    *rand.Rand
	clients []*client.Client
	truth   map[dunlin.Tick]picture // at each send
	said    []string                // to all
}

func newMatch(t testing.TB, seed uint64) *match {
	m := &match{rand: rand.New(rand.NewPCG(seed, 0)), truth: map[dunlin.Tick]picture{}}
	m.Stage = stage.New(t, game, func(room *server.Room) {
		m.path = stage.Got(room.Record(t.TempDir()))
		room.OnJoin(func(p *server.Player) { _ = room.SetPlayerEntity(p.ID, stage.Got(dunlin.Spawn(room, Runner{}))) })
		room.OnLeave(func(p *server.Player) { _ = room.Destroy(room.PlayerEntity(p.ID)) })
		room.OnTick(func(dunlin.Step) {
			for range 3 {
				m.meddle(room)
			}
		})
		dunlin.On(room, func(_ dunlin.Origin, s Say) { m.said = append(m.said, s.Text) })
		dunlin.OnSimulate(room, func(c *Crate, step dunlin.Step) { c.Pos.X += float64(c.Count) * step.DT })
	}, simtest.Seed(seed), simtest.StartAt(1000))
	return m
}

// meddle does one thing to the room. Many cannot be done to the crate that it picks, and fail.
func (m *match) meddle(room *server.Room) {
	r, ids := m.rand, []dunlin.ID{0}
	for id := range dunlin.All[Crate](room) {
		ids = append(ids, id)
	}
	id, other := ids[r.IntN(len(ids))], ids[r.IntN(len(ids))]
	switch n := r.IntN(400); {
	case n < 30:
		_, _ = dunlin.Spawn(room, m.crate())
	case n < 34:
		_, _ = dunlin.Spawn(room, m.crate(), dunlin.InScene(fmt.Sprint("crate", r.IntN(20))))
	case n < 54:
		_ = room.Destroy(id)
	case n < 64:
		_ = room.SetParent(id, other)
	case n < 68:
		_ = room.Detach(id)
	case n < 84:
		_ = room.Attach(id)
	case n < 90:
		_ = room.Freeze(id)
	case n < 100:
		_ = room.Thaw(id)
	case n < 104:
		_ = room.Teleport(id)
	case n < 110:
		_ = room.AssignControl(id, dunlin.PlayerID(r.IntN(6)))
	case n < 116:
		_ = dunlin.Send(room, dunlin.ToAll, Say{fmt.Sprint(awkward, room.Tick())})
	case n < 118:
		_ = dunlin.Send(room, dunlin.ToGroup("red"), Say{"a secret"})
	case n < 119 && r.IntN(3) == 0:
		_ = room.LoadScene(fmt.Sprint("yard", r.IntN(2)))
	case n < 200 && id != 0 && inner(room.World).IsAwake(inner(room.World).Entity(id)):
		c := stage.Got(dunlin.Edit[Crate](room, id))
		knock := c.Knock
		*c = m.crate()
		c.Knock = knock
		c.Knock.Fire()
	}
}

func (m *match) crate() Crate {
	r := m.rand
	turn := geom.AxisAngle(geom.Vec3{X: r.Float64(), Y: 1}, r.Float64())
	c := Crate{
		Pos: geom.Vec3{Y: r.NormFloat64(), Z: 100 * r.NormFloat64()}, Rot: turn, Exact: turn, Weight: r.Float32(), Count: int8(r.IntN(5) - 2),
		Serial: r.Uint64(), Open: r.IntN(2) == 0, Label: awkward[:r.IntN(14)], Data: []byte("\x00\xff\x01")[:r.IntN(4)],
		Packed: time.Unix(r.Int64N(1e9), 0).UTC(), Corner: [2]geom.Vec2{{X: r.NormFloat64()}, {Y: 4}}, Code: r.IntN(1000),
	}
	for range r.IntN(4) {
		c.Items = append(c.Items, Item{"rope", uint16(r.IntN(9))})
	}
	if c.Open {
		c.Lid = &Item{"tin", 1}
	}
	return c
}

// play runs some seconds, in which clients come, steer, point and go.
func (m *match) play(seconds float64) {
	for range int(60 * seconds) {
		switch r := m.rand; {
		case len(m.clients) < 3 && r.IntN(10) == 0:
			m.clients = append(m.clients, m.Join(awkward, lossy))
		case len(m.clients) > 1 && r.IntN(200) == 0:
			m.Room.Player(m.clients[0].Player()).Kick("enough")
			m.clients = m.clients[1:]
		}
		for _, c := range m.clients {
			_ = dunlin.SetInput(c, c.PlayerEntity(c.Player()), Keys{geom.Vec2{X: float64(m.Room.Tick()/20%3) - 1, Y: 1}})
			owns := false
			for _, cursor := range dunlin.Owned[Cursor](c) {
				cursor.Pos.X, owns = cursor.Pos.X+0.1, true
			}
			if !owns {
				_, _ = dunlin.Spawn(c, Cursor{})
			}
		}
		m.Step()
		if m.Room.Tick()%2 == 0 {
			m.truth[m.Room.Tick()] = pictureOf(m.Room.World, schema.Owner)
		}
	}
}

// file ends the recording, and opens it.
func (m *match) file() *recording.File {
	m.Room.StopRecording()
	return stage.Got(open(stage.Got(os.ReadFile(m.path))))
}

func open(data []byte) (*recording.File, error) {
	return recording.Open(bytes.NewReader(data), int64(len(data)))
}

// A picture is a room as a peer has it, to each field's step.
type picture map[string]string

// pictureOf leaves out spectators, and the counts of teleports and firings, which a seek moves.
func pictureOf(public *dunlin.World, to schema.Audience) picture {
	w := inner(public)
	p := picture{"scene": w.Scene.Name}
	for _, t := range w.Tables {
		for c := t.Entities.Cursor(); c.Next(); {
			if c.Fate != replicate.Present || c.ID > 1<<51 || c.Drawn.State == nil {
				continue
			}
			row := t.Shape.Stepped.NewRow()
			t.Binding.Load(row, t.Clone(c.Drawn.State), false)
			for _, g := range t.Shape.Stepped.Groups {
				if g.To > to || g.Field != nil && g.Field.Kind == schema.Trigger {
					row.Nums[g.Lane] = 0
				}
			}
			p[fmt.Sprint(t.Name, " ", c.ID)] = fmt.Sprintf("%v %q owner %d controller %d parent %d flags %b in scene as %q",
				row.Nums, row.Texts, c.Owner, c.Controller, c.Drawn.Parent, c.Flags&^world.Predicted, w.Scene.Key(c.ID))
		}
	}
	return p
}

func (want picture) check(t *testing.T, when string, got picture) {
	t.Helper()
	if want["scene"] == "" {
		got["scene"] = "" // one cannot be unloaded
	}
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if got[key] != want[key] {
			t.Fatalf("%s, %s is\n%s\nand was\n%s", when, key, got[key], want[key])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%s there are %v, and there were %v", when, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

// A cinema is a replay in virtual time.
type cinema struct {
	*stage.Stage
	*replay.Deck
	room *replay.Room
	game *declared.Game
}

func newCinema(t testing.TB, f *recording.File, failed func(error)) *cinema {
	c := &cinema{Deck: replay.NewDeck("test", f), game: stage.Got(replay.Game(f))}
	c.Stage = stage.New(t, world.Wrap[dunlin.Game](c.game), func(room *server.Room) {
		c.room = c.Play(stage.HostOf(room), failed)
	}, simtest.Rates(f.Schema.TickRate, f.Schema.SendRate), simtest.Budget(1e6))
	return c
}

func show(t testing.TB, f *recording.File) *cinema {
	return newCinema(t, f, func(err error) { t.Error(err) })
}

func (c *cinema) spectator() *client.Client { return c.spectatorOf(game) }

// spectatorOf joins with a game's own client, where a simulation's would have the room's stand-in.
func (c *cinema) spectatorOf(game *dunlin.Game) *client.Client {
	c.room.Cue()
	standIn := *c.game
	*c.game = *world.Unwrap(game)
	defer func() { *c.game = standIn }()
	return c.Join("spectator", lossy)
}

// snapshots reads a file to its end.
func snapshots(f *recording.File) (numbers []uint64, err error) {
	for c := f.Cursor(); ; {
		frame, err := c.Next()
		if errors.Is(err, io.EOF) {
			return numbers, nil
		} else if err != nil {
			return numbers, err
		}
		numbers = append(numbers, frame.Number)
	}
}
