package admin

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"io/fs"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/online/node"
	"github.com/dunlin-net/dunlin/internal/record/playback"
)

// go build cannot fetch from npm, so page/uplot holds an unchanged copy of two of uPlot's files,
// with its licence. Keep it at the version in package.json.
//
//go:embed page/*.html page/*.css page/*.js page/*.svg page/uplot
var files embed.FS

const (
	maxRooms    = 1000 // the most rooms that are listed
	roomTimeout = 5 * time.Second
)

// An inspector answers the page's questions. The page asks over and over, so a
// closed page costs nothing. Its types for the answers are in page/answers.d.ts.
type inspector struct {
	node  *node.Node
	rooms *rooms
}

func (in inspector) route(mux *http.ServeMux) {
	page, _ := fs.Sub(files, "page") // the path is valid, so this cannot fail
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("GET /api/server", in.overview)
	mux.HandleFunc("GET /api/room", in.ask(func(r *room, c choice) any { return r.summary(c) }))
	mux.HandleFunc("GET /api/entities", in.ask(func(r *room, c choice) any { return r.chart(c) }))
	mux.HandleFunc("POST /api/playback", in.steer)
}

type overview struct {
	Game     string           `json:"game"`
	TickRate int              `json:"tickRate"`
	Rooms    []string         `json:"rooms"`
	Total    int              `json:"total"`
	Sleeping int              `json:"sleeping"`
	Playback *playback.Status `json:"playback,omitempty"`
}

func (in inspector) overview(w http.ResponseWriter, _ *http.Request) {
	game, names := in.node.Lobby.Host.Schema, []string{}
	for _, r := range in.node.Lobby.Rooms() {
		names = append(names, r.Name)
	}
	slices.Sort(names)
	o := overview{Game: game.Game, TickRate: game.TickRate, Rooms: names[:min(len(names), maxRooms)], Total: len(names), Sleeping: in.node.Lobby.Sleepers()}
	if in.node.Playback != nil {
		o.Playback = new(in.node.Playback.Status())
	}
	answer(w, o)
}

// A choice is the player and the entity that the page has picked. Either may be 0, or may
// have gone.
type choice struct {
	player world.PlayerID
	entity world.ID
}

// ask returns a handler that calls look on a room's goroutine. The result is encoded on
// another goroutine, so it must share no memory with the room.
func (in inspector) ask(look func(*room, choice) any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		player, badPlayer := strconv.ParseUint(cmp.Or(r.FormValue("player"), "0"), 10, 32)
		entity, badEntity := strconv.ParseUint(cmp.Or(r.FormValue("entity"), "0"), 10, 64)
		if cmp.Or(badPlayer, badEntity) != nil {
			http.Error(w, "give a player or an entity by its ID", http.StatusBadRequest)
			return
		}
		source, kept := in.rooms.find(r.FormValue("room"))
		if kept == nil {
			http.Error(w, "no such room runs here", http.StatusNotFound)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), roomTimeout)
		defer cancel()
		seen := make(chan any, 1)
		err := source.Do(func() {
			if ctx.Err() == nil { // skip abandoned requests, which pile up while a room is blocked
				seen <- look(kept, choice{world.PlayerID(player), world.ID(entity)})
			}
		})
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		select {
		case v := <-seen:
			answer(w, v)
		case <-kept.gone:
			http.Error(w, "the room has closed", http.StatusNotFound)
		case <-ctx.Done():
			http.Error(w, "the room does not answer; /debug/pprof/goroutine?debug=1 shows where it is stuck", http.StatusServiceUnavailable)
		}
	}
}

func answer(w http.ResponseWriter, v any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(v) // it fails only if the page has gone
}
