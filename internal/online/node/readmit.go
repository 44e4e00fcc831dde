package node

import (
	"context"
	"time"

	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/online/lobby"
	"github.com/dunlin-net/dunlin/internal/wire/ending"
)

// A room may need a second to be sure that the last page has gone. If the client did that
// waiting, each try would be admitted, and a token may work only once.
const takeOverTries, takeOverPause = 6, 250 * time.Millisecond

// readmit answers a reloaded page that may be another person's by now: it has a new token, or
// admission goes by a cookie. It resumes the earlier session only if it is admitted as the
// same identity. Otherwise that player leaves, and this is a first join.
func (n *Node) readmit(ctx context.Context, a Applicant, earlier lobby.Join, via Via) (t join.Ticket, err error) {
	fresh, secret, refusal := n.Admitted(ctx, Applicant{Request: *a.Join, Addr: a.Addr, Header: a.Header})
	if mayPass(refusal) {
		return t, refusal
	}
	sentElsewhere := fresh.Unlisted && fresh.Room != a.FirstRoom && fresh.Room != a.Room // admission named the room
	earlier.Leave, earlier.Readmitted = earlier.Leave || refusal != nil || sentElsewhere, true
	earlier.Pass.Account, earlier.Pass.Name, earlier.Pass.Claims = fresh.Pass.Account, fresh.Pass.Name, fresh.Pass.Claims

	t, err = n.follow(ctx, earlier, "", via)
	for try := 1; mayPass(err) && try < takeOverTries && ctx.Err() == nil; try++ {
		time.Sleep(takeOverPause)
		t, err = n.follow(ctx, earlier, "", via)
	}
	switch {
	case err == nil:
		t.Session = a.Session
	case refusal != nil:
		err = refusal
	case !mayPass(err):
		t, err = n.enter(ctx, fresh, via)
		t.Session = secret
	}
	return t, err
}

// mayPass reports whether a later try could be answered otherwise.
func mayPass(err error) bool {
	return err != nil && ending.Of(err, ending.Unavailable).Reason == ending.Unavailable
}
