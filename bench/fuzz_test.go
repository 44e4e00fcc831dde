package main

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// FuzzTrace holds that a file is refused, or is a trace in order that reads back
// the same.
func FuzzTrace(f *testing.F) {
	for _, text := range []string{sample, gzipped(sample), "\uFEFFTitle\r" + strings.NewReplacer(",", ";", "\n", "\r").Replace(sample)} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		text, err := unpack(file)
		if err != nil {
			return
		}
		got, err := parseTrace(text)
		if err != nil {
			return
		}
		written := []byte(sampleHeader)
		for tick, rows := range got {
			for _, r := range rows {
				if pose, ok := got.at(tick, r.id); !ok || pose != r.Transform {
					t.Fatalf("entity %d cannot be found at tick %d", r.id, tick)
				}
				written = fmt.Appendln(written, tick, ",", r.id, ",", r.Pos.X, ",", r.Pos.Y, ",", r.Pos.Z, ",", r.Rot.X, ",", r.Rot.Y, ",", r.Rot.Z, ",", r.Rot.W)
			}
		}
		if again, err := parseTrace(written); len(got) > maxTraceTicks || !reflect.DeepEqual(again, got) {
			t.Errorf("a trace of %d ticks came back as\n%s%v", len(got), written, err)
		}
	})
}
