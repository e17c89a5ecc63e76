package modeltest

import (
	"cmp"
	"math"
	"reflect"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fakelb/fakelb/internal/aws/wire"
)

// slot is a place in an input, with the model's constraints on it as the struct tags of package wire give them.
type slot struct {
	reflect.Type
	// name is that of the member on the wire. The contents of a list or a map have their container's.
	name   string
	tag    reflect.StructTag
	prefix string
}

func (s slot) members() []slot {
	members := make([]slot, s.NumField())
	for i := range members {
		field := s.Field(i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Type.Kind() == reflect.Pointer {
			field.Type = field.Type.Elem()
		}
		members[i] = slot{Type: field.Type, name: cmp.Or(field.Tag.Get("param"), name), tag: field.Tag}
	}
	return members
}

func (s slot) item() slot     { return slot{s.Elem(), s.name, s.tag, s.prefix + "item."} }
func (s slot) key() slot      { return slot{s.Key(), s.name, s.tag, s.prefix + "key."} }
func (s slot) required() bool { return s.tag.Get("required") == "true" }

// bounds returns the limits on a number's value or on anything else's length, given those of its type.
func (s slot) bounds(least, most int64) (int64, int64) {
	if n, err := strconv.ParseInt(s.tag.Get(s.prefix+"min"), 10, 64); err == nil {
		least = n
	}
	if n, err := strconv.ParseInt(s.tag.Get(s.prefix+"max"), 10, 64); err == nil {
		most = n
	}
	return least, most
}

func (s slot) lengths() (least, most int) {
	shortest, longest := s.bounds(0, math.MaxInt32)
	return int(shortest), int(longest)
}

// enum returns the values of an enum, or nil.
func (s slot) enum() []string {
	if e, ok := reflect.TypeAssert[interface{ Values() []string }](reflect.Zero(s.Type)); ok {
		return e.Values()
	}
	return nil
}

// pattern returns, in Go's syntax, what the slot's strings must match.
func (s slot) pattern() string {
	return wire.GoPattern(cmp.Or(s.tag.Get(s.prefix+"pattern"), ".*"))
}

// patterns holds the regular expressions that have been compiled so far.
type patterns map[string]*regexp.Regexp

func (p patterns) admit(s slot, text string) bool {
	pattern := s.pattern()
	if p[pattern] == nil {
		p[pattern] = regexp.MustCompile(pattern)
	}
	least, most := s.lengths()
	length := utf8.RuneCountInString(text)
	return least <= length && length <= most && p[pattern].MatchString(text)
}

// spell returns a string that matches re, with a liking for the ends of character ranges.
func spell(d dice, re *syntax.Regexp) string {
	times := 1
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpCharClass:
		return string(pick(d, re.Rune...))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return string(pick(d, []rune(`a0/:*?.-#{}%\<&"é`)...))
	case syntax.OpAlternate:
		return spell(d, pick(d, re.Sub...))
	case syntax.OpQuest:
		times = d.IntN(2)
	case syntax.OpStar:
		times = d.IntN(8)
	case syntax.OpPlus:
		times = 1 + d.IntN(12)
	case syntax.OpRepeat:
		times = re.Min + d.IntN(max(re.Max-re.Min, 0)+1)
	}
	var text strings.Builder
	for range times {
		for _, part := range re.Sub {
			text.WriteString(spell(d, part))
		}
	}
	return text.String()
}
