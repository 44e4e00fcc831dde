package fuzz_test

import (
	"encoding/json"
	"testing"

	"github.com/dunlin-net/dunlin/internal/core/checkpoint"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/travel"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

// FuzzTravellers spoils the players who come from another room, with their profiles. Whoever
// gets in must be fit to show to the others, and to save.
func FuzzTravellers(f *testing.F) {
	m := newMatch(f)
	m.Settle()
	m.fillPurse(m.subject)
	m.Must(m.Room.Transfer("elsewhere", m.subject.Player()))
	m.Until("the player has departed", func() bool { return m.Room.Player(m.subject.Player()) == nil })
	f.Add([]byte(stage.Got(stage.HostOf(m.Room).Save()).Trips[0].Players), "0")

	f.Fuzz(func(t *testing.T, players []byte, key string) {
		if !json.Valid(players) {
			return
		}
		m := newMatch(t)
		m.Steps(10, func(int) {})
		h, trip := stage.HostOf(m.Room), travel.Reply{}
		ask := func(kind travel.Kind) {
			body := stage.Got(json.Marshal(travel.Request{Kind: kind, ID: trip.ID, From: "elsewhere", Keys: []string{key}, Players: players}))
			h.Handle(host.Request{Kind: "dunlin.travel", Body: body}, func(reply []byte, _ error) { _ = json.Unmarshal(reply, &trip) })
		}
		ask(travel.Hold)
		ask(travel.Arrive)
		m.Steps(10, func(int) {})
		if _, err := checkpoint.Decode(save(t, h)); err != nil {
			t.Error(err)
		}
		m.settle()
		m.checkBystander()
	})
}
