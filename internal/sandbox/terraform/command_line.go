package terraform

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/mattn/go-shellwords"

	"github.com/fakelb/fakelb/internal/base/list"
)

// valueFlags take a value, which may be the next word. That of any other flag would be taken for an operand.
var valueFlags = []string{
	"backend-config", "backup", "backup-out", "deprecation", "exclude", "exclude-file", "invoke", "json-into", "lock-timeout", "out",
	"parallelism", "plan", "replace", "state", "state-out", "target", "target-file", "var", "var-file",
}

// commandLine is one of Terraform's, with the variables that add to it.
type commandLine struct {
	// globals stand before the command.
	globals []string
	// name is such as "plan" or "state rm", and empty if there is none.
	name string
	// arguments are in the order in which Terraform reads them, so that the last of a flag wins.
	arguments []*argument
	variables []string
}

// argument is a flag with its value, or an operand.
type argument struct {
	// flag is empty for an operand.
	flag, value string
	hasValue    bool
	// variable is where it came from, or empty for the command line. It stays there, since others can see a command line.
	variable string
}

// operand stands for no flag where a flag's name is asked for.
const operand = ""

func parseCommandLine(args []string, getenv func(string) string) (*commandLine, error) {
	l := new(commandLine)
	for len(args) > 0 && (args[0] == "" || args[0][0] == '-') {
		l.globals, args = append(l.globals, args[0]), args[1:]
	}
	if len(args) > 0 {
		l.name, args = args[0], args[1:]
	}
	if slices.Contains([]string{"state", "workspace", "env"}, l.name) && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		l.name, args = l.name+" "+args[0], args[1:]
	}
	for _, variable := range []string{"TF_CLI_ARGS_" + strings.NewReplacer(" ", "_", "-", "_").Replace(l.name), "TF_CLI_ARGS"} {
		if getenv(variable) == "" {
			continue
		}
		words, err := shellwords.Parse(strings.ReplaceAll(getenv(variable), guardFlag, ""))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", variable, err)
		}
		l.variables = append(l.variables, variable)
		l.parse(words, variable)
	}
	l.parse(args, "")
	return l, nil
}

func (l *commandLine) parse(words []string, variable string) {
	for i := 0; i < len(words); i++ {
		a := &argument{value: words[i], variable: variable}
		if bare := strings.TrimLeft(words[i], "-"); bare != words[i] && bare != "" && bare[0] != '=' {
			a.flag, a.value, a.hasValue = strings.Cut(bare, "=")
		}
		// OpenTofu's show has a -state without a value.
		if !a.hasValue && slices.Contains(valueFlags, a.flag) && (l.name != "show" || a.flag != "state") && i+1 < len(words) {
			i++
			a.value, a.hasValue = words[i], true
		}
		l.arguments = append(l.arguments, a)
	}
}

// folder returns the one that Terraform will work in.
func (l *commandLine) folder() string {
	dir := "."
	for _, global := range l.globals {
		if chosen, ok := strings.CutPrefix(global, "-chdir="); ok {
			dir = chosen
		}
	}
	return dir
}

// find returns the arguments of these flags that have a value, to be changed in place.
func (l *commandLine) find(flags ...string) []*argument {
	return slices.DeleteFunc(slices.Clone(l.arguments), func(a *argument) bool { return !slices.Contains(flags, a.flag) || a.value == "" })
}

func (l *commandLine) drop(flags ...string) {
	l.arguments = slices.DeleteFunc(l.arguments, func(a *argument) bool { return slices.Contains(flags, a.flag) })
}

// add puts a flag on the command line, before any operand.
func (l *commandLine) add(flag, value string) {
	l.arguments = slices.Insert(l.arguments, 0, &argument{flag: flag, value: value, hasValue: true})
}

func (l *commandLine) args() []string {
	return slices.Concat(l.globals, strings.Fields(l.name), l.wordsOf(""))
}

func (l *commandLine) environ() []string {
	return list.Map(l.variables, func(variable string) string { return variable + "=" + shellescape.QuoteCommand(l.wordsOf(variable)) })
}

func (l *commandLine) wordsOf(variable string) (words []string) {
	for _, a := range l.arguments {
		switch {
		case a.variable != variable:
		case a.flag == operand:
			words = append(words, a.value)
		case a.hasValue:
			words = append(words, "-"+a.flag+"="+a.value)
		default:
			words = append(words, "-"+a.flag)
		}
	}
	return words
}
