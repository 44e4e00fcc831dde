package motor

import (
	"fmt"
	"math"
	"slices"

	"github.com/dunlin-net/dunlin"
)

const (
	maxLendReach = 20 // metres
	maxLent      = 16 // props that one player predicts

	// loyalty is how many metres nearer a rival must be to take a prop, or how far out
	// of reach a resting one must be to go back. Without it, props would flicker.
	loyalty = 0.75
)

// Lend has players predict the props near them, so that pushing one needs no correction.
//
// A [Prop] that the server owns is controlled by the nearest player who predicts a body within
// reach metres of it, and each player has at most 16. The game must then leave the control of
// props alone. A loan takes about a round trip and 0.1 s to arrive, so reach should be
// as far as a player goes in that time. It is above 0 and at most 20.
func Lend(reach float64) dunlin.Part {
	if !(reach > 0 && reach <= maxLendReach) {
		panic(fmt.Sprintf("motor: Lend has a reach of %v; use above 0 and at most %d m", reach, maxLendReach))
	}
	return dunlin.Setup(func(w *dunlin.World) {
		if !inner(w).Serves {
			return
		}
		w.OnTick(func(step dunlin.Step) {
			if p := dunlin.Use[*physics](step); p != nil {
				p.recall(reach)
				p.lend(step, reach)
			}
		})
	})
}

// recall takes back the props that their players have left behind.
func (p *physics) recall(reach float64) {
	p.lent = slices.DeleteFunc(p.lent, func(id dunlin.ID) bool {
		b, _ := p.placed(id)
		keep := reach + loyalty
		if b.Vel.Len() > 0 {
			keep = 4 * reach // it would stand still on its way back to the past, where proxies are drawn
		}
		if p.holderGap(id, &b) < keep {
			return false
		}
		_ = p.world.RevokeControl(id) // it fails if the prop has gone, or is now a client's
		return true
	})
}

// lend gives each player the props that are in their reach, and in nobody's who is nearer.
func (p *physics) lend(step dunlin.Step, reach float64) {
	for player := range p.world.Players() {
		pawn, ok := p.predictedBody(player.ID)
		if !ok {
			continue
		}
		for id, b := range dunlin.Near[Body](step, pawn.Pos, pawn.extent()+reach+maxBodyExtent) {
			gap := gapBetween(&pawn, &b)
			if gap > reach || !p.lendable(id, &b) || gap+loyalty > p.holderGap(id, &b) {
				continue
			}
			if len(inner(p.world).Controlled(player.ID)) > maxLent || p.world.AssignControl(id, player.ID) != nil {
				break
			}
			if p.wake(id); !slices.Contains(p.lent, id) {
				p.lent = append(p.lent, id)
			}
		}
	}
}

func (p *physics) lendable(id dunlin.ID, b *Body) bool {
	_, asleep := p.asleep[id]
	return b.solid() && slices.Contains(dunlin.Use[propTypes](p.world), p.world.Type(id)) && p.world.IsOwner(id) &&
		p.world.Status(id) == dunlin.Attached && dunlin.Parent(p.world, id) == 0 && (asleep || !p.world.IsFrozen(id))
}

// holderGap returns how far a prop is from the player who has it, which is endless if nobody does.
func (p *physics) holderGap(id dunlin.ID, b *Body) float64 {
	holder, _ := p.world.Controller(id)
	if pawn, ok := p.predictedBody(holder); ok && b.solid() {
		return gapBetween(&pawn, b)
	}
	return math.Inf(1)
}

// predictedBody returns the body of a player's entity, if they predict it.
func (p *physics) predictedBody(player dunlin.PlayerID) (Body, bool) {
	id := p.world.PlayerEntity(player)
	if p.predictor(id) == 0 {
		return Body{}, false
	}
	return p.placed(id)
}

// gapBetween returns how far apart two bodies are, at the least.
func gapBetween(a, b *Body) float64 { return a.Pos.Sub(b.Pos).Len() - a.extent() - b.extent() }
