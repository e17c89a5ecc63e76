package wire_test

import (
	"slices"
	"testing"

	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/wire"
)

// BenchmarkReplies writes the two long replies that tools/bench measures.
func BenchmarkReplies(b *testing.B) {
	group := elbv2api.TargetGroup{
		TargetGroupArn:  new("arn:aws:elasticloadbalancing:us-east-1:111122223333:targetgroup/group-123/0123456789abcdef"),
		TargetGroupName: new("group-123"), TargetType: "instance", IpAddressType: "ipv4", Protocol: "HTTP", ProtocolVersion: new("HTTP1"),
		Port: new(int32(80)), VpcId: new("vpc-0123456789abcdef0"), LoadBalancerArns: []string{},
		HealthCheckEnabled: new(true), HealthCheckProtocol: "HTTP", HealthCheckPort: new("traffic-port"), HealthCheckPath: new("/"),
		HealthCheckIntervalSeconds: new(int32(30)), HealthCheckTimeoutSeconds: new(int32(5)),
		HealthyThresholdCount: new(int32(5)), UnhealthyThresholdCount: new(int32(2)), Matcher: &elbv2api.Matcher{HttpCode: new("200")},
	}
	rule := wafv2api.Rule{
		Name: "rule-12", Priority: 12, Action: &wafv2api.RuleAction{Block: &wafv2api.BlockAction{}},
		VisibilityConfig: wafv2api.VisibilityConfig{MetricName: "bench"},
		Statement: wafv2api.Statement{ByteMatchStatement: &wafv2api.ByteMatchStatement{
			SearchString: []byte("/admin"), PositionalConstraint: "STARTS_WITH", FieldToMatch: wafv2api.FieldToMatch{UriPath: &wafv2api.UriPath{}},
			TextTransformations: []wafv2api.TextTransformation{{Type: "LOWERCASE"}},
		}},
	}
	write := func(p wire.Protocol, output any) func(*testing.B) {
		return func(b *testing.B) {
			b.ReportAllocs()
			var reply []byte
			for b.Loop() {
				reply = p.AppendResult(reply[:0], "Get", "id", output)
			}
		}
	}
	groups, rules := slices.Repeat([]elbv2api.TargetGroup{group}, 100), slices.Repeat([]wafv2api.Rule{rule}, 50)
	b.Run("100 groups", write(wire.Query{}, &elbv2api.DescribeTargetGroupsOutput{TargetGroups: groups}))
	b.Run("50 rules", write(wire.JSON{}, &wafv2api.GetWebACLOutput{WebACL: &wafv2api.WebACL{Rules: rules}}))
}
