package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/dunlin-net/dunlin/internal/cli/bundle"
	"github.com/dunlin-net/dunlin/internal/cli/dev"
	"github.com/dunlin-net/dunlin/internal/online/join"
	"github.com/dunlin-net/dunlin/internal/transport/netsim"
)

func devCommand() *cli.Command {
	return &cli.Command{
		Name:            "dev",
		Usage:           "build and serve a project, and again whenever it changes",
		UsageText:       "dunlin dev [options] [DIR]",
		Description:     "Prints the URL to open, and serves until SIGINT or SIGTERM.",
		HideHelpCommand: true,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "addr", Usage: "the loopback `HOST:PORT` of the page; port 0 picks a free one", Value: "localhost:7777", Sources: env("addr")},
			&cli.StringFlag{Name: "rtt", Usage: "add this `TIME` to each page's round trip, such as 150ms, up to 2s; a bare number is in ms"},
			&cli.StringFlag{Name: "jitter", Usage: "make each packet early or late by up to this `TIME`, at most 1s"},
			&cli.StringFlag{Name: "loss", Usage: "lose this `SHARE` of packets each way, such as 5% or 0.05"},
		},
		Action: runDev,
	}
}

func runDev(ctx context.Context, c *cli.Command) error {
	network, err := simulated(c)
	if err != nil {
		return misuse(c, err)
	}
	addr := cmp.Or(c.String("addr"), "localhost:7777")
	host, _, _ := net.SplitHostPort(addr)
	switch {
	case c.NArg() > 1:
		return misuse(c, fmt.Errorf("unexpected argument %q; give one folder", c.Args().Get(1)))
	case !join.Local(host):
		return misuse(c, fmt.Errorf("%q is not a loopback host and a port, such as localhost:7777; to let others play, ship the game with dunlin build", addr))
	}
	project, err := bundle.Open(cmp.Or(c.Args().First(), "."))
	if err == nil {
		err = needGo()
	}
	if err != nil {
		return err
	}
	if !project.HasPage && network != (dev.Network{}) {
		return misuse(c, errors.New("--rtt, --jitter and --loss are for pages; in an engine, set them on Dunlin's connection"))
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%w; choose another port with --addr", err)
	}
	url := "http://" + net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	return dev.Run(ctx, dev.Config{
		Project: project, Listener: listener, URL: url, Network: network, Log: c.Root().ErrWriter,
		Ready: func() {
			fmt.Fprintln(c.Root().ErrWriter, howToPlay(project))
			fmt.Fprintln(c.Root().Writer, url)
		},
	})
}

func howToPlay(p bundle.Project) string {
	if p.HasPage {
		return "Open this in two windows, and play. Ctrl+C stops it."
	}
	e := p.Engines[0]
	return fmt.Sprintf("Open %s %s. Ctrl+C stops this server, which is at:", p.Path(e.Name), e.Play)
}

func simulated(c *cli.Command) (dev.Network, error) {
	rtt, rttErr := delay(c, "rtt")
	jitter, jitterErr := delay(c, "jitter")
	number, percent := strings.CutSuffix(cmp.Or(c.String("loss"), "0"), "%")
	loss, err := strconv.ParseFloat(number, 64)
	if err != nil {
		err = fmt.Errorf("--loss %q is not a share; give one such as 5%% or 0.05", c.String("loss"))
	} else if percent {
		loss /= 100
	}
	const ms = float64(time.Millisecond)
	return dev.Network{RTT: float64(rtt) / ms, Jitter: float64(jitter) / ms, Loss: loss},
		cmp.Or(rttErr, jitterErr, err, netsim.CheckDetour(netsim.Conditions{RTT: rtt, Jitter: jitter, Loss: loss}))
}

// delay reads a flag's duration, which is in milliseconds if it has no unit.
func delay(c *cli.Command, flag string) (time.Duration, error) {
	for _, unit := range []string{"", "ms"} {
		if d, err := time.ParseDuration(cmp.Or(c.String(flag), "0") + unit); err == nil {
			return d, nil
		}
	}
	return 0, fmt.Errorf("--%s %q is not a time; give one such as 150ms", flag, c.String(flag))
}
