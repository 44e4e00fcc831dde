package fuzz_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/internal/core/checkpoint"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/server"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

// FuzzCheckpoint spoils what is under the checksum. Whatever then restores must
// also run, and save again.
func FuzzCheckpoint(f *testing.F) {
	const head = "dunlin checkpoint\n\x02\xfd" // what follows is read alike in each version
	add := func(data []byte) {
		f.Add(stage.Got(io.ReadAll(stage.Got(gzip.NewReader(bytes.NewReader(data[len(head):]))))))
	}
	m := newMatch(f)
	m.play(func(tick int) {
		if tick%20 == 0 {
			add(save(f, stage.HostOf(m.Room)))
		}
	})
	// These are of other games, so their types are carried. They have trips, and the first version's kept values.
	for _, folders := range []string{"*", "unfinished/*"} {
		for _, name := range stage.Got(filepath.Glob("../outlive/testdata/" + folders + "/*/*1.checkpoint")) {
			add(stage.Got(os.ReadFile(name)))
		}
	}
	z, _ := gzip.NewWriterLevel(nil, gzip.NoCompression)
	f.Fuzz(func(t *testing.T, body []byte) {
		data := bytes.NewBufferString(head)
		z.Reset(data)
		_, _ = z.Write(body)
		_ = z.Close()
		saved, err := checkpoint.Decode(data.Bytes())
		if err != nil {
			return
		}
		saved.Leap(saved.Taken.Add(time.Second), 0, join.Version)
		h, err := host.New(host.Config{
			Game: world.Unwrap(game), Schema: world.Unwrap(m.Room.World).Schema, Grace: 100 * time.Millisecond, Warn: func(error) {}, From: saved,
		}, 0)
		if err != nil {
			t.Fatal(err)
		}
		h.Outside = nobody{}
		rules(&server.Room{World: world.Wrap[dunlin.World](h.World)})
		if h.Start() != nil {
			return
		}
		for tick := range time.Duration(10) {
			h.Tick(tick * time.Second / 60)
		}
		if _, err := checkpoint.Decode(save(t, h)); err != nil {
			t.Error(err)
		}
	})
}

// nobody is the outside of a room that nothing answers.
type nobody struct{}

func (nobody) Ask(host.Request, func([]byte, error)) {}
func (nobody) Save(func())                           {}

func save(tb testing.TB, h *host.Host) []byte {
	saved, err := h.Save()
	if err != nil {
		tb.Fatal(err)
	}
	saved.Protocol = join.Version
	data, err := saved.Encode()
	if err != nil {
		tb.Fatal(err)
	}
	return data
}
