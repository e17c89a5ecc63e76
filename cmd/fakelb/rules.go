package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/base/suggest"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/service/rule"
)

type rulesCommand struct {
	ID   string
	JSON bool
}

func (r *rulesCommand) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&r.JSON, "json", false, "print JSON")
}

func (r *rulesCommand) receive(args []string) {
	if len(args) > 0 {
		r.ID = args[0]
	}
}

func (r *rulesCommand) Run(c *console) error {
	catalog := app.Rules()
	entries := slices.DeleteFunc(catalog.Entries(), func(e rule.Entry) bool { return !strings.HasPrefix(e.ID, r.ID) })
	exact, isExact := catalog.Find(r.ID)
	if isExact {
		entries = []rule.Entry{exact}
	}
	switch {
	case len(entries) == 0:
		return suggest.Unknown("rule", r.ID, catalog.IDs())
	case r.JSON:
		return printJSON(c, admin.RuleList{Rules: entries})
	case isExact:
		return printTable(c, [][]string{
			{"ID", exact.ID},
			{"Code", exact.Code},
			{"Message", exact.Message},
			{"Rule sets", setsOf(exact)},
			{"Evidence", string(exact.Evidence)},
			{"Can be disabled", strconv.FormatBool(!exact.Fixed)},
		})
	}
	rows := [][]string{{"ID", "CODE", "RULE SETS", "EVIDENCE", "MESSAGE"}}
	for _, e := range entries {
		rows = append(rows, []string{e.ID, e.Code, setsOf(e), string(e.Evidence), e.Message})
	}
	return printTable(c, rows)
}

func setsOf(e rule.Entry) string {
	return strings.Join(rule.Names(e.Sets), ",")
}
