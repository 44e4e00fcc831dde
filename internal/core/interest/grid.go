package interest

import (
	"math"
	"slices"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/world"
)

// A grid sorts subjects into cubes as wide as a viewer can see, and each cube lists the
// viewers that can see into it. When a subject or a viewer moves, it is compared only with
// those nearby, and judged again only if it has crossed the edge of the range.
type grid struct {
	inner, outer float64 // the squares of the range, without its margin and with
	size         float64
	cells        map[key]*cell
	spare        []*cell

	// These parents have been judged for a child's sake, in this snapshot.
	parents   map[pair]bool
	parentsAt uint64
}

type pair struct {
	viewer int
	entity world.ID
}

type key [3]int32

// usualViewers is how many a cell has room for, once it has any.
const usualViewers = 64

// A cell is one cube of the grid. It stores its subjects' positions together, so that a
// scan need not load the subjects.
type cell struct {
	key     key
	marks   []landmark
	viewers []int32 // by their indexes
}

// A landmark is where a subject was when it was last judged.
type landmark struct {
	at      geom.Vec3
	subject *Subject
}

func newGrid(reach float64) grid {
	size := reach * edgeMargin
	return grid{inner: reach * reach, outer: size * size, size: size, cells: map[key]*cell{}, parents: map[pair]bool{}}
}

func (g *grid) key(p geom.Vec3) (k key) {
	for i, v := range [...]float64{p.X, p.Y, p.Z} {
		v = math.Floor(v / g.size)
		if !math.IsNaN(v) {
			k[i] = int32(min(max(v, -1<<30), 1<<30))
		}
	}
	return k
}

// crossed reports whether an edge of the range lies between two squared distances.
func (g *grid) crossed(was, now float64) bool {
	return (was <= g.inner) != (now <= g.inner) || (was <= g.outer) != (now <= g.outer)
}

// matters reports whether a crossing can change a verdict. What a viewer has goes by the outer
// edge, and anything else by coming inside the inner.
func (g *grid) matters(was, now float64, has bool) bool {
	if has {
		return (was <= g.outer) != (now <= g.outer)
	}
	return now <= g.inner
}

// firstForParent reports whether a viewer has yet to judge a parent in a snapshot, and notes
// that it now does. A verdict takes in all the children, so it is not made again for each.
func (g *grid) firstForParent(v *Viewer, parent world.ID, snapshot uint64) bool {
	if g.parentsAt != snapshot {
		clear(g.parents)
		g.parentsAt = snapshot
	}
	p := pair{v.index, parent}
	judged := g.parents[p]
	g.parents[p] = true
	return !judged
}

func (g *grid) cell(k key) *cell {
	c := g.cells[k]
	if c != nil {
		return c
	}
	if last := len(g.spare) - 1; last >= 0 {
		c, g.spare = g.spare[last], g.spare[:last]
	} else {
		c = new(cell)
	}
	c.key, g.cells[k] = k, c
	return c
}

func (g *grid) release(c *cell) {
	if len(c.marks) == 0 && len(c.viewers) == 0 {
		delete(g.cells, c.key)
		g.spare = append(g.spare, c)
	}
}

// file puts a subject in the cell of its judged position.
func (g *grid) file(s *Subject) {
	k := g.key(s.spot.judged)
	if s.cell != nil && s.cell.key == k {
		s.cell.marks[s.mark].at = s.spot.judged
		return
	}
	g.unfile(s)
	c := g.cell(k)
	s.cell, s.mark, c.marks = c, len(c.marks), append(c.marks, landmark{s.spot.judged, s})
}

func (g *grid) unfile(s *Subject) {
	c := s.cell
	if c == nil {
		return
	}
	last := len(c.marks) - 1
	c.marks[last].subject.mark = s.mark
	c.marks[s.mark], c.marks[last] = c.marks[last], landmark{}
	s.cell, c.marks = nil, c.marks[:last]
	g.release(c)
}

// enter lists a viewer in its eye's cell and those around it. It reports whether those
// cells have changed.
func (g *grid) enter(v *Viewer) bool {
	centre := g.key(v.eye.at)
	if len(v.eye.cells) > 0 && centre == v.eye.centre {
		return false
	}
	g.leave(v)
	for i := range int32(27) {
		c := g.cell(key{centre[0] + i%3 - 1, centre[1] + i/3%3 - 1, centre[2] + i/9 - 1})
		if c.viewers == nil {
			c.viewers = make([]int32, 0, usualViewers)
		}
		c.viewers, v.eye.cells = append(c.viewers, int32(v.index)), append(v.eye.cells, c)
	}
	v.eye.centre = centre
	return true
}

func (g *grid) leave(v *Viewer) {
	for _, c := range v.eye.cells {
		i, last := slices.Index(c.viewers, int32(v.index)), len(c.viewers)-1
		c.viewers[i] = c.viewers[last]
		c.viewers = c.viewers[:last]
		g.release(c)
	}
	v.eye.cells = v.eye.cells[:0]
}
