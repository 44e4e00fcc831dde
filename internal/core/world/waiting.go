package world

// Waiting returns the timers that can fire, in no order. The slice is good until one starts or ends.
func (s *Timers) Waiting() []*Timer { return s.queue }

// Unanswered calls f for each question that the server has asked and has no answer to, and for
// each that its rules have yet to reply to.
func (w *World) Unanswered(f func(name string, from, to PlayerID)) {
	for of, open := range w.Questions.open {
		for i := 0; of != Server && i < len(open); i++ { // the server's own are held too
			f(open[i].table.Name, Server, of)
		}
	}
	for asker, held := range w.Answers.held {
		for _, q := range held {
			f(q.Type.Name, asker, Server)
		}
	}
}
