package node

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/online/lobby"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

const (
	// joinTimeout bounds a whole join, with its room's start.
	joinTimeout = 9 * time.Second
	maxAccount  = 256 // bytes
)

// errExpired answers every resume that finds no session. A resume skips admission, so the
// answer must not tell a stranger whether the room exists.
var errExpired = ending.New(ending.Expired, "the room has closed, or has no such session")

// An Applicant is a request to join or to list rooms, and where it came from.
type Applicant struct {
	join.Request
	Listing bool
	Addr    netip.Addr
	Header  http.Header
}

// An Identity is who an applicant is let in as. Package server documents it.
type Identity struct {
	Account string
	Name    string
	Room    string
	Claims  map[string]string
}

// Join answers a request with a ticket.
func (n *Node) Join(ctx context.Context, a Applicant, via Via) (t join.Ticket, err error) {
	ctx, cancel := context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	j, secret, err := n.Admitted(ctx, a)
	switch {
	case err != nil:
	case a.Join != nil:
		return n.readmit(ctx, a, j, via)
	case j.Resume:
		t, err = n.follow(ctx, j, a.Onward, via)
	default:
		t, err = n.enter(ctx, j, via)
	}
	if why, ok := errors.AsType[*ending.Error](err); ok && j.Resume && why.Reason == ending.Expired {
		return t, errExpired
	}
	t.Session = secret
	return t, err
}

// enter answers a first join that has been admitted.
func (n *Node) enter(ctx context.Context, j lobby.Join, via Via) (join.Ticket, error) {
	if j.Room == "" {
		return n.match(ctx, j, via)
	}
	return n.Directory.Route(ctx, j, via)
}

// list returns the listed rooms that an applicant asks for, and could join.
func (n *Node) list(ctx context.Context, a Applicant) ([]join.Listing, error) {
	if err := game.CheckProperties("property", a.Match); err != nil {
		return nil, ending.Of(err, ending.Invalid)
	}
	id, err := n.identify(ctx, a)
	if err != nil {
		return nil, err
	}
	rooms, err := n.matching(ctx, a.Match)
	if id.Room != "" {
		rooms = slices.DeleteFunc(rooms, func(room join.Listing) bool { return room.Name != id.Room })
	}
	return rooms[:min(len(rooms), maxListed)], err
}

// Admitted checks and admits a request. It returns the join, whose room is empty if any
// will do, and the secret of its session.
func (n *Node) Admitted(ctx context.Context, a Applicant) (j lobby.Join, secret string, err error) {
	if !a.Any {
		a.Room = cmp.Or(a.Room, join.DefaultRoom)
	}
	if err := n.check(a.Request); err != nil {
		return j, "", err
	}
	// Only a hash is kept, so that whoever reads a checkpoint can take no session.
	secret = cmp.Or(a.Session, rand.Text())
	hash := sha256.Sum256([]byte(secret))
	j = lobby.Join{Room: a.Room, Pass: host.Pass{Key: hex.EncodeToString(hash[:])}, Resume: a.Session != ""}
	j.Pass.ReloadGrace = time.Duration(a.ReloadGrace) * time.Millisecond
	if j.Resume {
		j.Reloaded, j.Leave = a.Reloaded, a.Leave
		return j, secret, nil
	}
	id, err := n.identify(ctx, a)
	if err != nil {
		return j, "", err
	}
	j.Pass.Name, j.Pass.Account, j.Pass.Claims = cmp.Or(id.Name, a.Name), id.Account, id.Claims
	j.Pass.Maker = makerOf(id.Account, a.Addr)
	j.Create, j.Properties = true, a.Match
	if id.Room != "" {
		j.Room, j.Properties, j.Unlisted = id.Room, nil, true
	}
	return j, secret, nil
}

// makerOf returns who a client's new rooms count against: its account, or else its address.
// It is a hash, which is short and has only harmless letters.
func makerOf(account string, addr netip.Addr) string {
	if addr.IsLoopback() {
		return ""
	}
	who := "account " + account
	if account == "" {
		who = "address " + holder(addr).String()
	}
	hash := sha256.Sum256([]byte(who))
	return hex.EncodeToString(hash[:12])
}

func (n *Node) check(req join.Request) error {
	switch game := n.Lobby.Host.Game; {
	case req.Version != join.Version:
		return ending.New(ending.Outdated, "this server speaks version %d of the protocol, not %d", join.Version, req.Version)
	case req.Game != game.Name && req.Game != "":
		return ending.New(ending.Invalid, "this server runs the game %q, not %.64q", game.Name, req.Game)
	case req.GameVersion < n.MinVersion:
		return ending.New(ending.Outdated, "this server needs version %d of the game or later, and this is version %d", n.MinVersion, req.GameVersion)
	case req.Any && (req.Room != "" || req.Session != ""), !req.Any && len(req.Match) > 0:
		return ending.New(ending.Invalid, "a join either names a room, or asks for any whose properties match")
	case req.Reloaded && req.Session == "", req.Leave && !req.Reloaded:
		return ending.New(ending.Invalid, "reloaded needs a session, and leave needs reloaded")
	case req.Join != nil && (!req.Reloaded || req.Join.Session != ""):
		return ending.New(ending.Invalid, "join needs reloaded, and must be a first join")
	}
	if err := cmp.Or(checkNames(req.Room, req.Name), checkNames(req.Onward, ""), game.CheckProperties("property", req.Match)); err != nil {
		return ending.Of(err, ending.Invalid)
	}
	return nil
}

// checkNames checks the names of a room and a player. Either may be empty.
func checkNames(room, player string) error {
	return cmp.Or(game.CheckName("room", cmp.Or(room, "any")), game.CheckName("player", cmp.Or(player, "unnamed")))
}

// CheckAccount reports why a string cannot be an account.
func CheckAccount(account string) error {
	if len(account) > maxAccount || !utf8.ValidString(account) {
		return fmt.Errorf("an account must be at most %d bytes of UTF-8", maxAccount)
	}
	return nil
}

// identify runs the admission hook.
func (n *Node) identify(ctx context.Context, a Applicant) (id Identity, err error) {
	if n.Admit == nil {
		return id, nil
	}
	id, err = n.hook.run(ctx, func(ctx context.Context) (Identity, error) { return n.Admit(ctx, a) })
	if err != nil {
		return id, ending.Of(err, ending.Denied)
	}
	err = cmp.Or(checkNames(id.Room, id.Name), game.CheckProperties("claim", id.Claims), CheckAccount(id.Account))
	if err != nil {
		n.Lobby.Log.Error("the admission hook failed", "err", err)
		return id, errAdmitBroken
	}
	id.Claims = maps.Clone(id.Claims)
	return id, nil
}
