package upstream_test

import (
	"fmt"
	"net/url"
	"slices"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/fakelb/fakelb/internal/companion/upstream"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/testkit"
)

func TestManyQuestionsTakeFewRunsAndAnEarlyRefusalFewLookUps(t *testing.T) {
	const certificates = 100
	for name, tc := range map[string]struct {
		options               []testkit.Option
		wantRuns, wantLookUps int
	}{
		"all are taken on trust": {nil, 4, certificates},
		"the first is refused":   {[]testkit.Option{testkit.KnownReferences}, 2, 16},
	} {
		t.Run(name, func(t *testing.T) {
			front, back := pair(t, tc.options...)
			emulator, runs := upstream.New(testkit.OK(url.Parse(back.URL))(t), upstream.Choice{}), 0
			defer emulator.Close()
			by := engine.Caller{Account: testkit.Account, Region: testkit.Region}
			testkit.OK(front.Running().Engine.Update(t.Context(), by, func(c *call.Context) error {
				runs++
				for i := range certificates {
					if !emulator.Exists(c, c.ARN("acm", fmt.Sprintf("certificate/00000000-0000-0000-0000-%012d", i))) {
						break
					}
				}
				return nil
			}))(t)
			if lookUps := len(calls(back)); runs != tc.wantRuns || lookUps != tc.wantLookUps {
				t.Errorf("it took %d runs and %d look-ups", runs, lookUps)
			}
		})
	}
}

func TestTheUpstreamIsWrittenToOnceAndNeverOnAGuess(t *testing.T) {
	front, back := pair(t, testkit.KnownReferences)
	create := func(name, protocol string, certificate *string) error {
		return testkit.Err(elb.NewFromConfig(front.Config()).CreateLoadBalancer(t.Context(), &elb.CreateLoadBalancerInput{
			LoadBalancerName: &name, AvailabilityZones: []string{"us-east-1a"},
			Listeners: []elbtypes.Listener{
				{Protocol: &protocol, LoadBalancerPort: 443, InstancePort: new(int32(80)), SSLCertificateId: certificate},
			},
		}))
	}
	wantCreated := func(want int) {
		t.Helper()
		if got := slices.DeleteFunc(calls(back), func(c string) bool { return c != "ec2.CreateSecurityGroup 200" }); len(got) != want {
			t.Errorf("the upstream got %v", calls(back))
		}
	}
	wantError(t, create("refused", "HTTPS", new("arn:aws:iam::"+testkit.Account+":server-certificate/none")), "CertificateNotFound")
	wantCreated(0)

	results := make(chan error)
	for i := range 8 {
		go func() { results <- create(fmt.Sprint("web", i), "HTTP", nil) }()
	}
	for range 8 {
		if err := <-results; err != nil {
			t.Error(err)
		}
	}
	wantCreated(1)
}
