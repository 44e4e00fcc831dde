package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/internal/core/host"
	"github.com/dunlin-net/dunlin/internal/core/world"
	"github.com/dunlin-net/dunlin/internal/online/lobby"
	"github.com/dunlin-net/dunlin/internal/online/node"
	"github.com/dunlin-net/dunlin/internal/online/relay"
)

// Config says what to serve, and how. Only Game is required.
type Config struct {
	Game *dunlin.Game

	// Rules sets up each room, new or restored, on that room's goroutine.
	Rules func(*Room)

	// TickRate is from 5 to 240 a second, and 60 by default. SendRate is from 5
	// to 120 and must divide it; by default it is the lowest from 30 that does.
	TickRate, SendRate int

	// Budget is the most bytes a second that a client is sent: from 2,000 to
	// 1,000,000, and 128,000 by default. Congestion lowers it.
	Budget int

	// Addr is the address to listen on, for both TCP and UDP. The default is
	// localhost:7777, and port 0 picks a free one.
	Addr string

	// PublicAddr is the host and port to which clients send UDP. By default they
	// are those of the URL that the client dialled, which suits NAT and mapped
	// ports. If that URL has no port, it is the port of Addr.
	PublicAddr string

	// TLS serves HTTPS. A ticket holds keys, so an Addr that other machines can
	// reach needs it, unless Insecure is set: on a trusted network, or behind a
	// proxy that adds TLS.
	TLS      *tls.Config
	Insecure bool

	// Proxies are the networks whose X-Forwarded-For header is believed.
	Proxies []netip.Prefix

	// StopDelay is how long a server that is told to stop goes on as usual while
	// /readyz fails, so that a load balancer stops sending it joins: up to 10 minutes.
	// The default is 5 seconds if Proxies has other machines, and otherwise none. If it
	// is negative there is none.
	StopDelay time.Duration

	// Page serves each request that is not for one of the server's own routes, such
	// as the game's files or a login. A request's body is cut off at 1 MiB.
	Page http.Handler

	// Origins are the other sites whose pages may join, such as
	// "https://example.com", or "*" for all. The server's own page always may,
	// and on a loopback Addr so may any page of this machine.
	Origins []string

	// Admit decides who may join, and as whom. It runs off the tick, for several
	// joins at once, and has 5 seconds. The client is told its error. A server
	// that other machines can reach needs one, if only AdmitAnyone.
	Admit func(context.Context, Request) (Identity, error)

	// MinVersion refuses clients whose game has a lower dunlin.Version.
	MinVersion int

	// Grace is how long a player whose connection is lost has to resume: up to 10
	// minutes, and 30 seconds by default. If it is negative they leave at once.
	Grace time.Duration

	// EmptyTimeout is how long a room runs on after its last client has left, so that
	// the next finds it as it was: up to a year, and not at all by default. Time in
	// which no server runs the room does not count. When such a room closes, its last
	// checkpoint is set aside.
	//
	// Unless it is lasting, a room that was saved while empty keeps its timeout under a
	// server that sets none; to end such rooms, set a short one. One that was saved with
	// players keeps it too, until one of them resumes.
	EmptyTimeout time.Duration

	// LastingQuota is how many lasting rooms one account may make, or one address if it has
	// no account: 32 by default, and any number if it is negative. It does not apply to
	// clients on this machine, or to the server's own code. See Room.SetLasting.
	LastingQuota int

	// MaxRooms is 4,096 by default, and MaxClients 16,384. Each is at most 65,536.
	MaxRooms, MaxClients int

	// Checkpoints is a folder in which to save rooms, so that they outlive the
	// process. In a Cluster they outlive the machine, and need no folder.
	Checkpoints string
	Cluster     *Cluster

	// CheckpointEvery is from 100 ms to an hour, and 2 seconds by default.
	CheckpointEvery time.Duration

	// Relay has the server run no rooms. Players run them, with Host, and it stands
	// between them and their guests. It needs only the name of Game, and no Rules.
	// MaxRooms is then 256 by default, since each may take 3 MB.
	Relay bool

	// Logger hears of warnings and panics. The default is slog.Default().
	Logger *slog.Logger
}

// A Cluster is where a server's rooms run, if not only in itself. Package cluster
// makes one.
type Cluster world.Handle[node.Directory]

