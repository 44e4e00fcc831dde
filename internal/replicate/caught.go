package replicate

// CaughtUp reports whether the receiver has each entity that was due by a frame.
func (s *Sender) CaughtUp(frame uint64) bool {
	for slot := range s.slots {
		if e := s.entry(slot); e.Source != nil && e.shown <= frame && e.fate == Present && !e.muted && e.acked[0] == 0 {
			return false
		}
	}
	return true
}
