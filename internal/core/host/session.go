package host

import (
	"errors"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/checkpoint"
	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/transport"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
	"github.com/dunlin-net/dunlin/internal/wire/link"
)

// A Pass says who a client is.
type Pass struct {
	Name    string
	Key     string // by which it resumes
	Account string
	Claims  map[string]string

	// Maker stands for the account or address that the lasting rooms which this client
	// makes count against. It is empty if there is no limit.
	Maker string

	// ReloadGrace is how long the player stays after their page has gone, in case it is
	// being reloaded. Each connection says so anew.
	ReloadGrace time.Duration
}

// Stats is what a host has counted of one session in this run of the room.
type Stats struct {
	DroppedPackets uint64
	RefusedEvents  uint64
	StarvedInputs  uint64
}

// A Session is one client's stay in a room. It holds what the room's parts keep for that
// client, and itself only writes to it. It outlives its connections: its link goes on over
// the next one, as after any outage, so nothing is sent twice.
type Session struct {
	Pass
	Stay   checkpoint.Stay
	Stats  Stats
	Ending *ending.Error // nil until it has ended

	player *Player
	clock  *clock

	conn      connection
	run       run
	intake    intake
	uploads   uploads
	forwarder forwarder
	relayer   relayer
	leaving   leaving
	farewell  farewell
	absent    bool // as an owner, when that was last checked
	reloading bool // its client loads a scene for which OnReady has already run
}

// A connection is a session's link, and the port that this goes over now.
type connection struct {
	port   transport.Port
	link   *link.Link
	stream link.Stream
	loose  message.Loose
	bill   *Bill // nil unless someone is looking

	heard     time.Duration
	spoke     bool          // in this tick
	lostAt    time.Duration // if it has no port
	unloaded  bool          // its page has gone, and may be back
	eventsEnd uint64        // the place in the stream of the last event
}

// A run is how far a session has got with its present link.
type run struct {
	welcomeEnd uint64 // its place in the stream; 0 until the first connection
	began      uint64 // the snapshot of that connection
	restored   bool   // the session is from an earlier run
	syncing    bool   // and its client has yet to be sent all anew

	earlier checkpoint.Totals // of the runs before
}

// nowhere is the port of a session that has no connection.
type nowhere struct{}

func (nowhere) Send([]byte)                          {}
func (nowhere) Close()                               {}
func (nowhere) Poll() ([]byte, time.Duration, error) { return nil, 0, nil }

func newSession(pass Pass, c *clock, budget int) *Session {
	s := &Session{Pass: pass, clock: c, conn: connection{port: nowhere{}}}
	s.openLink(link.Mail{}, budget)
	return s
}

// openLink starts the link afresh, with a stream that goes on from some mail. It forgets all
// that depends on an earlier link's packets.
func (s *Session) openLink(mail link.Mail, budget int) {
	c, earlier, now := &s.conn, s.conn.link, s.clock.now
	*c = connection{port: c.port, stream: link.NewStream(mail), bill: c.bill, heard: now, lostAt: now}
	c.link, c.eventsEnd = link.New(now, &c.stream, s, budget), c.stream.Written
	if earlier != nil {
		c.link.BytesSent, c.link.BytesReceived = earlier.BytesSent, earlier.BytesReceived
	}
	s.run, s.intake = run{earlier: s.run.earlier}, intake{reliable: fullAllowance, unreliable: fullAllowance}
	s.uploads, s.forwarder, s.relayer = uploads{ids: s.uploads.ids}, forwarder{}, relayer{}
}

// Totals returns what has been counted since the player joined, wherever the room ran.
func (s *Session) Totals() checkpoint.Totals {
	t := s.run.earlier
	t.BytesSent += s.conn.link.BytesSent
	t.BytesReceived += s.conn.link.BytesReceived
	t.DroppedPackets += s.Stats.DroppedPackets
	t.RefusedEvents += s.Stats.RefusedEvents
	t.StarvedInputs += s.Stats.StarvedInputs
	return t
}

// Link returns the session's link, to read its measures.
func (s *Session) Link() *link.Link { return s.conn.link }

