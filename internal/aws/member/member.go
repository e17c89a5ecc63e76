// Package member reaches into API inputs and outputs by dotted paths, such as "TargetGroups.0.TargetGroupArn".
//
// A step is a member's name, a map's key or a list's index from 0. At a list, "*" or no index means every item.
package member

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/base/suggest"
)

// maxSteps is deeper than any path that a person would write.
const maxSteps = 100

// Values returns, as text, every value that path reaches in v.
func Values(v any, path string) []string {
	return values(reflect.ValueOf(v), strings.Split(path, "."))
}

func values(v reflect.Value, steps []string) (found []string) {
	v = reflect.Indirect(v)
	switch {
	case !v.IsValid():
	case isScalar(v.Type()):
		if len(steps) == 0 {
			return []string{text(v)}
		}
	case v.Kind() == reflect.Slice:
		index, rest := listStep(steps)
		for i := range v.Len() {
			if index < 0 || i == index {
				found = append(found, values(v.Index(i), rest)...)
			}
		}
	case len(steps) == 0:
	case v.Kind() == reflect.Map:
		return values(v.MapIndex(reflect.ValueOf(steps[0]).Convert(v.Type().Key())), steps[1:])
	default:
		// An optional member's zero value is its absence.
		if field, ok := fieldOf(v.Type(), steps[0]); ok {
			if value := v.Field(field.Index[0]); !value.IsZero() || field.Tag.Get("required") != "" {
				return values(value, steps[1:])
			}
		}
	}
	return found
}

// Check reports why path cannot lead to a value in anything of v's type.
func Check(v any, path string) error {
	steps := strings.Split(path, ".")
	if len(steps) > maxSteps {
		return fmt.Errorf("a path may have at most %d steps", maxSteps)
	}
	for t := reflect.TypeOf(v); ; {
		switch {
		case t.Kind() == reflect.Pointer:
			t = t.Elem()
		case isScalar(t) && len(steps) == 0:
			return nil
		case isScalar(t):
			return fmt.Errorf("%.200q goes on past a single value, at %.100q", path, steps[0])
		case t.Kind() == reflect.Slice:
			_, steps = listStep(steps)
			t = t.Elem()
		case len(steps) == 0:
			return fmt.Errorf("%.200q is not a single value; name one of its members", path)
		case t.Kind() == reflect.Map:
			t, steps = t.Elem(), steps[1:]
		default:
			field, ok := fieldOf(t, steps[0])
			if !ok {
				return suggest.Unknown("member", steps[0], names(t))
			}
			t, steps = field.Type, steps[1:]
		}
	}
}

// listStep returns the index that the first step names, or -1 for every item, and the steps that remain.
func listStep(steps []string) (index int, rest []string) {
	if len(steps) > 0 {
		if i, err := strconv.Atoi(steps[0]); err == nil && i >= 0 {
			return i, steps[1:]
		}
		if steps[0] == "*" {
			return -1, steps[1:]
		}
	}
	return -1, steps
}

func fieldOf(t reflect.Type, name string) (reflect.StructField, bool) {
	for field := range t.Fields() {
		if nameOf(field) == name {
			return field, true
		}
	}
	return reflect.StructField{}, false
}

func names(t reflect.Type) (all []string) {
	for field := range t.Fields() {
		all = append(all, nameOf(field))
	}
	return all
}

func nameOf(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

func isScalar(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct, reflect.Slice, reflect.Map:
		return t == reflect.TypeFor[time.Time]() || t == reflect.TypeFor[[]byte]()
	default:
		return true
	}
}

func text(v reflect.Value) string {
	switch value := v.Interface().(type) {
	case time.Time:
		return value.Format(time.RFC3339)
	case []byte:
		return string(value)
	default:
		return fmt.Sprint(value)
	}
}

// AnyText reports whether some string in v, at any depth, satisfies match.
func AnyText(v any, match func(string) bool) bool {
	return anyText(reflect.ValueOf(v), match)
}

func anyText(v reflect.Value, match func(string) bool) bool {
	switch v = reflect.Indirect(v); {
	case v.Kind() == reflect.String:
		return match(v.String())
	case !v.IsValid() || isScalar(v.Type()):
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			if anyText(field, match) {
				return true
			}
		}
	default:
		for _, item := range v.Seq2() {
			if anyText(item, match) {
				return true
			}
		}
	}
	return false
}
