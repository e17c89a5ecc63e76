package journal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/secret"
)

// Change is what a call did to one resource.
type Change struct {
	// Type is the kind of resource, such as "elbv2/target-groups".
	Type string `json:"type"`
	// Resource is its ARN, or whatever else identifies it.
	Resource string `json:"resource"`
	// Kind and Name say the same in a few words, such as "target" and "10.0.1.21:8080 in api".
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Action is "created", "updated" or "deleted".
	Action string  `json:"action"`
	Fields []Field `json:"fields"`
}

// Field is one value that really changed. Old is absent for a value that was added, and New for one that was removed.
type Field struct {
	// Path is dotted. A list's item is in brackets, by its name if it has one: "rules[geo].Priority".
	Path string          `json:"path"`
	Old  json.RawMessage `json:"old,omitzero"`
	New  json.RawMessage `json:"new,omitzero"`
}

// secretPath is the Path of a secret that was replaced by another.
const secretPath = "(secret)"

// bookkeeping names the fields that a service derives on every update. They would drown what the client changed.
var bookkeeping = []string{"lock_token", "capacity"}

// identities are the members by which the items of a list are told apart, best first.
var identities = []string{"Name", "name", "arn", "id", "Key", "port", "load_balancer_port", "TargetGroupArn", "Field"}

// change compares the two states of a record, and reports whether they differ in anything that a client set.
func (w write) change() (Change, bool) {
	oldJSON, newJSON, secretReplaced := w.encode()
	before, after := decodeRecord(oldJSON), decodeRecord(newJSON)
	c := Change{Type: w.table, Kind: w.noun, Action: "updated", Fields: []Field{}}
	switch {
	case w.before == nil:
		c.Action = "created"
	case w.after == nil:
		c.Action = "deleted"
	default:
		for _, name := range bookkeeping {
			delete(before, name)
			delete(after, name)
		}
	}
	text := func(member string) string {
		old, _ := before[member].(string)
		latest, _ := after[member].(string)
		return cmp.Or(latest, old)
	}
	c.Resource, c.Name = cmp.Or(text("arn"), w.key), cmp.Or(w.shortName, text("name"), w.key)
	c.compareObjects("", before, after)
	if secretReplaced {
		c.report(secretPath, secret.Placeholder, secret.Placeholder)
	}
	return c, c.Action != "updated" || len(c.Fields) > 0
}

func decodeRecord(data []byte) (fields map[string]any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&fields) // no data is no fields
	return fields
}

func (c *Change) compare(path string, before, after any) {
	oldObject, wasObject := before.(map[string]any)
	newObject, isObject := after.(map[string]any)
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	switch {
	case wasObject && isObject:
		c.compareObjects(path, oldObject, newObject)
	case (wasList || before == nil) && (isList || after == nil):
		c.compareLists(path, oldList, newList)
	case !reflect.DeepEqual(before, after):
		c.report(path, before, after)
	}
}

func (c *Change) compareObjects(path string, before, after map[string]any) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		c.compare(strings.TrimPrefix(path+"."+name, "."), before[name], after[name])
	}
}

// compareLists pairs items by name or else by value, so that one insertion does not show as a change of all after it.
func (c *Change) compareLists(path string, before, after []any) {
	label := labeller(before, after)
	if label == nil && len(before) == len(after) && slices.ContainsFunc(before, isObject) {
		for i := range before {
			c.compare(path+"["+strconv.Itoa(i)+"]", before[i], after[i])
		}
		return
	}
	key, at := func(item any) string { return string(marshal(item)) }, func(any) string { return path + "[]" }
	if label != nil {
		key, at = label, func(item any) string { return path + "[" + label(item) + "]" }
	}

	reported := len(c.Fields)
	unpaired := map[string][]any{}
	for _, item := range before {
		unpaired[key(item)] = append(unpaired[key(item)], item)
	}
	for _, item := range after {
		var partner any
		if k := key(item); len(unpaired[k]) > 0 {
			partner, unpaired[k] = unpaired[k][0], unpaired[k][1:]
		}
		c.compare(at(item), partner, item)
	}
	for _, k := range slices.Sorted(maps.Keys(unpaired)) {
		for _, item := range unpaired[k] {
			c.report(at(item), item, nil)
		}
	}
	if len(c.Fields) == reported && !slices.EqualFunc(before, after, func(a, b any) bool { return key(a) == key(b) }) {
		c.report(path, outline(before, label), outline(after, label)) // only the order changed
	}
}

// outline returns the names of items, or the items themselves if they have none.
func outline(items []any, label func(any) string) []any {
	if label == nil {
		return items
	}
	names := make([]any, len(items))
	for i, item := range items {
		names[i] = label(item)
	}
	return names
}

// labeller returns the function that names the items of both lists, or nil if they have no names that tell them apart.
func labeller(before, after []any) func(any) string {
	for _, name := range identities {
		lacks := func(item any) bool {
			object, _ := item.(map[string]any)
			return object[name] == nil
		}
		if slices.ContainsFunc(before, lacks) || slices.ContainsFunc(after, lacks) {
			continue
		}
		label := func(item any) string { return fmt.Sprint(item.(map[string]any)[name]) }
		if repeats(before, label) || repeats(after, label) { // as when one instance is a target on two ports
			return nil
		}
		return label
	}
	return nil
}

func repeats(items []any, label func(any) string) bool {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		seen[label(item)] = true
	}
	return len(seen) < len(items)
}

func isObject(v any) bool {
	_, ok := v.(map[string]any)
	return ok
}

func (c *Change) report(path string, before, after any) {
	c.Fields = append(c.Fields, Field{Path: path, Old: marshal(before), New: marshal(after)})
}

func marshal(v any) json.RawMessage {
	if v == nil {
		return nil
	}
	data, _ := json.Marshal(v) // it came from JSON
	return data
}
