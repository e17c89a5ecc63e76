package main

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/base/suggest"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/service/rule"
)

func (c cli) rulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "rules [ID]", Short: "List the validation rules by which fakelb refuses API calls", Args: atMost(1),
		Long: "Give a rule's ID to see its details, or a prefix such as elbv2.listener to list only those rules. No server is needed.",
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON instead of text")
	cmd.RunE = c.action(func(_ context.Context, args []string) error { return c.listRules(cmp.Or(args...), *asJSON) })
	return cmd
}

func (c cli) listRules(id string, asJSON bool) error {
	catalog := app.Rules()
	entries := slices.DeleteFunc(catalog.Entries(), func(e rule.Entry) bool { return !strings.HasPrefix(e.ID, id) })
	exact, isExact := catalog.Find(id)
	if isExact {
		entries = []rule.Entry{exact}
	}
	switch {
	case len(entries) == 0:
		return suggest.Unknown("rule", id, catalog.IDs())
	case asJSON:
		return c.printJSON(admin.RuleList{Rules: entries})
	case isExact:
		return c.printTable([][]string{
			{"ID", exact.ID},
			{"Code", exact.Code},
			{"Message", exact.Message},
			{"Rule sets", setsOf(exact)},
			{"Evidence", string(exact.Evidence)},
			{"Source", cmp.Or(exact.Source, "none")},
			{"Can be disabled", strconv.FormatBool(!exact.Fixed)},
		})
	}
	rows := [][]string{{"ID", "CODE", "RULE SETS", "EVIDENCE", "MESSAGE [SOURCE]"}}
	for _, e := range entries {
		if e.Source != "" {
			e.Message += " [" + e.Source + "]" // a column of its own would start after the longest message
		}
		rows = append(rows, []string{e.ID, e.Code, setsOf(e), string(e.Evidence), e.Message})
	}
	return c.printTable(rows)
}

func setsOf(e rule.Entry) string {
	return strings.Join(rule.Names(e.Sets), ",")
}
