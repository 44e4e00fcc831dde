package schemafile

import (
	"strings"
	"testing"
	"time"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
)

// The file stands for those saved with a release, so it must never be rewritten.
func TestProfilesMapsAndQuestionsKeepTheirMeaningInFormatTwo(t *testing.T) {
	type (
		Purse struct {
			_     struct{}       `net:"was=Wallet"`
			Coins map[string]int `net:"max=8,keymax=12,itemmin=0,itemmax=99,to=controller"`
		}
		Cart struct {
			Pos    geom.Vec3 `net:"step=0.01"`
			Aim    geom.Quat
			Facing geom.Quat `net:"rotation"`
			Speed  float64   `net:"to=predictor"`
		}
		Reins   struct{ Pull bool }
		Buy     struct{ Item uint16 }
		Receipt struct{ Left int32 }
		Vote    struct{}
		Ballot  struct{ Yes bool }
	)
	game := dunlin.NewGame("market", dunlin.Version(3), dunlin.Profile[Purse](), dunlin.Pawn(func(*Cart, dunlin.Step, Reins) {}, dunlin.PredictNear(6)),
		dunlin.Question[Buy, Receipt](dunlin.Timeout(2500*time.Millisecond)), dunlin.Question[Vote, Ballot](dunlin.FromServer()))
	file := fixture(t, "format2-features.toml")
	wantGame(t, file, game)
	// A schema holds neither the version nor former names, and a file that is written does.
	for _, want := range []string{"version = 3\n", `was = "Wallet"`} {
		if again := write(t, read(t, file)); !strings.Contains(again, want) {
			t.Errorf("it has lost %q:\n%s", want, again)
		}
	}
}
