package wire

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/fakelb/fakelb/internal/base/suggest"
)

// DecodeYAML fills input from a part of a user's file, under the API's member names, and checks the model's constraints.
// Unlike a protocol it refuses unknown members, and takes a blob as plain text. Every scalar goes through expand.
func DecodeYAML(node *yaml.Node, input any, expand func(string) (string, error)) error {
	return check(newYAMLValue(node, expand), input)
}

type yamlValue struct {
	node   *yaml.Node
	keys   map[string]yaml.Node // of a mapping, with those merged in by "<<"
	expand func(string) (string, error)
}

func newYAMLValue(node *yaml.Node, expand func(string) (string, error)) yamlValue {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	v := yamlValue{node: node, expand: expand}
	if node.Kind == yaml.MappingNode && node.Decode(&v.keys) != nil {
		v.keys = nil
	}
	return v
}

func (y yamlValue) complain(line int, err error) error {
	return &InputError{Malformed, fmt.Sprintf("line %d: %v", line, err)}
}

func (y yamlValue) isNull() bool {
	return y.node.IsZero() || y.node.ShortTag() == "!!null"
}

func (y yamlValue) Structure(s *structure) error {
	entries, err := y.Entries()
	for _, e := range entries {
		if !slices.ContainsFunc(s.members, func(m member) bool { return m.name == e.key }) {
			names := make([]string, len(s.members))
			for i := range s.members {
				names[i] = s.members[i].name
			}
			return y.complain(e.value.node.Line, suggest.Unknown("member", e.key, names))
		}
	}
	return err
}

func (y yamlValue) Member(m *member) (yamlValue, bool) {
	node, ok := y.keys[m.name]
	value := newYAMLValue(&node, y.expand)
	// "Count:" with nothing after it is how people write an empty structure.
	return value, ok && (!value.isNull() || m.kind == structKind)
}

func (y yamlValue) Items() ([]yamlValue, error) {
	switch {
	case y.node.Kind != yaml.SequenceNode:
		return nil, y.complain(y.node.Line, errors.New("expected a list"))
	case len(y.node.Content) > MaxListLength:
		return nil, errListTooLong
	}
	items := make([]yamlValue, len(y.node.Content))
	for i, item := range y.node.Content {
		items[i] = newYAMLValue(item, y.expand)
	}
	return items, nil
}

func (y yamlValue) Entries() ([]entry[yamlValue], error) {
	if y.keys == nil && !y.isNull() {
		return nil, y.complain(y.node.Line, errors.New("expected keys and values"))
	}
	var entries []entry[yamlValue]
	for _, key := range slices.Sorted(maps.Keys(y.keys)) {
		entries = append(entries, entry[yamlValue]{key, newYAMLValue(new(y.keys[key]), y.expand)})
	}
	return entries, nil
}

func (y yamlValue) Text(k kind) (string, error) {
	if y.node.Kind != yaml.ScalarNode {
		return "", y.complain(y.node.Line, errors.New("expected a single value"))
	}
	text, err := y.expand(y.node.Value)
	if err != nil {
		return "", y.complain(y.node.Line, err)
	}
	if k == blobKind && y.node.ShortTag() != "!!binary" {
		text = base64.StdEncoding.EncodeToString([]byte(text))
	}
	return text, nil
}
