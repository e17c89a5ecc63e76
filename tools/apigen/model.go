package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// model is the part of a botocore service model that matters here. Each field has the name of a trait.
type model struct {
	Metadata   metadata
	Operations map[string]*operation
	Shapes     map[string]*shape
}

type metadata struct {
	APIVersion, EndpointPrefix, JSONVersion, Protocol, ServiceID, SigningName, TargetPrefix, XMLNamespace string

	unknownTraits []string
}

type operation struct {
	HTTP struct {
		Method, RequestURI string
		ResponseCode       int
	}
	Input, Output *reference
	Errors        []reference

	unknownTraits []string
}

type shape struct {
	Type               string
	Members            map[string]reference
	Required           []string
	Member, Key, Value *reference
	Enum               []string
	Min, Max           *float64
	Pattern            string
	Fault              bool
	Error              struct {
		Code           string
		HTTPStatusCode int
	}
	// Payload names the member that is the whole body.
	Payload string
	// Unwrapped does too, for a plain value that is the root of an XML document. Only patches have it.
	Unwrapped string
	syntax

	unknownTraits []string
}

// reference is a use of a shape: as a member, as the contents of a list or a map, or by an operation.
type reference struct {
	Shape, Location, QueryName, ResultWrapper string
	XMLAttribute                              bool
	syntax

	unknownTraits []string
}

// syntax holds the traits that a reference has from its shape, unless it has its own.
type syntax struct {
	LocationName, TimestampFormat string
	Flattened                     bool
	XMLNamespace                  struct{ Prefix, URI string }
}

// readModel reads the newest model in dir.
func readModel(dir string) (*model, error) {
	versions, err := filepath.Glob(filepath.Join(dir, "*", "service-2.json"))
	if err != nil || len(versions) == 0 {
		return nil, fmt.Errorf("no service-2.json under %s; conda-forge's botocore has the models uncompressed", dir)
	}
	data, err := os.ReadFile(slices.Max(versions))
	if err != nil {
		return nil, err
	}
	m := new(model)
	return m, json.Unmarshal(data, m)
}

func (m *model) isREST() bool {
	return strings.HasPrefix(m.Metadata.Protocol, "rest-")
}

func (m *model) isJSON() bool {
	return strings.HasSuffix(m.Metadata.Protocol, "json")
}

// message returns the shape of an operation's input or output, which the model leaves out when it is empty.
func (m *model) message(ref *reference) *shape {
	if ref == nil {
		return new(shape)
	}
	return m.Shapes[ref.Shape]
}

func (m *model) syntaxOf(ref reference) syntax {
	own, inherited := ref.syntax, m.Shapes[ref.Shape].syntax
	return syntax{
		LocationName:    cmp.Or(own.LocationName, inherited.LocationName),
		TimestampFormat: cmp.Or(own.TimestampFormat, inherited.TimestampFormat),
		Flattened:       own.Flattened || inherited.Flattened,
		XMLNamespace:    cmp.Or(own.XMLNamespace, inherited.XMLNamespace),
	}
}
