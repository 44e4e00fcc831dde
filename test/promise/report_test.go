package promise

import (
	"maps"
	"reflect"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/internal/host"
	"github.com/dunlin-net/dunlin/internal/link"
	"github.com/dunlin-net/dunlin/internal/message"
	"github.com/dunlin-net/dunlin/internal/schema"
	"github.com/dunlin-net/dunlin/internal/world"
	"github.com/dunlin-net/dunlin/simtest"
)

func (p play) host() *host.Host { return host.Of((*world.Handle[world.World])(p.Room.World).Inner()) }

func streamOf(c *client.Client) *link.Stream {
	return (*link.Stream)(reflect.ValueOf(guestOf(c)).Elem().FieldByName("stream").Addr().UnsafePointer())
}

// reported returns the corrections that the room hears of, by field.
func (p play) reported() map[string]int {
	heard := map[string]int{}
	p.host().CorrectionHooks = append(p.host().CorrectionHooks, func(_ *host.Player, f *schema.Field, n int) { heard[f.Path] += n })
	return heard
}

func TestTheRoomHearsOfEachCorrectionInAFewReports(t *testing.T) {
	t.Parallel()
	p := start(t)
	heard, made := p.reported(), map[string]int{}
	c, id := p.pilot(simtest.Link{RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05, Reorder: 0.05, Duplicate: 0.05})
	c.OnCorrection(func(v client.Correction) { made[v.Field]++ })
	p.weave(c, id)
	before := streamOf(c).Sent()
	if p.Run(5 * time.Second); streamOf(c).Sent() != before {
		t.Errorf("a client with no corrections sent %d messages", streamOf(c).Sent()-before)
	}

	p.during(5*time.Second, func() { edit[Ship](p, id).Fuel++ })
	p.during(5*time.Second, func() { edit[Ship](p, id).Pos.Z++ })
	if n := streamOf(c).Sent() - before; n > 41 {
		t.Errorf("it sent %d reports in 10 s", n)
	}
	if p.Run(3 * time.Second); !maps.Equal(heard, made) || made["Ship.Fuel"] < 100 || made["Ship.Pos"] < 100 {
		t.Errorf("the client made the corrections %v, and the room heard of %v", made, heard)
	}
}

func TestAReportThatCannotBeTrueEndsTheSession(t *testing.T) {
	t.Parallel()
	for name, m := range map[string]message.Message{
		"of a whole struct": {Number: 0, Count: 1},
		"of no pawn":        {Number: 8, Count: 1},
		"of no field":       {Number: 1<<64 - 1, Count: 1},
		"of none":           {Number: 1},
		"of too many":       {Number: 1, Count: message.MaxCorrections + 1},
		"with text":         {Number: 1, Count: 1, Text: "x"},
	} {
		p := start(t)
		heard, c := p.reported(), p.join(simtest.Link{})
		m.Kind = message.Corrected
		p.ok(streamOf(c).Write(m.Bytes(guestOf(c).World.Schema)))
		if p.Run(time.Second); len(heard) > 0 || c.Update() == nil {
			t.Errorf("after a report %s, the room heard of %v, and Update gives %v", name, heard, c.Update())
		}
	}
}

func TestReportsThatComeTooFastAreNotCounted(t *testing.T) {
	t.Parallel()
	p := start(t)
	heard, c := p.reported(), p.join(simtest.Link{})
	m := message.Message{Kind: message.Corrected, Number: 1, Count: 1}
	p.during(5*time.Second, func() { p.ok(streamOf(c).Write(m.Bytes(guestOf(c).World.Schema))) })
	if n := heard["Ship.Pos"]; n < 20 || n > 70 {
		t.Errorf("of 300 reports in 5 s, the room counted %d", n)
	}
	p.ok(c.Update())
}
