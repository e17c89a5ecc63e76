package store

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

type nest struct {
	toy
	Always int `json:"always"`
	Plain  time.Time
	Hidden int             `json:"-"`
	Inner  *nest           `json:"inner,omitzero"`
	ByName map[string]*toy `json:"by_name,omitempty"`
}

func TestThePathsOfARecordAreThoseOfItsJSON(t *testing.T) {
	f := fieldsOf("t", reflect.TypeFor[nest]())
	for want, record := range map[string]*nest{
		"t:Plain t:always":                          {Hidden: 1},
		"t:Plain t:always t:by_name":                {ByName: map[string]*toy{"a": nil, "b": {}}},
		"t:Plain t:always t:by_name t:by_name.kind": {ByName: map[string]*toy{"a": {Kind: "ball"}}},
		"t:Plain t:always t:inner t:kind":           {Inner: &nest{Inner: &nest{toy: toy{Kind: "ball"}}}},
	} {
		used := map[string]bool{}
		f.root.note(reflect.ValueOf(record), used)
		if got := strings.Join(slices.Sorted(maps.Keys(used)), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
