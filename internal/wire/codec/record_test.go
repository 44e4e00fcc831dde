package codec

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

type body struct {
	Pos    geom.Vec3 `net:"step=0.01"`
	Aim    geom.Vec2 `net:"min=-1,max=1,step=0.001"`
	Turn   geom.Quat `net:"step=0.001"`
	Fine   geom.Quat `net:"step=0.000001"`
	Coarse geom.Quat `net:"step=0.25"`
	Pose   geom.Quat
	Mass   float64
	Heat   float32
	Score  int64
	Key    uint64  `net:"to=owner"`
	Fuel   float64 `net:"step=0.5,to=controller"`
	Alive  bool
	Name   string `net:"max=8"`
}

// A kit makes rows of bodies, at one precision.
type kit struct {
	layout  *schema.Layout
	binding *schema.Binding
	exact   bool
}

func newKit(tb testing.TB, exact bool) kit {
	field, err := schema.Describe(reflect.TypeFor[body]())
	if err != nil {
		tb.Fatal(err)
	}
	binding, err := schema.Bind(field, field)
	if err != nil {
		tb.Fatal(err)
	}
	return kit{schema.NewLayout(field, 0, exact), binding, exact}
}

func (k kit) row(b body) schema.Row {
	row := k.layout.NewRow()
	k.binding.Load(row, reflect.ValueOf(&b).UnsafePointer(), k.exact)
	return row
}

// course returns a body's value by age. Each part of it rests, moves steadily,
// or jumps between extremes.
func course(random *rand.Rand) func(age uint8) body {
	extremes := []float64{0, math.Copysign(0, -1), 1, -1, 1e15, -1e15, math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64}
	number := func() func(float64) float64 {
		from, speed := random.NormFloat64(), random.NormFloat64()*math.Pow(10, float64(random.IntN(8)-4))
		return []func(float64) float64{
			func(float64) float64 { return from },
			func(t float64) float64 { return from + speed*t },
			func(float64) float64 { return extremes[random.IntN(len(extremes))] },
		}[random.IntN(3)]
	}
	x, y, z, angle := number(), number(), number(), number()
	axis := geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Unit()
	jumpy := random.IntN(2)
	return func(age uint8) body {
		t, pick := -float64(age), jumpy*random.IntN(4)
		// A turn changes which part is largest, and a negated one is the same.
		sin, cos := math.Sincos(angle(t))
		sign := []float64{1, -1, 1, 0}[pick]
		q := geom.Quat{X: sign * sin * axis.X, Y: sign * sin * axis.Y, Z: sign * sin * axis.Z, W: sign * cos}
		return body{
			Pos: geom.Vec3{X: x(t), Y: y(t), Z: z(t)}, Aim: geom.Vec2{X: y(t), Y: z(t)},
			Turn: q, Fine: q, Coarse: q, Pose: q, Mass: x(t), Heat: float32(math.Mod(y(t), 1e30)), Fuel: z(t),
			Score: []int64{0, math.MinInt64, math.MaxInt64, -1}[pick], Key: []uint64{1, 0, math.MaxUint64, 1 << 63}[pick],
			Alive: pick == 1, Name: strings.Repeat("é", 2*pick),
		}
	}
}

// sample returns a row and its baselines.
func (k kit) sample(seed uint64) (schema.Row, *Baselines) {
	random := rand.New(rand.NewPCG(seed, 0))
	at, base := course(random), new(Baselines)
	// Ages are from 1 to 32.
	ages := Choose((random.Uint64()>>32>>random.IntN(32) | 1<<random.IntN(32)) << 31)
	base.SetAges(ages)
	for i, age := range ages {
		base.Rows[i] = k.row(at(age))
		if i > 0 && age == ages[i-1] {
			base.Rows[i] = base.Rows[i-1]
		}
	}
	return k.row(at(0)), base
}

func TestARecordReadsBackAsItWasWritten(t *testing.T) {
	for _, k := range []kit{newKit(t, false), newKit(t, true)} {
		for seed := range uint64(3000) {
			row, base := k.sample(seed)
			to := schema.Audience(seed) % schema.Audiences
			var w bitio.Writer
			woke := Write(&w, k.layout, to, &row, base)
			if w.Len() > 8*MaxSize(k.layout) {
				t.Fatalf("seed %d, exact %v: %d bits exceed %d bytes", seed, k.exact, w.Len(), MaxSize(k.layout))
			}
			data, got := w.Append(nil), k.layout.NewRow()
			r := bitio.NewReader(data)
			Read(&r, k.layout, to, got, base, woke)
			if r.Err() != nil || 8*len(data)-r.Left() != w.Len() {
				t.Fatalf("seed %d, exact %v: read %d of %d bits: %v", seed, k.exact, 8*len(data)-r.Left(), w.Len(), r.Err())
			}
			for _, g := range k.layout.Groups {
				want := row
				if g.To > to {
					want = base.Rows[0]
				}
				if !g.Same(got, want) {
					t.Fatalf("seed %d, exact %v: %s differs in\n%v, want\n%v", seed, k.exact, g.Field.Path, got, want)
				}
			}
		}
	}
}

func TestAWholeRecordReadsBackAsItWasWritten(t *testing.T) {
	for _, k := range []kit{newKit(t, false), newKit(t, true)} {
		for seed := range uint64(500) {
			row, _ := k.sample(seed)
			var w bitio.Writer
			WriteChange(&w, k.layout, schema.Owner, row, k.layout.Zero)
			r, got := bitio.NewReader(w.Append(nil)), k.layout.NewRow()
			ReadChange(&r, k.layout, schema.Owner, got, k.layout.Zero)
			if r.Err() != nil || !got.Equal(row) {
				t.Fatalf("seed %d, exact %v: read\n%v, want\n%v: %v", seed, k.exact, got, row, r.Err())
			}
		}
	}
}

// FuzzRead holds that any bits either fail or give a row that can be passed on.
func FuzzRead(f *testing.F) {
	kits := []kit{newKit(f, false), newKit(f, true)}
	for seed := range uint64(16) {
		k := kits[seed%2]
		row, base := k.sample(seed)
		var w bitio.Writer
		woke := Write(&w, k.layout, schema.Owner, &row, base)
		f.Add(w.Append(nil), seed, woke)
		f.Add(w.Append(nil), seed+2, true)
	}
	f.Fuzz(func(t *testing.T, data []byte, seed uint64, woke bool) {
		k := kits[seed%2]
		_, base := k.sample(seed)
		r, row, again := bitio.NewReader(data), k.layout.NewRow(), k.layout.NewRow()
		Read(&r, k.layout, schema.Owner, row, base, woke)
		if r.Err() != nil {
			return
		}
		var w bitio.Writer
		WriteChange(&w, k.layout, schema.Owner, row, k.layout.Zero)
		r = bitio.NewReader(w.Append(nil))
		ReadChange(&r, k.layout, schema.Owner, again, k.layout.Zero)
		if r.Err() != nil || !again.Equal(row) {
			t.Errorf("it accepted\n%v, which is passed on as\n%v: %v", row, again, r.Err())
		}
	})
}
