package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/store"
)

func (c cli) faultsCommand() *cobra.Command {
	faults := &cobra.Command{
		Use: "faults", Short: "Inject errors, delays and stale reads into API calls", Args: exactly(), RunE: needsSubcommand,
		Long: "A fault script says which calls go wrong, and how. A fault that is loaded into a server is called armed.\n" +
			"The format of a script is in docs/faults.md.",
	}
	aboutFile := "FILE is a fault script in YAML or JSON, - for standard input, or the name of a built-in script:\n" + builtInScripts() + "."

	var keep bool
	set := c.clientCommand(func(ctx context.Context, r remote, args []string) error { return r.setFaults(ctx, args[0], keep) },
		&cobra.Command{Use: "set FILE", Short: "Load a fault script, replacing the armed faults", Long: aboutFile, Args: exactly("FILE")})
	set.Flags().BoolVar(&keep, "append", false, "keep the armed faults, and add these after them")

	check := &cobra.Command{Use: "check FILE", Short: "Validate a fault script, without a server", Long: aboutFile, Args: exactly("FILE")}
	asJSON := check.Flags().Bool("json", false, "print the parsed faults as JSON")
	check.RunE = c.action(func(_ context.Context, args []string) error { return c.checkFaults(args[0], *asJSON) })

	faults.AddCommand(set, check,
		c.clientCommand(func(ctx context.Context, r remote, _ []string) error { return r.printFaults(r.Faults(ctx)) },
			&cobra.Command{Use: "list", Short: "List the armed faults, and how often each matched and fired", Args: exactly()}),
		c.clientCommand(func(ctx context.Context, r remote, _ []string) error { return r.printFaults(r.ClearFaults(ctx)) },
			&cobra.Command{Use: "clear", Short: "Remove the armed faults", Args: exactly()}),
		c.clientCommand(verifyFaults, &cobra.Command{
			Use: "verify", Short: "Check that the faults fired as scripted", Args: exactly(),
			Long: "The exit code is 1 if no fault is armed, or if a fault never fired or fired less often than its times or sequence\n" +
				"asks for. A fault with probability, throttle, stale or pass need not fire, unless it has times.",
		}),
	)
	return faults
}

func (r remote) setFaults(ctx context.Context, name string, keep bool) error {
	script, err := r.readScript(name)
	if err != nil {
		return err
	}
	arm := r.ReplaceFaults
	if keep {
		arm = r.AppendFaults
	}
	return inFile(name, r.printFaults(arm(ctx, script)))
}

func verifyFaults(ctx context.Context, r remote, _ []string) error {
	list, err := r.Faults(ctx)
	if err := r.printFaults(list, err); err != nil {
		return err
	}
	if err = fault.Verify(list.Faults); errors.Is(err, fault.ErrNoneArmed) && r.Account != "" {
		return fmt.Errorf("%w for account %s alone; --all-accounts also verifies those for all", err, r.Account)
	}
	return err
}

func (c cli) checkFaults(name string, asJSON bool) error {
	data, err := c.readScript(name)
	if err != nil {
		return err
	}
	var injector fault.Injector
	script, err := fault.Parse(data, app.APIs())
	if err == nil {
		err = injector.Replace("", script)
	}
	if err != nil {
		return inFile(name, err)
	}
	hints := script.Hints(app.APIs(), app.Rules())
	c.warn(hints...)
	if asJSON {
		return c.printJSON(admin.FaultList{Faults: injector.List("", store.Clocks{}), Hints: hints})
	}
	_, err = fmt.Fprintf(c.out, "The script is valid. Faults: %d.\n", len(script.Faults))
	return err
}

func (r remote) printFaults(list admin.FaultList, err error) error {
	if err != nil {
		return err
	}
	r.warn(list.Hints...)
	if r.asJSON || len(list.Faults) == 0 {
		return r.printLine(list, "No faults are armed.")
	}
	rows := [][]string{{"NAME", "EFFECT", "MATCHED", "HITS", "STATE"}}
	for _, f := range list.Faults {
		state := "armed"
		if f.UsedUp {
			state = "used up"
		} else if f.Pending > 0 {
			state = strconv.Itoa(f.Pending) + " to go"
		}
		rows = append(rows, []string{f.Name, strings.Join(f.Effects, "+"), strconv.Itoa(f.Matched), strconv.Itoa(f.Hits), state})
	}
	return r.printTable(rows)
}

func builtInScripts() string {
	return strings.Join(fault.BuiltInNames(), ", ")
}
