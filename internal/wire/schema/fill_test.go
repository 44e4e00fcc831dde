package schema_test

import (
	"reflect"
	"strconv"
	"testing"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// The time for each entry should be no longer at the larger size.
func BenchmarkFillingTheZerosOfAMap(b *testing.B) {
	type ledger struct {
		Sums map[int]int `net:"max=10000"`
	}
	field, err := schema.Describe(reflect.TypeFor[ledger]())
	if err != nil {
		b.Fatal(err)
	}
	binding, _ := schema.Bind(field, field) // a type matches itself
	layout := schema.NewLayout(field, 0, false)
	for _, n := range []int{1000, 10_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			rowOf := func(sum int) schema.Row {
				value, row := ledger{map[int]int{}}, layout.NewRow()
				for key := range n {
					value.Sums[key] = sum
				}
				binding.Load(row, unsafe.Pointer(&value), false)
				return row
			}
			zeros, ones := rowOf(0), rowOf(1)
			for b.Loop() {
				if row := zeros.Clone(); !layout.FillZeros(row, ones, nil) || !row.Equal(ones) {
					b.Fatal("some zeros are left")
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/entry")
		})
	}
}
