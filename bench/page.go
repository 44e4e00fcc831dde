package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
)

const chartFile = "performance.svg"

// marks returns the lines between which a page has one part of the figures.
func marks(part string) (begin, end string) {
	return "<!-- make bench: " + part + " -->", "<!-- make bench: end of " + part + " -->"
}

// rewrite returns a page with new text in its two marked parts.
func rewrite(path, bytesPart, serverPart string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	page := string(data)
	for _, part := range [][2]string{{"bytes", bytesPart}, {"server", serverPart}} {
		begin, end := marks(part[0])
		before, rest, _ := strings.Cut(page, begin)
		_, after, ok := strings.Cut(rest, end)
		if !ok {
			return "", fmt.Errorf("%s has no place for the figures; add the lines %s and %s", path, begin, end)
		}
		page = before + begin + "\n\n" + part[1] + "\n" + end + after
	}
	return page, nil
}

// write rewrites the marked parts of a page, and the chart beside it.
func (f *figures) write(path string) error {
	page, err := rewrite(path, f.bytesPart(), f.serverPart())
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), chartFile), f.chart(), 0o644); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(page), 0o644)
}

func (f *figures) bytesPart() string {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	line("![Bits per entity per send, for Dunlin and Colyseus](%s)\n", chartFile)
	line("| Trace | Link | Bits per entity per send | State error, in steps | Drawing error, p99 | Delay |")
	line("|---|---|--:|--:|--:|--:|")
	for _, s := range f.scenes {
		for i, r := range s.results {
			line("| %s | `%s` | %.2f | %.3f | %.1f mm | %.0f ms |", s.Name, reportLinks[i].flags, r.Bits, r.StateError, 1000*r.DrawError, r.Delay)
		}
	}
	line("\n| Trace | Colyseus's bits, hand-packed | With its quantized type | With float32 |\n|---|--:|--:|--:|")
	for _, s := range f.scenes {
		line("| %s | %.1f | %.1f | %.1f |", s.Name, 8*s.peer.Packed.Bytes, 8*s.peer.Quantized.Bytes, 8*s.peer.Float32.Bytes)
	}
	return b.String()
}

func (f *figures) serverPart() string {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	line("## A server's time and memory\n")
	line("`make bench` measured these on %s, on %s.\n", time.Now().Format(time.DateOnly), machine())
	line("| `bench versus` | Server | Share of a core | Against Colyseus | B/s to a client | From a client |\n|---|---|--:|--:|--:|--:|")
	for _, g := range f.games {
		for _, name := range contenders {
			s := g.result[name]
			line("| `--rooms %d --players %d` | %s | %.1f%% | %.2f | %.0f | %.0f |", g.rooms, g.players, name, 100*s.Cores, s.Cores/g.result[colyseus].Cores, s.Down, s.Up)
		}
	}
	line("\n| `bench fanout` on %s | ns per client and entity | Against Colyseus | Allocations a tick | Seen | Bits per entity | Heap |", f.scenes[0].Name)
	line("|---|--:|--:|--:|--:|--:|--:|")
	for _, r := range f.fanouts {
		line("| `%s` | %.0f | %.2f | %.2f | %.0f | %.1f | %.0f MB |", r.flags(), r.Nanos, r.Nanos/f.views.Nanos, r.Allocs, r.Seen, r.Bits, r.Heap)
	}
	line("| Colyseus `views`: 100 clients, each with a fixed 200 of 2,000 | %.0f | 1.00 | | 200 | %.1f | |", f.views.Nanos, 8*f.views.Bytes)

	line("\n| Command | Measure | Figure |\n|---|---|--:|")
	base, large := f.fanouts[0], f.fanouts[len(f.fanouts)-1]
	line("| `bench fanout`, at %d times the size | Time for each client and entity | %.2f times |", large.clients/base.clients, large.Nanos/base.Nanos)
	line("| | Heap | %.2f times |", large.Heap/base.Heap)
	if large.Shared != 0 {
		line("| The same, with `--cores %d` | A tick's time, against that on one core | %.2f |", large.cores, large.Shared)
	}
	for _, r := range f.fanouts {
		if r.SpeedUp != 0 {
			line("| `bench fanout --rooms %d` | The work of that many rooms at once, against one | %.2f times |", r.rooms, r.SpeedUp)
		}
	}
	line("| `bench load --clients %d` | Ticks that start a whole tick late | %.2f%% |", f.load.clients, 100*f.loaded.Late)
	line("| | The server's CPU | %.2f cores |", f.loaded.Cores)
	line("| | The same, against bare UDP | %.2f times |", f.loaded.Ratio)
	line("| `bench load --input` | The server's CPU, when each client also steers a pawn | %.2f cores |", f.steered.Cores)
	line("| `bench load --most` | The most clients that one room holds | %d |", f.loaded.Most)
	line("| `bench idle` | Heap of %d rooms of %d idle players | %.0f MB |", f.idle.Rooms, idlePlayers, f.idle.Heap)
	line("| | An idle player's UDP payload, up | %.0f B/s |", f.idle.Up)
	line("| | The same, down | %.0f B/s |", f.idle.Down)
	line("| | Up, with mouse look at %d ms | %.0f B/s |", idleRTT.Milliseconds(), f.idle.LookUp)
	return b.String()
}

// flags returns the flags that repeat a run of the report.
func (f fanout) flags() string {
	s := fmt.Sprintf("--clients %d --entities %d --seen %d", f.clients, f.entities, f.seen)
	if f.budget != 0 {
		s += fmt.Sprint(" --budget ", f.budget)
	}
	return s
}

func machine() string {
	cores := fmt.Sprint(runtime.NumCPU(), " cores")
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has this, so other systems report no CPU name
	if m := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); m != nil {
		cores += " of an " + string(m[1])
	}
	return fmt.Sprintf("%s (%s/%s, %s)", cores, runtime.GOOS, runtime.GOARCH, runtime.Version())
}
