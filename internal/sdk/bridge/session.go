package bridge

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/guest"
	"github.com/dunlin-net/dunlin/internal/online/resume"
	"github.com/dunlin-net/dunlin/internal/transport"
	"github.com/dunlin-net/dunlin/internal/transport/netsim"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
	"github.com/dunlin-net/dunlin/internal/wire/input"
)

// protocolVersion is a copy of join.Version, since importing that package would add 20 KB
// to a download.
const protocolVersion = 2

// A session has the verbs by which the host connects a client, and runs its frames.
type session struct {
	*peer
	findGame func(declarations []byte) (*game.Game, error)
	warn     func(error)
	game     *game.Game // nil until it is declared

	line    line
	port    *port
	network netsim.Conditions
	first   *resume.First
	resume  *resume.Machine
	attempt func(attempt) bool // nil if the host does not resume
}

// Declared returns a game's declarations as its generated code holds them.
func Declared(game *game.Game) ([]byte, error) {
	s, err := game.Schema(0, 0)
	if err != nil {
		return nil, err
	}
	return s.Bytes(), nil
}

func (s *session) declare(theirs []byte) (protocol int, _ error) {
	if s.game != nil {
		return 0, errors.New("the game is declared already")
	}
	game, err := s.findGame(bytes.Clone(theirs))
	if err != nil {
		return 0, err
	}
	if ours, err := Declared(game); err != nil || !bytes.Equal(ours, theirs) {
		return 0, errors.New("game.ts and the WebAssembly core are from different builds; run dunlin build again, and serve both")
	}
	s.game = game
	return protocolVersion, nil
}

func (s *session) connect(url string, t ticket, stream bool) error {
	served := bytes.Clone(t.schema)
	back := resume.Ticket{Room: t.room, Run: t.run, Stay: t.stay, Grace: t.grace, URLs: t.urls}
	switch {
	case s.game == nil:
		return errors.New("connect was called before declare")
	case s.guest == nil:
		g, err := guest.New(s.game, served, s.warn)
		if err != nil {
			return ending.Of(err, ending.Outdated)
		}
		*s.peer, s.resume = newPeer(s.game, g), resume.New(url, t.session, back, rand.Uint64())
		g.Room = t.room
		g.Connect(s.newPort(stream))
	case s.resume.Trying():
		if change := s.resume.Connected(back); change == resume.NewStay {
			_ = s.guest.Enter(s.newPort(stream), served, t.room) // the next frame says why not
		} else {
			_ = s.guest.Resume(s.newPort(stream), served, change == resume.NewRun)
		}
	default:
		return errors.New("connect was called again, with no attempt under way")
	}
	s.guest.Grace = t.grace
	return nil
}

func (s *session) joinFailed(elapsed time.Duration, status int) time.Duration {
	if s.first == nil {
		s.first = resume.NewFirst(rand.Uint64())
	}
	return s.first.Failed(elapsed, status)
}

func (s *session) newPort(stream bool) *port {
	now := s.line.host.Now
	s.line.Inbox = transport.NewInbox(now, guest.InboxSize)
	s.port = &port{netsim.NewDetour(s.line, now, rand.Uint64()), s.line.host}
	s.network.Reliable = stream
	s.port.Set(s.network)
	return s.port
}

func (s *session) onAttempt(notify func(attempt) bool) { s.attempt = notify }

func (s *session) attemptFailed(reason, message string, undelivered bool) {
	var refusal *ending.Error
	if reason != "" {
		refusal = &ending.Error{Message: message, Undelivered: undelivered}
		_ = refusal.Reason.UnmarshalText([]byte(reason)) // it accepts any name
	}
	if s.resume.Failed(s.port.Now(), refusal) {
		s.guest.End(refusal)
	}
}

func (s *session) receive(payload []byte) { s.line.Receive(payload) }
func (s *session) dropped()               { s.line.Closed(transport.ErrTimeout) }
func (s *session) part()                  { s.guest.Part() }
func (s *session) parted() bool           { return s.guest.Parted() }
func (s *session) close() error           { return s.guest.Close() }
func (s *session) unload() uint64         { return s.guest.Unload() }
func (s *session) follow(sent uint64)     { s.guest.Follow(sent) }

func (s *session) update() (contact, error)   { return s.conclude(s.guest.Update()) }
func (s *session) exchange() (contact, error) { return s.conclude(s.guest.Exchange()) }

// idle gives pawns empty input for one frame, since a hidden page never hears that a
// key was let go.
func (s *session) idle() (contact, error) {
	for _, t := range s.entities {
		for c := t.Entities.Cursor(); t.Moves() && c.Next(); {
			e, held := c.Entity, c.Input
			if held == nil || !held.Used() {
				continue
			}
			empty := input.NewHeld(t.InputLayout)
			e.Input = empty
			defer func() {
				if e.Input == empty { // restore the input, unless control has changed hands meanwhile
					e.Input = held
				}
			}()
		}
	}
	return s.update()
}

// conclude ends a frame or an exchange, and starts an attempt to resume if one is due.
func (s *session) conclude(err error) (contact, error) {
	// In WebAssembly nothing runs between calls. Without a turn the collector would never
	// end a cycle, and its write barrier would make every frame several times as slow.
	if runtime.GOARCH == "wasm" {
		runtime.Gosched()
	}
	if err != nil {
		return contact{}, ending.Of(err, ending.Failed)
	}
	g := s.guest
	if try, due := s.resume.Next(s.port.Now(), g); due && s.attempt != nil {
		s.attempt(attempt{url: try.URL, room: try.Room, session: try.Session, onward: try.Onward, timeout: try.Timeout})
	}
	return contact{joined: g.Joined(), heard: g.Heard(), resuming: g.Resuming()}, nil
}

func (s *session) setNetwork(rtt, jitter time.Duration, loss float64) error {
	c := netsim.Conditions{RTT: rtt, Jitter: jitter, Loss: loss, Reliable: s.network.Reliable}
	if err := netsim.CheckDetour(c); err != nil {
		return err
	}
	s.network = c
	if s.port != nil {
		s.port.Set(c)
	}
	return nil
}

func (s *session) setSmoothing(span time.Duration, snap float64) error {
	if span < 0 || span > 10*time.Second || !(snap >= 0) {
		return errors.New("smoothing takes a span from 0 to 10000 ms, and a distance from 0")
	}
	s.guest.SetSmoothing(guest.Smoothing{Span: span, Snap: snap})
	return nil
}

func (s *session) stats() stats {
	g := s.guest
	return stats{
		rtt: g.Link.RTT, drawDelay: time.Duration(g.Delay() * float64(time.Second)), loss: g.Link.LossIn,
		corrections: g.Stats.Corrections, wrongGuesses: g.Stats.WrongGuesses, pending: g.Stats.Awaited,
		bytesReceived: g.Link.BytesReceived, bytesSent: g.Link.BytesSent, droppedPackets: g.Stats.DroppedPackets,
	}
}

// A line is the host's present connection, which only the host can close.
type line struct {
	*transport.Inbox
	host Host
	from Handle
}

func (l line) Send(payload []byte) { l.host.Send(l.from, payload) }

func (line) Close() {}

// A port is a line behind the simulated network.
type port struct {
	*netsim.Detour
	host Host
}

func (p *port) Now() time.Duration { return p.host.Now() }
