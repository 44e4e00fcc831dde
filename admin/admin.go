// Package admin shows what a running server is doing, on an address of its own:
// an inspector page at /, Prometheus metrics at /metrics, and profiles at
// /debug/pprof/. It works from the game's schema, so it needs no game code, and it
// changes nothing in a game.
//
// The page lists up to 1,000 rooms, 200 entities, 100 timers and 100 kinds of question. Its map
// has, of each type, 1,000 entities that the chosen player is sent and 1,000 others. Of one entity
// it shows 500 values, with 200 characters of a string and 32 bytes of a byte slice or token.
//
// With no token, a request's Host must be localhost or a loopback address. Requests that a browser
// marks as another site's are refused, except for following a link to /. Browsers mark all requests
// to loopback and HTTPS, but elsewhere only some, so another site could start a profile that it
// cannot read.
//
// It imports net/http/pprof, which adds routes to [http.DefaultServeMux]. Do not
// serve that to players; Start refuses a server whose Page it is.
package admin

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"strings"
	"time"

	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/online/node"
	"github.com/dunlin-net/dunlin/server"
)

// Limits on the token and on requests.
const (
	minToken    = 16 // characters
	maxHeaders  = 16 << 10
	httpTimeout = 30 * time.Second // a request for a profile has this long on top of the profile's duration
)

// Config says where the admin routes are served, and to whom.
type Config struct {
	// Addr is the address to listen on, such as localhost:7778; port 0 picks a
	// free one. If it is empty, nothing is served or measured.
	Addr string

	// Token is what each request must bring, as a bearer token or as the password
	// of any user name: at least 16 characters of ASCII, without spaces. An Addr
	// that other machines can reach needs one. The routes are plain HTTP, so keep
	// such an address to a private network.
	Token string
}

// Start serves a server's admin routes until that server has stopped. It returns
// their URL for this machine, which is empty if c.Addr is.
func Start(s *server.Server, c Config) (url string, err error) {
	if s == nil {
		return "", errors.New("admin: the server is nil; pass the result of server.Listen")
	}
	url, err = start(world.Unwrap(s), c)
	if err != nil {
		return "", fmt.Errorf("admin: %w", err)
	}
	return url, nil
}

func start(n *node.Node, c Config) (url string, err error) {
	if n.Page == http.Handler(http.DefaultServeMux) {
		return "", errors.New("the server's page is http.DefaultServeMux, which would show players its profiles; use a mux from http.NewServeMux")
	}
	if c.Addr == "" {
		return "", nil
	}
	addr, err := c.check()
	if err != nil {
		return "", err
	}
	listener, err := net.ListenTCP("tcp", addr)
	if err != nil {
		return "", err
	}
	log := n.Lobby.Log
	s := &http.Server{
		Handler: guard(c.Token, routes(n)), ReadHeaderTimeout: httpTimeout, WriteTimeout: httpTimeout, IdleTimeout: httpTimeout, MaxHeaderBytes: maxHeaders,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		if err := s.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("the admin address has failed", "err", err)
		}
	}()
	stop := func() error {
		defer func() { <-stopped }()
		return s.Close()
	}
	if !n.OnClose(stop) {
		return "", errors.Join(errors.New("the server has stopped"), stop())
	}
	addr = listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		return fmt.Sprint("http://localhost:", addr.Port), nil
	}
	return "http://" + addr.String(), nil
}

// check returns the address to listen on, if the settings can work.
func (c Config) check() (*net.TCPAddr, error) {
	if _, _, err := net.SplitHostPort(c.Addr); err != nil {
		return nil, fmt.Errorf("Config.Addr is %q; give a host and a port, such as localhost:7778", c.Addr)
	}
	addr, err := net.ResolveTCPAddr("tcp", c.Addr)
	switch {
	case err != nil:
		return nil, err
	case c.Token == "" && !addr.IP.IsLoopback():
		return nil, fmt.Errorf("other machines can reach %s, which shows every secret of the game; set Config.Token, or listen on localhost", c.Addr)
	case c.Token != "" && (len(c.Token) < minToken || strings.ContainsFunc(c.Token, func(r rune) bool { return r <= ' ' || r > '~' })):
		return nil, fmt.Errorf("a token needs at least %d characters of ASCII, and no spaces; make one with: openssl rand -hex 16", minToken)
	}
	return addr, nil
}

func routes(n *node.Node) http.Handler {
	mux, m := http.NewServeMux(), newMetrics(n)
	inspector{n, watch(n.Lobby, m)}.route(mux)
	mux.Handle("GET /metrics", m.handler(n.Lobby.Log))
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return mux
}
