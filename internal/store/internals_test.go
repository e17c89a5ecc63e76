package store

import (
	"maps"
	"reflect"
)

// FieldTypes returns the Go type of every path that a record of s can have.
func (s *Store) FieldTypes() map[string]reflect.Type {
	all := map[string]reflect.Type{}
	for _, t := range s.tables {
		maps.Copy(all, t.fields().types)
	}
	return all
}
