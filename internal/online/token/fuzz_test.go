package token

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"github.com/dunlin-net/dunlin/internal/core/game"
)

var segment = base64.RawURLEncoding.EncodeToString

// FuzzClaims signs any header and claims. What passes must name a player and a room that can
// be joined, and must not pass with another signature.
func FuzzClaims(f *testing.F) {
	const claims = `{"sub":"p1","name":"Ada","room":"cave","exp":9999999999,"iat":1,"iss":"here","aud":["g"]}`
	f.Add([]byte(`{"alg":"HS256","kid":"a"}`), []byte(claims), "")
	f.Add([]byte(`{"alg":"HS256"}`), []byte(claims), "here")
	secret := []byte(strings.Repeat("s", 32))
	key, err := Secret(secret)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, header, claims []byte, issuer string) {
		checker, signed := Checker{Issuer: issuer, Audience: []string{"g"}, Keys: []Key{key}}, segment(header)+"."+segment(claims)
		signature, _ := jwt.SigningMethodHS256.Sign(signed, secret) // the key is of its kind
		pass, err := checker.Check(t.Context(), signed+"."+segment(signature), new(map[string]any))
		if err == nil && (pass.Player == "" || pass.Room != "" && game.CheckName("room", pass.Room) != nil) {
			t.Errorf("it lets in %+v", pass)
		}
		signature[0]++
		for _, wrong := range []string{segment(signature), ""} {
			if _, err := checker.Check(t.Context(), signed+"."+wrong, nil); err == nil {
				t.Errorf("it passes with the signature %q", wrong)
			}
		}
	})
}

// FuzzPublishedKey holds that a provider's key is passed over, or else is a public one that
// refuses a token which it did not sign.
func FuzzPublishedKey(f *testing.F) {
	f.Add(fmt.Appendf(nil, `{"kty":"OKP","crv":"Ed25519","kid":"a","x":%q}`, segment(ed25519.NewKeyFromSeed(make([]byte, 32))[32:])))
	f.Add(fmt.Appendf(nil, `{"kty":"RSA","alg":"PS256","use":"sig","e":"AQAB","n":%q}`, segment([]byte(strings.Repeat("\xf1", 256)))))
	f.Add([]byte(`{"kty":"EC","crv":"P-256","x":"axfR8uEsQkf4vOblY6RA8ncDfYEt6zOg9KE5RdiYwpY","y":"T-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU"}`))
	f.Add([]byte(`{"kty":"oct","k":"c2VjcmV0"}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		key, ok := published(text)
		if !ok {
			return
		}
		_, shared := key.method.(*jwt.SigningMethodHMAC)
		if shared || key.method.Verify("a token", []byte(strings.Repeat("x", 64)), key.key) == nil {
			t.Errorf("it gives a key for %s that anyone can sign for", key.method.Alg())
		}
	})
}
