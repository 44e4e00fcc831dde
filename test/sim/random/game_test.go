// Package random_test plays seeded random games through random faults, deploys and
// endings. It then heals the links, and demands that nothing was lost, and that every
// client agrees with the room.
package random_test

import (
	"errors"
	"strconv"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
)

// common is what both builds declare.
var common = dunlin.Parts(
	dunlin.Pawn((*Unit).Move),
	dunlin.Pawn((*Bolt).Move),
	dunlin.Pawn((*Cart).Move, dunlin.Unpredicted(), dunlin.Persistent(), dunlin.OutlivesParent()),
	dunlin.Entity[Prop](dunlin.ProxyWhenFrozen(), dunlin.DetachOnDisable()),
	dunlin.Entity[Slow](dunlin.Every(4), dunlin.AutoFreeze(30), dunlin.OutlivesParent(), dunlin.Priority(0.2)),
	dunlin.Entity[Sign](dunlin.AlwaysRelevant(), dunlin.AlwaysReplicate(), dunlin.ProxyWhenFrozen()),
	ownable,
	arena,
	questions,
	dunlin.Entity[Receipt](),
	dunlin.Entity[Diary](dunlin.ClientSpawn(4), dunlin.Persistent()),
	dunlin.Pawn((*Button).Move, dunlin.Persistent()),
	dunlin.Pawn((*Buzzer).Move, dunlin.Persistent(), dunlin.PredictNear(sharedReach)),
	dunlin.Event[Knock](dunlin.FromClients()),
	dunlin.Event[Shot](),
	dunlin.Event[Note](dunlin.FromClients()),
	dunlin.Event[Blip](dunlin.FromClients(), dunlin.Unreliable()),
)

// Core is in every entity. Its fields change together, so a peer can tell a
// state that the owner never had.
type Core struct {
	geom.Transform `net:"step=0.01"`
	Version        int
	Echo           string `net:"max=20"` // Version in words
	Secret         int    `net:"to=team"`
	Private        int    `net:"to=controller"`
	Hidden         int    `net:"to=owner"`
	Flash          dunlin.Trigger
	Extra
}

// Extra has the kinds of field that Core lacks.
type Extra struct {
	Flag   bool
	Mood   mood
	Yaw    float32   `net:"angle,step=0.01"`
	Flat   geom.Vec2 `net:"snap"`
	Tint   geom.Color
	Paint  geom.Color32
	Matrix geom.Mat4 `net:"snap"`
	GUID   [16]byte
	Friend dunlin.ID
	Kind   dunlin.TypeID
	Items  []Item          `net:"max=40"` // enough that its rows are packed
	Stock  map[string]Item `net:"max=4"`
	Blob   []byte          `net:"max=4000"`
	Token  *token          `net:"max=20"`
}

type mood uint8

type Item struct {
	Name  string `net:"max=8"`
	Count int16
}

type token struct{ n int }

func (t token) MarshalBinary() ([]byte, error) { return []byte(strconv.Itoa(t.n)), nil }

func (t *token) UnmarshalBinary(b []byte) (err error) {
	t.n, err = strconv.Atoi(string(b))
	return err
}

func (c *Core) bump() {
	c.Version++
	c.Echo, c.Secret, c.Private, c.Hidden = strconv.Itoa(c.Version), c.Version, c.Version, c.Version
	c.restock()
}

// restock removes one entry, and adds or changes another.
func (c *Core) restock() {
	if c.Stock == nil {
		c.Stock = map[string]Item{}
	}
	delete(c.Stock, strconv.Itoa(c.Version/3%4))
	c.Stock[strconv.Itoa(c.Version%4)] = Item{c.Echo, int16(c.Version)}
}

func (c *Core) whole(owned bool) error {
	switch {
	case c.Version == 0 || c.Echo != strconv.Itoa(c.Version):
		return errors.New("it has a default, or fields from different ticks")
	case c.Stock[strconv.Itoa(c.Version%4)].Name != c.Echo:
		return errors.New("it has a map from another tick")
	case c.Secret != 0 && c.Secret != c.Version, c.Private != 0 && c.Private != c.Version:
		return errors.New("it has restricted fields from another tick")
	case c.Hidden != 0 && !owned:
		return errors.New("it has a field that is only the owner's")
	}
	return nil
}

type (
	Unit struct {
		Core
		Vel   geom.Vec3     `net:"to=controller"`
		Shots map[uint8]int `net:"max=24,to=controller"` // by their tick, so that a prediction adds and removes keys
	}
	Bolt struct {
		Core
		Fuel int
	}
	Cart struct{ Core }
	Prop struct{ Core }
	Slow struct{ Core }
	Sign struct{ Core }
)

type Input struct {
	Push   geom.Vec3 `net:"step=0.1,min=-1,max=1"`
	Fire   bool      `net:"latch"`
	Launch bool      `net:"latch"`
}

func (u *Unit) Move(t dunlin.Step, in Input) {
	u.Vel = u.Vel.Add(in.Push.Scale(60 * t.DT)).Scale(0.8)
	u.Pos = u.Pos.Add(u.Vel.Scale(t.DT))
	if in.Fire {
		if u.Shots == nil {
			u.Shots = map[uint8]int{}
		}
		delete(u.Shots, uint8(t.Tick/4%4))
		u.Shots[uint8(t.Tick%4)]++
		dunlin.Emit(t, Shot{})
	}
	if in.Launch {
		bolt := Bolt{Fuel: 30}
		bolt.bump()
		bolt.Pos, bolt.Hidden, bolt.Friend = u.Pos, 0, t.Self
		dunlin.Launch(t, bolt)
	}
}

func (b *Bolt) Move(t dunlin.Step, _ struct{}) {
	if b.Fuel > 0 {
		b.Fuel--
		b.Pos.X += 10 * t.DT
	}
}

func (c *Cart) Move(t dunlin.Step, in Input) { c.Pos = c.Pos.Add(in.Push.Scale(3 * t.DT)) }

type (
	Shot struct{}
	Blip struct{ Version int }
	// A Note counts up for each sender. One about an entity has its version.
	Note struct {
		Number  int
		Version int
		Filler  []byte `net:"max=20000"`
	}
)
