package timeline_test

import (
	"testing"

	"github.com/dunlin-net/dunlin/internal/core/timeline"
)

// drifting marks the samples of a path that are no teleport, as a receiver would.
func drifting(p timeline.Path) timeline.Path {
	for i := range p.Track.Samples {
		p.Track.Samples[i].Drifted = !p.Track.Samples[i].Jumped
	}
	return p
}

func TestAGlideIsAPathOnWhichAnEntityKeepsMoving(t *testing.T) {
	w, e := newBall(t)
	for letters, want := range map[string]bool{"0123": true, "01-4": true, "0023": false, "0122": false, "01c3": false, "0b23": false} {
		var g timeline.Glide
		if got := g.Begin(e.Table.Binding, drifting(pathOf(w, e, letters)), 1); got != want {
			t.Errorf("from its second sample, %s glides: %v", letters, got)
		}
	}
}

func TestAGlideGivesThePosesOfItsPathAsThatGrows(t *testing.T) {
	w, e := newBall(t)
	b, whole := e.Table.Binding, drifting(pathOf(w, e, "013-84"))
	var g timeline.Glide
	if !g.Begin(b, drifting(pathOf(w, e, "013")), 1) || !g.Extend(whole) {
		t.Fatal("it does not glide")
	}
	got, want := b.NewPose(), b.NewPose()
	for tick := 33.0; tick < 45; tick += 0.5 {
		point := whole.At(tick, 1)
		if _, end := g.Leg(); tick >= end {
			if snapshot, _ := g.Pass(); snapshot != whole.Track.Samples[point.Sample].Snapshot {
				t.Errorf("at tick %v it has passed snapshot %d", tick, snapshot)
			}
		}
		g.Pose(got, tick)
		whole.Pose(want, new(timeline.Ends), b, point)
		if xOf(e, got) != xOf(e, want) {
			t.Errorf("at tick %v it is at %v, not %v", tick, got, want)
		}
	}
	if _, ok := g.Pass(); ok {
		t.Error("it goes past the newest sample")
	}
	whole.Track.Amended = true
	if g.Extend(whole) {
		t.Error("it glides on, though a sample has come late")
	}
}
