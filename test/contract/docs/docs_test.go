// Package docs holds the manual to the code: its Go compiles, its links resolve,
// and its excerpts come from tests that run.
//
// A Go block whose first line is a file's name, as in // game.go, is written into a scratch
// module and tested there. Any other must be an excerpt of a Go file in the repository,
// indentation aside.
package docs

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	module = "github.com/dunlin-net/dunlin"
	root   = "../../.."
)

var repo = os.DirFS(root)

var (
	fileName = regexp.MustCompile(`^// ([\w/]+\.go)\n`)
	link     = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	codeSpan = regexp.MustCompile("`[^`]*`")
	heading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notSlug  = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// A page is a Markdown file, split into its Go blocks and the text outside any block.
type page struct {
	name   string
	prose  string
	blocks []block
}

type block struct {
	line int
	code string
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := fs.ReadFile(repo, name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	p := page{name: name}
	var open *block
	var language string
	for i, line := range strings.SplitAfter(read(t, name), "\n") {
		switch info, fence := strings.CutPrefix(strings.TrimSpace(line), "```"); {
		case fence && open == nil:
			open, language = &block{line: i + 1}, info
		case fence:
			if language == "go" {
				p.blocks = append(p.blocks, *open)
			}
			open = nil
		case open != nil:
			open.code += line
		default:
			p.prose += line
		}
	}
	if open != nil {
		t.Fatalf("%s:%d: the block is never closed", name, open.line)
	}
	return p
}

func manual(t *testing.T) []page {
	t.Helper()
	var pages []page
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs/*.md", "docs/*/*.md", "examples/*/README.md"} {
		names, err := fs.Glob(repo, pattern)
		if err != nil || len(names) == 0 {
			t.Fatalf("found no %s: %v", pattern, err)
		}
		for _, name := range names {
			pages = append(pages, readPage(t, name))
		}
	}
	return pages
}

// flatten drops blank lines, indentation and alignment. What it returns starts and
// ends with a line break, so that only whole lines match.
func flatten(code string) string {
	var b strings.Builder
	b.WriteByte('\n')
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			b.WriteString(strings.Join(words, " ") + "\n")
		}
	}
	return b.String()
}

// sources returns the module's Go files, flattened. Reading them also makes a
// cached result of these tests last only until one changes.
func sources(t *testing.T) (files []string) {
	t.Helper()
	err := fs.WalkDir(repo, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && name != "." && (d.Name()[0] == '.' || d.Name() == "node_modules" || d.Name() == "testdata"):
			return fs.SkipDir
		case path.Ext(name) == ".go":
			files = append(files, flatten(read(t, name)))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEveryExcerptIsFromCompiledCode(t *testing.T) {
	files := sources(t)
	for _, p := range manual(t) {
		for _, b := range p.blocks {
			excerpt := flatten(b.code)
			if !fileName.MatchString(b.code) && !slices.ContainsFunc(files, func(f string) bool { return strings.Contains(f, excerpt) }) {
				t.Errorf("%s:%d: no Go file holds these lines; copy them from a test or an example, or make the block a whole file that starts with // NAME.go", p.name, b.line)
			}
		}
	}
}

// The files form one module outside this one, as a reader's would.
func TestWholeFilesCompileAndPassTheirTests(t *testing.T) {
	clone, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{
		"go.sum": read(t, "go.sum"),
		"go.mod": strings.Replace(read(t, "go.mod"), module, "coins", 1) +
			"\nrequire " + module + " v0.0.0\nreplace " + module + ` => "` + filepath.ToSlash(clone) + "\"\n",
	}
	for _, p := range manual(t) {
		for _, b := range p.blocks {
			if m := fileName.FindStringSubmatch(b.code); m != nil {
				if files[m[1]] != "" {
					t.Fatalf("%s:%d: another block is %s too; give this one a folder", p.name, b.line, m[1])
				}
				files[m[1]] = b.code
			}
		}
	}
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	// This test imports the server, so the modules that they need are in the cache.
	cmd := exec.CommandContext(t.Context(), "go", "test", "-v", "./...")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=-mod=mod", "DUNLIN_SEED=1")
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Errorf("go test on the manual's files: %v\n%s", err, out)
	}
}

// anchors returns the fragments by which a page's headings are linked to.
func (p page) anchors() (slugs []string) {
	for _, m := range heading.FindAllStringSubmatch(p.prose, -1) {
		slugs = append(slugs, strings.ReplaceAll(notSlug.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return slugs
}

func TestLinksResolve(t *testing.T) {
	for _, p := range manual(t) {
		for _, m := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
			file, anchor, _ := strings.Cut(m[1], "#")
			target := p.name
			if file != "" {
				target = path.Join(path.Dir(p.name), file)
			}
			switch _, err := fs.Stat(repo, target); {
			case strings.Contains(file, "://"):
			case err != nil:
				t.Errorf("%s links to %s: %v", p.name, m[1], err)
			case anchor != "" && path.Ext(target) == ".md" && !slices.Contains(readPage(t, target).anchors(), anchor):
				t.Errorf("%s links to %s, which has no such heading", p.name, m[1])
			}
		}
	}
}

func TestTheArchitectureNamesFilesThatExist(t *testing.T) {
	named := regexp.MustCompile("`(\\w+/\\w+\\.go)`").FindAllStringSubmatch(read(t, "docs/architecture.md"), -1)
	if len(named) == 0 {
		t.Fatal("it names no file")
	}
	for _, m := range named {
		if found, err := fs.Glob(repo, "internal/*/"+m[1]); len(found) != 1 {
			t.Errorf("%s is in %d wings: %v", m[1], len(found), err)
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	pages := manual(t)
	for _, p := range pages[1:] {
		if path.Dir(p.name) == "docs" && !strings.Contains(pages[0].prose, "]("+p.name+") |") {
			t.Errorf("the README's table lacks %s", p.name)
		}
	}
}
