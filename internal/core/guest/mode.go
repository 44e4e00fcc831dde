package guest

import (
	"github.com/dunlin-net/dunlin/internal/core/rollback"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A mode is where a replica's state comes from.
type mode uint8

const (
	proxy     mode = iota // its samples, and it is drawn in the past
	predicted             // the rollback set, which runs it ahead of its samples
	owned                 // game code on this client, which uploads it
	removed               // nowhere
)

// modes takes in each replica's newest sample, and starts and stops the work that its
// mode needs.
type modes struct {
	world    *world.World
	clock    *clock
	inputs   *inputs
	relayed  *relayedInputs
	set      *rollback.Set
	uploader *uploader
	passages *passages

	crowded bool // some replica is a proxy only because the set was full
}

// metaOf returns the meta of a sample, as this client may have it.
func (m *modes) metaOf(t *world.Table, s *replicate.Sample) world.Meta {
	meta := world.MetaOf(s.Row)
	switch {
	case meta.Owner != m.world.Self:
	case t.Ownable():
		meta.Behind = 0
	default:
		meta.Owner = world.Server // no honest server says otherwise
	}
	return meta
}

// wanted returns the mode that a replica should be in.
func (m *modes) wanted(r *replica, meta world.Meta) mode {
	switch self := m.world.Self; {
	case meta.Owner == self:
		return owned
	case !r.track.Newest().View.Predictable():
	case meta.ControlledBy(self):
		if meta.PredictedBy(self) && r.Table.Moves() {
			return predicted
		}
	case r.Table.IsShared() && r.Table.Declared != nil:
		// The server has chosen it. But the set may be full, if news
		// that another entity has left it is late.
		if m.hasPlaceFor(r) {
			return predicted
		}
		m.crowded = true
	}
	return proxy
}

// hasPlaceFor reports whether a replica can be among those that are predicted for being near.
func (m *modes) hasPlaceFor(r *replica) bool {
	if r != nil && r.mode == predicted && r.inputs == nil {
		return true // it has one
	}
	taken := 0
	for _, member := range m.set.Members() {
		if !member.Entity.ControlledBy(m.world.Self) {
			taken++
		}
	}
	return taken < world.MaxShared
}

// takeVacancy reports, once, that the set has room again after it has turned a replica away.
func (m *modes) takeVacancy() bool {
	if !m.crowded || !m.hasPlaceFor(nil) {
		return false
	}
	m.crowded = false
	return true
}

// predictIfWanted predicts a replica that was turned away, and reports whether it has.
func (m *modes) predictIfWanted(r *replica) bool {
	if r.mode != proxy || r.provisional() || m.wanted(r, r.Meta) != predicted {
		return false
	}
	m.change(r, predicted, r.Meta)
	return true
}

// learn takes in a replica's newest sample. A proxy's state becomes that sample's. A
// prediction runs ahead of its samples, so there the sample waits to be compared.
func (m *modes) learn(r *replica, s *replicate.Sample) {
	w, meta, groups := m.world, m.metaOf(r.Table, s), r.Groups
	if meta.Owner != r.Owner || meta.Handovers != r.Handovers {
		r.look.handedOver = m.clock.tickOf(s.Snapshot)
	}
	next := m.wanted(r, meta)
	if r.mode == predicted && (next == predicted || next == owned && r.JumpsAhead(meta)) {
		meta.Jumps = r.Jumps // which are predicted, as the pose is
	}
	if next == owned && r.mode == owned {
		if !r.SameTerm(meta.Term, world.BuildTerm) {
			m.uploader.learnFields(r, s)
		}
		r.upload.earlier = nil
	}
	switch {
	case next == owned && r.mode == owned && r.SameTerm(meta.Term, world.StateTerm):
		r.Groups = meta.Groups
		if meta.Term != r.Term { // otherwise the sample only repeats what this client sent
			m.takeTies(r, s, meta)
		}
	case next == owned:
		m.takeOver(r, s, meta)
	case next != r.mode || meta != r.Meta || r.Drawn.State == nil: // a new one has yet to be set up
		m.change(r, next, meta)
	}
	if r.mode == proxy {
		w.StoreSample(r.Entity, r.State, s)
	}
	w.Space.Moved(r.Entity)
	w.Callbacks.NoteGroups(r.Entity, groups)
}

// takeOver has this client own a replica, from the server's state: for the first time, or
// anew because the server has overruled it.
func (m *modes) takeOver(r *replica, s *replicate.Sample, meta world.Meta) {
	w, gained := m.world, r.mode != owned
	before := r.Table.Clone(r.State)
	if gained {
		r.Table.Zero(r.State) // or after a rollback it would upload an earlier build's values as its own
	}
	w.StoreSample(r.Entity, r.State, s)
	if !gained {
		r.Table.Binding.KeepUnsent(r.State, before) // the server has never had that
	}
	if r.mode == predicted && !meta.JumpedSince(r.Meta) {
		// Its prediction is the server's pose too, moved on by its newer inputs.
		r.Table.Binding.WritePose(r.State, r.prediction.After, schema.Controller)
	}
	if r.mode == proxy && !meta.JumpedSince(r.look.meta) {
		m.passages.keepProgress(r)
	}
	m.change(r, owned, meta)
	if gained {
		w.Pawns.Resume(r.Entity, world.Tick(m.clock.tickOf(s.Snapshot))-world.Tick(s.Behind))
		if q := r.Queue; q != nil && meta.Flags&world.Predicted != 0 {
			q.First = q.Ran + 1 // its controller is under way, so wait for the inputs
		}
	}
	m.uploader.startFrom(r, s.View, s.Row)
	m.uploader.changed(r)
}

// takeTies takes in the parent or controller that the server has given an entity which
// this client owns. The client keeps its state, and its place in the world.
func (m *modes) takeTies(r *replica, s *replicate.Sample, servers world.Meta) {
	w, meta := m.world, r.Meta
	meta.Term = servers.Term
	if !r.SameTerm(servers.Term, world.ControlTerm) {
		meta.CopyControl(servers)
	}
	// The server has yet to judge a parent that was set after it spoke.
	judged := float64(r.upload.parentSince) <= m.clock.tickOf(s.Snapshot)
	if judged && !r.SameTerm(servers.Term, world.ParentTerm) && meta.Parent != servers.Parent {
		meta.Parent, r.upload.parent = servers.Parent, servers.Parent
		b := r.Table.Binding
		pose, known := w.View(world.Drawn).PoseUnder(r.Entity, meta.Parent)
		if !known {
			theirs := b.New()
			w.StoreSample(r.Entity, theirs, s)
			pose = b.Place(theirs)
		}
		b.SetPlace(r.State, pose)
		if parent := w.Entity(meta.Parent); known && w.CheckUnder(r.Entity, parent) == nil {
			w.DrawUnder(r.Entity, parent) // now, since ticks run before it is next drawn
		}
	}
	m.change(r, owned, meta)
	m.uploader.changed(r)
}

// change is the one place where a replica's mode changes. Its meta changes with that.
func (m *modes) change(r *replica, next mode, meta world.Meta) {
	w, before := m.world, r.Meta
	handedOver := meta.Handovers != before.Handovers
	fresh := next != r.mode || next == predicted && handedOver
	if fresh {
		m.passages.begin(r, next, meta)
		m.leave(r)
	}
	r.mode = next
	if next == removed {
		m.inputs.stop(r)
		return
	}
	w.Control.SetMeta(r.Entity, meta)
	if (before.Owner == w.Self) != (meta.Owner == w.Self) {
		w.ChangedOwner(r.Entity)
	}
	w.FileAwake(r.Entity)
	m.inputs.follow(r, handedOver)
	if fresh {
		m.enter(r)
	}
	if next == predicted && before.Runs() != meta.Runs() {
		m.set.Invalidate()
	}
}

func (m *modes) leave(r *replica) {
	switch r.mode {
	case predicted:
		m.set.Remove(r.prediction)
		r.prediction = nil
	case owned:
		m.uploader.stop(r)
	}
}

func (m *modes) enter(r *replica) {
	switch r.mode {
	case predicted:
		var inputs rollback.Inputs = relayedSource{m.relayed, r.Entity}
		if r.inputs != nil {
			inputs = r.inputs
		}
		m.world.StoreSample(r.Entity, r.State, r.track.Newest())
		r.prediction = m.set.Add(r.Entity, inputs)
	case owned:
		m.uploader.start(r)
	}
}
