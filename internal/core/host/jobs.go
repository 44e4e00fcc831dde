package host

import (
	"container/heap"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

const (
	maxJobs        = 65536 // in one queue
	maxJobsRunning = 64    // of one queue, so that a slow database is not swamped

	// The pause before a job is tried again doubles from the first to the longest.
	firstJobPause   = 250 * time.Millisecond
	longestJobPause = 8 * time.Second
)

// Jobs is the work that a room owes to the world outside it. A job starts only once a
// checkpoint holds it, and is tried until it succeeds. So a crash undoes a job along with
// the state that caused it, or else undoes neither.
type Jobs struct {
	queues []jobQueue
	closed bool // the room has run its last hook
}

// A jobQueue is a JobQueue of any type.
type jobQueue interface {
	step()
	waiting() int
	list(yield func(Job) bool) (more bool)
}

// A Job says how one that has yet to succeed is getting on.
type Job struct {
	Queue    string
	ID       uint64 // counted from 1 in each queue
	Stage    JobStage
	Wait     time.Duration // until it may be tried again
	Failures int           // in this run of the room
	Why      error         // the last of those
}

// A JobStage is what a job waits for.
type JobStage string

// The stages.
const (
	JobSaving  JobStage = "saving"  // a checkpoint
	JobQueued  JobStage = "queued"  // its turn, and the end of any pause
	JobRunning JobStage = "running" // its result
)

// All yields the jobs that have yet to succeed, in no order.
func (j *Jobs) All(yield func(Job) bool) {
	for _, q := range j.queues {
		if !q.list(yield) {
			return
		}
	}
}

// Waiting returns how many jobs have yet to succeed. Until there are none, the driver
// ticks and saves even a room that has closed.
func (j *Jobs) Waiting() (n int) {
	for _, q := range j.queues {
		n += q.waiting()
	}
	return n
}

func (j *Jobs) step() {
	for _, q := range j.queues {
		q.step()
	}
}

// A JobRunner starts one try of a job. Unless it returns an error, it calls done later,
// between two ticks.
type JobRunner[J any] func(job J, done func(then func(), err error)) error

// A JobQueue holds the jobs of one kind.
type JobQueue[J any] struct {
	host *Host
	name string
	run  JobRunner[J]

	// Checkpoints hold this as a kept value, so its fields may not be renamed.
	kept struct {
		Last uint64
		Jobs map[uint64]J
	}
	known   uint64             // the last job that has been given a try, or waits for a checkpoint
	tries   map[uint64]*jobTry // of those that are saved
	queued  jobTries
	running int
}

// A jobTry is the present or next try of a job.
type jobTry struct {
	Job
	at    time.Duration
	pause time.Duration // since the last, or 0 for the first
}

// jobTries is a heap, with the try that has been due for longest first.
type jobTries []*jobTry

func (t jobTries) Len() int      { return len(t) }
func (t jobTries) Swap(i, j int) { t[i], t[j] = t[j], t[i] }
func (t *jobTries) Push(try any) { *t = append(*t, try.(*jobTry)) }

func (t jobTries) Less(i, j int) bool {
	return t[i].at < t[j].at || t[i].at == t[j].at && t[i].ID < t[j].ID
}

func (t *jobTries) Pop() any {
	last := len(*t) - 1
	try := (*t)[last]
	(*t)[last] = nil
	*t = (*t)[:last]
	return try
}

// NewJobQueue adds a queue to a room. In a restored room it has the jobs that were saved
// under its name.
func NewJobQueue[J any](h *Host, name string, run JobRunner[J]) (*JobQueue[J], error) {
	q := &JobQueue[J]{host: h, name: name, run: run, tries: map[uint64]*jobTry{}}
	if err := h.Kept.Add(name, &q.kept); err != nil {
		return nil, err
	}
	h.Jobs.queues = append(h.Jobs.queues, q)
	return q, nil
}

// Add adds a job to the room's state.
func (q *JobQueue[J]) Add(job J) error {
	switch all := &q.host.Jobs; {
	case all.closed && all.Waiting() == 0:
		return errors.New("the room has closed; add its last jobs in OnLeave or OnClose")
	case q.waiting() >= maxJobs:
		return fmt.Errorf("%d jobs are waiting, which is the limit; the log says why they fail", maxJobs)
	}
	if q.kept.Jobs == nil {
		q.kept.Jobs = map[uint64]J{}
	}
	q.kept.Last++
	q.kept.Jobs[q.kept.Last] = job
	return nil
}

func (q *JobQueue[J]) waiting() int { return len(q.kept.Jobs) }

func (q *JobQueue[J]) list(yield func(Job) bool) (more bool) {
	for id := range q.kept.Jobs {
		job := Job{Queue: q.name, ID: id, Stage: JobSaving}
		if try := q.tries[id]; try != nil {
			job = try.Job
			job.Wait = max(try.at-q.host.clock.now, 0)
		}
		if !yield(job) {
			return false
		}
	}
	return true
}

func (q *JobQueue[J]) step() {
	if q.known < q.kept.Last {
		q.saveNew()
	}
	for len(q.queued) > 0 && q.queued[0].at <= q.host.clock.now && q.running < maxJobsRunning {
		q.start(heap.Pop(&q.queued).(*jobTry))
	}
}

// saveNew has a checkpoint taken for the jobs that have been added or restored.
func (q *JobQueue[J]) saveNew() {
	ids := q.unknown()
	q.known = q.kept.Last
	if len(ids) == 0 {
		return
	}
	q.host.Outside.Save(func() {
		for _, id := range ids {
			q.tries[id] = &jobTry{Job: Job{Queue: q.name, ID: id}}
			q.enqueue(q.tries[id])
		}
	})
}

// unknown returns the jobs after the last that is known.
func (q *JobQueue[J]) unknown() (ids []uint64) {
	if q.known == 0 { // the numbers of those that are restored have gaps
		return slices.Collect(maps.Keys(q.kept.Jobs))
	}
	for id := q.known + 1; id <= q.kept.Last; id++ {
		ids = append(ids, id)
	}
	return ids
}

func (q *JobQueue[J]) enqueue(try *jobTry) {
	try.Stage, try.at = JobQueued, q.host.clock.now+try.pause
	heap.Push(&q.queued, try)
}

func (q *JobQueue[J]) start(try *jobTry) {
	q.running++
	try.Stage = JobRunning
	done := func(then func(), err error) {
		q.running--
		if err != nil {
			q.retry(try, err)
			return
		}
		if then != nil {
			then()
		}
		delete(q.kept.Jobs, try.ID)
		delete(q.tries, try.ID)
	}
	if err := q.run(q.kept.Jobs[try.ID], done); err != nil {
		done(nil, err)
	}
}

func (q *JobQueue[J]) retry(try *jobTry, why error) {
	if try.Failures == 0 {
		q.host.World.Warn(fmt.Errorf("a job of %q has failed, and is tried until it succeeds: %w", q.name, why))
	}
	try.Failures++
	try.Why, try.pause = why, min(max(2*try.pause, firstJobPause), longestJobPause)
	q.enqueue(try)
}
