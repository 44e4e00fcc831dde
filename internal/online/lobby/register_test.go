package lobby

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dunlin-net/dunlin/internal/online/join"
)

type properties = map[string]string

func sleeper(name string, p properties) Entry {
	return Entry{Summary: Summary{Listing: join.Listing{Name: name, Properties: p}, Asleep: true}}
}

func TestAMatchLooksOnlyAtTheSleepingRoomsWithItsRarestProperty(t *testing.T) {
	var l Lobby
	r := &l.Register
	for i := range 1000 {
		r.Put(sleeper(fmt.Sprint("farm", i), properties{"mode": "farm", "region": "eu"}))
	}
	unlisted, awake := sleeper("unlisted", properties{"mode": "duel"}), sleeper("awake", properties{"mode": "duel"})
	unlisted.Unlisted, awake.Asleep = true, false
	for _, e := range []Entry{
		sleeper("east", properties{"mode": "duel", "region": "eu"}), sleeper("anywhere", properties{"mode": "duel"}),
		sleeper("changed", properties{"mode": "duel"}), sleeper("changed", properties{"mode": "race"}),
		sleeper("awake", properties{"mode": "duel"}), awake, unlisted, sleeper("gone", properties{"mode": "duel"}),
	} {
		r.Put(e)
	}
	r.Remove("gone")
	for _, c := range []struct {
		wanted properties
		rooms  []string
	}{
		{properties{"mode": "duel"}, []string{"anywhere", "east"}},
		{properties{"mode": "duel", "region": "eu"}, []string{"east"}},
		{properties{"mode": "duel", "region": ""}, []string{"anywhere"}},
		{properties{"mode": "golf", "region": "eu"}, nil},
	} {
		var got []string
		for room := range l.Sleeping(c.wanted) {
			got = append(got, room.Name)
		}
		slices.Sort(got)
		if looked := len(r.candidates(c.wanted)); !slices.Equal(got, c.rooms) || looked > 2 {
			t.Errorf("for %v it looks at %d rooms, and finds %q", c.wanted, looked, got)
		}
	}
	if listed := len(slices.Collect(l.Sleeping(nil))); listed != 1003 || l.Sleepers() != 1004 {
		t.Errorf("%d rooms sleep, of which %d are listed", l.Sleepers(), listed)
	}
	for _, e := range slices.Collect(r.All) {
		r.Remove(e.Name)
	}
	if len(r.listed) != 0 || l.Sleepers() != 0 {
		t.Errorf("with no rooms it keeps %d properties, and %d sleep", len(r.listed), l.Sleepers())
	}
}
