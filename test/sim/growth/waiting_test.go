package growth_test

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

func TestManyTimersFireInTheOrderOfTheirTimesAndThenOfTheirStarts(t *testing.T) {
	s, random := stage.New(t, rocks, nil), rand.New(rand.NewPCG(1, 2))
	heard, delays := stage.Heard[note](s.Room), map[note]time.Duration{}
	var timers []dunlin.Timer
	for i := range 1000 {
		delays[note{i}] = time.Duration(1+random.IntN(20)) * 100 * time.Millisecond
		timers = append(timers, stage.Got(dunlin.After(s.Room, delays[note{i}], note{i})))
	}
	var want []note
	for i, timer := range timers {
		if random.IntN(3) == 0 {
			s.Room.Cancel(timer)
		} else {
			want = append(want, note{i})
		}
	}
	s.Run(3 * time.Second)
	slices.SortStableFunc(want, func(a, b note) int { return cmp.Compare(delays[a], delays[b]) })
	stage.Equal(s, "the timers that fired", *heard, want)
}

func BenchmarkStartingAndCancelingTimers(b *testing.B) {
	atTwoSizes(b, 6000, func(b *testing.B, n int) func() {
		s := stage.New(b, rocks, nil)
		return func() {
			var timers []dunlin.Timer
			for i := range n {
				timers = append(timers, stage.Got(dunlin.After(s.Room, time.Duration(n-i)*time.Second, note{})))
			}
			for _, timer := range slices.Backward(timers) {
				s.Room.Cancel(timer)
			}
		}
	})
}

func BenchmarkRestoringAnEntityHalfOfWhoseTimersHaveFired(b *testing.B) {
	atTwoSizes(b, 200, func(b *testing.B, n int) func() {
		s := stage.New(b, rocks, func(r *server.Room) {
			dunlin.OnSpawn(r, func(dunlin.ID, rock) {
				for i := range n {
					stage.Got(dunlin.After(r, 2*time.Second*time.Duration(i)/time.Duration(n), note{i}))
				}
			})
		})
		stage.Spawn(s, s.Room, rock{})
		s.Run(time.Second)
		return s.Move
	})
}

func BenchmarkWorkingThroughJobs(b *testing.B) {
	atTwoSizes(b, 6000, func(b *testing.B, n int) func() {
		var jobs *server.Jobs[int]
		done := 0
		s := stage.New(b, rocks, func(r *server.Room) {
			jobs = stage.Got(server.NewJobs(r, "sums", func(context.Context, int) (func(), error) { return func() { done++ }, nil }))
		})
		for i := range n {
			s.Must(jobs.Add(i))
		}
		s.Steps(2, func(int) {}) // for their checkpoint
		return func() { s.Within(time.Minute, "all are done", func() bool { return done == n }) }
	})
}

// An item is a player, who is asked 100 questions.
func BenchmarkAskingEveryPlayer(b *testing.B) {
	game := dunlin.NewGame("polls", dunlin.Question[note, rock](dunlin.FromServer()))
	atTwoSizes(b, 20, func(b *testing.B, n int) func() {
		s := stage.New(b, game, nil)
		for range n {
			s.Join("guest", stage.Clean)
		}
		s.Run(time.Second)
		return func() {
			for p := range s.Room.Players() {
				for range 100 {
					s.Must(dunlin.AskPlayer(s.Room, p.ID, note{}, func(rock, error) {}))
				}
			}
		}
	})
}
