package yamlfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fakelb/fakelb/internal/base/list"
)

// PathError is an error in the value at Path, whose steps are keys and list indexes.
type PathError struct {
	Path []string
	Err  error
}

func (e *PathError) Error() string { return strings.Join(e.Path, ".") + ": " + e.Err.Error() }
func (e *PathError) Unwrap() error { return e.Err }

// At places err, which may itself be a PathError, under path. Each step is a key or an index. It passes nil through.
func At(err error, path ...any) error {
	if err == nil {
		return nil
	}
	placed := &PathError{Path: stepsOf(path), Err: err}
	if inner, ok := errors.AsType[*PathError](err); ok {
		placed.Path, placed.Err = append(placed.Path, inner.Path...), inner.Err
	}
	return placed
}

// Locate turns a PathError into an error that names the line. It returns any other error as it is.
func (d *Document) Locate(err error) error {
	placed, ok := errors.AsType[*PathError](err)
	if !ok {
		return err
	}
	_, line := d.find(placed.Path)
	return fmt.Errorf("line %d: %w", line, placed.Err)
}

// Find reports whether the file has something at path, even an empty key. The line is that of as much of path as it has.
func (d *Document) Find(path ...any) (line int, found bool) {
	node, line := d.find(stepsOf(path))
	return line, node != nil
}

func (d *Document) find(path []string) (node *yaml.Node, line int) {
	node, line = d.root, d.root.Line
	for _, step := range path {
		if node, line = descend(node, step, line); node == nil {
			break
		}
	}
	return node, line
}

func stepsOf(path []any) []string {
	return list.Map(path, func(step any) string { return fmt.Sprint(step) })
}

// RefuseEmpty returns an error for the first key without a value, at or below a key of the top level. Such a key is
// what an unset variable leaves in a template, and it would be read as if it were not there.
func (d *Document) RefuseEmpty(key string) error {
	for pair := range slices.Chunk(d.root.Content, 2) {
		if pair[0].Value == key {
			return firstEmpty(&yaml.Node{Kind: yaml.MappingNode, Content: pair})
		}
	}
	return nil
}

func firstEmpty(node *yaml.Node) error {
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && child.ShortTag() == "!!null" {
			key := node.Content[i-1]
			return fmt.Errorf("line %d: key %.100q is empty; give it a value, or leave it out", key.Line, key.Value)
		}
		if err := firstEmpty(child); err != nil {
			return err
		}
	}
	return nil
}

func descend(node *yaml.Node, step string, line int) (*yaml.Node, int) {
	if i, err := strconv.Atoi(step); err == nil && node.Kind == yaml.SequenceNode && i >= 0 && i < len(node.Content) {
		return node.Content[i], node.Content[i].Line
	}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == step {
			return node.Content[i+1], node.Content[i].Line
		}
	}
	return nil, line
}
