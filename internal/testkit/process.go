package testkit

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Build compiles the fakelb command into dir and returns its path.
func Build(dir string) (string, error) {
	binary := filepath.Join(dir, "fakelb.exe") // Windows needs the suffix, and others ignore it
	build := exec.CommandContext(context.Background(), "go", "build", "-o", binary, "github.com/fakelb/fakelb/cmd/fakelb")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building fakelb: %w\n%s", err, output)
	}
	return binary, nil
}

// Process is a fakelb binary that serves on a free loopback port until it is stopped or its test ends.
type Process struct {
	URL string
	// Banner is what it printed on starting.
	Banner string

	cmd     *exec.Cmd
	logPath string
	wait    func() error
}

// Start runs `binary serve flags...` and returns once it is ready.
func Start(t testing.TB, binary string, flags ...string) *Process {
	t.Helper()
	p := &Process{logPath: filepath.Join(t.TempDir(), "fakelb.log")}
	log := OK(os.Create(p.logPath))(t)
	defer log.Close()
	p.cmd = exec.CommandContext(context.Background(), binary, append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	p.cmd.Stderr = log
	stdout := OK(p.cmd.StdoutPipe())(t)
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	p.wait = sync.OnceValue(p.cmd.Wait)
	t.Cleanup(func() { _ = p.Stop(os.Kill) })

	if p.Banner, p.URL = readBanner(stdout); p.URL == "" {
		t.Fatalf("fakelb did not start: %v\n%s", p.wait(), p.Log(t))
	}
	return p
}

// readBanner reads up to the line that exports the endpoint, which is the banner's last.
func readBanner(stdout io.Reader) (banner, url string) {
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		banner += lines.Text() + "\n"
		if url, ok := strings.CutPrefix(lines.Text(), "export AWS_ENDPOINT_URL="); ok {
			return banner, url
		}
	}
	return banner, ""
}

// PID returns the process's ID.
func (p *Process) PID() int {
	return p.cmd.Process.Pid
}

// Stop sends a signal and returns how the process ended.
func (p *Process) Stop(signal os.Signal) error {
	_ = p.cmd.Process.Signal(signal) // it may have ended already
	return p.wait()
}

// Log returns what the process has logged so far.
func (p *Process) Log(t testing.TB) string {
	t.Helper()
	return string(OK(os.ReadFile(p.logPath))(t))
}
