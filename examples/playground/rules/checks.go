package rules

import (
	"errors"
	"strings"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/examples/playground/game"
)

// leeway is how many metres a player may have gone since the server last moved them.
const leeway = 2

// Each check sees what a client sent before anyone else does. Its error goes back to that client.

func checkChat(_ dunlin.Origin, to dunlin.Audience, chat *game.Chat) error {
	chat.Text = strings.Join(strings.Fields(chat.Text), " ")
	if to != dunlin.ToAll || chat.Text == "" {
		return errors.New("say something, and say it to everyone")
	}
	return nil
}

func (r room) checkUse(from dunlin.Origin, _ dunlin.Audience, _ *game.Use) error {
	if !game.Within(r, game.Reach+leeway, r.PlayerEntity(from.Player), from.Entity) {
		return errors.New("that is too far away")
	}
	return nil
}

// checkBall lets a client move its ball as it likes, but not make it a cannonball.
func checkBall(_ dunlin.PlayerID, _ dunlin.ID, _, now *game.Ball) error {
	const fastest = 50 // metres a second
	ball := game.Lob(now.Pos, now.Pos)
	if now.Shape != ball.Shape || now.Size != ball.Size || now.Mass != ball.Mass || level(now.Vel).Len() > fastest {
		return errors.New("that is not a ball that anyone could throw")
	}
	return nil
}
