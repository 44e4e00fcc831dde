package random_test

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var plant = flag.Bool("plant", false, "build the games with each planted bug, and see that they fail")

// The bugs are one-line changes to packages under internal.
var bugs = map[string]struct{ file, right, wrong string }{
	"acks: a lost packet counts as arrived":      {"wire/replicate/acks.go", "s.offer(slot).offered.remove(p.end.snapshot)", "_ = slot"},
	"acks: a lost segment is never sent again":   {"wire/link/stream.go", "g.lost = !g.acked", "_ = g"},
	"deploys: a field is not carried":            {"core/checkpoint/revival.go", "v.Carried.Fields[e.ID] = filled.Rest", "_ = e"},
	"deploys: an owner's zeros undo a rollback":  {"core/host/rebuild.go", "e.NextTerm(world.BuildTerm)", "_ = e"},
	"endings: the last state is not sent":        {"wire/replicate/finish.go", "if e.Has(row) {", "if true {"},
	"baselines: any record sent is relied on":    {"wire/replicate/basis.go", "o.offered.upTo(c.snapshot) & c.trusted", "o.offered.upTo(c.snapshot) >> 1"},
	"baselines: a value is known past a change":  {"wire/replicate/basis.go", "same := ^changes", "same := ^(changes & 0)"},
	"relay: a change of input is not sent":       {"core/host/relayed.go", "from = x.relayed.changedAfter(s.Relayed)", "from = 0"},
	"replay: the set's contacts are left out":    {"core/rollback/rollback.go", "if m.moved {\n\t\t\ts.moved", "if m.moved && first {\n\t\t\ts.moved"},
	"replay: the newest input is left out":       {"core/rollback/member.go", "max(m.confirmed.Tick, oldest)", "max(m.confirmed.Tick+1, oldest)"},
	"replay: the state is not put back":          {"core/rollback/member.go", "w.StoreSample(e, e.State, &replicate.Sample{Row: row, View: m.view})", ""},
	"visibility: what is hidden stays":           {"core/interest/judge.go", "v.drop(v.watch(s), replicate.Hidden, m.Snapshot)", "_ = replicate.Hidden"},
	"visibility: every team is sent team fields": {"core/interest/rules.go", "team != 0 && team == r.world.Roster.Player(v.judged().Player).Team", "team != 0"},
}

// Without -plant, which takes minutes, this holds only that each bug still has its place.
func TestPlantedBugsAreCaught(t *testing.T) {
	for name, bug := range bugs {
		t.Run(name, func(t *testing.T) {
			path, _ := filepath.Abs(filepath.Join("../../../internal", bug.file))
			source, err := os.ReadFile(path)
			if n := strings.Count(string(source), bug.right); n != 1 {
				t.Fatalf("%s has %q %d times: %v", bug.file, bug.right, n, err)
			}
			if *plant {
				out := playWith(t, path, strings.Replace(string(source), bug.right, bug.wrong, 1))
				caught := strings.Count(out, "    --- FAIL")
				t.Logf("%d games fail", caught)
				if caught == 0 {
					t.Errorf("no game caught it:\n%s", out)
				}
			}
		})
	}
}

// playWith plays the usual seeds, with another source for one file.
func playWith(t *testing.T, path, source string) string {
	planted, overlay := filepath.Join(t.TempDir(), "planted.go"), filepath.Join(t.TempDir(), "overlay.json")
	list, _ := json.Marshal(map[string]any{"Replace": map[string]string{path: planted}})
	for name, data := range map[string][]byte{planted: []byte(source), overlay: list} {
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	out, _ := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, "-vet=off", "-run", "EveryoneAgrees").CombinedOutput()
	return string(out)
}
