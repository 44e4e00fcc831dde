package record

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dunlin-net/dunlin/internal/cli/replay"
	"github.com/dunlin-net/dunlin/internal/record/export"
	"github.com/dunlin-net/dunlin/internal/record/recording"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

// These read and write blocks as the manual says, with none of the library's code.
const (
	start     = "dunlin recording\n\x01"
	labelSize = 29
)

type block struct {
	kind        byte
	first, last uint64
	body        []byte
	end         int // in its file
}

func blocksOf(data []byte) (blocks []block) {
	le := binary.LittleEndian
	for at := len(start); at < len(data); at = blocks[len(blocks)-1].end {
		label := data[at:]
		size := int(le.Uint32(label[17:]))
		body := stage.Got(io.ReadAll(flate.NewReader(bytes.NewReader(label[labelSize:][:size]))))
		blocks = append(blocks, block{label[0], le.Uint64(label[1:]), le.Uint64(label[9:]), body, at + labelSize + size})
	}
	return blocks
}

var deflater, _ = flate.NewWriter(nil, flate.NoCompression)

func fileOf(blocks ...block) []byte {
	le, data := binary.LittleEndian, []byte(start)
	for _, b := range blocks {
		var body bytes.Buffer
		deflater.Reset(&body)
		stage.Got(deflater.Write(b.body))
		stage.Got(0, deflater.Close())
		label := le.AppendUint64(le.AppendUint64([]byte{b.kind}, b.first), b.last)
		label = le.AppendUint32(le.AppendUint32(label, uint32(body.Len())), crc32.ChecksumIEEE(body.Bytes()))
		data = slices.Concat(data, le.AppendUint32(label, crc32.ChecksumIEEE(label)), body.Bytes())
	}
	return data
}

func fixture() []byte { return stage.Got(os.ReadFile("testdata/version1.dunlin")) }

func lines(f *recording.File) (string, error) {
	var out strings.Builder
	err := export.Lines(&out, f, export.Span{First: f.First, Last: f.Last})
	return out.String(), err
}

// The fixture is what users have on their disks. Never make it anew: add another.
func TestARecordingOfTheFirstReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	f := stage.Got(open(fixture()))
	if f.Cut || f.Schema.Game != "yard" || f.Room != "default" || f.First != 501 || f.Last != 590 {
		t.Errorf("it is snapshots %d to %d of %+v, and cut is %v", f.First, f.Last, f.Header, f.Cut)
	}
	// Every lane of every op, which holds however exports and replays come to show them.
	sum, verbs := sha256.New(), map[recording.Verb]int{}
	for c := f.Cursor(); ; {
		snapshot, err := c.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		for _, op := range stage.Got(snapshot, err).Ops {
			m := op.Meta
			fmt.Fprintln(sum, snapshot.Number, int(op.Verb), op.ID, op.Type, int(op.Fate), op.Name, op.Number, op.Row.Nums, op.Row.Texts, int(m.Flags), m.Controller, m.Parent, m.Owner, m.Jumps)
			verbs[op.Verb]++
			if op.Event != nil {
				fmt.Fprintln(sum, op.Event.From, op.Event.Tick, int(op.Event.To.Target), op.Event.To.Player, op.Event.To.Group)
			}
		}
	}
	if got := fmt.Sprintf("%x", sum.Sum(nil)); got != "cc8c7aae2047eeaa587510dc4e9d24ff93e8f53d061bb7651361fe6a2142305e" || len(verbs) != 5 {
		t.Errorf("its ops, which are %v, have the sum %s", verbs, got)
	}
	// And what those lanes mean, short of the last bits in which processors differ.
	text := round(stage.Got(lines(f)))
	for want := range strings.Lines(round(string(stage.Got(os.ReadFile("testdata/version1-sample.jsonl"))))) {
		if !strings.Contains(text, strings.TrimSpace(want)) {
			t.Errorf("its export lacks %s", want)
		}
	}
	c := show(t, f)
	c.room.Cue()
	for range 180 {
		c.Step()
	}
	end, sought := pictureOf(c.Room.World, schema.Owner), show(t, f)
	sought.SetPaused(true)
	stage.Got(0, sought.Seek(3))
	sought.room.Cue()
	end.check(t, "after a seek", pictureOf(sought.Room.World, schema.Owner))
	if c.Status().Tick != 1180 || len(end) != 20 {
		t.Errorf("its replay ends at %+v, with %d things", c.Status(), len(end))
	}
}

func TestAFileCutAnywherePlaysUpToTheCut(t *testing.T) {
	t.Parallel()
	data := fixture()
	blocks, whole := blocksOf(data), stage.Got(lines(stage.Got(open(data))))
	for size := range len(data) {
		var last uint64
		near := false
		for _, b := range blocks {
			near = near || max(size-b.end, b.end-size) < labelSize+2
			if b.end <= size {
				last = b.last
			}
		}
		if !near && size > 60 && size%97 != 0 {
			continue
		}
		for _, zeros := range []int{0, 9000} { // as a power cut can leave
			f, err := open(slices.Concat(data[:size], make([]byte, zeros)))
			switch {
			case last == 0 && err != nil:
			case zeros > 0 && size > blocks[len(blocks)-2].end: // zeros may be what the end's block has, or damage it
			case err != nil || !f.Cut || f.Last < last || f.Last > last && zeros == 0:
				t.Fatalf("cut at %d, with %d zeros, it opens as %+v, %v", size, zeros, f, err)
			case size%97 == 0 && !strings.HasPrefix(whole, stage.Got(lines(f))):
				t.Fatalf("cut at %d, it is not the start of the whole", size)
			}
		}
	}
}

