package drift_test

import (
	"context"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/google/go-cmp/cmp"

	"github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/testkit/drift"
)

// These services are whole. A companion compares its members in its own tests, which have its SDK client.
func TestTypesHaveAllThatTheSDKHas(t *testing.T) {
	for name, gaps := range map[string][]string{
		"elbv2": findDrift[*elasticloadbalancingv2.Client, elbv2api.Handler](),
		"elb":   findDrift[*elasticloadbalancing.Client, elbapi.Handler](),
		"wafv2": findDrift[*wafv2.Client, wafv2api.Handler](),
	} {
		for _, gap := range gaps {
			t.Errorf("%s: %s", name, gap)
		}
	}
}

func findDrift[Client, Handler any]() []string {
	return append(drift.Operations[Client, Handler](), drift.Members[Client, Handler]()...)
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
	if diff := cmp.Diff(want, findDrift[newerClient, olderHandler]()); diff != "" {
		t.Error(diff)
	}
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
