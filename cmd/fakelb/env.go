package main

import (
	"context"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/pflag"

	"github.com/fakelb/fakelb/internal/sandbox"
	"github.com/fakelb/fakelb/internal/server/admin"
)

// failedForEval is what env prints when it fails. eval of nothing succeeds, and the script would go on with real keys.
const failedForEval = "false"

type envCommand struct {
	endpointFlag
	identityFlags
	JSON bool
}

func (e *envCommand) declare(flags *pflag.FlagSet) {
	e.endpointFlag.declare(flags)
	e.identityFlags.declare(flags)
	flags.BoolVar(&e.JSON, "json", false, "print JSON, with null for a variable to unset")
}

func (e *envCommand) Run(c *console) error {
	home := e.named()
	if home.Account == "" || home.Region == "" {
		ctx, cancel := context.WithTimeout(c.ctx, healthTimeout)
		defer cancel()
		health, _ := get[admin.Health](ctx, clientOf(e.endpoint()), "health", nil) // the variables are also for a server yet to start
		home = withFixtures(home, health.Fixtures)
	}
	set, unset := clientAt(e.endpoint(), home).Isolated()
	var script strings.Builder
	values := map[string]*string{}
	for _, name := range unset {
		script.WriteString("unset " + name + "\n")
		values[name] = nil
	}
	for _, v := range set {
		script.WriteString(exportLine(v))
		values[v.Name] = &v.Value
	}
	if e.JSON {
		return printJSON(c, values)
	}
	_, err := fmt.Fprint(c.out, &script)
	return err
}

func exportLine(v sandbox.Variable) string {
	return "export " + v.Name + "=" + shellescape.Quote(v.Value) + "\n"
}
