package pump

import (
	"slices"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin/internal/transport"
)

func TestStalledQueueKeepsOnlyTheNewest(t *testing.T) {
	for gap, kept := range map[time.Duration]int{0: maxQueued, maxAge / 4: 5, time.Minute: 1} {
		var q queue
		var sent, got []byte
		for i := range 200 {
			sent = append(sent, byte(i))
			q.push(sent[i:], time.Time{}.Add(time.Duration(i)*gap))
		}
		q.close()
		for buf := new([transport.MaxPayload]byte); q.pop(buf) > 0; {
			got = append(got, buf[0])
		}
		if !slices.Equal(got, sent[len(sent)-kept:]) {
			t.Errorf("of payloads %v apart, it kept %v; want the last %d", gap, got, kept)
		}
	}
}
