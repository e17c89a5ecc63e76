package elbv2

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	notBoolean = Rules.Add(rule.Rule{
		ID: "elbv2.attribute.boolean", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "The value of '%s' must be 'true' or 'false', but was '%s'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/721ffb51/rules/elbv2/pf-elbv2-lb-attr-boolean-value/meta.yaml",
	})
	outOfRange = Rules.Add(rule.Rule{
		ID: "elbv2.attribute.range", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "'%s' value '%s' must be between '%d-%d' inclusive",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-listener-attr-tcp-idle-timeout-range/meta.yaml",
	})
	notInList = Rules.Add(rule.Rule{
		ID: "elbv2.attribute.choice", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "'%s' must be one of [%s]",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-lb-attr-desync-mitigation-mode/meta.yaml",
	})
)

// attributes holds a resource's attributes by key, defaults included, so that the journal can show an old value.
type attributes map[string]string

func (a attributes) enabled(key string) bool {
	return a[key] == "true"
}

func (a attributes) number(key string) int {
	n, _ := strconv.Atoi(a[key]) // a value is malformed only if the user disabled its rule
	return n
}

// attribute is a row of an attributeTable.
type attribute[T any] struct {
	key      string
	applies  func(*T) bool
	fallback string
	// check is nil for free text.
	check valueCheck
}

// unlisted is the fallback of a key that AWS documents but has not been seen to describe. It shows once it is set.
const unlisted = "\x00"

type valueCheck func(c *call.Context, key, value string)

// attributeTable lists the attributes of a kind of resource. Of the rows for one key, the first that applies counts.
type attributeTable[T any] []attribute[T]

// setting is an attribute on the wire, under any of the API's three names for it.
type setting interface {
	api.LoadBalancerAttribute | api.ListenerAttribute | api.TargetGroupAttribute
}

type keyValue struct {
	Key, Value *string
}

// readSettings returns the attributes of a request, and refuses under repeated a key that it gives twice.
func readSettings[S setting](c *call.Context, repeated *rule.Rule, sent []S) []keyValue {
	settings := list.Map(sent, func(s S) keyValue { return keyValue(s) })
	if key, ok := list.Repeated(list.Map(settings, func(s keyValue) string { return opt.Value(s.Key) })); ok {
		c.Refuse(repeated, key)
	}
	return settings
}

// describeAttributes returns all that r has, in the order of their keys.
func describeAttributes[S setting, T any](t attributeTable[T], r *T, stored attributes) []S {
	all := t.complete(r, stored)
	return list.Map(slices.Sorted(maps.Keys(all)), func(key string) S { return S(keyValue{&key, new(all[key])}) })
}

// row returns the row of a key for r, or nil if r has no such attribute.
func (t attributeTable[T]) row(r *T, key string) *attribute[T] {
	for i := range t {
		if t[i].key == key && t[i].applies(r) {
			return &t[i]
		}
	}
	return nil
}

// knows reports whether any resource of the kind has a key.
func (t attributeTable[T]) knows(key string) bool {
	return slices.ContainsFunc(t, func(a attribute[T]) bool { return a.key == key })
}

// complete returns stored with the defaults of r for what it lacks.
func (t attributeTable[T]) complete(r *T, stored attributes) attributes {
	all := make(attributes, len(t))
	for _, a := range slices.Backward(t) {
		if a.applies(r) && a.fallback != unlisted {
			all[a.key] = a.fallback
		}
	}
	maps.Copy(all, stored)
	return all
}

// carry is complete for a resource that changes from before to r. The attributes that stop applying go.
func (t attributeTable[T]) carry(before, r *T, stored attributes) attributes {
	all := t.complete(r, stored)
	maps.DeleteFunc(all, func(key, _ string) bool { return t.row(before, key) != nil && t.row(r, key) == nil })
	return all
}

// merge checks each setting and returns current with all of them applied. Of two for one key, the later wins.
// It passes a key that r lacks to refuse, and applies that too, for a user who disabled the rule.
// A key or a value that r holds is known to be good, since AWS may have more of both than the table.
func (t attributeTable[T]) merge(c *call.Context, r *T, current attributes, settings []keyValue, refuse func(key string)) attributes {
	merged := maps.Clone(current)
	for _, s := range settings {
		key, value := opt.Value(s.Key), opt.Value(s.Value)
		had, held := current[key]
		switch row := t.row(r, key); {
		case held && (row == nil || value == had):
		case row == nil:
			refuse(key)
		case row.check != nil:
			row.check(c, key, value)
		}
		merged[key] = value
	}
	return merged
}

func boolean(c *call.Context, key, value string) {
	if value != "true" && value != "false" {
		c.Refuse(notBoolean, key, value)
	}
}

func between(lowest, highest int) valueCheck {
	return func(c *call.Context, key, value string) {
		if !within(value, lowest, highest) {
			c.Refuse(outOfRange, key, value, lowest, highest)
		}
	}
}

func oneOf(choices ...string) valueCheck {
	return func(c *call.Context, _, value string) {
		if !slices.Contains(choices, value) {
			c.Refuse(notInList, value, strings.Join(choices, ", "))
		}
	}
}

// saying returns the check that refuses under r what is not valid, in the words that AWS has for one attribute.
// KEY and VALUE in them stand for what was sent.
func saying(r *rule.Rule, words string, valid func(value string) bool) valueCheck {
	return func(c *call.Context, key, value string) {
		if !valid(value) {
			c.Refuse(r.Worded("%s"), strings.NewReplacer("KEY", key, "VALUE", value).Replace(words))
		}
	}
}

// betweenSaying is between with words as in saying.
func betweenSaying(words string, lowest, highest int) valueCheck {
	return saying(outOfRange, words, func(value string) bool { return within(value, lowest, highest) })
}

// oneOfSaying is oneOf with words as in saying.
func oneOfSaying(words string, choices ...string) valueCheck {
	return saying(notInList, words, func(value string) bool { return slices.Contains(choices, value) })
}

// or accepts one more value, such as "off".
func (check valueCheck) or(accepted string) valueCheck {
	return func(c *call.Context, key, value string) {
		if value != accepted {
			check(c, key, value)
		}
	}
}

// within reports whether text is a decimal number in a range.
func within(text string, lowest, highest int) bool {
	n, err := strconv.ParseUint(text, 10, 31)
	return err == nil && lowest <= int(n) && int(n) <= highest
}
