package schemafile

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/dunlin-net/dunlin"
	"github.com/dunlin-net/dunlin/geom"
	"github.com/dunlin-net/dunlin/internal/core/game"
)

func asUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestAFileAsPeopleSaveItMeansTheSame(t *testing.T) {
	file := fixture(t, "coop.toml")
	with := func(pairs ...string) string {
		for i := 0; i < len(pairs); i += 2 {
			if !strings.Contains(file, pairs[i]) {
				t.Fatalf("the file has no %q", pairs[i])
			}
		}
		return strings.NewReplacer(pairs...).Replace(file)
	}
	for name, variant := range map[string]string{
		"as it is":         file,
		"byte order mark":  "\uFEFF" + file,
		"CRLF":             with("\n", "\r\n"),
		"CR":               with("\n", "\r"),
		"no last newline":  strings.TrimSpace(file),
		"UTF-16LE":         asUTF16("\uFEFF"+with("\n", "\r\n"), binary.LittleEndian),
		"UTF-16BE":         asUTF16("\uFEFF"+file, binary.BigEndian),
		"case of keys":     with("format", "FORMAT", "[entity.Hero]", "[Entity.Hero]", "fields", "Fields", "client_spawn", "ClientSpawn", "from_clients", "from-clients"),
		"case of keywords": with("player_adopts", "PlayerAdopts", "vec3 step", "Vec3 STEP", "to=owner", "To=Owner", "[]Item", "[]ITEM", `"Controls"`, `"controls"`),
		"stray spaces":     with(`= "`, `=  " `, "\"\n", " \"\t\n  ", "[]Item ", "[ ] Item\t", "max=", "max = ", "Label", `" Label "`),
		"quoted values":    with("= 1\n", "= '1'\n", "= 20", `= "020"`, "2.5", `" 2.5"`, "true", `"TRUE"`),
		"other numbers":    with("= 20", "= 0x14", "= 1\n", "= 1.0\n", "2.5", "25e-1"),
		"comma after type": with("string max", "string, max"),
		"inline tables":    with("[event.Chat.fields]\nText = \"string max=200\"", `fields = { Text = "string max=200" }`),
		"dotted keys":      with("[event.Chat.fields]\n", "fields."),
		"a local field":    with("Holds =", "Cache = '[]string -'\nHolds ="),
		"defaults":         with("input =", "every = 1\npersistent = false\ntransferable = false\ninput ="),
	} {
		t.Run(name, func(t *testing.T) { wantGame(t, variant, coop) })
	}
}

const head = "format = 1\ngame = 'g'\n"

func TestATableAmongFieldsIsAStruct(t *testing.T) {
	type Box struct{ Size struct{ W, H uint8 } }
	wantGame(t, head+"[entity.Box.fields]\nSize = { W = 'uint8', H = 'byte' }", dunlin.NewGame("g", dunlin.Entity[Box]()))
}

// numbered returns n copies of a format, with each <i> and <i+1> filled in.
func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.NewReplacer("<i>", fmt.Sprint(i), "<i+1>", fmt.Sprint(i+1)).Replace(format))
	}
	return b.String()
}

