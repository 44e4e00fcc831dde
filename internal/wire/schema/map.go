package schema

import (
	"cmp"
	"fmt"
	"unsafe"
)

// This file holds each of a Binding's jobs as it is done for a map. No result, and no
// fault, depends on the order in which Go ranges over one.

// sends reports whether a row can hold a key. One that is cut or mended could be taken for another.
func (o *op) sends(k key) bool { return !o.slots.textKeys() || o.key.sendable(k.text) == k.text }

func (l *loader) loadMap(o *op, r Row, p unsafe.Pointer) {
	c := o.open(p)
	defer c.close()
	sent := l.chooseEntries(o, c)
	c.index(sent)
	for slot := range o.Len {
		if !o.slots.used(r, slot) {
			continue
		}
		k, _ := o.slots.key(r, slot)
		if e := c.find(k); e != nil {
			e.slot = slot
			l.loadEntry(c, e, o.slots.value(r, slot))
		} else {
			o.slots.at(r, slot).Clear()
		}
	}
	added := c.entries[:c.moveUp(sent, func(e *entry) bool { return e.slot == noSlot })]
	if len(added) > 1 {
		o.slots.sort(added)
	}
	for slot := 0; len(added) > 0; slot++ {
		if !o.slots.used(r, slot) {
			o.slots.take(r, slot, added[0].key)
			l.loadEntry(c, &added[0], o.slots.value(r, slot))
			added = added[1:]
		}
	}
}

// chooseEntries moves the entries that are sent to the front, and counts them. If there
// are too many it takes the lowest keys, so that every peer chooses the same.
func (l *loader) chooseEntries(o *op, c *mapCopy) (sent int) {
	sent = c.moveUp(len(c.entries), func(e *entry) bool { return o.sends(e.key) })
	if sent < len(c.entries) {
		l.fault(o.key, true, fmt.Errorf("an entry is not sent, since its key is not UTF-8 or has over %d characters; raise keymax to send longer ones", o.key.Len))
	}
	if sent > o.Len {
		l.cut(o, sent, "entries")
		o.slots.sort(c.entries[:sent])
		sent = o.Len
	}
	if unsent := c.entries[sent:]; len(unsent) > 0 {
		o.slots.sort(unsent)
		nowhere := Row{make([]int64, o.itemNums), make([]string, o.itemTexts)}
		for i := range unsent {
			nowhere.Clear()
			l.loadEntry(c, &unsent[i], nowhere) // so that its numbers are mended too
		}
	}
	return sent
}

func (l *loader) loadEntry(c *mapCopy, e *entry, lanes Row) {
	c.watch(e)
	l.load(c.op.item, lanes, e.value)
	c.putIfChanged(e)
}

func (o *op) settleMap(p unsafe.Pointer, each *settling) {
	c := o.open(p)
	defer c.close()
	for i := range c.entries {
		e := &c.entries[i]
		c.watch(e)
		each.settle(e.value)
		c.putIfChanged(e)
	}
}

// storeMap never leaves a map nil, so that code which wrote to it before a restore or a
// rollback still can.
func (o *op) storeMap(p unsafe.Pointer, r Row, to Audience, exact bool) (err error) {
	c := o.create(p)
	defer c.close()
	for slot := range o.Len {
		if k, used := o.slots.key(r, slot); used {
			e := c.blank(k)
			err = cmp.Or(err, store(o.item, e.value, o.slots.value(r, slot), to, exact))
			c.put(e)
		}
	}
	return err
}

func (o *op) unshareMap(p unsafe.Pointer) {
	if o.value(p).IsNil() {
		return
	}
	old := o.open(p)
	defer old.close()
	c := o.create(p)
	defer c.close()
	for i := range old.entries {
		unshare(o.shared, old.entries[i].value)
		c.put(&old.entries[i])
	}
}

func (o *op) equalMaps(p, q unsafe.Pointer) bool {
	if o.value(p).Len() != o.value(q).Len() {
		return false
	}
	a, b := o.open(p), o.open(q)
	defer a.close()
	defer b.close()
	b.index(len(b.entries))
	for _, e := range a.entries {
		if other := b.find(e.key); other == nil || !equal(o.item, e.value, other.value) {
			return false
		}
	}
	return true
}

func (o *op) keepUnsentEntries(p, oldMap unsafe.Pointer) {
	if o.value(p).IsNil() { // it is not for this peer
		return
	}
	c, old := o.open(p), o.open(oldMap)
	defer c.close()
	defer old.close()
	full := len(c.entries) == o.Len
	o.slots.sort(c.entries)
	c.index(len(c.entries))
	sendable := old.moveUp(len(old.entries), func(e *entry) bool { return o.sends(e.key) })
	o.slots.sort(old.entries[:sendable])
	for i := range old.entries {
		was := &old.entries[i]
		switch e := c.find(was.key); {
		case e != nil:
			keepUnsent(o.item, e.value, was.value)
			c.put(e)
		case i >= sendable, i >= o.Len && full && o.slots.compare(was.key, c.entries[o.Len-1].key) > 0:
			unshare(o.shared, was.value)
			c.put(was)
		}
	}
}

func (o *op) flattenMap(dst []uint64, p unsafe.Pointer) []uint64 {
	c := o.open(p)
	defer c.close()
	o.slots.sort(c.entries)
	dst = append(dst, uint64(len(c.entries)))
	for _, e := range c.entries {
		if o.slots.textKeys() {
			dst = FlattenString(dst, e.key.text)
		} else {
			dst = append(dst, uint64(e.key.num))
		}
		dst = flatten(dst, o.item, e.value)
	}
	return dst
}

func (o *op) unflattenMap(p unsafe.Pointer, f *Flat) (err error) {
	c := o.create(p)
	defer c.close()
	for range f.Word() {
		k := key{}
		if o.slots.textKeys() {
			k.text = f.Text()
		} else {
			k.num = int64(f.Word())
		}
		e := c.blank(k)
		err = cmp.Or(err, unflatten(o.item, e.value, f))
		c.put(e)
	}
	return err
}
