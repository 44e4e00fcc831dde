package crew

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/host"
)

func TestOnlyMuchWorkIsShared(t *testing.T) {
	for _, c := range []struct {
		cores int
		work  time.Duration
		want  int
	}{
		{0, 0, 1},
		{0, 1900 * time.Microsecond, 1},
		{3, 2 * time.Millisecond, 2},
		{3, time.Second, 3},
		{1, time.Second, 1},
		{100, time.Second, host.MaxWorkers},
		{0, time.Second, min(runtime.GOMAXPROCS(0), host.MaxWorkers)},
	} {
		if got := (Crew{c.cores}).Workers(c.work); got != c.want {
			t.Errorf("%v on %d cores gets %d workers, want %d", c.work, c.cores, got, c.want)
		}
	}
}

func TestEachItemIsDoneOnceAndNoWorkerOverlapsItself(t *testing.T) {
	for workers := 1; workers <= 4; workers++ {
		for _, n := range []int{0, 1, 3, 500} {
			done, busy := make([]int, n), make([]sync.Mutex, workers)
			Crew{}.Each(workers, n, func(worker, item int) {
				if !busy[worker].TryLock() {
					t.Errorf("worker %d is given two items at once", worker)
					return
				}
				done[item]++
				runtime.Gosched()
				busy[worker].Unlock()
			})
			for item, times := range done {
				if times != 1 {
					t.Errorf("%d workers did item %d of %d %d times", workers, item, n, times)
				}
			}
		}
	}
}

func TestAPanicOnAnotherGoroutineReachesTheCaller(t *testing.T) {
	defer func() {
		if why := fmt.Sprint(recover()); !strings.Contains(why, "it broke") || !strings.Contains(why, "crew_test.go") {
			t.Errorf("the caller got %q, want the panic and its stack", why)
		}
	}()
	begun := make(chan struct{})
	begin := sync.OnceFunc(func() { close(begun) })
	Crew{}.Each(2, 2, func(worker, _ int) {
		if worker == 0 {
			<-begun
			return
		}
		begin()
		panic("it broke")
	})
}

func TestOneWorkerAllocatesNothing(t *testing.T) {
	job := func(_, _ int) {}
	if n := testing.AllocsPerRun(10, func() { Crew{}.Each(1, 10, job) }); n != 0 {
		t.Errorf("it allocates %v times", n)
	}
}
