package guest

import (
	"errors"
	"fmt"
	"math"

	"github.com/dunlin-net/dunlin/internal/command"
	"github.com/dunlin-net/dunlin/internal/ending"
	"github.com/dunlin-net/dunlin/internal/message"
	"github.com/dunlin-net/dunlin/internal/replicate"
	"github.com/dunlin-net/dunlin/internal/schema"
	"github.com/dunlin-net/dunlin/internal/timeline"
	"github.com/dunlin-net/dunlin/internal/world"
)

// An estate is what a client keeps for the entities that it owns. It sends them
// to the server just as the server sends entities to it.
type estate struct {
	sender   replicate.Sender
	frame    replicate.Frame
	stirred  []*replica // frozen, and to be captured once more
	relayLag world.Tick
	exact    bool // another client predicts one of them
}

// A deed is what a client keeps of one entity while it owns it.
type deed struct {
	source  replicate.Source
	entry   *replicate.Entry
	stirred bool
}

// coming returns the next frame that this client will send.
func (g *Guest) coming() uint64 { return g.estate.frame.Number + 1 }

func ownView(e *world.Entity) replicate.View {
	return replicate.View{To: schema.Owner, Exact: e.Flags&world.Predicted != 0}
}

// Changed implements world.Side.
func (g *Guest) Changed(e *world.Entity) {
	if e.Side == nil {
		// Until the server sends it back, its track is empty.
		r := &replica{Entity: e, track: &replicate.Track{ID: uint64(e.ID), Shape: e.Table.Shape}, known: true, to: schema.Owner}
		e.Side = r
		g.takeDeed(r)
		_ = g.sendSnapshot(message.Spawn, r) // it has ended the session
	}
	if r := replicaOf(e); r.deed != nil {
		r.deed.entry.SetView(ownView(e), g.coming())
		if e.Flags&world.Frozen != 0 && !r.deed.stirred {
			r.deed.stirred, g.estate.stirred = true, append(g.estate.stirred, r)
		}
	}
}

// Withdrawn implements world.Side. Only the server takes entities off the network.
func (*Guest) Withdrawn(*world.Entity, replicate.Fate) {}

func (g *Guest) takeDeed(r *replica) {
	r.deed = &deed{source: replicate.Source{ID: uint64(r.ID), Shape: r.Table.Shape}}
	r.deed.entry = g.estate.sender.Show(&r.deed.source, ownView(r.Entity), g.coming())
}

func (g *Guest) dropDeed(r *replica) {
	if r.deed != nil {
		r.deed.entry.Remove(replicate.Hidden, g.coming())
		r.deed = nil
	}
}

// sendSnapshot sends a message with the state of an entity that this client owns.
func (g *Guest) sendSnapshot(kind message.Kind, r *replica) error {
	w, exact := g.World, ownView(r.Entity).Exact
	if kind == message.Update {
		// The state may change back before a frame sees it, so send that anyway.
		r.deed.entry.Pin(g.coming(), w.Row(r.Entity, &r.deed.source, false).Clone(), 0)
	}
	r.Behind = w.InputLag(r.Entity)
	row := w.Row(r.Entity, &r.deed.source, exact)
	r.Behind = 0
	snapshot := &message.Snapshot{Table: r.Table, Tick: w.Tick, Next: g.coming(), Exact: exact, Row: row}
	return g.tell(message.Message{Kind: kind, Number: uint64(r.ID), Snapshot: snapshot})
}

// tell sends a message that the session cannot do without.
func (g *Guest) tell(m message.Message) error {
	if g.err == nil {
		if err := g.stream.Write(m.Bytes(g.World.Schema)); err != nil {
			g.End(ending.Of(err, ending.Overloaded))
		}
	}
	return g.err
}

// AskToDestroy implements world.Petitioner.
func (g *Guest) AskToDestroy(e *world.Entity) error {
	return g.sendSnapshot(message.Destroy, replicaOf(e))
}

// AskToOwn implements world.Petitioner.
func (g *Guest) AskToOwn(e *world.Entity) error {
	return g.tell(message.Message{Kind: message.Claim, Number: uint64(e.ID), Count: uint64(e.Owner)})
}

// relayed returns the tick up to which other players' inputs have come. They come
// with the server's frames, which drawing is just behind.
func (g *Guest) relayed() world.Tick { return g.World.Tick - min(g.estate.relayLag, g.World.Tick) }

// runOwn runs the part of a tick that is an owner's.
func (g *Guest) runOwn() {
	w := g.World
	// The lag moves only when it must, since each change is news to a controller.
	wanted := max(float64(w.Tick)-w.DrawTime-float64(w.Schema.TicksPerFrame()), 0)
	if math.Abs(wanted-float64(g.estate.relayLag)) > 1.5 {
		g.estate.relayLag = world.Tick(min(wanted+0.5, command.Horizon*g.clock.tickRate/2))
	}
	w.MovePawns(g.relayed())
	w.EndTick()
	if uint64(w.Tick)%w.Schema.TicksPerFrame() != 0 {
		return
	}
	estate, frame := &g.estate, uint64(w.Tick)/w.Schema.TicksPerFrame()
	estate.frame.Begin(frame)
	estate.exact = false
	w.Seal(true)
	for c := w.Awake.Cursor(); c.Next(); {
		g.record(replicaOf(c.Entity), frame)
	}
	for _, r := range estate.stirred {
		if r.deed != nil && r.Flags&world.Frozen != 0 {
			g.record(r, frame)
		}
		if r.deed != nil {
			r.deed.stirred = false
		}
	}
	w.Seal(false)
	clear(estate.stirred)
	estate.stirred = estate.stirred[:0]
	g.sendState()
}

