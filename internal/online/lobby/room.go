package lobby

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/checkpoint"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/online/crew"
	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

// A Room is the goroutine of one room. Others may use only its name, Do and Listing.
type Room struct {
	Name string
	Host *host.Host

	// Watchers add these, to hear how long each tick took and how late it began, and when
	// the room ends.
	TickHooks  []func(took, late time.Duration)
	CloseHooks []func()

	lobby *Lobby
	log   *slog.Logger
	ended chan struct{} // closed when it has run its last tick
	beginning

	calls    calls
	rules    rules
	driver   driver
	presence presence
	saver    saver
	lifetime lifetime
	pace     pace
}

// A beginning is how this run of a room began.
type beginning struct {
	origin   *Join // which started it
	runID    string
	restored bool
	resumed  int // how many clients have come back
}

func newRoom(l *Lobby, origin *Join) *Room {
	r := &Room{Name: origin.Room, lobby: l, log: l.Log.With("room", origin.Room), ended: make(chan struct{})}
	r.beginning = beginning{origin: origin, runID: rand.Text()}
	r.calls.wake = make(chan struct{}, 1)
	r.rules = newRules(r.log)
	r.saver = saver{log: r.log, every: l.SaveEvery, room: r.Name, durable: l.Keeper != nil, notes: notes{register: &l.Register}}
	r.lifetime = lifetime{maker: origin.Pass.Maker, timeout: l.EmptyTimeout, usedAt: l.now()}
	r.presence = presence{lobby: l, lifetime: &r.lifetime}
	r.driver = driver{lobby: l, calls: &r.calls, rules: &r.rules, saver: &r.saver}
	r.driver.ctx, r.driver.cancel = context.WithCancel(context.Background())
	return r
}

// Do has the room's goroutine call f between ticks, unless the room stops first.
func (r *Room) Do(f func()) error { return r.driver.Do(f) }

var (
	errFailed   = ending.New(ending.Failed, "the room has failed")
	errStopping = ending.New(ending.Stopped, "the server is stopping")
	errMoved    = ending.New(ending.Moved, "the room goes on elsewhere")
)

func (r *Room) run(watchers []func(*Room)) {
	// A room that cannot start is left untouched, for a build or a host that can start it.
	outcome, refusal, unsaved := Untouched, error(errFailed), error(nil)
	panicked := r.rules.guard(func() {
		if err := r.start(watchers); err != nil {
			refusal = r.excuse(err)
			return
		}
		outcome = Failed // this stands if the rules panic
		outcome, unsaved = r.play()
		refusal = ErrGone
	})
	if r.Host != nil {
		r.Host.Abort(errFailed) // clients remain only after a panic, which may have left the state half changed
	}
	r.presence.withdraw()
	if panicked {
		unsaved = r.fail()
	}
	r.saver.release(outcome)
	r.lobby.retire(r, unsaved)
	r.calls.refuse(refusal)
	close(r.ended)
	for _, hook := range r.CloseHooks {
		hook()
	}
	r.driver.finishWork(outcome == Finished)
}

// fail deals with the checkpoints of a room whose rules have panicked. It returns an error
// if the server is stopping, since the room then misses its final save.
func (r *Room) fail() (unsaved error) {
	if !r.saver.hasCheckpoint() {
		return nil // the next join starts it afresh
	}
	pause := r.lobby.backoff.fail(r.Name, r.lobby.now())
	r.log.Warn("the room keeps its last checkpoint, and waits before it starts again", "pause", pause)
	if pause == firstPause {
		r.saver.setSourceAside()
	}
	if r.lobby.Closed() {
		return fmt.Errorf("the rules of the room %q panicked; it keeps its last checkpoint", r.Name)
	}
	return nil
}

// excuse returns what to tell clients of a room that could not start.
func (r *Room) excuse(err error) error {
	if why, ok := errors.AsType[*ending.Error](err); ok {
		return why
	}
	r.log.Error("the room could not start", "err", err)
	return ending.New(ending.Failed, "the room could not start; the server's log says why")
}

