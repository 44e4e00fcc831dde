package world

import (
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/game"
)

// BeginTick runs the tick's timers and hooks, and the behaviours of what this peer owns.
func (w *World) BeginTick() {
	w.Space.loans.beginTick()
	w.Space.invalidate()
	w.Timers.fire()
	for _, hook := range w.TickHooks {
		hook(game.Step{World: w, Tick: w.Tick, First: true})
		w.Space.invalidate()
	}
	for c := w.Awake.Cursor(); w.simulates && c.Next(); {
		for _, hook := range c.Table.Hooks.simulate {
			if c.Runs() && !c.Gone() {
				hook(game.Step{World: w, Tick: w.Tick, Self: c.ID, First: true}, c.State)
				w.Space.Moved(c.Entity)
				c.Edited = true // and not listed, since it runs whether or not a question is held
			}
		}
	}
	w.Space.invalidate()
}

// EndTick tells game code of the changes to what this peer owns.
func (w *World) EndTick() {
	w.Space.invalidate()
	watched := slices.ContainsFunc(w.Tables, func(t *Table) bool { return len(t.Hooks.change) > 0 })
	for c := w.Awake.Cursor(); watched && c.Next(); {
		w.Callbacks.NoteChange(c.Entity, c.State)
	}
	w.Space.loans.endTick()
}
