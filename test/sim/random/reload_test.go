package random_test

import (
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

// reload has a watcher lose all but its session, as a page does, and waits until it is back.
// From then on it is held to all that a late joiner is, as the player that it was.
func (p *play) reload(w *watcher) {
	player := w.Player()
	if player == 0 || w.doomed {
		return
	}
	p.releaseAll()
	p.relink(w) // its link may be down
	watchers := p.watchers
	p.watchers = nil // since its questions end, with no answer
	w.Client = p.sim.Reload(w.Client, time.Duration(p.IntN(pick(p, []int{100, 1000, 6000})))*time.Millisecond)
	p.watchers = watchers

	w.build, w.ready, w.frameRate, w.wakes = p.build, nil, 0, 0
	clear(w.shown)
	clear(w.speeds)
	clear(w.heard)
	clear(w.owed)
	clear(w.shots)
	w.listen()
	for end := p.sim.Now() + 25*time.Second; w.Player() != player || stage.Has[Diary](p.room, w.diary) && !w.IsOwner(w.diary); p.sim.Step() {
		if p.sim.Now() > end {
			w.failf("it has not come back as player %d, with its diary: %v", player, w.Update())
		}
	}

	// What the last page had yet to deliver is lost.
	if !p.crashed {
		w.notes = p.heardBy[player]
	}
	diary, kept := dunlin.Get[Diary](w, w.diary)
	w.page = diary.Page
	if !kept {
		w.diary = 0
	}
}