// check returns the settings in full, if they can work.
func (c *Config) check() (n node.Config, err error) {
	if c.Game == nil {
		return n, errors.New("Config.Game is nil; set it to the result of dunlin.NewGame")
	}
	n = node.Config{
		PublicAddr: c.PublicAddr, TLS: c.TLS, Proxies: c.Proxies, Page: c.Page, MinVersion: c.MinVersion,
		Admit: admitter(c.Admit), Directory: node.Alone(c.Checkpoints),
		StopDelay: c.stopDelay(), GivenAddr: c.Addr, Private: c.Admit == nil && c.TLS == nil && !c.Insecure,
		Lobby: lobby.Config{
			Host:     host.Config{Game: world.Unwrap(c.Game), Budget: c.Budget, Grace: c.Grace},
			Rules:    c.setUp,
			Log:      cmp.Or(c.Logger, slog.Default()),
			MaxRooms: cmp.Or(c.MaxRooms, 4096), MaxClients: cmp.Or(c.MaxClients, 16384),
			LastingQuota: cmp.Or(c.LastingQuota, 32),
			EmptyTimeout: c.EmptyTimeout, SaveEvery: cmp.Or(c.CheckpointEvery, 2*time.Second),
		},
	}
	if c.Cluster != nil {
		n.Directory = *world.Unwrap(c.Cluster)
	}
	if c.Relay {
		n.Directory, n.Lobby.MaxRooms = relay.New(), cmp.Or(c.MaxRooms, 256)
	}
	n.Lobby.Host.Schema, err = n.Lobby.Host.Game.Schema(c.TickRate, c.SendRate)
	if err != nil {
		return n, err
	}
	n.Addr, err = net.ResolveTCPAddr("tcp", cmp.Or(c.Addr, "localhost:7777"))
	if err != nil {
		return n, err
	}
	n.Origins, err = origins(c.Origins)
	return n, cmp.Or(err, host.CheckBudget(c.Budget), c.checkLimits(&n.Lobby), c.checkExposure(!n.Addr.IP.IsLoopback()))
}

func (c *Config) stopDelay() time.Duration {
	if c.StopDelay == 0 && slices.ContainsFunc(c.Proxies, func(p netip.Prefix) bool { return !p.Addr().IsLoopback() }) {
		return 5 * time.Second
	}
	return max(c.StopDelay, 0)
}

func (c *Config) setUp(h *host.Host) {
	if c.Rules != nil {
		c.Rules(&Room{world.Wrap[dunlin.World](h.World)})
	}
}

func (c *Config) checkLimits(l *lobby.Config) error {
	switch {
	case min(l.MaxRooms, l.MaxClients) < 1 || max(l.MaxRooms, l.MaxClients) > node.MaxConnections:
		return fmt.Errorf("Config.MaxRooms or Config.MaxClients is out of range; use from 1 to %d", node.MaxConnections)
	case c.Grace > host.MaxGrace:
		return fmt.Errorf("Config.Grace is %v; use at most %v", c.Grace, host.MaxGrace)
	case c.StopDelay > 10*time.Minute:
		return fmt.Errorf("Config.StopDelay is %v; use at most 10m", c.StopDelay)
	case c.EmptyTimeout < 0 || c.EmptyTimeout > lobby.MaxEmptyTimeout:
		return fmt.Errorf("Config.EmptyTimeout is %v; use from 0s to %v", c.EmptyTimeout, lobby.MaxEmptyTimeout)
	case l.SaveEvery < 100*time.Millisecond || l.SaveEvery > time.Hour:
		return fmt.Errorf("Config.CheckpointEvery is %v; use from 100ms to 1h", l.SaveEvery)
	case c.Cluster != nil && c.Checkpoints != "":
		return errors.New("a cluster keeps its own checkpoints; leave out Config.Checkpoints")
	case c.Relay && (c.Cluster != nil || c.Checkpoints != "" || c.Rules != nil || c.EmptyTimeout != 0):
		return errors.New("a relay runs no rooms; leave out Config.Rules, Config.EmptyTimeout, Config.Checkpoints and Config.Cluster")
	case c.MinVersion < 0:
		return fmt.Errorf("Config.MinVersion is %d; versions count from 0", c.MinVersion)
	}
	return nil
}

func (c *Config) checkExposure(public bool) error {
	name, port, _ := net.SplitHostPort(c.PublicAddr)
	number, _ := strconv.ParseUint(port, 10, 16)
	switch t := c.TLS; {
	case c.PublicAddr != "" && (name == "" || number == 0 || strconv.FormatUint(number, 10) != port):
		return fmt.Errorf("Config.PublicAddr is %q; give a host and a port, such as play.example.com:7777", c.PublicAddr)
	case public && t == nil && !c.Insecure:
		return fmt.Errorf("other machines can reach %s, and a ticket holds keys; set Config.TLS, or Config.Insecure on a trusted network", c.Addr)
	case (public || len(c.Proxies) > 0) && c.Admit == nil:
		return errors.New("other machines can reach this server, so say who may join; set Config.Admit, if only to server.AdmitAnyone")
	case t != nil && len(t.Certificates) == 0 && t.GetCertificate == nil && t.GetConfigForClient == nil:
		return errors.New("Config.TLS has no certificate; set its Certificates or GetCertificate")
	}
	return nil
}

// origins returns each as a browser writes it.
func origins(given []string) (all []string, err error) {
	for _, origin := range given {
		u, err := url.Parse(strings.ToLower(strings.TrimSuffix(origin, "/")))
		switch {
		case origin == "*":
			all = append(all, origin)
		case err != nil || u.Scheme == "" || u.Host == "" || u.Path != "" || strings.Contains(origin, "*"):
			return nil, fmt.Errorf(`Config.Origins has %q; give a scheme and a host, such as https://example.com, or "*"`, origin)
		default:
			defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
			all = append(all, u.Scheme+"://"+strings.TrimSuffix(u.Host, defaultPort))
		}
	}
	return all, nil
}
