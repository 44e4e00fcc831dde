package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync/atomic"
	"time"
)

// A term is an unbroken time for which a node has held its lease. Rooms are claimed
// for a term, so one renewal keeps them all. NATS deletes a term's key a lease after
// its last renewal. The node counts from before it sent that, and so stops first.
type term struct {
	key      string // the node's ID, a dot, and a name of its own
	revision uint64

	began time.Time
	until atomic.Int64 // a time.Duration since then

	ctx context.Context // done when it is over
	end context.CancelFunc
}

// over reads the clock itself, since after a pause a room may wake before any timer.
func (t *term) over() bool {
	if t.left() <= 0 {
		t.end()
	}
	return t.ctx.Err() != nil
}

func (t *term) left() time.Duration { return time.Duration(t.until.Load()) - time.Since(t.began) }

func nodeOf(termKey string) string {
	id, _, _ := strings.Cut(termKey, ".")
	return id
}

// lasts reports whether a term, of any node, may still have rooms running.
func (d *directory) lasts(ctx context.Context, termKey string) (bool, error) {
	if termKey == "" {
		return false, nil
	}
	e, err := d.store.nodes.get(ctx, termKey)
	return len(e.value) > 0, err
}

func (d *directory) beginTerm(ctx context.Context) error {
	for {
		t := &term{key: d.id + "." + rand.Text()[:8], began: time.Now()}
		t.ctx, t.end = context.WithCancel(context.Background())
		err := d.renew(ctx, t)
		if err == nil && !t.over() {
			d.term.Store(t)
			return nil
		}
		if t.end(); err != nil && !errors.Is(err, errConflict) {
			return err
		}
	}
}

// endTerm frees the term's rooms at once. None of them begins another tick.
func (d *directory) endTerm(ctx context.Context) error {
	t := d.term.Load()
	t.end()
	_, err := d.store.nodes.put(ctx, t.key, entry{}, 0, fence{})
	return err
}

func (d *directory) renew(ctx context.Context, t *term) error {
	sent, lease := time.Since(t.began), d.config.Lease
	revision, err := d.store.nodes.put(ctx, t.key, entry{value: []byte(t.key)}, lease, fence{t.key, t.revision})
	if err == nil {
		t.revision = revision
		t.until.Store(int64(sent + lease - lease/18)) // the margin is for a tick under way, and for NATS's clocks
	}
	return err
}

// keepTerm renews the lease, and begins another term whenever one is over.
func (d *directory) keepTerm() {
	for {
		if d.serveTerm(d.term.Load()); d.ctx.Err() != nil {
			return
		}
		d.log.Error("this node has lost its lease, so its rooms stop; they come back from their checkpoints")
		for d.replaceTerm() != nil {
			if !sleep(d.ctx, time.Second) {
				return
			}
		}
		d.log.Info("this node is in the cluster again")
		d.announce()
	}
}

// serveTerm returns when the term is over, or the node closes.
func (d *directory) serveTerm(t *term) {
	defer t.end()
	for pause := time.Duration(0); sleep(d.ctx, pause) && !t.over(); {
		ctx, cancel := context.WithTimeout(d.ctx, min(t.left(), tryTimeout))
		err := d.renew(ctx, t)
		if errors.Is(err, errConflict) {
			// Unless the key has expired, that was an earlier renewal whose answer was lost.
			if e, err := d.store.nodes.get(ctx, t.key); err == nil && len(e.value) == 0 {
				t.end()
			} else if err == nil {
				t.revision = e.revision
			}
		}
		cancel()
		if pause = retryPause; err == nil {
			pause = min(d.config.Lease/8, time.Second/2)
		}
	}
}

func (d *directory) replaceTerm() error {
	for _, b := range []*bucket{&d.store.nodes, &d.store.rooms} {
		if _, err := b.ensure(d.ctx); err != nil { // NATS may have come back empty
			return err
		}
	}
	if err := d.endTerm(d.ctx); err != nil {
		return err
	}
	return d.beginTerm(d.ctx)
}
