package remote

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
)

type endpoint struct {
	url           *url.URL
	signingRegion string
	// configured says that the user has put it in the place of AWS's own.
	configured bool
}

// serviceIDs holds the names under which AWS's configuration knows services, where those are not fakelb's.
var serviceIDs = map[string]string{
	"apigateway": "API Gateway", "cognito": "Cognito Identity Provider", "elb": "Elastic Load Balancing",
	"elbv2": "Elastic Load Balancing v2", "logs": "CloudWatch Logs", "route53": "Route 53",
}

func endpointOf(ctx context.Context, c aws.Config, api *call.API) (endpoint, error) {
	host, signingRegion := hostOf(api.SigningName, c.Region, variantOf(c))
	configured := configuredURL(ctx, c, api.Name)
	parsed, err := url.Parse(strings.TrimSuffix(cmp.Or(configured, "https://"+host), "/"))
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return endpoint{}, fmt.Errorf("the endpoint that is set for %s must be a URL such as http://127.0.0.1:4566", api.Title)
	}
	parsed.User = nil // a signature takes its place, and messages must not show it
	return endpoint{parsed, signingRegion, configured != ""}, nil
}

// Endpoint returns the URL that the user has set for a service, less any password, or "" if the service is AWS's own.
func Endpoint(ctx context.Context, c aws.Config, service string) string {
	parsed, err := url.Parse(configuredURL(ctx, c, service))
	if err != nil {
		return ""
	}
	return parsed.Redacted()
}

// configuredURL puts the environment before the profile, and in each a service's own URL before that for all.
func configuredURL(ctx context.Context, c aws.Config, service string) string {
	if ignored, _, _ := config.GetIgnoreConfiguredEndpoints(ctx, c.ConfigSources); ignored {
		return ""
	}
	if len(c.ConfigSources) == 0 { // the Config was not loaded, so the environment has no say
		return opt.Value(c.BaseEndpoint)
	}
	env, profile := sourcesOf(c)
	serviceID := cmp.Or(serviceIDs[service], service)
	inEnv, _, _ := env.GetServiceBaseEndpoint(ctx, serviceID)
	inProfile, _, _ := profile.GetServiceBaseEndpoint(ctx, serviceID)
	return cmp.Or(inEnv, env.BaseEndpoint, inProfile, profile.BaseEndpoint)
}

func sourcesOf(c aws.Config) (env config.EnvConfig, profile config.SharedConfig) {
	for _, source := range c.ConfigSources {
		switch source := source.(type) {
		case config.EnvConfig:
			env = source
		case config.SharedConfig:
			profile = source
		}
	}
	return env, profile
}

// variant is a choice among a service's hosts.
type variant struct {
	fips, dualStack bool
}

func variantOf(c aws.Config) variant {
	env, profile := sourcesOf(c)
	return variant{
		fips:      cmp.Or(env.UseFIPSEndpoint, profile.UseFIPSEndpoint) == aws.FIPSEndpointStateEnabled,
		dualStack: cmp.Or(env.UseDualStackEndpoint, profile.UseDualStackEndpoint) == aws.DualStackEndpointStateEnabled,
	}
}

// partitions follows botocore's data. home is the region for which calls to the global services are signed.
var partitions = map[string]struct{ domain, dualStackDomain, home string }{
	"aws":        {"amazonaws.com", "api.aws", "us-east-1"},
	"aws-cn":     {"amazonaws.com.cn", "api.amazonwebservices.com.cn", "cn-northwest-1"},
	"aws-eusc":   {"amazonaws.eu", "api.amazonwebservices.eu", "eusc-de-east-1"},
	"aws-iso":    {"c2s.ic.gov", "api.aws.ic.gov", "us-iso-east-1"},
	"aws-iso-b":  {"sc2s.sgov.gov", "api.aws.scloud", "us-isob-east-1"},
	"aws-iso-e":  {"cloud.adc-e.uk", "api.cloud-aws.adc-e.uk", "eu-isoe-west-1"},
	"aws-iso-f":  {"csp.hci.ic.gov", "api.aws.hci.ic.gov", "us-isof-south-1"},
	"aws-us-gov": {"amazonaws.com", "api.aws", "us-gov-west-1"},
}

// hostOf returns AWS's host for a service, which goes by its signing name.
func hostOf(service, region string, v variant) (host, signingRegion string) {
	partition := regions.Partition(region)
	label, domain := service, partitions[partition].domain
	// In GovCloud, the usual hosts of these services are their FIPS hosts too.
	usualIsFIPS := partition == "aws-us-gov" &&
		(isGlobal(service) || !v.dualStack && slices.Contains([]string{"ec2", "elasticloadbalancing", "logs", "sts"}, service))
	if v.fips && !usualIsFIPS {
		label += "-fips"
	}
	switch {
	case !v.dualStack, service == "cognito-idp" && partition == "aws" && (!v.fips || strings.HasPrefix(region, "us-")):
	case service == "s3":
		label += ".dualstack"
	default:
		domain = partitions[partition].dualStackDomain
	}
	if !isGlobal(service) {
		return label + "." + region + "." + domain, region
	}
	place, home := globalPlace(service, partition, v)
	return label + place + "." + domain, home
}

func isGlobal(service string) bool {
	return service == "iam" || service == "route53"
}

// globalPlace returns what a global service's host has in the place of a region, with its dot.
func globalPlace(service, partition string, v variant) (place, signingRegion string) {
	home := partitions[partition].home
	if service == "iam" && partition == "aws-cn" {
		home = "cn-north-1"
	}
	switch {
	case partition == "aws-us-gov":
		return ".us-gov", home
	case v.dualStack && (partition == "aws" || !v.fips && !strings.HasPrefix(partition, "aws-iso")):
		return ".global", home
	case service == "iam" && partition != "aws" && !v.dualStack && (!v.fips || partition == "aws-iso" || partition == "aws-iso-b"):
		return "." + home, home
	default:
		return "", home
	}
}
