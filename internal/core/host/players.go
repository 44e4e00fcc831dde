package host

import (
	"cmp"
	"slices"
	"time"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/interest"
	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/transport"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// MaxPlayers is the most players in a room, with its bots.
const MaxPlayers = interest.MaxViewers

const (
	// awayAfter is how long a client is silent before the rules hear of it.
	awayAfter = 2 * time.Second
	// maxSilence is how long a client whose connection lives may send nothing. It is well
	// short of the time that packet numbers take to wrap.
	maxSilence = 15 * time.Minute
)

// Players is who is in a room: it has them join, go away, come back and leave.
type Players struct {
	Seats   Seats
	Loading Loading

	world    *world.World
	interest *interest.Map
	clock    *clock
	settings *Settings
	hooks    *Hooks
	entities *Entities
	orphans  orphans
	away     func() int // counts those who have left for another room, and may have to come back

	all      []*Player  // in the order of their IDs
	sessions []*Session // of those that are clients
	lastID   world.PlayerID
	departed departed
	closed   bool
}

// All returns the players, in the order in which they joined.
func (r *Players) All() []*Player { return r.all }

// Get returns a player of the room, or nil.
func (r *Players) Get(id world.PlayerID) *Player {
	if i, ok := slices.BinarySearchFunc(r.all, id, func(p *Player, id world.PlayerID) int { return cmp.Compare(p.ID, id) }); ok {
		return r.all[i]
	}
	return nil
}

// Clients returns the number of clients, with those who are away.
func (r *Players) Clients() int { return len(r.sessions) }

// SkipTo has later players numbered from above an ID.
func (r *Players) SkipTo(id world.PlayerID) { r.lastID = max(r.lastID, id) }

// Session returns the session with a key, or says why there is none. One that is draining
// can still be resumed.
func (r *Players) Session(key string) (*Session, *ending.Error) {
	// A player who has left and come back has several, of which the newest counts.
	for _, s := range slices.Backward(slices.Concat(r.departed.draining, r.sessions)) {
		switch {
		case s.Key != key:
		case s.farewell.phase == hungUp:
			return nil, s.Ending
		default:
			return s, nil
		}
	}
	return nil, r.departed.why(key)
}

// checkSpace reports why the room cannot take some more clients.
func (r *Players) checkSpace(more int) error {
	switch capacity := r.settings.capacity; {
	case r.closed:
		return ending.New(ending.Stopped, "the room has closed")
	case len(r.sessions)+r.away()+more > capacity:
		return ending.New(ending.Full, "the room is full: it takes %d clients", capacity)
	}
	return nil
}

// Join adds the client at the other end of a port. See Session.Attach for reliable.
func (r *Players) Join(pass Pass, port transport.Port, reliable bool) error {
	s := newSession(pass, r.clock, r.settings.budget)
	_, err := r.add(pass.Name, s, func(p *Player) { r.greet(p, func() { s.Attach(port, reliable) }) })
	if err != nil {
		Refuse(port, r.world.Schema, ending.Of(err, ending.Invalid))
	}
	return err
}

// AddBot adds a player whose inputs the rules set.
func (r *Players) AddBot(name string) (*Player, error) { return r.add(name, nil, func(*Player) {}) }

// add adds a player. It calls greet before any callback has heard of them.
func (r *Players) add(name string, s *Session, greet func(*Player)) (*Player, error) {
	if s != nil {
		if err := r.Seats.take(s.Pass); err != nil {
			return nil, err
		}
	}
	r.world.Notices.Hold()
	p, err := r.enrol(name, s, func(world.PlayerID) error { return nil })
	if err == nil {
		greet(p)
	}
	r.world.Notices.Release()
	if err == nil {
		r.tellJoin(p)
	}
	return p, err
}

// enrol puts a player on the roster, with the profiles that unpack makes and empty ones of
// the other types. The caller must hold callbacks.
func (r *Players) enrol(name string, s *Session, unpack func(world.PlayerID) error) (*Player, error) {
	w := r.world
	if len(r.all) >= MaxPlayers || r.lastID+1 == 0 {
		return nil, ending.New(ending.Full, "the room is full: it holds at most %d players", MaxPlayers)
	}
	if err := game.CheckName("player", name); err != nil && name != "" {
		return nil, err
	}
	state := &game.Player{ID: r.lastID + 1, Name: name, Bot: s == nil}
	if _, err := w.Create(w.Roster.Table, unsafe.Pointer(state), world.Birth{}); err != nil {
		return nil, err
	}
	r.lastID = state.ID
	if err := cmp.Or(unpack(state.ID), r.entities.completeProfiles(state.ID)); err != nil {
		r.entities.removePlayer(state.ID)
		return nil, err
	}
	return r.list(state, s), nil
}

// greet gives a new client what it needs before anything else. Attach connects it, if it is there.
func (r *Players) greet(p *Player, attach func()) {
	r.connect(p)
	r.topUpIDs(p.Session) // before the welcome, so that a client can spawn as soon as it has joined
	attach()
	if r.world.Scene.Number != 0 {
		p.loadScene()
	}
}

func (r *Players) tellJoin(p *Player) {
	r.Loading.begin(p, r.hooks.Join)
	if p.Session == nil || r.world.Scene.Number == 0 {
		r.Loading.begin(p, r.hooks.Ready)
	}
}

// list adds a player who is in the roster.
func (r *Players) list(state *game.Player, s *Session) *Player {
	p := &Player{ID: state.ID, Name: state.Name, Session: s, Viewer: interest.Viewer{Player: state.ID}, room: r}
	r.all = append(r.all, p)
	return p
}

// connect has a player's client sent the room, and heard by it.
func (r *Players) connect(p *Player) {
	p.Session.player = p
	r.sessions = append(r.sessions, p.Session)
	r.show(p)
}

// show joins a session's present link to the room's entities, both ways.
func (r *Players) show(p *Player) {
	s, u := p.Session, &p.Session.uploads
	p.Viewer.Sender.Stream = s.writeBig
	p.Viewer.SendGroupSet = func(set world.Groups, members []world.Groups) { s.write(message.GroupSet{Set: set, Members: members}) }
	r.interest.Add(&p.Viewer)
	u.held, u.firstScene = r.entities.holdingsOf(p.ID), r.world.Scene.Number
	u.tracks.Shapes = make([]*replicate.Shape, len(r.world.Tables))
	for i, t := range r.world.Tables {
		if t.Ownable() {
			u.tracks.Shapes[i] = t.Shape
		}
	}
}

// topUpIDs sends a client more IDs to spawn with, once it has used half of them.
func (r *Players) topUpIDs(s *Session) {
	left, size := s.uploads.ids.Len(), r.settings.poolSize
	if left > size/2 || !slices.ContainsFunc(r.world.Tables, func(t *world.Table) bool { return t.Quota > 0 }) {
		return
	}
	if block, err := r.entities.Reserve(size - left); err == nil {
		s.uploads.ids = append(s.uploads.ids, block)
		s.write(message.IDPool{First: block.First, Size: size - left})
	}
}

// checkPresence ends a session that has waited long enough, and tells the rules when its
// player goes away or comes back.
func (r *Players) checkPresence(s *Session) {
	p := s.player
	switch silence := s.silence(); {
	case s.Ending != nil, s.leaving.begun:
	case s.conn.unloaded && r.clock.now-s.conn.lostAt >= r.reloadGrace(s):
		s.heardGoodbye(0, true)
	case !s.Connected() && r.clock.now-s.conn.lostAt >= r.settings.grace:
		s.end(ending.New(ending.TimedOut, "the connection was lost, and not regained in time"))
	case silence > maxSilence:
		s.end(ending.New(ending.TimedOut, "the client was silent for %v", maxSilence))
	case p.Away() && s.conn.spoke:
		r.world.Roster.Player(p.ID).Away = false
		p.tell(r.hooks.Back)
	case !p.Away() && silence >= awayAfter:
		r.world.Roster.Player(p.ID).Away = true
		p.tell(r.hooks.Away)
	}
	s.conn.spoke = false
}

// dismissEnded has the players whose sessions have ended leave.
func (r *Players) dismissEnded() {
	for {
		i := slices.IndexFunc(r.sessions, func(s *Session) bool { return s.Ending != nil })
		if i < 0 {
			return
		}
		r.leave(r.unseat(i))
	}
}

// dismissAll ends every session, and has every player leave: first the clients, and then the bots.
func (r *Players) dismissAll(why *ending.Error) {
	r.dismissEnded()
	r.closed = true
	for _, s := range r.sessions {
		r.end(s, why)
	}
	var clients []*Player
	for len(r.sessions) > 0 {
		clients = append(clients, r.unseat(0))
	}
	for _, p := range clients {
		r.leave(p)
	}
	for _, bot := range slices.Clone(r.all) {
		r.leave(bot)
	}
	for _, s := range r.departed.draining {
		if s.farewell.phase == lastCall {
			s.writeGoodbye()
		}
	}
}

// unseat takes an ended session out of the room, and returns its player.
func (r *Players) unseat(i int) *Player {
	s := r.sessions[i]
	r.sessions = slices.Delete(r.sessions, i, i+1)
	r.interest.Remove(&s.player.Viewer)
	r.departed.add(s)
	return s.player
}

func (r *Players) leave(p *Player) {
	if !p.leaving {
		r.tellLeave(p)
		r.remove(p)
	}
}

func (r *Players) tellLeave(p *Player) {
	p.leaving = true
	r.entities.holdingsOf(p.ID).closed = true
	for _, hook := range r.hooks.Leave {
		hook(p)
	}
	if p.Session != nil {
		r.orphans.check(p.Session, r.sessions)
	}
}

func (r *Players) remove(p *Player) {
	r.all = slices.DeleteFunc(r.all, func(other *Player) bool { return other == p })
	for _, other := range r.all {
		if other.Viewer.Follows == &p.Viewer {
			r.interest.Spectate(&other.Viewer, nil)
		}
	}
	r.entities.removePlayer(p.ID)
}
