// Package replicate carries the rows of entities from a peer that has them to
// one that should see them, whichever of the two is the server.
//
// State is never resent. Each packet holds the newest rows, against baselines
// that the receiver is known to have, because they are acknowledged or came
// earlier in the packet's chain. Time is counted in snapshots, which are sends,
// from 1. The package knows nothing of Go types, players or what a lane means.
package replicate

import (
	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

const (
	// Window is the age, in snapshots, of the oldest baseline.
	Window = 32
	// lateness is how many snapshots behind the newest a packet is still read.
	lateness = 8
	// maxSlots is the most entities that one receiver holds, with those that
	// are on their way out.
	maxSlots = 1 << 21
	// maxRecord is the most bits in a record that goes in a packet.
	maxRecord = 8 * 1000
)

// A View is which fields of an entity one receiver is sent, and at what precision. Who gives
// the entity's inputs is another matter, and is in its row.
type View struct {
	To    schema.Audience
	Exact bool // steps are ignored
}

// Predictable reports whether a prediction may start from what is sent in this view: from
// rounded state it would always be wrong. The wire has no other way to say who predicts, so
// such a view is given only to one who does, and between an owner and the server for them.
func (v View) Predictable() bool { return v.Exact }

func (v View) write(w *bitio.Writer) {
	w.Bits(uint64(v.To), 2)
	w.Bool(v.Exact)
}

func readView(r *bitio.Reader) View { return View{schema.Audience(r.Bits(2)), r.Bool()} }

// A Fate is why an entity is no longer sent.
type Fate uint8

// The fates.
const (
	Present Fate = iota
	Destroyed
	Detached
	Hidden
)

// A meaning says what kind of change a lane makes, and who sees it. Each of the first
// three kinds has a bit for each audience. A jump has one bit for all.
type meaning uint16

const (
	anyChange meaning = 1<<schema.Audiences - 1
	movement          = anyChange << schema.Audiences
	discrete          = movement << schema.Audiences
	jump      meaning = 1 << (3 * schema.Audiences)
)

// to reports whether any of the given kinds of change is seen by an audience.
func (m meaning) to(kinds meaning, audience schema.Audience) bool {
	const each = 1 | 1<<schema.Audiences | 1<<(2*schema.Audiences)
	return m&kinds&(each<<audience) != 0
}

// A Shape is a type of entity.
type Shape struct {
	Index          int
	Every          uint64 // snapshots between updates
	Stepped, Exact *schema.Layout

	stepped, exact meanings
	behind         int // the lane of Counters.Behind, counted back from the end
}

// meanings holds the meaning of a change to each lane of a layout.
type meanings struct {
	nums, texts []meaning
	layout      *schema.Layout
}

// Counters are the lanes that end each row, after those of the game's fields.
type Counters struct {
	Lanes  int
	Behind int   // the one with the ticks by which a row is older than its snapshot
	Jumps  []int // those whose change is not to be drawn as a movement
}

// NewShape returns the shape of the given type.
func NewShape(index int, f *schema.Field, c Counters, every int) *Shape {
	s := &Shape{
		Index: index, Every: uint64(every),
		Stepped: schema.NewLayout(f, c.Lanes, false), Exact: schema.NewLayout(f, c.Lanes, true),
	}
	s.stepped, s.exact = meaningsOf(s.Stepped, c), meaningsOf(s.Exact, c)
	s.behind = c.Lanes - c.Behind
	return s
}

func meaningsOf(l *schema.Layout, c Counters) meanings {
	s := meanings{make([]meaning, len(l.Zero.Nums)), make([]meaning, len(l.Zero.Texts)), l}
	for _, g := range l.Groups {
		seen := meaning(1<<schema.Audiences - 1<<g.To)
		switch g.Coding {
		case schema.Text:
			s.texts[g.Lane] = seen | seen<<(2*schema.Audiences)
			continue
		case schema.Moving, schema.Rotation:
			seen |= seen << schema.Audiences
		default:
			seen |= seen << (2 * schema.Audiences)
		}
		for i := range g.Size {
			s.nums[g.Lane+i] = seen
		}
	}
	first := len(s.nums) - c.Lanes
	for _, lane := range c.Jumps {
		s.nums[first+lane] |= jump
	}
	return s
}

// Layout returns the layout of the rows in a view.
func (s *Shape) Layout(v View) *schema.Layout {
	if v.Exact {
		return s.Exact
	}
	return s.Stepped
}

func (s *Shape) meanings(v View) *meanings {
	if v.Exact {
		return &s.exact
	}
	return &s.stepped
}

// compare returns the meanings of all the lanes that differ.
func (s *meanings) compare(a, b schema.Row) (m meaning) {
	if s.layout.Packed(a) || s.layout.Packed(b) {
		return s.comparePacked(a, b)
	}
	others, meanings := b.Nums[:len(a.Nums)], s.nums[:len(a.Nums)]
	for i, v := range a.Nums {
		differs := v ^ others[i] // a branch here would often be mispredicted
		m |= meanings[i] & meaning((differs|-differs)>>63)
	}
	for i, v := range a.Texts {
		if v != b.Texts[i] {
			m |= s.texts[i]
		}
	}
	return m
}

func (s *meanings) comparePacked(a, b schema.Row) meaning {
	defer s.layout.Open(&a, &b).Close()
	if a.IsCopyOf(b) {
		return 0
	}
	return s.compare(a, b)
}
