//go:build e2e

package e2e

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/fakelb/fakelb/internal/server/admin"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
)

func journalOf(t *testing.T, p *testkit.Process) []journal.Entry {
	t.Helper()
	var list admin.CallList
	cli := client{t: t, endpoint: p.URL}
	if err := json.Unmarshal([]byte(cli.run(binary, "calls", "--json")), &list); err != nil {
		t.Fatal(err)
	}
	return list.Calls
}

// retried counts, by "service.Operation Code", the calls that failed under a fault and were later accepted unchanged.
func retried(calls []journal.Entry) map[string]int {
	counts := map[string]int{}
	for i, failed := range calls {
		if failed.Fault != "" && failed.Error != nil && slices.ContainsFunc(calls[i:], func(c journal.Entry) bool {
			return c.Error == nil && c.Operation == failed.Operation && slices.Equal(c.Input, failed.Input)
		}) {
			counts[failed.Service+"."+failed.Operation+" "+failed.Error.Code]++
		}
	}
	return counts
}

func TestTerraformRidesOutEventualConsistency(t *testing.T) {
	t.Parallel()
	// Of each scenario's retries, the one that follows its cause most closely, and so depends least on the machine's speed.
	for scenario, want := range map[string]string{
		"basic-classic": "elb.AttachLoadBalancerToSubnets InvalidConfigurationRequest",
		"basic-alb":     "elbv2.DescribeTargetGroups TargetGroupNotFound",
	} {
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			retries := retried(journalOf(t, runScenario(t, scenario, "--faults", "eventual-consistency")))
			t.Logf("retries: %v", retries)
			if retries[want] == 0 {
				t.Errorf("the journal shows no retry of %s", want)
			}
		})
	}
}
