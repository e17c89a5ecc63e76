package fakelbtest

import (
	"reflect"
	"slices"
	"testing"

	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/server/journal"
)

// A field that only the internal type has would silently be lost in conversion.
func TestTheOwnTypesHaveEveryFieldOfTheRoutes(t *testing.T) {
	tags := func(v any) (all []reflect.StructTag) {
		for field := range reflect.TypeOf(v).Fields() {
			all = append(all, field.Tag)
		}
		return all
	}
	for _, pair := range [][2]any{
		{Call{}, journal.Entry{}}, {CallError{}, journal.Error{}}, {Change{}, journal.Change{}}, {Field{}, journal.Field{}},
		{Request{}, dataplane.Question{}},
	} {
		if own, internal := tags(pair[0]), tags(pair[1]); !slices.Equal(own, internal) {
			t.Errorf("%T has %v, but %T has %v", pair[0], own, pair[1], internal)
		}
	}
}
