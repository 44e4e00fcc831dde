package godot

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// inGodot has the members of TypeScript's client whose names differ by more than case.
var inGodot = map[string]string{
	"get": "get_state", "call": "send_about", "type": "type_of", "resuming": "is_resuming", "views": "follow",
	"onCorrection": "corrected", "onDisconnect": "disconnected", "onRefusal": "refused", "onRestore": "restored",
	"onTick": "ticked", "onTransfer": "transferred", "onWarning": "warned",
	"newest": "all", "confirmed": "all", // it takes a version
}

// onlyInPages is what a game that is not a page has no use for.
const onlyInPages = "reloaded"

var (
	typeScriptMember = regexp.MustCompile(`(?m)^index: class Client \{ (?:get |readonly )?(\w+)`)
	publicMember     = regexp.MustCompile(`^(?:@export.* )?(?:func|signal|var) ([a-z]\w*)`)
	wordStart        = regexp.MustCompile(`([a-z])([A-Z])`)
)

func TestEachOfTypeScriptsVerbsIsInGodotWithHelp(t *testing.T) {
	has := map[string]bool{}
	for _, script := range strings.Fields("client callbacks world core verbs/verbs nodes/connection nodes/views nodes/spawner nodes/scenes") {
		lines := strings.Split(readSDK(t, "godot/"+script+".gd"), "\n")
		for i, line := range lines {
			m := publicMember.FindStringSubmatch(line)
			if m == nil {
				continue
			}
			has[m[1]] = has[m[1]] || !strings.HasPrefix(script, "nodes/")
			if !strings.HasPrefix(lines[i-1], "## ") {
				t.Errorf("%s.gd: %s has no comment for the editor's help", script, m[1])
			}
		}
	}
	verbs := typeScriptMember.FindAllStringSubmatch(readSDK(t, "web/api.txt"), -1)
	if len(verbs) < 80 {
		t.Fatalf("found only %d of TypeScript's verbs", len(verbs))
	}
	for _, m := range verbs {
		if m[1] != onlyInPages && !has[inGodot[m[1]]] && !has[strings.ToLower(wordStart.ReplaceAllString(m[1], "${1}_$2"))] {
			t.Errorf("DunlinClient lacks TypeScript's %s", m[1])
		}
	}
}

func readSDK(t *testing.T, name string) string {
	text, err := os.ReadFile("../../../sdk/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
