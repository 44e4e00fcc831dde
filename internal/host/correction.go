package host

import "github.com/dunlin-net/dunlin/internal/message"

// reportBurst is how many reports of corrections may come at once, as after an outage.
const reportBurst = 40

// corrected takes in a client's report. Those that come faster than a client sends
// them are passed by.
func (s *Session) corrected(m message.Message) error {
	h := s.host
	due := max(s.reportDue, h.now) + message.ReportEvery*9/10 // its clock may run fast
	if due-h.now > reportBurst*message.ReportEvery {
		return nil
	}
	s.reportDue = due
	field, count, err := m.Corrections(h.World.Schema)
	if err != nil {
		return err
	}
	for _, hook := range h.CorrectionHooks {
		hook(s.player, field, count)
	}
	return nil
}
