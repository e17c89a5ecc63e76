//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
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

func TestALogThatNobodyReadsStopsNeitherCallsNorASignal(t *testing.T) {
	for name, closed := range map[string]bool{"unread": false, "closed": true} {
		t.Run(name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), testkit.OK(binary())(t), "--memory", "--listen", "127.0.0.1:0")
			banner, log := bufio.NewScanner(testkit.OK(cmd.StdoutPipe())(t)), testkit.OK(cmd.StderrPipe())(t)
			assert.NoError(t, cmd.Start())
			var url string
			for found := false; !found && banner.Scan(); {
				url, found = strings.CutPrefix(banner.Text(), "export AWS_ENDPOINT_URL=")
			}
			if closed {
				assert.NoError(t, log.Close())
			}
			const length = 2000 // of an ARN, which the line repeats
			for range 3 * backlogBytes / 2 / length {
				post(t, url, "Version=2015-12-01&Action=DescribeTargetGroups&TargetGroupArns.member.1="+strings.Repeat("x", length))
			}
			if !regexp.MustCompile(`(?m)^fakelb_log_lines_dropped_total [1-9]`).MatchString(post(t, url+"/metrics", "")) {
				t.Error("no lines count as dropped")
			}
			assert.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
			assert.NoError(t, cmd.Wait())
		})
	}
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
