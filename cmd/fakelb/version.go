package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/base/version"
	"github.com/fakelb/fakelb/internal/store"
)

type versionCommand struct {
	JSON bool
}

func (v *versionCommand) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&v.JSON, "json", false, "print JSON, with the version of the database format too")
}

func (v *versionCommand) Run(c *console) error {
	if v.JSON {
		return printJSON(c, struct {
			Version       string `json:"version"`
			FormatVersion int    `json:"format_version"`
		}{version.String(), store.FormatVersion})
	}
	_, err := fmt.Fprintln(c.out, "fakelb", version.String())
	return err
}
