package random_test

import (
	"errors"
	"maps"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/simtest"
)

// disrupt now and then breaks a connection, reloads a page, overloads the room, moves it, deploys or kills it.
func (p *play) disrupt(w *watcher) {
	switch p.IntN(12) {
	case 0:
		p.sim.Cut(w.Client)
	case 1:
		p.sim.SetLink(w.Client, simtest.Link{Loss: 1, Reliable: w.reliable}) // until its link next changes
	case 2:
		p.shed(pick(p, []uint64{0, 0, 1, 3}))
	case 3:
		if p.allJoined() {
			p.releaseAll()
			p.sim.Move()
			p.remember()
		}
	case 8, 9:
		if p.allJoined() {
			p.deploy()
		}
	case 10:
		p.reload(w)
	case 4, 5:
		p.sim.Checkpoint()
		p.remember()
	case 6, 7:
		if p.crashes && p.saved != nil && len(p.saved.watchers) >= 2 && p.allJoined() && len(p.leavers) == 0 {
			p.recall()
			p.errands.crashed[p.room] = true
			p.sim.Crash()
			p.keepsakesAreWhole()
		}
	}
}

// allJoined reports whether each client has its welcome, without which it has no
// session to resume.
func (p *play) allJoined() bool {
	for _, w := range p.watchers {
		if w.Player() == 0 {
			return false
		}
	}
	return true
}

func (p *play) host() *host.Host { return host.Of(world.Unwrap(p.room.World)) }

func (p *play) shed(sends uint64) { p.host().Settings.Shed = sends }

// A memory is what the test knew of the room at its last checkpoint.
type memory struct {
	groups   map[dunlin.ID][]string
	teams    map[dunlin.ID]int
	reach    float64
	heardBy  map[dunlin.PlayerID]int
	notes    int
	watchers map[*watcher]watcher
}

func (p *play) remember() {
	p.saved = &memory{maps.Clone(p.groups), maps.Clone(p.teams), p.reach, maps.Clone(p.heardBy), p.notes, map[*watcher]watcher{}}
	for _, w := range p.watchers {
		if p.room.Player(w.Player()) != nil {
			p.saved.watchers[w] = *w
		}
	}
}

func (p *play) recall() {
	m := p.saved
	p.crashed, p.groups, p.teams, p.reach, p.heardBy = true, maps.Clone(m.groups), maps.Clone(m.teams), m.reach, maps.Clone(m.heardBy)
	for _, w := range p.watchers {
		then, had := m.watchers[w]
		w.groups, w.team, w.view, w.doomed = then.groups, then.team, then.view, !had
		maps.DeleteFunc(w.owed, func(note int, _ bool) bool { return note > m.notes })
	}
}

// forgotten reports whether a client has been told that the restored room never had it.
func (w *watcher) forgotten() bool {
	if !w.doomed {
		return false
	}
	why, ok := errors.AsType[*dunlin.Disconnect](w.Update())
	return ok && why.Reason == dunlin.Expired
}

// follows reports whether a client's note may come after another. A crash loses some.
func (p *play) follows(note, last int) bool { return note == last+1 || p.crashed && note > last }

// predicts checks that a pawn on the move is corrected once for one shove, and
// never otherwise: the replay must arrive just where the room does.
func (p *play) predicts() {
	w := p.watchers[0]
	var unit Unit
	unit.bump()
	id, err := dunlin.Spawn(p.room, unit)
	p.must(errors.Join(err, p.room.AssignControl(id, w.Player())))
	p.sim.Run(time.Second)
	corrections := 0
	w.OnCorrection(func(c client.Correction) {
		if c.Entity == id {
			corrections++
		}
	})
	for tick := range 60 {
		if err := dunlin.SetInput(w, id, Input{Push: p.vec(1)}); err != nil {
			p.Fatal(err)
		}
		p.step()
		if tick == 20 {
			p.core(id).Pos = p.core(id).Pos.Add(geom.Vec3{X: 1})
		}
	}
	if corrections != 1 {
		w.failf("one shove made %d corrections", corrections)
	}
}
