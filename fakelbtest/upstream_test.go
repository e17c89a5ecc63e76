package fakelbtest_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"

	"github.com/fakelb/fakelb/fakelbtest"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestTheUpstreamGetsTheServicesThatWereChosen(t *testing.T) {
	for name, tc := range map[string]struct {
		only []fakelbtest.Option
		want []string
	}{
		"all but ELB and WAF": {nil, []string{"RequestCertificate", "CreateLogGroup"}},
		"only one":            {[]fakelbtest.Option{fakelbtest.WithUpstreamOnly("logs")}, []string{"CreateLogGroup"}},
		"options add up": {
			[]fakelbtest.Option{fakelbtest.WithUpstreamOnly("logs"), fakelbtest.WithUpstreamOnly("acm")},
			[]string{"RequestCertificate", "CreateLogGroup"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			upstream := fakelbtest.New(t)
			lb := fakelbtest.New(t, append(tc.only, fakelbtest.WithUpstream(testkit.OK(url.Parse(upstream.URL))(t)))...)
			ctx, certificates, logs := t.Context(), acm.NewFromConfig(lb.Config()), cloudwatchlogs.NewFromConfig(lb.Config())
			testkit.OK(certificates.RequestCertificate(ctx, &acm.RequestCertificateInput{DomainName: new("example.com")}))(t)
			testkit.OK(logs.CreateLogGroup(ctx, &cloudwatchlogs.CreateLogGroupInput{LogGroupName: new("web")}))(t)
			assert.NoError(t, createGroup(t, lb.Config(), "web"))

			var arrived []string
			for _, operation := range []string{"RequestCertificate", "CreateLogGroup", "CreateTargetGroup"} {
				for range upstream.Calls(operation) {
					arrived = append(arrived, operation)
				}
			}
			assert.Equal(t, arrived, tc.want)
			// Wherever a resource is kept, a client reads it back through the first server.
			assert.Equal(t, *testkit.OK(certificates.ListCertificates(ctx, nil))(t).CertificateSummaryList[0].DomainName, "example.com")
			assert.Equal(t, *testkit.OK(logs.DescribeLogGroups(ctx, nil))(t).LogGroups[0].LogGroupName, "web")
			assert.Equal(t, groupNames(t, lb.Config()), []string{"web"})
		})
	}
}

func TestServicesCannotBeSentToNoUpstream(t *testing.T) {
	_, err := fakelbtest.Start(fakelbtest.WithUpstreamOnly("logs"))
	assert.Contains(t, fmt.Sprint(err), "--upstream-only needs --upstream")
}
