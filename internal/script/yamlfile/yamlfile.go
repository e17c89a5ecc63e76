// Package yamlfile reads the files that users write, in YAML or JSON, with errors that name the cause and the line.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Limits on a file.
const (
	MaxBytes = 4 << 20
	// MaxKeys bounds one mapping, since the library compares each of its keys with every other.
	MaxKeys = 200
)

// Document is a file that has been decoded. It can still say where a value stood.
type Document struct {
	root yaml.Node
}

// Decode fills v, a pointer to a struct that has a field for every key that the file may have.
func Decode(data []byte, v any) (*Document, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than %d bytes", MaxBytes)
	}
	data = AsYAML(data)
	var d Document
	if err := yaml.Unmarshal(data, &d.root); err != nil {
		return nil, blamePasting(reword(err, nil), data)
	}
	if err := checkShape(&d.root); err != nil {
		return nil, err
	}
	// Decoding into any visits every node, so it finds the runaway aliases that v would not reach.
	if err := d.root.Decode(new(any)); err != nil {
		return nil, reword(err, nil)
	}

	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(v); errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty")
	} else if err != nil {
		return nil, reword(err, reflect.TypeOf(v))
	}
	if err := checkFractions(d.root.Content[0], reflect.TypeOf(v)); err != nil {
		return nil, err
	}
	for {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			return &d, nil
		case err != nil:
			return nil, reword(err, nil)
		case next.Content[0].ShortTag() != "!!null":
			return nil, fmt.Errorf("line %d: a second document starts here; a file holds one", next.Line)
		}
	}
}

// checkShape refuses, at any depth, keys that are too many, repeated or not plain, and the empty items that the
// library would silently drop from a list.
func checkShape(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode {
		if len(node.Content) > 2*MaxKeys {
			return fmt.Errorf("line %d: more than %d keys stand side by side", node.Line, MaxKeys)
		}
		lines := map[string]int{}
		for pair := range slices.Chunk(node.Content, 2) {
			key := pair[0]
			if key.Kind != yaml.ScalarNode {
				return fmt.Errorf("line %d: a key must be a single value", key.Line)
			}
			if first, repeated := lines[key.Value]; repeated {
				return fmt.Errorf("line %d: key %.100q was already given on line %d", key.Line, key.Value, first)
			}
			lines[key.Value] = key.Line
		}
	}
	for _, child := range node.Content {
		if node.Kind == yaml.SequenceNode && child.ShortTag() == "!!null" {
			return fmt.Errorf("line %d: an item of the list is empty", child.Line)
		}
		if err := checkShape(child); err != nil {
			return err
		}
	}
	return nil
}
