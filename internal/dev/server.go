package dev

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/dunlin-net/dunlin/internal/bundle"
	"github.com/dunlin-net/dunlin/internal/child"
)

const (
	startTimeout = time.Minute
	maxOutput    = 16 << 10 // bytes of a dead server's last output that the page shows
)

// compile returns the command line of the project's server.
func (s *session) compile(ctx context.Context) ([]string, error) {
	if s.Project.Stock {
		self, err := os.Executable()
		return []string{self, "serve", "--schema", bundle.SchemaFile}, err
	}
	// Windows cannot replace a running program, and needs the suffix.
	s.builds++
	program := filepath.Join(s.scratch, fmt.Sprintf("server%d.exe", s.builds))
	old, _ := filepath.Glob(filepath.Join(s.scratch, "*.exe")) // the pattern is sound
	for _, name := range old {
		if s.server == nil || name != s.server.program {
			os.Remove(name)
		}
	}
	var out bytes.Buffer
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", program, ".")
	// A go command that is stopped leaves its temporary files.
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.Project.Dir, append(os.Environ(), "GOTMPDIR="+s.scratch), &out, &out
	if err := child.Run(ctx, cmd); err != nil {
		return nil, errors.New(cmp.Or(out.String(), err.Error()))
	}
	return []string{program}, nil
}

// A server is the game's running process.
type server struct {
	program, addr string
	cancel        func()
	ended         chan error
}

// An exitError is the news that a server has ended by itself.
type exitError struct{ summary, output string }

func (e *exitError) Error() string { return e.summary + "\n\n" + e.output }

// startServer runs a program, and returns once it listens.
func startServer(ctx context.Context, dir string, program []string, log io.Writer) (*server, error) {
	addr, err := freeAddr()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	s := &server{program[0], addr, cancel, make(chan error, 1)}
	output := &tail{log: log}
	cmd := exec.Command(program[0], program[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(os.Environ(), "DUNLIN_ADDR="+addr, "DUNLIN_DEV=1"), output, output
	go func() {
		defer cancel()
		how := cmp.Or(child.Run(ctx, cmd), errors.New("exit status 0"))
		s.ended <- &exitError{fmt.Sprintf("The server has stopped: %v", how), strings.ToValidUTF8(string(output.last), "")}
	}()
	for timeout := time.After(startTimeout); ; {
		if conn, err := net.DialTimeout("tcp", addr, time.Second); err == nil {
			conn.Close()
			return s, nil
		}
		select {
		case err := <-s.ended:
			return nil, err
		case <-timeout:
			s.stop()
			return nil, errors.New(`the server does not listen where it was told to; set Config.Addr to os.Getenv("DUNLIN_ADDR")`)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (s *server) stop() {
	s.cancel()
	<-s.ended
}

// freeAddr returns a loopback address that is free for both TCP and UDP.
func freeAddr() (string, error) {
	for tries := 1; ; tries++ {
		tcp, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", err
		}
		udp, err := net.ListenPacket("udp", tcp.Addr().String())
		tcp.Close()
		if err == nil {
			return tcp.Addr().String(), udp.Close()
		} else if tries == 10 {
			return "", err
		}
	}
}

// A tail passes output on, and keeps the last of it.
type tail struct {
	log  io.Writer
	last []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.last = append(t.last, p...)
	t.last = t.last[max(0, len(t.last)-maxOutput):]
	return t.log.Write(p)
}
