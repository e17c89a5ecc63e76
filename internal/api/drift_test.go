package api_test

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/google/go-cmp/cmp"

	"github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service/call"
)

// The SDK is sometimes ahead of the models that the types are generated from. A server that lacks one of its members
// would drop it without a word. The remedy is to generate from a newer botocore, or to patch gen/services/*.yaml.
func TestTypesHaveAllThatTheSDKHas(t *testing.T) {
	for name, service := range map[string]struct{ client, handler reflect.Type }{
		"elbv2": {reflect.TypeFor[*elasticloadbalancingv2.Client](), reflect.TypeFor[elbv2api.Handler]()},
		"elb":   {reflect.TypeFor[*elasticloadbalancing.Client](), reflect.TypeFor[elbapi.Handler]()},
		"wafv2": {reflect.TypeFor[*wafv2.Client](), reflect.TypeFor[wafv2api.Handler]()},
	} {
		t.Run(name, func(t *testing.T) {
			for _, gap := range findDrift(service.client, service.handler) {
				t.Error(gap)
			}
		})
	}
}

func TestDriftIsFound(t *testing.T) {
	want := []string{
		"operation Delete is missing",
		`GetInput.Colour lacks the value "blue"`,
		"GetInput.Parts[].Labels[].Weight is missing",
		"GetInput.Size is int32, but int64 in the SDK",
		`GetOutput.Stock[key] lacks the value "blue"`,
		"GetOutput.Token is missing",
	}
	if diff := cmp.Diff(want, findDrift(reflect.TypeFor[newerClient](), reflect.TypeFor[olderHandler]())); diff != "" {
		t.Error(diff)
	}
}

// findDrift lists what an SDK client can send or receive that a generated handler interface has no place for.
func findDrift(client, handler reflect.Type) []string {
	d := drift{compared: map[[2]reflect.Type]bool{}}
	for theirs := range client.Methods() {
		if theirs.Name == "Options" {
			continue
		}
		ours, ok := handler.MethodByName(theirs.Name)
		if !ok {
			d.reportf("operation %s is missing", theirs.Name)
			continue
		}
		// The client's parameters are its receiver, a context and the input. An interface's method has no receiver.
		d.compare(theirs.Name+"Input", theirs.Type.In(2), ours.Type.In(1))
		d.compare(theirs.Name+"Output", theirs.Type.Out(0), ours.Type.Out(0))
	}
	return d.gaps
}

type drift struct {
	gaps []string
	// compared ends the walk through types that contain themselves, such as WAF's statements.
	compared map[[2]reflect.Type]bool
}

func (d *drift) reportf(format string, args ...any) {
	d.gaps = append(d.gaps, fmt.Sprintf(format, args...))
}

func (d *drift) compare(path string, theirs, ours reflect.Type) {
	theirs, ours = dereference(theirs), dereference(ours)
	switch kind := theirs.Kind(); {
	case kind != ours.Kind():
		d.reportf("%s is %s, but %s in the SDK", path, ours.Kind(), kind)
	case kind == reflect.Struct:
		d.compareMembers(path, theirs, ours)
	case kind == reflect.Slice:
		d.compare(path+"[]", theirs.Elem(), ours.Elem())
	case kind == reflect.Map:
		d.compare(path+"[key]", theirs.Key(), ours.Key())
		d.compare(path+"[]", theirs.Elem(), ours.Elem())
	case kind == reflect.String:
		allowed := enumValues(ours)
		for _, value := range enumValues(theirs) {
			if allowed != nil && !slices.Contains(allowed, value) { // a plain string holds any value
				d.reportf("%s lacks the value %q", path, value)
			}
		}
	}
}

func (d *drift) compareMembers(path string, theirs, ours reflect.Type) {
	pair := [2]reflect.Type{theirs, ours}
	if d.compared[pair] {
		return
	}
	d.compared[pair] = true
	for member := range theirs.Fields() {
		if !member.IsExported() || member.Name == "ResultMetadata" {
			continue
		}
		if counterpart, ok := ours.FieldByName(member.Name); ok {
			d.compare(path+"."+member.Name, member.Type, counterpart.Type)
		} else {
			d.reportf("%s.%s is missing", path, member.Name)
		}
	}
}

func dereference(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// enumValues returns the values of an enum, the SDK's or ours, or nil for any other string type.
func enumValues(t reflect.Type) []string {
	method := reflect.Zero(t).MethodByName("Values")
	if !method.IsValid() {
		return nil
	}
	var values []string
	for _, value := range method.Call(nil)[0].Seq2() {
		values = append(values, value.String())
	}
	return values
}

// Two editions of one small API, with every kind of gap between them.
type (
	newerClient struct{}
	newerColour string
	newerInput  struct {
		Colour newerColour
		Parts  []newerPart
		Size   *int64
	}
	newerPart struct {
		Labels map[string]struct{ Text, Weight *string }
		Parts  []newerPart
	}
	newerOutput struct {
		Stock map[newerColour]int32
		Token *string
	}

	olderHandler interface {
		Get(*call.Context, *olderInput) (*olderOutput, error)
	}
	olderColour string
	olderInput  struct {
		Colour olderColour
		Parts  []olderPart
		Size   int32
	}
	olderPart struct {
		Labels map[string]struct{ Text string }
		Parts  []olderPart
	}
	olderOutput struct {
		Stock map[olderColour]int32
	}
)

func (newerClient) Get(context.Context, *newerInput) (*newerOutput, error)    { return nil, nil }
func (newerClient) Delete(context.Context, *newerInput) (*newerOutput, error) { return nil, nil }

func (newerColour) Values() []newerColour { return []newerColour{"red", "blue"} }
func (olderColour) Values() []string      { return []string{"red"} }
