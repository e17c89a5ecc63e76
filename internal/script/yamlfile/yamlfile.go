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
	// MaxLargeBytes is for DecodeLarge. It is twice the size of WAF's full quota of IPv6 addresses.
	MaxLargeBytes = 128 << 20
)

// Document is a file that has been decoded. It can still say where a value stood.
type Document struct {
	root *yaml.Node
}

// Decode fills v, a pointer to a struct that has a field for every key that the file may have.
func Decode(data []byte, v any) (*Document, error) {
	return decode(data, v, MaxBytes, MaxKeys)
}

// DecodeLarge is Decode for a file that may hold a whole account. A mapping may have as many keys as in a request.
func DecodeLarge(data []byte, v any) (*Document, error) {
	return decode(data, v, MaxLargeBytes, wire.MaxListLength)
}

func decode(data []byte, v any, maxBytes, maxKeys int) (*Document, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("the file is larger than %d bytes", maxBytes)
	}
	root, err := parse(data, maxKeys)
	if err != nil {
		return nil, err
	}
	return &Document{root}, wire.Bind(value{node: root}, v)
}

// DecodeInput fills an API's input from a wire.Tree that Decode or TreeOf has made, or from nil, and checks the model's
// constraints as wire.BindAllowing does. Every single value is text that goes through expand, even a number or a blob.
func DecodeInput(from wire.Tree, input any, expand func(string) (string, error)) (breaches []string, err error) {
	given, ok := from.(value)
	if !ok {
		given.node = new(yaml.Node)
	}
	return wire.BindAllowing(value{node: given.node, expand: expand}, input)
}

// TreeOf returns v as if a file had held it.
func TreeOf(v any) (wire.Tree, error) {
	node := new(yaml.Node)
	return value{node: node}, node.Encode(v)
}

// parse returns the root of a file's one document, once it is safe to walk.
func parse(data []byte, maxKeys int) (*yaml.Node, error) {
	data = asYAML(data)
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("the file is empty")
		case errors.Is(err, io.EOF):
			return root, checkShape(root, maxKeys)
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
