package secret

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"
	"sync"
)

// secretTypes caches what reflection found out. An entry never changes once it is stored.
var secretTypes sync.Map // reflect.Type → bool

// CanBeIn reports whether the type of v has a field for a secret at any depth, or one that could hold anything.
func CanBeIn(v any) bool {
	t := reflect.TypeOf(v)
	if t == nil {
		return false
	}
	if cached, ok := secretTypes.Load(t); ok {
		return cached.(bool)
	}
	can := hasSecretField(t, map[reflect.Type]bool{})
	secretTypes.Store(t, can)
	return can
}

func hasSecretField(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Interface:
		return true
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return t == reflect.TypeFor[json.RawMessage]() || hasSecretField(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if IsTagged(field) || IsName(cmp.Or(name, field.Name)) || hasSecretField(field.Type, seen) {
				return true
			}
		}
	default: // it has no fields
	}
	return false
}
