package schema

import (
	"bytes"
	"reflect"
	"sync"
	"unsafe"
)

// spareCopies holds the copies of one map field that are not in use.
type spareCopies struct {
	mu     sync.Mutex // goroutines may share a Binding
	spares []*mapCopy
}

// An entry is a key, with a copy of its value or the slot that it has in a row.
type entry struct {
	key   key
	value unsafe.Pointer
	slot  int
}

// noSlot is the slot of an entry that has none yet.
const noSlot = -1

// A mapCopy holds a Go map's entries where ops can work on them, since a map's own values
// have no address. Its memory is reused, so that reading a map allocates nothing.
type mapCopy struct {
	entries []entry // in Go's order, which is random

	op       *op
	original reflect.Value
	key      unsafe.Pointer // scratch
	indexed  int            // how many entries find looks among
	indexes  map[key]int    // of those, if they are many
	watched  []byte
}

// open returns a copy of the map at p, which the caller must close.
func (o *op) open(p unsafe.Pointer) *mapCopy {
	c := o.copies.take(o)
	c.original, c.entries = o.value(p), c.entries[:0]
	count := c.original.Len()
	goKey := o.key.value(c.key)
	for each := c.original.MapRange(); len(c.entries) < count && each.Next(); {
		goKey.SetIterKey(each)
		k := key{}
		if o.slots.textKeys() {
			k.text = *(*string)(c.key)
		} else {
			k.num = o.key.getInt(c.key)
		}
		c.goValue(c.add(k)).SetIterValue(each)
	}
	return c
}

// create points p to a new empty map, and returns its copy, which the caller must close.
func (o *op) create(p unsafe.Pointer) *mapCopy {
	o.value(p).Set(reflect.MakeMap(o.goType.Type))
	return o.open(p)
}

func (s *spareCopies) take(o *op) *mapCopy {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.spares) - 1
	if last < 0 {
		return &mapCopy{op: o, key: o.key.goType.new(), indexes: map[key]int{}}
	}
	c := s.spares[last]
	s.spares = s.spares[:last]
	return c
}

func (c *mapCopy) close() {
	c.original = reflect.Value{}
	c.op.copies.mu.Lock()
	defer c.op.copies.mu.Unlock()
	c.op.copies.spares = append(c.op.copies.spares, c)
}

// add adds an entry to the copy. Its value is whatever the memory last held.
func (c *mapCopy) add(k key) *entry {
	n := len(c.entries)
	if n == cap(c.entries) {
		c.entries = append(c.entries, entry{})
	}
	c.entries = c.entries[:n+1]
	e := &c.entries[n]
	e.key, e.slot = k, noSlot
	if e.value == nil {
		e.value = c.op.itemType.new()
	}
	return e
}

// blank returns an entry with a zero value, to fill in and put. It takes the place of all others.
func (c *mapCopy) blank(k key) *entry {
	c.entries = c.entries[:0]
	e := c.add(k)
	c.goValue(e).SetZero()
	return e
}

func (c *mapCopy) goValue(e *entry) reflect.Value { return c.op.itemType.at(e.value) }

// goKey returns the address of a key as Go has it, which is good until the next call.
func (c *mapCopy) goKey(k key) unsafe.Pointer {
	if c.op.slots.textKeys() {
		*(*string)(c.key) = k.text
	} else {
		c.op.key.setInt(c.key, k.num)
	}
	return c.key
}

// put sets an entry in the original.
func (c *mapCopy) put(e *entry) {
	c.original.SetMapIndex(c.op.key.value(c.goKey(e.key)), c.goValue(e))
}

// watch notes an entry's value, for putIfChanged.
func (c *mapCopy) watch(e *entry) { c.watched = append(c.watched[:0], c.memory(e)...) }

// putIfChanged writes an entry only if it was mended, since several rooms may be reading
// the same map.
func (c *mapCopy) putIfChanged(e *entry) {
	if !bytes.Equal(c.watched, c.memory(e)) {
		c.put(e)
	}
}

func (c *mapCopy) memory(e *entry) []byte { return unsafe.Slice((*byte)(e.value), c.op.width) }

// fewEntries is the most that are quicker to look through than to index.
const fewEntries = 8

// index has find look among the first n entries, until they are next moved.
func (c *mapCopy) index(n int) {
	c.indexed = n
	if n <= fewEntries {
		return
	}
	clear(c.indexes)
	for i := range n {
		c.indexes[c.entries[i].key] = i
	}
}

// find returns the entry that has a key, or nil.
func (c *mapCopy) find(k key) *entry {
	if c.indexed <= fewEntries {
		for i := range c.indexed {
			if c.entries[i].key == k {
				return &c.entries[i]
			}
		}
	} else if i, ok := c.indexes[k]; ok {
		return &c.entries[i]
	}
	return nil
}

// moveUp moves those of the first n entries that match to the front, and counts them.
func (c *mapCopy) moveUp(n int, match func(*entry) bool) (count int) {
	for i := range n {
		if match(&c.entries[i]) {
			c.entries[i], c.entries[count] = c.entries[count], c.entries[i]
			count++
		}
	}
	return count
}
