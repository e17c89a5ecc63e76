package member

import (
	"slices"
	"strings"
	"testing"
	"time"
)

type input struct {
	Name     *string           `json:"Name,omitzero"`
	Kind     string            `json:"Kind,omitzero"`
	Priority int32             `json:"Priority" required:"true"`
	Search   []byte            `json:"Search,omitzero"`
	At       *time.Time        `json:"At,omitzero"`
	Params   map[string]string `json:"Params,omitzero"`
	Children []input           `json:"Children,omitzero"`
	Subnets  []string          `json:"Subnets,omitzero"`
}

func TestValues(t *testing.T) {
	v := &input{
		Name: new(""), Search: []byte("/admin"), At: new(time.Unix(0, 0).UTC()), Params: map[string]string{"a": "1"},
		Children: []input{{Name: new("x"), Priority: 1}, {Priority: 2}}, Subnets: []string{"a", "b"},
	}
	for path, want := range map[string][]string{
		"Name":                {""},
		"Kind":                nil,
		"Priority":            {"0"},
		"Search":              {"/admin"},
		"At":                  {"1970-01-01T00:00:00Z"},
		"Params.a":            {"1"},
		"Params.b":            nil,
		"Subnets":             {"a", "b"},
		"Subnets.1":           {"b"},
		"Subnets.2":           nil,
		"Children.Name":       {"x"},
		"Children.*.Priority": {"1", "2"},
		"Children.1.Priority": {"2"},
	} {
		if got, err := Values(v, path), Check(v, path); !slices.Equal(got, want) || err != nil {
			t.Errorf("%s: got %q and %v, want %q", path, got, err, want)
		}
	}
}

func TestAPathThatLeadsNowhere(t *testing.T) {
	v := &input{Name: new("web"), Children: []input{{}}}
	for path, want := range map[string]string{
		"Children.0.Naem":                `unknown member "Naem"; the nearest is "Name"`,
		"":                               "unknown member",
		"Name.Length":                    `goes on past a single value, at "Length"`,
		"Children":                       "name one of its members",
		"Params":                         "name one of its members",
		strings.Repeat("Children.", 101): "at most 100 steps",
	} {
		if err := Check(v, path); err == nil || !strings.Contains(err.Error(), want) || Values(v, path) != nil {
			t.Errorf("%.40s: got %v and %q, want %q", path, err, Values(v, path), want)
		}
	}
}
