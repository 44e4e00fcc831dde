// Command bench measures the bytes, time and memory that Dunlin takes.
//
//	go run ./bench trace FILE --rate N --send-rate N --pos-step X --rot-step X [--rtt D] [--loss P] [--reliable] [--json]
//	go run ./bench fanout --trace FILE --clients N --entities N --seen N [--budget BYTES] [--rooms N] [--cores N] [--cpuprofile FILE] [--json]
//	go run ./bench versus --rooms N --players N [--servers udp,websocket,colyseus] [--json]
//	go run ./bench load --clients N [--input] [--most] [--cpuprofile FILE] [--json]
//	go run ./bench idle [--json]
//	go run ./bench report PAGE.md
//	go run ./bench tables OUT.go FILE...
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
)

const usage = `usage:
  bench trace FILE [flags]     replay a trace through a room and a client
  bench fanout [flags]         time a room whose many clients each see a part of it
  bench versus [flags]         play a whole game on Dunlin and on Colyseus
  bench load [flags]           time a server on encrypted UDP, against bare UDP
  bench idle [flags]           measure the memory and bytes of players who do little
  bench report PAGE.md [flags] run all of these and Colyseus, and write the figures in a page
  bench tables OUT.go FILE...  rebuild the codec's tables from traces

Run it in the repository's root. -h after a command lists its flags, and docs/performance.md has
the methods. To get traces, and Colyseus:
  make traces
  npm ci --prefix bench/peer`

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	commands := map[string]func([]string, io.Writer) error{
		"trace": traceCommand, "fanout": fanoutCommand, "load": loadCommand, "idle": idleCommand,
		"versus": versusCommand, "report": reportCommand, swarmName: swarmCommand,
	}
	switch {
	case len(args) > 0 && commands[args[0]] != nil:
		return commands[args[0]](args[1:], out)
	case len(args) > 2 && args[0] == "tables":
		return tablesCommand(args[1], args[2:])
	case len(args) == 1 && slices.Contains([]string{"-h", "-help", "--help", "help"}, args[0]):
		_, err := fmt.Fprintln(out, usage)
		return err
	}
	return errors.New(usage)
}

// parse parses flags that may come before or after the arguments, and returns
// the arguments.
func parse(flags *flag.FlagSet, args []string) (rest []string, err error) {
	for {
		if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
			return rest, err
		}
		rest, args = append(rest, flags.Arg(0)), flags.Args()[1:]
	}
}

// parseFlags parses the flags of a command that takes no arguments.
func parseFlags(flags *flag.FlagSet, args []string) error {
	rest, err := parse(flags, args)
	if err == nil && len(rest) > 0 {
		err = fmt.Errorf("%q is not a flag; -h lists them", rest[0])
	}
	return err
}

func show(out io.Writer, result fmt.Stringer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(out).Encode(result)
	}
	_, err := fmt.Fprintln(out, result)
	return err
}
