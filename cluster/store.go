package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// A request that a dying leader took is never answered, so each try is short.
	tryTimeout = 2 * time.Second
	retryPause = 100 * time.Millisecond

	// tombstoneLife is how long a deleted key keeps its revision.
	tombstoneLife = time.Minute
)

var (
	errConflict    = errors.New("another node has written first")
	errNoJetStream = errors.New("this NATS has no JetStream; start it with -js, and enable that for the account")
)

// A store is a game's data in NATS. Leases have a bucket to themselves, so that
// none waits behind checkpoints.
type store struct {
	nodes bucket // TERM: there while a node's term lasts
	rooms bucket // room.KEY: a record; saved.KEY.SLOT.PART and aside.KEY.ID.PART: checkpoints
}

func openStore(ctx context.Context, conn *nats.Conn, name string, replicas int) (*store, error) {
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, err
	}
	clustered := conn.ConnectedClusterName() != ""
	short, cancel := context.WithTimeout(ctx, tryTimeout) // with no leader, there is no answer
	defer cancel()
	if _, err := js.AccountInfo(short); errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) && !clustered {
		return nil, errNoJetStream
	}
	if replicas == 0 && clustered {
		replicas = 3
	}
	s := &store{nodes: bucket{js: js, name: name + "-nodes", replicas: replicas}, rooms: bucket{js: js, name: name + "-rooms", replicas: replicas}}
	for _, b := range []*bucket{&s.nodes, &s.rooms} {
		if b.stream, err = b.ensure(ctx); err != nil {
			return nil, fmt.Errorf("the bucket %s: %w", b.name, err)
		}
	}
	return s, nil
}

// keyOf returns one token of a subject for a name, which may be a client's word.
// Only what is harmless is kept, for a person, and a hash tells names apart.
func keyOf(name string) string {
	harmless := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
	hash := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.24s-%x", harmless, hash[:12])
}

// A bucket is a key-value bucket, used as the stream that it is. The key-value API
// reads from replicas that may lag, cannot renew a key's lifetime, and cannot make
// a write depend on another key.
type bucket struct {
	js       jetstream.JetStream
	stream   jetstream.Stream
	name     string
	replicas int
}

// ensure makes the bucket if there is none.
func (b *bucket) ensure(ctx context.Context) (jetstream.Stream, error) {
	s, err := persist(ctx, func(ctx context.Context) (jetstream.Stream, error) {
		s, err := b.js.Stream(ctx, "KV_"+b.name)
		if !errors.Is(err, jetstream.ErrStreamNotFound) {
			return s, err
		}
		return b.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: "KV_" + b.name, Subjects: []string{b.subject(">")}, Replicas: b.replicas,
			MaxMsgsPerSubject: 1, Discard: jetstream.DiscardNew, AllowMsgTTL: true, AllowRollup: true, DenyDelete: true,
		})
	})
	if err != nil {
		return nil, err
	}
	if c := s.CachedInfo().Config; !c.AllowMsgTTL || c.AllowDirect {
		return nil, errors.New("it must allow TTLs and no direct gets; use NATS 2.11 or later, and let a node make it")
	}
	return s, nil
}

func (b *bucket) subject(key string) string { return "$KV." + b.name + "." + key }

// An entry is a key's value, which is empty if it has none.
type entry struct {
	value    []byte
	header   nats.Header
	revision uint64
}

func (b *bucket) get(ctx context.Context, key string) (entry, error) {
	return persist(ctx, func(ctx context.Context) (entry, error) {
		m, err := b.stream.GetLastMsgForSubject(ctx, b.subject(key))
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return entry{}, nil
		} else if err != nil {
			return entry{}, err
		}
		return entry{m.Data, m.Header, m.Sequence}, nil
	})
}

// A fence lets a write through only while a key is at a revision.
type fence struct {
	key      string
	revision uint64
}

// put writes an entry, or deletes the key if that is empty, and returns its new
// revision. A life of 0 is for ever. A try that timed out may yet have been
// written, so errConflict can be the caller's own doing.
func (b *bucket) put(ctx context.Context, key string, e entry, life time.Duration, f fence) (uint64, error) {
	if len(e.value) == 0 {
		e.header, life = nats.Header{"KV-Operation": {"DEL"}}, tombstoneLife
	}
	options := []jetstream.PublishOpt{jetstream.WithMsgTTL(life), jetstream.WithRetryAttempts(0)}
	if f.key != "" {
		options = append(options, jetstream.WithExpectLastSequenceForSubject(f.revision, b.subject(f.key)))
	}
	return persist(ctx, func(ctx context.Context) (uint64, error) {
		ack, err := b.js.PublishMsg(ctx, &nats.Msg{Subject: b.subject(key), Header: e.header, Data: e.value}, options...)
		if refusal, ok := errors.AsType[*jetstream.APIError](err); ok &&
			(refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence || refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant) {
			return 0, errConflict
		} else if err != nil {
			return 0, err
		}
		return ack.Sequence, nil
	})
}

// purge removes the keys of a pattern that were written before a revision.
func (b *bucket) purge(ctx context.Context, pattern string, before uint64) error {
	_, err := persist(ctx, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, b.stream.Purge(ctx, jetstream.WithPurgeSubject(b.subject(pattern)), jetstream.WithPurgeSequence(before))
	})
	return err
}

// values returns those of the keys of a pattern. They may be a little out of date.
func (b *bucket) values(ctx context.Context, pattern string) (values [][]byte, err error) {
	kv, err := b.js.KeyValue(ctx, b.name)
	if err != nil {
		return nil, err
	}
	w, err := kv.Watch(ctx, pattern, jetstream.IgnoreDeletes())
	if err != nil {
		return nil, err
	}
	for e := range w.Updates() {
		if e == nil { // it has caught up
			break
		}
		values = append(values, e.Value())
	}
	go func() {
		for range w.Updates() { // or it may block, and never stop
			continue
		}
	}()
	_ = w.Stop() // NATS removes its consumer in any case
	return values, ctx.Err()
}

// persist repeats a request until NATS answers it, for or against, or ctx is done.
func persist[T any](ctx context.Context, try func(context.Context) (T, error)) (T, error) {
	for {
		short, cancel := context.WithTimeout(ctx, tryTimeout)
		result, err := try(short)
		cancel()
		if !passing(err) || !sleep(ctx, retryPause) {
			return result, err
		}
	}
}

// passing reports whether an error is of the kind that an election or an outage gives.
func passing(err error) bool {
	// JetStream has one status both for having no leader and for having no space.
	const storeFailed, noSpace = 10077, 10023
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok {
		code := refusal.ErrorCode
		return refusal.Code == http.StatusTooManyRequests ||
			refusal.Code == http.StatusServiceUnavailable && code != storeFailed && code != noSpace
	}
	return err != nil && !errors.Is(err, errConflict) && !errors.Is(err, nats.ErrMaxPayload) && !errors.Is(err, nats.ErrConnectionClosed)
}
