package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"time"

	"github.com/prometheus/procfs"
)

const startTimeout = time.Minute

// process is a server on loopback.
type process struct {
	cmd       *exec.Cmd
	startedAt time.Time
	url       string
	client    *http.Client
	// writers is how many writes may be in flight at once.
	writers int
}

func (b *bench) startFloor() (*process, error) {
	return b.start(b.path("floor"), func(port string) []string { return []string{"127.0.0.1:" + port} })
}

func (b *bench) startMoto() (*process, error) {
	p, err := b.start(b.moto, func(port string) []string { return []string{"--host", "127.0.0.1", "--port", port} })
	if err == nil {
		p.writers = 1 // it answers concurrent ones with a 500 now and then
	}
	return p, err
}

func (b *bench) startInMemory() (*process, error) {
	return b.startFakelb("--memory")
}

func (b *bench) startFakelb(flags ...string) (*process, error) {
	return b.start(b.path("fakelb"), func(port string) []string {
		return append([]string{"--listen=127.0.0.1:" + port, "--quota=target-groups=1000000"}, flags...)
	})
}

// start runs a program, with its log going to a file, and returns once it takes connections.
func (b *bench) start(program string, args func(port string) []string) (*process, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	logFile, err := os.CreateTemp(b.dir, "log")
	if err != nil {
		return nil, err
	}
	defer logFile.Close()
	address := "127.0.0.1:" + port
	p := &process{
		cmd: exec.CommandContext(b.ctx, program, args(port)...), url: "http://" + address, writers: connections,
		client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}, Timeout: time.Minute},
	}
	p.cmd.Stdout, p.cmd.Stderr, p.startedAt = logFile, logFile, time.Now()
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	for b.ctx.Err() == nil && time.Since(p.startedAt) < startTimeout {
		if conn, err := net.Dial("tcp", address); err == nil {
			return p, conn.Close()
		}
		// A sleep lasts a millisecond at least, which is too coarse for the first few.
		if waited := time.Since(p.startedAt); waited > 50*time.Millisecond {
			time.Sleep(waited / 100)
		}
	}
	p.stop()
	output, err := os.ReadFile(logFile.Name())
	return nil, errors.Join(fmt.Errorf("%s did not start: %s", program, output), err)
}

func freePort() (string, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer l.Close()
	_, port, err := net.SplitHostPort(l.Addr().String())
	return port, err
}

func (p *process) stop() {
	p.client.CloseIdleConnections()
	_ = p.cmd.Process.Kill() // it may have ended already
	_ = p.cmd.Wait()         // which reports the kill
}

// cpuSeconds returns the time that the process has run for, in user space and in the kernel.
func (p *process) cpuSeconds() (float64, error) {
	proc, err := procfs.NewProc(p.cmd.Process.Pid)
	if err != nil {
		return 0, err
	}
	stat, err := proc.Stat()
	return stat.CPUTime(), err
}

// memoryMiB returns all resident memory, and the part of it that is not the pages of a file, such as the program.
func (p *process) memoryMiB() (resident, unshared float64, err error) {
	proc, err := procfs.NewProc(p.cmd.Process.Pid)
	if err != nil {
		return 0, 0, err
	}
	status, err := proc.NewStatus()
	return float64(status.VmRSS) / (1 << 20), float64(status.RssAnon) / (1 << 20), err
}
