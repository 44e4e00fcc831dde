package simtest

import (
	"context"
	"sync"
)

// calls is a simulated room's lobby.Driver. Slow work runs at once, so that a run
// repeats, and its result before the next tick.
type calls struct {
	mu    sync.Mutex
	queue []func()
}

func (c *calls) Do(f func()) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue = append(c.queue, f)
	return nil
}

func (c *calls) Go(work func(context.Context) func()) error {
	if then := work(context.Background()); then != nil {
		return c.Do(then)
	}
	return nil
}

// drop empties the queue, and returns what was in it.
func (c *calls) drop() (queue []func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	queue, c.queue = c.queue, nil
	return queue
}

func (c *calls) run() {
	for _, f := range c.drop() {
		f()
	}
}
