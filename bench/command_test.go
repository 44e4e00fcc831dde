package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// TestMain lets load start the test binary as its clients.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == swarmName {
		main()
		return
	}
	m.Run()
}

func writeFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// traceFile writes a short trace, in which one entity is missing for a while.
func traceFile(t *testing.T) string {
	var b strings.Builder
	fmt.Fprintln(&b, strings.Join(columns, ","))
	for tick, rows := range tumble(10, 60, 30) {
		for _, r := range rows {
			if r.id != 0 || tick < 20 || tick > 40 {
				fmt.Fprintf(&b, "%d,%d,%v,%v,%v,%v,%v,%v,%v\n", tick, r.id, r.Pos.X, r.Pos.Y, r.Pos.Z, r.Rot.X, r.Rot.Y, r.Rot.Z, r.Rot.W)
			}
		}
	}
	return writeFile(t, b.String())
}

func TestEachCommandPrintsItsFigures(t *testing.T) {
	file := traceFile(t)
	for _, c := range []struct {
		args            []string
		positive, other string
	}{
		{[]string{"trace", file, "--rate", "30"}, "bits_per_entity_tick max_state_error p99_draw_error delay_ms", ""},
		{
			[]string{"fanout", "--trace", file, "--clients", "3", "--entities", "35", "--seen", "10", "--budget", "2000", "--rooms", "2", "--cores", "2", "--warm-up", "1s", "--time", "1s"},
			"mean_seen bits_per_entity server_heap_mb rooms_speed_up tick_on_cores_against_one", "ns_per_client_entity allocs_per_tick", // a coarse clock may read 0
		},
		{[]string{"load", "--clients", "2", "--warm-up", "0s", "--time", "100ms"}, "cpu_vs_bare_udp bytes_per_packet_down", "late_ticks"},
		{[]string{"load", "--input", "--clients", "2", "--warm-up", "0s", "--time", "100ms"}, "bytes_per_packet_down", "moves_per_client_second"},
		{[]string{"idle", "--rooms", "4"}, "rooms_heap_mb idle_up_bytes_per_second idle_down_bytes_per_second mouse_look_up_bytes_per_second", ""},
	} {
		t.Run(c.args[0], func(t *testing.T) {
			var out bytes.Buffer
			if err := run(append(c.args, "--json"), &out); err != nil {
				t.Fatal(err)
			}
			var got map[string]float64
			if err := json.Unmarshal(out.Bytes(), &got); err != nil {
				t.Fatal(err)
			}
			for _, key := range strings.Fields(c.positive + " " + c.other) {
				if v, ok := got[key]; !ok || v < 0 || v == 0 && strings.Contains(c.positive, key) {
					t.Errorf("%s is missing or out of range in %s", key, &out)
				}
			}
		})
	}
}

func TestWholeClientsAndWatchersSteerTheirRunnersOnEitherTransport(t *testing.T) {
	for _, to := range []joining{{Whole: true}, {Whole: true, WebSocket: true}, {}, {WebSocket: true}} {
		srv, clients := startOwn(t.Context()), startSwarm(t.Context())
		to.URL, to.Clients, to.Rooms = srv.url, 2, 2
		enough := srv.report().Steered + 20
		clients.ask(order{Join: &to})
		for limit := time.Now().Add(time.Minute); srv.report().Steered < enough; time.Sleep(10 * time.Millisecond) {
			if time.Now().After(limit) {
				t.Fatalf("with %+v, the server ran no input", to)
			}
		}
		if got := clients.ask(order{}); got.Down == 0 || got.Up == 0 || got.UpBytes <= sealBytes*got.Up {
			t.Errorf("with %+v, the traffic is %+v", to, got)
		}
		srv.stop()
		clients.stop()
	}
}

func TestTablesWritesGoSource(t *testing.T) {
	path := writeFile(t, "")
	if err := run([]string{"tables", path, traceFile(t)}, nil); err != nil {
		t.Fatal(err)
	}
	if source, _ := os.ReadFile(path); !bytes.Contains(source, []byte("package codec")) {
		t.Errorf("it wrote %.100q", source)
	}
}

func TestAskingForHelpIsNoError(t *testing.T) {
	var out strings.Builder
	if err := run([]string{"-h"}, &out); err != nil || !strings.Contains(out.String(), "bench versus") {
		t.Errorf("it printed %q, with the error %v", out.String(), err)
	}
}

