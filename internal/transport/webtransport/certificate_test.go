package webtransport

import (
	"bytes"
	"crypto/x509"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestTicketNamesACertificateThatABrowserTakesForAWholeTerm(t *testing.T) {
	var c certificates
	random, now := rand.New(rand.NewPCG(1, 2)), time.Unix(1_800_000_000, 0)
	for range 200 {
		// The machine may sleep, and its clock may be put back.
		now = now.Add(time.Duration(random.Int64N(int64(5*term))) - 2*term)
		_, ticket, _ := c.at(now)
		now = now.Add(time.Duration(random.Int64N(int64(term))))
		presented, _, err := c.at(now)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(ticket, func(h []byte) bool { return bytes.Equal(h, hash(presented)) }) {
			t.Fatalf("at %v, the ticket does not name the certificate", now)
		}
		leaf, err := x509.ParseCertificate(presented.Certificate[0])
		if err != nil {
			t.Fatal(err)
		}
		if now.Before(leaf.NotBefore) || now.After(leaf.NotAfter) || leaf.NotAfter.Sub(leaf.NotBefore) >= 14*24*time.Hour {
			t.Fatalf("at %v, it is valid from %v to %v", now, leaf.NotBefore, leaf.NotAfter)
		}
	}
}
