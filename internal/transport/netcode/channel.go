package netcode

import "time"

const (
	// keepAliveInterval is how long a connection may send nothing.
	keepAliveInterval = 250 * time.Millisecond

	// disconnectCopies is how many disconnect packets end a connection.
	// Nothing acknowledges them.
	disconnectCopies = 5
)

// A channel is one end of the encrypted path that a token's keys make.
type channel struct {
	route
	sealer, opener *packetCipher
	seq            uint64              // of the next packet
	slot           [keepAliveSize]byte // what a keep-alive says
	sent, heard    time.Time
}

func newChannel(protocol uint64, sealKey, openKey key) (channel, error) {
	sealer, err := newPacketCipher(sealKey, protocol)
	if err != nil {
		return channel{}, err
	}
	opener, err := newPacketCipher(openKey, protocol)
	return channel{sealer: sealer, opener: opener}, err
}

func (c *channel) write(out *outbox, now time.Time, k kind, body []byte) {
	out.add(c.route, c.sealer.seal(out.data, k, c.seq, body))
	c.seq++
	c.sent = now
}

func (c *channel) writeKeepAlive(out *outbox, now time.Time) {
	c.write(out, now, kindKeepAlive, c.slot[:])
}

// keepAlive sends a keep-alive if nothing else has gone for a while.
func (c *channel) keepAlive(out *outbox, now time.Time) {
	if now.Sub(c.sent) >= keepAliveInterval {
		c.writeKeepAlive(out, now)
	}
}

func (c *channel) writeDisconnect(out *outbox, now time.Time) {
	for range disconnectCopies {
		c.write(out, now, kindDisconnect, nil)
	}
}
