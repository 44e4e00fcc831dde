package outlive_test

import (
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/simtest"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

func TestAHandOverThatACrashUndidIsNotTakenForTheNext(t *testing.T) {
	for name, c := range map[string]struct {
		ownedAtCheckpoint bool
		crashesBefore     int
	}{
		"of the server's entity":      {},
		"of the client's entity":      {ownedAtCheckpoint: true},
		"in a run that a crash began": {crashesBefore: 1},
	} {
		t.Run(name, func(t *testing.T) { handOverTwice(t, c.ownedAtCheckpoint, c.crashesBefore) })
	}
}

// handOverTwice gives an entity to a client, and after a crash does so again, unknown to it.
func handOverTwice(t *testing.T, ownedAtCheckpoint bool, crashesBefore int) {
	type Parcel struct{ Label int }
	s := stage.New(t, dunlin.NewGame("post", dunlin.Entity[Parcel](dunlin.Transferable(dunlin.ServerAdopts))), nil)
	c := s.Enter("ann", stage.Clean)
	id := stage.Spawn(s, s.Room, Parcel{1})
	handOver := func(label int) {
		s.Must(s.Room.SetOwner(id, 0))
		stage.Edit[Parcel](s, s.Room, id).Label = label
		s.Must(s.Room.SetOwner(id, c.Player()))
	}
	if ownedAtCheckpoint {
		handOver(1)
	}
	s.Settle()
	s.Checkpoint()
	for range crashesBefore {
		s.Crash()
		s.Run(5 * time.Second)
	}
	handOver(2)
	s.Settle()

	s.SetLink(c, simtest.Link{Loss: 1})
	s.Crash()
	handOver(3)
	s.SetLink(c, stage.Clean)
	s.Run(5 * time.Second)
	if inRoom, owned := stage.Get[Parcel](s, s.Room, id), stage.Get[Parcel](s, c, id); inRoom.Label != 3 || owned.Label != 3 || !c.IsOwner(id) {
		t.Errorf("the room has %v and the owner %v, want the label 3", inRoom, owned)
	}
}
