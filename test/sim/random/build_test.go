package random_test

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/server"
)

// A build is one of the two between which a game is deployed and rolled back. Both
// declare the common parts. They differ in their keepsakes and kept values.
type build struct {
	game  *dunlin.Game
	kinds [kindCount]*kind // nil for a type that it lacks
	keep  func(*server.Room) (fields, error)
}

// The kinds of keepsake.
const (
	chest = iota // its type and its fields are renamed and moved
	jar          // its fields are added and removed, and clients own it
	relic        // only the first build has it
	totem        // only the second has it
	kindCount
)

// Values are the numbers in a keepsake, whatever each build calls them. Fields lead to
// them, and are nil for those that a build lacks.
type (
	values [4]int
	fields [4]*int
)

// A kind is a type of keepsake, as one build declares it.
type kind struct {
	spawn func(*server.Room, ...dunlin.SpawnOption) (dunlin.ID, error)
	read  func(*dunlin.World, dunlin.ID) (fields, bool)
	edit  func(*server.Room, dunlin.ID) (fields, error)
}

func kindOf[T any](blank func() T, fieldsOf func(*T) fields) *kind {
	return &kind{
		spawn: func(room *server.Room, options ...dunlin.SpawnOption) (dunlin.ID, error) {
			return dunlin.Spawn(room, blank(), options...)
		},
		read: func(w *dunlin.World, id dunlin.ID) (fields, bool) {
			state, ok := dunlin.Get[T](w, id)
			if !ok {
				return fields{}, false
			}
			return fieldsOf(&state), true
		},
		edit: func(room *server.Room, id dunlin.ID) (fields, error) {
			state, err := dunlin.Edit[T](room, id)
			if err != nil {
				return fields{}, err
			}
			return fieldsOf(state), nil
		},
	}
}

func zero[T any]() (v T) { return v }

var builds = [2]*build{firstBuild(), secondBuild()}

func firstBuild() *build {
	type (
		Chest struct {
			Gold  int
			Lock  struct{ Code int }
			Charm int
		}
		Layer struct{ Depth, Salt int }
		Jar   struct {
			Lid    int
			Layers []Layer `net:"max=1"`
			Label  int
		}
		Relic struct{ Age, Worth int }
	)
	b := &build{game: dunlin.NewGame("random", common,
		dunlin.Entity[Chest](), dunlin.Entity[Jar](dunlin.Transferable(dunlin.ServerAdopts)), dunlin.Entity[Relic]())}
	b.kinds[chest] = kindOf(zero, func(c *Chest) fields { return fields{&c.Gold, &c.Lock.Code, &c.Charm, nil} })
	b.kinds[jar] = kindOf(func() Jar { return Jar{Layers: make([]Layer, 1)} },
		func(j *Jar) fields { return fields{&j.Lid, &j.Layers[0].Salt, &j.Label, nil} })
	b.kinds[relic] = kindOf(zero, func(r *Relic) fields { return fields{&r.Age, &r.Worth} })
	b.keep = func(room *server.Room) (fields, error) {
		var tally struct{ Wins, Draws int }
		var streak int
		return fields{&tally.Wins, &tally.Draws, &streak, nil}, errors.Join(room.Keep("tally", &tally), room.Keep("streak", &streak))
	}
	return b
}

func secondBuild() *build {
	type (
		Box struct {
			_     struct{} `net:"was=Chest"`
			Shine int
			Code  int `net:"was=Lock.Code"`
			Coins int `net:"was=Gold"`
		}
		Layer struct{ Depth int }
		Jar   struct {
			Crack  int
			Layers []Layer `net:"max=1"`
			Lid    int
		}
		Totem struct{ Height, Faces int }
		Gong  struct{}
	)
	// The common parts come last, so that every type has another number.
	b := &build{game: dunlin.NewGame("random", dunlin.Event[Gong](),
		dunlin.Entity[Totem](), dunlin.Entity[Jar](dunlin.Transferable(dunlin.ServerAdopts)), dunlin.Entity[Box](), common)}
	b.kinds[chest] = kindOf(zero, func(c *Box) fields { return fields{&c.Coins, &c.Code, nil, &c.Shine} })
	b.kinds[jar] = kindOf(func() Jar { return Jar{Layers: make([]Layer, 1)} },
		func(j *Jar) fields { return fields{&j.Lid, nil, nil, &j.Crack} })
	b.kinds[totem] = kindOf(zero, func(t *Totem) fields { return fields{&t.Height, &t.Faces} })
	b.keep = func(room *server.Room) (fields, error) {
		var tally struct {
			Losses    int
			Victories int `net:"was=Wins"`
		}
		return fields{&tally.Victories, nil, nil, &tally.Losses}, room.Keep("tally", &tally)
	}
	return b
}

// A Receipt says what a keepsake should hold. Every build knows it, and it is spawned
// beside its keepsake, so the two are saved together, and go with the same scene or parent.
type Receipt struct {
	For    dunlin.ID
	Kind   int
	Values values
}

// vault is a group that no player is in.
const vault = "vault"

