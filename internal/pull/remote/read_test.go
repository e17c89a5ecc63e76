package remote_test

import (
	"testing"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/api/lambdaapi"
	"github.com/fakelb/fakelb/internal/api/s3api"
	"github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/pull/remote"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestEveryProtocolIsRead(t *testing.T) {
	server := testkit.New(t)
	server.Bucket(testkit.Account, testkit.Region, "logs").KeepVersions()
	client := remote.New(server.Config(), app.APIs(), []string{
		"elbv2.DescribeSSLPolicies", "ec2.DescribeSubnets", "wafv2.ListAvailableManagedRuleGroups", "s3.GetBucketVersioning", "lambda.GetFunction",
	})
	read := func(input, output any) {
		t.Helper()
		assert.Equal(t, testkit.OK(client.Read(t.Context(), input, output))(t), nil)
	}

	var whole, paged elbv2api.DescribeSSLPoliciesOutput
	read(&elbv2api.DescribeSSLPoliciesInput{}, &whole)
	read(&elbv2api.DescribeSSLPoliciesInput{PageSize: new(int32(7))}, &paged)
	assert.Equal(t, paged.SslPolicies, whole.SslPolicies)
	assert.Equal(t, *whole.SslPolicies[0].Ciphers[0].Priority, 1)

	var subnets ec2api.DescribeSubnetsOutput
	read(&ec2api.DescribeSubnetsInput{Filters: []ec2api.Filter{{Name: new("availability-zone"), Values: []string{"us-east-1b"}}}}, &subnets)
	assert.Equal(t, len(subnets.Subnets), 1)
	assert.Equal(t, *subnets.Subnets[0].DefaultForAz, true)

	var groups wafv2api.ListAvailableManagedRuleGroupsOutput
	read(&wafv2api.ListAvailableManagedRuleGroupsInput{Scope: "REGIONAL", Limit: new(int32(4))}, &groups)
	assert.Equal(t, len(groups.ManagedRuleGroups) > 4, true)

	var versioning s3api.GetBucketVersioningOutput
	read(&s3api.GetBucketVersioningInput{Bucket: "logs"}, &versioning)
	assert.Equal(t, versioning.Status, "Enabled")

	_, err := client.Read(t.Context(), &lambdaapi.GetFunctionInput{FunctionName: "absent"}, new(lambdaapi.GetFunctionOutput))
	assert.Equal(t, remote.AsError(err).Absent(), true)
}