func TestAMistakeIsReportedWithItsLineAndCause(t *testing.T) {
	const (
		entity = head + "[entity.A]\n"        // line 4 is next
		fields = head + "[entity.A.fields]\n" // likewise
	)
	for _, c := range []struct{ file, want string }{
		{"", "1: the file does not give its format"},
		{"format = 1", "1: the file does not name its game"},
		{"\nformat = 3\n[[new]]", "2: the file has format 3, and this version of Dunlin reads up to 2"},
		{"format = 'one'", `1: format must be 2, not "one"`},
		{"format = 1\ngame = ''", "2: the name of a game must not be empty"},
		{"format = 1\ngame = 7", "2: game must be text in quotes"},
		{head + "version = -1", "3: version must be"},
		{"format = 1\ngaem = 'g'", `2: unknown key "gaem"; did you mean "game"?`},
		{head + "GAME = 'h'", `3: "game" is already on line 2`},
		{head + "# caf\xe9", "3: the text is neither UTF-8 nor UTF-16"},
		{asUTF16(head, binary.LittleEndian), "1: the text is neither UTF-8 nor UTF-16 with a byte order mark"},
		{head + "[entitiy.A]", `3: unknown key "entitiy"; did you mean "entity"?`},
		{"format =\u00a01\n\n", `1: "format =\u00a01" is not valid TOML: '\u00a0' cannot stand there`},
		{"format = 1\ngame = “g”\n\n", `2: "game = “g”" is not valid TOML: '“' cannot stand there`},
		{"format = 1\ngame = 'g\n\n", `2: "game = 'g" is not valid TOML`},
		{"format = 1\ngame =\n\n", `2: "game =" is not valid TOML`},
		{"format = 1\ngame\n\n", `2: "game" is not valid TOML`},
		{head + "[[entity]]", "3: the file has no lists"},
		{head + "[entity]\nA = 1", `4: "A" must be a table`},
		{head + "[entity.A", `3: "[entity.A" is not valid TOML`},
		{head + "[entity.'dunlin.Player']", "3: dunlin.Player and dunlin.Player would be one type"},
		{head + `[entity."A\u001b"]`, `3: "A\x1b" cannot name a type`},
		{entity + "[entity.A]", `4: "A" is already on line 3`},
		{entity + "perssitent = true", `4: unknown key "perssitent"; did you mean "persistent"?`},
		{entity + "persistent = True", "4: \"persistent = True\" is not valid TOML"},
		{entity + "persistent = 1", `4: persistent must be true or false, not "1"`},
		{entity + "every = 17", `4: every must be a whole number from 1 to 16, not "17"`},
		{entity + "every = [2]", "4: every must be a whole number from 1 to 16, not a list"},
		{entity + "client_spawn = '1,000'", "4: client_spawn must be a whole number"},
		{entity + "priority = nan", "4: priority must be a number from 0.001 to 1000"},
		{entity + "transferable = 'player_adopt'", `4: transferable takes a policy, and "player_adopt" is none; did you mean "player_adopts"?`},
		{entity + "client_spawn = 1\ndetach_on_disable = true", "3: A: only the server can detach, so a type that clients own cannot be detach_on_disable"},
		{entity + "Pos = 'vec3'", `4: unknown key "Pos"; a field goes under [entity.A.fields]`},
		{entity + "input = 'Kyes'\n[struct.Keys]", `4: the input must be a struct of this file, and "Kyes" is none; did you mean "Keys"?`},
		{entity + "input_name = 'Keys'", "4: input_name means nothing without input"},
		{entity + "input = 'Keys'\n[struct.Keys]\nFire = 'trigger'", "6: Keys.Fire: an input cannot hold a trigger"},
		{entity + "input = 'Keys'\n[struct.Keys]\nSay = 'bytes max=9999'", "4: Keys can take"},
		{fields + "every = 2", "4: every is an option, not a field"},
		{fields + "pos = 'vec3'", "4: pos: a field's name must start with a capital letter"},
		{fields + "'<b>' = 'int'", `4: "<b>" cannot name a field`},
		{fields + "X = 'map[vec2]int max=2'", `4: X: "vec2" cannot be a map's key`},
		{fields + "X = 'map[int]int'", "4: A.X: a map needs a length limit; add max=N"},
		{fields + "X = 'map[int]int max=2,keymax=3'", "4: A.X: keymax means nothing for this map"},
		{fields + "X = 'map[string]int max=2,keymax=2000000'", "4: A.X[key]: max=2000000 is above the limit"},
		{fields + "X = 3", "4: X must be a type and then any tags"},
		{fields + "X = 'int[3]'", "4: X must be a type and then any tags"},
		{fields + "X = 'strnig'", `4: X: unknown type "strnig"; did you mean "string"?`},
		{fields + "X = 'float'", `4: X: unknown type "float"; did you mean "float64" or "float32"?`},
		{fields + "X = 'Inventory'", `4: X: unknown type "Inventory"; declare it`},
		{fields + "X = 'int'\nY = 'vec3 stpe=1'", `5: A.Y: unknown tag "stpe"; did you mean "step"?`},
		{fields + "X = 'string'", "4: A.X: a string needs a length limit; add max=N"},
		{fields + "X = 'transform step=1e-9'", "4: A.X.Rot: a rotation's step must be"},
		{fields + "X = '[]S max=2'\n[struct.S]\nN = 'int8 min=200'", "6: A.X[].N: no value of this type"},
		{fields + "X = 'vec3 position'\nY = 'vec3 position'", "3: A has 2 fields tagged position"},
		{head + "[event.E.fields]\nX = 'int to=owner'", "4: E.X: an event goes whole"},
		{head + "[event.E.fields]\nX = 'trigger'", "4: E.X: an event cannot hold a trigger"},
		{head + "[struct.S]\nNext = '*S'", "4: Next: S holds itself"},

		// Limits.
		{head + "#" + strings.Repeat("x", maxSize), "3: the file goes on past the limit"},
		{head + "x = " + strings.Repeat("[", maxSize/2), `3: "x = [[[`},
		{head + "[entity.A.fields" + strings.Repeat(".X", 100) + "]", "3: tables nest too deep"},
		{fields + "X = '" + strings.Repeat("*", 100) + "int'", "4: X: types nest more than 16 deep"},
		{head + numbered(100, "[struct.S<i>]\nX = 'S<i+1>'\n"), "36: X: types nest more than 16 deep"},
		{fields + "X = 'int " + strings.Repeat(",", maxTag+1) + "'", "4: X: a tag may take at most"},
		{fields + "X = '[65536][65536][65536][65536]int'", "4: X: a type can hold at most"},
		{fields + "X = '[99999999999999999999]int'", "4: X: a type can hold at most"},
		{head + "[event.E.fields]\nX = '[65536]bool'\nY = 'bool'", "3: E: it can hold more than 65536 values"},
		{head + "[struct.S0]\n" + numbered(15, "[struct.S<i+1>]\nX = 'S<i>'\nY = 'S<i>'\n"), "33: Y: a type may have at most 1024 fields"},
		{head + "[struct.S]\n" + numbered(1000, "X<i> = 'int'\n") + numbered(100, "[struct.T<i>]\nX = 'S'\n"), "1133: a file may have at most 65536 fields"},
		{head + numbered(game.MaxTypes+1, "[event.E<i>]\n"), "1027: E1024: a game may have at most 1024 types"},
	} {
		game, err := Read("game.toml", strings.NewReader(c.file))
		if game != nil || err == nil || !strings.HasPrefix(err.Error(), "game.toml:"+c.want) {
			t.Errorf("%.120q\n got %v\nwant game.toml:%s", c.file, err, c.want)
		}
	}
}

