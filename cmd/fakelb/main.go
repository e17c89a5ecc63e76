// Command fakelb is a local server that answers as AWS's load balancer and WAF APIs do.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/base/version"
	"github.com/fakelb/fakelb/internal/sandbox"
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

// cli is the program, with the streams that it reads and writes.
type cli struct {
	in       io.Reader
	out, err io.Writer
}

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	ctx, c := context.Background(), cli{os.Stdin, os.Stdout, os.Stderr}
	if terraform.IsProgram(os.Args[0]) {
		os.Exit(int(c.report(c.runAsShim(ctx, os.Args))))
	}
	sandbox.UnsetServerProxy()
	os.Exit(int(c.run(ctx, os.Args[1:])))
}

func (c cli) run(ctx context.Context, args []string) exitStatus {
	root := c.rootCommand()
	root.SetArgs(append([]string{}, args...)) // nil would stand for os.Args
	cmd, err := root.ExecuteContextC(ctx)
	if status, ran := errors.AsType[exitStatus](err); ran || err == nil {
		return status
	}
	if cmd.Name() == "env" && !cmd.Flags().Changed("json") {
		fmt.Fprintln(c.out, failedForEval)
	}
	c.warn(err.Error() + "\nRun fakelb --help for usage.")
	return exitUsage
}

func (c cli) rootCommand() *cobra.Command {
	root := c.serveCommand()
	root.Use, root.Short = "fakelb", "A local server that answers as AWS's ELBv2, Classic ELB and WAFv2 APIs do"
	root.Long = "Without a command, fakelb runs the server. The manual is in the docs folder of the source and of each release."
	root.Example = `  fakelb exec -- terraform apply      # run Terraform against fakelb instead of AWS
  fakelb --memory                     # run a server until you press Ctrl-C
  fakelb calls --errors               # show the API calls that failed on that server`
	root.SilenceErrors, root.SilenceUsage, root.Version = true, true, version.String()
	root.SetOut(c.out)
	root.SetErr(c.err)
	root.AddCommand(
		c.serveCommand(), c.execCommand(), c.envCommand(), c.rulesCommand(), c.faultsCommand(), c.callsCommand(), c.stateCommand(),
		c.pullCommand(), c.clockCommand(), c.explainCommand(), c.targetsCommand(), c.healthCommand(), c.versionCommand(),
	)
	arrangeHelp(root)
	return root
}

// arrangeHelp lists flags as they were declared, and starts each command's details with its summary.
func arrangeHelp(cmd *cobra.Command) {
	cmd.Flags().SortFlags, cmd.Long = false, cmd.Short+".\n\n"+cmd.Long
	for _, child := range cmd.Commands() {
		arrangeHelp(child)
	}
}

// action makes a RunE. Its outcome is always an exitStatus, so that any other error of cobra's is one of usage.
func (c cli) action(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error { return c.report(run(cmd.Context(), args)) }
}

// report prints a command's error, and returns its exit status.
func (c cli) report(err error) exitStatus {
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return status
	}
	c.warn(err.Error())
	return exitFailure
}
