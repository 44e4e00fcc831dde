package native

import (
	"errors"
	"math"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/guest"
	"github.com/dunlin-net/dunlin/internal/core/world"
)

// A Shape is the kind of space that a node is in.
type Shape uint8

// The shapes.
const (
	Solid Shape = iota // three dimensions
	Flat               // two
)

// A Placement moves one of the engine's nodes.
type Placement struct {
	Node     uint64
	Position [3]float32
	Rotation [4]float32 // a quaternion; for a Flat node, an angle and then zeros
	Shape    Shape
	Moved    bool // Position has changed
	Turned   bool // Rotation has changed; never for an entity that has none, so that game code may turn its node
}

// followers are the nodes that are drawn where their entities are. Moving them from here takes a
// tenth of the time that the engine's scripts would.
type followers struct {
	world  *world.World
	list   []follower
	byNode map[uint64]int // indexes into list
	batch  []Placement
}

type follower struct {
	entity world.ID
	node   uint64
	shape  Shape
	swap   bool // the game's Y is the node's Z, and the other way round
	scale  float64

	found  *world.Entity
	placed bool
	last   geom.Transform
}

func (fs *followers) attach(g *guest.Guest) {
	fs.world, fs.byNode = g.World, map[uint64]int{}
	// The next room may use the same IDs.
	g.Hooks.Transfer = append(g.Hooks.Transfer, func(string) {
		fs.list = fs.list[:0]
		clear(fs.byNode)
	})
}

// add has a node follow an entity, in place of any other, and returns its first placement.
func (fs *followers) add(f follower) ([]Placement, error) {
	f.found = fs.world.Entity(f.entity)
	switch {
	case f.found == nil:
		return nil, world.Blame(f.entity, world.ErrNoEntity)
	case f.shape > Flat || !(f.scale > 0 && f.scale <= math.MaxFloat32):
		return nil, errors.New("a node follows in two or three dimensions, at a scale above 0")
	}
	first := f.place(nil, fs.world)
	fs.remove(f.node)
	fs.byNode[f.node] = len(fs.list)
	fs.list = append(fs.list, f)
	return first, nil
}

func (fs *followers) remove(node uint64) {
	i, found := fs.byNode[node]
	if !found {
		return
	}
	last := len(fs.list) - 1
	fs.list[i] = fs.list[last]
	fs.byNode[fs.list[i].node] = i
	fs.list = fs.list[:last]
	delete(fs.byNode, node)
}

// moved returns the placements that a frame calls for, and drops those whose entities have gone.
func (fs *followers) moved() []Placement {
	fs.batch = fs.batch[:0]
	for i := len(fs.list) - 1; i >= 0; i-- {
		f := &fs.list[i]
		if f.found.Gone() {
			f.found = fs.world.Entity(f.entity) // it may be back in sight
		}
		if f.found != nil {
			fs.batch = f.place(fs.batch, fs.world)
		} else {
			fs.remove(f.node)
		}
	}
	return fs.batch
}

// place appends the follower's placement, if its entity's pose has changed.
func (f *follower) place(batch []Placement, w *world.World) []Placement {
	e, view := f.found, w.View(world.Drawn)
	if !e.Table.Binding.Posed() && view.Parent(e) == 0 {
		return batch
	}
	pose, known := view.WorldPose(e)
	if !known || f.placed && pose == f.last {
		return batch
	}
	p := Placement{Node: f.node, Shape: f.shape, Moved: !f.placed || pose.Pos != f.last.Pos, Turned: pose.Rot != f.last.Rot}
	f.placed, f.last = true, pose

	at, q := pose.Pos.Scale(f.scale), pose.Rot
	if q == (geom.Quat{}) { // no rotation to Dunlin, but an error to an engine
		q.W = 1
	}
	if f.swap { // a mirror image turns the other way
		at.Y, at.Z = at.Z, at.Y
		q.X, q.Y, q.Z = -q.X, -q.Z, -q.Y
	}
	p.Position = [3]float32{float32(at.X), float32(at.Y), float32(at.Z)}
	p.Rotation = [4]float32{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}
	if f.shape == Flat && p.Turned { // where the X axis points, seen along Z
		p.Rotation = [4]float32{float32(math.Atan2(2*(q.X*q.Y+q.W*q.Z), 1-2*(q.Y*q.Y+q.Z*q.Z)))}
	}
	return append(batch, p)
}
