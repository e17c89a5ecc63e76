package main

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// generator writes the source of one API package.
type generator struct {
	name  string
	model *model
	// structs and enumShapes collect, by Go name, the shapes that the operations reach.
	structs, enumShapes map[string]*shape
	err                 error
}

func newGenerator(name string, m *model) *generator {
	return &generator{name: name, model: m, structs: map[string]*shape{}, enumShapes: map[string]*shape{}}
}

// service returns the error codes, the handler interface and the function that binds a handler.
func (g *generator) service() string {
	var methods, bindings strings.Builder
	failures := map[string]*shape{}
	for _, name := range slices.Sorted(maps.Keys(g.model.Operations)) {
		op := g.model.Operations[name]
		g.declareMessage(name+"Input", op.Input)
		g.declareMessage(name+"Output", op.Output)
		fmt.Fprintf(&methods, "%[1]s(*call.Context, *%[1]sInput) (*%[1]sOutput, error)\n", name)
		fmt.Fprintf(&bindings, "call.%s(%[2]q, h.%[2]s),\n", access(name), name)
		for _, ref := range op.Errors {
			failure := g.model.Shapes[ref.Shape]
			failures[cmp.Or(failure.Error.Code, ref.Shape)] = failure
		}
	}

	var codes, statuses, capitalMessage strings.Builder
	for _, code := range slices.Sorted(maps.Keys(failures)) {
		failure, constant := failures[code], "Err"+camel(code)
		fmt.Fprintf(&codes, "%s awserr.Code = %q\n", constant, code)
		fmt.Fprintf(&statuses, "%s: %d,\n", constant, failure.status())
		if _, ok := failure.Members["Message"]; ok {
			fmt.Fprintf(&capitalMessage, "%s,\n", constant)
		}
	}

	meta := g.model.Metadata
	selector, protocol := meta.APIVersion, fmt.Sprintf("wire.Query{Namespace: %q}", meta.XMLNamespace)
	switch meta.Protocol {
	case "ec2":
		protocol = fmt.Sprintf("wire.EC2{Namespace: %q}", meta.XMLNamespace)
	case "json":
		selector, protocol = meta.TargetPrefix, "wire.JSON{CapitalMessage: []awserr.Code{\n"+capitalMessage.String()+"}}"
	}
	return fmt.Sprintf(serviceFormat, &codes, &methods, g.name, meta.EndpointPrefix, selector, protocol, &bindings, &statuses)
}

const serviceFormat = `import (
	"github.com/fakelb/fakelb/internal/service/call"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/aws/wire"
)

// The error codes that the model lists.
const (
%s)

// Handler has a method for each operation, so that a service which lacks one does not compile.
type Handler interface {
%s}

// Bind returns the API with h as its implementation.
func Bind(h Handler) *call.API {
	return &call.API{
		Name: %q,
		SigningName: %q,
		Selector: %q,
		Protocol: %s,
		Operations: []call.Operation{
%s},
		Statuses: map[awserr.Code]int{
%s},
	}
}
`

func (s *shape) status() int {
	if s.Fault {
		return cmp.Or(s.Error.HTTPStatusCode, http.StatusInternalServerError)
	}
	return cmp.Or(s.Error.HTTPStatusCode, http.StatusBadRequest)
}

// access tells reads from writes by AWS's naming conventions: the models do not say.
func access(operation string) string {
	for _, verb := range []string{"Assume", "Check", "Describe", "Generate", "Get", "List"} {
		if strings.HasPrefix(operation, verb) {
			return "Read"
		}
	}
	return "Write"
}
