// Package codec turns rows of lanes into bits and back. It uses integers only,
// so that every peer computes the same guess. It knows nothing of entities,
// clients or packets, so one record can be spliced into many of them.
//
// A record has two parts. First come the live groups: those that move between
// the baselines, each as the difference from where it was heading. Then, only
// if some other group has woken, comes the list of those that have.
package codec

import (
	"math/bits"

	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// Write writes the fields of row that are for the audience. It reports whether
// any woke, which the caller must pass on to Read.
func Write(w *bitio.Writer, l *schema.Layout, to schema.Audience, row *schema.Row, base *Baselines) (woke bool) {
	if l.Packs() && (l.Packed(*row) || base.packed(l)) {
		return writePacked(w, l, to, *row, *base)
	}
	for i := range l.Floats {
		switch g := &l.Floats[i]; {
		case g.To > to:
		case base.Rows[0].Nums[g.Lane] != base.Rows[2].Nums[g.Lane] || base.live(g): // the first lane mostly tells
			writeMotion(w, g, row.Nums, base)
		case !woke:
			woke = !g.Same(*row, base.Rows[0])
		}
	}
	for i := 0; i < len(l.Groups) && !woke && !base.OnlyMoved; i++ {
		g := &l.Groups[i]
		woke = g.To <= to && (g.Coding == schema.Discrete || g.Coding == schema.Text) && !g.Same(*row, base.Rows[0])
	}
	if woke {
		writeWoken(w, l, to, *row, base)
	}
	return woke
}

func writePacked(w *bitio.Writer, l *schema.Layout, to schema.Audience, row schema.Row, base Baselines) (woke bool) {
	defer l.Open(&row, &base.Rows[0], &base.Rows[1], &base.Rows[2]).Close()
	return Write(w, l, to, &row, &base)
}

func writeWoken(w *bitio.Writer, l *schema.Layout, to schema.Audience, row schema.Row, base *Baselines) {
	skipped, first := 0, true
	for i := range l.Groups {
		g := &l.Groups[i]
		if g.To > to || base.live(g) {
			continue
		}
		if g.Same(row, base.Rows[0]) {
			skipped++
			continue
		}
		if !first {
			w.Bool(true)
		}
		w.Small(skipped, 0)
		skipped, first = 0, false
		writeGroup(w, g, row, base)
	}
	w.Bool(false)
}

func writeGroup(w *bitio.Writer, g *schema.Group, row schema.Row, base *Baselines) {
	switch g.Coding {
	case schema.Text:
		w.Text(row.Texts[g.Lane])
	case schema.Discrete:
		writeStep(w, row.Nums[g.Lane]-base.Rows[0].Nums[g.Lane])
	default:
		writeMotion(w, g, row.Nums, base)
	}
}

// Itemize calls count with the bits that Write spends on the value of each group.
// The rest of a record says which groups it holds.
func Itemize(l *schema.Layout, to schema.Audience, row schema.Row, base Baselines, count func(g *schema.Group, bits int)) {
	defer l.Open(&row, &base.Rows[0], &base.Rows[1], &base.Rows[2]).Close()
	var w bitio.Writer
	for i := range l.Groups {
		if g := &l.Groups[i]; g.To <= to && (base.live(g) || !g.Same(row, base.Rows[0])) {
			w.Reset()
			writeGroup(&w, g, row, &base)
			count(g, w.Len())
		}
	}
}

// Read reads a record into row, which must be whole. A value that its field cannot hold fails r.
func Read(r *bitio.Reader, l *schema.Layout, to schema.Audience, row schema.Row, base *Baselines, woke bool) {
	if l.Packs() && base.packed(l) {
		readPacked(r, l, to, row, *base, woke)
		return
	}
	row.Set(base.Rows[0])
	for i := range l.Floats {
		if g := &l.Floats[i]; g.To <= to && base.live(g) {
			readGroup(r, g, row, base)
		}
	}
	if !woke {
		return
	}
	for next, more := 0, true; more && r.Err() == nil; more = r.Bool() {
		for skip := r.Small(0, len(l.Groups)); next < len(l.Groups); next++ {
			if g := &l.Groups[next]; g.To <= to && !base.live(g) {
				skip--
				if skip < 0 {
					break
				}
			}
		}
		if next == len(l.Groups) {
			r.Fail(errNoField)
			return
		}
		readGroup(r, &l.Groups[next], row, base)
		next++
	}
	if err := l.CheckKeys(row, base.Rows[0]); err != nil {
		r.Fail(err)
	}
}

func readPacked(r *bitio.Reader, l *schema.Layout, to schema.Audience, row schema.Row, base Baselines, woke bool) {
	defer l.Open(&base.Rows[0], &base.Rows[1], &base.Rows[2]).Close()
	Read(r, l, to, row, &base, woke)
}

func readGroup(r *bitio.Reader, g *schema.Group, row schema.Row, base *Baselines) {
	switch g.Coding {
	case schema.Text:
		row.Texts[g.Lane] = r.Text(g.MaxText())
	case schema.Discrete:
		row.Nums[g.Lane] += readStep(r)
	default:
		readMotion(r, g, row, base)
	}
	if err := g.Check(row); err != nil {
		r.Fail(err)
	}
}

// writeStep writes a difference that is not zero.
func writeStep(w *bitio.Writer, d int64) {
	size := magnitude(d)
	low := bits.Len64(size) - 1
	w.Small(low, 0)
	w.Bits(size, low)
	w.Bool(d < 0)
}

func readStep(r *bitio.Reader) int64 {
	low := r.Small(0, 63)
	return signed(1<<uint(low)|r.Bits(low), r.Bool())
}

// WriteChange writes row as its difference from one other. Against the
// layout's zero row, that is the whole value.
func WriteChange(w *bitio.Writer, l *schema.Layout, to schema.Audience, row, from schema.Row) {
	start := w.Len()
	w.Bool(true)
	if !Write(w, l, to, &row, &Baselines{Rows: [3]schema.Row{from, from, from}}) {
		w.Truncate(start)
		w.Bool(false)
	}
}

// ReadChange reads what WriteChange wrote into row, which must not be from.
func ReadChange(r *bitio.Reader, l *schema.Layout, to schema.Audience, row, from schema.Row) {
	Read(r, l, to, row, &Baselines{Rows: [3]schema.Row{from, from, from}}, r.Bool())
}

// MaxSize returns a size in bytes that no record of the layout exceeds.
func MaxSize(l *schema.Layout) int {
	const place, length = 3, 14 // the most bits for a place in the woken list, on average, and for a length
	n := 2
	for i := range l.Groups {
		switch g := &l.Groups[i]; g.Coding {
		case schema.Text:
			n += place + 2*length + 8*g.MaxText()
		case schema.Discrete:
			size := bits.Len64(g.Range())
			n += place + size + 2*bits.Len(uint(size))
		default:
			n += place + 2*maxCodeLen + 3 + min(g.Size, 3)*(length+min(bits.Len64(g.Range())+guessGrowth, 64))
		}
	}
	return (n + 7) / 8
}
