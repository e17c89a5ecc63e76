package store

import (
	"cmp"
	"reflect"
	"strings"
)

// A file lists the tables and fields that its records have used, as paths such as "elbv2/rules:actions.Type".
// So a release sees at once whether it can read them all, and a field that no record has used stands in nobody's way.

// shape is how encoding/json lays out a struct.
type shape struct {
	members []member
}

type member struct {
	index    int
	path     string // empty for an embedded struct, whose members count as the outer one's
	optional bool
	shape    *shape // of the structs that it holds, if any
}

// fields describes the records of one table.
type fields struct {
	root *shape
	// types has the Go type of each path.
	types map[string]reflect.Type
}

func fieldsOf(table string, record reflect.Type) *fields {
	f := &fields{types: map[string]reflect.Type{table: record}}
	f.root = f.describe(record, table+":", map[reflect.Type]*shape{})
	return f
}

// describe returns the shape of the structs in t. A struct within itself, as a WAF statement can be, has the paths
// of the outermost one, so that there is an end to them.
func (f *fields) describe(t reflect.Type, prefix string, within map[reflect.Type]*shape) *shape {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Array || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || within[t] != nil {
		return within[t]
	}
	s := new(shape)
	within[t] = s
	defer delete(within, t)
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		m := member{index: field.Index[0], optional: strings.Contains(options, "omit")}
		if field.Anonymous && name == "" {
			m.shape = f.describe(field.Type, prefix, within)
		}
		if m.shape == nil {
			if !field.IsExported() || name == "-" {
				continue
			}
			m.path = prefix + cmp.Or(name, field.Name)
			m.shape, f.types[m.path] = f.describe(field.Type, m.path+".", within), field.Type
		}
		s.members = append(s.members, m)
	}
	return s
}

// note adds to used the paths that the JSON of v has.
func (s *shape) note(v reflect.Value, used map[string]bool) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, element := range v.Seq2() {
			s.note(element, used)
		}
	case reflect.Struct:
		for _, m := range s.members {
			value := v.Field(m.index)
			if m.optional && value.IsZero() {
				continue
			}
			if m.path != "" {
				used[m.path] = true
			}
			if m.shape != nil {
				m.shape.note(value, used)
			}
		}
	default: // a nil pointer
	}
}

// checkPath refuses a table or a field that this release lacks.
func (s *Store) checkPath(path string) error {
	name, field, _ := strings.Cut(path, ":")
	t, err := s.table(name)
	if err == nil && t.fields().types[path] == nil {
		return newer("unknown field %q in %s", field, name)
	}
	return err
}
