package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/aws/accounts"
	"github.com/fakelb/fakelb/internal/sandbox"
	"github.com/fakelb/fakelb/internal/server/admin"
)

type execCommand struct {
	serverFlags
	identityFlags
	sandboxFlags
	Endpoint string
	Command  []string

	flags *pflag.FlagSet
}

func newExecCommand() *execCommand {
	return &execCommand{serverFlags: serverFlags{Listen: "127.0.0.1:0", LogLevel: slog.LevelWarn}}
}

func (e *execCommand) declare(flags *pflag.FlagSet) {
	e.identityFlags.declare(flags)
	e.sandboxFlags.declare(flags)
	flags.StringVar(&e.Endpoint, "endpoint", "", "use the running server at this `URL`, in place of starting one")
	e.serverFlags.declare(flags)
	flags.SetInterspersed(false) // the flags after the command are its own
	e.flags = flags
}

func (e *execCommand) receive(args []string) {
	e.Command = args
}

func (e *execCommand) validate() error {
	if !e.flags.Changed("endpoint") {
		return errors.Join(e.serverFlags.validate(), e.identityFlags.validate())
	}
	_, err := parseURL("--endpoint", e.Endpoint)
	e.declared.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			err = errors.New("--" + flag.Name + " sets up a server, and with --endpoint exec starts none")
		}
	})
	return errors.Join(err, e.identityFlags.validate())
}

func (e *execCommand) Run(c *console) error {
	cfg, err := e.sandboxFlags.config(c)
	if err != nil {
		return err
	}
	summary := newSummary()
	defer summary.print(c)
	if e.Endpoint != "" {
		return e.runAgainstRunningServer(c, cfg, summary)
	}
	return e.runAgainstOwnServer(c, cfg, summary)
}

func (e *execCommand) runAgainstOwnServer(c *console, cfg sandbox.Config, summary *summary) error {
	l, err := e.listen(c, summary.add)
	if err != nil {
		return err
	}
	// The server outlives any signal, for as long as the command takes to wind down.
	ctx, stop := context.WithCancel(c.ctx)
	served := make(chan error, 1)
	go func() { served <- l.serve(ctx) }()

	health := l.server.Admin.Health()
	summary.fixtures = health.Fixtures
	e.aim(&cfg, localURL(l.api.Addr().String()), health)
	if l.traffic != nil {
		cfg.Traffic, err = url.Parse(localURL(l.traffic.Addr().String()))
	}
	if err == nil {
		err = e.runInSandbox(c, cfg)
	}
	stop()
	return errors.Join(err, <-served)
}

// runAgainstRunningServer heeds only the sandbox's accounts, since others may share the server.
func (e *execCommand) runAgainstRunningServer(c *console, cfg sandbox.Config, summary *summary) error {
	client := clientOf(e.Endpoint)
	ctx, cancel := context.WithTimeout(c.ctx, healthTimeout)
	defer cancel()
	health, err := get[admin.Health](ctx, client, "health", nil)
	if err != nil {
		return err
	}
	e.aim(&cfg, client.endpoint(), health)
	accounts := map[string]bool{accountOf(cfg.Key): true}
	for _, profile := range cfg.Profiles {
		accounts[cmp.Or(profile.Account, accountOf(cfg.Key))] = true
	}
	cfg.Terraform.Accounts = slices.Collect(maps.Keys(accounts))

	status := e.runInSandbox(c, cfg)
	ctx, cancel = context.WithTimeout(c.ctx, summaryTimeout)
	defer cancel()
	// A server that has gone by now has nothing to add to what the command said of that.
	list, _ := get[admin.CallList](ctx, client, "calls", url.Values{"since": {strconv.FormatInt(health.LastCall, 10)}})
	summary.addThoseOf(accounts, list.Calls)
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
func (e *execCommand) aim(cfg *sandbox.Config, endpoint string, health admin.Health) {
	home, active := e.named(), sandbox.ActiveProfile()
	cfg.RegionNamed = home.Region != ""
	home.Account = cmp.Or(home.Account, e.Profile[active])
	home = withFixtures(home, health.Fixtures)
	home.Account, home.Region = cmp.Or(home.Account, cfg.Profiles[active].Account), cmp.Or(home.Region, cfg.Profiles[active].Region)

	cfg.Client = clientAt(endpoint, home)
	cfg.Profiles[sandbox.DefaultProfile] = sandbox.Profile{Account: e.Profile[sandbox.DefaultProfile]} // the rest is home's
	cfg.Terraform.RealWaits = e.RealWaits || health.Timing == "aws"
}

func (e *execCommand) runInSandbox(c *console, cfg sandbox.Config) error {
	box, err := sandbox.Open(cfg)
	if err != nil {
		return err
	}
	cmd, err := box.Command(c.ctx, e.Command[0], e.Command[1:]...)
	if err == nil {
		err = runInForeground(c, cmd)
	}
	if failure := box.Close(); failure != nil {
		warn(c, failure.Error())
	}
	return err
}