func TestBadFlagsAreExplained(t *testing.T) {
	for args, want := range map[string]string{
		"":                                   "usage",
		"trace":                              "needs one FILE",
		"fanout":                             "--trace FILE",
		"fanout x":                           "not a flag",
		"fanout --trace x --clients 0":       "--clients must",
		"fanout --trace x --entities 100":    "--seen from 1",
		"fanout --trace x --budget 5":        "budget of 5",
		"fanout --trace x --rooms 0":         "--rooms must",
		"fanout --trace x --cores 9":         "--cores must",
		"fanout --trace x --time 0s":         "--time must",
		"fanout --trace no-such-file.csv.gz": "no-such-file",
		"load --clients 5000":                "--clients must",
		"load --time 0s":                     "--time from",
		"versus --players 0":                 "must be above 0",
		"versus --servers udp,tcp":           "--servers must",
		"idle --rooms 0":                     "--rooms must",
		"report":                             "needs one PAGE.md",
		"report main.go":                     "no place for the figures",
	} {
		if err := run(strings.Fields(args), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("bench %s: got %v, want %q", args, err, want)
		}
	}
}

// smallFanouts measures a report's fanouts, at a size that takes no time.
func smallFanouts(t *testing.T, f *figures) {
	t.Helper()
	f.measureFanouts(tumble(10, 60, 30), fanout{
		clients: 1, entities: 10, seen: 5, rate: 30, posStep: 0.01, rotStep: 0.001,
		warmUp: time.Second, span: time.Second, passes: 1, rooms: 1, cores: 1,
	}, func() {}, io.Discard)
}

func TestAReportRewritesOnlyTheMarkedParts(t *testing.T) {
	first, firstEnd := marks("bytes")
	second, last := marks("server")
	between := firstEnd + "\nbetween\n" + second
	path := writeFile(t, "above\n"+first+"\nstale\n"+between+"stale"+last+"\nbelow\n")
	f := figures{scenes: []scene{{Name: "a&b", results: make([]result, len(reportLinks))}}}
	f.scenes[0].results[0].Bits = 12.34
	smallFanouts(t, &f)
	for range 2 {
		if err := f.write(path); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := os.ReadFile(path)
	if page := string(data); !strings.HasPrefix(page, "above\n"+first) || !strings.HasSuffix(page, last+"\nbelow\n") ||
		!strings.Contains(page, between) || !strings.Contains(page, "at 10 times the size") ||
		strings.Contains(page, "stale") || strings.Count(page, "| 12.34 |") != 1 {
		t.Errorf("the page is now:\n%s", page)
	}
	data, _ = os.ReadFile(filepath.Join(filepath.Dir(path), chartFile))
	var chart struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(data, &chart); err != nil || !strings.Contains(fmt.Sprint(chart.Texts), "12.3") {
		t.Errorf("the chart says %q: %v", chart.Texts, err)
	}
}

func TestNothingInAFieldJumps(t *testing.T) {
	f, err := newField(tumble(5, 20, 30), 23)
	if err != nil {
		t.Fatal(err)
	}
	for i := range f.entities {
		for tick := range 100 {
			from, _ := f.position(i, tick)
			to, _ := f.position(i, tick+1)
			if speed := 30 * to.Sub(from).Len(); speed < 0.99 || speed > 4.01 {
				t.Fatalf("entity %d moves at %v m/s at tick %d, and the trace's at 1 to 4", i, speed, tick)
			}
		}
	}
}

func TestATickIsLateWhenItStartsAWholeTickLate(t *testing.T) {
	var start time.Time
	p := punctuality{due: start}
	// The fourth is late, and the room catches up. The seventh comes 30 ticks
	// late, and the room lets them go.
	for _, ms := range []time.Duration{0, 17, 49, 70, 71, 84, 605, 622} {
		p.tick(start.Add(ms * time.Millisecond))
	}
	if ticks, late := p.ticks.Load(), p.late.Load(); ticks != 38 || late != 32 {
		t.Errorf("%d of %d ticks were late, want 32 of 38", late, ticks)
	}
}

func TestASearchFindsTheMostThatHolds(t *testing.T) {
	for _, most := range []int{0, 100, 300, 1000, 4095, 9000} {
		tries := 0
		got := search(300, 4096, func(n int) bool { tries++; return n <= most })
		if want := min(most, 4096); got > want || want-got > max(want, 300)/8 || tries > 8 {
			t.Errorf("it found %d in %d tries, where %d hold", got, tries, most)
		}
	}
}
