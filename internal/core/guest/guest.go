// Package guest runs one client, a frame at a time: it reads packets, predicts what it
// controls, draws the rest slightly in the past and sends its inputs. It has no goroutine,
// socket or clock: its driver supplies the packets and the time.
package guest

import (
	"errors"
	"math"
	"time"
	"unsafe"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/rollback"
	"github.com/dunlin-net/dunlin/internal/core/world"
)

// maxBlind is how many seconds drawing runs on past the newest snapshot.
const maxBlind = 1

// Stats is what a guest has counted.
type Stats struct {
	Corrections    int
	WrongGuesses   int
	DroppedPackets uint64
	Malformed      error // why the last was dropped that was not merely late
	Awaited        int   // entities that the server has yet to get through
}

// Hooks are the callbacks that only a client has.
type Hooks struct {
	Refusal    []func(world.ID, error)
	Correction []func(Correction)
	Restore    []func()
	Transfer   []func(room string)
	// Arrived hears of each packet. It may be nil.
	Arrived func(snapshot uint64, at time.Duration)
}

// A Guest is a client's side of one room. It runs its parts in the order of a frame.
type Guest struct {
	World *world.World
	Room  string // the driver sets the first
	Session
	Hooks  Hooks
	Stats  Stats
	Driver any // the driver's own, for game code to reach

	clock      clock
	receiver   receiver
	replicas   replicas
	inputs     inputs
	predictor  predictor
	launches   launches
	uploader   uploader
	presenter  *presenter
	dispatcher dispatcher

	updating bool
}

// New returns a client of a room with the given schema.
func New(declared *game.Game, encodedSchema []byte, warn func(error)) (*Guest, error) {
	catalog, err := catalogOf(declared, encodedSchema)
	if err != nil {
		return nil, err
	}
	w := world.New(catalog)
	w.Warn = warn
	g := &Guest{World: w}
	g.assemble()
	g.beginRun()
	w.Setup()
	return g, nil
}

func catalogOf(declared *game.Game, encodedSchema []byte) (*world.Catalog, error) {
	s, err := game.ParseSchema(encodedSchema)
	if err != nil {
		return nil, err
	}
	return world.NewCatalog(declared, s)
}

// assemble hands each part those that it needs.
func (g *Guest) assemble() {
	w, session, clock := g.World, &g.Session, &g.clock
	column, inbox, set := new(world.Column[replica]), new(inbox), rollback.NewSet(w)
	relayed := &relayedInputs{world: w}
	w.Pawns.Relayed, w.Pawns.Ran = relayed.add, g.inputs.ran
	w.Pawns.Replayed, set.Rewound = inbox.replayed, inbox.rewound
	g.presenter = newPresenter(w, column, clock, inbox)
	modes := &modes{world: w, clock: clock, inputs: &g.inputs, relayed: relayed, set: set, uploader: &g.uploader, passages: &g.presenter.passages}

	g.Session = Session{peer: &w.Peer, observer: acks{&g.inputs, &g.uploader}}
	g.inputs = inputs{world: w, column: column, clock: clock, session: session}
	g.uploader = uploader{world: w, column: column, clock: clock, session: session}
	g.replicas = replicas{world: w, column: column, inbox: inbox, modes: modes, presenter: g.presenter, paths: &g.presenter.paths}
	g.predictor = predictor{world: w, column: column, clock: clock, set: set, relayed: relayed, corrections: &g.presenter.corrections, hooks: &g.Hooks, stats: &g.Stats}
	g.launches = launches{world: w, clock: clock, set: set, replicas: &g.replicas}
	g.dispatcher = dispatcher{world: w, clock: clock, session: session, inbox: inbox, replicas: &g.replicas, hooks: &g.Hooks}
	g.receiver = receiver{
		world: w, clock: clock, session: session, inbox: inbox, replicas: &g.replicas, uploader: &g.uploader,
		relayed: relayed, hooks: &g.Hooks, stats: &g.Stats, scale: scale{limit: maxWeight},
	}
	w.Side = &side{
		guest: g, world: w, session: session, inbox: inbox, replicas: &g.replicas, uploader: &g.uploader,
		inputs: &g.inputs, predictor: &g.predictor, launches: &g.launches, presenter: g.presenter,
	}
}

// Of returns the guest of a client's world.
func Of(w *world.World) *Guest { return w.Side.(*side).guest }

// Update runs one frame. Once the session has ended, it returns why.
func (g *Guest) Update() error {
	switch {
	case g.updating:
		return errors.New("Update was called from one of the client's own callbacks")
	case g.parting.closed:
		return g.err
	case g.Parting():
		return g.Exchange()
	}
	g.updating = true
	defer func() { g.updating = false }()

	g.receiver.receive()
	if g.clock.started {
		g.noteArrival()
		g.runFrame()
	}
	if g.err != nil {
		g.World.AbandonQuestions(g.err.Error())
	}
	g.World.ExpireQuestions(g.Port.Now())
	g.flush()
	return g.err
}

// Exchange reads and sends packets, and runs no game code.
func (g *Guest) Exchange() error {
	g.receiver.receive()
	if g.Parting() {
		g.inputs.repeatLast()
	}
	g.flush()
	return g.err
}

func (g *Guest) runFrame() {
	g.clock.paired = g.inputs.canPair(g.predictor.set.Members())
	elapsed, present, past := g.clock.advance(g.Port.Now(), g.Link.Loss, g.Link.LossIn)
	g.receiver.absorb()
	newest := g.clock.tickOf(g.clock.newest)
	switch {
	case g.err != nil:
		past = math.Inf(1) // show all that there is
	case g.contact.moved:
		past = min(past, newest) // the room's time stands still, and so does ours
		g.predictor.reconcile()  // since events may need the room's last state
	default:
		g.runTicks(present)
	}
	g.launches.dropDisproved()
	g.presenter.beginFrame(min(past, newest+maxBlind*g.clock.TickRate), elapsed)
	g.show()
	if g.err != nil {
		g.showRest()
	}
}

