package admin

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/world"
)

// maxWaiting is the most that are listed of timers, of jobs and of kinds of question.
const maxWaiting = 100

// waiting is a room's timers and jobs, and its questions that have no answer yet.
type waiting struct {
	Timers     int         `json:"timers"`
	Soonest    []timer     `json:"soonest"`
	Questions  int         `json:"questions"`
	Open       []questions `json:"open"`
	Jobs       int         `json:"jobs"`
	Unfinished []job       `json:"unfinished"` // those that have failed most come first
}

type job struct {
	Queue    string        `json:"queue"`
	ID       uint64        `json:"id"`
	Stage    host.JobStage `json:"stage"`
	Wait     float64       `json:"wait"` // seconds until it may be tried again
	Failures int           `json:"failures"`
	Why      string        `json:"why,omitempty"`
}

type timer struct {
	Type  string   `json:"type"`
	Left  float64  `json:"left"` // seconds of play
	About world.ID `json:"about,omitempty"`
}

// questions are those of one type, from one peer to another.
type questions struct {
	Type  string         `json:"type"`
	From  world.PlayerID `json:"from"`
	To    world.PlayerID `json:"to"`
	Count int            `json:"count"`
}

func waitingIn(h *host.Host) waiting {
	w := h.World
	all := waiting{Timers: len(w.Timers.Waiting()), Soonest: soonestTimers(&w.Timers), Jobs: h.Jobs.Waiting(), Unfinished: unfinishedJobs(&h.Jobs)}
	counts := map[questions]int{}
	w.Unanswered(func(name string, from, to world.PlayerID) {
		counts[questions{Type: name, From: from, To: to}]++
		all.Questions++
	})
	all.Open = first(maps.Keys(counts), func(a, b questions) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	for i, kind := range all.Open {
		all.Open[i].Count = counts[kind]
	}
	return all
}

func soonestTimers(timers *world.Timers) []timer {
	sooner := func(a, b *world.Timer) int {
		return cmp.Or(cmp.Compare(timers.Left(a), timers.Left(b)), cmp.Compare(a.ID, b.ID))
	}
	listed := []timer{}
	for _, t := range first(slices.Values(timers.Waiting()), sooner) {
		listed = append(listed, timer{t.Table.Name, timers.Left(t).Seconds(), t.About})
	}
	return listed
}

func unfinishedJobs(jobs *host.Jobs) []job {
	worse := func(a, b host.Job) int {
		return cmp.Or(cmp.Compare(b.Failures, a.Failures), cmp.Compare(a.Queue, b.Queue), cmp.Compare(a.ID, b.ID))
	}
	listed := []job{}
	for _, j := range first(jobs.All, worse) {
		row := job{Queue: j.Queue, ID: j.ID, Stage: j.Stage, Wait: j.Wait.Seconds(), Failures: j.Failures}
		if j.Why != nil {
			row.Why = fmt.Sprintf("%.*v", maxText, j.Why)
		}
		listed = append(listed, row)
	}
	return listed
}

// first returns the first maxWaiting in some order. It does not sort the rest, which would hold up the room.
func first[T any](all iter.Seq[T], order func(a, b T) int) []T {
	kept := []T{}
	for v := range all {
		if len(kept) < maxWaiting || order(v, kept[maxWaiting-1]) < 0 {
			i, _ := slices.BinarySearchFunc(kept, v, order)
			kept = slices.Insert(kept[:min(len(kept), maxWaiting-1)], i, v)
		}
	}
	return kept
}
