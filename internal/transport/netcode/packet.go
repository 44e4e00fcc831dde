package netcode

import (
	"crypto/cipher"
	"encoding/binary"
	"math/bits"
	"slices"

	"golang.org/x/crypto/chacha20poly1305"

	"github.com/dunlin-net/dunlin/internal/transport"
)

// A kind is a packet's type.
type kind byte

const (
	kindRequest kind = iota // the only kind that is not encrypted
	kindDenied
	kindChallenge
	kindResponse
	kindKeepAlive
	kindPayload
	kindDisconnect
)

// The encrypted kinds that each end reads, as sets of bits.
const (
	sessionKinds = 1<<kindKeepAlive | 1<<kindPayload | 1<<kindDisconnect
	serverKinds  = sessionKinds | 1<<kindResponse
	clientKinds  = sessionKinds | 1<<kindDenied | 1<<kindChallenge
)

const (
	tagSize       = chacha20poly1305.Overhead
	challengeSize = 8 + 300 // a sequence number and a sealed challenge token
	keepAliveSize = 4 + 4   // the client's index and the most clients
)

func (k kind) in(set uint16) bool { return set>>k&1 != 0 }

// holds reports whether a packet of this kind may have a body of n bytes.
func (k kind) holds(n int) bool {
	switch k {
	case kindChallenge, kindResponse:
		return n == challengeSize
	case kindKeepAlive:
		return n == keepAliveSize
	case kindPayload:
		return 1 <= n && n <= transport.MaxPayload
	default:
		return n == 0
	}
}

type key [chacha20poly1305.KeySize]byte

// A nonce is four zeros and a sequence number.
type nonce [chacha20poly1305.NonceSize]byte

func (n *nonce) of(seq uint64) []byte {
	binary.LittleEndian.PutUint64(n[4:], seq)
	return n[:]
}

// A packetCipher seals or opens the packets that go one way. The nonce and the
// associated data are fields because locals would escape to the heap.
type packetCipher struct {
	aead       cipher.AEAD
	nonce      nonce
	associated [len(version) + 8 + 1]byte
	seen       replayWindow
}

func newPacketCipher(k key, protocol uint64) (*packetCipher, error) {
	aead, err := chacha20poly1305.New(k[:])
	if err != nil {
		return nil, err
	}
	c := &packetCipher{aead: aead}
	n := copy(c.associated[:], version)
	binary.LittleEndian.PutUint64(c.associated[n:], protocol)
	return c, nil
}

func (c *packetCipher) associatedWith(prefix byte) []byte {
	c.associated[len(c.associated)-1] = prefix
	return c.associated[:]
}

// seal appends a packet to b. The caller must never repeat seq.
func (c *packetCipher) seal(b []byte, k kind, seq uint64, body []byte) []byte {
	seqSize := max(1, (bits.Len64(seq)+7)/8)
	prefix := byte(seqSize<<4) | byte(k)
	b = append(b, prefix)
	for i := range seqSize {
		b = append(b, byte(seq>>(8*i)))
	}
	// Seal would grow b by just enough, and so copy it for every packet.
	b = slices.Grow(b, len(body)+tagSize)
	return c.aead.Seal(b, c.nonce.of(seq), body, c.associatedWith(prefix))
}

// open decrypts a packet in place, if it is well formed, of a wanted kind,
// authentic and no replay. The checks are in the standard's order.
func (c *packetCipher) open(packet []byte, wanted uint16) (k kind, body []byte, ok bool) {
	if len(packet) < 1+1+tagSize {
		return 0, nil, false
	}
	prefix := packet[0]
	k, seqSize := kind(prefix&0xf), int(prefix>>4)
	if !k.in(wanted) || seqSize < 1 || seqSize > 8 || len(packet) < 1+seqSize+tagSize {
		return 0, nil, false
	}
	var seq uint64
	for i, b := range packet[1 : 1+seqSize] {
		seq |= uint64(b) << (8 * i)
	}
	if k.in(sessionKinds) && c.seen.has(seq) {
		return 0, nil, false
	}
	sealed := packet[1+seqSize:]
	body, err := c.aead.Open(sealed[:0], c.nonce.of(seq), sealed, c.associatedWith(prefix))
	if err != nil {
		return 0, nil, false
	}
	if k.in(sessionKinds) {
		c.seen.add(seq)
	}
	if !k.holds(len(body)) {
		return 0, nil, false
	}
	return k, body, true
}
