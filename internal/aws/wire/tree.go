package wire

import (
	"maps"
	"reflect"
	"slices"

	"github.com/fakelb/fakelb/internal/base/list"
)

// Tree is a value in a syntax that is no protocol's, such as a user's file.
// Each method fails if the value is not of the kind that it reads.
type Tree interface {
	// Members returns a structure's values, which should have none but these names.
	Members(names []string) (map[string]Tree, error)
	Entries() (map[string]Tree, error)
	// Items returns the items of the list that is to fill a field with this tag.
	Items(tag reflect.StructTag) ([]Tree, error)
	// Text returns a single value that is to become a t, as a query request would spell it.
	Text(t reflect.Type) (string, error)
	IsNull() bool
}

// Bind fills into, a pointer to a struct, and checks the constraints in its tags.
//
// Besides a generated type, the struct may be one that describes a file. Its fields are then named by yaml tags, it may
// embed structs, and a field of type Tree gets its value unread.
func Bind(from Tree, into any) error {
	return check(&treeValue{tree: from}, into)
}

// BindAllowing is Bind for a caller that may allow the constraints on values to be broken. If err is for those alone,
// into is filled all the same, and breaches says briefly what each is.
func BindAllowing(from Tree, into any) (breaches []string, err error) {
	violations, err := bind(&treeValue{tree: from}, into)
	if !slices.ContainsFunc(violations, violation.isMissing) {
		for _, v := range violations {
			breaches = append(breaches, v.path+": "+v.requirement)
		}
	}
	return breaches, invalid(violations, err)
}

// treeValue makes a source of a Tree.
type treeValue struct {
	tree    Tree
	shape   *shape
	tag     reflect.StructTag
	members map[string]Tree // from Structure
}

func (t *treeValue) Structure(s *structure) (err error) {
	t.members, err = t.tree.Members(list.Map(s.members, func(m member) string { return m.name }))
	return malformedTree(err)
}

func (t *treeValue) Member(m *member) (*treeValue, bool) {
	// "Count:" with nothing after it is how people write an empty structure.
	if value, ok := t.members[m.name]; ok && (!value.IsNull() || m.kind == structKind) {
		return &treeValue{tree: value, shape: &m.shape, tag: m.tag}, true
	}
	return nil, false
}

func (t *treeValue) Items() ([]*treeValue, error) {
	items, err := t.tree.Items(t.tag)
	return list.Map(items, t.content), malformedTree(err)
}

func (t *treeValue) Entries() ([]entry[*treeValue], error) {
	values, err := t.tree.Entries()
	entryOf := func(key string) entry[*treeValue] { return entry[*treeValue]{key, t.content(values[key])} }
	return list.Map(slices.Sorted(maps.Keys(values)), entryOf), malformedTree(err)
}

func (t *treeValue) Text(kind) (string, error) {
	text, err := t.tree.Text(t.shape.goType)
	return text, malformedTree(err)
}

func (t *treeValue) content(item Tree) *treeValue {
	return &treeValue{tree: item, shape: t.shape.item}
}

// malformedTree keeps the binder from adding its own account of the place to a Tree's.
func malformedTree(err error) error {
	if err == nil {
		return nil
	}
	return &InputError{Malformed, err.Error()}
}