// showRest shows what would wait for the next frame, when none need follow.
func (g *Guest) showRest() {
	waiting := func() int { return len(g.receiver.inbox.queue) + len(g.replicas.waiting) }
	for more := true; more; {
		before := waiting()
		g.presenter.beginFrame(g.World.DrawTime, 0)
		more = g.show() || waiting() != before
	}
}

// runTicks corrects the predictions, and then runs the ticks up to the present.
func (g *Guest) runTicks(present float64) {
	w := g.World
	target := world.Tick(max(math.Ceil(present), 0))
	if target > w.Tick && (w.Tick == 0 || target-w.Tick > w.Schema.MaxLag()+1) {
		// The server never waited for those inputs, or has stopped.
		if !g.clock.ticked {
			w.Timers.Postpone(target - 1 - w.Tick) // a run does not begin where the last one ended
		}
		w.Tick = target - 1
		g.predictor.set.Invalidate()
	}
	g.clock.ticked = true
	g.predictor.reconcile()
	g.predictor.report.send(&g.Session)
	w.FrameEnd = target
	for w.Tick < target && g.err == nil {
		w.Tick++
		w.BeginTick()
		g.inputs.take()
		g.predictor.set.Move(w.Tick, true)
		w.Pawns.MoveAll(g.uploader.followForwarded())
		g.inputs.send()
		g.predictor.set.Finish(w.Tick, true)
		w.EndTick()
		g.uploader.send()
	}
	w.FrameEnd, g.clock.share = 0, 1
	if target == w.Tick && target > 0 {
		g.clock.share = present - float64(target-1)
	}
}

// show brings what is drawn up to the draw time, and tells game code. What has ended goes
// first, so that a view can be reused, unless it has events to hear. It reports whether new
// scene IDs let more be drawn.
func (g *Guest) show() (placed bool) {
	notices := &g.World.Notices
	notices.Hold()
	g.replicas.removeEnded(false)
	g.replicas.placeWaiting()
	if g.err != nil {
		g.comeToRest()
	}
	g.presenter.drawAll()
	notices.Release()

	g.dispatcher.inbox.settle()
	placed = g.dispatcher.run()

	notices.Hold()
	g.replicas.removeEnded(true)
	g.presenter.endFrame()
	notices.Release()
	return placed
}

// comeToRest has each entity drawn as the server last had it, now that no more can come.
// Otherwise it would stay where it was predicted or extrapolated to be.
func (g *Guest) comeToRest() {
	g.presenter.rides.stopped = true
	for r := range g.replicas.all() {
		if r.mode == predicted {
			g.predictor.set.Restart(r.prediction, r.confirmed(&g.clock))
		}
		if r.mode != owned && r.standing != spawned {
			g.presenter.rest(r)
		}
	}
}

// Part begins to leave: it sends the last state of what the client owns, and a goodbye.
// The driver then goes on exchanging packets, and resuming, until Parted, and calls Close.
func (g *Guest) Part() {
	if g.Parting() || g.err != nil {
		return
	}
	g.sendLastState()
	g.sayGoodbye(g.inputs.unconfirmed())
}

func (g *Guest) sendLastState() {
	for r := range g.replicas.all() {
		if r.mode == owned {
			g.uploader.sendIfUnconfirmed(r)
		}
	}
}

// Close ends the session without waiting, and the first time returns what Unconfirmed
// does. If the driver could not wait for Parted, it sends what the budget allows.
func (g *Guest) Close() error {
	if g.parting.closed {
		return nil
	}
	g.Part()
	_ = g.Exchange() // Unconfirmed says what that has cost
	g.End(errClosed)
	g.err, g.parting.closed = errClosed, true
	g.World.AbandonQuestions(errClosed.Error())
	return g.Unconfirmed()
}

// SetSmoothing sets how corrections are drawn.
func (g *Guest) SetSmoothing(s Smoothing) { g.presenter.corrections.Smoothing = s }

// SetMaxWeight sets how many bytes of state and events the guest keeps.
func (g *Guest) SetMaxWeight(bytes int) { g.receiver.scale.limit = bytes }

// Delay returns how far behind the newest news drawing runs, in seconds.
func (g *Guest) Delay() float64 { return g.clock.delay }

// PredictTime returns the tick, with its fraction, at which predicted pawns are drawn.
func (g *Guest) PredictTime() float64 { return g.presenter.paths.present() }

// Newest returns the newest tick at which an entity's state is known.
func (g *Guest) Newest(e *world.Entity) world.Tick {
	return g.replicas.of(e).confirmed(&g.clock).Tick
}

// Confirmed returns the newest state of an entity that is not this client's guess. For a
// predicted pawn it is stored in scratch, a value of its type. It is nil for a launch that
// the owner has yet to make.
func (g *Guest) Confirmed(e *world.Entity, scratch unsafe.Pointer) unsafe.Pointer {
	switch r := g.replicas.of(e); {
	case r.standing == launched:
		return nil
	case r.mode == predicted:
		g.World.StoreSample(e, scratch, r.track.Newest())
		return scratch
	}
	return e.State
}

// acks passes on what the link learns of each packet.
type acks struct {
	inputs   *inputs
	uploader *uploader
}

func (a acks) Acked(seq uint64) {
	a.uploader.sender.Acked(seq)
	a.inputs.acked(seq)
}

// Lost leaves out the inputs, which later packets repeat anyway.
func (a acks) Lost(seq uint64) { a.uploader.sender.Lost(seq) }
