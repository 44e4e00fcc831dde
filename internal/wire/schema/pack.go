package schema

import (
	"bytes"
	"sync"
	"unsafe"
)

// A row has lanes for every item that its slices and maps could hold, and most of those are
// usually zero. That suits a row that is being worked on, but not the dozens that are kept of
// each entity. Those are packed: they hold only the runs of lanes that are not zero.
//
// A packed row is told by its length, which is at most half that of its type. Its numbers are
// the count of its runs of texts, a head for each of those, and then each run of numbers after
// its head. The last run ends with the counters, so those are read alike in both forms.
//
// A Binding's StoreKept and RowPose, a Layout's comparisons, and codec's records take either form.
// Anything else must Open or Unpack it first. Only a whole row may be written to.

const (
	packFrom = 64 // lanes in slices, maps and pointers, below which packing is not worth its time
	maxGap   = 4  // zeros within a run
)

func head(start, end int) int64     { return int64(start)<<32 | int64(end-start) }
func run(head int64) (start, n int) { return int(head >> 32), int(int32(head)) }

// optionalLanes returns how many of f's lanes may be out of use.
func (f *Field) optionalLanes() (n int) {
	if f.Kind > Array {
		return f.Lanes()
	}
	for _, part := range f.Fields {
		n += part.optionalLanes()
	}
	if f.Kind == Array {
		n *= f.Len
	}
	return n
}

// Packs reports whether the layout's rows may be packed.
func (l *Layout) Packs() bool { return l.spares != nil }

// Packed reports whether a row is.
func (l *Layout) Packed(r Row) bool { return l.spares.packed(r) }

// Pack returns a copy of a row to keep, in the memory of dst if that is large enough. It is
// packed if that is worth while.
func (l *Layout) Pack(dst, src Row) Row {
	clear(dst.Texts)
	if l.Packs() && !l.Packed(src) {
		dst = pack(dst, src, l.counters)
		if dst.Len() <= (src.Len()-l.counters)/2 {
			return dst
		}
	}
	return Row{append(dst.Nums[:0], src.Nums...), append(dst.Texts[:0], src.Texts...)}
}

func pack(dst, src Row, counters int) Row {
	nums, texts := dst.Nums[:0], dst.Texts[:0]
	nums = append(nums, 0)
	for start, end := nextRun(src.Texts, 0); start < end; start, end = nextRun(src.Texts, end) {
		nums, texts = append(nums, head(start, end)), append(texts, src.Texts[start:end]...)
		nums[0]++
	}
	fields := src.Nums[:len(src.Nums)-counters]
	for start, end := nextRun(fields, 0); start < end; start, end = nextRun(fields, end) {
		nums = append(append(nums, head(start, end)), fields[start:end]...)
	}
	nums = append(append(nums, head(len(fields), len(src.Nums))), src.Nums[len(fields):]...)
	return Row{nums, texts}
}

// nextRun returns the first run from some lane on, which is empty if there is none.
func nextRun[T comparable](lanes []T, from int) (start, end int) {
	var zero T
	start = from
	for start < len(lanes) && lanes[start] == zero {
		start++
	}
	end = start
	for i := start; i < len(lanes) && i <= end+maxGap; i++ {
		if lanes[i] != zero {
			end = i + 1
		}
	}
	return start, end
}

// unpack sets r, which may lack the counters, from a packed row.
func (r Row) unpack(src Row) {
	clear(r.Texts)
	texts := src.Texts
	for _, head := range src.Nums[1:][:src.Nums[0]] {
		start, n := run(head)
		copy(r.Texts[start:], texts[:n])
		texts = texts[n:]
	}
	src.unpackNumbers(r.Nums, 0)
}

// unpackNumbers sets dst to a packed row's numbers, from some lane on.
func (r Row) unpackNumbers(dst []int64, from int) {
	clear(dst)
	for rest := r.Nums[1+r.Nums[0]:]; len(rest) > 0; {
		start, n := run(rest[0])
		if start >= from+len(dst) {
			return
		}
		if start+n > from {
			copy(dst[max(start-from, 0):], rest[1+max(from-start, 0):1+n])
		}
		rest = rest[1+n:]
	}
}

// IsCopyOf reports whether two rows are the same in memory, which for long rows is much quicker
// to tell than Equal. Equal texts may be at different addresses, so false proves nothing.
func (r Row) IsCopyOf(other Row) bool {
	return bytes.Equal(memoryOf(r.Nums), memoryOf(other.Nums)) && bytes.Equal(memoryOf(r.Texts), memoryOf(other.Texts))
}

func memoryOf[T any](lanes []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(lanes))), uintptr(len(lanes))*unsafe.Sizeof(lanes[0]))
}

// Unpack returns a whole copy of a row.
func (l *Layout) Unpack(r Row) Row {
	whole := l.NewRow()
	l.UnpackTo(whole, r)
	return whole
}

// UnpackTo is Row.Set from a row that may be packed.
func (l *Layout) UnpackTo(dst, src Row) {
	if l.Packed(src) {
		dst.unpack(src)
		return
	}
	dst.Set(src)
}

// Open puts a whole row in place of each that is packed, until the loan is closed. It
// allocates nothing once it has been used.
func (l *Layout) Open(rows ...*Row) *Loan { return l.spares.open(rows...) }

// spareRows lends whole rows of one size.
type spareRows struct {
	nums, texts int

	mu    sync.Mutex // goroutines may share a Layout or a Binding
	loans []*Loan
}

// newSpareRows returns nil if rows of f are never packed.
func newSpareRows(f *Field, counters int) *spareRows {
	if f.optionalLanes() < packFrom {
		return nil
	}
	nums, texts := f.size()
	return &spareRows{nums: nums + counters, texts: texts}
}

// packed reports whether a row is.
func (s *spareRows) packed(r Row) bool { return s != nil && r.Len() < s.nums+s.texts }

// A Loan is the memory of some rows that have been opened. It is nil if none was packed.
type Loan struct {
	from *spareRows
	rows []Row
}

func (s *spareRows) open(rows ...*Row) (loan *Loan) {
	for i, r := range rows {
		if !s.packed(*r) {
			continue
		}
		if loan == nil {
			loan = s.take()
		}
		for len(loan.rows) <= i {
			loan.rows = append(loan.rows, Row{make([]int64, s.nums), make([]string, s.texts)})
		}
		loan.rows[i].unpack(*r)
		*r = loan.rows[i]
	}
	return loan
}

func (s *spareRows) take() *Loan {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.loans) - 1
	if last < 0 {
		return &Loan{from: s}
	}
	loan := s.loans[last]
	s.loans = s.loans[:last]
	return loan
}

// Close ends the loan.
func (l *Loan) Close() {
	if l == nil {
		return
	}
	l.from.mu.Lock()
	defer l.from.mu.Unlock()
	l.from.loans = append(l.from.loans, l)
}
