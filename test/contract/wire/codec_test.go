package wire

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"testing"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/codec"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

func TestTheHuffmanTablesArePublished(t *testing.T) {
	source, err := os.ReadFile(filepath.Join(root, "internal", "wire", "codec", "lengths.go"))
	check(t, err)
	var lengths []any
	for _, m := range regexp.MustCompile(`"([0-9a-f]+)",`).FindAllSubmatch(source, -1) {
		lengths = append(lengths, string(m[1]))
	}
	if len(lengths) != 224 {
		t.Fatalf("found %d tables, and the pages say 224", len(lengths))
	}
	hold(t, "huffman.json", object{"lengths", lengths})
}

func TestTheCodecMatchesItsVectors(t *testing.T) {
	hold(t, "codec.json", object{"values", values(t), "deltas", deltas(t), "series", series(t)})
}

func sameRow(t *testing.T, got, want schema.Row) {
	t.Helper()
	if !got.Equal(want) {
		t.Fatalf("wrote %v, and read %v", want, got)
	}
}

// visible returns a row without the fields that are not for an audience.
func visible(l *schema.Layout, row schema.Row, to schema.Audience) schema.Row {
	row = row.Clone()
	for _, g := range l.Groups {
		if g.To > to && g.Coding == schema.Text {
			row.Texts[g.Lane] = ""
		} else if g.To > to {
			clear(row.Nums[g.Lane:][:g.Size])
		}
	}
	return row
}

func values(t *testing.T) (list []any) {
	add := func(p any, view replicate.View) {
		table, row := rowOf(t, p, view.Exact)
		l := table.Shape.Layout(view)
		var w bitio.Writer
		codec.WriteChange(&w, l, view.To, row, l.Zero)
		got := l.NewRow()
		readBack(t, &w, func(r *bitio.Reader) { codec.ReadChange(r, l, view.To, got, l.Zero) })
		sameRow(t, got, visible(l, row, view.To))
		list = append(list, coded(object{"type", table.Index, "audience", view.To, "exact", view.Exact, "row", lanes(got)}, &w))
	}
	add(&Kite{}, replicate.View{})
	add(&Kite{Pos: geom.Vec2{X: 0.1, Y: -0.2}}, replicate.View{})
	for _, view := range []replicate.View{{}, {To: schema.Team}, {To: schema.Owner, Exact: true}} {
		add(&Rock{Pos: geom.Vec3{X: 1, Y: -200, Z: 0.02}, Rot: geom.Quat{X: 0.6, Z: -0.8}, Heat: 20}, view)
		add(&Ship{Pos: geom.Vec2{Y: 3}, Shots: 2, Code: -9}, view)
		add(fullSampler(), view)
	}
	return list
}

func delta(t *testing.T, table *world.Table, view replicate.View, ages codec.Ages, row schema.Row, baselines [3]schema.Row) object {
	l, base := table.Shape.Layout(view), &codec.Baselines{Rows: baselines}
	base.SetAges(ages)
	var w bitio.Writer
	woken := codec.Write(&w, l, view.To, &row, base)
	got := l.NewRow()
	readBack(t, &w, func(r *bitio.Reader) { codec.Read(r, l, view.To, got, base, woken) })
	sameRow(t, got, row)
	return coded(object{
		"type", table.Index, "audience", view.To, "exact", view.Exact, "ages", ages,
		"baselines", []any{lanes(baselines[0]), lanes(baselines[1]), lanes(baselines[2])}, "woken", woken, "row", lanes(row),
	}, &w)
}

