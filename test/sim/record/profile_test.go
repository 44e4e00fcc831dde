package record

import (
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

func TestAReplayHasAProfileForAsLongAsItsPlayerStayed(t *testing.T) {
	t.Parallel()
	type Badge struct{ Stars int }
	badges := dunlin.NewGame("yard", dunlin.Profile[Badge]())
	m := &match{Stage: stage.New(t, badges, nil)}
	m.path = stage.Got(m.Room.Record(t.TempDir()))
	ann := m.Enter("ann", stage.Clean)
	id := dunlin.ProfileOf[Badge](m.Room, ann.Player())
	stage.Edit[Badge](t, m.Room, id).Stars = 3
	m.Run(4 * time.Second)
	m.Must(m.Room.Transfer("mine", ann.Player()))
	m.Run(2 * time.Second)

	c := show(t, m.file())
	spectator := c.spectatorOf(badges)
	c.Run(3 * time.Second)
	stage.Equal(t, "the stars that a spectator sees", stage.Get[Badge](t, spectator, id).Stars, 3)
	if player, _ := c.Room.Controller(id); player != 1 {
		t.Errorf("the profile is that of player %d", player)
	}
	c.Run(5 * time.Second)
	stage.Equal(t, "the type of the profile, after its player has left", c.Room.Type(id), 0)
}
