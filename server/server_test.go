package server_test

import (
	"crypto/tls"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin/client"
	"github.com/dunlin-net/dunlin/server"
)

func TestListenSaysWhatIsWrongWithAConfig(t *testing.T) {
	taken := strings.TrimPrefix(serve(t, server.Config{}).URL(), "http://")
	const free = "127.0.0.1:0"
	for want, c := range map[string]server.Config{
		"Config.Game":            {Addr: free},
		"tick rate":              {Addr: free, Game: game, TickRate: 1000},
		"send rate":              {Addr: free, Game: game, SendRate: 25},
		"budget":                 {Addr: free, Game: game, Budget: -1},
		"missing port":           {Addr: "127.0.0.1", Game: game},
		"Config.TLS, or":         {Addr: ":0", Game: game},
		"Config.TLS has no cert": {Addr: free, Game: game, TLS: new(tls.Config)},
		"Config.Admit":           {Addr: ":0", Game: game, Insecure: true},
		"Config.Origins":         {Addr: free, Game: game, Origins: []string{"example.com"}},
		"Config.PublicAddr":      {Addr: free, Game: game, PublicAddr: "example.com"},
		"Config.Grace":           {Addr: free, Game: game, Grace: time.Hour},
		"Config.MaxRooms":        {Addr: free, Game: game, MaxRooms: -1},
		"Config.CheckpointEvery": {Addr: free, Game: game, CheckpointEvery: time.Millisecond},
		taken:                    {Addr: taken, Game: game},
	} {
		if _, err := server.Listen(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want an error about %q", err, want)
		}
	}
}

func TestAJoinOverTLSNeedsATrustedCertificate(t *testing.T) {
	authority := httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	defer authority.Close()
	s := serve(t, server.Config{TLS: &tls.Config{Certificates: authority.TLS.Certificates}})
	echo(t, s.dial(client.HTTPClient(authority.Client())))
	if _, err := client.Dial(t.Context(), s.URL(), game); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("without trust, Dial returned %v", err)
	}
	if _, err := client.Dial(t.Context(), strings.Replace(s.URL(), "https", "http", 1), game); err == nil || !strings.Contains(err.Error(), "HTTPS") {
		t.Errorf("over http, Dial returned %v", err)
	}
}
