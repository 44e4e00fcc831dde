package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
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
// none waits behind checkpoints. ROOM stands for keyOf a room's name:
//
//	nodes  NODE.TERM             a node's lease, for all its rooms; NATS deletes it a lease after its last renewal
//	nodes  raising               which node is raising a bucket's limit
//	rooms  room.ROOM             which lease runs the room; a claim is a compare-and-set, once that lease has gone
//	rooms  lasting.ROOM          who made a lasting room, whether it sleeps, and then its listing
//	rooms  saved.ROOM.SLOT.PART  the last three checkpoints, in parts of up to 256 KiB, until the room ends
//	rooms  aside.ROOM.ID.PART    a checkpoint that is set aside, for 30 days
//	rooms  aside.ROOM.ID.label   why it was
type store struct {
	nodes *bucket
	rooms *bucket

	// spare holds leases in memory while NATS has no disk space for them, which other
	// programs' streams can cause. It is created when first needed.
	spare *bucket
}

func newStore(js jetstream.JetStream, name string, replicas int) *store {
	newBucket := func(ending string, storage jetstream.StorageType, leastRaise int64) *bucket {
		b := &bucket{js: js, name: name + ending, storage: storage, replicas: replicas, leastRaise: leastRaise}
		b.gauge.turn = make(chan struct{}, 1)
		return b
	}
	return &store{
		nodes: newBucket("-nodes", jetstream.FileStorage, firstLimit),
		rooms: newBucket("-rooms", jetstream.FileStorage, firstRoomsLimit),
		spare: newBucket("-spare", jetstream.MemoryStorage, firstLimit),
	}
}

// open reaches the buckets that every cluster has, by bucket.find or bucket.ensure.
func (s *store) open(ctx context.Context, reach func(*bucket, context.Context) (jetstream.Stream, error)) error {
	js := s.nodes.js
	short, cancel := context.WithTimeout(ctx, tryTimeout) // NATS does not answer while it has no leader
	defer cancel()
	_, err := js.AccountInfo(short)
	absent := errors.Is(err, jetstream.ErrJetStreamNotEnabled) // or JetStream runs on another server, which is still starting
	if errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) || absent && !s.nodes.mayBeClustered() {
		return errNoJetStream
	}
	for _, b := range []*bucket{s.nodes, s.rooms} {
		if _, err := reach(b, ctx); err != nil && absent && passing(err) {
			return errNoJetStream
		} else if err != nil {
			return fmt.Errorf("the bucket %s: %w", b.name, err)
		}
	}
	return nil
}

// keyOf turns a name, which a client may have chosen, into one token of a NATS subject. It
// keeps the harmless characters so that a person can read it, and adds a hash so that
// different names get different keys.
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

// A bucket is a NATS key-value bucket, reached through its underlying stream. The
// key-value API will not do: it reads from replicas that may lag, cannot renew a key's
// lifetime, and cannot make a write depend on another key.
type bucket struct {
	js       jetstream.JetStream
	stream   atomic.Pointer[jetstream.Stream] // nil until it has been found
	name     string
	storage  jetstream.StorageType
	replicas int // 0 for the default

	leastRaise int64 // the lowest limit to ask for, when it is raised
	gauge      gauge
}

// find returns the bucket as it is now, or jetstream.ErrStreamNotFound.
func (b *bucket) find(ctx context.Context) (jetstream.Stream, error) {
	s, err := persist(ctx, func(ctx context.Context) (jetstream.Stream, error) { return b.js.Stream(ctx, "KV_"+b.name) })
	if err == nil {
		b.stream.Store(&s)
	}
	return s, err
}

// ensure makes the bucket if there is none.
func (b *bucket) ensure(ctx context.Context) (jetstream.Stream, error) {
	s, err := b.find(ctx)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		// Another node may have made it meanwhile, and raised its limit.
		if _, err := persist(ctx, b.create); err != nil && !errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
			return nil, err
		}
		s, err = b.find(ctx)
	}
	if err != nil {
		return nil, err
	}
	if c := s.CachedInfo().Config; !c.AllowMsgTTL || c.AllowDirect {
		return nil, errors.New("it must allow TTLs and no direct gets; use NATS 2.11 or later, and let a node make it")
	}
	return s, nil
}

