package host

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/checkpoint"
	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/interest"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/link"
	"github.com/dunlin-net/dunlin/internal/wire/replicate"
)

// How long a session waits for its client to resume.
const (
	DefaultGrace = 30 * time.Second
	MaxGrace     = 10 * time.Minute
)

const (
	defaultOwnerTimeout = 5 * time.Second
	minOwnerTimeout     = time.Second
	defaultRewind       = 400 * time.Millisecond
	// maxRemoved is the most removed properties that a room remembers.
	maxRemoved = 256
)

// Settings are a room's options, each within its limits.
type Settings struct {
	Unlisted bool
	Lasting  bool // the driver has the room sleep when it is empty, rather than close
	// NoReloads has a player leave with their page, so that the next page joins anew.
	NoReloads bool
	// Shed is how many of its sends each client goes without, for every one that it gets.
	// A driver that cannot keep up raises it.
	Shed uint64

	budget       int
	grace        time.Duration
	capacity     int
	poolSize     int
	ownerTimeout time.Duration // that an owner may be silent, before others adopt what they can
	rewind       time.Duration
	properties   map[string]string
	interest     *interest.Map // which has the range

	// What the rules set as they began, which a later build may change.
	ruled           checkpoint.Settings
	ruledProperties []string
}

func newSettings(c Config, sight *interest.Map) Settings {
	s := Settings{
		Unlisted: c.Unlisted, budget: cmp.Or(c.Budget, link.DefaultBudget), grace: cmp.Or(c.Grace, DefaultGrace),
		capacity: MaxPlayers, poolSize: world.DefaultPool, ownerTimeout: defaultOwnerTimeout,
		properties: map[string]string{}, interest: sight,
	}
	s.rewind = min(defaultRewind, s.longestRewind())
	maps.Copy(s.properties, c.Properties)
	if c.From != nil { // so that a build whose rules say nothing does not end a lasting room
		s.Lasting = c.From.Ruled.Lasting
	}
	return s
}

// CheckBudget reports why a number cannot be a Config's Budget.
func CheckBudget(budget int) error {
	if budget != 0 && (budget < link.MinBudget || budget > link.MaxBudget) {
		return fmt.Errorf("a budget of %d bytes a second is out of range; use from %d to %d", budget, link.MinBudget, link.MaxBudget)
	}
	return nil
}

// Grace returns how long a session waits for its client to resume.
func (s *Settings) Grace() time.Duration { return max(s.grace, 0) }

// Capacity returns the most clients that the room takes.
func (s *Settings) Capacity() int { return s.capacity }

// SetCapacity sets that. It removes nobody.
func (s *Settings) SetCapacity(clients int) error {
	if clients < 0 || clients > MaxPlayers {
		return fmt.Errorf("a capacity of %d is out of range; use from 0 to %d", clients, MaxPlayers)
	}
	s.capacity = clients
	return nil
}

// SetPoolSize sets how many IDs a client is given to spawn with.
func (s *Settings) SetPoolSize(n int) error {
	if n < 2 || n > world.MaxPool {
		return fmt.Errorf("a pool of %d IDs is out of range; use from 2 to %d", n, world.MaxPool)
	}
	s.poolSize = n
	return nil
}

// CheckOwnerTimeout reports whether SetOwnerTimeout would refuse d.
func CheckOwnerTimeout(d time.Duration) error {
	if d < minOwnerTimeout || d > maxSilence {
		return fmt.Errorf("an owner timeout of %v is out of range; use from %v to %v", d, minOwnerTimeout, maxSilence)
	}
	return nil
}

// SetOwnerTimeout sets how long an owner may be silent.
func (s *Settings) SetOwnerTimeout(d time.Duration) error {
	err := CheckOwnerTimeout(d)
	if err == nil {
		s.ownerTimeout = d
	}
	return err
}

