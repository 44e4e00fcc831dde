package interest

import (
	"maps"
	"math"

	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A Sight is what a viewer had of a subject at one snapshot. The zero Sight is nothing.
type Sight struct {
	Had    bool
	Held   bool            // it was out of range, and kept without updates
	Shared bool            // it predicted it, for being near
	To     schema.Audience // whose fields it was sent
}

// A sightLog holds a viewer's sights of one subject in the snapshots before its
// latest change. It is a ring, indexed by snapshot.
type sightLog struct {
	end    uint64 // the snapshot of that change
	sights [replicate.Window]packedSight
}

// A packedSight is a Sight in a byte, which keeps a log small enough for a map to hold it
// without allocating.
type packedSight uint8

func (s Sight) pack() packedSight {
	p := packedSight(s.To) << 3
	for i, set := range [...]bool{s.Had, s.Held, s.Shared} {
		if set {
			p |= 1 << i
		}
	}
	return p
}

func (p packedSight) unpack() Sight {
	return Sight{Had: p&1 != 0, Held: p&2 != 0, Shared: p&4 != 0, To: schema.Audience(p >> 3)}
}

// sentFrom returns the snapshot from which the watch has been as it is, if it has been sent.
func (w *watch) sentFrom() uint64 { return max(w.entry.FirstSent(), w.since) }

// sightAt returns what the watch, as it is now, gave the viewer at a snapshot.
func (w *watch) sightAt(snapshot uint64) Sight {
	if w.entry.FirstSent() == 0 || snapshot < w.sentFrom() {
		return Sight{}
	}
	return Sight{Had: true, Held: w.until != 0, Shared: w.shared, To: w.entry.View().To}
}

// logSight must be called before a watch changes or ends, at the coming snapshot.
func (v *watchlist) logSight(w *watch, snapshot uint64) {
	sight, from := w.sightAt(math.MaxUint64).pack(), w.sentFrom()
	w.since = snapshot
	if w.entry.FirstSent() == 0 {
		return // there is nothing to remember, and a log would keep the subject alive
	}
	log := v.logs[w.subject]
	for f := max(log.end, snapshot-min(snapshot, replicate.Window)); f < snapshot; f++ {
		log.sights[f%replicate.Window] = 0
		if f >= from {
			log.sights[f%replicate.Window] = sight
		}
	}
	log.end = snapshot
	v.logs[w.subject] = log
}

// forgetSights drops the logs that are too old to be asked about.
func (v *watchlist) forgetSights(snapshot uint64) {
	if snapshot%replicate.Window == 0 {
		maps.DeleteFunc(v.logs, func(_ *Subject, log sightLog) bool { return log.end+replicate.Window < snapshot })
	}
}

// SightAt returns what the viewer had been sent of a subject at one of the last
// [replicate.Window] snapshots.
func (v *Viewer) SightAt(s *Subject, snapshot uint64) Sight {
	if log := v.logs[s]; snapshot < log.end {
		if snapshot+replicate.Window < log.end {
			return Sight{}
		}
		return log.sights[snapshot%replicate.Window].unpack()
	}
	if !v.Has(s) {
		return Sight{}
	}
	return v.watch(s).sightAt(snapshot)
}

// Lately returns how many entities AppendLately appends.
func (v *watchlist) Lately() int { return len(v.watches) + len(v.logs) }

// AppendLately appends the entities that SightAt may say that the viewer had, players aside.
// They are in no order, and some may be there twice.
func (v *watchlist) AppendLately(to []*world.Entity) []*world.Entity {
	for i := range v.watches {
		to = append(to, v.watches[i].subject.Entity)
	}
	for s := range v.logs {
		to = append(to, s.Entity)
	}
	return to
}

// ChangedSides returns the last snapshot, up to a given one, at which a subject that the
// viewer already had entered or left what it shares. It returns 0 if none is remembered.
func (v *Viewer) ChangedSides(s *Subject, snapshot uint64) uint64 {
	end, shared := v.logs[s].end, v.SightAt(s, snapshot).Shared
	for since := min(snapshot, end); since > 0; since-- {
		switch before := v.SightAt(s, since-1); {
		case !before.Had:
			return 0
		case before.Shared != shared:
			return since
		}
	}
	return 0
}
