package server_test

import (
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/simtest"
)

func TestTheUsualOnLeaveSuitsAPlayerWithNoEntity(t *testing.T) {
	var results []error
	sim := simtest.New(t, dunlin.NewGame("empty"), func(room *server.Room) {
		room.OnLeave(func(p *server.Player) { results = append(results, room.Destroy(room.PlayerEntity(p.ID))) })
	})
	c := sim.Join("Ada", simtest.Link{})
	sim.Run(time.Second)
	_ = c.Close()
	if sim.Run(time.Second); len(results) != 1 || results[0] != nil {
		t.Errorf("Destroy returned %v", results)
	}
}