// longestRewind returns how far back the history goes.
func (s *Settings) longestRewind() time.Duration {
	return (replicate.Window - 1) * time.Second / time.Duration(s.interest.World.Schema.SendRate)
}

// SetRewindLimit sets how far into the past a player's view can be read.
func (s *Settings) SetRewindLimit(limit time.Duration) error {
	if longest := s.longestRewind(); limit < 0 || limit > longest {
		return fmt.Errorf("a rewind limit of %v is out of range; at this send rate use from 0 to %v", limit, longest.Truncate(time.Millisecond))
	}
	s.rewind = limit
	return nil
}

// Properties returns what the room is matched and listed by. The map never changes.
func (s *Settings) Properties() map[string]string { return s.properties }

// SetProperty sets a property, or removes it if the value is empty.
func (s *Settings) SetProperty(name, value string) error {
	changed := maps.Clone(s.properties)
	changed[name] = value
	if value == "" {
		delete(changed, name)
	}
	err := game.CheckProperties("property", changed)
	if err == nil {
		s.properties = changed
	}
	return err
}

// noteRuled is called when the rules have set the room up.
func (s *Settings) noteRuled() {
	s.ruled, s.ruledProperties = s.plain(), slices.Sorted(maps.Keys(s.properties))
}

func (s *Settings) plain() checkpoint.Settings {
	return checkpoint.Settings{
		Range: s.interest.Range(), OwnerTimeout: s.ownerTimeout, Rewind: s.rewind, PoolSize: s.poolSize,
		Capacity: s.capacity, Unlisted: s.Unlisted, Lasting: s.Lasting,
	}
}

func (s *Settings) save(r *checkpoint.Room) {
	r.Ruled, r.Settings, r.Properties = s.ruled, s.plain(), maps.Clone(s.properties)
	r.Removed = slices.DeleteFunc(append([]string{}, s.ruledProperties...), func(name string) bool { return s.properties[name] != "" })
}

// restore sets again what the room changed after its rules began. The rest is as this
// build's rules have it, whatever a scene's hook has set since.
func (s *Settings) restore(r *checkpoint.Room) error {
	now, then, saved := &s.ruled, r.Ruled, r.Settings
	s.interest.SetRange(max(chosen(&now.Range, then.Range, saved.Range), 0))
	s.Unlisted = chosen(&now.Unlisted, then.Unlisted, saved.Unlisted)
	s.Lasting = chosen(&now.Lasting, then.Lasting, saved.Lasting)
	s.restoreProperties(r)
	return errors.Join(
		s.SetOwnerTimeout(chosen(&now.OwnerTimeout, then.OwnerTimeout, saved.OwnerTimeout)),
		s.SetRewindLimit(chosen(&now.Rewind, then.Rewind, saved.Rewind)),
		s.SetPoolSize(chosen(&now.PoolSize, then.PoolSize, saved.PoolSize)),
		s.SetCapacity(chosen(&now.Capacity, then.Capacity, saved.Capacity)),
	)
}

// chosen returns the saved setting if the room changed it, and else that of today's rules.
// A change stays one, though some build's rules happen to agree with it.
func chosen[T comparable](ruledNow *T, ruledThen, saved T) T {
	if saved == ruledThen {
		return *ruledNow
	}
	*ruledNow = ruledThen
	return saved
}

// restoreProperties adds to those that were saved only what this build's rules are the
// first to set.
func (s *Settings) restoreProperties(r *checkpoint.Room) {
	set := s.properties
	s.properties = map[string]string{}
	maps.Copy(s.properties, r.Properties)
	for _, name := range s.ruledProperties {
		if r.Properties[name] == "" && r.Removed != nil && !slices.Contains(r.Removed, name) {
			_ = s.SetProperty(name, set[name]) // the rules' own call has checked it
		}
	}
	for _, name := range r.Removed {
		if len(s.ruledProperties) < maxRemoved && !slices.Contains(s.ruledProperties, name) {
			s.ruledProperties = append(s.ruledProperties, name)
		}
	}
}
