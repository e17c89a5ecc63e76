package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/fixtures"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/suggest"
	"github.com/fakelb/fakelb/internal/base/version"
)

// command is one thing that the program can do.
type command interface {
	declare(flags *pflag.FlagSet)
	Run(c *console) error
}

// receiver is a command that has arguments.
type receiver interface {
	receive(args []string)
}

// validator is a command with more to check than the form of each flag. Its error means wrong usage.
type validator interface {
	validate() error
}

// parse returns the command that args choose, with its flags set, or nil if it has printed the help that they ask for.
func parse(c *console, args []string) (command, error) {
	var p parser
	root := p.tree()
	root.SilenceErrors, root.SilenceUsage, root.Version = true, true, version.String()
	root.SetOut(c.out)
	root.SetErr(c.err)
	root.SetArgs(append([]string{}, args...)) // nil would stand for os.Args
	node, err := root.ExecuteC()
	if err != nil && node.Name() == "env" && !node.Flags().Changed("json") {
		fmt.Fprintln(c.out, failedForEval)
	}
	return p.chosen, err
}

// parser keeps running apart from parsing, so that any error of cobra's is one of usage.
type parser struct {
	chosen command
}

func (p *parser) tree() *cobra.Command {
	script := "FILE is a script, - for standard input, or one of " + builtInScripts() + "."
	return group(p.leaf("fakelb", newServeCommand(), "A local server that answers as AWS's ELBv2, Classic ELB and WAFv2 APIs do"),
		p.leaf("serve", newServeCommand(), "Run the server; this is the default"),
		p.leaf("exec -- COMMAND...", newExecCommand(), "Run a command in a sandbox, against a server of its own"),
		p.leaf("env", &envCommand{}, "Print the variables that point AWS clients at the server, for eval"),
		p.leaf("rules [ID]", &rulesCommand{}, "List the rules by which calls are refused",
			"ID is a rule's, or the start of several, such as elbv2.listener."),
		group(branch("faults", "Script faults on a running server"),
			p.leaf("set FILE", &faultsSetCommand{}, "Arm a script in place of the present faults", script),
			p.leaf("list", &faultsListCommand{}, "List the armed faults with their hits"),
			p.leaf("clear", &faultsClearCommand{}, "Disarm the faults"),
			p.leaf("verify", &faultsVerifyCommand{}, "Fail if no fault is armed, or one never fired or was not used up"),
			p.leaf("check FILE", &faultsCheckCommand{}, "Validate a script, without a server", script),
		),
		p.leaf("calls", &callsCommand{}, "Show the call journal"),
		group(branch("state", "Save, restore or clear state"),
			p.leaf("export [FILE]", &stateExportCommand{}, "Write the state as JSON, to a file or to standard output"),
			p.leaf("import FILE", &stateImportCommand{}, "Replace the state with an export: all of it or none",
				"FILE is an export, or - for standard input."),
			p.leaf("reset", &stateResetCommand{}, "Delete the resources"),
		),
		group(p.leaf("clock", &clockShowCommand{}, "Show or advance the server's clock"),
			p.leaf("show", &clockShowCommand{}, "Print the server's time"),
			p.leaf("advance DURATION", &clockAdvanceCommand{}, "Move the server's clock forward",
				"DURATION is how far, such as 90s or 5m."),
		),
		p.leaf("explain URL", &explainCommand{}, "Say what a load balancer and its web ACL would do with a request",
			"URL has the load balancer's DNS name or NAME.localhost, the listener's port and a path."),
		group(p.leaf("targets", &targetsListCommand{}, "Say where targets really listen, or set their health by hand"),
			p.leaf("list", &targetsListCommand{}, "List the mappings, and health set by hand"),
			p.leaf("map MAPPING...", &targetsMapCommand{}, "Say where registered targets really listen", "MAPPING is ID[:PORT]=HOST:PORT."),
			p.leaf("unmap TARGET...", &targetsUnmapCommand{}, "Remove mappings", "TARGET is ID[:PORT], as it was mapped."),
			p.leaf("health TARGET STATE", &targetsHealthCommand{}, "Set a target's health by hand",
				"TARGET is ID[:PORT]. STATE is healthy, unhealthy, initial, or auto to undo."),
		),
		p.leaf("health", &healthCommand{}, "Exit with 0 if the server answers"),
		p.leaf("version", &versionCommand{}, "Print the version"),
	)
}

// leaf returns the node that chooses cmd. After its name, use lists its arguments: NEEDED, [OPTIONAL] or REPEATED...
func (p *parser) leaf(use string, cmd command, summary string, details ...string) *cobra.Command {
	node := &cobra.Command{
		Use: use, Short: summary, Long: summary + ". " + strings.Join(details, " "), Args: checkArguments,
		RunE: func(_ *cobra.Command, args []string) error {
			p.chosen = cmd
			if r, ok := cmd.(receiver); ok {
				r.receive(args)
			}
			if v, ok := cmd.(validator); ok {
				return v.validate()
			}
			return nil
		},
	}
	node.Flags().SortFlags = false
	cmd.declare(node.Flags())
	if node.Flags().Lookup("all-accounts") != nil {
		node.MarkFlagsMutuallyExclusive("account", "all-accounts")
	}
	return node
}

// branch returns a node that does nothing without a subcommand.
func branch(name, summary string) *cobra.Command {
	return &cobra.Command{Use: name, Short: summary, Args: checkArguments, RunE: func(node *cobra.Command, _ []string) error {
		return fmt.Errorf("%s needs one of %s", name, strings.Join(subcommands(node), ", "))
	}}
}

func group(parent *cobra.Command, children ...*cobra.Command) *cobra.Command {
	parent.AddCommand(children...)
	return parent
}

func subcommands(node *cobra.Command) []string {
	return list.Map(node.Commands(), (*cobra.Command).Name)
}

// checkArguments holds a command to the arguments that its usage line lists.
func checkArguments(node *cobra.Command, args []string) error {
	wanted := strings.Fields(strings.Replace(node.Use, " -- ", " ", 1))[1:]
	switch {
	case len(args) < len(wanted) && !strings.HasPrefix(wanted[len(args)], "["):
		return fmt.Errorf("%s needs %s", node.Name(), strings.TrimSuffix(wanted[len(args)], "..."))
	case len(args) <= len(wanted) || strings.HasSuffix(node.Use, "..."):
		return nil
	case node.HasSubCommands():
		return suggest.Unknown("command", args[0], subcommands(node))
	default:
		return fmt.Errorf("unexpected argument %q", args[len(wanted)])
	}
}

func builtInScripts() string {
	return strings.Join(fixtures.FaultScriptNames(), ", ")
}
