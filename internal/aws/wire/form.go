package wire

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Form holds the parameters of a query request, ordered by name, so that those of one member are adjacent.
type Form []parameter

type parameter struct {
	name, value string
}

var errTooManyParameters = &InputError{TooLarge, fmt.Sprintf("A request may have at most %d parameters", MaxParameters)}

// ParseForm parses a URL's query or a form-encoded body, or both with "&" between them. Its error is an *InputError.
func ParseForm(encoded string) (Form, error) {
	form := make(Form, 0, min(strings.Count(encoded, "&")+1, MaxParameters))
	for pair := range strings.SplitSeq(encoded, "&") {
		if pair == "" {
			continue
		}
		if len(form) == MaxParameters {
			return nil, errTooManyParameters
		}
		rawName, rawValue, _ := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(rawName)
		value, valueErr := url.QueryUnescape(rawValue)
		if nameErr != nil || valueErr != nil {
			return nil, &InputError{Malformed, fmt.Sprintf("Parameter %.100q is not properly URL-encoded", rawName)}
		}
		form = append(form, parameter{name, validText(value)})
	}
	slices.SortStableFunc(form, func(a, b parameter) int { return strings.Compare(a.name, b.name) })
	return form, nil
}

// Get returns the value of the parameter with this name, or "".
func (f Form) Get(name string) string {
	if value := (formValue{params: f}).child(name); value.set {
		return value.value
	}
	return ""
}

// all returns the parameters with this name, in the order in which they came.
func (f Form) all(name string) Form {
	first := sort.Search(len(f), func(i int) bool { return f[i].name >= name })
	return f[first:sort.Search(len(f), func(i int) bool { return f[i].name > name })]
}

// formValue is one member of a form: the parameter that has its name, and those whose names continue it.
type formValue struct {
	value string
	set   bool
	// params all start with the member's name and a dot, which together are skip bytes long.
	params Form
	skip   int
	// flat lists are EC2's: "Name.1" in place of "Name.member.1".
	flat bool
}

func (f formValue) child(name string) formValue {
	// from returns the first parameter whose name goes on with name and then next, or with anything greater.
	from := func(next string) int {
		return sort.Search(len(f.params), func(i int) bool {
			rest := f.params[i].name[f.skip:]
			if tail, ok := strings.CutPrefix(rest, name); ok {
				return tail >= next
			}
			return rest > name
		})
	}
	child := formValue{skip: f.skip + len(name) + 1, flat: f.flat}
	i := from("")
	if i == len(f.params) || !strings.HasPrefix(f.params[i].name[f.skip:], name) {
		return child
	}
	if len(f.params[i].name) == f.skip+len(name) {
		child.value, child.set = f.params[i].value, true
	}
	child.params = f.params[from("."):from("/")] // "/" is the byte after "."
	return child
}

func (f formValue) Structure(*structure) error {
	if f.value != "" {
		return errors.New("expected a structure")
	}
	return nil
}

func (f formValue) Member(m *member) (formValue, bool) {
	child := f.child(m.param)
	return child, child.set || len(child.params) > 0
}

func (f formValue) Items() ([]formValue, error) {
	if f.flat {
		if f.value != "" { // EC2 takes "Name=x" for "Name.1=x"
			return []formValue{f}, nil
		}
		return f.numbered()
	}
	return f.wrapped("member")
}

func (f formValue) Entries() ([]entry[formValue], error) {
	pairs, err := f.wrapped("entry")
	entries := make([]entry[formValue], len(pairs))
	for i, pair := range pairs {
		entries[i] = entry[formValue]{pair.child("key").value, pair.child("value")}
	}
	return entries, err
}

// wrapped returns the values named "word.1", "word.2" and so on. A bare name with no value is an empty list.
func (f formValue) wrapped(word string) ([]formValue, error) {
	inner := f.child(word)
	if f.value != "" || inner.value != "" || len(inner.params) != len(f.params) {
		return nil, fmt.Errorf("expected a list, as in %s.1", word)
	}
	return inner.numbered()
}

// numbered returns the values named "1", "2" and so on, in numeric order. Gaps are closed.
func (f formValue) numbered() ([]formValue, error) {
	type index struct {
		number int
		text   string
	}
	indexes := make([]index, 0, len(f.params))
	for _, p := range f.params {
		text, _, _ := strings.Cut(p.name[f.skip:], ".")
		number, err := strconv.ParseUint(text, 10, 64)
		switch {
		case number > MaxListLength:
			return nil, errListTooLong
		case err != nil || len(text) > 1 && text[0] == '0':
			return nil, errors.New("expected a number as the list index")
		}
		indexes = append(indexes, index{int(number), text})
	}
	slices.SortFunc(indexes, func(a, b index) int { return cmp.Compare(a.number, b.number) })
	if indexes = slices.Compact(indexes); len(indexes) > MaxListLength { // they may start at 0
		return nil, errListTooLong
	}

	items := make([]formValue, len(indexes))
	for i, at := range indexes {
		items[i] = f.child(at.text)
	}
	return items, nil
}

func (f formValue) Text(kind) (string, error) {
	if !f.set {
		return "", errors.New("expected a single value")
	}
	return f.value, nil
}
