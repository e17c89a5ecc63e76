//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestASignalShutsTheServerDownCleanly(t *testing.T) {
	data := filepath.Join(t.TempDir(), "state.db")
	for name, signal := range map[string]os.Signal{"terminated": syscall.SIGTERM, "interrupted": os.Interrupt} {
		p := testkit.Start(t, testkit.OK(binary())(t), "--data", data)
		assert.NoError(t, createGroup(t, p.URL, name))
		assert.NoError(t, p.Stop(signal))
		assert.Lacks(t, p.Log(t), "ERROR")
	}
	serve(t, "--data", data)
	fakelb(t, "state", "export").prints("targetgroup/terminated/", "targetgroup/interrupted/")
}

func TestExecPassesOnASignalAndServesUntilTheCommandEnds(t *testing.T) {
	args := append([]string{"exec", "--memory", "--"}, child(t, "await-sigterm", "health", "3")...)
	cmd := exec.CommandContext(t.Context(), testkit.OK(binary())(t), args...)
	stdout := bufio.NewReader(testkit.OK(cmd.StdoutPipe())(t))
	assert.NoError(t, cmd.Start())
	assert.Contains(t, testkit.OK(stdout.ReadString('\n'))(t), "waiting")

	assert.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	assert.Contains(t, string(testkit.OK(io.ReadAll(stdout))(t)), "ok: fakelb")
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("got %v, want the command's exit status", err)
	}
}

func TestExecEndsAsAShellWould(t *testing.T) {
	fakelb(t, append([]string{"exec", "--memory", "--"}, child(t, "die")...)...).fails(128 + 9)
	fakelb(t, "exec", "--memory", "--", tempFile(t, "notes.txt", "not a program")).fails(exitCannotRun, "permission denied")
}
