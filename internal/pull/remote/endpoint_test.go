package remote

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// These tests only work out addresses. The hosts are as botocore's endpoint rules give them.
func TestEndpoints(t *testing.T) {
	const profiles = `
[profile local]
endpoint_url = http://profile.invalid
services = local
[profile ignoring]
endpoint_url = http://profile.invalid
ignore_configured_endpoint_urls = true
use_fips_endpoint = true
[services local]
elastic_load_balancing_v2 =
  endpoint_url = http://section.invalid
`
	path := filepath.Join(t.TempDir(), "config")
	assert.NoError(t, os.WriteFile(path, []byte(profiles), 0o600))
	const fips, dual, all = " AWS_USE_FIPS_ENDPOINT=true", " AWS_USE_DUALSTACK_ENDPOINT=true", " AWS_ENDPOINT_URL=http://all.invalid/"
	for given, want := range map[string]string{
		"elbv2 eu-west-1":                   "https://elasticloadbalancing.eu-west-1.amazonaws.com eu-west-1",
		"cognito eu-west-1":                 "https://cognito-idp.eu-west-1.amazonaws.com eu-west-1",
		"wafv2 cn-north-1":                  "https://wafv2.cn-north-1.amazonaws.com.cn cn-north-1",
		"ec2 us-iso-east-1":                 "https://ec2.us-iso-east-1.c2s.ic.gov us-iso-east-1",
		"ec2 us-west-2" + fips:              "https://ec2-fips.us-west-2.amazonaws.com us-west-2",
		"ec2 us-gov-east-1" + fips:          "https://ec2.us-gov-east-1.amazonaws.com us-gov-east-1",
		"acm us-gov-east-1" + fips:          "https://acm-fips.us-gov-east-1.amazonaws.com us-gov-east-1",
		"sts us-west-2" + fips + dual:       "https://sts-fips.us-west-2.api.aws us-west-2",
		"s3 us-west-2" + dual:               "https://s3.dualstack.us-west-2.amazonaws.com us-west-2",
		"iam eu-west-1":                     "https://iam.amazonaws.com us-east-1",
		"iam eu-west-1" + dual:              "https://iam.global.api.aws us-east-1",
		"iam cn-northwest-1":                "https://iam.cn-north-1.amazonaws.com.cn cn-north-1",
		"route53 cn-north-1":                "https://route53.amazonaws.com.cn cn-northwest-1",
		"route53 us-gov-east-1" + fips:      "https://route53.us-gov.amazonaws.com us-gov-west-1",
		"elbv2 eu-west-1 AWS_PROFILE=local": "http://section.invalid eu-west-1",
		"elb eu-west-1 AWS_PROFILE=local":   "http://profile.invalid eu-west-1",

		"elbv2 eu-west-1 AWS_PROFILE=local" + all:                                      "http://all.invalid eu-west-1",
		"logs eu-west-1 AWS_ENDPOINT_URL_CLOUDWATCH_LOGS=http://u:p@own.invalid" + all: "http://own.invalid eu-west-1",
		"acm us-west-2 AWS_PROFILE=ignoring" + all:                                     "https://acm-fips.us-west-2.amazonaws.com us-west-2",
		"acm us-west-2 AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=true" + all:                 "https://acm.us-west-2.amazonaws.com us-west-2",
	} {
		t.Run(given, func(t *testing.T) {
			for _, pair := range os.Environ() {
				if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "AWS_") {
					t.Setenv(name, "")
				}
			}
			words := strings.Fields(given)
			for _, pair := range append(words[2:], "AWS_CONFIG_FILE="+path, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull) {
				name, value, _ := strings.Cut(pair, "=")
				t.Setenv(name, value)
			}
			config := testkit.OK(Configure(t.Context(), "", words[1], nil))(t)
			got := ""
			for _, api := range app.APIs() {
				if api.Name == words[0] {
					at := testkit.OK(endpointOf(t.Context(), config, api))(t)
					got = at.url.String() + " " + at.signingRegion
				}
			}
			assert.Equal(t, got, want)
		})
	}
}
