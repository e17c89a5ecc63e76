package yamlfile

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fakelb/fakelb/internal/base/suggest"
)

var (
	unknownField = regexp.MustCompile(`(?s)^(line \d+): field (.*) not found in type (\S+)$`)
	isLiteral    = regexp.MustCompile("^ `([0-9.]+|true|false)`$")
	wrongType    = regexp.MustCompile("(?s)^(line \\d+): cannot unmarshal !!(\\w+)( `.*`)? into (.+)$")
)

// reword puts the library's first complaint in users' terms rather than Go's.
func reword(err error, into reflect.Type) error {
	complaints, ok := errors.AsType[*yaml.TypeError](err)
	if !ok {
		message := strings.TrimPrefix(err.Error(), "yaml: ")
		if strings.Contains(message, "unknown anchor") || strings.Contains(message, "expected alphabetic or numeric character") {
			message += "; a value that starts with * or & needs quotes"
		}
		return errors.New(message)
	}
	first := complaints.Errors[0]
	if m := unknownField.FindStringSubmatch(first); m != nil {
		return fmt.Errorf("%s: %w", m[1], suggest.Unknown("key", m[2], keysOf(into, m[3])))
	}
	if m := wrongType.FindStringSubmatch(first); m != nil {
		found := map[string]string{"seq": " a list", "map": " keys and values"}[m[2]] + m[3]
		if m[2] == "str" && isLiteral.MatchString(m[3]) {
			found += " in quotes"
		}
		return fmt.Errorf("%s: expected %s, but found%s", m[1], describeType(m[4]), found)
	}
	return errors.New(first)
}

func describeType(goType string) string {
	switch {
	case goType == "time.Duration":
		return "a duration with a unit, such as 5s"
	case goType == "bool":
		return "true or false"
	case goType == "string":
		return "a single value"
	case goType == "float64":
		return "a number"
	case strings.HasPrefix(goType, "int"), strings.HasPrefix(goType, "uint"):
		return "a whole number"
	case strings.HasPrefix(goType, "[]"):
		return "a list"
	default:
		return "keys and values"
	}
}

// keysOf returns the keys of the struct type of this name, which t reaches. The types of files are not recursive.
func keysOf(t reflect.Type, name string) (keys []string) {
	switch {
	case t == nil, t == reflect.TypeFor[yaml.Node]():
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice, t.Kind() == reflect.Map:
		return keysOf(t.Elem(), name)
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			switch {
			case t.String() != name:
				keys = append(keys, keysOf(field.Type, name)...)
			case field.Anonymous:
				keys = append(keys, keysOf(field.Type, field.Type.String())...)
			default:
				keys = append(keys, key)
			}
		}
	}
	return keys
}
