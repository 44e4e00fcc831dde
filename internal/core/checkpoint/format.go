package checkpoint

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dunlin-net/dunlin/internal/core/game"
	"github.com/dunlin-net/dunlin/internal/core/tree"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

// A checkpoint is the magic, the version's byte and its complement, and a gzip stream, whose
// checksum covers all that follows. That holds the schema, the Room as JSON, and
// each table: a count, and for each entity its ID, numbers and texts. Numbers are
// varints, and all else has its length first. Only the sessions' mail is in the wire's coding,
// of the version in Room.Protocol.
const (
	magic = "dunlin checkpoint\n"

	// Version is the version of the format.
	Version = 2

	// MaxSize is the most bytes in a checkpoint, compressed or not.
	MaxSize = 1 << 30
)

// ErrDamaged is wrapped by the error for a checkpoint that is not as it was written.
var ErrDamaged = errors.New("the checkpoint is damaged")

// A header is the part of a checkpoint that is JSON.
type header struct {
	*Room
	Was     map[int][]string           `json:"was,omitempty"`  // former names, by the field's place in the schema
	OldKept map[string]json.RawMessage `json:"kept,omitempty"` // only version 1 has these
}

// fields returns every part of every type of a schema, each before its own parts.
func fields(s *game.Schema) (all []*schema.Field) {
	add := func(f *schema.Field) bool {
		all = append(all, f)
		return false
	}
	for _, t := range slices.Concat(s.Entities, s.Events) {
		t.Field.Has(add)
		if t.Input != nil {
			t.Input.Has(add)
		}
	}
	return all
}

func (r *Room) encodeHeader() ([]byte, error) {
	h := header{Room: r, Was: map[int][]string{}}
	for i, f := range fields(r.Schema) {
		if f.Was != nil {
			h.Was[i] = f.Was
		}
	}
	return json.Marshal(h)
}

func (r *Room) decodeHeader(data []byte) error {
	h := header{Room: r}
	if err := json.Unmarshal(data, &h); err != nil {
		return err
	}
	for i, f := range fields(r.Schema) {
		f.Was = h.Was[i]
	}
	if h.OldKept != nil {
		r.Kept = map[string]Kept{}
	}
	for name, text := range h.OldKept {
		r.Kept[name] = Kept{Value: tree.JSON(text)}
	}
	for name, kept := range r.Kept {
		if kept.Value == nil {
			return fmt.Errorf("the kept value %q is missing", name)
		}
	}
	for _, s := range r.Carried.Entities {
		if len(s.Type) == 0 || s.State == nil {
			return fmt.Errorf("entity %d has no type or no state", s.Extra.ID)
		}
	}
	return nil
}

// Encode returns the room as it is stored.
func (r *Room) Encode() ([]byte, error) {
	header, err := r.encodeHeader()
	if err != nil {
		return nil, err
	}
	body := appendText(appendText(nil, r.Schema.Bytes()), header)
	for _, t := range r.Tables {
		body = binary.AppendUvarint(body, uint64(len(t.IDs)))
		for i, id := range t.IDs {
			row := t.Rows.At(i)
			body = binary.AppendUvarint(body, uint64(id))
			for _, n := range row.Nums {
				body = binary.AppendVarint(body, n)
			}
			for _, text := range row.Texts {
				body = appendText(body, text)
			}
		}
	}
	if len(body) > MaxSize {
		return nil, fmt.Errorf("the room takes %d bytes, and a checkpoint holds at most %d", len(body), MaxSize)
	}
	return compress(body), nil
}

func appendText[T string | []byte](b []byte, text T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

// compressors is a fixed pool, since each takes a megabyte and there may be thousands of
// rooms.
var compressors = func() chan *gzip.Writer {
	c := make(chan *gzip.Writer, 4)
	for range cap(c) {
		w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
		c <- w
	}
	return c
}()

func compress(body []byte) []byte {
	out, w := bytes.NewBuffer(append([]byte(magic), Version, ^byte(Version))), <-compressors
	w.Reset(out)
	_, _ = w.Write(body) // writing to a buffer cannot fail
	_ = w.Close()
	w.Reset(nil)
	compressors <- w
	return out.Bytes()
}

// Decode reads what Encode returned.
func Decode(data []byte) (*Room, error) {
	data, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok || len(data) < 2 || data[0] == 0 || data[1] != ^data[0] {
		return nil, fmt.Errorf("%w: it does not start as one does", ErrDamaged)
	}
	if data[0] > Version {
		return nil, fmt.Errorf("the checkpoint is in version %d of the format, and this build reads up to %d; upgrade Dunlin", data[0], Version)
	}
	body, err := decompress(data[2:])
	var r *Room
	if err == nil {
		r, err = decode(&reader{rest: body})
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return r, nil
}

// Exceeds reports whether Decode would unpack more than a number of bytes. It takes
// little memory, so it suits a stranger's checkpoint.
func Exceeds(data []byte, limit int64) bool {
	z, err := gzip.NewReader(bytes.NewReader(data[min(len(magic)+2, len(data)):]))
	if err != nil {
		return false
	}
	n, _ := io.Copy(io.Discard, io.LimitReader(z, limit+1)) // Decode reports any other problem
	return n > limit
}

func decompress(data []byte) ([]byte, error) {
	z, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(z, MaxSize+1))
	if len(body) > MaxSize {
		return nil, fmt.Errorf("it holds more than %d bytes", MaxSize)
	}
	return body, err
}

func decode(in *reader) (r *Room, err error) {
	r = new(Room)
	r.Schema, err = game.ParseSchema(in.text())
	if err != nil {
		return nil, err
	}
	if err := r.decodeHeader(in.text()); err != nil {
		return nil, err
	}
	for _, t := range r.Schema.Entities {
		table, err := in.table(schema.NewLayout(t.Field, game.MetaLanes, true))
		if err != nil {
			return nil, err
		}
		r.Tables = append(r.Tables, table)
	}
	if in.short || len(in.rest) > 0 {
		return nil, errLength
	}
	return r, nil
}

var errLength = errors.New("it is longer or shorter than its counts say")

type reader struct {
	rest  []byte
	short bool
}

func (in *reader) table(l *schema.Layout) (t Table, err error) {
	n := in.uint()
	if n > uint64(min(len(in.rest)/l.Zero.Len(), world.MaxEntities)) { // a lane takes a byte at least
		return t, errLength
	}
	t = Table{make([]world.ID, n), l.NewRows(int(n))}
	for i := range t.IDs {
		t.IDs[i] = world.ID(in.uint())
		row := t.Rows.At(i)
		for j := range row.Nums {
			v := in.uint()
			row.Nums[j] = int64(v>>1) ^ -int64(v&1)
		}
		for j := range row.Texts {
			row.Texts[j] = string(in.text())
		}
		if err := l.Check(row); err != nil {
			return t, err
		}
	}
	return t, nil
}

func (in *reader) uint() uint64 {
	v, n := binary.Uvarint(in.rest)
	in.rest, in.short = in.rest[max(n, 0):], in.short || n <= 0
	return v
}

func (in *reader) text() (text []byte) {
	n := in.uint()
	if n > uint64(len(in.rest)) {
		in.short = true
		return nil
	}
	text, in.rest = in.rest[:n], in.rest[n:]
	return text
}