// Attach gives the session a connection, in place of any other. If that loses nothing,
// reliable saves bytes.
func (s *Session) Attach(port transport.Port, reliable bool) {
	c := &s.conn
	c.port.Close()
	c.port, c.heard, c.unloaded = port, max(c.heard, s.clock.now-awayAfter), false
	style := link.Adaptive
	if reliable {
		style = link.Certain
	}
	c.link.SetStyle(style)
	s.welcome()
}

// Connected reports whether the session has a connection.
func (s *Session) Connected() bool { return s.conn.port != nowhere{} }

// disconnected takes in the end of the session's connection.
func (s *Session) disconnected(err error) {
	s.conn.port, s.conn.lostAt = nowhere{}, s.clock.now
	if errors.Is(err, transport.ErrTimeout) {
		s.conn.lostAt -= transport.Timeout
	}
}

// silence returns how long ago the client was last heard.
func (s *Session) silence() time.Duration { return s.clock.now - s.conn.heard }

// unreachable reports whether the client has no connection, or has stopped acknowledging.
func (s *Session) unreachable() bool { return !s.Connected() || s.conn.link.Stalled(s.clock.now) }

// welcome tells the client which player it is, once on each link.
func (s *Session) welcome() {
	if s.run.welcomeEnd == 0 {
		s.write(message.Welcome{Player: s.player.ID})
		s.run.welcomeEnd, s.run.began = s.conn.stream.Written, s.clock.coming()
	}
}

// welcomed reports whether the client can read state.
func (s *Session) welcomed() bool {
	return s.run.welcomeEnd != 0 && s.conn.stream.Acked >= s.run.welcomeEnd
}

// checkSynced tells a client that has resumed in a new run when it has all that it should,
// so that it can drop the rest.
func (s *Session) checkSynced() {
	if s.run.syncing && s.welcomed() && s.player.Viewer.Sender.CaughtUp(s.run.began) {
		s.run.syncing = false
		s.write(message.Synced{})
	}
}

// Acked implements link.Observer.
func (s *Session) Acked(seq uint64) {
	s.player.Viewer.Sender.Acked(seq)
	s.forwarder.acked(seq)
	s.relayer.acked(seq, s.player.Viewer.Shared)
}

// Lost implements link.Observer.
func (s *Session) Lost(seq uint64) { s.player.Viewer.Sender.Lost(seq) }

// write sends a message reliably.
func (s *Session) write(m message.Message) {
	s.writeBytes(message.Envelope{Body: m, Snapshot: s.clock.coming()}.Bytes(s.clock.schema))
}

func (s *Session) writeBytes(data []byte) {
	if s.farewell.phase > lastCall {
		return
	}
	switch err := s.conn.stream.Write(data); {
	case err != nil && s.Ending == nil:
		s.overflow(err)
	case err != nil:
		// What has been written can still be delivered.
		s.Ending.Undelivered, s.farewell.owed, s.farewell.phase = true, s.conn.stream.Written, draining
	}
	if s.conn.bill != nil {
		s.conn.bill.queued(data)
	}
}

// overflow ends a session whose client is too far behind.
func (s *Session) overflow(err error) {
	why := ending.Of(err, ending.Overloaded)
	why.Undelivered = true
	s.end(why)
}

// writeBig sends a record that is too big for a packet, and returns where it ends in the stream.
func (s *Session) writeBig(section []byte) (end uint64) {
	s.write(message.BigState{Section: section})
	if s.conn.bill != nil {
		s.conn.bill.Messages -= 8 * int64(len(section)) // the sender has charged for it
	}
	return s.conn.stream.Written
}

// refuse tells the client why something that it did has not been done.
func (s *Session) refuse(about world.ID, why error) {
	s.write(message.Refusal{Entity: about, Why: why.Error()})
}

// describeScene tells the client of a scene, and of all that it has placed.
func (s *Session) describeScene(scene *world.Scene) {
	s.write(message.Scene{Number: scene.Number, Name: scene.Name})
	for _, key := range scene.Keys() {
		s.write(message.Place{Key: key, Entity: scene.Entity(key)})
	}
}
