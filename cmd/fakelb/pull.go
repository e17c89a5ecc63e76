package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/pull"
	source "github.com/fakelb/fakelb/internal/pull/remote"
)

// exitIncomplete is the status of a pull that has written its file, though reads were denied or failed.
const exitIncomplete exitStatus = 3

type pullFlags struct {
	profile, region string
	choice          pull.Choice
	policy          bool
}

func (c cli) pullCommand() *cobra.Command {
	var f pullFlags
	cmd := &cobra.Command{
		Use: "pull [FILE]", Short: "Copy an AWS account's load balancers and web ACLs into a fixture file", Args: atMost(1),
		Long: "It makes only read-only calls, and finds its credentials, region and endpoint as the AWS CLI does. Without FILE it\n" +
			"writes to standard output. To load the file, pass it to fakelb exec or fakelb serve with --fixtures.\n\n" +
			"The exit code is 3 if the file was written but is incomplete, because some reads were denied or failed.",
		RunE: c.action(func(ctx context.Context, args []string) error {
			if f.policy {
				return c.printPullPolicy()
			}
			return c.pull(ctx, f, append(args, "-")[0])
		}),
	}
	flags := cmd.Flags()
	flags.Func("profile", "the `NAME` of the AWS profile to use (default: $AWS_PROFILE)", setUnlessEmpty(&f.profile))
	flags.Func("region", "the `NAME` of the region to copy (default: $AWS_REGION, else the profile's region)", setUnlessEmpty(&f.region))
	flags.Func("name", "copy only the load balancers and web ACLs whose names match this `GLOB`; repeatable", f.choice.AddName)
	flags.Func("tag", "copy only those that have this tag, as `KEY=VALUE`; if repeated, they must have every tag", f.choice.AddTag)
	flags.BoolVar(&f.policy, "policy", false, "print the IAM policy that pull needs, and exit")

	usualHelp := cmd.HelpFunc()
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		usualHelp(cmd, args)
		fmt.Fprintf(c.out, "\nIAM permissions that pull needs:\n  %s\n", strings.Join(pull.Actions(app.APIs()), "\n  "))
	})
	return cmd
}

// setUnlessEmpty keeps a script's unset variable from choosing another account or region.
func setUnlessEmpty(value *string) func(string) error {
	return func(text string) error {
		if *value = text; text == "" {
			return errors.New("cannot be empty")
		}
		return nil
	}
}

func (c cli) printPullPolicy() error {
	type statement struct {
		Sid, Effect string
		Action      []string
		Resource    string
	}
	return c.printJSON(struct {
		Version   string
		Statement []statement
	}{"2012-10-17", []statement{{"FakelbPull", "Allow", pull.Actions(app.APIs()), "*"}}})
}

func (c cli) pull(ctx context.Context, f pullFlags, path string) error {
	if path != "-" {
		if err := checkWritable(path); err != nil {
			return err
		}
	}
	config, err := source.Configure(ctx, f.profile, f.region, c.askMFACode)
	if err != nil {
		return err
	}
	// So that Ctrl-C leaves no part of a file behind.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	result, err := pull.Run(ctx, pull.Options{Config: config, APIs: app.APIs(), Choice: f.choice, Progress: c.say})
	if ctx.Err() != nil {
		return errors.New("the pull was interrupted, and has written nothing")
	} else if err != nil {
		return err
	}

	write := func(w io.Writer) error {
		_, err := w.Write(result.File)
		return err
	}
	if path == "-" {
		err = write(c.out)
	} else {
		err = replaceFile(path, usualMode(path), write)
	}
	if err != nil {
		return err
	}
	return c.reportPull(result, path)
}

func (c cli) reportPull(r *pull.Result, path string) error {
	for _, line := range r.Remarks() {
		c.say(line)
	}
	n := r.Counts
	c.say(fmt.Sprintf("Copied %s, %s, %s, %s and %s, with what they name: %s in all.",
		countOf(n.LoadBalancers, "load balancer"), countOf(n.Listeners, "listener"), countOf(n.Rules, "rule"),
		countOf(n.TargetGroups, "target group"), countOf(n.WebACLs, "web ACL"), countOf(n.Calls, "call")))
	if path == "-" {
		path = "FILE"
	}
	c.say("To rehearse a change:")
	c.say("  terraform state pull > prod.tfstate")
	c.say("  fakelb exec --memory --fixtures " + shellescape.Quote(path) + " --terraform-state prod.tfstate -- terraform apply")
	if !r.Incomplete {
		return nil
	}
	c.warn("the copy is incomplete, since reads were denied or failed")
	if len(r.Denied) > 0 {
		c.warn("`fakelb pull --policy` prints the IAM policy that a pull needs")
	}
	return exitIncomplete
}

// say writes a line of progress, which may hold names from AWS.
func (c cli) say(sentence string) {
	fmt.Fprintln(c.err, quoteControls(sentence))
}

func (c cli) askMFACode(device string) (string, error) {
	fmt.Fprintf(c.err, "Enter MFA code for %s: ", quoteControls(device))
	var code string
	if _, err := fmt.Fscanln(c.in, &code); err != nil {
		return "", errors.New("the role needs an MFA code on standard input")
	}
	return code, nil
}
