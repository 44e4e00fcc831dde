package server_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestAFullDiskCostsNoEarlierCheckpoint(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	config := counting(folder, time.Hour)
	s := serve(t, config)
	c := s.dial()
	until(t, "the room is saved", func() bool { return len(files(t, folder, "*.checkpoint")) == 1 })
	partial := filepath.Join(filepath.Dir(files(t, folder, "name")[0]), "partial")
	if err := os.Symlink("/dev/full", partial); err != nil {
		t.Fatal(err)
	}
	if err := s.stop(); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("Serve returned %v", err)
	}
	// This is also what a kill in the middle of a write leaves.
	if err := os.WriteFile(partial, []byte("dunlin checkpoint\n\x01half of"), 0o600); err != nil {
		t.Fatal(err)
	}
	restores := 0
	c.OnRestore(func() { restores++ })
	s.again(config)
	play(t, c, "it is back at the earlier one", func() bool { return restores == 1 })
	if count := ping(t, c); count != 1 || c.Player() != 1 {
		t.Errorf("player %d is at %d", c.Player(), count)
	}
}
