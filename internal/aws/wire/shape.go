package wire

import (
	"cmp"
	"iter"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/fakelb/fakelb/internal/aws/secret"
)

type kind int

const (
	stringKind kind = iota
	boolKind
	intKind
	floatKind
	timeKind
	blobKind
	listKind
	mapKind
	structKind
	treeKind
)

// shape describes the values of one member, or of one list's or map's contents.
type shape struct {
	kind   kind
	goType reflect.Type
	constraints
	structure *structure // of a struct
	item, key *shape     // of a list or a map
	itemName  string     // of a list, if not the protocol's usual one
}

type structure struct {
	members []member
}

type member struct {
	// What a reply needs comes first, to share a line of the processor's cache.
	field             int // index[0], which is all of it in a generated type, since those embed nothing
	required, pointer bool
	flat              bool // whether a list's items stand in XML without an element around them
	attribute         bool // whether location is AsAttribute
	// The member's name as replies hold it, ready to append.
	jsonKey, xmlOpen, xmlClose string

	shape
	index       []int
	name, param string
	label       string // in validation messages
	secret      bool
	tag         reflect.StructTag // for what only one protocol reads
	location    string            // where a REST protocol puts it, unless that is among the body's members
}

// structures caches what reflection found out. An entry never changes once it is stored.
var structures sync.Map // reflect.Type → *structure

func structureOf(t reflect.Type) *structure {
	if s, ok := structures.Load(t); ok {
		return s.(*structure)
	}
	// Types may be recursive, so none is published until all that it reaches are complete.
	learnt := learner{}
	s := learnt.structure(t)
	for t, s := range learnt {
		structures.LoadOrStore(t, s)
	}
	return s
}

type learner map[reflect.Type]*structure

func (l learner) structure(t reflect.Type) *structure {
	if s, ok := structures.Load(t); ok {
		return s.(*structure)
	}
	if s, ok := l[t]; ok {
		return s
	}
	s := &structure{members: make([]member, 0, t.NumField())}
	l[t] = s
	for _, field := range reflect.VisibleFields(t) {
		if !field.Anonymous {
			s.members = append(s.members, l.member(field))
		}
	}
	return s
}

func (l learner) member(field reflect.StructField) member {
	name, _, _ := strings.Cut(cmp.Or(field.Tag.Get("json"), field.Tag.Get("yaml")), ",")
	element := cmp.Or(field.Tag.Get("element"), name)
	m := member{
		field:     field.Index[0],
		index:     field.Index,
		name:      name,
		param:     cmp.Or(field.Tag.Get("param"), name),
		label:     strings.ToLower(name[:1]) + name[1:],
		required:  field.Tag.Get("required") == "true",
		pointer:   field.Type.Kind() == reflect.Pointer,
		secret:    secret.IsName(name) || secret.IsTagged(field),
		tag:       field.Tag,
		location:  field.Tag.Get("in"),
		flat:      field.Tag.Get("flat") == "true",
		attribute: field.Tag.Get("in") == AsAttribute,
		jsonKey:   `"` + name + `":`,
		xmlOpen:   "<" + element + ">",
		xmlClose:  "</" + element + ">",
	}
	t := field.Type
	if m.pointer {
		t = t.Elem()
	}
	m.shape = l.shape(t, field.Tag, "")
	return m
}

func (l learner) shape(t reflect.Type, tag reflect.StructTag, prefix string) shape {
	s := shape{goType: t, constraints: newConstraints(t, tag, prefix)}
	switch k := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		s.kind = timeKind
	case t == reflect.TypeFor[[]byte]():
		s.kind = blobKind
	case t == reflect.TypeFor[Tree]():
		s.kind = treeKind
	case k == reflect.String:
		s.kind = stringKind
	case k == reflect.Bool:
		s.kind = boolKind
	case k == reflect.Int, k == reflect.Int32, k == reflect.Int64:
		s.kind = intKind
	case k == reflect.Float64:
		s.kind = floatKind
	case k == reflect.Slice:
		s.kind, s.item, s.itemName = listKind, new(l.shape(t.Elem(), tag, prefix+"item.")), tag.Get(prefix+"item")
	case k == reflect.Map:
		s.kind, s.item, s.key = mapKind, new(l.shape(t.Elem(), tag, prefix+"item.")), new(l.shape(t.Key(), tag, prefix+"key."))
	case k == reflect.Struct:
		s.kind, s.structure = structKind, l.structure(t)
	default:
		panic("wire: no API type holds a " + t.String())
	}
	return s
}

// present yields the members that a value of a generated type has, with their values.
//
// This loop is most of the cost of a long reply, in which most members are absent. It skips those without a call of its own.
func (s *structure) present(parent reflect.Value) iter.Seq2[*member, reflect.Value] {
	return func(yield func(*member, reflect.Value) bool) {
		for i := range s.members {
			m := &s.members[i]
			v := parent.Field(m.field)
			if m.pointer {
				if v.IsNil() {
					continue
				}
				v = v.Elem()
			} else if !m.required && m.isEmpty(v) {
				continue
			}
			if !yield(m, v) {
				return
			}
		}
	}
}

// in is present for one member.
func (m *member) in(parent reflect.Value) (reflect.Value, bool) {
	v := parent.Field(m.field)
	if m.pointer {
		return v.Elem(), !v.IsNil()
	}
	return v, m.required || !m.isEmpty(v)
}

// isEmpty reports whether v is an empty enum, or a nil list or map.
func (s *shape) isEmpty(v reflect.Value) bool {
	if s.kind == stringKind {
		return v.String() == ""
	}
	return v.IsNil()
}
