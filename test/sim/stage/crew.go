package stage

import (
	"time"

	"github.com/dunlin-net/dunlin/internal/online/crew"
	"github.com/dunlin-net/dunlin/server"
)

// ShareAmong has some goroutines share a room's sends, as a server's do a large room's.
func ShareAmong(room *server.Room, workers int) { HostOf(room).Crew = eager{workers: workers} }

type eager struct {
	crew.Crew
	workers int
}

func (e eager) Workers(time.Duration) int { return e.workers }