func (b *bucket) create(ctx context.Context) (jetstream.Stream, error) {
	config := jetstream.StreamConfig{
		Name: "KV_" + b.name, Subjects: []string{b.subject(">")}, Storage: b.storage, Replicas: b.replicas,
		MaxMsgsPerSubject: 1, Discard: jetstream.DiscardNew, AllowMsgTTL: true, AllowRollup: true, DenyDelete: true,
	}
	setLimit(&config, firstLimit)
	if b.replicas == 0 && b.mayBeClustered() {
		const notClustered, noSuchTier = 10074, 10120
		three := config
		three.Replicas = 3
		s, err := b.js.CreateStream(ctx, three)
		if refusal, ok := errors.AsType[*jetstream.APIError](err); !ok || refusal.ErrorCode != notClustered && refusal.ErrorCode != noSuchTier {
			return s, err
		}
	}
	return b.js.CreateStream(ctx, config)
}

// mayBeClustered reports whether NATS names a cluster. A lone leaf node does too, since it
// gives its own name as the cluster's.
func (b *bucket) mayBeClustered() bool { return b.js.Conn().ConnectedClusterName() != "" }

func (b *bucket) subject(key string) string { return "$KV." + b.name + "." + key }

// An entry is a key's value, which is empty if it has none.
type entry struct {
	value    []byte
	header   nats.Header
	revision uint64
	written  time.Time
}

func (b *bucket) get(ctx context.Context, key string) (entry, error) {
	return persist(ctx, func(ctx context.Context) (entry, error) {
		m, err := (*b.stream.Load()).GetLastMsgForSubject(ctx, b.subject(key))
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return entry{}, nil
		} else if err != nil {
			return entry{}, err
		}
		return entry{m.Data, m.Header, m.Sequence, m.Time}, nil
	})
}

// A fence lets a write through only while a key is at a revision.
type fence struct {
	key      string
	revision uint64
}

// put writes an entry, or deletes the key if the entry is empty, and returns the new
// revision. A life of 0 means for ever. An attempt that timed out may still have been
// written, so errConflict can be caused by the caller's own write.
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
		}
		if noSpace(err) {
			b.gauge.stale.Store(true)
			return 0, fmt.Errorf("%w (%w)", errFull, err)
		}
		if err != nil {
			return 0, err
		}
		return ack.Sequence, nil
	})
}

// purge removes the keys of a pattern that were written before a revision, or all
// of them for revision 0. It needs no space.
func (b *bucket) purge(ctx context.Context, pattern string, before uint64) error {
	_, err := persist(ctx, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, (*b.stream.Load()).Purge(ctx, jetstream.WithPurgeSubject(b.subject(pattern)), jetstream.WithPurgeSequence(before))
	})
	return err
}

// keys returns the set of keys that match a pattern.
func (b *bucket) keys(ctx context.Context, pattern string) (map[string]bool, error) {
	s, err := b.js.Stream(ctx, "KV_"+b.name) // Info modifies its handle, so the shared one cannot be used
	if err != nil {
		return nil, err
	}
	info, err := s.Info(ctx, jetstream.WithSubjectFilter(b.subject(pattern)))
	if err != nil {
		return nil, err
	}
	keys := map[string]bool{}
	for subject := range info.State.Subjects {
		keys[strings.TrimPrefix(subject, b.subject(""))] = true
	}
	return keys, nil
}

// values returns the values of the keys that match a pattern. They may be a little out of
// date.
func (b *bucket) values(ctx context.Context, pattern string) (values [][]byte, err error) {
	w, err := b.watch(ctx, pattern)
	if err != nil {
		return nil, err
	}
	defer stopWatching(w)
	for e := range w.Updates() {
		if e == nil { // it has caught up
			break
		}
		if e.Operation() == jetstream.KeyValuePut {
			values = append(values, e.Value())
		}
	}
	return values, ctx.Err()
}

// watch yields the keys of some patterns, then nil, and then their changes.
func (b *bucket) watch(ctx context.Context, patterns ...string) (jetstream.KeyWatcher, error) {
	kv, err := b.js.KeyValue(ctx, b.name)
	if err != nil {
		return nil, err
	}
	return kv.WatchFiltered(ctx, patterns)
}

func stopWatching(w jetstream.KeyWatcher) {
	go func() {
		for range w.Updates() { // or it may block, and never stop
			continue
		}
	}()
	_ = w.Stop() // if this fails, NATS removes the consumer by itself
}

// persist repeats a request until NATS accepts or refuses it, or ctx is done.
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

// passing reports whether an error is temporary, as those of an election or an outage are.
func passing(err error) bool {
	// JetStream has one status both for having no leader and for having no space.
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok {
		code := refusal.ErrorCode
		return refusal.Code == http.StatusTooManyRequests ||
			refusal.Code == http.StatusServiceUnavailable && code != codeStoreFailed && code != codeServerFull
	}
	return err != nil && !errors.Is(err, errConflict) && !noSpace(err) && !errors.Is(err, nats.ErrMaxPayload) && !errors.Is(err, nats.ErrConnectionClosed)
}
