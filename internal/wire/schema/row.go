package schema

import "slices"

// A Row holds one value of a layout. A row of zeros is the zero value, and a
// lane that is not in use, such as one past the end of a slice, is zero.
type Row struct {
	Nums  []int64
	Texts []string
}

// Len returns the number of lanes.
func (r Row) Len() int { return len(r.Nums) + len(r.Texts) }

// Set copies src, which has the same layout, into r.
func (r Row) Set(src Row) {
	copy(r.Nums, src.Nums)
	if len(r.Texts) > 0 { // even an empty copy of strings is a call
		copy(r.Texts, src.Texts)
	}
}

// Clear makes r the zero value.
func (r Row) Clear() {
	clear(r.Nums)
	clear(r.Texts)
}

// Clone returns a copy of r.
func (r Row) Clone() Row { return Row{slices.Clone(r.Nums), slices.Clone(r.Texts)} }

// Equal reports whether two rows hold the same value.
func (r Row) Equal(other Row) bool {
	return slices.Equal(r.Nums, other.Nums) && slices.Equal(r.Texts, other.Texts)
}

// from returns the lanes of r that start at the given ones.
func (r Row) from(num, text int) Row { return Row{r.Nums[num:], r.Texts[text:]} }

// Rows is a block of rows of one layout: next to each other in memory, or else each packed.
type Rows struct {
	all         Row
	nums, texts int
	packed      *packedRows
}

type packedRows struct {
	layout *Layout
	rows   []Row
}

// NewRows returns a block of n zero rows.
func (l *Layout) NewRows(n int) Rows {
	return Rows{Row{make([]int64, n*l.nums), make([]string, n*l.texts)}, l.nums, l.texts, nil}
}

// NewKeptRows is NewRows for rows that may be packed, and so are changed only by Set.
func (l *Layout) NewKeptRows(n int) Rows {
	if !l.Packs() {
		return l.NewRows(n)
	}
	rows, zero := make([]Row, n), l.Pack(Row{}, l.Zero)
	for i := range rows {
		rows[i] = zero.Clone()
	}
	return Rows{all: zero, packed: &packedRows{l, rows}}
}

// Set copies a row into row i.
func (b *Rows) Set(i int, r Row) {
	if p := b.packed; p != nil {
		p.rows[i] = p.layout.Pack(p.rows[i], r)
		return
	}
	copy(b.all.Nums[i*b.nums:][:b.nums], r.Nums)
	if b.texts > 0 {
		copy(b.all.Texts[i*b.texts:][:b.texts], r.Texts)
	}
}

// CopyTo copies row i into a whole row.
func (b *Rows) CopyTo(r *Row, i int) {
	if p := b.packed; p != nil {
		p.layout.UnpackTo(*r, p.rows[i])
		return
	}
	copy(r.Nums, b.all.Nums[i*b.nums:])
	if b.texts > 0 {
		copy(r.Texts, b.all.Texts[i*b.texts:])
	}
}

// At returns row i.
func (b *Rows) At(i int) Row {
	if b.packed != nil {
		return b.packed.rows[i]
	}
	num, text := i*b.nums, i*b.texts
	return Row{b.all.Nums[num : num+b.nums], b.all.Texts[text : text+b.texts]}
}

// First returns the first number of row i, for fetching. Of packed rows, it returns any number.
func (b *Rows) First(i int) *int64 { return &b.all.Nums[i*b.nums] }

// Numbers returns the numbers of row i.
func (b *Rows) Numbers(i int) []int64 {
	if b.packed != nil {
		return b.packed.rows[i].Nums
	}
	return b.all.Nums[i*b.nums:][:b.nums]
}

// Point sets four rows at once: one to row i, and three to others. At takes several times as long.
func (b *Rows) Point(r *Row, others *[3]Row, i int, at *[3]uint8) {
	if b.packed != nil || b.texts != 0 || len(r.Texts)+len(others[0].Texts)+len(others[1].Texts)+len(others[2].Texts) != 0 {
		*r, others[0], others[1], others[2] = b.At(i), b.At(int(at[0])), b.At(int(at[1])), b.At(int(at[2]))
		return
	}
	all, n := b.all.Nums, b.nums
	row := func(i int) []int64 { return all[i*n : i*n+n : i*n+n] }
	r.Nums, others[0].Nums, others[1].Nums, others[2].Nums = row(i), row(int(at[0])), row(int(at[1])), row(int(at[2]))
}

// NewRow returns a zero row.
func (l *Layout) NewRow() Row { return l.Reuse(Row{}) }

// Reuse returns a zero row, in the memory of r if that is large enough.
func (l *Layout) Reuse(r Row) Row {
	r = Row{slices.Grow(r.Nums[:0], l.nums)[:l.nums], slices.Grow(r.Texts[:0], l.texts)[:l.texts]}
	r.Clear()
	return r
}

// A Span is the lanes of one field.
type Span struct{ num, numEnd, text, textEnd int }

func (s Span) of(r Row) Row { return Row{r.Nums[s.num:s.numEnd], r.Texts[s.text:s.textEnd]} }

// holds reports whether a field that starts at the given lanes is a part of s.
func (s Span) holds(num, text int) bool { return num < s.numEnd || text < s.textEnd }

// Same reports whether two rows agree in the field.
func (s Span) Same(a, b Row) bool { return s.of(a).Equal(s.of(b)) }

// Copy copies the field from one row to another.
func (s Span) Copy(dst, src Row) { s.of(dst).Set(s.of(src)) }
