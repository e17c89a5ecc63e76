package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/term"
)

// A shell's statuses for a command that could not be run, and for one that a signal ended.
const (
	exitCannotRun  exitStatus = 126
	exitNotFound   exitStatus = 127
	exitSignalBase exitStatus = 128
)

// runInForeground runs a program as a shell would: with this one's streams and signals. Its error is the exitStatus.
func (c cli) runInForeground(cmd *exec.Cmd) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.in, c.out, c.err
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		c.warn(err.Error())
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return exitNotFound
		}
		return exitCannotRun
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			return statusOf(err)
		case s := <-signals:
			// A terminal sends Ctrl-C to the command too, and Terraform takes a second one as "exit at once".
			if s != os.Interrupt || !inTerminal() {
				_ = cmd.Process.Signal(s) // it may just have ended
			}
		}
	}
}

func inTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) || term.IsTerminal(int(os.Stderr.Fd()))
}

func statusOf(err error) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitSignalBase + exitStatus(status.Signal())
	}
	return exitStatus(exit.ExitCode())
}
