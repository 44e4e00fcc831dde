package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/dunlin-net/dunlin/simtest"
)

// reportLinks are those that each trace is replayed over.
var reportLinks = []struct {
	name, flags string
	link        simtest.Link
}{
	{"reliable stream", "--reliable", simtest.Link{Reliable: true}},
	{"UDP, 100 ms", "--rtt 100ms", simtest.Link{RTT: 100 * time.Millisecond}},
	{"UDP, 100 ms, 1% loss", "--rtt 100ms --loss 0.01", simtest.Link{RTT: 100 * time.Millisecond, Loss: 0.01}},
	{"UDP, 100 ms, 5% loss", "--rtt 100ms --loss 0.05", simtest.Link{RTT: 100 * time.Millisecond, Loss: 0.05}},
}

// figures is all that one run measured.
type figures struct {
	scenes  []scene
	views   peerFigure // Colyseus's, on the first scene
	fanouts []fanoutRun
	load    load
	loaded  loadResult
	steered loadResult // the same load, with input
	games   []versusRun
	idle    idleResult
}

// A scene is a trace of the manifest, and what was measured on it.
type scene struct {
	Name    string  `json:"name"`
	File    string  `json:"file"`
	Rate    int     `json:"tick_rate"`
	PosStep float64 `json:"pos_step"`
	RotStep float64 `json:"rot_step"`

	results []result // by link
	peer    peerResult
}

type peerResult struct{ Float32, Quantized, Packed, Views peerFigure }

type peerFigure struct {
	Bytes float64 `json:"bytesPerEntityTick"`
	Nanos float64 `json:"cpuNanosPerClientEntity"`
}

type versusRun struct {
	versus
	result versusResult
}

type fanoutRun struct {
	fanout
	fanoutResult
}

func reportCommand(args []string, out io.Writer) (err error) {
	flags := flag.NewFlagSet("bench report", flag.ContinueOnError)
	folder := flags.String("traces", "bench/traces/out", "the folder of the traces and their manifest")
	peer := flags.String("peer", "bench/peer/colyseus.js", "the script that measures Colyseus")
	pages, err := parse(flags, args)
	if err != nil {
		return err
	}
	if len(pages) != 1 {
		return errors.New("report needs one PAGE.md")
	}
	if _, err := rewrite(pages[0], "", ""); err != nil { // check the page before spending minutes on measuring
		return err
	}
	defer catch(&err)
	var f figures
	f.measure(*folder, *peer, out)
	return f.write(pages[0])
}

func (f *figures) measure(folder, peer string, progress io.Writer) {
	const sendRate = 30
	manifest, err := os.ReadFile(filepath.Join(folder, "manifest.json"))
	if err != nil || json.Unmarshal(manifest, &f.scenes) != nil || len(f.scenes) == 0 {
		must(fmt.Errorf("%s has no manifest.json that lists traces; make traces writes one", folder))
	}
	for i := range f.scenes {
		s := &f.scenes[i]
		fmt.Fprintln(progress, "trace", s.Name)
		file := filepath.Join(folder, s.File)
		t, err := readTrace(file)
		must(err)
		for _, l := range reportLinks {
			r, err := replay(t, workload{s.Rate, sendRate, s.PosStep, s.RotStep, l.link, 1})
			must(err)
			s.results = append(s.results, r)
		}
		args := []string{peer, file, fmt.Sprint(s.PosStep), fmt.Sprint(s.RotStep), strconv.Itoa(s.Rate / sendRate)}
		if i > 0 {
			s.peer = runPeer(args)
			continue
		}
		f.measureFanouts(t, fanout{
			clients: 100, entities: 2000, seen: 200, rate: s.Rate, sendRate: sendRate, posStep: s.PosStep, rotStep: s.RotStep,
			warmUp: fanoutWarmUp, span: fanoutSpan, passes: fanoutPasses, rooms: 1, cores: 1,
		}, func() { s.peer = runPeer(append(args, "views")) }, progress)
		f.views = s.peer.Views
	}
	for _, size := range [][2]int{{12, 8}, {1, 64}, {1, 150}} {
		fmt.Fprintln(progress, "versus", size)
		v := versus{size[0], size[1], contenders, versusRounds, loadWarmUp, loadSpan, filepath.Dir(peer)}
		r, err := v.measure()
		must(err)
		for name, s := range r {
			if !s.keptUp() {
				must(fmt.Errorf("%s did not keep up, so the figures would mean nothing; use a quieter machine", name))
			}
		}
		f.games = append(f.games, versusRun{v, r})
	}
	fmt.Fprintln(progress, "load")
	f.load = load{clients: 300, warmUp: loadWarmUp, span: loadSpan, findMost: true}
	f.loaded, err = f.load.measure()
	must(err)
	f.steered, err = load{clients: f.load.clients, input: true, warmUp: loadWarmUp, span: loadSpan}.measure()
	must(err)
	fmt.Fprintln(progress, "idle")
	f.idle, err = measureIdle(1000)
	must(err)
}

// measureFanouts measures a fanout, the same within a budget, and the same at ten times the
// size. All are taped first. Then the peer is timed, and they in turns, so that a ratio of two
// times is of the same machine.
func (f *figures) measureFanouts(t trace, base fanout, timePeer func(), progress io.Writer) {
	var all []*audience
	gather := func(run fanout) *audience {
		fmt.Fprintln(progress, "fanout", run.flags())
		all = append(all, run.gather(t))
		return all[len(all)-1]
	}
	tight, large := base, base
	base.rooms = min(runtime.NumCPU(), maxRooms)
	tight.budget = max(int(gather(base).bandwidth()/400)*100, 2000) // a quarter of what it used, in round hundreds
	gather(tight)
	large.clients, large.entities, large.cores = 10*base.clients, 10*base.entities, min(runtime.NumCPU(), 2)
	gather(large)
	debug.FreeOSMemory() // the clients', or that would be done while timing
	timePeer()
	for range base.passes {
		for _, a := range all {
			a.pass()
		}
	}
	for _, a := range all {
		f.fanouts = append(f.fanouts, fanoutRun{a.fanout, a.result()})
	}
}

func runPeer(args []string) (r peerResult) {
	node := exec.Command("node", args...)
	node.Stderr = os.Stderr
	output, err := node.Output()
	if err == nil {
		err = json.Unmarshal(output, &r)
	}
	if err != nil {
		must(fmt.Errorf("measuring Colyseus, which make bench installs: %w", err))
	}
	return r
}
