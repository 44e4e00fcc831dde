package replicate

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/dunlin-net/dunlin/internal/wire/bitio"
	"github.com/dunlin-net/dunlin/internal/wire/link"
	"github.com/dunlin-net/dunlin/internal/wire/schema"
)

type page struct {
	N    int
	Text string `net:"max=5000"`
}

// An exchange is a sender and a receiver of one page, which has arrived and
// been acknowledged in the first snapshot and packet.
type exchange struct {
	t        *testing.T
	source   Source
	sender   Sender
	entry    *Entry
	receiver Receiver
	snapshot Snapshot
	seq      uint64
	streamed []byte
}

func newExchange(t *testing.T) *exchange {
	field, err := schema.Describe(reflect.TypeFor[page]())
	if err != nil {
		t.Fatal(err)
	}
	x := &exchange{t: t, source: Source{ID: 1, Shape: NewShape(0, field, Counters{Lanes: 1}, 1)}}
	x.receiver.Shapes = []*Shape{x.source.Shape}
	x.sender.Stream = func(section []byte) uint64 { x.streamed = section; return 1 }
	x.entry = x.sender.Show(&x.source, View{}, 1)
	x.plan(page{N: 1})
	x.deliver(x.write(1))
	x.sender.Acked(1)
	return x
}

func (x *exchange) plan(p page) {
	row := x.source.Shape.Stepped.NewRow()
	row.Nums[0], row.Texts[0] = int64(p.N), p.Text
	x.snapshot.Begin(x.snapshot.Number + 1)
	x.source.Record(View{}, x.snapshot.Number, row)
	x.sender.Plan(&x.snapshot, 1<<20)
}

func (x *exchange) write(relied uint64) []byte {
	var w bitio.Writer
	x.seq++
	x.sender.Write(&w, &x.snapshot, x.seq, relied, 8*link.MaxPacket)
	return w.Append(nil)
}

func (x *exchange) deliver(section []byte) {
	r := bitio.NewReader(section)
	if err := x.receiver.ReadPacket(&r, x.snapshot.Number, link.Packet{Seq: x.seq}); err != nil {
		x.t.Fatal(err)
	}
}

func (x *exchange) want(n int64) {
	x.t.Helper()
	if got := x.receiver.track(0).Newest().Row.Nums[0]; got != n {
		x.t.Errorf("the receiver has %d, want %d", got, n)
	}
}

func TestAStreamedRecordDoesNotRelyOnTheChain(t *testing.T) {
	x := newExchange(t)
	x.plan(page{N: 20})
	x.write(1) // lost
	x.plan(page{N: 300, Text: strings.Repeat("a", 2000)})
	x.write(1)
	if err := x.receiver.ReadStreamed(x.streamed, x.snapshot.Number); err != nil {
		t.Fatal(err)
	}
	x.want(300)
}

func TestAChainThatStartsWithinASnapshotReliesOnNoneOfIt(t *testing.T) {
	x := newExchange(t)
	x.plan(page{N: 20})
	x.write(1) // lost
	x.deliver(x.write(3))
	x.plan(page{N: 300})
	x.deliver(x.write(3))
	x.want(300)
}

func TestAWorkersFirstRecordIsNotTakenForTheCommonOne(t *testing.T) {
	sections := func(newcomerFirst bool) []byte {
		x := newExchange(t)
		for n := range 6 {
			x.plan(page{N: 2 + n})
			x.deliver(x.write(1))
		}
		x.snapshot = Snapshot{Number: x.snapshot.Number, Worker: 1}
		x.plan(page{N: 300})
		if newcomerFirst {
			var newcomer Sender
			x.snapshot.KeepPlan()
			newcomer.Show(&x.source, View{To: schema.Owner}, x.snapshot.Number)
			newcomer.Plan(&x.snapshot, 1<<20)
			newcomer.Write(new(bitio.Writer), &x.snapshot, 1, 1, 8*link.MaxPacket)
		}
		return x.write(1)
	}
	if alone, second := sections(false), sections(true); !bytes.Equal(alone, second) {
		t.Errorf("the sender writes %x after another, and %x alone", second, alone)
	}
}

func TestKeptPlansLastOnlyForTheirSnapshot(t *testing.T) {
	x := newExchange(t)
	f := &x.snapshot
	for range 100 {
		f.Begin(f.Number + 1)
		row := x.source.Shape.Stepped.NewRow()
		row.Nums[0] = int64(f.Number)
		x.source.Record(View{}, f.Number, row)
		f.KeepPlan() // of a receiver that has stalled, and so has none
		x.sender.Plan(f, 1<<20)
		f.KeepPlan()
		x.deliver(x.write(1))
		x.want(int64(f.Number))
	}
	if len(f.plans) != 1 {
		t.Errorf("the snapshot keeps %d choices, for a plan of one", len(f.plans))
	}
}