func (g *Guest) record(r *replica, frame uint64) {
	exact := ownView(r.Entity).Exact
	g.estate.exact = g.estate.exact || exact
	var lag uint16
	if exact {
		lag = g.World.InputLag(r.Entity)
	}
	g.World.Record(r.Entity, &r.deed.source, frame, exact, lag)
}

// learnOwner takes in a sample that says that this client is the owner: for the
// first time, or anew because the server has overruled it.
func (g *Guest) learnOwner(r *replica, s *replicate.Sample, m world.Meta) {
	w, gained := g.World, r.deed == nil
	if !gained && m.Term == r.Term {
		return // only its own word, come back
	}
	handedOver := r.Handovers != m.Handovers
	m.Behind = 0
	if g.store(r, r.State, s); r.predicted() && !jumped(r.Meta, m) {
		// Its prediction is the server's pose too, moved on by its newer inputs.
		r.Table.Binding.WritePose(r.State, r.pawn.to, schema.Controller)
	}
	w.Adopt(r.Entity, m)
	if handedOver {
		w.ResetInput(r.Entity)
	}
	if gained {
		g.driver.pawns.Remove(r.Entity)
		r.pawn, r.handback, r.open = nil, handback{}, false
		r.smoother.Stop()
		w.Rehome(r.Entity)
		w.Resume(r.Entity, world.Tick(g.tickOf(s.Frame))-world.Tick(world.Behind(s.Row)))
		if q := r.Queue; q != nil && s.View.Exact {
			q.First = q.Ran + 1 // its controller is under way, so wait for the inputs
		}
		g.takeDeed(r)
		// So that fields which this build lacks keep their values.
		r.deed.source.Record(s.View, g.coming()-1, s.Row)
	}
	w.PrepareInput(r.Entity)
	w.Wake(r.Entity)
	g.Changed(r.Entity)
}

// disown makes a proxy of what this client has owned. It was drawn in the
// present, as a prediction is, and goes back to the past in the same way.
func (g *Guest) disown(r *replica, m world.Meta) {
	w := g.World
	g.dropDeed(r)
	shown := r.Meta
	w.Adopt(r.Entity, m)
	w.Rehome(r.Entity)
	if r.Drawn.State != nil {
		from := float64(g.Newest(r.Entity))
		r.Drawn.State, r.shown, r.to = r.Table.Clone(r.Drawn.State), shown, schema.Owner
		r.handback, r.lag = handback{from: from, until: max(float64(w.Tick), from+1), current: true}, 0
		if m.ControlledBy(w.Self) {
			// Its last round trip of inputs is lost, so let that correction slide in slowly.
			pose := r.Table.Binding.NewPose()
			r.Table.Binding.ReadPose(pose, r.State)
			r.smoother.Cover(r.Table.Binding, pose, pose, schema.Owner, timeline.Fade*maxHandback/2, math.Inf(1))
		}
	}
}

// drawOwn shows an entity that this client owns. What is drawn is the truth
// itself, so there is work only when the server has changed it.
func (g *Guest) drawOwn(r *replica) {
	parent, ok := g.stageable(r, r.Meta)
	if !ok {
		return
	}
	fresh := r.Drawn.State == nil
	r.Drawn.State, r.drawn = r.State, r.newest
	g.present(r, r.Meta, schema.Owner, parent, fresh)
	g.World.NoteDormant(r.Entity, r.Flags&world.Frozen != 0)
	r.active = r.track.Fate != replicate.Present
}

// refused tells game code what the server has refused, and takes back a spawn.
func (g *Guest) refused(m message.Message) {
	w, id := g.World, world.ID(m.Number)
	if e := w.Entity(id); m.Kind == message.Withdrawal && e != nil && replicaOf(e).deed != nil {
		g.withdraw(replicaOf(e))
	}
	for _, hook := range g.RefusalHooks {
		hook(id, errors.New(m.Text))
	}
	if len(g.RefusalHooks) == 0 {
		w.Warn(fmt.Errorf("the server refused: %q", m.Text))
	}
}

// bequeath sends, reliably, the last state of what will outlive this client.
func (g *Guest) bequeath() {
	for _, t := range g.World.Tables {
		for c := t.Entities.Cursor(); t.Traits&(world.ServerAdopts|world.PlayerAdopts) != 0 && c.Next(); {
			if r := replicaOf(c.Entity); r.deed != nil && g.err == nil {
				_ = g.sendSnapshot(message.Update, r) // it has ended the session
			}
		}
	}
}
