package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/examples/starter/game"
	"github.com/dunlin-net/dunlin/geom"
)

const (
	size  = 660 // pixels
	scale = 29  // pixels to a unit of the game
)

var (
	night = color.RGBA{0x08, 0x0b, 0x1c, 0xff}
	ring  = color.RGBA{0x14, 0x1b, 0x47, 0xff}
	gold  = color.RGBA{0xff, 0xe9, 0xa0, 0xff}
	mine  = color.RGBA{0x80, 0xf6, 0xff, 0xff}
	rival = color.RGBA{0xff, 0x80, 0xd2, 0xff}
)

func (window) Layout(int, int) (width, height int) { return size, size }

// Draw shows what All returns: our comet as predicted, and the others as interpolated.
func (w window) Draw(screen *ebiten.Image) {
	screen.Fill(night)
	disc(screen, geom.Vec2{}, 10.5, ring)
	for _, star := range dunlin.All[game.Star](w.client) {
		disc(screen, star.Pos, 0.35, gold)
	}
	for id, comet := range dunlin.All[game.Comet](w.client) {
		tint := rival
		if w.client.HasControl(id) {
			tint = mine
		}
		x, y := disc(screen, comet.Pos, 0.5, tint)
		ebitenutil.DebugPrintAt(screen, fmt.Sprint(comet.Score), int(x)-4, int(y)-34)
	}
	ebitenutil.DebugPrint(screen, fmt.Sprintf(" round trip %d ms", w.client.Stats().RTT.Milliseconds()))
}

// disc draws a disc, and returns its centre in pixels.
func disc(screen *ebiten.Image, at geom.Vec2, radius float32, tint color.Color) (x, y float32) {
	x, y = size/2+scale*float32(at.X), size/2+scale*float32(at.Y)
	vector.FillCircle(screen, x, y, scale*radius, tint, true)
	return x, y
}
