package world

import (
	"math"
	"slices"

	"github.com/dunlin-net/dunlin/geom"
)

// maxGrids is the most sizes of cell in use for one version of the world.
const maxGrids = 4

// A Space finds entities by position. It has a grid for each size of query that has been
// made, with the types that have been sought, and so costs nothing until the first.
type Space struct {
	store *Store
	grids []*grid
	loans loans

	stale   bool      // any entity that is awake may have moved
	touched []*Entity // and so may these
	found   []*Entity // the results of the queries that are under way
}

// filed is where a space has an entity.
type filed struct {
	cells   []cell          // one for each grid
	touched int             // its place among those, from 1
	lent    *geom.Transform // if game code may have a pointer to its state, its pose as the grids have it
}

// invalidate notes that game code may have moved anything, through any pointer.
func (s *Space) invalidate() {
	s.stale = true
	s.store.peer.stage++
}

// lend watches an entity that game code can move through a pointer.
func (s *Space) lend(e *Entity) {
	if len(s.grids) > 0 && e.filed.touched == 0 && (!s.stale || e.Flags&Frozen != 0) {
		s.touched = append(s.touched, e)
		e.filed.touched = len(s.touched)
	}
	if e.filed.lent == nil && e.Table.Binding.Posed() {
		e.filed.lent = new(geom.Transform)
		s.loans.entities.Add(e)
		s.Moved(e)
	}
}

// Moved brings the grids up to date with an entity and its children.
func (s *Space) Moved(e *Entity) { s.file(e, false) }

// settle mends the numbers of an entity that has been simulated, and files it anew.
func (s *Space) settle(e *Entity) {
	e.Table.Binding.Settle(e.State)
	s.store.Confine(e.Table, e.State, e.Meta)
	s.Moved(e)
}

// Redrawn is Moved, for an entity of which only the drawn state has changed.
func (s *Space) Redrawn(e *Entity) { s.file(e, e.Parent == 0) } // a child's parent may have just come

// IndexesDrawn reports whether anything is ever sought by where it is drawn.
func (s *Space) IndexesDrawn() bool {
	return slices.ContainsFunc(s.grids, func(g *grid) bool { return g.version == Drawn })
}

func (s *Space) file(e *Entity, onlyDrawn bool) {
	if len(s.grids) == 0 || e.Gone() {
		return
	}
	if e.filed.lent != nil && !onlyDrawn {
		*e.filed.lent = e.Table.Binding.Place(e.State)
	}
	if e.Table.sought {
		s.put(e, onlyDrawn)
	}
	for child := e.FirstChild; child != nil; child = child.NextSibling {
		s.file(child, onlyDrawn)
	}
}

func (s *Space) put(e *Entity, onlyDrawn bool) {
	for i, g := range s.grids {
		if i == len(e.filed.cells) {
			e.filed.cells = append(e.filed.cells, cell{})
		}
		if onlyDrawn && g.version != Drawn {
			continue
		}
		if at, placed := s.store.View(g.version).Position(e); placed {
			g.put(e, i, at)
		} else {
			g.remove(e, i)
		}
	}
}

func (s *Space) remove(e *Entity) {
	for i := range e.filed.cells {
		s.grids[i].remove(e, i)
	}
	if e.filed.lent != nil {
		s.loans.entities.Remove(e)
	}
	if i, last := e.filed.touched-1, len(s.touched)-1; i >= 0 {
		s.touched[last].filed.touched = i + 1
		s.touched[i], s.touched[last] = s.touched[last], nil
		s.touched = s.touched[:last]
	}
}

// refresh files anew whatever may have moved.
func (s *Space) refresh() {
	if s.loans.due(s.stale) {
		for c := s.loans.entities.Cursor(); c.Next(); {
			if c.Table.Binding.Place(c.State) != *c.filed.lent {
				s.Moved(c.Entity)
			}
		}
	}
	if s.stale && len(s.grids) > 0 {
		for c := s.store.Awake.Cursor(); c.Next(); {
			s.Moved(c.Entity)
		}
	}
	for _, e := range s.touched {
		e.filed.touched = 0
		s.Moved(e)
	}
	clear(s.touched)
	s.stale, s.touched = false, s.touched[:0]
}

// seek has the grids hold a type's entities from now on.
func (s *Space) seek(t *Table) {
	t.sought = true
	for c := t.Entities.Cursor(); c.Next(); {
		s.Moved(c.Entity)
	}
}

// gridFor returns the index of an up-to-date grid that has a kind, and suits a radius.
func (s *Space) gridFor(k Kind, radius float64, v Version) int {
	s.refresh()
	for _, m := range k {
		if !m.table.sought {
			s.seek(m.table)
		}
	}
	best, bestRatio, grids := -1, math.Inf(1), 0
	size := min(max(1.5*radius, 1e-3), 1e12)
	for i, g := range s.grids {
		if g.version != v {
			continue
		}
		grids++
		if ratio := max(g.size/size, size/g.size); ratio < bestRatio {
			best, bestRatio = i, ratio
		}
	}
	if bestRatio <= 2 || grids == maxGrids {
		return best
	}
	s.grids = append(s.grids, newGrid(size, v))
	for e := range s.store.All() {
		s.Moved(e)
	}
	return len(s.grids) - 1
}
