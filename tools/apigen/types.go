package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// role is what a struct is to an operation.
type role int

const (
	nestedRole role = iota
	inputRole
	outputRole
)

// structure is a shape that is to become a struct.
type structure struct {
	*shape
	// name is the model's.
	name string
	role role
}

var scalarTypes = map[string]string{
	"string": "string", "boolean": "bool", "integer": "int32", "long": "int64",
	"float": "float64", "double": "float64", "timestamp": "time.Time", "blob": "[]byte",
}

func (g *generator) declareMessages(name string, op *operation) {
	declare := func(goName string, ref *reference, as role) {
		s := structure{shape: g.model.message(ref), role: as}
		if ref != nil {
			s.name = ref.Shape
		}
		g.declareStruct(goName, "a message of "+name, s)
	}
	declare(name+"Input", op.Input, inputRole)
	declare(name+"Output", op.Output, outputRole)
	if op.Output != nil && g.model.Metadata.Protocol == "query" && op.Output.ResultWrapper != name+"Result" {
		g.reportf(name, "the result wrapper %q is not supported", op.Output.ResultWrapper)
	}
}

func (g *generator) declareStruct(name, what string, s structure) {
	if g.declare(name, what) {
		g.structs[name] = s
		for _, member := range sortedKeys(s.Members) {
			g.goType(s.Members[member])
		}
	}
}

// goType returns the Go type of a shape, and declares it if it needs declaring.
func (g *generator) goType(ref reference) string {
	s, name := g.model.Shapes[ref.Shape], capitalize(ref.Shape)
	switch {
	case s.Type == "structure":
		g.declareStruct(name, "the shape "+ref.Shape, structure{s, ref.Shape, nestedRole})
		return name
	case s.Type == "list" && s.Member != nil:
		return "[]" + g.goType(*s.Member)
	case s.Type == "map" && s.Key != nil && s.Value != nil:
		return "map[" + g.goType(*s.Key) + "]" + g.goType(*s.Value)
	case s.Type == "string" && s.Enum != nil:
		g.declare(name, "the shape "+ref.Shape)
		g.enums[name] = s
		return name
	case scalarTypes[s.Type] == "" || s.Enum != nil:
		g.reportf(ref.Shape, "this shape of type %q is incomplete or not supported", s.Type)
	}
	return scalarTypes[s.Type]
}

func (g *generator) structTypes() string {
	var b strings.Builder
	for _, name := range sortedKeys(g.structs) {
		s := g.structs[name]
		if len(s.Members) == 0 {
			fmt.Fprintf(&b, "type %s struct{}\n\n", name)
			continue
		}
		fmt.Fprintf(&b, "type %s struct {\n", name)
		for _, member := range sortedKeys(s.Members) {
			b.WriteString(g.field(s, member))
		}
		b.WriteString("}\n\n")
	}
	if strings.Contains(b.String(), "time.Time") {
		return "import \"time\"\n\n" + b.String()
	}
	return b.String()
}

func (g *generator) field(of structure, name string) string {
	ref := of.Members[name]
	m := member{reference: ref, shape: g.model.Shapes[ref.Shape], of: of, name: name, required: slices.Contains(of.Required, name)}
	goType := g.goType(ref)
	canBeEmpty := m.shape.Enum != nil || m.shape.Type == "list" || m.shape.Type == "map" || m.shape.Type == "blob"
	if !m.required && !canBeEmpty {
		goType = "*" + goType
	}
	return fmt.Sprintf("%s %s %s\n", capitalize(name), goType, g.tags(m).literal())
}

func (g *generator) enumTypes() string {
	var b strings.Builder
	for _, name := range sortedKeys(g.enums) {
		fmt.Fprintf(&b, "type %s string\n\nconst (\n", name)
		var quoted []string
		for _, value := range g.enums[name].Enum {
			g.declare(name+camel(value), fmt.Sprintf("the value %q of %s", value, name))
			fmt.Fprintf(&b, "%[1]s%[2]s %[1]s = %[3]q\n", name, camel(value), value)
			quoted = append(quoted, strconv.Quote(value))
		}
		fmt.Fprintf(&b, ")\n\nfunc (%s) Values() []string {\nreturn []string{%s}\n}\n\n", name, strings.Join(quoted, ", "))
	}
	return b.String()
}
