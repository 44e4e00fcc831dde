// Package crew lends a large room the cores that are free, for the parts of its tick that
// can be shared. It keeps no goroutine between those, so an idle server still sleeps.
package crew

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/host"
)

// worthAWorker is the least work that is given to each worker. Waking one takes up to a tenth of it.
const worthAWorker = time.Millisecond

// A Crew is a host.Crew.
type Crew struct {
	Cores int // the most that it uses; 0 for all that Go does
}

// Workers implements host.Crew.
func (c Crew) Workers(work time.Duration) int {
	wanted := int(min(work/worthAWorker, host.MaxWorkers))
	switch {
	case wanted <= 1:
		return 1
	case c.Cores == 0:
		return min(wanted, runtime.GOMAXPROCS(0))
	}
	return min(wanted, c.Cores)
}

// Each implements host.Crew. The caller is the first worker, and does whatever the others have
// not begun, so it never waits for one to be given a core. A job's panic becomes the caller's.
func (Crew) Each(workers, n int, job func(worker, item int)) {
	if workers <= 1 {
		for i := range n {
			job(0, i)
		}
		return
	}
	s := &shift{job: job, shares: make([]share, workers)}
	for i := range s.shares {
		s.shares[i].next.Store(int64(i * n / workers))
		s.shares[i].end = int64((i + 1) * n / workers)
	}
	s.undone.Add(n)
	for worker := 1; worker < workers; worker++ {
		go s.work(worker)
	}
	s.work(0)
	s.undone.Wait()
	if why := s.panicked.Load(); why != nil {
		panic(*why)
	}
}

// A shift is one call of Each.
type shift struct {
	job      func(worker, item int)
	shares   []share // by worker
	undone   sync.WaitGroup
	panicked atomic.Pointer[string]
}

// A share is the items that one worker starts with.
type share struct {
	next atomic.Int64
	end  int64
	_    [48]byte // so that each has a cache line
}

// work does a worker's own share, and then helps with the others.
func (s *shift) work(worker int) {
	done := 0
	for i := range s.shares {
		share := &s.shares[(worker+i)%len(s.shares)]
		for item := share.next.Add(1) - 1; item < share.end; item = share.next.Add(1) - 1 {
			s.do(worker, int(item))
			done++
		}
	}
	if done > 0 { // else the shift may be over
		s.undone.Add(-done)
	}
}

func (s *shift) do(worker, item int) {
	defer func() {
		if v := recover(); v != nil {
			s.panicked.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", v, debug.Stack())))
		}
	}()
	s.job(worker, item)
}
