package node

import (
	"cmp"
	"encoding/json"
	"fmt"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

const (
	pageTimeout = 5 * time.Minute // for a client to download one of the page's files
	maxPageBody = 1 << 20         // bytes in the body of a request to the page's handler
)

// pagePattern takes every request that is for none of a node's own routes.
const pagePattern = "/"

// A handler is a node's HTTP face. It turns requests into calls of the node, and keeps out
// those from pages that may not join, or that come too often.
type handler struct {
	*Config
	node  *Node
	guard *guard
	mux   *http.ServeMux
}

func (n *Node) routes() http.Handler {
	s := &handler{Config: &n.Config, node: n, guard: &n.guard}
	s.mux = s.newMux()
	return s
}

func (s *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	upgrades := asksForWebSocket(r)
	if upgrades && r.URL.Query().Has("key") {
		s.node.sockets.ws.ServeHTTP(w, r)
		return
	}
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(pageTimeout)) // a test's writer may have none
	if err := s.checkHost(r); err != nil {
		s.respond(w, nil, err)
		return
	}
	if upgrades && r.Method == http.MethodGet && r.URL.RawQuery == join.HostQuery {
		s.serveHost(w, r)
		return
	}
	s.mux.ServeHTTP(w, r)
}

func (s *handler) newMux() *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("POST /{$}", s.answer(s.serveJoin))
	mux.Handle("OPTIONS /{$}", s.answer(servePreflight))
	mux.Handle("GET /rooms", s.answer(s.serveRooms))
	mux.Handle("OPTIONS /rooms", s.answer(servePreflight))
	mux.HandleFunc("GET /healthz", s.serveHealth)
	mux.HandleFunc("GET /readyz", s.serveReady)
	mux.Handle(pagePattern, http.MaxBytesHandler(http.HandlerFunc(s.servePage), maxPageBody))
	return mux
}

// IsForFile reports whether a request could be for one of the page's files. A file server
// in front of a node uses it to let the node's own routes and WebSockets through.
func IsForFile(r *http.Request) bool {
	_, pattern := new(handler).newMux().Handler(r)
	return pattern == pagePattern && !asksForWebSocket(r) && (r.Method == http.MethodGet || r.Method == http.MethodHead)
}

func asksForWebSocket(r *http.Request) bool {
	return strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
}

// servePreflight lets a page from another site send JSON, or a token.
func servePreflight(w http.ResponseWriter, _ *http.Request) (any, error) {
	w.Header().Set("Access-Control-Allow-Headers", "Content-Type, Authorization")
	w.Header().Set("Access-Control-Max-Age", "7200")
	return struct{}{}, nil
}

func (s *handler) servePage(w http.ResponseWriter, r *http.Request) {
	switch {
	case s.Page != nil:
		s.Page.ServeHTTP(w, r)
	case r.URL.Path == "/":
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, fmt.Sprintf("this is a Dunlin server of the game %q; join it with a client", s.node.Lobby.Host.Game.Name), http.StatusMethodNotAllowed)
	default:
		http.NotFound(w, r)
	}
}

// serveHealth fails while a room's rules are blocked. It names no room, since anyone may
// ask.
func (s *handler) serveHealth(w http.ResponseWriter, _ *http.Request) {
	if s.node.Lobby.Blocked() {
		http.Error(w, "the rules of a room are blocked; the server's log names it", http.StatusServiceUnavailable)
	} else {
		fmt.Fprintln(w, "ok")
	}
}

func (s *handler) serveReady(w http.ResponseWriter, _ *http.Request) {
	if err := s.node.Ready(); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	} else {
		fmt.Fprintln(w, "ok")
	}
}

var statuses = map[ending.Reason]int{
	ending.Denied: http.StatusForbidden, ending.Invalid: http.StatusBadRequest, ending.Outdated: http.StatusBadRequest,
	ending.Full: http.StatusConflict, ending.Failed: http.StatusInternalServerError, ending.Unavailable: http.StatusServiceUnavailable,
}

// answer guards a route, and writes its result or its refusal as JSON.
func (s *handler) answer(route func(http.ResponseWriter, *http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		result, err := s.guarded(w, r, route)
		s.respond(w, result, err)
	})
}

