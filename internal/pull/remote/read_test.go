package remote_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/api/firehoseapi"
	"github.com/fakelb/fakelb/internal/api/lambdaapi"
	"github.com/fakelb/fakelb/internal/api/route53api"
	"github.com/fakelb/fakelb/internal/api/s3api"
	"github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/pull/remote"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestEveryProtocolIsRead(t *testing.T) {
	server := testkit.New(t)
	server.Bucket(testkit.Account, testkit.Region, "logs").KeepVersions()
	client := remote.New(server.Config(), app.APIs(), []string{
		"elbv2.DescribeSSLPolicies", "ec2.DescribeSubnets", "wafv2.ListAvailableManagedRuleGroups",
		"s3.GetBucketVersioning", "lambda.GetFunction",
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
	assert.Equal(t, kindOf(t, err), remote.Absent)
}

func TestNothingButAListedReadIsSent(t *testing.T) {
	s := &stub{}
	client := s.client("elbv2.DeleteLoadBalancer")
	_, err := client.Read(t.Context(), &elbv2api.DeleteLoadBalancerInput{}, new(elbv2api.DeleteLoadBalancerOutput))
	assert.Contains(t, err.Error(), "elbv2.DeleteLoadBalancer does more than read, and was not sent")
	_, err = client.Read(t.Context(), &elbv2api.DescribeRulesInput{}, new(elbv2api.DescribeRulesOutput))
	assert.Contains(t, err.Error(), "not those of a listed operation")
	assert.Equal(t, len(s.requests), 0)
}

func TestActionsFollowTheOperations(t *testing.T) {
	client := new(stub).client(
		"elb.DescribeTags", "elbv2.DescribeTags", "apigateway.GetStages", "s3.ListBuckets", "wafv2.GetWebACLForResource")
	assert.Equal(t, client.Actions(), []string{
		"apigateway:GET", "elasticloadbalancing:DescribeTags", "s3:ListAllMyBuckets", "wafv2:GetWebACL", "wafv2:GetWebACLForResource",
	})
}

func ipSets(marker string, names ...string) reply {
	sets := list.Map(names, func(name string) string { return fmt.Sprintf(`{"Name": %q}`, name) })
	return reply{body: fmt.Sprintf(`{"NextMarker": %q, "IPSets": [%s]}`, marker, strings.Join(sets, ","))}
}

func TestAListIsWholeOrAnError(t *testing.T) {
	for name, c := range map[string]struct {
		replies []reply
		want    int
		failure string
	}{
		"an empty page goes on":       {replies: []reply{ipSets("a", "a"), ipSets("b"), ipSets("", "c")}, want: 2},
		"WAF repeats its last marker": {replies: []reply{ipSets("a", "a"), ipSets("a")}, want: 1},
		"a loop":                      {replies: []reply{ipSets("a", "a"), ipSets("b", "b"), ipSets("a", "a")}, failure: "do not lead to an end"},
		"a later page is not found":   {replies: []reply{ipSets("a", "a"), refusal(400, "WAFNonexistentItemException")}, failure: "Nonexistent"},
		"a later page is empty text":  {replies: []reply{ipSets("a", "a"), {}}, failure: "cannot read"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				listed, err := (&stub{replies: c.replies}).listIPSets(t)
				if assert.Equal(t, len(listed.IPSets), c.want); c.failure == "" {
					assert.NoError(t, err)
					return
				}
				assert.Equal(t, kindOf(t, err), remote.Failed)
				assert.Contains(t, err.Error(), c.failure)
			})
		})
	}
}

func TestAnotherPageIsNoEmptyList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &stub{replies: []reply{{status: http.StatusOK, body: "<html><body>Sign in</body></html>"}}}
		_, err := s.client("ec2.DescribeSubnets").Read(t.Context(), &ec2api.DescribeSubnetsInput{}, new(ec2api.DescribeSubnetsOutput))
		assert.Contains(t, err.Error(), "the reply has no result")
	})
}

func TestUnusualPagesAreFollowed(t *testing.T) {
	read := func(operation string, input, output any, pages ...string) (secondRequest string) {
		s := &stub{replies: []reply{{body: pages[0]}, {body: pages[1]}}}
		testkit.OK(s.client(operation).Read(t.Context(), input, output))(t)
		return s.requests[1]
	}

	var tags wafv2api.ListTagsForResourceOutput
	read("wafv2.ListTagsForResource", &wafv2api.ListTagsForResourceInput{}, &tags,
		`{"NextMarker": "a", "TagInfoForResource": {"TagList": [{"Key": "a"}]}}`, `{"TagInfoForResource": {"TagList": [{"Key": "b"}]}}`)
	assert.Equal(t, tags.TagInfoForResource.TagList, []wafv2api.Tag{{Key: "a"}, {Key: "b"}})

	sent := read("firehose.ListTagsForDeliveryStream", &firehoseapi.ListTagsForDeliveryStreamInput{},
		new(firehoseapi.ListTagsForDeliveryStreamOutput), `{"HasMoreTags": true, "Tags": [{"Key": "a"}]}`, `{"Tags": []}`)
	assert.Contains(t, sent, `"ExclusiveStartTagKey":"a"`)

	var records route53api.ListResourceRecordSetsOutput
	sent = read("route53.ListResourceRecordSets", &route53api.ListResourceRecordSetsInput{HostedZoneId: "Z1"}, &records,
		`<R><IsTruncated>true</IsTruncated><NextRecordName>b.</NextRecordName><NextRecordType>A</NextRecordType></R>`, `<R/>`)
	assert.Contains(t, sent, "/hostedzone/Z1/rrset?name=b.&type=A")
	assert.Equal(t, records.IsTruncated, false)
}
