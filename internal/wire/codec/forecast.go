package codec

import "github.com/dunlin-net/dunlin/internal/wire/schema"

// The families of tables. Each has a second, numbered one higher, for when the newest
// baseline is older than the last send.
const (
	vectors   = 0
	rotations = 2
	families  = 4
)

// A forecast is where a group's lanes are heading, and how far that can be trusted.
type forecast struct {
	values  [4]int64
	hints   [4]hint
	largest int64 // which part of a rotation is largest, as in its fifth lane; else 0
	family  int

	order   [3]hint // of the coded lanes, least doubtful first
	context int
}

// A hint says how to code a lane. It is packed so as to sort by doubt, and then by lane.
type hint uint32

const (
	leansDown  hint = 1 << 7 // the lane is likelier to fall below its value than above
	smallShift      = 8      // the shift again, but at most smallShifts
	laneShift       = 24
	doubtShift      = 26
)

func (h hint) doubt() uint32 { return uint32(h >> doubtShift) }
func (h hint) lane() int     { return int(h >> laneShift % 4) }

// shift returns how many low bits are as good as noise.
func (h hint) shift() uint { return uint(h % 64) }

// lean negates a difference if the lane leans down.
func (h hint) lean(d int64) int64 {
	down := int64(int8(h)) >> 7
	return d ^ down - down
}

// make forecasts a group, and orders its lanes.
func (f *forecast) make(g *schema.Group, b *Baselines) {
	f.predict(g, b)
	f.sort()
}

// predict forecasts a group. Overflow wraps alike on every peer.
func (f *forecast) predict(g *schema.Group, b *Baselines) {
	v0, v1, v2, i := b.Rows[0].Nums, b.Rows[1].Nums, b.Rows[2].Nums, g.Lane
	switch {
	case g.Coding == schema.Rotation:
		f.turn(quatAt(v0, i), quatAt(v1, i), quatAt(v2, i), v0[i+4], g.UnitSquared(), b)
	case g.Size == len(vector{}):
		f.travel(vectorAt(v0, i), vectorAt(v1, i), vectorAt(v2, i), b)
	default:
		var padded [3]vector
		for j := range g.Size {
			padded[0][j], padded[1][j], padded[2][j] = v0[i+j], v1[i+j], v2[i+j]
		}
		f.travel(&padded[0], &padded[1], &padded[2], b)
	}
}

// A vector is the lanes of a moving group. One of fewer than three is padded with zeros.
type vector [3]int64

func vectorAt(row []int64, i int) *vector { return (*vector)(row[i : i+3 : i+3]) }

// travel forecasts a vector along its line, given its three values, newest first.
func (f *forecast) travel(v0, v1, v2 *vector, b *Baselines) {
	f.family = vectors + b.far
	trusts := &familyTrusts[f.family]
	for i, v := range v0 {
		var h hint
		if step, before := v-v1[i], v1[i]-v2[i]; step|before != 0 {
			miss := step<<8 - before*b.reaches[earlier].ratio
			t := trusts.after(miss)
			v, h = t.expect(v, miss, step*b.reaches[short].ratio+miss*t.bend()>>2, (step+before)*b.reaches[long].ratio)
		}
		f.values[i], f.hints[i] = v, h
	}
}

// coded returns the three lanes that are sent.
func (f *forecast) coded() (a, b, c int) {
	parts := &codedParts[f.largest]
	return parts[0] & 3, parts[1] & 3, parts[2] & 3
}

// sort orders the coded lanes by doubt, so that one table serves every permutation.
func (f *forecast) sort() {
	a, b, c := f.coded()
	x, y := ordered(f.hints[a]|hint(a)<<laneShift, f.hints[b]|hint(b)<<laneShift)
	x, z := ordered(x, f.hints[c]|hint(c)<<laneShift)
	y, z = ordered(y, z)
	f.order, f.context = [3]hint{x, y, z}, f.contextOf(x, y, z)
}

// ordered sorts two hints without a branch, which would often go wrong.
func ordered[T hint | small](a, b T) (lesser, greater T) {
	d := (b - a) & T(int32(b-a)>>31)
	return a + d, b - d
}

// contextOf numbers the triples of doubts with x <= y <= z, within the forecast's family.
func (f *forecast) contextOf(x, y, z hint) int {
	return f.family*doubtTriples + tetrahedral[z.doubt()%8] + triangular[y.doubt()%8] + int(x.doubt())
}

var triangular, tetrahedral = [8]int{0, 1, 3, 6, 10, 15}, [8]int{0, 1, 4, 10, 20, 35}
