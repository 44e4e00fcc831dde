package admin

import (
	"maps"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/world"
)

// A summary is how a room and its players are doing. Its counts are totals, from
// which the page works out rates.
type summary struct {
	Run   int64      `json:"run"`  // differs for a later room of the same name
	Time  float64    `json:"time"` // seconds since the run began
	Tick  world.Tick `json:"tick"`
	Scene string     `json:"scene"`

	Ticks      int     `json:"ticks"`
	Late       int     `json:"late"`
	Busy       float64 `json:"busy"` // seconds spent in those ticks
	Overloaded bool    `json:"overloaded"`

	Waiting waiting    `json:"waiting"`
	Players []player   `json:"players"`
	Bill    *statement `json:"bill,omitempty"` // of the chosen player
}

type player struct {
	ID     world.PlayerID `json:"id"`
	Name   string         `json:"name"`
	Entity world.ID       `json:"entity"`
	Team   int            `json:"team"`
	Bot    bool           `json:"bot"`
	Away   bool           `json:"away"`
	Client *client        `json:"client,omitempty"` // nil for a bot or a recorded player
}

type client struct {
	RTT         float64        `json:"rtt"` // seconds
	LossOut     float64        `json:"lossOut"`
	LossIn      float64        `json:"lossIn"`
	Sent        uint64         `json:"sent"`
	Received    uint64         `json:"received"`
	Starved     uint64         `json:"starved"`
	Corrections map[string]int `json:"corrections,omitempty"` // by field
	Guesses     map[string]int `json:"guesses,omitempty"`     // that were wrong, by type
}

func (r *room) summary(c choice) summary {
	h := r.host
	s := summary{
		Run: r.began.UnixMicro(), Time: time.Since(r.began).Seconds(), Tick: h.World.Tick, Scene: h.World.Scene.Name,
		Ticks: r.ticks, Late: r.late, Busy: r.busy.Seconds(), Overloaded: h.Settings.Shed > 0, Players: []player{},
		Waiting: waitingIn(h),
	}
	for each := h.World.Tables[game.RosterIndex].Entities.Cursor(); each.Next(); {
		state := (*game.Player)(each.State)
		row := player{ID: state.ID, Name: state.Name, Entity: state.Entity, Team: state.Team, Bot: state.Bot, Away: state.Away}
		if p := h.Players.Get(state.ID); p != nil && p.Session != nil {
			link := p.Session.Link()
			row.Client = &client{
				RTT: link.RTT.Seconds(), LossOut: link.Loss, LossIn: link.LossIn, Sent: link.BytesSent, Received: link.BytesReceived,
				Starved: p.Session.Stats.StarvedInputs, Corrections: maps.Clone(r.account(p).corrections),
				Guesses: maps.Clone(r.account(p).guesses),
			}
			if p.ID == c.player {
				s.Bill = r.statement(p)
			}
		}
		s.Players = append(s.Players, row)
	}
	return s
}
