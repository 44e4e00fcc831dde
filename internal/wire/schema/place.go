package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/dunlin-net/dunlin/geom"
)

// Position returns the position of the struct at p, if it has one. It is quicker than Place.
func (b *Binding) Position(p unsafe.Pointer) (geom.Vec3, bool) {
	switch o := b.place.pos; {
	case o == nil:
		return geom.Vec3{}, false
	case o.Kind == Vec2:
		at := (*geom.Vec2)(unsafe.Add(p, o.offset))
		return geom.Vec3{X: at.X, Y: at.Y}, true
	default:
		return *(*geom.Vec3)(unsafe.Add(p, o.offset)), true
	}
}

// A role is a part that one field plays in placing an entity. Names are in lower case.
type role struct {
	flag    Flags
	tag     string
	kinds   []Kind
	names   []string // names that say a field has the role
	notEnds []string // endings of names that say it does not
}

// A candidate is a field that could have a role.
type candidate struct {
	*Field
	depth int // structs around it that may stand for something else
}

// Locate decides which fields are an entity type's position and rotation, and flags them
// for Binding. If that is ambiguous, it keeps the first and returns an error.
func (f *Field) Locate() error {
	position := role{
		Position, "position", []Kind{Vec2, Vec3}, []string{"pos", "position"},
		strings.Fields("vel velocity speed accel acceleration force spin dir direction facing aim normal size scale color colour"),
	}
	rotation := role{Orientation, "rotation", []Kind{Quat}, []string{"rot", "rotation", "orientation"}, strings.Fields("spin vel velocity aim")}
	pos, posErr := position.settle(f)
	if pos != nil && pos.bounded() {
		pos.Flags |= InWorld
	}
	_, err := rotation.settle(f)
	return cmp.Or(posErr, err)
}

// settle returns the field that has the role, or nil.
func (r *role) settle(root *Field) (*Field, error) {
	all := r.candidates(nil, root, 0)
	if root.Has(func(f *Field) bool { return f.Flags&r.flag != 0 }) {
		all = slices.DeleteFunc(all, func(c candidate) bool { return c.Flags&r.flag == 0 })
	}
	if len(all) == 0 {
		return nil, nil
	}
	// A Binding takes the first field of the kind, unless another has the flag.
	first := root.Find(func(f *Field) bool { return slices.Contains(r.kinds, f.Kind) })
	if len(all) > 1 && all[0].Flags&r.flag != 0 {
		return nil, fmt.Errorf("%s and %s are both tagged %s; keep one", all[0].Path, all[1].Path, r.tag)
	}
	likely := all
	if len(all) > 1 {
		likely = r.likely(all)
	}
	if len(likely) != 1 {
		if first != all[0].Field {
			first = nil // it is in an array, so it stands for several
		}
		return first, fmt.Errorf(`%s or %s could be the entity's %s; add net:"%[3]s" to the field that is`, all[0].Path, all[1].Path, r.tag)
	}
	if likely[0].Field != first {
		likely[0].Flags |= r.flag
	}
	return likely[0].Field, nil
}

func (r *role) candidates(found []candidate, f *Field, depth int) []candidate {
	for _, part := range f.Fields {
		switch {
		case slices.Contains(r.kinds, part.Kind):
			found = append(found, candidate{part, depth})
		case part.Kind != Struct:
		case part.speaksForEntity():
			found = r.candidates(found, part, depth)
		default:
			found = r.candidates(found, part, depth+1)
		}
	}
	return found
}

// likely returns the candidates that their names allow or, if some of the outermost
// are named for the role, only those.
func (r *role) likely(all []candidate) []candidate {
	allowed := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool {
		return slices.ContainsFunc(r.notEnds, func(end string) bool { return strings.HasSuffix(strings.ToLower(c.Name), end) })
	})
	named := slices.DeleteFunc(slices.Clone(allowed), func(c candidate) bool {
		inner := slices.ContainsFunc(allowed, func(other candidate) bool { return other.depth < c.depth })
		return inner || !slices.Contains(r.names, strings.ToLower(c.Name))
	})
	switch {
	case len(named) == 0:
		return allowed
	case named[0] == all[0]:
		return named[:1] // its order and its name agree
	default:
		return named
	}
}

// speaksForEntity reports whether a struct's fields count as its entity's own: it is
// embedded, or its name says so.
func (f *Field) speaksForEntity() bool {
	return f.Name == f.goType.Name() || slices.Contains([]string{"body", "pose", "transform"}, strings.ToLower(f.Name))
}
