// Package fuzz_test fuzzes a room and a client from behind the encryption. Each
// input spoils one run of a short, scripted game that uses every kind of message
// and field, and the seeds are that game's own traffic.
package fuzz_test

import (
	"errors"
	"strconv"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/server"
)

var game = dunlin.NewGame("fuzz",
	dunlin.Pawn((*Unit).Move, dunlin.Persistent(), dunlin.PredictNear(5)),
	dunlin.Pawn((*Bolt).Move),
	dunlin.Entity[Prop](dunlin.Every(2), dunlin.ProxyWhenFrozen(), dunlin.DetachOnDisable()),
	dunlin.Entity[Ball](dunlin.ClientSpawn(4), dunlin.Transferable(dunlin.ServerAdopts), dunlin.OutlivesParent(), dunlin.Persistent()),
	dunlin.Pawn((*Raft).Move, dunlin.ClientSpawn(2), dunlin.Transferable(dunlin.PlayerAdopts), dunlin.Persistent()),
	dunlin.Event[Count](),
	dunlin.Event[Shot](),
	dunlin.Event[Chat](dunlin.FromClients()),
	dunlin.Event[Blip](dunlin.FromClients(), dunlin.Unreliable()),
	dunlin.Question[Offer, Count](),
	dunlin.Profile[Purse](),
)

type (
	// Body is in every entity.
	Body struct {
		geom.Transform `net:"step=0.01"`
		Health         int8 `net:"min=0,max=100"`
		Secret         int  `net:"to=team"`
		Flash          dunlin.Trigger
	}
	Unit struct {
		Body
		Vel geom.Vec3 `net:"to=controller"`
	}
	Bolt struct{ Body }
	Raft struct{ Body }
	Prop struct {
		Body
		Cargo
	}
	Ball struct {
		Body
		Cargo
	}
	// Cargo has the kinds of field that Body lacks.
	Cargo struct {
		Flag   bool
		Yaw    float32   `net:"angle,step=0.01"`
		Flat   geom.Vec2 `net:"snap"`
		Friend dunlin.ID
		Items  []Item          `net:"max=2"`
		Text   string          `net:"max=1500"`
		Token  *token          `net:"max=20"`
		Stock  map[string]Item `net:"max=3,keymax=4"`
	}
	Purse struct {
		Coins map[int]uint8 `net:"max=40"`
		Cargo
	}
	Item struct {
		Name  string `net:"max=4"`
		Count [2]uint16
	}
	Input struct {
		Push geom.Vec3 `net:"step=0.1,min=-1,max=1"`
		Fire bool      `net:"latch"`
	}

	// A Count is the room's, and goes up by one each time.
	Count struct{ N int }
	Shot  struct{}
	Chat  struct{ Cargo }
	Offer struct{ Purse }
	Blip  struct{ At geom.Vec3 }
)

type token struct{ n int }

func (t token) MarshalBinary() ([]byte, error) { return []byte(strconv.Itoa(t.n)), nil }

func (t *token) UnmarshalBinary(b []byte) (err error) {
	t.n, err = strconv.Atoi(string(b))
	return err
}

func (u *Unit) Move(t dunlin.Step, in Input) {
	u.Vel = u.Vel.Add(in.Push).Scale(0.5)
	u.Pos = u.Pos.Add(u.Vel.Scale(t.DT))
	if in.Fire {
		dunlin.Emit(t, Shot{})
		dunlin.Launch(t, Bolt{u.Body})
	}
}

func (b *Bolt) Move(t dunlin.Step, _ struct{}) { b.Pos.X += 10 * t.DT }
func (r *Raft) Move(t dunlin.Step, in Input)   { r.Pos = r.Pos.Add(in.Push.Scale(t.DT)) }

func rules(room *server.Room) {
	_ = room.SetRange(50)
	_ = room.LoadScene("first")
	_ = room.Keep("stock", new(cargo()))
	room.OnJoin(func(p *server.Player) {
		id, _ := dunlin.Spawn(room, Unit{Body: Body{Health: 100, Secret: 7}})
		_ = room.SetPlayerEntity(p.ID, id)
		_ = p.SetGroups("all")
	})
	dunlin.OnSimulate(room, func(b *Bolt, t dunlin.Step) {
		if b.Pos.X > 2 {
			_ = room.Destroy(t.Self)
		}
	})
	dunlin.On(room, func(from dunlin.Origin, _ Shot) { look(from.Seen()) })
	dunlin.On(room, func(from dunlin.Origin, _ Blip) { look(from.Seen()) })
	dunlin.Answer(room, func(from dunlin.Origin, o Offer, reply func(Count, error)) {
		edit(room, dunlin.ProfileOf[Purse](room, from.Player), func(p *Purse) { *p = o.Purse })
		if !o.Flag {
			reply(Count{}, errors.New("no deal"))
			return
		}
		reply(Count{len(o.Coins)}, nil)
	})
	dunlin.CheckState(room, func(_ dunlin.PlayerID, _ dunlin.ID, _, now *Ball) error {
		if now.Health == 13 {
			return errors.New("unlucky")
		}
		now.Pos.Y = min(now.Pos.Y, 1)
		return nil
	})
}

type bodied interface{ body() Body }

func (b Body) body() Body { return b }

// bodies returns every entity of a world.
func bodies(r dunlin.Reader) map[dunlin.ID]Body {
	all := map[dunlin.ID]Body{}
	for _, add := range []func(dunlin.Reader, map[dunlin.ID]Body){collect[Unit], collect[Bolt], collect[Raft], collect[Prop], collect[Ball]} {
		add(r, all)
	}
	return all
}

func collect[T bodied](r dunlin.Reader, into map[dunlin.ID]Body) {
	for id, state := range dunlin.All[T](r) {
		into[id] = state.body()
	}
}

// look reads a world as a game would, by way of parents and neighbours.
func look(r dunlin.Reader) {
	for id := range bodies(r) {
		dunlin.WorldPose(r, id)
	}
	for range dunlin.Near[Ball](r, geom.Vec3{}, 5) { // searching is the point
	}
}
