// Package join is the format of the HTTP exchange by which a client is admitted to a room,
// and gets its ticket. It knows nothing of who is admitted.
package join

import (
	"net/netip"
	"strings"
)

// Version is the protocol's version, which both ends must share.
const Version = 2

// DefaultRoom is the room of a join that names none.
const DefaultRoom = "default"

// HostQuery is the query of the WebSocket that a player who can host opens at a
// relay's URL, in place of posting to it.
const HostQuery = "host"

// Limits, in bytes.
const (
	MaxRequest = 16 << 10
	MaxTicket  = 4 << 20
)

// A Request is the JSON body that a client posts to the game's URL.
type Request struct {
	Version     int    `json:"version"`
	Game        string `json:"game"` // empty from a client that can play any, such as a load bot
	GameVersion int    `json:"gameVersion,omitempty"`
	Name        string `json:"name,omitempty"`
	Token       string `json:"token,omitempty"` // for the admission hook

	// A request names a room, or asks for any with space whose properties match.
	Room  string            `json:"room,omitempty"`
	Any   bool              `json:"any,omitempty"`
	Match map[string]string `json:"match,omitempty"`

	// Session resumes the session that an earlier ticket for Room began.
	Session string `json:"session,omitempty"`
	// Onward is the room that Room's goodbye named, if the player has been transferred.
	Onward string `json:"onward,omitempty"`

	// ReloadGrace is the milliseconds for which the player stays if this connection is closed
	// with no goodbye, as by a page that may be reloading.
	ReloadGrace uint32 `json:"reloadGrace,omitempty"`
	// Reloaded says that the client has nothing left of Session but its secret.
	Reloaded bool `json:"reloaded,omitempty"`
	// Leave, with Reloaded, ends that session in place of resuming it.
	Leave bool `json:"leave,omitempty"`
	// Join, with Reloaded, is the new page's own first join. It is admitted, and is answered
	// in place of the resume unless that gives the session's identity.
	Join *Request `json:"join,omitempty"`
	// FirstRoom, with Join, is the room of the session's first ticket.
	FirstRoom string `json:"firstRoom,omitempty"`
}

// A Ticket is the JSON body of the answer, and is good for one connection. A
// refusal has an error status, and an ending.Error for its body.
type Ticket struct {
	Schema  []byte `json:"schema"`
	Room    string `json:"room"`
	Session string `json:"session"` // a secret, to resume with
	// Run changes whenever the room is restored or moves. A client that resumes
	// in another run starts a new link.
	Run   string   `json:"run"`
	Grace int      `json:"grace"`          // milliseconds for which to try to resume
	URLs  []string `json:"urls,omitempty"` // of other servers to resume at
	// Stay changes whenever the player is transferred. The client then starts afresh in Room.
	Stay string `json:"stay,omitempty"`

	// The rest say how to connect. Addr is the host and port for UDP and WebTransport.
	Addr         string   `json:"addr"`
	UDP          []byte   `json:"udp"`          // a netcode connect token
	WebSocket    string   `json:"websocket"`    // a URL, which may be relative to the one posted to
	WebTransport string   `json:"webtransport"` // a URL
	Certificates [][]byte `json:"certificates"` // the SHA-256 of each that WebTransport may present
}

// A Listing is one room in the JSON array that a GET of "rooms", under the game's
// URL, answers with. Each parameter of the query is a property to match.
type Listing struct {
	Name       string            `json:"name"`
	Players    int               `json:"players"`
	Capacity   int               `json:"capacity"`
	Properties map[string]string `json:"properties"`
}

// Matches reports whether the room has all the properties.
func (l *Listing) Matches(properties map[string]string) bool {
	for name, value := range properties {
		if l.Properties[name] != value {
			return false
		}
	}
	return true
}

// Local reports whether traffic to a host stays on this machine. A ticket holds keys, so
// by default it may travel unencrypted only to such a host.
func Local(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}
