package world

import (
	"errors"
	"strconv"
)

// Errors of the verbs. Package dunlin documents those that it shows.
var (
	ErrNoEntity   = errors.New("no such entity here")
	ErrNotOwner   = errors.New("this peer is not the owner")
	ErrNoControl  = errors.New("this peer is not the controller")
	ErrNoPlayer   = errors.New("no such player")
	ErrDetached   = errors.New("it is detached from the network")
	ErrFixedOwner = errors.New("its type is not Transferable")
	ErrNoID       = errors.New("this client has used all its IDs, and more are on their way from the server")
	ErrServerOnly = errors.New("only the server can do that")
)

// Blame returns err as said of an entity.
func Blame(id ID, err error) error { return &blame{id, err} }

// A blame is put into words only if it is read, since games ignore some in every frame.
type blame struct {
	id  ID
	err error
}

func (b *blame) Unwrap() error { return b.err }

func (b *blame) Error() string {
	if b.id == 0 {
		return "entity 0, as of a player who has none yet: " + b.err.Error()
	}
	return "entity " + strconv.FormatUint(uint64(b.id), 10) + ": " + b.err.Error()
}