func (s *handler) respond(w http.ResponseWriter, result any, err error) {
	h := w.Header()
	h.Set("Content-Type", "application/json")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-store")
	// Any page may read a refusal. A page that is not allowed gets nothing else.
	h.Set("Access-Control-Allow-Origin", "*")
	if err != nil {
		why := ending.Of(err, ending.Unavailable)
		s.node.Refused[min(why.Reason, ending.Reasons-1)].Add(1)
		w.WriteHeader(cmp.Or(statuses[why.Reason], http.StatusGone))
		result = why
	}
	_ = json.NewEncoder(w).Encode(result) // if the client has gone, its ticket expires
}

func (s *handler) guarded(w http.ResponseWriter, r *http.Request, route func(http.ResponseWriter, *http.Request) (any, error)) (any, error) {
	if r.Method == http.MethodOptions {
		return route(w, r)
	}
	if err := s.guard.enter(s.addrOf(r), s.node.trusts); err != nil {
		return nil, err
	}
	defer s.guard.leave()
	return route(w, r)
}

// checkOrigin refuses a page that may not join.
func (s *handler) checkOrigin(r *http.Request) error {
	if origin := r.Header.Get("Origin"); !s.allows(origin, r.Host) {
		return ending.New(ending.Denied, "pages from %.100q may not join this server; add that to its origins", origin)
	}
	return nil
}

// allows reports whether a page may join, at the host that it has asked for.
func (s *handler) allows(origin, host string) bool {
	if origin == "" || slices.Contains(s.Origins, origin) || slices.Contains(s.Origins, "*") {
		return true
	}
	u, err := url.Parse(origin)
	return err == nil && u.Host != "" && (strings.EqualFold(u.Host, host) || s.Addr.IP.IsLoopback() && join.Local(u.Hostname()))
}

func (s *handler) serveJoin(w http.ResponseWriter, r *http.Request) (any, error) {
	if media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); media != "application/json" {
		return nil, ending.New(ending.Invalid, "a join must be application/json")
	}
	a := Applicant{Addr: s.addrOf(r), Header: r.Header}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, join.MaxRequest)).Decode(&a.Request); err != nil {
		return nil, ending.New(ending.Invalid, "a join must be a JSON object of at most %d bytes: %v", join.MaxRequest, err)
	}
	// A resuming page was let in when it joined, perhaps by another node, whose origin it
	// has. Its session's secret is the proof.
	if err := s.checkOrigin(r); err != nil && (a.Session == "" || a.Join != nil) {
		return nil, err
	}
	return s.node.Join(r.Context(), a, s.via(r))
}

func (s *handler) via(r *http.Request) Via {
	return Via{Origin: r.Header.Get("Origin"), Addr: cmp.Or(s.PublicAddr, s.reached(r))}
}

// reached returns the host and port that the client used. Behind NAT or a mapped port,
// these differ from the machine's own.
func (s *handler) reached(r *http.Request) string {
	u := url.URL{Host: r.Host}
	host := u.Hostname()
	if host == "" || strings.EqualFold(host, "localhost") {
		// For WebTransport a browser tries only one of localhost's addresses, so give it an IP
		// address.
		host = "127.0.0.1"
		if s.Addr.IP.IsLoopback() {
			host = s.Addr.IP.String()
		}
	}
	return net.JoinHostPort(host, cmp.Or(u.Port(), strconv.Itoa(s.Addr.Port)))
}

func (s *handler) serveRooms(_ http.ResponseWriter, r *http.Request) (any, error) {
	if err := s.checkOrigin(r); err != nil {
		return nil, err
	}
	a := Applicant{Listing: true, Addr: s.addrOf(r), Header: r.Header}
	a.Token, a.Match = join.Token(r.Header), map[string]string{}
	for name, values := range r.URL.Query() {
		a.Match[name] = values[0]
	}
	rooms, err := s.node.list(r.Context(), a)
	return append([]join.Listing{}, rooms...), err
}

// addrOf returns a client's address. Behind trusted proxies, that is the last address in
// X-Forwarded-For that is not a proxy's.
func (s *handler) addrOf(r *http.Request) netip.Addr {
	from, _ := netip.ParseAddrPort(r.RemoteAddr) // net/http always gives a valid address
	addr := from.Addr().Unmap().WithZone("")
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		next, err := parseHop(strings.TrimSpace(hop))
		if err != nil || !s.node.proxies(addr) {
			break
		}
		addr = next.Unmap().WithZone("")
	}
	return addr
}

// parseHop reads an address that a proxy has forwarded. Some add the port.
func parseHop(hop string) (netip.Addr, error) {
	if withPort, err := netip.ParseAddrPort(hop); err == nil {
		return withPort.Addr(), nil
	}
	return netip.ParseAddr(hop)
}
