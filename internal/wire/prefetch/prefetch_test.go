package prefetch

import (
	"testing"
	"unsafe"
)

func TestAskingForAnythingIsHarmless(t *testing.T) {
	Value[[100]int](nil)
	Value(new(struct{}))
	Start(nil)
	data := [40]int64{0: 1, 39: 2}
	Value(&data)
	Start(unsafe.Pointer(&data[39]))
	Four(nil, &data[0], &data[39], nil)
	if data != [40]int64{0: 1, 39: 2} {
		t.Error("the memory has changed")
	}
}
