//go:build browser

package browser

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"testing/fstest"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/dunlin-net/dunlin/internal/cli/build"
	"github.com/dunlin-net/dunlin/server"
)

func TestTheStarterGameIsUnder1200KBToDownload(t *testing.T) {
	t.Parallel()
	const starter = "../../../examples/starter/"
	out, err := build.Game(t.Context(), starter+"game")
	must(t, err)
	script, err := bundle(starter+"web/main.ts", out.TypeScript, nil)
	must(t, err)
	script = api.Transform(string(script), api.TransformOptions{MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true, Format: api.FormatESModule}).Code // as dunlin build does
	page, err := os.ReadFile(starter + "web/index.html")
	must(t, err)
	files := server.Files(fstest.MapFS{"index.html": {Data: page}, "main.js": {Data: script}, "game.wasm": {Data: out.Wasm}})
	total := 0
	for _, path := range []string{"/", "/main.js", "/game.wasm"} {
		answer, request := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
		request.Header.Set("Accept-Encoding", "gzip")
		files.ServeHTTP(answer, request)
		if answer.Code != http.StatusOK {
			t.Fatalf("%s has status %d", path, answer.Code)
		}
		t.Logf("%s is %d bytes", path, answer.Body.Len())
		total += answer.Body.Len()
	}
	if total >= 1_200_000 {
		t.Errorf("it is %d bytes; see what has come to import a large package, such as net/http, log/slog or encoding/json", total)
	}
}
