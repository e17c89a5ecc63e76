package wire

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxViolations bounds the size of a validation message.
const maxViolations = 50

var errListTooLong = &InputError{TooLarge, fmt.Sprintf("A list may hold at most %d items", MaxListLength)}

// source is a value in a request, in whatever syntax the request has.
// Each method fails if the value is not of the kind that it reads.
// They are exported because the linter takes unexported methods of a constraint for unused.
type source[S any] interface {
	// Structure checks that the value can have the members of s.
	Structure(s *structure) error
	Member(m *member) (value S, present bool)
	Items() ([]S, error)
	Entries() ([]entry[S], error)
	Text(k kind) (string, error)
}

type entry[S any] struct {
	key   string
	value S
}

// violation is a constraint that a member breaks.
type violation struct {
	// value is how the message shows it: "'x' ", "null ", or nothing for a secret.
	value, path, requirement string
	missing                  bool
	param                    string
}

// binder fills a generated type from a source, and collects the constraints that it breaks.
// Presence can only be judged here: afterwards a required member that was left out looks like a zero.
type binder[S source[S]] struct {
	path       []step
	violations []violation
}

// step leads into a member, a map's entry (name) or a list's item (position, from 1).
type step struct {
	name     string
	position int
	contents bool
}

func bind[S source[S]](from S, input any) ([]violation, error) {
	b := binder[S]{path: make([]step, 0, 4)}
	v := reflect.ValueOf(input).Elem()
	err := b.structure(from, structureOf(v.Type()), v)
	if err == nil {
		return b.violations, nil
	}
	if _, ok := errors.AsType[*InputError](err); ok {
		return nil, err
	}
	if len(b.path) == 0 {
		return nil, &InputError{Malformed, "The input is malformed: " + err.Error()}
	}
	return nil, &InputError{Malformed, fmt.Sprintf("Value at '%s' is malformed: %v", b.where(), err)}
}

// check binds from to input, and words its violations as AWS's frameworks do.
func check[S source[S]](from S, input any) error {
	violations, err := bind(from, input)
	if len(violations) == 0 {
		return err
	}
	sentences := make([]string, len(violations))
	for i, v := range violations {
		sentences[i] = "Value " + v.value + "at '" + v.path + "' failed to satisfy constraint: " + v.requirement
	}
	count := "1 validation error"
	if len(violations) > 1 {
		count = strconv.Itoa(len(violations)) + " validation errors"
	}
	return &InputError{Invalid, count + " detected: " + strings.Join(sentences, "; ")}
}

func (b *binder[S]) structure(from S, s *structure, v reflect.Value) error {
	if err := from.Structure(s); err != nil {
		return err
	}
	for i := range s.members {
		m := &s.members[i]
		value, present := from.Member(m)
		if !present {
			if m.required {
				b.report(m, violation{value: "null ", requirement: "Member must not be null", missing: true})
			}
			continue
		}
		field := v.FieldByIndex(m.index)
		if m.pointer {
			field.Set(reflect.New(field.Type().Elem()))
			field = field.Elem()
		}
		if err := b.descend(step{name: m.label}, value, &m.shape, field); err != nil {
			return err
		}
		for _, requirement := range m.breaches(field) {
			broken := violation{requirement: requirement}
			if !m.secret {
				broken.value = "'" + m.display(field, true) + "' "
			}
			b.report(m, broken)
		}
	}
	return nil
}

// descend binds one value. After an error the path stays as it is, for the message.
func (b *binder[S]) descend(into step, from S, s *shape, v reflect.Value) (err error) {
	// The input itself is the first level, and a single value is none.
	if nests := s.kind == structKind || s.kind == listKind || s.kind == mapKind; nests && len(b.path)+1 >= MaxDepth {
		return errTooDeep
	}
	b.path = append(b.path, into)
	switch s.kind {
	case structKind:
		err = b.structure(from, s.structure, v)
	case listKind:
		err = b.list(from, s, v)
	case mapKind:
		err = b.mapping(from, s, v)
	case treeKind:
		v.Set(reflect.ValueOf(any(from).(*treeValue).tree))
	default:
		var text string
		if text, err = from.Text(s.kind); err == nil {
			err = s.setScalar(v, text)
		}
	}
	if err == nil {
		b.path = b.path[:len(b.path)-1]
	}
	return err
}

func (b *binder[S]) list(from S, s *shape, v reflect.Value) error {
	items, err := from.Items()
	if err != nil {
		return err
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if err := b.descend(step{position: i + 1, contents: true}, item, s.item, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (b *binder[S]) mapping(from S, s *shape, v reflect.Value) error {
	entries, err := from.Entries()
	if err != nil {
		return err
	}
	v.Set(reflect.MakeMapWithSize(v.Type(), len(entries)))
	for _, e := range entries {
		value := reflect.New(v.Type().Elem()).Elem()
		if err := b.descend(step{name: e.key, contents: true}, e.value, s.item, value); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(e.key).Convert(v.Type().Key()), value)
	}
	return nil
}

func (b *binder[S]) report(m *member, v violation) {
	if len(b.violations) < maxViolations {
		v.path, v.param = strings.TrimPrefix(b.where()+"."+m.label, "."), m.param
		b.violations = append(b.violations, v)
	}
}

func (b *binder[S]) where() string {
	parts := make([]string, len(b.path))
	for i, s := range b.path {
		parts[i] = s.name
		if s.position > 0 {
			parts[i] = strconv.Itoa(s.position)
		}
		if s.contents {
			parts[i] += ".member"
		}
	}
	return strings.Join(parts, ".")
}

func (s *shape) setScalar(v reflect.Value, text string) error {
	switch s.kind {
	case stringKind:
		// Either lets go of the request's body, of which text may be a part.
		if i := slices.Index(s.enum, text); i >= 0 {
			v.SetString(s.enum[i])
		} else {
			v.SetString(strings.Clone(text))
		}
	case boolKind:
		if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
			return errors.New("expected true or false")
		}
		v.SetBool(strings.EqualFold(text, "true"))
	case intKind:
		n, err := strconv.ParseInt(text, 10, v.Type().Bits())
		if err != nil {
			return fmt.Errorf("expected a %d-bit integer", v.Type().Bits())
		}
		v.SetInt(n)
	case floatKind:
		f, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			return errors.New("expected a number")
		}
		v.SetFloat(f)
	case timeKind:
		t, err := parseTime(text)
		if err != nil {
			return err
		}
		v.Set(reflect.ValueOf(t))
	case blobKind:
		data, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return errors.New("expected base64")
		}
		v.SetBytes(data)
	}
	return nil
}

// parseTime reads the timestamps of all protocols: RFC 3339, or seconds since 1970.
func parseTime(text string) (time.Time, error) {
	const year9999 = 253402214400
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= 0 && seconds < year9999 {
		return time.UnixMilli(int64(math.Round(seconds * 1000))).UTC(), nil
	}
	if t, err := time.Parse(time.RFC3339, text); err == nil && t.Unix() >= 0 && t.Unix() < year9999 {
		return t.UTC(), nil
	}
	return time.Time{}, errors.New("expected a timestamp")
}
