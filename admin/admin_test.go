package admin_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"github.com/dunlin-net/dunlin/admin"
	"github.com/dunlin-net/dunlin/server"
)

const token = "0123456789abcdef"

func TestWithoutAnAddressItIsOff(t *testing.T) {
	t.Parallel()
	if url, err := admin.Start(listen(t, server.Config{}).Server, admin.Config{Token: token}); url != "" || err != nil {
		t.Errorf("Start gave %q, %v", url, err)
	}
}

func TestAMistakeInTheSettingsIsNamed(t *testing.T) {
	t.Parallel()
	s, stopped, shared := serve(t, server.Config{}), listen(t, server.Config{}), listen(t, server.Config{Page: http.DefaultServeMux})
	stopped.stop()
	for _, c := range []struct {
		server *server.Server
		config admin.Config
		want   string
	}{
		{s.Server, admin.Config{Addr: ":0"}, "set Config.Token"},
		{s.Server, admin.Config{Addr: "7778"}, "give a host and a port"},
		{s.Server, admin.Config{Addr: "127.0.0.1:0", Token: "hunter2"}, "at least 16 characters"},
		{s.Server, admin.Config{Addr: "127.0.0.1:0", Token: token + "\n"}, "no spaces"},
		{s.Server, admin.Config{Addr: strings.TrimPrefix(s.admin, "http://")}, strings.TrimPrefix(s.admin, "http://")},
		{stopped.Server, admin.Config{Addr: "127.0.0.1:0"}, "has stopped"},
		{shared.Server, admin.Config{}, "http.NewServeMux"},
		{nil, admin.Config{}, "server.Listen"},
	} {
		if _, err := admin.Start(c.server, c.config); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gave %v, not %q", c.config, err, c.want)
		}
	}
}

func TestItStopsWithItsServer(t *testing.T) {
	s := serve(t, server.Config{}) // alone, or another test might take its port
	s.stop()
	if answer, err := http.Get(s.admin + "/metrics"); err == nil {
		answer.Body.Close()
		t.Error("it still answers")
	}
}

var routes = []string{"/", "/main.js", "/api/server", "/metrics", "/debug/pprof/", "/debug/pprof/heap"}

func (s *site) expect(status int, headers ...string) {
	s.t.Helper()
	for _, path := range routes {
		if got, body := s.ask("GET", path, headers...); got != status {
			s.t.Errorf("GET %s with %q gave %d, not %d: %.100s", path, headers, got, status, body)
		}
	}
}

func TestEveryRouteNeedsTheToken(t *testing.T) {
	t.Parallel()
	s := listen(t, server.Config{}).start(token)
	basic := func(pair string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(pair)) }
	s.expect(http.StatusUnauthorized)
	for _, wrong := range []string{"Bearer", "Bearer " + token[1:], "Bearer " + token + "0", token, basic(token + ":")} {
		s.expect(http.StatusUnauthorized, "Authorization", wrong)
	}
	s.expect(http.StatusOK, "Authorization", "Bearer "+token, "Host", "game.test")
	s.expect(http.StatusOK, "Authorization", basic("anyone:"+token))
	s.expect(http.StatusForbidden, "Authorization", basic("anyone:"+token), "Sec-Fetch-Site", "cross-site")
}

func TestOtherSitesCannotUseItThroughTheOperatorsBrowser(t *testing.T) {
	t.Parallel()
	s := serve(t, server.Config{})
	for _, host := range []string{"localhost:1", "LOCALHOST", "127.0.0.1:1", "[::1]:1"} {
		s.expect(http.StatusOK, "Host", host)
	}
	for _, host := range []string{"rebound.test:7778", "localhost.test", "127.0.0.1.test"} {
		s.expect(http.StatusForbidden, "Host", host, "Sec-Fetch-Site", "same-origin")
	}
	s.expect(http.StatusOK, "Origin", s.admin)
	s.expect(http.StatusForbidden, "Origin", "http://other.test")
	s.expect(http.StatusForbidden, "Origin", "null")
	s.expect(http.StatusForbidden, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image")
	s.expect(http.StatusForbidden, "Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "iframe")
}
