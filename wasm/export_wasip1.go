package wasm

import (
	"github.com/dunlin-net/dunlin/internal/bridge"
	"github.com/dunlin-net/dunlin/internal/world"
)

func export(game *world.Game) { bridge.Serve(bridge.New(game, bridge.Imports{})) }