// keep has the room keep the build's values, and a copy that every build knows.
func (p *play) keep() {
	var err error
	p.kept, err = p.build.keep(p.room)
	p.keptCopy = values{}
	p.must(errors.Join(err, p.room.Keep("copy", &p.keptCopy)))
}

// fill gives the fields that the build has new values.
func (p *play) fill(to fields, want *values) {
	for i, field := range to {
		if field != nil {
			*field = 1 + p.IntN(1000)
			want[i] = *field
		}
	}
}

// actOnKeepsakes spawns, edits, lends or destroys a keepsake, or edits what is kept.
func (p *play) actOnKeepsakes(w *watcher) {
	var ids []dunlin.ID
	for id := range dunlin.All[Receipt](p.room) {
		ids = append(ids, id)
	}
	slices.Sort(ids)
	id := pick(p, ids)
	receipt, err := dunlin.Edit[Receipt](p.room, id)
	if err != nil || p.build.kinds[receipt.Kind] == nil || p.IntN(2) == 0 {
		p.spawnKeepsake(p.IntN(kindCount), pick(p, p.ids))
		return
	}
	switch p.IntN(6) {
	case 0:
		p.fill(p.kept, &p.keptCopy)
	case 1:
		p.must(errors.Join(p.room.Destroy(receipt.For), p.room.Destroy(id)))
	case 2, 3:
		if receipt.Kind == jar && dunlin.Parent(p.room, id) == 0 {
			_ = p.room.SetOwner(receipt.For, pick(p, []dunlin.PlayerID{0, w.Player(), w.Player()}))
		}
	default:
		if to, err := p.build.kinds[receipt.Kind].edit(p.room, receipt.For); err == nil { // else a client owns it
			p.fill(to, &receipt.Values)
		}
	}
}

// spawnKeepsake returns a new keepsake, or 0. It is the parent's child if that is a unit.
func (p *play) spawnKeepsake(kind int, parent dunlin.ID) dunlin.ID {
	receipt, k := Receipt{Kind: kind}, p.build.kinds[kind]
	if k == nil {
		return 0
	}
	var option dunlin.SpawnOption
	isChild := p.room.Type(parent) == dunlin.TypeOf[Unit](p.room) && p.room.Status(parent) == dunlin.Attached
	if isChild {
		option = dunlin.ChildOf(parent)
	}
	var err error
	receipt.For, err = k.spawn(p.room, option)
	if err != nil { // as when its parent is too deep
		return 0
	}
	to, err := k.edit(p.room, receipt.For)
	p.fill(to, &receipt.Values)
	id, spawnErr := dunlin.Spawn(p.room, receipt, option)
	p.must(errors.Join(err, spawnErr, p.room.SetGroups(id, vault)))
	if isChild { // or it would bring its parent into sight
		p.must(p.room.SetGroups(receipt.For, vault))
	}
	return receipt.For
}

// deploy moves the room to the other build, which is a rollback every second time.
// A client is then lent a jar that it has only seen as that build has it.
func (p *play) deploy() {
	lent := p.spawnKeepsake(jar, 0)
	p.build = builds[1-slices.Index(builds[:], p.build)]
	p.releaseAll()
	p.sim.Upgrade(p.build.game, p.rules)
	p.remember()
	p.keepsakesAreWhole()
	_ = p.room.SetOwner(lent, pick(p, p.watchers).Player()) // who may have left
}

// keepsakesAreWhole checks all that the room's build can read of them.
func (p *play) keepsakesAreWhole() {
	p.holds("what is kept", p.kept, p.keptCopy)
	for id, receipt := range dunlin.All[Receipt](p.room) {
		k := p.build.kinds[receipt.Kind]
		if k == nil {
			continue
		}
		got, ok := k.read(p.room.World, receipt.For)
		parent, want := dunlin.Parent(p.room, receipt.For), dunlin.Parent(p.room, id)
		if !ok || parent != want {
			p.Fatalf("keepsake %d of kind %d is there: %v, under %d; want it under %d", receipt.For, receipt.Kind, ok, parent, want)
		}
		p.holds(fmt.Sprintf("keepsake %d of kind %d", receipt.For, receipt.Kind), got, receipt.Values)
	}
}

func (p *play) holds(what string, got fields, want values) {
	for i, field := range got {
		if field != nil && *field != want[i] {
			p.Fatalf("value %d of %s is %d, not %d", i, what, *field, want[i])
		}
	}
}

// seesKeepsakes checks a client of the room's own build: it has the values of all that
// are in sight, and none of those in the vault.
func (w *watcher) seesKeepsakes() {
	p := w.play
	for id, receipt := range dunlin.All[Receipt](p.room) {
		k := w.build.kinds[receipt.Kind]
		if k == nil || w.build != p.build {
			continue
		}
		got, there := k.read(w.World, receipt.For)
		if hidden := dunlin.Parent(p.room, id) != 0; there == hidden {
			w.failf("keepsake %d is there: %v", receipt.For, there)
		}
		p.holds(fmt.Sprintf("player %d's keepsake %d", w.Player(), receipt.For), got, receipt.Values)
	}
}
