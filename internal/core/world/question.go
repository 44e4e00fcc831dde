package world

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/core/game"
)

// MaxOpen is the most questions that one peer has open with another.
const MaxOpen = 256

// ErrOutcomeUnknown is the error for a question whose answer will not come.
var ErrOutcomeUnknown = errors.New("the outcome is unknown")

var errTooManyOpen = errors.New("256 questions are open already; wait for some answers")

// An UnknownOutcome is ErrOutcomeUnknown, in words that say why.
type UnknownOutcome string

func (u UnknownOutcome) Error() string { return string(u) }
func (UnknownOutcome) Unwrap() error   { return ErrOutcomeUnknown }

// Questions keeps the questions that this peer has asked, until it has told game code what
// became of each. They and their answers travel as events.
type Questions struct {
	peer    *Peer
	roster  *Roster
	notices *Notices
	events  *Events

	open      map[PlayerID][]*openQuestion // by whom they are asked of, the oldest first
	lastLocal uint64                       // the number of the last that was asked, which is also that of one which stays on the server
	closed    string                       // why none can be asked now, if so
}

type openQuestion struct {
	table  *EventTable
	local  uint64 // what lastLocal was, which orders it among those of other players
	number uint64
	wait   wait
	done   func(answer unsafe.Pointer, err error)
}

// A wait is a question's time limit. It starts at the next look at the clock, since a
// client that has skipped some frames does not know the time until then.
type wait struct{ until time.Duration }

func (w *wait) over(now time.Duration, t *EventType) bool {
	if w.until == 0 {
		w.until = now + t.Patience()
	}
	return now >= w.until
}

// Table returns the table of a question. It panics if there is none with that answer.
func (s *Questions) Table(question, answer reflect.Type) *EventTable {
	t := s.events.byGoType[question]
	if t == nil || t.Answer == nil || t.Answer.Declared.Go != answer {
		s.peer.undeclared(question, "a question", fmt.Sprintf("dunlin.Question[%v, %v]()", question, answer))
	}
	return t
}

// Ask sends a question with the given value, which it keeps. Unless it returns an error,
// done is called once, with an answer or else an error.
func (s *Questions) Ask(t *EventTable, of PlayerID, about ID, value unsafe.Pointer, done func(unsafe.Pointer, error)) error {
	to := ToOne(of)
	if s.roster.IsBot(of) {
		of = Server
	}
	if err := s.checkAsk(t, of, to); err != nil {
		return fmt.Errorf("asking a %s: %w", t.Name, err)
	}
	s.lastLocal++
	ev, local := s.events.begin(t.EventType, about, to), s.lastLocal
	ev.Question = local // the side renumbers one that leaves this peer
	s.notices.Hold()
	defer s.notices.Release()
	if err := s.events.post(ev, value); err != nil {
		return err
	}
	s.open[of] = append(s.open[of], &openQuestion{table: t, local: local, number: ev.Question, done: done})
	return nil
}

func (s *Questions) checkAsk(t *EventTable, of PlayerID, to Audience) error {
	switch {
	case s.closed != "":
		return errors.New(s.closed)
	case t.Index < 0 || t.Traits&game.Question == 0:
		return errors.New("the server's version of the game has no such question")
	case !s.peer.IsServer && (to.Target != ToServer || t.Traits&game.FromClients == 0):
		return ErrServerOnly
	case len(s.open[of]) >= MaxOpen:
		return errTooManyOpen
	}
	return nil
}

func (s *Questions) find(answer *Event) int {
	return slices.IndexFunc(s.open[answer.Player], func(q *openQuestion) bool {
		return q.number == answer.Question && q.table.Answer.Declared == answer.Type.Declared
	})
}

// Awaits reports whether an answer is to a question that is open.
func (s *Questions) Awaits(answer *Event) bool { return s.find(answer) >= 0 }

// settle gives an answer to its asker, unless that has stopped waiting.
func (s *Questions) settle(answer *Event) {
	i := s.find(answer)
	if i < 0 {
		return
	}
	open := s.open[answer.Player]
	q := open[i]
	s.keep(answer.Player, slices.Delete(open, i, i+1))
	var value unsafe.Pointer
	var failure error
	switch answer.Reply.Outcome {
	case Answered:
		var err error
		value, err = answer.Value()
		s.peer.ReportError(answer.Type.Field, err)
	case Refused:
		failure = errors.New(answer.Reply.Why)
	default:
		failure = UnknownOutcome(answer.Reply.Why)
	}
	s.notices.Later(func() { q.done(value, failure) })
}

// keep sets the questions that are open with a peer.
func (s *Questions) keep(of PlayerID, open []*openQuestion) {
	s.open[of] = open
	if len(open) == 0 {
		delete(s.open, of)
	}
}

// giveUp ends some questions, in the order in which they were asked.
func (s *Questions) giveUp(why string, isLost func(*openQuestion) bool) {
	var lost []*openQuestion
	for of, open := range s.open {
		s.keep(of, slices.DeleteFunc(open, func(q *openQuestion) bool {
			if !isLost(q) {
				return false
			}
			lost = append(lost, q)
			return true
		}))
	}
	slices.SortFunc(lost, func(a, b *openQuestion) int { return cmp.Compare(a.local, b.local) })
	s.fail(lost, why)
}

// fail tells the askers of some questions that no answer will come.
func (s *Questions) fail(lost []*openQuestion, why string) {
	s.notices.Hold()
	for _, q := range lost {
		s.notices.Later(func() { q.done(nil, UnknownOutcome("the outcome of a "+q.table.Name+" is unknown: "+why)) })
	}
	s.notices.Release()
}

// GiveUpThrough gives up on a client's questions up to a number.
func (s *Questions) GiveUpThrough(number uint64, why string) {
	s.giveUp(why, func(q *openQuestion) bool { return q.number <= number })
}

// GiveUpOn gives up on the questions that the server has asked of a player.
func (s *Questions) GiveUpOn(p PlayerID, why string) {
	if s.peer.IsServer {
		lost := s.open[p]
		delete(s.open, p)
		s.fail(lost, why)
	}
}

// ExpireQuestions ends the questions that have waited too long. A side calls it after each
// tick or frame.
func (w *World) ExpireQuestions(now time.Duration) {
	w.Questions.giveUp("no answer came in time", func(q *openQuestion) bool { return q.wait.over(now, q.table.EventType) })
	w.Answers.expire(now)
}

// AbandonQuestions ends all that are open, both ways, since this peer's stay is over.
// Replies that were put off until after this go nowhere.
func (w *World) AbandonQuestions(why string) {
	w.Answers.era++
	clear(w.Answers.held)
	w.Questions.closed = why // an asker may try again when it is told
	w.Questions.giveUp(why, func(*openQuestion) bool { return true })
	w.Questions.closed = ""
}