func deltas(t *testing.T) (list []any) {
	random := rand.New(rand.NewPCG(1, 2))
	rocks := emptyWorld(true).Table(reflect.TypeFor[Rock]())
	for _, ages := range []codec.Ages{{1, 2, 4}, {2, 3, 5}, {4, 6, 8}, {1, 3, 3}, {5, 5, 5}, {1, 9, 32}, {30, 31, 32}} {
		for _, force := range []int64{0, 1, 2, 6, 20, 300} {
			at := flight(random, rocks.Shape.Stepped, force)
			list = append(list, delta(t, rocks, replicate.View{}, ages, at(0), [3]schema.Row{at(ages[0]), at(ages[1]), at(ages[2])}))
		}
	}

	// Each is a state, and then its baselines.
	changed := fullSampler()
	changed.Level, changed.Seed, changed.Yaw, changed.Name, changed.Cargo = 6, 1<<62, 3, "", append(changed.Cargo, Crate{1, "rum"})
	changed.Stock["silk"] = 1
	ship := func(x float64) *Ship { return &Ship{Pos: geom.Vec2{X: x, Y: -x * 1e6}} }
	for _, states := range [][4]any{
		{&Kite{}, &Kite{}, &Kite{}, &Kite{}},
		{changed, fullSampler(), fullSampler(), fullSampler()},
		{ship(3), ship(2.5), ship(2), ship(1)},
		{ship(0.5), ship(0), ship(-0.5), ship(-1.5)},
		{&Rock{}, &Rock{Rot: geom.Quat{W: 1}}, &Rock{}, &Rock{}},
		{&Rock{Rot: geom.Quat{X: -0.8, Y: 0.6}}, &Rock{Rot: geom.Quat{X: -0.6, Y: 0.8}}, &Rock{Rot: geom.Quat{X: 0.8, Y: -0.6}}, &Rock{}},
	} {
		for _, exact := range []bool{false, true} {
			var table *world.Table
			var rows [4]schema.Row
			for i, p := range states {
				table, rows[i] = rowOf(t, p, exact)
			}
			list = append(list, delta(t, table, replicate.View{To: schema.Owner, Exact: exact}, codec.Ages{1, 2, 4}, rows[0], [3]schema.Row(rows[1:])))
		}
	}
	return list
}

// flight returns the rows of a Rock by their age, on a course that some force bends.
// It works in integers, so that every processor makes the same.
func flight(random *rand.Rand, l *schema.Layout, force int64) func(age uint8) schema.Row {
	between := func(size int64) int64 { return int64(random.Uint64()%uint64(2*size+1)) - size }
	var course [7][3]int64 // of the position and the rotation, in quarters of a step
	for i := range course {
		course[i] = [3]int64{between(4000), between(200), between(force)}
	}
	if force%2 == 0 {
		course[between(1)+1] = [3]int64{400} // one lane stands still
	}
	return func(age uint8) schema.Row {
		row, n := l.NewRow(), int64(age)
		for i, c := range course {
			row.Nums[i] = (c[0] + c[1]*n + c[2]*n*n) / 4
		}
		unitRotation(&l.Groups[1], row.Nums[3:8])
		return row
	}
}

// unitRotation makes the lanes of a rotation from any four parts.
func unitRotation(g *schema.Group, lanes []int64) {
	var squared, length int64
	largest := 0
	for i, v := range lanes[:4] {
		squared += v * v
		if v*v > lanes[largest]*lanes[largest] {
			largest = i
		}
	}
	for length*length < squared {
		length++
	}
	if lanes[largest] < 0 {
		length = -length
	}
	for i := range 4 {
		lanes[i] = lanes[i] * 1000 / length
	}
	lanes[4] = int64(largest + 1)
	g.Complete(lanes)
}

func series(t *testing.T) (list []any) {
	for _, states := range [][]any{
		{&Kite{}},
		{&Kite{geom.Vec2{X: 1}}, &Kite{geom.Vec2{X: 1, Y: 0.1}}, &Kite{geom.Vec2{X: 1, Y: 0.1}}, &Kite{geom.Vec2{X: 1, Y: -90}}},
		{&Rock{Rot: geom.Quat{X: 0.6, Y: 0.8}}, &Rock{Rot: geom.Quat{X: 0.8, Y: 0.6}, Heat: -1}, &Rock{Heat: 1}},
		{fullSampler(), fullSampler(), &Sampler{Name: "x"}},
	} {
		var table *world.Table
		var shown []any
		rows, got := make([]schema.Row, len(states)), make([]schema.Row, len(states))
		for i, p := range states {
			table, rows[i] = rowOf(t, p, false)
			got[i], shown = table.Shape.Stepped.NewRow(), append(shown, lanes(rows[i]))
		}
		var w bitio.Writer
		codec.WriteSeries(&w, table.Shape.Stepped, rows)
		readBack(t, &w, func(r *bitio.Reader) { codec.ReadSeries(r, table.Shape.Stepped, got) })
		for i := range rows {
			sameRow(t, got[i], rows[i])
		}
		list = append(list, coded(object{"type", table.Index, "rows", shown}, &w))
	}
	return list
}
