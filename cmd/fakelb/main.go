// Command fakelb is a local server that answers as AWS's load balancer and WAF APIs do.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/fakelb/fakelb/internal/sandbox/terraform"
)

// Exit statuses. exec passes on its command's own.
const (
	exitFailure exitStatus = 1
	exitUsage   exitStatus = 2
)

// exitStatus, as an error, ends the program without a message.
type exitStatus int

func (s exitStatus) Error() string {
	return fmt.Sprintf("exit status %d", int(s))
}

// gcPercent halves the collector's work. The heap is small, so the memory that this takes is little.
const gcPercent = 200

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	c := &console{ctx: context.Background(), in: os.Stdin, out: os.Stdout, err: os.Stderr}
	if terraform.IsProgram(os.Args[0]) {
		os.Exit(int(conclude(c, runAsShim(c, os.Args))))
	}
	os.Exit(int(run(c, os.Args[1:])))
}

func run(c *console, args []string) exitStatus {
	chosen, err := parse(c, args)
	switch {
	case err != nil:
		fmt.Fprintf(c.err, "fakelb: %s\nRun fakelb --help for usage.\n", printable(err.Error()))
		return exitUsage
	case chosen == nil:
		return 0
	}
	return conclude(c, chosen.Run(c))
}

// conclude prints a command's error, and returns its exit status.
func conclude(c *console, err error) exitStatus {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return status
	}
	if err != nil {
		warn(c, err.Error())
		return exitFailure
	}
	return 0
}