func TestDamageAnywhereIsAnErrorThatSaysWhatIsLeft(t *testing.T) {
	t.Parallel()
	data := fixture()
	blocks := blocksOf(data)
	for at := len(start); at < len(data); at += 1 + at%13 {
		damaged := bytes.Clone(data)
		damaged[at] ^= 1 << (at % 8)
		if _, err := open(damaged); !errors.Is(err, recording.ErrDamaged) {
			t.Fatalf("with byte %d changed, the error is %v", at, err)
		}
	}
	data[blocks[2].end+100]++
	want := fmt.Sprintf("the recording is damaged at byte %d: a checksum does not match; a copy of its first %[1]d bytes plays for 2.0 s", blocks[2].end)
	if _, err := open(data); fmt.Sprint(err) != want {
		t.Errorf("the error is %q", err)
	}
}

func TestWhatIsNoRecordingIsNamedForWhatItIs(t *testing.T) {
	b := blocksOf(fixture())
	for want, data := range map[string][]byte{
		"nothing to play":           nil,
		"not a Dunlin recording":    []byte("dunlin checkpoint\n\x01"),
		"version 3 of the format":   []byte("dunlin recording\n\x03"),
		"before its first snapshot": fileOf(b[0]),
		"it goes on after its end":  fileOf(b[0], b[1], block{kind: 'E'}, b[2]),
		"a block is out of place":   fileOf(b[0], b[1], b[3], b[2]),
		"its schema: Crate.Pos":     fileOf(block{kind: 'H', body: bytes.Replace(b[0].body, []byte(`"step":0.01`), []byte(`"step":-1`), 1)}),
		`two fields named "Pos"`:    fileOf(block{kind: 'H', body: bytes.Replace(b[0].body, []byte(`{"name":"Pos"`), []byte(`{"name":"Pos","kind":"bool"},{"name":"Pos"`), 1)}),
		"unexpected end of JSON in": fileOf(block{kind: 'H'}),
	} {
		if _, err := open(data); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("the error is %q, and does not have %q", err, want)
		}
	}
}

func TestASimulationsRecordingIsWholeWhenItsTestEnds(t *testing.T) {
	t.Parallel()
	var path string
	var first picture
	folder := t.TempDir()
	t.Run("match", func(t *testing.T) {
		m := newMatch(t, 1)
		if _, err := m.Room.Record(folder); !strings.Contains(fmt.Sprint(err), "recorded already") {
			t.Errorf("a second recording gives %v", err)
		}
		m.play(1)
		m.Room.StopRecording()
		path = stage.Got(m.Room.Record(folder))
		m.play(0.5)
		first = m.truth[1062]
	})
	f := stage.Got(open(stage.Got(os.ReadFile(path))))
	first.check(t, "at first", pictureOf(show(t, f).Room.World, schema.Owner))
	if f.Cut || f.First != 531 || f.Last != 545 {
		t.Errorf("it has snapshots %d to %d, and cut is %v", f.First, f.Last, f.Cut)
	}
}

// use does all that can be done with a file.
func use(t *testing.T, data []byte) {
	f, err := open(data)
	if err != nil {
		return
	}
	numbers, err := snapshots(f)
	if err != nil && !errors.Is(err, recording.ErrDamaged) || err == nil && (!slices.IsSorted(numbers) || numbers[len(numbers)-1] != f.Last) {
		t.Fatalf("it has the snapshots %v, and then %v", numbers, err)
	}
	if _, exported := lines(f); (exported == nil) != (err == nil) {
		t.Fatalf("reading it gives %v, and exporting it %v", err, exported)
	}
	_ = export.Trace(io.Discard, f, export.Span{First: f.First, Last: f.Last})
	if _, err := replay.Game(f); err != nil {
		return
	}
	c := newCinema(t, f, func(error) {})
	c.room.Cue()
	_ = c.SetSpeed(1.5)
	c.Join("spectator", lossy)
	for i := range 60 {
		c.Step()
		if i == 50 {
			_ = c.Seek(0.1)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add(fixture()[:blocksOf(fixture())[1].end])
	f.Add(secondFixture())
	f.Fuzz(use)
}

// FuzzBlocks gets past the checksums and the compression.
func FuzzBlocks(f *testing.F) {
	for seed := range uint64(4) {
		m := newMatch(f, seed)
		m.play(0.3)
		m.file()
		b := blocksOf(stage.Got(os.ReadFile(m.path)))
		f.Add(b[0].body, b[1].body, uint8(b[1].last-b[1].first))
	}
	b := blocksOf(fixture())
	f.Add(b[0].body, b[3].body, uint8(b[3].last-b[3].first))
	b = blocksOf(secondFixture())
	f.Add(b[0].body, b[1].body, uint8(b[1].last-b[1].first))
	f.Fuzz(func(t *testing.T, header, snapshots []byte, later uint8) {
		use(t, fileOf(block{kind: 'H', body: header}, block{kind: 'K', first: 501, last: 501 + uint64(later), body: snapshots}))
	})
}
