package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/dunlin-net/dunlin/internal/build"
)

func buildCommand() *cli.Command {
	return &cli.Command{
		Name:      "build",
		Usage:     "compile a game for the browser, and generate its TypeScript",
		UsageText: "dunlin build [--out DIR] PACKAGE_DIR | SCHEMA_FILE",
		Description: "From the folder of a Go package that exports the variable Game, writes game.ts and game.wasm.\n" +
			"From a schema file, writes game.ts alone, and needs no Go.",
		HideHelpCommand: true,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", Usage: "the `DIR` to write to", Value: ".", Sources: env("out")},
		},
		Action: buildGame,
	}
}

func buildGame(ctx context.Context, c *cli.Command) error {
	if c.NArg() != 1 {
		return misuse(c, errors.New("give one game: the folder of its Go package, or its schema file"))
	}
	out, err := build.Game(ctx, c.Args().First())
	if err != nil {
		return err
	}
	return out.Write(c.String("out"))
}