func TestWhatWouldDoNothingIsRefusedFromFormatTwo(t *testing.T) {
	const strict = "format = 2\ngame = 'g'\n"
	for body, want := range map[string]string{
		"[entity.A.fields]\nX = 'bool latch'":                            "4: A.X: latch does nothing here",
		"[entity.A.fields]\nX = '[]float32 max=2,snap'":                  "4: A.X: snap does nothing here",
		"[event.E.fields]\nX = 'vec3 position'":                          "4: E.X: position does nothing here",
		"[question.Q.answer]\nX = 'bool latch'":                          "4: Q.X: latch does nothing here",
		"[entity.A]\ninput = 'Keys'\n[struct.Keys]\nX = 'float32 angle'": "6: Keys.X: angle does nothing here",
		"[entity.A]\nunpredicted = true":                                 "3: A: only a pawn is predicted, so unpredicted does nothing here; remove it, or give the type an input",
		"[entity.A]\npredict_near = 5":                                   "3: A: predict_near needs a position",
		"[entity.A.fields]\nFrom = 'vec3'\nTo = 'vec3'":                  "3: A.From or A.To could be the entity's position; add position to",
	} {
		read(t, head+body)
		if _, err := Read("game.toml", strings.NewReader(strict+body)); err == nil || !strings.HasPrefix(err.Error(), "game.toml:"+want) {
			t.Errorf("%q\n got %v\nwant game.toml:%s", body, err, want)
		}
	}
	read(t, strict+"[entity.A]\ninput = 'Keys'\n[event.E.fields]\nX = 'Keys'\n[struct.Keys]\nFire = 'bool latch'") // it works in one use
}

// The file stands for those saved with a release, so it must never be rewritten.
func TestAFileOfFormatTwoKeepsItsMeaning(t *testing.T) {
	type (
		Keys struct {
			Fire bool `net:"latch"`
		}
		Ship struct {
			From geom.Vec3
			To   geom.Vec3      `net:"position,min=0,max=9"`
			Hold map[string]int `net:"max=4,was=Cargo"`
		}
	)
	wantGame(t, fixture(t, "format2.toml"), dunlin.NewGame("ships", dunlin.Pawn(func(*Ship, dunlin.Step, Keys) {}, dunlin.PredictNear(5))))
}

// FuzzRead holds that any file gets a line and a cause, in plain text, or is a
// game that clients accept and that reads back the same.
func FuzzRead(f *testing.F) {
	f.Add(fixture(f, "coop.toml"))
	f.Add(fixture(f, "format1.toml"))
	f.Add(fixture(f, "format2.toml"))
	f.Add(fixture(f, "format2-features.toml"))
	f.Add(asUTF16("\uFEFF"+head, binary.LittleEndian))
	f.Add(head + "entity.A = { fields = { X = { Y = '[2]*int' } } }")
	located := regexp.MustCompile(`^f:[1-9]\d*: .`)
	f.Fuzz(func(t *testing.T, file string) {
		g, err := Read("f", strings.NewReader(file))
		if err != nil {
			if !located.MatchString(err.Error()) || !printable(err.Error()) {
				t.Fatalf("the error is %q", err)
			}
			return
		}
		if _, err := game.ParseSchema(schemaBytes(t, g)); err != nil {
			t.Fatal(err)
		}
		wantGame(t, write(t, g), g)
	})
}

func TestTheManualsFileIsAGame(t *testing.T) {
	_, rest, _ := strings.Cut(fixture(t, "../../docs/stock-server.md"), "```toml\n")
	file, _, _ := strings.Cut(rest, "```")
	if g := inner(read(t, file)); len(g.Entities) != 2 || len(g.Events) != 1 {
		t.Errorf("it has %d types of entity and %d of event; want players, Crate and Chat", len(g.Entities), len(g.Events))
	}
}