func (r *Room) start(watchers []func(*Room)) (err error) {
	c := r.lobby.Host
	c.Properties, c.Unlisted = r.origin.Properties, r.origin.Unlisted
	c.Run = r.runID
	c.Name, c.Warn = r.Name, func(err error) { r.log.Warn("dunlin", "err", err) }
	c.From, err = r.saver.load(cmp.Or[Keeper](r.lobby.Keeper, &r.lobby.memory))
	if err != nil {
		return err
	}
	if err := r.checkOrigin(c.From); err != nil {
		return err
	}
	r.Host, err = host.New(c, r.lobby.now())
	if err != nil {
		return err
	}
	r.Host.Driver, r.Host.Outside, r.restored = &r.driver, &r.driver, c.From != nil
	r.Host.Crew = crew.Crew{}
	r.rules.run(func() { r.lobby.Rules(r.Host) })
	if err := r.admit(); err != nil {
		return err
	}
	r.rules.run(func() { err = r.Host.Start() })
	if err != nil {
		return fmt.Errorf("restoring %s: %w", r.saver.source.Name, err)
	}
	if err := r.admit(); err != nil { // OnStart may have made it lasting
		return err
	}
	if c.From != nil {
		if err := r.carryOn(c.From); err != nil {
			return err
		}
	}
	for _, watch := range watchers {
		watch(r)
	}
	return nil
}

// carryOn readies a restored room for its first tick.
func (r *Room) carryOn(from *checkpoint.Room) error {
	if err := r.saver.markRestored(len(r.Host.Kept.Narrowed()) > 0); err != nil {
		r.log.Error("the room was restored, but could not be saved again", "err", err)
		return ending.New(ending.Unavailable, "the room cannot be saved just now")
	}
	if from.Slept > 0 {
		r.log.Debug("the room wakes", "from", r.saver.source.Name, "slept", from.Slept)
	} else {
		r.log.Info("the room is restored", "from", r.saver.source.Name, "lost", from.Lost)
	}
	if r.lifetime.restore(from.Lifetime, r.Host.Players.Clients() == 0, r.lasting(), r.lobby.now()) {
		r.log.Warn("the server has no empty timeout, so the room keeps its own unless a player resumes", "timeout", r.lifetime.timeout)
	}
	r.waitForPlayers(from.Final)
	return nil
}

// MaxWait is how long a room that has moved stands still for its players.
const MaxWait = 700 * time.Millisecond

// waitForPlayers holds back a moved room's first tick until half of its clients have
// resumed. Their clocks have stood still too, so their inputs then arrive on time.
func (r *Room) waitForPlayers(moved bool) {
	limit := time.After(MaxWait)
	for moved && 2*r.resumed < r.Host.Players.Clients() {
		select {
		case <-r.calls.wake:
			r.rules.run(r.calls.run)
		case <-limit:
			return
		}
	}
}

// play ticks until the room is abandoned, or must stop.
func (r *Room) play() (_ Outcome, unsaved error) {
	h, stop := r.Host, r.lobby.stop
	if h.Closed() { // it was restored for the sake of its jobs
		return r.finish(h.Closing, Closed)
	}
	var stopBy time.Duration
	var flushed func() bool
	timer := time.NewTimer(0)
	defer timer.Stop()
	for r.pace.start(r.lobby.now(), h.World.Schema.TickRate); ; {
		select {
		case <-stop:
			stop, stopBy, flushed = nil, r.lobby.now()+MaxHandover, h.Players.Flush()
			continue
		case <-r.calls.wake:
			if r.saver.lost() == nil {
				r.rules.run(r.calls.run)
			}
			continue
		case <-timer.C:
		}
		if err := r.saver.lost(); err != nil {
			r.log.Warn("the room is given up", "err", err)
			h.Abort(errMoved)
			return Untouched, nil
		}
		r.lobby.gather()
		r.rules.run(r.tick)
		switch stopping := stop == nil; {
		case h.Closing != nil:
			return r.finish(h.Closing, Closed)
		case r.abandoned() && !r.lasting():
			return r.finish(errStopping, Expired)
		case r.abandoned() && r.trySleep():
			return Untouched, nil
		case stopping && !r.saver.durable:
			return r.finish(errStopping, Closed)
		case stopping && h.Sent() && (!r.calls.working() && flushed() || r.lobby.now() > stopBy):
			return Suspended, r.suspend()
		case h.Sent() && r.worthSaving() && r.saver.due():
			r.saver.save(r.snapshot(ordinary))
		}
		timer.Reset(r.pace.wait(r.lobby.now()))
	}
}

// busy reports whether the room has something to finish, besides its clients' play.
func (r *Room) busy() bool { return r.Host.Busy() || r.saver.awaited() }

