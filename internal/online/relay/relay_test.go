package relay

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/online/lobby"
	"github.com/dunlin-net/dunlin/internal/online/relay/control"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

var den = applicant(join.Request{Room: "den"})

func TestASessionStandsByOnlyForTheRoomThatItWasAdmittedTo(t *testing.T) {
	n := listen(t)
	found(t, n, den, join.Ticket{})
	outsider := found(t, n, applicant(join.Request{Room: "den", Token: "shed"}), join.Ticket{})
	for _, room := range []string{"den", "new"} { // the answer must not tell which is there
		for _, session := range []string{outsider.session, "made up"} {
			a := applicant(join.Request{Room: room, Session: session})
			isRefused(t, connect(t, n, a).expect(control.Admitted).Refusal, ending.Expired)
			_, err := n.Join(t.Context(), a, via) // and no host is asked, who might agree
			isRefused(t, err, ending.Expired)
		}
	}
}

func TestOnlyTheHostSaves(t *testing.T) {
	n := listen(t)
	first := found(t, n, den, join.Ticket{})
	successor, last := first.add(n, "den"), first.add(n, "den")
	for _, m := range []control.Message{
		{Kind: control.Save, Data: []byte("forged")}, {Kind: control.Release, Outcome: lobby.Finished}, {Kind: control.Running},
	} {
		forger := first.add(n, "den")
		forger.Send(m)
		forger.expect("")
	}
	first.save("first", first.key, successor.key, last.key)
	first.Send(control.Message{Kind: control.Release, Outcome: lobby.Suspended})
	first.Send(control.Message{Kind: control.Save, Data: []byte("late")})
	first.expect(control.Released)
	if m := successor.expect(control.Appoint); string(m.Data) != "first" || m.Join.Pass.Key != successor.key {
		t.Errorf("the successor got %+v", m)
	}
	first.expect("")
	successor.Close(io.EOF)
	if m := last.expect(control.Appoint); string(m.Data) != "first" {
		t.Errorf("the next got %+v", m)
	}
}

func TestOnlyAPlayerWhomTheCheckpointHasInheritsIt(t *testing.T) {
	n := listen(t)
	first := found(t, n, den, join.Ticket{})
	kicked, successor := first.add(n, "den"), first.add(n, "den")
	first.save("early", first.key, kicked.key)
	first.save("late", first.key, successor.key, "a stranger")
	first.Close(io.EOF)
	successor.expect(control.Appoint)
	successor.Send(control.Message{Kind: control.Release, Outcome: lobby.Finished})
	isRefused(t, kicked.expect(control.Admitted).Refusal, ending.Stopped)
}

func TestAPlayerWhoNeverStartsTheRoomIsReplaced(t *testing.T) {
	t.Parallel()
	n := listen(t)
	first := found(t, n, den, join.Ticket{})
	idle, successor := first.add(n, "den"), first.add(n, "den")
	first.save("room", idle.key, successor.key)
	first.Close(io.EOF)
	idle.expect(control.Appoint)
	if m := successor.expect(control.Appoint); m.Age < startTimeout {
		t.Errorf("the checkpoint is %v old", m.Age)
	}
}

func TestARoomThatNobodyComesBackToCloses(t *testing.T) {
	n := listen(t)
	n.Directory.(*Relay).grace = 10 * time.Millisecond
	first := found(t, n, den, join.Ticket{})
	late := first.add(n, "den")
	first.save("room", first.key)
	first.Close(io.EOF)
	isRefused(t, late.expect(control.Admitted).Refusal, ending.Stopped)
	_, err := n.Join(t.Context(), applicant(join.Request{Room: "den", Session: late.session}), via)
	isRefused(t, err, ending.Stopped)
}

func TestAJoinOutlastsARoomThatClosesUnderIt(t *testing.T) {
	n := listen(t)
	first := found(t, n, den, join.Ticket{})
	second := connect(t, n, den)
	first.expect(control.Seat)
	first.Send(control.Message{Kind: control.Release, Outcome: lobby.Finished})
	if m := second.expect(control.Appoint); m.Data != nil {
		t.Errorf("it got %+v", m)
	}
}

func TestAHostCannotSendAGuestElsewhere(t *testing.T) {
	n := listen(t)
	const lure = "lure.invalid"
	p := found(t, n, den, join.Ticket{Room: lure, Session: lure, Addr: lure, WebSocket: lure, WebTransport: lure, URLs: []string{lure}})
	go p.seat(nil)
	ticket, err := n.Join(t.Context(), den, via)
	if err != nil || strings.Contains(fmt.Sprint(ticket), lure) || ticket.Addr != via.Addr {
		t.Errorf("got %+v, %v", ticket, err)
	}
}

func TestAHostListsOnlyItsOwnRoomAndItsRealPlayers(t *testing.T) {
	n := listen(t)
	for _, req := range []join.Request{{Room: "den"}, {Token: "private"}} {
		p := found(t, n, applicant(req), join.Ticket{})
		boast := control.Message{Kind: control.Beat, Listing: &join.Listing{Name: "another", Players: 99, Capacity: 1 << 30}}
		p.SetBeat(func() control.Message { return boast })
		p.Send(boast)
		p.save("room")
	}
	// An idle beat may have been on its way.
	var rooms []join.Listing
	for began := time.Now(); len(rooms) == 0 && time.Since(began) < time.Minute; time.Sleep(time.Millisecond) {
		rooms, _ = n.Directory.Listings(t.Context(), nil)
	}
	if got := fmt.Sprint(rooms); got != "[{den 1 256 map[]}]" {
		t.Error(got)
	}
}

