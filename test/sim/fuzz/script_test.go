package fuzz_test

import (
	"strings"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
)

// scriptTicks is how long the script is.
const scriptTicks = 64

func cargo() Cargo {
	items := []Item{{"é", [2]uint16{1, 2}}}
	return Cargo{Flag: true, Yaw: 1, Flat: geom.Vec2{X: 0.1}, Items: items, Text: "hi", Token: &token{5}, Stock: map[string]Item{"a": items[0], "": {}}}
}

func purse() Purse { return Purse{map[int]uint8{-1: 2, 300: 4}, cargo()} }

var heavy = Cargo{Text: strings.Repeat("x", 1300)} // too big for a packet

// props are the entities that the script refers to.
type props struct{ prop, child, loose, ball, raft, otherRaft dunlin.ID }

// act does what the script says for a tick. Once the run is spoiled, any of it
// may be refused.
func (m *match) act(tick int) {
	room, p, w := m.Room, &m.props, m.subject
	for _, peer := range []dunlin.Peer{room, w} {
		for _, b := range dunlin.Owned[Ball](peer) {
			b.Pos.X, b.Rot = b.Pos.X+0.1, geom.AxisAngle(geom.Vec3{Y: 1}, float64(tick)/9)
		}
	}
	in := Input{Push: geom.Vec3{X: float64(tick%7) / 7, Z: 1}, Fire: tick%16 == 0 && tick < 48}
	for _, c := range []*player{w, m.bystander} {
		for _, id := range []dunlin.ID{c.PlayerEntity(c.Player()), p.raft, p.otherRaft} {
			_ = dunlin.SetInput(c, id, in)
		}
	}
	if tick%8 == 7 {
		m.counted++
		_ = dunlin.Send(room, dunlin.ToAll, Count{m.counted})
		_ = dunlin.Send(w, dunlin.ToAll, Blip{in.Push})
	}
	switch tick {
	case 1:
		p.prop, _ = dunlin.Spawn(room, Prop{Cargo: cargo()}, dunlin.InScene("door"))
		p.child, _ = dunlin.Spawn(room, Prop{}, dunlin.ChildOf(p.prop))
		p.loose, _ = dunlin.Spawn(room, Ball{Cargo: cargo()})
	case 12:
		p.ball, _ = dunlin.Spawn(w, Ball{Cargo: cargo()})
		p.raft, _ = dunlin.Spawn(w, Raft{}, dunlin.ChildOf(p.ball))
		p.otherRaft, _ = dunlin.Spawn(m.bystander, Raft{})
	case 14:
		m.fillPurse(m.bystander)
		_, _ = dunlin.After(room, time.Minute, Chat{cargo()})
		_ = dunlin.Ask(w, Offer{purse()}, func(Count, error) {})
		_ = dunlin.Ask(w, Offer{}, func(Count, error) {})
		_ = dunlin.AskPlayer(room, w.Player(), Offer{purse()}, func(Count, error) {})
		_ = dunlin.Send(w, dunlin.ToTeam(1), Chat{})
	case 18:
		_ = dunlin.Call(w, p.ball, dunlin.ToGroup("all"), Chat{cargo()})
		_ = w.AssignControl(p.raft, m.bystander.Player())
		_ = m.bystander.AssignControl(p.otherRaft, w.Player())
	case 22:
		_ = w.RequestOwnership(p.loose)
		_ = dunlin.Call(room, p.prop, dunlin.ToAll, Chat{cargo()})
	case 26:
		edit(room, p.prop, func(c *Cargo) { *c = heavy })
		edit(w, p.ball, func(c *Cargo) { *c = heavy })
	case 32:
		_, _ = dunlin.Spawn(w, Ball{Body: Body{Health: 13}})
		edit(w, p.loose, func(b *Body) { b.Health = 13 })
		edit(room, p.prop, func(b *Body) { b.Flash.Fire() })
	case 36:
		_, _, _ = w.Teleport(p.ball), w.SetParent(p.raft, 0), room.Freeze(p.child)
		edit(room, w.PlayerEntity(w.Player()), func(b *Body) { b.Pos.Y++ }) // a correction
	case 42:
		_, _ = room.Disable(p.child), room.SetOwner(p.loose, m.bystander.Player())
		_ = dunlin.Send(w, dunlin.ToPlayer(m.bystander.Player()), Chat{})
	case 48:
		_, _ = w.Destroy(p.ball), room.Destroy(p.prop)
	case 54:
		_ = room.LoadScene("second")
	}
}

func (m *match) fillPurse(of *player) {
	edit(m.Room, dunlin.ProfileOf[Purse](m.Room, of.Player()), func(p *Purse) { *p = purse() })
}

func edit[T any](p dunlin.Peer, id dunlin.ID, change func(*T)) {
	if state, err := dunlin.Edit[T](p, id); err == nil {
		change(state)
	}
}
