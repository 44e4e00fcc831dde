package host

import (
	"time"

	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/transport"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
	"github.com/dunlin-net/dunlin/internal/wire/link"
)

// A page that goes cannot tell whether it is being closed or reloaded. So it hangs up with no
// goodbye, and its player stays for a while. The next page takes the session over with a new
// link, as after a move, but it has nothing else: only the numbers of messages go on.

// inUseFor is how long after a client was last heard it counts as still playing.
const inUseFor = time.Second

// reloadGrace returns how long a session outlasts its page.
func (r *Players) reloadGrace(s *Session) time.Duration {
	if r.settings.NoReloads {
		return 0
	}
	return min(s.ReloadGrace, r.settings.grace)
}

// ExpectReload has the session wait for a new page to connect, or reports why that cannot
// take it over.
func (s *Session) ExpectReload() *ending.Error {
	switch {
	case s.Ending != nil:
		return s.Ending
	case s.leaving.begun:
		return errLeft
	case s.Connected() && s.silence() < inUseFor: // a tab may have been duplicated
		return ending.New(ending.Unavailable, "another page is still playing as this player")
	}
	s.conn.lostAt = s.clock.now
	return nil
}

// finishPage runs the last messages of a page that has gone, and then is ExpectReload.
func (h *Host) finishPage(s *Session) *ending.Error {
	if why := s.ExpectReload(); why != nil {
		return why
	}
	h.receiver.runMessages(s, true)
	return s.ExpectReload() // they may have ended the session
}

// Abandon has a player leave now, since their tab's next page plays as another. It returns
// why the session has ended, or why it has not.
func (h *Host) Abandon(s *Session) *ending.Error {
	if why := h.finishPage(s); why != nil {
		return why
	}
	s.heardGoodbye(0, true)
	s.end(errLeft)
	h.Players.dismissEnded()
	return errLeft
}

// Reload gives a session to a new page, or tells that why not. See Session.Attach for reliable.
func (h *Host) Reload(s *Session, port transport.Port, reliable bool) {
	if why := h.finishPage(s); why != nil {
		Refuse(port, h.World.Schema, why)
		return
	}
	if s.run.welcomeEnd == 0 && !s.run.restored {
		s.Attach(port, reliable) // the player has been transferred here, and nothing has been sent yet
		return
	}
	h.World.Notices.Hold()
	h.Players.greetAgain(s.player, func() { s.Attach(port, reliable) })
	h.World.Notices.Release()
	s.player.tell(h.Hooks.Reload)
}

// greetAgain is greet, for a new client of a player who has had one. The caller must hold callbacks.
func (r *Players) greetAgain(p *Player, attach func()) {
	s := p.Session
	wasReady, mail := !p.Viewer.Loading || s.reloading, s.conn.stream.Mail()
	s.openLink(link.Mail{Sent: mail.Sent, Received: mail.Received}, r.settings.budget)
	r.interest.Forget(&p.Viewer)
	r.show(p)
	for _, block := range s.uploads.ids { // what the last page spawned with these never came
		s.write(message.IDPool{First: block.First, Size: int(block.End - block.First)})
	}
	attach()
	if r.world.Scene.Number != 0 {
		p.loadScene()
		s.reloading = wasReady
	}
	for c := s.uploads.held.Cursor(); c.Next(); {
		r.entities.restartOwner(c.Entity)
	}
	r.world.Questions.GiveUpOn(p.ID, "its player's page was reloaded")
}
