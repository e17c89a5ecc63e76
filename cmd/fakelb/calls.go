package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/journal"
)

const followInterval = 250 * time.Millisecond

// callsFlags choose the calls to show, and how.
type callsFlags struct {
	admin.CallQuery
	follow, changes bool
}

func (c cli) callsCommand() *cobra.Command {
	var f callsFlags
	cmd := c.clientCommand(func(ctx context.Context, r remote, _ []string) error {
		if err := r.listCalls(ctx, f); !errors.Is(err, context.Canceled) { // which is how --follow ends
			return err
		}
		return nil
	}, &cobra.Command{
		Use: "calls", Short: "Show the journal of recent API calls", Args: exactly(),
		Long: "For each call it shows the result and the fields that changed. With --json it also shows the input.",
	})
	flags := cmd.Flags()
	flags.BoolVarP(&f.follow, "follow", "f", false, "keep printing new calls; with --json, print one call per line")
	flags.BoolVar(&f.Errors, "errors", false, "show only calls that failed")
	flags.StringVar(&f.Service, "service", "", "show only calls to the service with this `NAME`, such as elbv2")
	flags.StringVar(&f.Operation, "operation", "", "show only calls of the operation with this `NAME`, such as CreateRule")
	flags.StringVar(&f.Since, "since", "", "show only calls after this call `ID`, or from this RFC 3339 time on")
	flags.BoolVar(&f.changes, "changes", false, "also show the fields of resources that were created or deleted")
	return cmd
}

func (r remote) listCalls(ctx context.Context, f callsFlags) error {
	for first := true; ; first = false {
		list, err := r.Calls(ctx, f.CallQuery)
		if err != nil {
			return err
		}
		if r.asJSON && !f.follow {
			return r.printJSON(list)
		}
		if list.Dropped > 0 {
			r.warn("the journal has dropped " + countOf(int(list.Dropped), "matching call") + " for lack of room")
		}
		if first && !r.asJSON {
			fmt.Fprintf(r.out, callColumns, "ID", "TIME", "ACCOUNT", "REGION", "OPERATION", "RESULT")
		}
		for _, entry := range list.Calls {
			if err := r.printCall(entry, f.changes); err != nil {
				return err
			}
			f.Since = strconv.FormatInt(entry.ID, 10)
		}
		if !f.follow {
			return nil
		}
		if list.Dropped > 0 { // some may be later than the last that was shown
			f.Since = strconv.FormatInt(list.LastCall, 10)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(followInterval):
		}
	}
}

// callColumns has fixed widths, because rows keep coming under --follow.
const callColumns = "%-6s %-8s  %-12s  %-14s %-40s %s\n"

func (r remote) printCall(e journal.Entry, allFields bool) error {
	if r.asJSON {
		return json.NewEncoder(r.out).Encode(e)
	}
	var b strings.Builder
	fmt.Fprintf(&b, callColumns, strconv.FormatInt(e.ID, 10), e.Time.Local().Format(time.TimeOnly), e.Account, e.Region,
		quoteControls(e.Service+"."+e.Operation), quoteControls(resultOf(e)))
	for _, change := range e.Changes {
		fmt.Fprintf(&b, "         %s %s %s\n", change.Action, change.Type, quoteControls(change.Resource))
		if change.Action != "updated" && !allFields {
			continue
		}
		for _, f := range change.Fields {
			fmt.Fprintf(&b, "           %s: %s -> %s\n", quoteControls(f.Path), compact(f.Old), compact(f.New))
		}
	}
	for _, id := range e.Trusted {
		fmt.Fprintf(&b, "         trusted %s\n", quoteControls(id))
	}
	_, err := fmt.Fprint(r.out, &b)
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
	if e.Held {
		result += " [reply held]"
	}
	return result
}

func compact(value json.RawMessage) string {
	if value == nil {
		return "(none)"
	}
	line, _ := json.Marshal(value) // it was just decoded
	return quoteControls(string(line))
}
