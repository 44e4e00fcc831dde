package dunlin

import "github.com/dunlin-net/dunlin/internal/wire/ending"

// A Disconnect is the error that says why a join was refused or a session has
// ended. It has a Reason to switch on, and a Message for a person. Find it with
// errors.As. Its Undelivered is set if the client may lack the room's last events or state.
type Disconnect = ending.Error

// ErrUndelivered is found by errors.Is when an ending may not have delivered what came
// before it: in a [Disconnect], and in the errors of a client's Close and a server's Serve.
var ErrUndelivered = ending.ErrUndelivered

// A Reason is the kind of a [Disconnect]. Later versions may add more.
type Reason = ending.Reason

// The reasons.
const (
	Closed      = ending.Closed      // the client left
	Kicked      = ending.Kicked      // the rules removed the player
	Stopped     = ending.Stopped     // the room was closed, or its server stopped without saving it
	Failed      = ending.Failed      // the room's rules panicked, or it could not start
	TimedOut    = ending.TimedOut    // the connection was lost, and not regained within the grace period
	Expired     = ending.Expired     // the server no longer has the session to resume
	Denied      = ending.Denied      // admission refused the join, or the page's origin is not allowed
	Full        = ending.Full        // the room or the server has no space
	Outdated    = ending.Outdated    // this build of the client cannot play on that server
	Invalid     = ending.Invalid     // a request or message was malformed
	Overloaded  = ending.Overloaded  // too many reliable events were waiting to be delivered, or too much state
	Unavailable = ending.Unavailable // the server cannot be reached, or cannot take the join just now
	Transferred = ending.Transferred // only as a LeaveReason: the player goes on in another room
)
