package main

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

// service returns the error codes, the handler interface and the function that binds a handler.
func (g *generator) service() string {
	var methods, bindings strings.Builder
	failures := map[string]*shape{}
	for _, name := range sortedKeys(g.model.Operations) {
		if !g.config.keepsOperation(name) {
			continue
		}
		op := g.model.Operations[name]
		g.declareMessages(name, op)
		fmt.Fprintf(&methods, "%[1]s(*call.Context, *%[1]sInput) (*%[1]sOutput, error)\n", name)
		fmt.Fprintf(&bindings, "call.%s(%[2]q, h.%[2]s),\n", g.access(name, op), name)
		for _, ref := range op.Errors {
			failure := g.model.Shapes[ref.Shape]
			failures[cmp.Or(failure.Error.Code, ref.Shape)] = failure
		}
	}
	for code, status := range g.config.Errors {
		if failures[code] != nil || status < http.StatusMultipleChoices || http.StatusText(status) == "" {
			g.reportf("errors", "%s must be a code that the operations lack, with the status of a failure", code)
		}
		failures[code] = new(shape)
		failures[code].Error.HTTPStatusCode = status
	}

	var codes, statuses, capitalMessage strings.Builder
	for _, code := range sortedKeys(failures) {
		failure, constant := failures[code], "Err"+camel(code)
		g.declare(constant, "the error "+code)
		fmt.Fprintf(&codes, "%s awserr.Code = %q\n", constant, code)
		fmt.Fprintf(&statuses, "%s: %d,\n", constant, failure.status())
		if _, ok := failure.Members["Message"]; ok {
			fmt.Fprintf(&capitalMessage, "%s,\n", constant)
		}
	}

	meta := g.model.Metadata
	selector, protocol := g.protocol(capitalMessage.String())
	return fmt.Sprintf(serviceFormat, &codes, &methods, g.config.name, cmp.Or(g.config.Title, meta.ServiceID),
		cmp.Or(meta.SigningName, meta.EndpointPrefix), selector, protocol, &bindings, &statuses)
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
		Title: %q,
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

// protocol returns the API's selector, and the expression of its wire.Protocol.
func (g *generator) protocol(capitalMessage string) (selector, expression string) {
	meta := g.model.Metadata
	json := "wire.JSON{CapitalMessage: []awserr.Code{\n" + capitalMessage + "}}"
	switch meta.Protocol {
	case "query":
		return meta.APIVersion, fmt.Sprintf("wire.Query{Namespace: %q}", meta.XMLNamespace)
	case "ec2":
		return meta.APIVersion, fmt.Sprintf("wire.EC2{Namespace: %q}", meta.XMLNamespace)
	case "json":
		if meta.JSONVersion != "1.1" {
			g.reportf("metadata", "version %q of the JSON protocol is not supported", meta.JSONVersion)
		}
		return meta.TargetPrefix, json
	case "rest-json":
		return "", fmt.Sprintf("wire.RESTJSON{JSON: %s, Routes: %s}", json, g.routes())
	case "rest-xml":
		expression = fmt.Sprintf("wire.RESTXML{Namespace: %q, Routes: %s}", g.model.restNamespace(), g.routes())
		if meta.ServiceID == "S3" {
			expression = "wire.S3{RESTXML: " + expression + "}"
		}
		return "", expression
	}
	g.reportf("metadata", "the protocol %q is not supported", meta.Protocol)
	return "", ""
}

// restNamespace returns the XML namespace of a REST service, which its model gives only to the bodies of requests.
func (m *model) restNamespace() string {
	for _, name := range sortedKeys(m.Operations) {
		if ref := m.Operations[name].Input; ref != nil {
			input := m.message(ref)
			if uri := cmp.Or(ref.XMLNamespace.URI, input.Members[input.Payload].XMLNamespace.URI); uri != "" {
				return uri
			}
		}
	}
	return m.Metadata.XMLNamespace
}

func (s *shape) status() int {
	if s.Fault {
		return cmp.Or(s.Error.HTTPStatusCode, http.StatusInternalServerError)
	}
	return cmp.Or(s.Error.HTTPStatusCode, http.StatusBadRequest)
}

// access tells reads from writes by a REST operation's method, or else by AWS's naming conventions: few models say.
func (g *generator) access(name string, op *operation) string {
	reads := op.HTTP.Method == http.MethodGet || op.HTTP.Method == http.MethodHead
	for _, verb := range []string{"Assume", "Check", "Describe", "Generate", "Get", "List"} {
		reads = reads || !g.model.isREST() && strings.HasPrefix(name, verb)
	}
	if reads {
		return "Read"
	}
	return "Write"
}
