package guest

// Part does the first half of Close, for a driver that cannot block. It then
// exchanges packets until Parted, and calls Close.
func (g *Guest) Part() { g.bequeath() }

// Parted reports whether the server has all that was sent reliably.
func (g *Guest) Parted() bool { return g.stream.Backlog() == 0 }
