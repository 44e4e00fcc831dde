package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/urfave/cli/v3"

	"github.com/dunlin-net/dunlin/admin"
	"github.com/dunlin-net/dunlin/internal/cli/replay"
	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/record/export"
	"github.com/dunlin-net/dunlin/internal/record/recording"
	"github.com/dunlin-net/dunlin/server"
)

func replayCommand() *cli.Command {
	const watching, exporting flagGroup = "Watching", "Exporting"
	return &cli.Command{
		Name:            "replay",
		Usage:           "serve a recording to spectators, or export it",
		UsageText:       "dunlin replay FILE [--page dist] [options]\ndunlin replay FILE --export json|trace [options]",
		Description:     "Prints the URL that the game's own clients join, and that of the inspector, which pauses and seeks.",
		HideHelpCommand: true,
		Flags: []cli.Flag{
			&cli.DurationFlag{Name: "from", Usage: "the `TIME` into the recording to start at, such as 1m30s"},
			watching.text("addr", "the `HOST:PORT` on this machine for spectators; port 0 picks a free one", "localhost:7777"),
			watching.text("admin-addr", "the `HOST:PORT` on this machine for the inspector", "a free port"),
			watching.text("page", "a `DIR` of static files to serve as the game's page", ""),
			&cli.FloatFlag{Category: string(watching), Name: "speed", Usage: "play `N` times as fast, from 0.1 to 16", Value: 1},
			&cli.StringFlag{Category: string(exporting), Name: "export", Usage: "print the recording in a `FORMAT`: json for JSON lines, or trace for CSV"},
			&cli.DurationFlag{Category: string(exporting), Name: "to", Usage: "the `TIME` into the recording to stop at", DefaultText: "its end"},
		},
		Action: runReplay,
	}
}

func runReplay(ctx context.Context, c *cli.Command) error {
	if err := checkReplay(c); err != nil {
		return misuse(c, err)
	}
	path := c.Args().First()
	data, err := os.Open(path)
	if err != nil {
		return err
	}
	defer data.Close()
	f, err := openRecording(data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, printable(err))
	}
	return printable(useRecording(ctx, c, f))
}

func checkReplay(c *cli.Command) error {
	switch format := c.String("export"); {
	case c.IsSet("export") && format != "json" && format != "trace":
		return fmt.Errorf("--export is %q; use json or trace", format)
	case c.NArg() != 1:
		return errors.New("give one recording, as in: dunlin replay match.dunlin")
	case c.IsSet("to") && format == "":
		return errors.New("--to goes with --export")
	case c.Duration("from") < 0 || c.IsSet("to") && c.Duration("to") < c.Duration("from"):
		return errors.New("--from counts from 0s, and --to cannot come before it")
	}
	for _, flag := range []string{"addr", "admin-addr"} {
		if name, _, _ := net.SplitHostPort(c.String(flag)); c.String(flag) != "" && !c.IsSet("export") && !join.Local(name) {
			return fmt.Errorf("--%s is %q, and a replay is for this machine only; give an address such as localhost:7777", flag, c.String(flag))
		}
	}
	return nil
}

func openRecording(data *os.File) (*recording.File, error) {
	info, err := data.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is a folder or a pipe; give one recording's file")
	}
	return recording.Open(data, info.Size())
}

func useRecording(ctx context.Context, c *cli.Command, f *recording.File) error {
	length := time.Duration(f.Seconds(f.Last) * float64(time.Second)).Round(time.Millisecond)
	if c.Duration("from") > length {
		return fmt.Errorf("--from is %v, and the recording lasts %v", c.Duration("from"), length)
	}
	fmt.Fprintf(c.Root().ErrWriter, "game %q, room %q, %v from %s\n", f.Schema.Game, f.Room, length, f.Began.UTC().Format("2006-01-02 15:04:05 MST"))
	if f.Cut {
		fmt.Fprintln(c.Root().ErrWriter, "the recording was cut short, or is still being written; it plays up to the cut")
	}
	span := export.Span{First: f.Snapshot(c.Duration("from").Seconds()), Last: f.Last}
	if c.IsSet("to") {
		span.Last = f.Snapshot(c.Duration("to").Seconds())
	}
	out := stoppable{ctx, c.Root().Writer}
	switch c.String("export") {
	case "json":
		return export.Lines(out, f, span)
	case "trace":
		return export.Trace(out, f, span)
	}
	return serveReplay(ctx, c, f)
}

// stoppable is a writer that fails once a signal has come.
type stoppable struct {
	ctx context.Context
	io.Writer
}

func (s stoppable) Write(p []byte) (int, error) {
	if s.ctx.Err() != nil {
		return 0, errors.New("interrupted")
	}
	return s.Writer.Write(p)
}

func serveReplay(ctx context.Context, c *cli.Command, f *recording.File) error {
	deck := replay.NewDeck(filepath.Base(c.Args().First()), f)
	if err := cmp.Or(deck.SetSpeed(c.Float("speed")), deck.Seek(c.Duration("from").Seconds())); err != nil {
		return misuse(c, err)
	}
	page, err := loadPage(c)
	if err != nil {
		return err
	}
	s, err := deck.Listen(ctx, server.Config{Addr: c.String("addr"), Page: page})
	if err != nil {
		return errors.New(flagNames.Replace(err.Error()))
	}
	inspector, err := admin.Start(s, admin.Config{Addr: cmp.Or(c.String("admin-addr"), "localhost:0")})
	if err != nil {
		return errors.Join(errors.New(adminNames.Replace(err.Error())), s.Close())
	}
	fmt.Fprintln(c.Root().ErrWriter, "inspector at", inspector)
	fmt.Fprintln(c.Root().Writer, s.URL())
	return s.Serve(ctx)
}

// printable quotes an error that has control characters, so that text from a file or a
// server cannot steer a terminal.
func printable(err error) error {
	if err == nil || !strings.ContainsFunc(err.Error(), unicode.IsControl) {
		return err
	}
	return fmt.Errorf("%q", err.Error())
}
