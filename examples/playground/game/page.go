package game

import (
	"fmt"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
)

// The page calls these, so that it needs no copy of a level or of the physics.

// blocks returns what to draw of a scene.
func blocks(_ *dunlin.World, name string) ([]Block, error) {
	scene, ok := Scenes[name]
	if !ok {
		return nil, fmt.Errorf("this page has no scene %q; reload it", name)
	}
	return scene.Blocks, nil
}

// usable returns the chest or the gate that a player is within Reach of, or 0.
func usable(w *dunlin.World, player dunlin.PlayerID) (dunlin.ID, error) {
	for _, sceneID := range []string{"chest", "gate"} {
		if thing := w.SceneEntity(sceneID); Within(w, Reach, w.PlayerEntity(player), thing) {
			return thing, nil
		}
	}
	return 0, nil
}

// lob returns a ball that leaves one place, and comes down on another if that is in range.
func lob(_ *dunlin.World, throw struct{ From, To geom.Vec3 }) (Ball, error) {
	return Lob(throw.From, throw.To), nil
}
