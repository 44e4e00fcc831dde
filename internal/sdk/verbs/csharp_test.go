package verbs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

func TestTheCSharpClientUsesEveryVerb(t *testing.T) {
	top, _ := filepath.Glob("../../../sdk/csharp/*.cs")
	inner, _ := filepath.Glob("../../../sdk/csharp/*/*.cs")
	var source []byte
	for _, path := range append(top, inner...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if filepath.Base(path) != "Verbs.cs" {
			source = append(source, text...)
		}
	}
	for _, v := range all() {
		// Only a hidden page idles, since C# runs callbacks nowhere but in Update. Only a page is reloaded.
		if !slices.Contains([]string{"idle", "unload", "follow"}, v.name) && !regexp.MustCompile(`([Cc]ore\.|=> |return )`+title(v.name)+`\b`).Match(source) {
			t.Errorf("nothing in sdk/csharp calls %s; give it a wrapper, as in World.cs", title(v.name))
		}
	}
}
