package modeltest

import (
	"cmp"
	"math"
	"reflect"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/fakelb/fakelb/internal/aws/wire"
)

// field is a place in an input, with the model's constraints on it as the struct tags of package wire give them.
type field struct {
	reflect.Type
	// name is the member's in a form, or else in JSON. The contents of a list or a map have their container's.
	name   string
	tag    reflect.StructTag
	prefix string
}

func (f field) members() []field {
	members := make([]field, f.NumField())
	for i := range members {
		member := f.Field(i)
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if member.Type.Kind() == reflect.Pointer {
			member.Type = member.Type.Elem()
		}
		if member.Tag.Get("in") == "" {
			name = cmp.Or(member.Tag.Get("param"), name)
		}
		members[i] = field{Type: member.Type, name: name, tag: member.Tag}
	}
	return members
}

func (f field) item() field      { return field{f.Elem(), f.name, f.tag, f.prefix + "item."} }
func (f field) key() field       { return field{f.Key(), f.name, f.tag, f.prefix + "key."} }
func (f field) required() bool   { return f.tag.Get("required") == "true" }
func (f field) location() string { return f.tag.Get("in") }
func (f field) isFlat() bool     { return f.tag.Get("flat") == "true" }
func (f field) isBlob() bool     { return f.Type == reflect.TypeFor[[]byte]() }
func (f field) isTime() bool     { return f.Type == reflect.TypeFor[time.Time]() }

// bounds returns the limits on a number's value or on anything else's length, given those of its type.
func (f field) bounds(least, most int64) (int64, int64) {
	if n, err := strconv.ParseInt(f.tag.Get(f.prefix+"min"), 10, 64); err == nil {
		least = n
	}
	if n, err := strconv.ParseInt(f.tag.Get(f.prefix+"max"), 10, 64); err == nil {
		most = n
	}
	return least, most
}

func (f field) lengths() (least, most int) {
	shortest, longest := f.bounds(0, math.MaxInt32)
	return int(shortest), int(longest)
}

// canCarry reports whether a REST request has a way to hold text in this field.
func (f field) canCarry(text string) bool {
	switch {
	case f.location() == wire.InHeader && f.prefix == "key.":
		return httpguts.ValidHeaderFieldName(text)
	case f.location() == wire.InHeader:
		return httpguts.ValidHeaderFieldValue(text) && text == strings.TrimSpace(text)
	case f.location() != "":
		return text != ""
	default:
		return true
	}
}

// enum returns the values of an enum, or nil.
func (f field) enum() []string {
	if e, ok := reflect.TypeAssert[interface{ Values() []string }](reflect.Zero(f.Type)); ok {
		return e.Values()
	}
	return nil
}

// pattern returns, in Go's syntax, what the field's strings must match.
func (f field) pattern() string {
	return wire.GoPattern(cmp.Or(f.tag.Get(f.prefix+"pattern"), ".*"))
}

// compiled holds the patterns so far, by the model's text. Some take milliseconds to compile.
var compiled sync.Map

func (f field) matches(text string) bool {
	pattern := f.tag.Get(f.prefix + "pattern")
	re, ok := compiled.Load(pattern)
	if !ok {
		re, _ = compiled.LoadOrStore(pattern, regexp.MustCompile(f.pattern()))
	}
	return re.(*regexp.Regexp).MatchString(text)
}

// allows reports whether text meets the model's constraints.
func (f field) allows(text string) bool {
	least, most := f.lengths()
	length := utf8.RuneCountInString(text)
	return least <= length && length <= most && f.matches(text) && (f.enum() == nil || slices.Contains(f.enum(), text))
}

// textMatching returns a string that matches re, and favours the ends of character ranges.
func textMatching(r random, re *syntax.Regexp) string {
	times := 1
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpCharClass:
		return string(pick(r, re.Rune...))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return string(pick(r, []rune(`a0/:*?.-#{}%\<&"é`)...))
	case syntax.OpAlternate:
		return textMatching(r, pick(r, re.Sub...))
	case syntax.OpQuest:
		times = r.IntN(2)
	case syntax.OpStar:
		times = r.IntN(8)
	case syntax.OpPlus:
		times = 1 + r.IntN(12)
	case syntax.OpRepeat:
		times = re.Min + r.IntN(max(re.Max-re.Min, 0)+1)
	}
	var text strings.Builder
	for range times {
		for _, part := range re.Sub {
			text.WriteString(textMatching(r, part))
		}
	}
	return text.String()
}
