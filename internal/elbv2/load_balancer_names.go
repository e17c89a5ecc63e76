package elbv2

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode/utf8"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/aws/regions"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	nameEmpty = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.name-required", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "A load balancer name must be specified",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_CreateLoadBalancer.html",
	})
	nameLength = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.name-length", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "The load balancer name '%s' cannot be longer than '32' characters",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/2b72c2c3/rules/elbv2/pf-elbv2-lb-name/meta.yaml",
	})
	nameInternal = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.name-internal", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "The load balancer name '%s' cannot begin with 'internal-'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/2b72c2c3/rules/elbv2/pf-elbv2-lb-name/meta.yaml",
	})
	nameHyphen = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.name-hyphen", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "The load balancer name '%s' cannot %s with a hyphen(-)",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/2b72c2c3/rules/elbv2/pf-elbv2-lb-name/meta.yaml",
	})
	nameCharacter = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.name-characters", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "The load balancer name '%s' can only contain characters that are alphanumeric characters and hyphens(-)",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/2b72c2c3/rules/elbv2/pf-elbv2-lb-name/meta.yaml",
	})
)

// typeAbbreviations holds the form that each type takes in ARNs.
var typeAbbreviations = map[api.LoadBalancerTypeEnum]string{
	api.LoadBalancerTypeEnumApplication: "app",
	api.LoadBalancerTypeEnumNetwork:     "net",
	api.LoadBalancerTypeEnumGateway:     "gwy",
}

func isTypeAbbreviation(s string) bool {
	return s == "app" || s == "net" || s == "gwy"
}

func checkLoadBalancerName(c *call.Context, name string) {
	switch {
	case name == "":
		c.Refuse(nameEmpty)
	case utf8.RuneCountInString(name) > maxNameLength:
		c.Refuse(nameLength, name)
	}
	if strings.HasPrefix(name, "internal-") {
		c.Refuse(nameInternal, name)
	}
	if strings.HasSuffix(name, "-") {
		c.Refuse(nameHyphen, name, "end")
	}
	if strings.HasPrefix(name, "-") {
		c.Refuse(nameHyphen, name, "begin")
	}
	if !nameCharacters.MatchString(name) {
		c.Refuse(nameCharacter, name)
	}
}

func (lb *loadBalancer) newDNSName(region string) string {
	const lowest, span = 100_000_000, 2_000_000_000 // nine or ten digits
	switch domain := regions.DNSSuffix(region); {
	case lb.isGateway():
		return ""
	case lb.isNetwork():
		return lb.Name + "-" + lb.ARN[strings.LastIndex(lb.ARN, "/")+1:] + ".elb." + region + "." + domain
	case lb.isInternal():
		return fmt.Sprintf("internal-%s-%d.%s.elb.%s", lb.Name, lowest+rand.N(span), region, domain)
	default:
		return fmt.Sprintf("%s-%d.%s.elb.%s", lb.Name, lowest+rand.N(span), region, domain)
	}
}

func (lb *loadBalancer) hostedZone(region string) string {
	switch zones := regions.HostedZonesOf(region); {
	case lb.HostedZone != "" || lb.isGateway():
		return lb.HostedZone
	case lb.isNetwork():
		return zones.Network
	default:
		return zones.Application
	}
}
