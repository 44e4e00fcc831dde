package schema

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/dunlin-net/dunlin/geom"
)

func TestAConvertedRowIsAsIfItsValueWereLoadedAtThatPrecision(t *testing.T) {
	type crate struct {
		Pos         geom.Vec3 `net:"step=0.01"`
		Rot, Unset  geom.Quat `net:"step=0.001"`
		Loads       []float32 `net:"step=0.5,itemmin=1,max=3"`
		Exact, Heat float64
		Label       string `net:"max=8"`
	}
	f := describe(t, reflect.TypeFor[crate]())
	b, layouts := mustBind(t, f, f), map[bool]*Layout{false: NewLayout(f, 0, false), true: NewLayout(f, 0, true)}
	for _, exact := range []bool{false, true} {
		value := crate{Pos: geom.Vec3{X: 1.234, Y: -5}, Rot: geom.AxisAngle(geom.Vec3{X: 1, Z: 2}, 2), Loads: []float32{1.7}, Exact: 0.1, Label: "tea"}
		row, want := layouts[exact].NewRow(), layouts[!exact].NewRow()
		b.Load(row, unsafe.Pointer(&value), exact)
		if err := b.Store(unsafe.Pointer(&value), row, Owner, exact); err != nil {
			t.Fatal(err)
		}
		b.Load(want, unsafe.Pointer(&value), !exact)
		if got := layouts[!exact].Convert(row, layouts[exact]); !got.Equal(want) {
			t.Errorf("from exact=%v it is\n%v, not\n%v", exact, got, want)
		}
	}
}
