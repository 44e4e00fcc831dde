package world

import (
	"cmp"
	"slices"
)

// A List holds entities in the order of their IDs. It may change while a cursor
// runs through it.
type List struct {
	items []listItem
	holes int
	added uint64 // how many entities it has ever been given

	// Those that belong before the last item wait here for the next cursor, so that many
	// shift the items only once.
	unplaced map[ID]*Entity
	sorted   []*Entity // scratch
}

// usualUnplaced is the most unplaced entities whose memory a list keeps. A map that has
// once been large stays slow to run through.
const usualUnplaced = 256

type listItem struct {
	id     ID
	entity *Entity // nil once removed
	nth    uint64  // what added was then, so that a cursor can leave out later ones
}

// Len returns the number of entities.
func (l *List) Len() int { return len(l.items) - l.holes + len(l.unplaced) }

func (l *List) search(id ID) (int, bool) {
	return slices.BinarySearchFunc(l.items, id, func(item listItem, id ID) int { return cmp.Compare(item.id, id) })
}

// Add adds e, if it is not there.
func (l *List) Add(e *Entity) {
	i, found := l.search(e.ID)
	l.added++
	switch {
	case l.unplaced[e.ID] != nil:
	case i == len(l.items):
		l.items = append(l.items, listItem{e.ID, e, l.added})
	case !found:
		if l.unplaced == nil {
			l.unplaced = map[ID]*Entity{}
		}
		l.unplaced[e.ID] = e
	case l.items[i].entity == nil:
		l.items[i] = listItem{e.ID, e, l.added}
		l.holes--
	}
}

// place merges the unplaced entities into the items, from the end.
func (l *List) place() {
	if len(l.unplaced) == 0 {
		return
	}
	unplaced, end := l.sorted, len(l.items)
	for _, e := range l.unplaced {
		unplaced = append(unplaced, e)
	}
	slices.SortFunc(unplaced, func(a, b *Entity) int { return cmp.Compare(a.ID, b.ID) })
	l.items = append(l.items, make([]listItem, len(unplaced))...)
	items := l.items
	for before, e := range slices.Backward(unplaced) {
		l.items = items[:end]
		i, _ := l.search(e.ID)
		copy(items[i+before+1:], items[i:end])
		items[i+before], end = listItem{e.ID, e, l.added}, i
	}
	clear(unplaced)
	clear(l.unplaced)
	l.items, l.sorted = items, unplaced[:0]
	if len(unplaced) > usualUnplaced {
		l.unplaced, l.sorted = nil, nil
	}
}

// Remove removes e, if it is there.
func (l *List) Remove(e *Entity) {
	if l.unplaced[e.ID] == e {
		delete(l.unplaced, e.ID)
		return
	}
	i, found := l.search(e.ID)
	if !found || l.items[i].entity != e {
		return
	}
	l.items[i].entity = nil
	l.holes++
	if l.holes > len(l.items)/2 {
		l.items, l.holes = slices.DeleteFunc(l.items, func(item listItem) bool { return item.entity == nil }), 0
	}
}

// A Cursor visits the entities that a list had when the cursor was made, and
// still has.
type Cursor struct {
	*Entity
	list  *List
	next  int
	id    ID
	added uint64
}

// Cursor returns a cursor that is before the first entity.
func (l *List) Cursor() Cursor {
	l.place()
	return Cursor{list: l, added: l.added}
}

// Next moves to the next entity, if there is one.
func (c *Cursor) Next() bool {
	items := c.list.items
	if c.next > len(items) || c.next > 0 && items[c.next-1].id != c.id {
		c.next, _ = c.list.search(c.id + 1) // the list has shifted
	}
	for c.next < len(items) {
		item := &items[c.next]
		c.id = item.id
		c.next++
		if item.entity != nil && item.nth <= c.added {
			c.Entity = item.entity
			return true
		}
	}
	return false
}