func (r *Room) worthSaving() bool {
	return r.Host.Players.Clients() > 0 || r.meantToLast() || r.busy()
}

// meantToLast reports whether the room is, or once was, meant to outlast its players.
func (r *Room) meantToLast() bool { return r.lifetime.outlastsPlayers() || r.saver.entry != nil }

func (r *Room) abandoned() bool {
	return r.presence.clients == 0 && r.lifetime.over(r.lobby.now()) && !r.calls.waiting() && !r.Host.Players.Draining() && !r.busy()
}

// finish closes the room for good. One that was meant to last is set aside, and if
// that fails it keeps its checkpoints.
func (r *Room) finish(why *ending.Error, reason Reason) (_ Outcome, undelivered error) {
	var last snapshot
	if r.meantToLast() && r.saver.durable {
		last = r.snapshot(ordinary)
	}
	r.rules.run(func() { r.Host.Close(why) })
	r.leaveNotice()
	undelivered = r.drain()
	if r.Host.Jobs.Waiting() > 0 {
		outcome, err := r.leaveJobs()
		return outcome, errors.Join(undelivered, err)
	}
	if last == nil {
		return Finished, undelivered
	}
	if err := r.saver.setAside(last, reason); err != nil {
		r.log.Error("the room has closed, but could not be set aside; it keeps its last checkpoint", "err", err)
		return Untouched, undelivered
	}
	r.log.Info("the room has closed, and its last checkpoint is set aside", "reason", reason)
	return Finished, undelivered
}

// drain keeps ticking a closed room until its clients have received all that was sent, and
// its jobs are done. Meanwhile new joins wait for the next room of that name. If the server
// is stopping, drain returns an error for what could not be delivered.
func (r *Room) drain() error {
	r.presence.withdraw()
	ticker := time.NewTicker(time.Second / time.Duration(r.Host.World.Schema.TickRate))
	defer ticker.Stop()
	var jobs lastJobs
	for r.Host.Players.Draining() || jobs.worthWaiting(r) {
		r.lobby.gather()
		r.rules.run(r.calls.runResumes)
		jobs.advance(r)
		r.rules.run(func() { r.Host.Tick(r.lobby.now()) })
		<-ticker.C
	}
	if !r.lobby.Closed() {
		return nil
	}
	return r.Host.Undelivered()
}

// suspend saves the room for the last time, and tells its clients to resume elsewhere.
func (r *Room) suspend() error {
	_ = r.saver.wait() // an earlier save's error does not matter, since this save replaces it
	r.rules.run(r.Host.PrepareToMove)
	r.saver.save(r.snapshot(final))
	r.Host.Abort(errMoved)
	if err := r.saver.wait(); err != nil {
		return fmt.Errorf("saving the room %q: %w", r.Name, err)
	}
	return nil
}

// A snapshotKind says what follows a snapshot.
type snapshotKind int

const (
	ordinary snapshotKind = iota // more ticks
	final                        // no more ticks here
	forSleep                     // no more ticks until the room is woken
	forJobs                      // nothing but the jobs of a room that has closed
)

// snapshot copies the room.
func (r *Room) snapshot(kind snapshotKind) snapshot {
	var saved *checkpoint.Room
	var err error
	r.rules.run(func() { saved, err = r.Host.Save() }) // a kept value's own marshal method is game code
	if err != nil {
		return func() ([]byte, error) { return nil, err }
	}
	saved.Taken, saved.Final, saved.Protocol = time.Now(), kind != ordinary, join.Version
	saved.Lifetime = r.lifetime.save(r.presence.clients == 0, r.lobby.now())
	saved.Closed = kind == forJobs
	if kind == forSleep {
		saved.Lifetime.AsleepSince = saved.Taken
	}
	return saved.Encode
}

// MaxHandover is how long a room plays on before it moves, so that the results of
// its slow work move with it, and its clients have the events from before the stop.
const MaxHandover = 5 * time.Second

func (r *Room) tick() {
	r.calls.run()
	for _, done := range r.saver.takeStored() {
		done()
	}
	began := r.lobby.now()
	r.Host.Tick(began)
	r.presence.publish(r.Host)
	r.enter()
	ended := r.lobby.now()
	for _, hook := range r.TickHooks {
		hook(ended-began, max(began-r.pace.due(), 0))
	}
	if r.pace.ticked(ended, &r.Host.Settings.Shed) {
		r.log.Warn("the room is overloaded, so it sends less often")
	}
}
