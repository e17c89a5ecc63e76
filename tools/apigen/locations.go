package main

import (
	"cmp"
	"slices"

	"github.com/fakelb/fakelb/internal/aws/wire"
)

// location returns where in a REST message a member stands, or "" if that is among the members of the body.
func (g *generator) location(m member) string {
	kind := m.shape.Type
	if contents := cmp.Or(m.shape.Member, m.shape.Value); contents != nil {
		// The codecs split a header at commas and know no quotes, so its items must be the values of an enum.
		if item := g.model.Shapes[contents.Shape]; item.Type == "string" && (m.Location != "header" || item.Enum != nil) {
			kind = "string " + kind
		}
	}
	isScalar, isXML := scalarTypes[kind] != "", g.model.Metadata.Protocol == "rest-xml"

	var location string
	var supported bool
	switch {
	case m.Location == "uri":
		location, supported = wire.InPath, m.of.role == inputRole && isScalar
	case m.Location == "querystring":
		location, supported = wire.InQuery, m.of.role == inputRole && (isScalar || slices.Contains([]string{"string list", "string map"}, kind))
	case m.Location == "header":
		location, supported = wire.InHeader, m.of.role != nestedRole && (isScalar || kind == "string list" && m.of.role == inputRole)
	case m.Location == "headers":
		location, supported = wire.InHeader, m.of.role != nestedRole && kind == "string map"
	case m.Location == "statusCode":
		location, supported = wire.InStatus, m.of.role == outputRole && kind == "integer"
	case m.Location != "":
		location = m.Location
	case m.XMLAttribute:
		location, supported = wire.AsAttribute, isXML && isScalar
	case m.of.role == nestedRole:
		return ""
	case m.name == m.of.Unwrapped:
		location, supported = wire.AsDocument, isXML && isScalar
	case m.name != m.of.Payload:
		if whole := cmp.Or(m.of.Payload, m.of.Unwrapped); whole != "" {
			g.reportf(m.String(), "it has no place in the body, which is all %s", whole)
		}
		return ""
	case kind == "structure":
		location, supported = wire.AsDocument, true
	default:
		location, supported = wire.AsBytes, kind == "blob" || kind == "string"
	}
	if !supported || !g.model.isREST() {
		g.reportf(m.String(), "the location %q is not supported for this %s", location, m.shape.Type)
	}
	return location
}

// addHTTPSyntax adds the tags of a member that stands in the path, the query or the headers.
func (g *generator) addHTTPSyntax(tags *tagList, m member) {
	if m.LocationName != m.name {
		tags.add("param", m.LocationName)
	}
	switch m.TimestampFormat {
	case "", "rfc822": // a header's usual one; a request may have any
	case "iso8601", "unixTimestamp":
		tags.add("time", m.TimestampFormat)
	default:
		g.reportf(m.String(), "the timestamp format %s is not supported", m.TimestampFormat)
	}
}
