package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"net/url"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/sandbox"
	"github.com/fakelb/fakelb/internal/server/admin"
)

// execution is one run of exec: its flags and its command.
type execution struct {
	cli
	serverFlags
	identityFlags
	sandboxFlags
	Endpoint string
	Command  []string
}

func (c cli) execCommand() *cobra.Command {
	e := &execution{cli: c, serverFlags: serverFlags{Listen: "127.0.0.1:0", LogLevel: slog.LevelWarn}}
	cmd := &cobra.Command{
		Use: "exec [flags] -- COMMAND...", Short: "Run a command, such as Terraform, against fakelb instead of AWS", Args: atLeast("COMMAND"),
		Long: "It starts a server, gives the command fake AWS credentials, and exits with the command's exit code. Terraform and\n" +
			"OpenTofu get a separate local state in .fakelb/. Terraform providers other than AWS's still act on real resources.",
		Example: "  fakelb exec -- terraform apply\n  fakelb exec --memory -- aws elbv2 describe-load-balancers",
		PreRunE: e.check, RunE: c.action(e.execute),
	}
	flags := cmd.Flags()
	e.identityFlags.declare(flags)
	e.sandboxFlags.declare(flags)
	flags.StringVar(&e.Endpoint, "endpoint", "", "use the running server at this `URL` instead of starting one")
	e.serverFlags.declare(flags)
	flags.SetInterspersed(false) // the flags after the command are its own
	return cmd
}

func (e *execution) check(cmd *cobra.Command, _ []string) error {
	if !cmd.Flags().Changed("endpoint") {
		return errors.Join(e.serverFlags.check(), e.identityFlags.check())
	}
	_, err := parseURL("--endpoint", e.Endpoint)
	e.declared.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			err = errors.New("--" + flag.Name + " sets up a server, and with --endpoint exec starts none")
		}
	})
	return errors.Join(err, e.identityFlags.check())
}

func (e *execution) execute(ctx context.Context, command []string) error {
	e.Command = command
	cfg, err := e.sandboxFlags.config(e.cli)
	if err != nil {
		return err
	}
	summary := newSummary()
	defer summary.print(e.cli)
	if e.Endpoint != "" {
		return e.runAgainstRunningServer(ctx, cfg, summary)
	}
	return e.runAgainstOwnServer(ctx, cfg, summary)
}

func (e *execution) runAgainstOwnServer(ctx context.Context, cfg sandbox.Config, summary *summary) error {
	server, err := e.serverFlags.config(e.cli)
	if err != nil {
		return err
	}
	server.OnCall = summary.add
	log := newLogWriter(e.err, e.logHandler)
	defer log.flush()
	l, err := listen(ctx, &e.serverFlags, server, log)
	if err != nil {
		return err
	}
	// The server outlives any signal, for as long as the command takes to wind down.
	serving, stop := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() { served <- l.serve(serving) }()

	health := l.server.Admin.Health()
	summary.fixtures = health.Fixtures
	e.aim(&cfg, localURL(l.api.Addr().String()), health)
	if l.traffic != nil {
		cfg.Traffic, err = url.Parse(localURL(l.traffic.Addr().String()))
	}
	if err == nil {
		err = e.runInSandbox(ctx, cfg, summary)
	}
	stop()
	return errors.Join(err, <-served)
}

// runAgainstRunningServer heeds only the sandbox's accounts, since others may share the server.
func (e *execution) runAgainstRunningServer(ctx context.Context, cfg sandbox.Config, summary *summary) error {
	client := clientOf(e.Endpoint)
	health, err := healthOf(ctx, client)
	if err != nil {
		return err
	}
	e.aim(&cfg, client.Endpoint, health)
	accounts := map[string]bool{accountOf(cfg.Key): true}
	for _, profile := range cfg.Profiles {
		accounts[cmp.Or(profile.Account, accountOf(cfg.Key))] = true
	}
	cfg.Terraform.Accounts = slices.Collect(maps.Keys(accounts))

	status := e.runInSandbox(ctx, cfg, summary)
	ctx, cancel := context.WithTimeout(ctx, summaryTimeout)
	defer cancel()
	summary.addJournal(ctx, client, cfg.Terraform.Accounts, health.LastCall)
	return status
}

func accountOf(key string) string {
	if accounts.IsID(key) {
		return key
	}
	return accounts.Default
}

// aim points the sandbox at a server, and chooses its account and region: those that the user named, else the
// fixtures', else those of the profile that the user's clients would use.
func (e *execution) aim(cfg *sandbox.Config, endpoint string, health admin.Health) {
	home, active := e.named(), sandbox.ActiveProfile()
	cfg.RegionNamed = home.Region != ""
	home.Account = cmp.Or(home.Account, e.Profile[active])
	home = withFixtures(home, health.Fixtures)
	home.Account, home.Region = cmp.Or(home.Account, cfg.Profiles[active].Account), cmp.Or(home.Region, cfg.Profiles[active].Region)

	cfg.Client = clientAt(endpoint, home)
	cfg.Profiles[sandbox.DefaultProfile] = sandbox.Profile{Account: e.Profile[sandbox.DefaultProfile]} // the rest is home's
	cfg.Terraform.RealWaits = e.RealWaits || health.Timing == "aws"
}

// compareState finds what the state has and the server lacks. It must come first, since Terraform may create just that.
func (e *execution) compareState(ctx context.Context, cfg sandbox.Config, summary *summary) {
	if others := e.state.otherProviders(); len(others) > 0 { // which would be too late among the last lines
		e.warn(e.TerraformState + " has resources of providers that the sandbox does not cover, " +
			"so Terraform can change or delete the real ones: " + listOf(others))
	}
	var err error
	summary.stateFile = e.TerraformState
	if summary.absent, err = e.state.absentFrom(ctx, clientOf(cfg.Endpoint), accountOf(cfg.Key)); err != nil {
		e.warn("cannot tell which resources of " + e.TerraformState + " fakelb has: " + err.Error())
	}
}

func (e *execution) runInSandbox(ctx context.Context, cfg sandbox.Config, summary *summary) error {
	e.compareState(ctx, cfg, summary)
	box, err := sandbox.Open(cfg)
	if err != nil {
		return err
	}
	cmd, err := box.Command(ctx, e.Command[0], e.Command[1:]...)
	if err == nil {
		err = e.runInForeground(cmd)
	}
	if failure := box.Close(); failure != nil {
		e.warn(failure.Error())
	}
	return err
}
