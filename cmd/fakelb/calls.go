package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/journal"
)

const followInterval = 250 * time.Millisecond

type callsCommand struct {
	clientFlags
	Follow    bool
	Errors    bool
	Service   string
	Operation string
	Since     string
	Changes   bool
}

func (l *callsCommand) declare(flags *pflag.FlagSet) {
	l.clientFlags.declare(flags)
	flags.BoolVarP(&l.Follow, "follow", "f", false, "go on showing calls as they come; with --json, one to a line")
	flags.BoolVar(&l.Errors, "errors", false, "only calls that failed")
	flags.StringVar(&l.Service, "service", "", "only calls of the service with this `NAME`, such as elbv2")
	flags.StringVar(&l.Operation, "operation", "", "only calls of the operation with this `NAME`")
	flags.StringVar(&l.Since, "since", "", "only calls after this `ID`, or from this RFC 3339 time")
	flags.BoolVar(&l.Changes, "changes", false, "also list the fields of resources that were created or deleted")
}

func (l *callsCommand) Run(c *console) error {
	if err := l.list(c); !errors.Is(err, context.Canceled) { // which is how --follow ends
		return err
	}
	return nil
}

func (l *callsCommand) list(c *console) error {
	query := url.Values{"service": {l.Service}, "operation": {l.Operation}, "since": {l.Since}, "errors": {strconv.FormatBool(l.Errors)}}
	for first := true; ; first = false {
		list, err := get[admin.CallList](c.ctx, &l.clientFlags, "calls", query)
		if err != nil {
			return err
		}
		if l.JSON && !l.Follow {
			return printJSON(c, list)
		}
		if first && !l.JSON {
			fmt.Fprintf(c.out, callColumns, "ID", "TIME", "ACCOUNT", "REGION", "OPERATION", "RESULT")
		}
		for _, entry := range list.Calls {
			if err := l.print(c, entry); err != nil {
				return err
			}
			query.Set("since", strconv.FormatInt(entry.ID, 10))
		}
		if !l.Follow {
			return nil
		}
		select {
		case <-c.ctx.Done():
			return c.ctx.Err()
		case <-time.After(followInterval):
		}
	}
}

// callColumns has fixed widths, because rows keep coming under --follow.
const callColumns = "%-6s %-8s  %-12s  %-14s %-40s %s\n"

func (l *callsCommand) print(c *console, e journal.Entry) error {
	if l.JSON {
		return json.NewEncoder(c.out).Encode(e)
	}
	var b strings.Builder
	fmt.Fprintf(&b, callColumns, strconv.FormatInt(e.ID, 10), e.Time.Local().Format(time.TimeOnly), e.Account, e.Region,
		harmless(e.Service+"."+e.Operation), harmless(resultOf(e)))
	for _, change := range e.Changes {
		fmt.Fprintf(&b, "         %s %s %s\n", change.Action, change.Type, harmless(change.Resource))
		if change.Action != "updated" && !l.Changes {
			continue
		}
		for _, f := range change.Fields {
			fmt.Fprintf(&b, "           %s: %s -> %s\n", harmless(f.Path), compact(f.Old), compact(f.New))
		}
	}
	for _, id := range e.Trusted {
		fmt.Fprintf(&b, "         trusted %s\n", harmless(id))
	}
	_, err := fmt.Fprint(c.out, &b)
	return err
}

func resultOf(e journal.Entry) string {
	result := "ok"
	switch {
	case e.Status == 0:
		result = "no reply"
	case e.Error != nil:
		result = e.Error.Code + ": " + e.Error.Message
	}
	if e.Rule != "" {
		result += " [rule " + e.Rule + "]"
	}
	if e.Fault != "" {
		result += " [fault " + e.Fault + "]"
	}
	return result
}

func compact(value json.RawMessage) string {
	if value == nil {
		return "(none)"
	}
	line, _ := json.Marshal(value) // it was just decoded
	return harmless(string(line))
}
