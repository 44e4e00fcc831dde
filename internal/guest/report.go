package guest

import (
	"slices"
	"time"

	"github.com/dunlin-net/dunlin/internal/message"
	"github.com/dunlin-net/dunlin/internal/schema"
)

// A report is the corrections that the server has yet to be told of.
type report struct {
	fields []divergence // each once, the one that has waited longest first
	due    time.Duration
}

type divergence struct {
	field *schema.Field
	count int
}

func (r *report) add(field *schema.Field) {
	i := slices.IndexFunc(r.fields, func(d divergence) bool { return d.field == field })
	if i < 0 {
		i, r.fields = len(r.fields), append(r.fields, divergence{field: field})
	}
	r.fields[i].count = min(r.fields[i].count+1, message.MaxCorrections)
}

// reportCorrections tells the server of one field's, if a report is due.
func (g *Guest) reportCorrections() {
	r := &g.run.report
	if len(r.fields) == 0 || g.Port.Now() < r.due {
		return
	}
	next := r.fields[0]
	r.fields, r.due = slices.Delete(r.fields, 0, 1), g.Port.Now()+message.ReportEvery
	_ = g.tell(message.ReportCorrections(g.World.Schema, next.field, next.count)) // it has ended the session
}
