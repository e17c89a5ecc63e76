package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// serverFlags are those of serve and exec. A repeatable flag also takes a list with commas, as its variable does.
type serverFlags struct {
	Listen       string
	AllowHost    []string
	Data         string
	Memory       bool
	Rules        string
	DisableRule  []string
	References   string
	Timing       string
	Quota        map[string]int
	Fixtures     []string
	Faults       []string
	Upstream     string
	UpstreamOnly []string
	Traffic      string
	Target       []string
	LogLevel     slog.Level
	LogFormat    string

	declared *pflag.FlagSet
}

// declare takes the defaults of --listen and --log-level from f.
func (f *serverFlags) declare(into *pflag.FlagSet) {
	flags := pflag.NewFlagSet("server", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringVar(&f.Listen, "listen", f.Listen, "the `ADDR` to listen on; port 0 picks a free one")
	flags.StringSliceVar(&f.AllowHost, "allow-host", nil, "also answer to this public `NAME` in the Host header")
	flags.StringVar(&f.Data, "data", "fakelb.db", "the database `FILE`")
	flags.BoolVar(&f.Memory, "memory", false, "keep nothing on disk")
	flags.Var(oneOf(&f.Rules, rule.Names(rule.Sets())...), "rules",
		"current is AWS today; standard adds two of the NLB health check limits that it lifted in November 2022, and strict all of them")
	flags.StringSliceVar(&f.DisableRule, "disable-rule", nil, "switch off the rule with this `ID`")
	flags.Var(oneOf(&f.References, "any", "known"), "references",
		"any takes unseen subnets, groups and certificates on trust; known refuses them")
	flags.Var(oneOf(&f.Timing, "instant", "aws"), "timing", "aws gives provisioning, health checks and draining their real durations")
	flags.Func("quota", "change a quota, as `NAME=N`", f.addQuotas)
	flags.StringSliceVar(&f.Fixtures, "fixtures", nil, "a `FILE` of resources that exist at start")
	flags.StringSliceVar(&f.Faults, "faults", nil, "a fault script's `FILE`, or one of "+builtInScripts())
	flags.StringVar(&f.Upstream, "upstream", "", "the `URL` of another emulator, for the services other than ELB and WAF")
	flags.StringSliceVar(&f.UpstreamOnly, "upstream-only", nil, "send only this `SERVICE` to --upstream, and keep the rest here")
	flags.StringVar(&f.Traffic, "traffic", "", "carry real traffic through the load balancers, on this `ADDR`")
	flags.StringSliceVar(&f.Target, "target", nil, "where a registered target really listens, as `ID[:PORT]=HOST:PORT`")
	flags.TextVar(&f.LogLevel, "log-level", f.LogLevel, "the least `LEVEL` to log: debug, info, warn or error")
	flags.Var(oneOf(&f.LogFormat, "text", "json"), "log-format", "the format of the log")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Usage += " ($" + variableOf(flag) + ")" })
	into.AddFlagSet(flags)
	f.declared = flags
}

func variableOf(flag *pflag.Flag) string {
	return "FAKELB_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

// readVariables sets the flags that were not given. An empty variable, which is what Compose and CI make of an unset
// one, leaves the default.
func (f *serverFlags) readVariables() (err error) {
	dataGiven := f.declared.Changed("data")
	f.declared.VisitAll(func(flag *pflag.Flag) {
		overruled := flag.Changed || flag.Name == "memory" && dataGiven
		if value := os.Getenv(variableOf(flag)); value != "" && !overruled && err == nil {
			if err = f.declared.Set(flag.Name, value); err != nil {
				err = fmt.Errorf("%s: %w", variableOf(flag), err)
			}
		}
	})
	return err
}

func (f *serverFlags) addQuotas(settings string) error {
	if f.Quota == nil {
		f.Quota = map[string]int{}
	}
	for setting := range strings.SplitSeq(settings, ",") {
		name, number, _ := strings.Cut(setting, "=")
		limit, err := strconv.Atoi(number)
		if err != nil {
			return errors.New("must be NAME=N")
		}
		f.Quota[name] = limit
	}
	return nil
}

// check also makes a misspelt rule or quota count as wrong usage.
func (f *serverFlags) check() error {
	if err := f.readVariables(); err != nil {
		return err
	}
	if err := f.setUpstream(new(app.Config)); err != nil {
		return err
	}
	if f.Listen == "" {
		return errors.New("--listen needs an address, such as 127.0.0.1:4566")
	}
	for _, name := range f.AllowHost {
		if name == "" || strings.ContainsAny(name, "/* ") {
			return fmt.Errorf("--allow-host needs a name such as fakelb.example.com, not %q", name)
		}
	}
	if f.Data == "" && !f.Memory {
		return errors.New("--data needs a file; pass --memory to keep nothing on disk")
	}
	return f.policy().Check(app.Rules())
}

func (f *serverFlags) policy() *rule.Policy {
	return &rule.Policy{Set: rule.Set(f.Rules), Disabled: f.DisableRule, Quotas: f.Quota}
}

func (f *serverFlags) setUpstream(cfg *app.Config) (err error) {
	if cfg.UpstreamOnly = f.UpstreamOnly; f.Upstream != "" {
		if cfg.Upstream, err = parseURL("--upstream", f.Upstream); err != nil {
			return err
		}
	}
	_, err = cfg.ChooseUpstream()
	return err
}

func (f *serverFlags) logHandler(w io.Writer) slog.Handler {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.NewJSONHandler(w, options)
	}
	return slog.NewTextHandler(w, options)
}

func (f *serverFlags) config(c cli) (cfg app.Config, err error) {
	cfg = app.Config{
		Settings:     call.Settings{Policy: *f.policy(), KnownReferences: f.References == "known", AWSTiming: f.Timing == "aws"},
		Traffic:      dataplane.Config{Targets: f.Target},
		AllowedHosts: append(f.AllowHost, f.Listen),
	}
	if !f.Memory {
		cfg.Data = f.Data
	}
	if err = f.setUpstream(&cfg); err != nil {
		return cfg, err
	}
	if cfg.Fixtures, err = readAll(f.Fixtures, c.readFixture); err != nil {
		return cfg, err
	}
	cfg.Faults, err = readAll(f.Faults, c.readScript)
	return cfg, err
}
