package schema

import (
	"reflect"
	"testing"
	"unsafe"
)

// neighbours has numbers that lie side by side, and differ in range, in width or in being sent.
type neighbours struct {
	Low    [2]float64 `net:"min=1,max=2"`
	High   float64    `net:"min=1,max=5"`
	Local  float64    `net:"-"`
	After  float64    `net:"min=1,max=5"`
	Narrow [3]float32 `net:"min=1,max=5"`
	Small  [3]int8    `net:"min=-3,max=3"`
	Free   int16
	Items  []tally          `net:"max=2"`
	ByName map[string]tally `net:"max=2"`
}

type tally struct {
	Count int `net:"min=0,max=3"`
}

func TestSettleAndLoadKeepEachNumberToItsOwnRange(t *testing.T) {
	f := describe(t, reflect.TypeFor[neighbours]())
	b := mustBind(t, f, f)
	want := neighbours{[2]float64{1, 2}, 5, 9, 4, [3]float32{1, 3, 5}, [3]int8{-3, 2, 3}, 999, []tally{{1}, {3}}, map[string]tally{"a": {0}}}
	for name, mend := range map[string]func(unsafe.Pointer){
		"Settle": b.Settle,
		"Load":   func(p unsafe.Pointer) { b.Load(NewLayout(f, 0, false).NewRow(), p, false) },
	} {
		got := neighbours{[2]float64{0, 4}, 9, 9, 4, [3]float32{1e-12, 3, 9}, [3]int8{-9, 2, 9}, 999, []tally{{1}, {9}}, map[string]tally{"a": {-1}}}
		mend(unsafe.Pointer(&got))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, want %+v", name, got, want)
		}
	}
}
