package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/health"
)

func (c cli) targetsCommand() *cobra.Command {
	cmd := c.clientCommand(listTargets,
		&cobra.Command{Use: "targets", Short: "Map targets to local backends, or override their health", Args: exactly()})
	cmd.AddCommand(
		c.clientCommand(listTargets, &cobra.Command{Use: "list", Short: "List the mappings and the health overrides", Args: exactly()}),
		c.clientCommand(mergeMappings(targets.ParseMapping), &cobra.Command{
			Use: "map MAPPING...", Short: "Send a registered target's traffic and health checks to a backend", Args: atLeast("MAPPING"),
			Long: "MAPPING is ID[:PORT]=HOST:PORT. ID is the target's instance ID, IP address or Lambda ARN, and HOST:PORT is where the\n" +
				"backend listens. Without the first PORT, every port of the target is mapped.",
			Example: "  fakelb targets map 10.0.1.10=127.0.0.1:8001",
		}),
		c.clientCommand(mergeMappings(parseUnmapping), &cobra.Command{
			Use: "unmap TARGET...", Short: "Remove mappings", Long: "TARGET is the ID[:PORT] that was mapped.", Args: atLeast("TARGET"),
		}),
		c.targetHealthCommand(),
	)
	return cmd
}

func (c cli) targetHealthCommand() *cobra.Command {
	var o targets.Override
	cmd := c.clientCommand(func(ctx context.Context, r remote, args []string) (err error) {
		if o.Selector, err = targets.ParseSelector(args[0]); err != nil {
			return err
		}
		if o.State = health.State(args[1]); o.State == "auto" {
			o.Verdict = health.Verdict{}
		}
		return r.printTargets(r.MergeTargets(ctx, targets.Entries{Health: []targets.Override{o}}))
	}, &cobra.Command{
		Use: "health TARGET STATE", Short: "Override the health of a target", Args: exactly("TARGET", "STATE"),
		Long:    "TARGET is ID[:PORT]. STATE is healthy, unhealthy or initial, or auto to remove the override.",
		Example: "  fakelb targets health 10.0.1.10 unhealthy --reason Target.Timeout",
		PreRunE: func(_ *cobra.Command, args []string) error {
			if states := []string{"healthy", "unhealthy", "initial", "auto"}; !slices.Contains(states, args[1]) {
				return fmt.Errorf("the state must be one of %s", strings.Join(states, ", "))
			}
			return nil
		},
	})
	cmd.Flags().StringVar(&o.Group, "group", "", "apply only in the target group or Classic Load Balancer with this `NAME` or ARN")
	cmd.Flags().StringVar(&o.Reason, "reason", "", "the reason `CODE` to report, such as Target.Timeout")
	cmd.Flags().StringVar(&o.Description, "description", "", "the description `TEXT` to report")
	return cmd
}

func listTargets(ctx context.Context, r remote, _ []string) error {
	return r.printTargets(r.Targets(ctx))
}

// parseUnmapping returns a mapping with no address, which removes the target's.
func parseUnmapping(text string) (targets.Mapping, error) {
	selector, err := targets.ParseSelector(text)
	return targets.Mapping{Selector: selector}, err
}

func mergeMappings(parse func(string) (targets.Mapping, error)) func(context.Context, remote, []string) error {
	return func(ctx context.Context, r remote, args []string) (err error) {
		mappings := make([]targets.Mapping, len(args))
		for i, text := range args {
			if mappings[i], err = parse(text); err != nil {
				return err
			}
		}
		return r.printTargets(r.MergeTargets(ctx, targets.Entries{Mappings: mappings}))
	}
}

func (r remote) printTargets(e targets.Entries, err error) error {
	if err != nil {
		return err
	}
	if r.asJSON {
		return r.printJSON(e)
	}
	rows := [][]string{{"TARGET", "ACCOUNT", "GROUP", "SETTING"}}
	for _, m := range e.Mappings {
		rows = append(rows, []string{m.String(), cmp.Or(m.Account, "any"), "any", "listens at " + m.Address})
	}
	for _, o := range e.Health {
		setting := strings.TrimSpace("is " + string(o.State) + " " + o.Reason)
		rows = append(rows, []string{o.String(), cmp.Or(o.Account, "any"), cmp.Or(o.Group, "any"), setting})
	}
	return r.printTable(rows)
}
