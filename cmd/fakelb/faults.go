package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/store"
)

// callFaults calls the faults route and shows the list that it answers with.
func callFaults(c *console, f *clientFlags, method string, script []byte) (list admin.FaultList, err error) {
	reply, err := f.request(c.ctx, method, "faults", nil, script)
	if err != nil {
		return list, err
	}
	if err := json.Unmarshal(reply, &list); err != nil {
		return list, err
	}
	for _, hint := range list.Hints {
		warn(c, hint)
	}
	return list, show(c, f, reply, func(list admin.FaultList) error { return printFaults(c, list) })
}

func printFaults(c *console, list admin.FaultList) error {
	if len(list.Faults) == 0 {
		_, err := fmt.Fprintln(c.out, "No faults are armed.")
		return err
	}
	rows := [][]string{{"NAME", "EFFECT", "MATCHED", "HITS", "STATE"}}
	for _, f := range list.Faults {
		state := "armed"
		if f.UsedUp {
			state = "used up"
		} else if f.Pending > 0 {
			state = strconv.Itoa(f.Pending) + " to go"
		}
		rows = append(rows, []string{f.Name, strings.Join(f.Effects, "+"), strconv.Itoa(f.Matched), strconv.Itoa(f.Hits), state})
	}
	return printTable(c, rows)
}

type faultsSetCommand struct {
	clientFlags
	fileArgument
	Append bool
}

func (s *faultsSetCommand) declare(flags *pflag.FlagSet) {
	s.clientFlags.declare(flags)
	flags.BoolVar(&s.Append, "append", false, "keep the present faults, and arm these after them")
}

func (s *faultsSetCommand) Run(c *console) error {
	script, err := readScript(c, s.File)
	if err != nil {
		return err
	}
	method := http.MethodPut
	if s.Append {
		method = http.MethodPost
	}
	if _, err := callFaults(c, &s.clientFlags, method, script); err != nil {
		return fmt.Errorf("%s: %w", s.File, err)
	}
	return nil
}

type faultsListCommand struct {
	clientFlags
}

func (l *faultsListCommand) Run(c *console) error {
	_, err := callFaults(c, &l.clientFlags, http.MethodGet, nil)
	return err
}

type faultsClearCommand struct {
	clientFlags
}

func (f *faultsClearCommand) Run(c *console) error {
	_, err := callFaults(c, &f.clientFlags, http.MethodDelete, nil)
	return err
}

type faultsVerifyCommand struct {
	clientFlags
}

func (v *faultsVerifyCommand) Run(c *console) error {
	list, err := callFaults(c, &v.clientFlags, http.MethodGet, nil)
	if err != nil {
		return err
	}
	if err = fault.Verify(list.Faults); errors.Is(err, fault.ErrNoneArmed) && v.account() != "" {
		return fmt.Errorf("%w for account %s alone; --all-accounts also verifies those for all", err, v.account())
	}
	return err
}

type faultsCheckCommand struct {
	fileArgument
	JSON bool
}

func (k *faultsCheckCommand) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&k.JSON, "json", false, "print the faults as they were read, in JSON")
}

func (k *faultsCheckCommand) Run(c *console) error {
	data, err := readScript(c, k.File)
	if err != nil {
		return err
	}
	var injector fault.Injector
	script, err := fault.Parse(data, app.APIs())
	if err == nil {
		err = injector.Replace("", script)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", k.File, err)
	}
	hints := script.Hints(app.APIs(), app.Rules())
	for _, hint := range hints {
		warn(c, hint)
	}
	if k.JSON {
		return printJSON(c, admin.FaultList{Faults: injector.List("", store.Clocks{}), Hints: hints})
	}
	_, err = fmt.Fprintf(c.out, "The script is valid. Faults: %d.\n", len(script.Faults))
	return err
}
