package interest

import (
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// A Subject is an entity's state in the map.
type Subject struct {
	Source replicate.Source
	Entity *world.Entity

	spot   spot
	due    urgency
	cell   *cell // nil unless there is a range, and it is somewhere
	mark   int   // its index in the cell's marks
	seenBy viewerSet
	parked []uint16 // by viewer: its slot plus one, if the pair is parked
	pushes []push

	Groups []string // set by [Map.SetGroups]
	Team   int
}

// An urgency says what may have changed about a subject.
type urgency uint8

const (
	settled  urgency = iota
	moved            // its position
	doubtful         // who may see it, at any distance
	changed          // who may see it, and which of its fields
)

// subjects holds each entity's subject, and the queue of those that are due to be judged.
type subjects struct {
	world  *world.World
	column world.Column[Subject]
	due    []*Subject
}

// Track adds the subject of an entity that has just joined the world.
func (l *subjects) Track(s *Subject) { l.column.Set(s.Entity, s) }

// Untrack forgets the subject of an entity that is about to leave it.
func (l *subjects) Untrack(s *Subject) { l.column.Set(s.Entity, nil) }

// Subject returns an entity as something to see, or nil if it has left the world.
func (l *subjects) Subject(e *world.Entity) *Subject { return l.column.Of(e) }

func (l *subjects) eachSubject(f func(*Subject)) {
	for e := range l.world.All() {
		f(l.Subject(e))
	}
}

// Changed notes that who sees a subject, or how much of it, may have changed.
func (l *subjects) Changed(s *Subject) { l.mark(s, changed) }

// mark queues a subject to be judged, along with its parents, which may be visible only
// because of it.
func (l *subjects) mark(s *Subject, u urgency) {
	if s.due == settled {
		l.due = append(l.due, s)
	}
	s.due = max(s.due, u)
	if s.Entity.Parent != 0 && u > moved {
		l.mark(l.Subject(l.world.Entity(s.Entity.Parent)), doubtful)
	}
}

func (l *subjects) locate(s *Subject) {
	s.spot.at, s.spot.placed = l.world.View(world.Newest).Position(s.Entity)
}
