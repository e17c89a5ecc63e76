package elb_test

import (
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

type attributes = types.LoadBalancerAttributes

func draining(enabled bool, timeout *int32) attributes {
	return attributes{ConnectionDraining: &types.ConnectionDraining{Enabled: enabled, Timeout: timeout}}
}

func accessLog(enabled bool, bucket, prefix *string, interval *int32) attributes {
	return attributes{AccessLog: &types.AccessLog{Enabled: enabled, S3BucketName: bucket, S3BucketPrefix: prefix, EmitInterval: interval}}
}

func additional(key, value string) attributes {
	return attributes{AdditionalAttributes: []types.AdditionalAttribute{{Key: &key, Value: &value}}}
}

const desyncMode = "elb.http.desyncmitigationmode"

func TestAttributeDefaults(t *testing.T) {
	assert.Equal(t, newAccount(t).withWeb().attributes(), &attributes{
		CrossZoneLoadBalancing: &types.CrossZoneLoadBalancing{},
		ConnectionSettings:     &types.ConnectionSettings{IdleTimeout: new(int32(60))},
		ConnectionDraining:     &types.ConnectionDraining{Timeout: new(int32(300))},
		AccessLog:              &types.AccessLog{},
		AdditionalAttributes:   additional(desyncMode, "defensive").AdditionalAttributes,
	})
}

func TestModifyRepliesWithTheGroupsThatWereSent(t *testing.T) {
	a := newAccount(t).withWeb()
	five, sixty, timeout := new(int32(5)), new(int32(60)), new(int32(3600))
	crossZone := attributes{CrossZoneLoadBalancing: &types.CrossZoneLoadBalancing{Enabled: true}}
	idle := attributes{ConnectionSettings: &types.ConnectionSettings{IdleTimeout: new(int32(4000))}}

	for _, step := range []struct{ sent, want attributes }{
		{crossZone, crossZone},
		{idle, idle},
		{additional(desyncMode, "strictest"), additional(desyncMode, "strictest")},
		{draining(true, timeout), draining(true, timeout)},
		{draining(true, nil), draining(true, timeout)},
		{draining(false, five), draining(false, timeout)},
		{accessLog(true, new("logs"), new("elb"), five), accessLog(true, new("logs"), new("elb"), five)},
		{accessLog(false, nil, nil, nil), accessLog(false, new("logs"), new("elb"), five)},
		{accessLog(true, new("other"), nil, nil), accessLog(true, new("other"), nil, sixty)},
		{accessLog(false, new("logs"), new(""), five), accessLog(false, new("logs"), new(""), five)},
	} {
		out := testkit.OK(a.ModifyLoadBalancerAttributes(t.Context(),
			&sdk.ModifyLoadBalancerAttributesInput{LoadBalancerName: new(web), LoadBalancerAttributes: &step.sent}))(t)
		assert.Equal(t, *out.LoadBalancerName, web)
		assert.Equal(t, *out.LoadBalancerAttributes, step.want)
	}

	assert.Equal(t, a.attributes(), &attributes{
		CrossZoneLoadBalancing: crossZone.CrossZoneLoadBalancing,
		ConnectionSettings:     idle.ConnectionSettings,
		ConnectionDraining:     draining(false, timeout).ConnectionDraining,
		AccessLog:              accessLog(false, new("logs"), new(""), five).AccessLog,
		AdditionalAttributes:   additional(desyncMode, "strictest").AdditionalAttributes,
	})
}

func TestAttributeRules(t *testing.T) {
	a := newAccount(t).withWeb()
	a.refuses(
		refusal{a.modify(draining(true, new(int32(0)))), "attribute.draining-timeout", "ValidationError"},
		refusal{a.modify(draining(true, new(int32(3601)))), "attribute.draining-timeout", "ValidationError"},
		refusal{a.modify(accessLog(true, nil, nil, nil)), "attribute.access-log-bucket", "S3Bucket name cannot be empty"},
		refusal{a.modify(accessLog(false, new(""), nil, nil)), "attribute.access-log-bucket", "ValidationError"},
		refusal{a.modify(accessLog(true, new("logs"), new("a/AWSLogs"), nil)), "attribute.access-log-prefix", "ValidationError"},
		refusal{a.modify(accessLog(true, new("logs"), new("{web}"), nil)), "attribute.access-log-prefix-characters", "ValidationError"},
		refusal{a.modify(accessLog(true, new("logs"), nil, new(int32(10)))), "attribute.access-log-interval", "ValidationError"},
		refusal{a.modify(additional("elb.http.nonsense", "on")), "attribute.unknown", "LoadBalancerAttributeNotFound"},
		refusal{a.modify(additional(desyncMode, "lax")), "attribute.desync-mode", "'lax'"},
	)
}
