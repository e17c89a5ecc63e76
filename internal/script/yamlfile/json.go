package yamlfile

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/aws/wire"
)

// Marshal writes a struct in JSON, just as a file spells it, durations included.
// It leaves out what is nil, and under omitempty also what is zero or empty.
func Marshal(v any) ([]byte, error) {
	return json.Marshal(spell(reflect.ValueOf(v), ""))
}

// Unmarshal is the inverse of Marshal. It passes over unknown keys, which a later release may have written.
func Unmarshal(data []byte, v any) error {
	root, err := parse(data, MaxKeys)
	if err != nil {
		return err
	}
	return wire.Bind(value{node: root, lenient: true}, v)
}

// spell returns what encoding/json is to write for a field, or nil.
func spell(v reflect.Value, tag reflect.StructTag) any {
	omitEmpty := strings.HasSuffix(tag.Get("yaml"), ",omitempty")
	switch k := v.Kind(); {
	case (omitEmpty || k == reflect.Pointer || k == reflect.Slice || k == reflect.Map) && v.IsZero():
		return nil
	case omitEmpty && (k == reflect.Slice || k == reflect.Map) && v.Len() == 0:
		return nil
	case v.Type() == reflect.TypeFor[time.Duration]():
		return time.Duration(v.Int()).String()
	case k == reflect.Pointer:
		return spell(v.Elem(), "")
	case k == reflect.Slice && v.Len() == 1 && isSingle(tag):
		return spell(v.Index(0), "")
	case k == reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = spell(v.Index(i), "")
		}
		return items
	case k == reflect.Struct:
		if members := spellMembers(v); len(members) > 0 || !omitEmpty {
			return members
		}
		return nil
	default:
		return v.Interface()
	}
}

func spellMembers(v reflect.Value) map[string]any {
	members := map[string]any{}
	for _, field := range reflect.VisibleFields(v.Type()) {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" {
			if spelt := spell(v.FieldByIndex(field.Index), field.Tag); spelt != nil {
				members[key] = spelt
			}
		}
	}
	return members
}
