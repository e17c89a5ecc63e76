package secret

import (
	"reflect"
	"sync"
)

// IsTagged reports whether a field has the tag secret:"true", which is for one whose name is common, such as Value.
// It must be a string, a pointer to one, or bytes.
func IsTagged(field reflect.StructField) bool {
	return field.Tag.Get("secret") == "true"
}

// taggedFields caches what reflection found out. An entry never changes once it is stored.
var taggedFields sync.Map // reflect.Type → []int

func taggedFieldsOf(t reflect.Type) (indexes []int) {
	if cached, ok := taggedFields.Load(t); ok {
		return cached.([]int)
	}
	for field := range t.Fields() {
		if IsTagged(field) {
			indexes = append(indexes, field.Index[0])
		}
	}
	taggedFields.Store(t, indexes)
	return indexes
}

// withoutTagged returns v, or if it points to a struct with tagged fields, a copy without them and the texts that they held.
// Bytes are left out whole, since they may be megabytes.
func withoutTagged(v any) (_ any, values []string) {
	original := reflect.Indirect(reflect.ValueOf(v))
	if original.Kind() != reflect.Struct {
		return v, nil
	}
	indexes := taggedFieldsOf(original.Type())
	if indexes == nil {
		return v, nil
	}
	copied := reflect.New(original.Type())
	copied.Elem().Set(original)
	for _, i := range indexes {
		switch field := copied.Elem().Field(i); {
		case field.IsZero():
		case field.Kind() == reflect.String:
			values = append(values, field.String())
			field.SetString(Placeholder)
		case field.Kind() == reflect.Pointer:
			values = append(values, field.Elem().String())
			field.Set(reflect.ValueOf(new(Placeholder)))
		default:
			field.SetZero()
		}
	}
	return copied.Interface(), values
}
