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
	flags.StringVar(&f.Listen, "listen", f.Listen, "listen on this `ADDR`; port 0 picks a free port")
	flags.StringSliceVar(&f.AllowHost, "allow-host", nil, "accept this public host `NAME` in the Host header; repeatable")
	flags.StringVar(&f.Data, "data", "fakelb.db", "keep the resources in this database `FILE`")
	flags.BoolVar(&f.Memory, "memory", false, "keep the resources in memory only, and ignore --data")
	flags.Var(oneOf(&f.Rules, rule.Names(rule.Sets())...), "rules",
		"the validation rule set: current is AWS today; standard adds two NLB health\n"+
			"check restrictions that AWS removed in November 2022; strict adds all of them")
	flags.StringSliceVar(&f.DisableRule, "disable-rule", nil, "turn off the validation rule with this `ID` (see fakelb rules); repeatable")
	flags.Var(oneOf(&f.References, "any", "known"), "references",
		"any accepts IDs of subnets, security groups, certificates and the like\nthat fakelb has never seen; known refuses them")
	flags.Var(oneOf(&f.Timing, "instant", "aws"), "timing",
		"aws makes provisioning, first health checks and draining take realistic time")
	flags.Func("quota", "change a service quota, as `NAME=N` (see docs/quotas.md); repeatable", f.addQuotas)
	flags.StringSliceVar(&f.Fixtures, "fixtures", nil, "create the resources in this fixture `FILE` at startup; repeatable")
	flags.StringSliceVar(&f.Faults, "faults", nil, "load this fault script `FILE`, or a built-in script\n("+builtInScripts()+"); repeatable")
	flags.StringVar(&f.Upstream, "upstream", "", "forward calls for services other than ELB and WAF to the emulator at this `URL`")
	flags.StringSliceVar(&f.UpstreamOnly, "upstream-only", nil, "forward only this `SERVICE` to --upstream; repeatable")
	flags.StringVar(&f.Traffic, "traffic", "", "serve real traffic through the load balancers on this `ADDR`")
	flags.StringSliceVar(&f.Target, "target", nil, "map a registered target to a backend, as `ID[:PORT]=HOST:PORT`; repeatable")
	flags.TextVar(&f.LogLevel, "log-level", f.LogLevel, "the lowest `LEVEL` to log: debug, info, warn or error")
	flags.Var(oneOf(&f.LogFormat, "text", "json"), "log-format", "the format of the log")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Usage += "\n[$" + variableOf(flag) + "]" })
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
