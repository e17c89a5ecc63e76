package wire

import (
	"cmp"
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
	shape
	index                     []int
	name, param               string
	label                     string // in validation messages
	required, pointer, secret bool
	tag                       reflect.StructTag // for what only one protocol reads
	location                  string            // where a REST protocol puts it, unless that is among the body's members
	flat                      bool              // whether a list's items stand in XML without an element around them

	// The member's name as replies hold it, ready to append.
	jsonKey, xmlOpen, xmlClose string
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
		index:    field.Index,
		name:     name,
		param:    cmp.Or(field.Tag.Get("param"), name),
		label:    strings.ToLower(name[:1]) + name[1:],
		required: field.Tag.Get("required") == "true",
		pointer:  field.Type.Kind() == reflect.Pointer,
		secret:   secret.IsName(name) || secret.IsTagged(field),
		tag:      field.Tag,
		location: field.Tag.Get("in"),
		flat:     field.Tag.Get("flat") == "true",
		jsonKey:  `"` + name + `":`,
		xmlOpen:  "<" + element + ">",
		xmlClose: "</" + element + ">",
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

// in returns the member's value in a struct, unless it is absent.
func (m *member) in(parent reflect.Value) (reflect.Value, bool) {
	v := parent.Field(m.index[0])
	for _, i := range m.index[1:] { // FieldByIndex slows the writing of a long reply by a fifth
		v = v.Field(i)
	}
	switch {
	case m.pointer:
		v = v.Elem()
		return v, v.IsValid()
	case m.required:
		return v, true
	case m.kind == stringKind:
		return v, v.Len() > 0
	default:
		return v, !v.IsNil()
	}
}
