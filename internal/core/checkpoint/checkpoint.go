// Package checkpoint is a room's whole state as plain data, and the format in which that
// is stored. It does not know where checkpoints are stored, or when they are taken.
package checkpoint

import (
	"slices"
	"time"

	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/message"
	"github.com/dunlin-net/dunlin/internal/core/travel"
	"github.com/dunlin-net/dunlin/internal/core/tree"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/link"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A Room is a room between two ticks. It shares nothing that the room may change.
type Room struct {
	Name   string       `json:"name"`
	Schema *game.Schema `json:"-"`
	Taken  time.Time    `json:"taken"`
	Final  bool         `json:"final"` // the room ran no tick after it
	// Closed says that the room has ended, and is restored only to finish its jobs.
	Closed bool `json:"closed,omitempty"`
	// Protocol is the version of the wire format in which the sessions' mail is encoded.
	Protocol int `json:"protocol"`

	Tick       world.Tick     `json:"tick"`
	World      World          `json:"world"`
	LastPlayer world.PlayerID `json:"lastPlayer"`
	Players    []Player       `json:"players"`
	Tables     []Table        `json:"-"` // by the schema's index
	Extras     []Extra        `json:"extras,omitempty"`
	Timers     Timers         `json:"timers,omitzero"`

	// Whole holds the entities that do not fit in a row, because a text or a slice is over
	// its limit.
	Whole   map[world.ID]*tree.Node `json:"whole,omitempty"`
	Carried Carried                 `json:"carried,omitzero"`

	// Ruled is the settings as the rules first set them. It lets a later build's own
	// settings replace those that the room has not changed since.
	Ruled      Settings          `json:"ruled"`
	Settings   Settings          `json:"settings"`
	Properties map[string]string `json:"properties,omitempty"`
	Kept       map[string]Kept   `json:"values,omitempty"`

	// Removed names the properties that the rules set as they began, and later removed.
	// It is nil in version 1, which does not say.
	Removed []string `json:"removed"`

	// Seats holds how much longer the room waits for each account, and for anyone under "".
	Seats map[string]time.Duration `json:"seats,omitempty"`

	// Lifetime is nil if it is unknown, as in the first release's checkpoints.
	Lifetime *Lifetime `json:"lifetime,omitempty"`

	// Trips are the transfers that the room has yet to finish.
	Trips []travel.Trip `json:"trips,omitempty"`

	// Lost is how much play a crash may have undone. See Leap.
	Lost time.Duration `json:"-"`
	// Slept is how long the room has been asleep. Leap sets it.
	Slept time.Duration `json:"-"`
}

// Kept is a value of the rules' own.
type Kept struct {
	Value *tree.Node `json:"value"`
	Rest  *tree.Node `json:"rest,omitempty"` // the fields that the build which saved it lacks
}

// Size returns about how many bytes it takes.
func (k Kept) Size() int { return k.Value.Size() + k.Rest.Size() }

// World is what a checkpoint keeps of a world besides its entities.
type World struct {
	LastID      world.ID            `json:"lastID"`
	Scene       string              `json:"scene,omitempty"`
	SceneNumber uint64              `json:"sceneNumber,omitempty"`
	Placed      map[string]world.ID `json:"placed,omitempty"`
}

// A Lifetime says how long a room stays open with no clients.
type Lifetime struct {
	EmptyTimeout time.Duration `json:"emptyTimeout"`
	EmptyFor     time.Duration `json:"emptyFor"` // how much of that has passed

	Maker       string    `json:"maker,omitempty"` // whom a lasting room counts against
	AsleepSince time.Time `json:"asleepSince,omitzero"`
}

// Settings are a room's options.
type Settings struct {
	Range        float64       `json:"range"`
	OwnerTimeout time.Duration `json:"ownerTimeout"`
	Rewind       time.Duration `json:"rewind"`
	PoolSize     int           `json:"poolSize"`
	Capacity     int           `json:"capacity"`
	Unlisted     bool          `json:"unlisted"`
	Lasting      bool          `json:"lasting,omitempty"`
}

// A Table holds the entities of one type, in rows of its exact layout.
type Table struct {
	IDs  []world.ID
	Rows schema.Rows
}

// An Extra holds the state that few entities have, which is therefore kept out of the
// rows.
type Extra struct {
	ID       world.ID `json:"id"`
	Detached bool     `json:"detached,omitempty"`
	Followed bool     `json:"followed,omitempty"`
	Groups   []string `json:"groups,omitempty"`
	Team     int      `json:"team,omitempty"`
	SeenBy   []uint64 `json:"seenBy,omitempty"` // if it is frozen, a bit for each Session.Viewer
	Next     uint64   `json:"next,omitempty"`   // if a client owns it, the first of that client's snapshots that has yet to be applied

	Held   *Row           `json:"held,omitempty"`
	Taps   []Row          `json:"taps,omitempty"` // presses that no tick has seen
	Ran    uint64         `json:"ran,omitempty"`
	Queued map[uint64]Row `json:"queued,omitempty"` // includes inputs that have run but still matter
	Missed []uint64       `json:"missed,omitempty"` // ticks whose presses may still act
}

// Saw reports whether a session's client had the entity, which is frozen.
func (e *Extra) Saw(s *Session) bool {
	i := uint(s.Viewer)
	return i/64 < uint(len(e.SeenBy)) && e.SeenBy[i/64]&(1<<(i%64)) != 0
}

// A Row is one that stands alone, such as an input.
type Row struct {
	Nums  []int64  `json:"nums"`
	Texts [][]byte `json:"texts,omitempty"` // bytes, since they need not be UTF-8
}

// A Player is what a room keeps about a player, besides the player's entity.
type Player struct {
	ID      world.PlayerID `json:"id"`
	Groups  []string       `json:"groups,omitempty"`
	View    *geom.Vec3     `json:"view,omitempty"`
	Follows world.PlayerID `json:"follows,omitempty"`
	Joining bool           `json:"joining,omitempty"` // slow work that its joining began had not finished
	Session *Session       `json:"session,omitempty"` // a bot has none
}

// A Session is what a client needs to resume.
type Session struct {
	Key     string            `json:"key"` // a hash of its secret
	Account string            `json:"account,omitempty"`
	Claims  map[string]string `json:"claims,omitempty"`
	Maker   string            `json:"maker,omitempty"`
	Viewer  int               `json:"viewer"`
	Loading bool              `json:"loading,omitempty"`
	Mail    link.Mail         `json:"mail"`
	Pool    world.Pool        `json:"pool,omitempty"`
	Pins    []Pin             `json:"debts,omitempty"`
	Totals  Totals            `json:"totals,omitzero"`
	Stay    Stay              `json:"stay,omitzero"`
	// Reloading is set if it is Loading only because its page was reloaded.
	Reloading bool `json:"reloading,omitempty"`
	// Gone is set if the room has been taken back to a time before this player left it.
	Gone bool `json:"gone,omitempty"`
}

// A Stay says how a player came by a transfer. It is zero for one whose client joined directly.
type Stay struct {
	ID   string `json:"id"`   // tells the client that it is no longer the player that it was
	From string `json:"from"` // the room
}

// Totals are what has been counted of a session since its player joined.
type Totals struct {
	BytesSent      uint64 `json:"bytesSent"`
	BytesReceived  uint64 `json:"bytesReceived"`
	DroppedPackets uint64 `json:"droppedPackets"`
	RefusedEvents  uint64 `json:"refusedEvents"`
	StarvedInputs  uint64 `json:"starvedInputs"`
}

// A Pin is the state of an entity that events in the mail are about.
type Pin struct {
	ID       world.ID        `json:"id"`
	Type     int             `json:"type"`
	Fate     replicate.Fate  `json:"fate"`
	To       schema.Audience `json:"to"`
	Snapshot uint64          `json:"frame"`
	After    uint64          `json:"after"`
	Row      Row             `json:"row"` // in the stepped layout
}

// These are upper bounds on what a room can have used up since a checkpoint.
const (
	idLeap     = 1 << 32
	playerLeap = 1 << 13
	letterLeap = 1 << 32
	tickLeap   = time.Second // for clocks that disagree
)

// Leap prepares a checkpoint to be restored at the given time and protocol version. Newer
// is how many later checkpoints could not be read. Unless the room stopped at this
// checkpoint it ran on for a while, so every counter skips past the values that it may
// have used.
func (r *Room) Leap(now time.Time, newer, protocol int) {
	for _, p := range r.Players {
		if p.Session != nil && r.Protocol != protocol { // a client of another protocol cannot resume
			p.Session.Mail, p.Session.Pins = link.Mail{In: r.events(p.Session.Mail.In, protocol)}, nil
		}
	}
	if l := r.Lifetime; l != nil && !l.AsleepSince.IsZero() {
		r.Slept = max(now.Sub(l.AsleepSince), 1)
	}
	if r.Final && newer == 0 {
		return
	}
	r.Final, r.Lost = false, max(now.Sub(r.Taken), 1)
	leaps := uint64(1 + newer)
	r.Tick += world.Tick((r.Lost + tickLeap).Seconds() * float64(r.Schema.TickRate))
	r.World.LastID += world.ID(leaps * idLeap)
	r.Timers.LastID += leaps * idLeap
	r.LastPlayer += world.PlayerID(leaps * playerLeap)
	for i := range r.Extras {
		r.Extras[i].Ran, r.Extras[i].Queued = 0, nil
	}
	for _, p := range r.Players {
		if s := p.Session; s != nil {
			s.Mail.Sent, s.Pool = s.Mail.Sent+leaps*letterLeap, nil
		}
	}
}

// events returns the letters that are events, unless a later protocol wrote them.
// Every version so far writes a client's event alike.
func (r *Room) events(letters []link.Letter, protocol int) []link.Letter {
	return slices.DeleteFunc(slices.Clone(letters), func(letter link.Letter) bool {
		_, isEvent := message.EventType(letter.Data, len(r.Schema.Events))
		return !isEvent || r.Protocol > protocol
	})
}

// NewRow returns a copy of a row.
func NewRow(row schema.Row) Row {
	in := Row{Nums: slices.Clone(row.Nums)}
	for _, text := range row.Texts {
		in.Texts = append(in.Texts, []byte(text))
	}
	return in
}

// In returns the row, if it is one of the layout.
func (in Row) In(l *schema.Layout) (schema.Row, bool) {
	row := schema.Row{Nums: in.Nums}
	for _, text := range in.Texts {
		row.Texts = append(row.Texts, string(text))
	}
	return row, l != nil && len(row.Nums) == len(l.Zero.Nums) && len(row.Texts) == len(l.Zero.Texts) && l.Check(row) == nil
}
