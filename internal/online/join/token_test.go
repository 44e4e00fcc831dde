package join_test

import (
	"net/http"
	"testing"

	"golang.org/x/net/http/httpguts"

	"github.com/dunlin-net/dunlin/internal/online/join"
)

// FuzzListingToken holds that any text crosses in a header unchanged, and that any header can be read.
func FuzzListingToken(f *testing.F) {
	f.Add("é %zz\r\n")
	f.Add("bearer a%20b")
	f.Fuzz(func(t *testing.T, text string) {
		for _, token := range []string{text, join.Token(http.Header{"Authorization": {text}})} {
			h := http.Header{}
			join.SetToken(h, token)
			if got := join.Token(h); got != token || !httpguts.ValidHeaderFieldValue(h.Get("Authorization")) {
				t.Errorf("%q crosses in %q as %q", token, h, got)
			}
		}
	})
}
