// Package yamlfile reads the files that users write, in YAML or JSON, with errors that name the cause and the line.
//
// The YAML library parses a file once, and wire's binder, which also serves the protocols, fills the structs. A field's
// yaml tag names its key. With the tag single:"true", a list of one may be written as that one value.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/fakelb/fakelb/internal/aws/wire"
)

// Limits on a file.
const (
	MaxBytes = 4 << 20
	MaxKeys  = 200 // of one mapping
)

// Document is a file that has been decoded. It can still say where a value stood.
type Document struct {
	root *yaml.Node
}

// Decode fills v, a pointer to a struct that has a field for every key that the file may have.
func Decode(data []byte, v any) (*Document, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than %d bytes", MaxBytes)
	}
	root, err := parse(data)
	if err != nil {
		return nil, err
	}
	return &Document{root}, wire.Bind(value{node: root}, v)
}

// DecodeInput fills an API's input from a wire.Tree that Decode or TreeOf has made, or from nil, and checks the model's
// constraints. Every single value is text that goes through expand, even a number or a blob.
func DecodeInput(from wire.Tree, input any, expand func(string) (string, error)) error {
	given, ok := from.(value)
	if !ok {
		given.node = new(yaml.Node)
	}
	return wire.Bind(value{node: given.node, expand: expand}, input)
}

// TreeOf returns v as if a file had held it.
func TreeOf(v any) (wire.Tree, error) {
	node := new(yaml.Node)
	return value{node: node}, node.Encode(v)
}

// parse returns the root of a file's one document, once it is safe to walk.
func parse(data []byte) (*yaml.Node, error) {
	data = asYAML(data)
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("the file is empty")
		case errors.Is(err, io.EOF):
			return root, checkShape(root)
		case err != nil:
			return nil, explainSyntax(err, data)
		case root == nil:
			root = document.Content[0]
		case document.Content[0].ShortTag() != "!!null":
			return nil, errorAt(&document, "a second document starts here; a file holds one")
		}
	}
}

// errorAt returns an error with the line of node. Those of TreeOf have none.
func errorAt(node *yaml.Node, format string, args ...any) error {
	if node.Line == 0 {
		return fmt.Errorf(format, args...)
	}
	return fmt.Errorf("line %d: %w", node.Line, fmt.Errorf(format, args...))
}
