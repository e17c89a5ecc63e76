// Package drift compares generated types with the Go SDK's.
//
// The SDK is sometimes ahead of the models that the types are generated from. A server that lacks one of its members
// would drop it without a word. The remedy is to generate from a newer botocore, or to patch the service's file.
package drift

import (
	"fmt"
	"reflect"
	"slices"
)

// Operations lists those of an SDK client that a generated handler interface lacks. A companion is meant to lack some.
func Operations[Client, Handler any]() (missing []string) {
	for theirs := range reflect.TypeFor[Client]().Methods() {
		if _, ok := reflect.TypeFor[Handler]().MethodByName(theirs.Name); !ok && theirs.Name != "Options" {
			missing = append(missing, "operation "+theirs.Name+" is missing")
		}
	}
	return missing
}

// Members lists what an SDK client can send or receive that the operations of a handler interface have no place for.
func Members[Client, Handler any]() []string {
	c := comparison{compared: map[[2]reflect.Type]bool{}}
	for theirs := range reflect.TypeFor[Client]().Methods() {
		if ours, ok := reflect.TypeFor[Handler]().MethodByName(theirs.Name); ok {
			// The client's parameters are its receiver, a context and the input. An interface's method has no receiver.
			c.compare(theirs.Name+"Input", theirs.Type.In(2), ours.Type.In(1))
			c.compare(theirs.Name+"Output", theirs.Type.Out(0), ours.Type.Out(0))
		}
	}
	return c.gaps
}

type comparison struct {
	gaps []string
	// compared ends the walk through types that contain themselves, such as WAF's statements.
	compared map[[2]reflect.Type]bool
}

func (c *comparison) reportf(format string, args ...any) {
	c.gaps = append(c.gaps, fmt.Sprintf(format, args...))
}

func (c *comparison) compare(path string, theirs, ours reflect.Type) {
	theirs, ours = dereference(theirs), dereference(ours)
	switch kind := theirs.Kind(); {
	case kind != ours.Kind():
		c.reportf("%s is %s, but %s in the SDK", path, ours.Kind(), kind)
	case kind == reflect.Struct:
		c.compareMembers(path, theirs, ours)
	case kind == reflect.Slice:
		c.compare(path+"[]", theirs.Elem(), ours.Elem())
	case kind == reflect.Map:
		c.compare(path+"[key]", theirs.Key(), ours.Key())
		c.compare(path+"[]", theirs.Elem(), ours.Elem())
	case kind == reflect.String:
		allowed := enumValues(ours)
		for _, value := range enumValues(theirs) {
			if allowed != nil && !slices.Contains(allowed, value) { // a plain string holds any value
				c.reportf("%s lacks the value %q", path, value)
			}
		}
	}
}

func (c *comparison) compareMembers(path string, theirs, ours reflect.Type) {
	pair := [2]reflect.Type{theirs, ours}
	if c.compared[pair] {
		return
	}
	c.compared[pair] = true
	for member := range theirs.Fields() {
		if !member.IsExported() || member.Name == "ResultMetadata" {
			continue
		}
		if counterpart, ok := ours.FieldByName(member.Name); ok {
			c.compare(path+"."+member.Name, member.Type, counterpart.Type)
		} else {
			c.reportf("%s.%s is missing", path, member.Name)
		}
	}
}

func dereference(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// enumValues returns the values of an enum, the SDK's or ours, or nil for any other string type.
func enumValues(t reflect.Type) []string {
	method := reflect.Zero(t).MethodByName("Values")
	if !method.IsValid() {
		return nil
	}
	var values []string
	for _, value := range method.Call(nil)[0].Seq2() {
		values = append(values, value.String())
	}
	return values
}
