package resume

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

type client struct{ adrift, resuming bool }

func (c client) Adrift() bool   { return c.adrift }
func (c client) Resuming() bool { return c.resuming }
func (client) Onward() string   { return "" }

var playing, lost, unheard = client{}, client{true, true}, client{resuming: true}

// A script drives a machine by a clock of its own.
type script struct {
	*testing.T
	*Machine
	now time.Duration
}

func start(t *testing.T, urls ...string) *script {
	return &script{T: t, Machine: New("home", "s", Ticket{Room: "r", Run: "1", Grace: time.Minute, URLs: urls}, 1)}
}

// await returns the next try of a lost client, and how long it took to come.
func (s *script) await() (Try, time.Duration) {
	s.Helper()
	for began := s.now; s.now <= began+maxPause; s.now += time.Millisecond {
		if try, due := s.Next(s.now, lost); due {
			return try, s.now - began
		}
	}
	s.Fatal("no try came")
	return Try{}, 0
}

// fail fails the next n tries with a refusal, and returns them.
func (s *script) fail(n int, refusal *ending.Error) (tries []Try) {
	s.Helper()
	for range n {
		try, _ := s.await()
		if s.Failed(s.now, refusal) {
			s.Fatalf("it gave up at %s after %v", try.URL, refusal)
		}
		tries = append(tries, try)
	}
	return tries
}

func (s *script) expectNone(c client, when string) {
	s.Helper()
	if try, due := s.Next(s.now+time.Hour, c); due {
		s.Errorf("it tries %+v %s", try, when)
	}
}

func urlsOf(tries []Try) (urls []string) {
	for _, try := range tries {
		urls = append(urls, try.URL)
	}
	return urls
}

func TestALostClientTriesAtOnceAndOneAtATime(t *testing.T) {
	s := start(t)
	s.expectNone(playing, "while it is connected")
	if try, wait := s.await(); try != (Try{"home", "r", "s", "", 3 * time.Second}) || wait != 0 {
		t.Errorf("it tries %+v after %v", try, wait)
	}
	s.expectNone(playing, "when the old connection recovers")
	s.expectNone(lost, "while a try is under way")
	if s.Connected(Ticket{Run: "1", Grace: time.Minute}) != Nothing {
		t.Error("the same run counts as new")
	}
	s.expectNone(unheard, "before the new connection has had its time")
	s.await()
	if s.Connected(Ticket{Run: "2"}) != NewRun {
		t.Error("another run does not count as new")
	}
	s.expectNone(lost, "with a ticket that gives no grace")
}

func TestTriesTakeTurnsAndStartAtTheURLThatLastWorked(t *testing.T) {
	s := start(t, "a", "home", "b", "a")
	if got := urlsOf(s.fail(5, nil)); !slices.Equal(got, []string{"home", "a", "b", "home", "a"}) {
		t.Errorf("it tries %q", got)
	}
	s.await()
	s.Connected(Ticket{Grace: time.Minute, URLs: []string{"c"}})
	s.expectNone(playing, "once it is back")
	if got := urlsOf(s.fail(4, nil)); !slices.Equal(got, []string{"b", "home", "c", "b"}) {
		t.Errorf("after b has worked it tries %q", got)
	}
}

func TestOnlySixteenOfATicketsURLsAreTried(t *testing.T) {
	var urls []string
	for i := range 100 {
		urls = append(urls, fmt.Sprint(i))
	}
	if got := urlsOf(start(t, urls...).fail(18, nil)); got[16] != "15" || got[17] != "home" {
		t.Errorf("it tries %q", got)
	}
}

func TestTriesGetLongerOnlyWhileNoServerAnswers(t *testing.T) {
	s := start(t, "a")
	for i, try := range s.fail(20, nil) {
		if want := time.Duration(min(3+i/2, 10)) * time.Second; try.Timeout != want {
			t.Errorf("try %d has %v, not %v", i, try.Timeout, want)
		}
	}
	if try := s.fail(2, ending.New(ending.Unavailable, "busy"))[1]; try.Timeout != 3*time.Second {
		t.Errorf("after an answer a try has %v", try.Timeout)
	}
}

func TestPausesGrowToASecondAndFollowFromTheSeed(t *testing.T) {
	pauses := func(seed uint64) (all []time.Duration) {
		s := &script{T: t, Machine: New("home", "s", Ticket{Grace: time.Minute}, seed)}
		s.await()
		for i := range 80 {
			s.Failed(s.now, nil)
			_, pause := s.await()
			if most := min(25*time.Millisecond<<min(i, 10), time.Second); pause < most/2 || pause > most {
				t.Errorf("pause %d is %v, and should be up to %v", i, pause, most)
			}
			all = append(all, pause)
		}
		return all
	}
	if !slices.Equal(pauses(1), pauses(1)) || slices.Equal(pauses(1), pauses(2)) {
		t.Error("the seed does not decide the pauses")
	}
}

func TestARefusalEndsTheSessionUnlessItMayPass(t *testing.T) {
	for reason := ending.Closed; reason < ending.Reasons; reason++ {
		for failures, url := range []string{"home", "other"} {
			s := start(t, "other")
			s.fail(failures, nil)
			s.await()
			passes := reason == ending.Unavailable || reason == ending.Invalid && url == "other"
			if final := s.Failed(s.now, ending.New(reason, "no")); final == passes {
				t.Errorf("%v from %s is final: %t", reason, url, final)
			} else if final {
				s.expectNone(lost, "after a final refusal")
			}
		}
	}
}

func TestAStoppedMachineIgnoresTheTryThatWasUnderWay(t *testing.T) {
	s := start(t)
	s.await()
	s.Stop()
	if s.Trying() || s.Connected(Ticket{Run: "2", Grace: time.Minute}) != Nothing || s.Failed(s.now, ending.New(ending.Kicked, "out")) {
		t.Error("the try still counts")
	}
	s.expectNone(lost, "after Stop")
}

func TestASessionOutlastsItsTickets(t *testing.T) {
	s := start(t)
	s.await()
	s.Connected(Ticket{Room: "r", Run: "2", Grace: time.Minute})
	if try, _ := s.await(); try.Session != "s" {
		t.Errorf("it would ask for the session %q, and so join anew", try.Session)
	}
}
