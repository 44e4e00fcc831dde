package world

import (
	"math"

	"github.com/dunlin-net/dunlin/geom"
)

// A grid sorts entities into cubes of one size. Those that may move are linked
// together, so that moving allocates nothing. Frozen ones are packed with their
// positions, so that a search passes thousands without visiting them.
type grid struct {
	size    float64
	version Version
	cells   map[[3]int32]*Entity // the first in each
	frozen  map[[3]int32][]packed
}

// A packed is a frozen entity, with its position.
type packed struct {
	at     geom.Vec3
	entity *Entity
}

// A cell is an entity's place in one grid.
type cell struct {
	key        [3]int32
	packed     int32 // its place among the frozen, from 1
	prev, next *Entity
	listed     bool
}

func newGrid(size float64, v Version) *grid {
	return &grid{size, v, map[[3]int32]*Entity{}, map[[3]int32][]packed{}}
}

func (g *grid) key(p geom.Vec3) (key [3]int32) {
	for i, v := range [...]float64{p.X, p.Y, p.Z} {
		switch n := math.Floor(v / g.size); {
		case math.Abs(n) <= 1<<30:
			key[i] = int32(n)
		case !math.IsNaN(n):
			key[i] = int32(math.Copysign(1<<30, n))
		}
	}
	return key
}

// put places e in the grid, whose index is i.
func (g *grid) put(e *Entity, i int, at geom.Vec3) {
	key, c, frozen := g.key(at), &e.filed.cells[i], e.Flags&Frozen != 0 && e.Parent == 0
	if c.listed && c.key == key && !frozen {
		return
	}
	g.remove(e, i)
	if frozen {
		g.frozen[key] = append(g.frozen[key], packed{at, e})
		*c = cell{key: key, packed: int32(len(g.frozen[key]))}
		return
	}
	first := g.cells[key]
	if first != nil {
		first.filed.cells[i].prev = e
	}
	*c, g.cells[key] = cell{key: key, next: first, listed: true}, e
}

func (g *grid) remove(e *Entity, i int) {
	c := e.filed.cells[i]
	switch {
	case c.packed != 0:
		g.unpack(c, i)
	case !c.listed:
		return
	case c.prev != nil:
		c.prev.filed.cells[i].next = c.next
	case c.next != nil:
		g.cells[c.key] = c.next
	default:
		delete(g.cells, c.key)
	}
	if c.next != nil {
		c.next.filed.cells[i].prev = c.prev
	}
	e.filed.cells[i] = cell{}
}

func (g *grid) unpack(c cell, i int) {
	all := g.frozen[c.key]
	last := len(all) - 1
	all[last].entity.filed.cells[i].packed = c.packed
	all[c.packed-1], all[last] = all[last], packed{}
	g.frozen[c.key] = all[:last]
	if last == 0 {
		delete(g.frozen, c.key)
	}
}

// search appends to found the entities of a kind that are within radius of a point. The
// grid's index is i.
func (g *grid) search(found []*Entity, i int, k Kind, at geom.Vec3, radius float64, v View) []*Entity {
	suits := func(e *Entity) bool { return k.in(e.Table, e.State) != nil }
	near := func(p geom.Vec3) bool { return p.Sub(at).Dot(p.Sub(at)) <= radius*radius }
	scan := func(e *Entity, frozen []packed) {
		for ; e != nil; e = e.filed.cells[i].next {
			if !suits(e) {
				continue
			}
			if p, ok := v.Position(e); ok && near(p) {
				found = append(found, e)
			}
		}
		for _, f := range frozen {
			if near(f.at) && suits(f.entity) {
				found = append(found, f.entity)
			}
		}
	}
	if span := 2*radius/g.size + 1; span*span*span > float64(len(g.cells)+len(g.frozen)) {
		// It covers more cells than are in use.
		for _, first := range g.cells {
			scan(first, nil)
		}
		for _, frozen := range g.frozen {
			scan(nil, frozen)
		}
		return found
	}
	reach := geom.Vec3{X: radius, Y: radius, Z: radius}
	lo, hi := g.key(at.Sub(reach)), g.key(at.Add(reach))
	for x := lo[0]; x <= hi[0]; x++ {
		for y := lo[1]; y <= hi[1]; y++ {
			for z := lo[2]; z <= hi[2]; z++ {
				key := [3]int32{x, y, z}
				scan(g.cells[key], g.frozen[key])
			}
		}
	}
	return found
}
