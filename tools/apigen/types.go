package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fakelb/fakelb/internal/aws/wire"
)

// declareMessage declares an operation's input or output, which the model leaves out when it is empty.
func (g *generator) declareMessage(name string, ref *reference) {
	if ref == nil {
		g.structs[name] = new(shape)
		return
	}
	g.declareStruct(name, g.model.Shapes[ref.Shape])
}

func (g *generator) declareStruct(name string, s *shape) {
	if g.structs[name] != nil {
		return
	}
	g.structs[name] = s
	for _, member := range s.Members {
		g.goType(member)
	}
}

// goType returns the Go type of a shape, and declares it if it needs declaring.
func (g *generator) goType(ref reference) string {
	s, name := g.model.Shapes[ref.Shape], capitalize(ref.Shape)
	switch s.Type {
	case "structure":
		g.declareStruct(name, s)
		return name
	case "list":
		return "[]" + g.goType(*s.Member)
	case "map":
		return "map[" + g.goType(*s.Key) + "]" + g.goType(*s.Value)
	}
	if s.Enum != nil {
		g.enumShapes[name] = s
		return name
	}
	return map[string]string{
		"string": "string", "boolean": "bool", "integer": "int32", "long": "int64",
		"float": "float64", "double": "float64", "timestamp": "time.Time", "blob": "[]byte",
	}[s.Type]
}

func (g *generator) types() string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(g.structs)) {
		s := g.structs[name]
		if len(s.Members) == 0 {
			fmt.Fprintf(&b, "type %s struct{}\n\n", name)
			continue
		}
		fmt.Fprintf(&b, "type %s struct {\n", name)
		for _, member := range slices.Sorted(maps.Keys(s.Members)) {
			b.WriteString(g.field(member, s.Members[member], slices.Contains(s.Required, member)))
		}
		b.WriteString("}\n\n")
	}
	if strings.Contains(b.String(), "time.Time") {
		return "import \"time\"\n\n" + b.String()
	}
	return b.String()
}

func (g *generator) field(name string, ref reference, required bool) string {
	s, goType := g.model.Shapes[ref.Shape], g.goType(ref)
	var tags tagList
	if required {
		tags.add("json", name)
		tags.add("required", "true")
	} else {
		tags.add("json", name+",omitzero")
		if canBeEmpty := s.Enum != nil || s.Type == "list" || s.Type == "map" || s.Type == "blob"; !canBeEmpty {
			goType = "*" + goType
		}
	}
	if g.model.Metadata.Protocol == "ec2" {
		if param := cmp.Or(ref.QueryName, capitalize(ref.LocationName)); param != name {
			tags.add("param", param)
		}
		if ref.LocationName != name {
			tags.add("element", ref.LocationName)
		}
		if s.Member != nil && s.Member.LocationName != "item" {
			tags.add("item", s.Member.LocationName)
		}
	}
	g.addConstraints(&tags, "", s)
	return fmt.Sprintf("%s %s %s\n", capitalize(name), goType, tags.literal())
}

func (g *generator) addConstraints(tags *tagList, prefix string, s *shape) {
	if s.Min != nil {
		tags.add(prefix+"min", strconv.FormatFloat(*s.Min, 'f', -1, 64))
	}
	if s.Max != nil {
		tags.add(prefix+"max", strconv.FormatFloat(*s.Max, 'f', -1, 64))
	}
	if s.Type == "string" && s.Pattern != "" {
		if _, err := regexp.Compile(wire.GoPattern(s.Pattern)); err != nil {
			g.err = errors.Join(g.err, fmt.Errorf("pattern %s needs a patch: %w", s.Pattern, err))
		}
		tags.add(prefix+"pattern", s.Pattern)
	}
	if s.Key != nil {
		g.addConstraints(tags, prefix+"key.", g.model.Shapes[s.Key.Shape])
	}
	if item := cmp.Or(s.Member, s.Value); item != nil {
		g.addConstraints(tags, prefix+"item.", g.model.Shapes[item.Shape])
	}
}

func (g *generator) enums() string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(g.enumShapes)) {
		fmt.Fprintf(&b, "type %s string\n\nconst (\n", name)
		var quoted []string
		for _, value := range g.enumShapes[name].Enum {
			fmt.Fprintf(&b, "%[1]s%[2]s %[1]s = %[3]q\n", name, camel(value), value)
			quoted = append(quoted, strconv.Quote(value))
		}
		fmt.Fprintf(&b, ")\n\nfunc (%s) Values() []string {\nreturn []string{%s}\n}\n\n", name, strings.Join(quoted, ", "))
	}
	return b.String()
}

type tagList []string

func (t *tagList) add(key, value string) {
	if value != "" {
		*t = append(*t, key+":"+strconv.Quote(value))
	}
}

func (t *tagList) literal() string {
	tag := strings.Join(*t, " ")
	if strconv.CanBackquote(tag) {
		return "`" + tag + "`"
	}
	return strconv.Quote(tag)
}

func capitalize(s string) string {
	if s == "" {
		return ""
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

// camel turns an enum value or an error code into a Go name, as the SDK does: TCP_UDP becomes TcpUdp.
func camel(s string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if word == strings.ToUpper(word) {
			word = strings.ToLower(word)
		}
		b.WriteString(capitalize(word))
	}
	return b.String()
}
