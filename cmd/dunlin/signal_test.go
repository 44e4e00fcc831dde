//go:build unix

package main

import (
	"cmp"
	"strings"
	"syscall"
	"testing"
)

func TestASignalStopsTheServerAndItsClientsAreTold(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			cmd, url := start(t, "serve", "--schema", chatFile(t), "--addr", "127.0.0.1:0")
			c := dial(t, url)
			if err := cmd.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if err := until(t, func() bool { return false }, c); !strings.Contains(err.Error(), "the server is stopping") {
				t.Errorf("the client was told %q", err)
			}
			if err := cmd.Wait(); err != nil {
				t.Errorf("the server ended with %v", err)
			}
		})
	}
}

func TestAPlayerOutlastsARestartOfAServerWithCheckpoints(t *testing.T) {
	serve := []string{"serve", "--schema", chatFile(t), "--checkpoints", t.TempDir(), "--grace", "2m", "--addr"}
	cmd, url := start(t, append(serve, "127.0.0.1:0")...)
	ada := dial(t, url)
	if err := cmp.Or(cmd.Process.Signal(syscall.SIGTERM), until(t, ada.Resuming, ada), cmd.Wait()); err != nil {
		t.Fatal(err)
	}
	start(t, append(serve, strings.TrimPrefix(url, "http://"))...)
	if err := until(t, func() bool { return !ada.Resuming() }, ada); err != nil {
		t.Error(err)
	}
}
