package record

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/dunlin-net/dunlin/internal/wire/schema"
	"github.com/dunlin-net/dunlin/test/sim/stage"
)

// secondFixture has profiles, maps, shared prediction, questions, a team's event, a timer's
// and a transfer. Never make it anew: add another.
func secondFixture() []byte { return stage.Got(os.ReadFile("testdata/version2.dunlin")) }

// round drops the last digits of an export's numbers, in which processors differ.
func round(text string) string {
	return regexp.MustCompile(`(\.\d{9})\d+`).ReplaceAllString(text, "$1")
}

func TestARecordingOfVersionTwoOpensWhole(t *testing.T) {
	t.Parallel()
	f := stage.Got(open(secondFixture()))
	want := strings.ReplaceAll(string(stage.Got(os.ReadFile("testdata/version2.jsonl"))), "\r\n", "\n") // as git may check it out
	stage.Equal(t, "its export", round(stage.Got(lines(f))), round(want))

	c := show(t, f)
	c.room.Cue()
	c.Settle()
	end := pictureOf(c.Room.World, schema.Owner)
	if f.Cut || c.Status().Tick != 2*f.Last || len(end) != 4 {
		t.Errorf("its replay ends at %+v, with %v", c.Status(), end)
	}
}
