package main

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/server/admin"
)

type stateExportCommand struct {
	clientFlags
	fileArgument
}

func (e *stateExportCommand) Run(c *console) error {
	export, err := e.request(c.ctx, http.MethodGet, "state", nil, nil)
	if err != nil {
		return err
	}
	if e.File != "-" {
		return writePrivateFile(e.File, export) // it may hold OIDC client secrets
	}
	_, err = c.out.Write(export)
	return err
}

type stateImportCommand struct {
	clientFlags
	fileArgument
}

func (i *stateImportCommand) Run(c *console) error {
	export, err := readFile(c, i.File, admin.MaxImportBytes)
	if err != nil {
		return err
	}
	reply, err := i.request(c.ctx, http.MethodPut, "state", nil, export)
	if err != nil {
		return fmt.Errorf("%s: %w", i.File, err)
	}
	return confirm(c, &i.clientFlags, reply, "imported")
}

type stateResetCommand struct {
	clientFlags
	Fixtures bool
}

func (r *stateResetCommand) declare(flags *pflag.FlagSet) {
	r.clientFlags.declare(flags)
	flags.BoolVar(&r.Fixtures, "fixtures", false, "read the server's fixture files again, and leave just their resources")
}

func (r *stateResetCommand) Run(c *console) error {
	reply, err := r.request(c.ctx, http.MethodDelete, "state", url.Values{"fixtures": {strconv.FormatBool(r.Fixtures)}}, nil)
	if err != nil {
		return err
	}
	return confirm(c, &r.clientFlags, reply, "reset")
}

func confirm(c *console, f *clientFlags, reply []byte, done string) error {
	return show(c, f, reply, func(r admin.Replaced) error {
		whose := "all accounts"
		if r.Account != "" {
			whose = "account " + r.Account
		}
		_, err := fmt.Fprintf(c.out, "The state was %s. That removed %s from %s.\n", done, countOf(r.Removed, "resource"), whose)
		return err
	})
}
