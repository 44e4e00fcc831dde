package server_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/dunlin-net/dunlin/server"
)

func fetchFile(page http.Handler, path string, header ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	page.ServeHTTP(w, r)
	return w
}

func TestFilesServesOnlyWhatIsMeantToBeSeen(t *testing.T) {
	page := server.Files(fstest.MapFS{
		"index.html": {Data: []byte("home")}, "help/index.html": {Data: []byte("help")}, "art/a.txt": {Data: []byte("a")},
		".env": {}, "art/.git/config": {}, ".well-known/security.txt": {Data: []byte("hello")}, ".well-known/.env": {},
	})
	for path, want := range map[string]string{"/": "home", "/help/": "help", "/art/a.txt": "a", "/../art//a.txt": "a", "/.well-known/security.txt": "hello"} {
		if w := fetchFile(page, path); w.Code != http.StatusOK || w.Body.String() != want {
			t.Errorf("%s is %d %q, want %q", path, w.Code, w.Body, want)
		}
	}
	for _, path := range []string{"/art/", "/none", "/.env", "/art/.git/config", "/.well-known/.env", "/art/%2e%2e/.env"} {
		if w := fetchFile(page, path); w.Code != http.StatusNotFound {
			t.Errorf("%s is %d %q", path, w.Code, w.Body)
		}
	}
	if to := fetchFile(page, "/help").Header().Get("Location"); to != "./help/" {
		t.Errorf("a folder leads to %q", to)
	}
	if w := fetchFile(server.Files(fstest.MapFS{".gitkeep": {}}), "/"); !strings.Contains(w.Body.String(), "dunlin build") {
		t.Errorf("a page that was never built says %q", w.Body)
	}
}

func TestFilesAreGzippedAndFetchedAgainOnlyWhenChanged(t *testing.T) {
	core := strings.Repeat("wasm", 1000)
	folder := fstest.MapFS{"game.wasm": {Data: []byte(core)}}
	page := server.Files(folder)

	w := fetchFile(page, "/game.wasm", "Accept-Encoding", "br, gzip;q=0.5")
	unzipper, err := gzip.NewReader(w.Body)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(unzipper); err != nil || string(got) != core || w.Header().Get("Content-Type") != "application/wasm" {
		t.Errorf("got %d bytes, %v, with %v", len(got), err, w.Header())
	}
	for _, accepted := range []string{"", "gzip;q=0"} {
		if fetchFile(page, "/game.wasm", "Accept-Encoding", accepted).Body.String() != core {
			t.Errorf("a client that accepts %q did not get the plain file", accepted)
		}
	}

	again := []string{"Accept-Encoding", "gzip", "If-None-Match", w.Header().Get("ETag")}
	if code := fetchFile(page, "/game.wasm", again...).Code; code != http.StatusNotModified {
		t.Errorf("the same file got status %d", code)
	}
	folder["game.wasm"] = &fstest.MapFile{Data: []byte(strings.ToUpper(core)), ModTime: time.Now()}
	if code := fetchFile(page, "/game.wasm", again...).Code; code != http.StatusOK {
		t.Errorf("a changed file got status %d", code)
	}
}
