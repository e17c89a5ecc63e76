package yamlfile

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// maxFlowWidth is for how long a list or a structure stays on one line.
const maxFlowWidth = 90

// EncodeInput is the reverse of DecodeInput. It takes a pointer to an API's input, and escape is the reverse of expand.
func EncodeInput(input any, escape func(string) string) *yaml.Node {
	node, _ := encoder{escape}.value(reflect.ValueOf(input))
	return node
}

// olderSpelling matches what YAML 1.1 takes for something other than text, and the library would leave without quotes.
// Many tools that users edit files with still read that version.
var olderSpelling = regexp.MustCompile(`^(?:(?i:y|n|yes|no|on|off)|=|<<|[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?|` +
	`\d{4}-\d\d?-\d\d?(?:[Tt ].*)?)$`)

// Text returns a node that reads back as that very text.
func Text(text string) *yaml.Node {
	node := new(yaml.Node)
	if node.SetString(text); strings.ContainsFunc(text, isUnprintable) || olderSpelling.MatchString(text) {
		node.Style = yaml.DoubleQuotedStyle // the only one that escapes
	}
	return node
}

func isUnprintable(c rune) bool {
	return !unicode.IsPrint(c)
}

// isPlainLines reports whether text, such as a certificate or a policy, can be written line for line.
func isPlainLines(text string) bool {
	return strings.Contains(text, "\n") && !unicode.IsSpace(rune(text[0])) && !strings.HasSuffix(text, "\n\n") &&
		!strings.ContainsFunc(text, func(c rune) bool { return c != '\n' && isUnprintable(c) })
}

type encoder struct {
	escape func(string) string
}

// value also returns how wide the node would be on one line.
func (e encoder) value(v reflect.Value) (_ *yaml.Node, width int) {
	switch v = reflect.Indirect(v); value := v.Interface().(type) {
	case time.Time:
		return e.text(value.UTC().Format(time.RFC3339Nano))
	case []byte:
		return e.blob(value)
	case float64:
		return literal(strconv.FormatFloat(value, 'f', -1, 64))
	}
	var children []reflect.Value
	switch v.Kind() {
	case reflect.String:
		return e.text(v.String())
	case reflect.Slice:
		for _, item := range v.Seq2() {
			children = append(children, item)
		}
		return e.collection(yaml.SequenceNode, children)
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, key := range keys {
			children = append(children, key, v.MapIndex(key))
		}
		return e.collection(yaml.MappingNode, children)
	case reflect.Struct:
		return e.collection(yaml.MappingNode, membersOf(v))
	default:
		return literal(fmt.Sprint(v))
	}
}

// membersOf returns the names and values of the members that are present: first those that say what the rest is about.
func membersOf(v reflect.Value) []reflect.Value {
	var leading, single, nested []reflect.Value
	for field, value := range v.Fields() {
		if value.IsZero() && field.Tag.Get("required") != "true" {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch kind := reflect.Indirect(value).Kind(); {
		case slices.Contains([]string{"Name", "Key", "Type", "Field", "Priority", "LoadBalancerName"}, name):
			leading = append(leading, reflect.ValueOf(name), value)
		case kind == reflect.Struct || kind == reflect.Slice || kind == reflect.Map:
			nested = append(nested, reflect.ValueOf(name), value)
		default:
			single = append(single, reflect.ValueOf(name), value)
		}
	}
	return slices.Concat(leading, single, nested)
}

func (e encoder) collection(kind yaml.Kind, children []reflect.Value) (_ *yaml.Node, width int) {
	node := &yaml.Node{Kind: kind}
	for i, child := range children {
		if kind == yaml.MappingNode && i%2 == 0 { // a key is not expanded
			node.Content, width = append(node.Content, Text(child.String())), width+child.Len()+len(": ")
			continue
		}
		encoded, own := e.value(child)
		node.Content, width = append(node.Content, encoded), width+own+len(", ")
	}
	if width <= maxFlowWidth {
		node.Style = yaml.FlowStyle
	}
	return node, width
}

func (e encoder) text(text string) (_ *yaml.Node, width int) {
	node := Text(e.escape(text))
	if len(text) > maxFlowWidth && isPlainLines(text) {
		node.Style = yaml.LiteralStyle
	}
	return node, len(text)
}

func (e encoder) blob(data []byte) (_ *yaml.Node, width int) {
	switch text := string(data); {
	case !isReadable(text):
		return e.value(reflect.ValueOf(map[string]string{base64Key: base64.StdEncoding.EncodeToString(data)}))
	case isEvidentlyBase64(text):
		return e.value(reflect.ValueOf(map[string]string{textKey: text}))
	default:
		return e.text(text)
	}
}

func literal(text string) (_ *yaml.Node, width int) {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}, len(text)
}
