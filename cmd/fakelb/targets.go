package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/dataplane/targets"
	"github.com/fakelb/fakelb/internal/service/health"
)

type targetsListCommand struct {
	clientFlags
}

func (t *targetsListCommand) Run(c *console) error {
	return callTargets(c, &t.clientFlags, http.MethodGet, nil)
}

type targetsMapCommand struct {
	clientFlags
	Mappings []string
}

func (t *targetsMapCommand) receive(args []string) {
	t.Mappings = args
}

func (t *targetsMapCommand) Run(c *console) error {
	return mergeMappings(c, &t.clientFlags, t.Mappings, targets.ParseMapping)
}

type targetsUnmapCommand struct {
	clientFlags
	Targets []string
}

func (t *targetsUnmapCommand) receive(args []string) {
	t.Targets = args
}

func (t *targetsUnmapCommand) Run(c *console) error {
	return mergeMappings(c, &t.clientFlags, t.Targets, func(text string) (targets.Mapping, error) {
		selector, err := targets.ParseSelector(text)
		return targets.Mapping{Selector: selector}, err
	})
}

type targetsHealthCommand struct {
	clientFlags
	Target      string
	State       string
	Group       string
	Reason      string
	Description string
}

func (t *targetsHealthCommand) declare(flags *pflag.FlagSet) {
	t.clientFlags.declare(flags)
	flags.StringVar(&t.Group, "group", "", "only in the target group or Classic Load Balancer with this `NAME` or ARN")
	flags.StringVar(&t.Reason, "reason", "", "the reason `CODE` to report, such as Target.Timeout")
	flags.StringVar(&t.Description, "description", "", "the `TEXT` to report as the description")
}

func (t *targetsHealthCommand) receive(args []string) {
	t.Target, t.State = args[0], args[1]
}

func (t *targetsHealthCommand) validate() error {
	if states := []string{"healthy", "unhealthy", "initial", "auto"}; !slices.Contains(states, t.State) {
		return fmt.Errorf("the state must be one of %s", strings.Join(states, ", "))
	}
	return nil
}

func (t *targetsHealthCommand) Run(c *console) error {
	selector, err := targets.ParseSelector(t.Target)
	if err != nil {
		return err
	}
	override := targets.Override{Selector: selector, Group: t.Group}
	if t.State != "auto" {
		override.Verdict = health.Verdict{State: health.State(t.State), Reason: t.Reason, Description: t.Description}
	}
	return mergeTargets(c, &t.clientFlags, targets.Entries{Health: []targets.Override{override}})
}

func mergeMappings(c *console, f *clientFlags, texts []string, parse func(string) (targets.Mapping, error)) error {
	var entries targets.Entries
	for _, text := range texts {
		mapping, err := parse(text)
		if err != nil {
			return err
		}
		entries.Mappings = append(entries.Mappings, mapping)
	}
	return mergeTargets(c, f, entries)
}

func mergeTargets(c *console, f *clientFlags, entries targets.Entries) error {
	body, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	return callTargets(c, f, http.MethodPatch, body)
}

// callTargets calls the route, and prints the entries that it answers with.
func callTargets(c *console, f *clientFlags, method string, body []byte) error {
	reply, err := f.request(c.ctx, method, "targets", nil, body)
	if err != nil {
		return err
	}
	return show(c, f, reply, func(e targets.Entries) error {
		rows := [][]string{{"TARGET", "ACCOUNT", "GROUP", "SETTING"}}
		for _, m := range e.Mappings {
			rows = append(rows, []string{m.String(), cmp.Or(m.Account, "any"), "any", "listens at " + m.Address})
		}
		for _, o := range e.Health {
			setting := strings.TrimSpace("is " + string(o.State) + " " + o.Reason)
			rows = append(rows, []string{o.String(), cmp.Or(o.Account, "any"), cmp.Or(o.Group, "any"), setting})
		}
		return printTable(c, rows)
	})
}
