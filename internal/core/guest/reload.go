package guest

import "github.com/dunlin-net/dunlin/internal/wire/link"

// When a page is reloaded, a new guest takes its session over. All that it has from the last
// is the number of its last message. The room knows a message that it has had, and each
// question, by its number, even after a crash.

// Unload is Close with no goodbye, for a page that may be back. It returns what Follow needs.
func (g *Guest) Unload() (sent uint64) {
	if g.err == nil && !g.Parting() {
		g.sendLastState()
		g.Link.Budget.Renew()
		g.inputs.repeatLast()
		g.flush()
		g.err = errClosed
		g.Port.Close()
	}
	_ = g.Close() // nobody is left to tell
	return g.stream.Sent()
}

// Follow has a new session's messages go on from those of a page that was unloaded.
func (s *Session) Follow(sent uint64) { s.stream = link.NewStream(link.Mail{Sent: sent}) }