func TestAHostThatLetsJoinsWaitIsMatchedNoMore(t *testing.T) {
	t.Parallel()
	n := listen(t)
	p := found(t, n, den, join.Ticket{})
	p.SetBeat(func() control.Message {
		return control.Message{Kind: control.Beat, Listing: &join.Listing{Capacity: 8}}
	})
	_, err := n.Join(t.Context(), den, via)
	isRefused(t, err, ending.Unavailable)
	if rooms, _ := n.Directory.Listings(t.Context(), nil); len(rooms) != 0 {
		t.Errorf("it lists %v", rooms)
	}
}

func TestRoomsAreLimitedInAllAndByAddress(t *testing.T) {
	n := listen(t)
	from := func(addr string, room int) *puppet {
		a := applicant(join.Request{Room: fmt.Sprint(room)})
		a.Addr = netip.MustParseAddr(addr) // which is only counted
		return connect(t, n, a)
	}
	for i := range maxRoomsEach {
		from(fmt.Sprintf("2001:db8::%x", i), i).expect(control.Appoint)
	}
	isRefused(t, from("2001:db8::ffff", -1).expect(control.Admitted).Refusal, ending.Full)
	from("192.0.2.1", -2).expect(control.Appoint)
	from("192.0.2.2", -3).expect(control.Appoint)
	isRefused(t, from("192.0.2.3", -4).expect(control.Admitted).Refusal, ending.Full)
}

func TestOneClientThatKeepsResumingHoldsOneSpliceAndIsSlowed(t *testing.T) {
	n := listen(t)
	p := found(t, n, den, join.Ticket{})
	again := applicant(join.Request{Room: "den", Session: p.add(n, "den").session})
	go func() {
		for m := range p.heard {
			p.Send(control.Message{Kind: control.Seated, ID: m.ID})
		}
	}()
	began, granted := time.Now(), 0
	for range 10 * resumeBurst {
		if _, err := n.Join(t.Context(), again, via); err == nil {
			granted++
		}
	}
	most := resumeBurst + int(time.Since(began).Seconds()*resumesPerSecond)
	if _, clients := n.Directory.(*Relay).Count(); clients != 2 || granted < resumeBurst || granted > most {
		t.Errorf("it got %d tickets, and the relay holds %d clients", granted, clients)
	}
}

// A script is a stream of messages, each a line of JSON with one byte of data.
func script(lines []byte) io.ReadWriteCloser {
	var stream []byte
	for line := range bytes.Lines(lines) {
		stream = binary.BigEndian.AppendUint32(stream, uint32(len(line)))
		stream = append(append(binary.BigEndian.AppendUint32(stream, 1), line...), 0)
	}
	return struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(bytes.NewReader(stream)), io.Discard}
}

// FuzzHost holds that whatever a host says, it touches no other room and leaves nothing behind.
func FuzzHost(f *testing.F) {
	f.Add([]byte(`{"kind":"running","ticket":{"schema":"AA==","run":"r"}}
{"kind":"seated","id":1,"refusal":{"reason":"full"},"listing":{"name":"other","properties":{"a":"b"}}}
{"kind":"save","roster":["host","successor","other"]}
{"kind":"beat","listing":{"players":-1}}
{"kind":"release","outcome":1}
{"kind":"save"}`))
	n := listen(f)
	f.Fuzz(func(t *testing.T, lines []byte) {
		r := New()
		_, _ = r.Open(n) // it never fails
		add := func(room, key string, lines []byte) *player {
			p := &player{conn: control.New(script(lines), control.Small)}
			t.Cleanup(func() { p.conn.Close(io.EOF) })
			j := lobby.Join{Room: room, Create: true}
			j.Pass.Key = key
			if rm, m, err := r.enrol(t.Context(), j, p); err != nil {
				t.Fatal(err)
			} else if rm.term == nil {
				rm.appoint(m)
			}
			return p
		}
		other, p := add("other", "other", nil), add("den", "host", lines[:min(len(lines), 4<<10)])
		add("den", "successor", nil)
		for m, err := p.conn.Receive(); err == nil && r.hear(p, m) == nil; m, err = p.conn.Receive() {
			if rooms, _ := r.Listings(t.Context(), nil); len(rooms) > 0 && rooms[0].Name != "den" {
				t.Fatalf("it lists %v", rooms)
			}
		}
		r.drop(p)
		if rm := r.rooms["other"]; rm == nil || rm.term.host != other || rm.checkpoint != nil || rm.members["other"].saved {
			t.Fatalf("the other room is %+v", rm)
		}
		_ = r.Close()
		if len(r.rooms)+len(r.made) > 0 {
			t.Fatalf("it still has %v and %v", r.rooms, r.made)
		}
	})
}
