package yamlfile

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// checkFractions refuses a fraction where t has a whole number. The library would silently round it down.
func checkFractions(node *yaml.Node, t reflect.Type) error {
	switch {
	case t == nil:
	case t.Kind() == reflect.Pointer:
		return checkFractions(node, t.Elem())
	case node.Kind == yaml.AliasNode:
		return checkFractions(node.Alias, t)
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			if err := checkFractions(pair[1], typeAt(t, pair[0].Value)); err != nil {
				return err
			}
		}
	case node.Kind == yaml.SequenceNode && t.Kind() == reflect.Slice:
		for _, item := range node.Content {
			if err := checkFractions(item, t.Elem()); err != nil {
				return err
			}
		}
	case reflect.Int <= t.Kind() && t.Kind() <= reflect.Uint64:
		var number float64
		if node.Decode(&number) == nil && number != math.Trunc(number) {
			return fmt.Errorf("line %d: expected a whole number, but found `%.100s`", node.Line, node.Value)
		}
	}
	return nil
}

// typeAt returns the type of the value under a key of t, or nil if t does not say.
func typeAt(t reflect.Type, key string) reflect.Type {
	switch {
	case key == "<<":
		return t
	case t.Kind() == reflect.Map:
		return t.Elem()
	case t.Kind() == reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name == key {
				return field.Type
			}
		}
	}
	return nil
}
