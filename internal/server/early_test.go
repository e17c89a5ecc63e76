package server_test

import (
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/sandbox/terraform"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestAnEarlyCallOfTerraformsWaitsForTheRestOfTheApply(t *testing.T) {
	t.Parallel()
	const fixture = `
account: "111122223333"
calls:
  - {call: s3.CreateBucket, input: {Bucket: logs}}
  - {call: elbv2.CreateLoadBalancer, input: {Name: web, Subnets: [subnet-1, subnet-2]}}`
	u := newUser(t, withFixture(fixture))
	balancers, err := u.elbv2.DescribeLoadBalancers(t.Context(), nil)
	u.must(err)
	startLogs := func() reply {
		return u.send(http.MethodPost, "/", "Action=ModifyLoadBalancerAttributes&Version=2015-12-01"+
			"&LoadBalancerArn="+*balancers.LoadBalancers[0].LoadBalancerArn+
			"&Attributes.member.1.Key=access_logs.s3.enabled&Attributes.member.1.Value=true"+
			"&Attributes.member.2.Key=access_logs.s3.bucket&Attributes.member.2.Value=logs",
			signedAs("elasticloadbalancing", "User-Agent", "Terraform/1.15.5 "+terraform.SkippedWaits)...)
	}
	assert.Contains(t, startLogs().body, "Access Denied for bucket") // nothing else was on its way

	var policy sync.WaitGroup
	policy.Go(func() {
		time.Sleep(200 * time.Millisecond)
		u.send(http.MethodPut, "/logs?policy", `{"Statement": [{"Effect": "Allow", "Action": "s3:PutObject", "Resource": "arn:aws:s3:::logs/*",
			"Principal": {"Service": "logdelivery.elasticloadbalancing.amazonaws.com"}}]}`, signedAs("s3")...)
	})
	defer policy.Wait()
	assert.Equal(t, startLogs().status, http.StatusOK)
}
