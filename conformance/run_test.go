package conformance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jmespath/go-jmespath"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/testkit"
)

var placeholder = regexp.MustCompile(`\$\{(\w+)\}`)

// run is one case in progress, in an account of its own.
type run struct {
	client
	region    string
	resources map[string]step
	values    map[string]any
	// err is the first failure to fill a placeholder.
	err error
}

func newRun(t *testing.T, server *testkit.Server, account, region string, resources map[string]step) *run {
	region = cmp.Or(region, testkit.Region)
	return &run{
		client: client{t.Context(), server, account}, region: region, resources: resources,
		values: map[string]any{"account": account, "region": region},
	}
}

func (r *run) steps(steps []step) error {
	for i, s := range steps {
		if err := r.step(s); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

func (r *run) step(s step) error {
	for _, name := range s.Needs {
		r.value(name)
	}
	for i := range max(s.Repeat, 1) {
		r.values["i"] = i + 1
		err := r.once(s)
		if err = cmp.Or(r.err, err); err != nil {
			return fmt.Errorf("%s: %w", s.Call, err)
		}
	}
	return nil
}

func (r *run) once(s step) error {
	reply, refused, err := r.call(s.Call, cmp.Or(s.Region, r.region), r.fill(s.With))
	switch {
	case err != nil:
		return err
	case refused != nil && s.Error == nil:
		return fmt.Errorf("got %s: %s, want success", refused.Code, refused.Message)
	case refused != nil:
		want := refusal{cmp.Or(s.Error.Code, refused.Code), r.fillText(s.Error.Message)}
		if refused.Code != want.Code || !strings.Contains(refused.Message, want.Message) {
			return fmt.Errorf("got %s: %s, want %s with %q", refused.Code, refused.Message, want.Code, want.Message)
		}
		return nil
	case s.Error != nil:
		return fmt.Errorf("accepted, want %+v", *s.Error)
	default:
		return r.inspect(s, reply)
	}
}

func (r *run) inspect(s step, reply any) (err error) {
	for name, path := range s.Save {
		if r.values[name], err = jmespath.Search(r.fillText(path), reply); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	for path, want := range s.Expect {
		got, err := jmespath.Search(r.fillText(path), reply)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if want = r.fill(want); !agrees(got, want) {
			return fmt.Errorf("%s is %s, want %s", path, asJSON(got), asJSON(want))
		}
	}
	return nil
}

func agrees(got, want any) bool {
	if object, _ := want.(map[string]any); len(object) == 1 && object["matches"] != nil {
		return got != nil && regexp.MustCompile(fmt.Sprint(object["matches"])).MatchString(fmt.Sprint(got))
	}
	return asJSON(got) == asJSON(want)
}

func asJSON(v any) string {
	text, _ := json.Marshal(v) // it came from YAML or from a reply
	return string(text)
}

// value returns what a placeholder stands for. A resource is created on first use.
func (r *run) value(name string) any {
	if _, known := r.values[name]; !known && r.err == nil {
		if create, ok := r.resources[name]; ok {
			r.err = r.step(create)
		} else {
			r.err = fmt.Errorf("there is no value or resource %q", name)
		}
	}
	return r.values[name]
}

// fill replaces placeholders. One that is a whole string keeps the type of its value.
func (r *run) fill(node any) any {
	switch node := node.(type) {
	case string:
		if found := placeholder.FindStringSubmatch(node); found != nil && found[0] == node {
			return r.value(found[1])
		}
		return r.fillText(node)
	case []any:
		return list.Map(node, r.fill)
	case map[string]any:
		filled := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(node)) { // so that resources are created in the same order each time
			filled[r.fillText(key)] = r.fill(node[key])
		}
		return filled
	default:
		return node
	}
}

func (r *run) fillText(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string { return fmt.Sprint(r.value(found[2 : len(found)-1])) })
}
