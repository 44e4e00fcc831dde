package host

import (
	"time"

	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

// maxLoading is how long after a player has joined the slow work that this set off
// counts as their loading. A chain of work that goes on for longer is something else.
const maxLoading = time.Minute

// Loading follows the slow work that the rules start as a player joins. A crash or a move
// loses its result, so a restored room has such a player leave and join again.
type Loading struct {
	clock   *clock
	current *Player // whose joining the game code that is running is part of, or nil
}

// A load is one player's share of that.
type load struct {
	pending int // pieces of work
	until   time.Duration
}

// begin runs the hooks of a player who joins, or who has loaded the scene.
func (l *Loading) begin(p *Player, hooks []func(*Player)) {
	p.load.until = l.clock.now + maxLoading
	l.as(p, func() { p.tell(hooks) })
}

func (l *Loading) as(p *Player, f func()) {
	outer := l.current
	l.current = p
	f()
	l.current = outer
}

// Track is called as slow work starts. The function that it returns must be called with
// the work's result, which may be nil, and runs that.
func (l *Loading) Track() (finish func(then func())) {
	p := l.current
	if p != nil {
		p.load.pending++
	}
	return func(then func()) {
		if p != nil {
			p.load.pending--
		}
		if then != nil {
			l.as(p, then)
		}
	}
}

// unfinished reports whether a player is still waiting for their data.
func (l *Loading) unfinished(p *Player) bool { return p.load.pending > 0 && l.clock.now < p.load.until }

// joinAgain has the rules start over with a player whose loading was lost. OnLeave undoes
// what OnJoin had done, as for any player who leaves before their data has come.
func (r *Players) joinAgain(p *Player) {
	s := p.Session
	if s != nil && s.Ending != nil { // OnRestore has kicked it
		return
	}
	if s != nil {
		s.Ending = ending.New(ending.Unavailable, "the room was restored while the player's data was loading, so the player joins again")
	}
	p.leaving = true
	for _, hook := range r.hooks.Leave {
		hook(p)
	}
	p.leaving = false
	if s != nil {
		s.Ending, s.reloading = nil, false
	}
	r.Loading.begin(p, r.hooks.Join)
	if !p.Viewer.Loading {
		r.Loading.begin(p, r.hooks.Ready)
	}
}
