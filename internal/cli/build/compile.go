package build

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

const module = "github.com/dunlin-net/dunlin"

// program is the main package of a game's core. It is never written beside the
// game: an overlay makes it seem to be in mainFolder, from where it may import the
// game's package even if that is internal.
const (
	mainFolder = "dunlinbuild"
	program    = `package main

import (
	game %q

	"` + module + `/wasm"
)

func init() { wasm.Export(game.Game) }

func main() {}
`
)

var (
	forWasm = []string{"GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0"}
	forHere = []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}
	reactor = []string{"-buildmode=c-shared", "-trimpath"}
)

// Flags for the compiler, which each make the download smaller.
const (
	inlined    = ""
	notInlined = "-l" // inlining adds a tenth
	unchecked  = notInlined + " -B -d=disablenil"
)

// lean has the flags for each pattern of packages. The last that matches counts, and a
// game's own packages keep the defaults. The go command ignores a pattern that matches
// nothing, so a test holds that each does.
var lean = []struct{ pattern, flags string }{
	{"std", notInlined},
	{module, notInlined},
	{module + "/internal/...", notInlined},

	// These do without checks of indexes and of nil, which guard only against their own bugs.
	{"runtime", unchecked},
	{"internal/runtime/maps", unchecked},
	{"internal/strconv", unchecked},
	{"strconv", unchecked},
	{"internal/bisect", unchecked},
	{"internal/godebug", unchecked},
	{"internal/fmtsort", unchecked},
	{"internal/poll", unchecked},
	{"syscall", unchecked},

	// This arithmetic runs for every entity.
	{"math/...", inlined},
	{"encoding/binary", inlined},
	{module + "/internal/wire/bitio", inlined},
	{module + "/internal/wire/codec", inlined},
	{module + "/internal/wire/replicate", inlined},
	{module + "/internal/wire/schema", inlined},
	{module + "/internal/core/timeline", inlined},
	{module + "/internal/core/guest", inlined},
}

// fromPackage compiles one program twice. What the compiler makes of it is the core. Compiled
// for this machine it writes the types, so they come from the game's own version of Dunlin.
func fromPackage(ctx context.Context, dir, language string, compile compiler) (types, core []byte, _ error) {
	pkg, err := list(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	temp, err := os.MkdirTemp("", "dunlin-build-")
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	source, overlay := filepath.Join(temp, "main.go"), filepath.Join(temp, "overlay.json")
	replaced, _ := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(pkg.Dir, mainFolder, "main.go"): source}})
	if err := errors.Join(os.WriteFile(source, fmt.Appendf(nil, program, pkg.ImportPath), 0o600), os.WriteFile(overlay, replaced, 0o600)); err != nil {
		return nil, nil, err
	}
	var coreErr error
	var both sync.WaitGroup
	both.Go(func() {
		core, coreErr = compile(ctx, pkg.Dir, temp, "-overlay", overlay, "./"+mainFolder)
	})
	types, err = describe(ctx, pkg.Dir, temp, overlay, language)
	both.Wait()
	if err := cmp.Or(ctx.Err(), err, coreErr); err != nil {
		if strings.Contains(err.Error(), "game.Game") && strings.Contains(err.Error(), "main.go") {
			err = fmt.Errorf("package %s must export its game: var Game = dunlin.NewGame(...)", pkg.ImportPath)
		}
		return nil, nil, err
	}
	return types, core, nil
}

type goPackage struct {
	Dir, ImportPath, Name string
	Deps                  []string
}

// list returns the package in a folder, if a page can use it.
func list(ctx context.Context, dir string) (pkg goPackage, err error) {
	text, err := goCommand(ctx, dir, forWasm, "list", "-json=Dir,ImportPath,Name,Deps", ".")
	if err == nil {
		err = json.Unmarshal(text, &pkg)
	}
	switch {
	case err != nil:
		return pkg, err
	case pkg.Name == "main":
		return pkg, fmt.Errorf("%s is a program, which nothing can import; move var Game and its types to a package of their own, and build that", dir)
	case slices.Contains(pkg.Deps, module+"/server"), slices.Contains(pkg.Deps, module+"/client"):
		return pkg, fmt.Errorf("package %s imports Dunlin's server or client, which every page would download; move the rules to another package", pkg.ImportPath)
	}
	return pkg, nil
}

func compile(ctx context.Context, dir string, env []string, output string, args ...string) error {
	_, err := goCommand(ctx, dir, env, append([]string{"build", "-o", output, "-buildvcs=false", "-ldflags=-s -w"}, args...)...)
	return err
}

func compileCore(ctx context.Context, dir, temp string, args ...string) ([]byte, error) {
	core := filepath.Join(temp, "core.wasm")
	flags := slices.Clone(reactor)
	for _, l := range lean {
		flags = append(flags, "-gcflags="+l.pattern+"="+l.flags)
	}
	if err := compile(ctx, dir, forWasm, core, append(flags, args...)...); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(core)
	return shrink(data), err
}

func describe(ctx context.Context, dir, temp, overlay, language string) ([]byte, error) {
	describer, types := filepath.Join(temp, "describe.exe"), filepath.Join(temp, "game"+language)
	if err := compile(ctx, dir, forHere, describer, "-overlay", overlay, "./"+mainFolder); err != nil {
		return nil, err
	}
	if _, err := run(exec.CommandContext(ctx, describer, types)); err != nil {
		return nil, err
	}
	return os.ReadFile(types)
}

var errNoGo = errors.New("go is missing: install Go 1.26 or later from https://go.dev/dl")

func goCommand(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	out, err := run(cmd)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errNoGo
	}
	return out, err
}

// run returns a command's output. If it fails, the error is what it wrote to standard error.
func run(cmd *exec.Cmd) ([]byte, error) {
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil && complaint.Len() > 0 {
		err = errors.New(strings.TrimSpace(complaint.String()))
	}
	return out, err
}
