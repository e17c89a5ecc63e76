package yamlfile

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/fakelb/fakelb/internal/aws/wire"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/suggest"
)

// value is a node as a wire.Tree. The node is no alias.
type value struct {
	node *yaml.Node
	// key is the nearest that the node stands under.
	key string
	// expand is set within an API's input, and nil among a file's own keys.
	expand func(string) (string, error)
	// lenient passes over unknown keys.
	lenient bool
}

func (v value) child(node *yaml.Node) wire.Tree {
	v.node = resolve(node)
	return v
}

func (v value) IsNull() bool {
	return len(v.node.Content) == 0 && v.node.ShortTag() == "!!null"
}

func (v value) Members(names []string) (map[string]wire.Tree, error) {
	noun := "key"
	if v.expand != nil {
		noun = "member"
	}
	for _, pair := range pairsOf(v.node, nil) {
		if key := pair[0]; !v.lenient && !slices.Contains(names, key.Value) {
			return nil, errorAt(key, "%w", suggest.Unknown(noun, key.Value, names))
		}
	}
	return v.Entries()
}

func (v value) Entries() (map[string]wire.Tree, error) {
	if v.node.Kind != yaml.MappingNode && !v.IsNull() {
		return nil, v.expected("keys and values")
	}
	entries := map[string]wire.Tree{}
	for _, pair := range slices.Backward(pairsOf(v.node, nil)) {
		v.key = pair[0].Value
		entries[v.key] = v.child(pair[1])
	}
	return entries, nil
}

// pairsOf appends the keys and values of a mapping, and then those that it merges in. Of equal keys, the first counts.
func pairsOf(node *yaml.Node, pairs [][]*yaml.Node) [][]*yaml.Node {
	if node.Kind != yaml.MappingNode {
		return pairs
	}
	var others []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		if isMerge(pair[0]) {
			others = merged(pair[1])
		} else {
			pairs = append(pairs, pair)
		}
	}
	for _, other := range others {
		pairs = pairsOf(resolve(other), pairs)
	}
	return pairs
}

func (v value) Items(tag reflect.StructTag) ([]wire.Tree, error) {
	switch {
	case v.node.Kind == yaml.ScalarNode && isSingle(tag):
		return []wire.Tree{v}, nil
	case v.node.Kind != yaml.SequenceNode:
		return nil, v.expected("a list")
	case v.expand != nil && len(v.node.Content) > wire.MaxListLength:
		return nil, errorAt(v.node, "a list may hold at most %d items", wire.MaxListLength)
	}
	return list.Map(v.node.Content, v.child), nil
}

func isSingle(tag reflect.StructTag) bool {
	return tag.Get("single") == "true"
}

func (v value) Text(t reflect.Type) (string, error) {
	if v.expand != nil && t == reflect.TypeFor[[]byte]() {
		return v.blob()
	}
	if v.expand != nil {
		return v.spelt(t)
	}
	// The library knows YAML's spellings, such as yes and 0x10. But it would round a fraction down, and take .nan.
	decoded, number := reflect.New(t).Elem(), 0.0
	ok := v.node.Kind == yaml.ScalarNode && v.node.Decode(decoded.Addr().Interface()) == nil
	switch {
	case !ok:
	case decoded.CanInt():
		if isFraction := v.node.Decode(&number) == nil && number != math.Trunc(number); !isFraction {
			return strconv.FormatInt(decoded.Int(), 10), nil
		}
	case !decoded.CanFloat() || math.Abs(decoded.Float()) <= math.MaxFloat64:
		return fmt.Sprint(decoded), nil
	}
	return "", v.expected(describe(t))
}

func (v value) expanded() (string, error) {
	if v.node.Kind != yaml.ScalarNode {
		return "", v.expected("a single value")
	}
	text, err := v.expand(v.node.Value)
	if err != nil {
		return "", errorAt(v.node, "%w", err)
	}
	return text, nil
}

// spelt is expanded, and refuses a slip in the value of an enum. Any other unknown value may be one that AWS has added.
func (v value) spelt(t reflect.Type) (string, error) {
	text, err := v.expanded()
	enum, isEnum := reflect.TypeAssert[interface{ Values() []string }](reflect.Zero(t))
	if err != nil || !isEnum || slices.Contains(enum.Values(), text) {
		return text, err
	}
	isMeant := func(known string) bool { return strings.EqualFold(known, strings.Trim(text, " .,")) }
	if slices.ContainsFunc(enum.Values(), isMeant) || strings.ContainsFunc(text, func(c rune) bool { return c > unicode.MaxASCII }) {
		return "", errorAt(v.node, "%w", suggest.Unknown("value", text, enum.Values()))
	}
	return text, nil
}

func (v value) expected(what string) error {
	found := fmt.Sprintf("`%.100s`", v.node.Value)
	switch unquoted := (&yaml.Node{Kind: yaml.ScalarNode, Value: v.node.Value}); {
	case v.node.Kind == yaml.SequenceNode:
		found = "a list"
	case v.node.Kind == yaml.MappingNode:
		found = "keys and values"
	case v.node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && unquoted.ShortTag() != "!!str":
		found += " in quotes"
	}
	return errorAt(v.node, "expected %s, but found %s", what, found)
}

func describe(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[time.Duration]():
		return "a duration with a unit, such as 5s"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String:
		return "a single value"
	case t.Kind() == reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}
