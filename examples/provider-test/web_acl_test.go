package providertest

import (
	"encoding/json"
	"flag"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/fakelb/fakelb/fakelbtest"
)

var faults = flag.String("faults", "testdata/slow-reads.yaml", "the fault script of TestAccRuleGroupAssociations, or empty for none")

const twoAssociations = `
resource "aws_wafv2_web_acl" "test" {
  name  = "edge"
  scope = "REGIONAL"
  default_action {
    allow {}
  }
  visibility_config {
    cloudwatch_metrics_enabled = false
    metric_name                = "edge"
    sampled_requests_enabled   = false
  }
  lifecycle {
    ignore_changes = [rule]
  }
}

resource "aws_wafv2_web_acl_rule_group_association" "test" {
  count       = 2
  web_acl_arn = aws_wafv2_web_acl.test.arn
  rule_name   = ["php", "unix"][count.index]
  priority    = count.index + 1
  managed_rule_group {
    vendor_name = "AWS"
    name        = ["AWSManagedRulesPHPRuleSet", "AWSManagedRulesUnixRuleSet"][count.index]
  }
}`

// This is the test of docs/provider-bugs.md, for https://github.com/hashicorp/terraform-provider-aws/issues/45787.
// It fails with provider 6.27.0, and passes with 6.46.0.
func TestAccRuleGroupAssociations(t *testing.T) {
	var options []fakelbtest.Option
	if *faults != "" {
		options = append(options, fakelbtest.WithFaults(*faults))
	}
	lb := fakelbtest.New(t, options...)
	lb.Setenv(t)
	defer logWrites(t, lb)

	resource.Test(t, resource.TestCase{
		ExternalProviders: providers,
		Steps:             []resource.TestStep{{Config: twoAssociations}},
	})
}

// logWrites shows the lock token that each write sent, and what became of it.
func logWrites(t *testing.T, lb *fakelbtest.Server) {
	for _, call := range lb.Calls("UpdateWebACL") {
		var input struct{ LockToken string }
		if err := json.Unmarshal(call.Input, &input); err != nil {
			t.Fatal(err)
		}
		result := "ok"
		if call.Error != nil {
			result = call.Error.Code
		}
		t.Logf("UpdateWebACL with the token %.8s: %s", input.LockToken, result)
	}
}
