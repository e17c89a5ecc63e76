package pull

import (
	"fmt"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/elb"
)

// classicPoliciesOf returns the inputs that make a load balancer's policies, and then enable them.
func classicPoliciesOf(lb *api.LoadBalancerDescription, described []api.PolicyDescription) (inputs []any) {
	name, summary := opt.Value(lb.LoadBalancerName), opt.Value(lb.Policies)
	appName := func(p api.AppCookieStickinessPolicy) string { return opt.Value(p.PolicyName) }
	for _, p := range inOrder(summary.AppCookieStickinessPolicies, appName) {
		inputs = append(inputs, &api.CreateAppCookieStickinessPolicyInput{
			LoadBalancerName: name, PolicyName: opt.Value(p.PolicyName), CookieName: opt.Value(p.CookieName),
		})
	}
	lbName := func(p api.LBCookieStickinessPolicy) string { return opt.Value(p.PolicyName) }
	for _, p := range inOrder(summary.LBCookieStickinessPolicies, lbName) {
		inputs = append(inputs, &api.CreateLBCookieStickinessPolicyInput{
			LoadBalancerName: name, PolicyName: opt.Value(p.PolicyName), CookieExpirationPeriod: nonEmpty(p.CookieExpirationPeriod),
		})
	}
	keysFirst := func(p api.PolicyDescription) string {
		return fmt.Sprint(opt.Value(p.PolicyTypeName) != "PublicKeyPolicyType", opt.Value(p.PolicyName))
	}
	others := list.Set(summary.OtherPolicies)
	for _, p := range inOrder(described, keysFirst) {
		if others[opt.Value(p.PolicyName)] {
			inputs = append(inputs, &api.CreateLoadBalancerPolicyInput{
				LoadBalancerName: name, PolicyName: opt.Value(p.PolicyName), PolicyTypeName: opt.Value(p.PolicyTypeName),
				PolicyAttributes: policyAttributesOf(&p),
			})
		}
	}

	for _, l := range lb.ListenerDescriptions {
		if len(l.PolicyNames) > 0 {
			inputs = append(inputs, &api.SetLoadBalancerPoliciesOfListenerInput{
				LoadBalancerName: name, LoadBalancerPort: opt.Value(l.Listener).LoadBalancerPort, PolicyNames: sortedTexts(l.PolicyNames),
			})
		}
	}
	byPort := func(b api.BackendServerDescription) string { return fmt.Sprintf("%05d", opt.Value(b.InstancePort)) }
	for _, b := range inOrder(lb.BackendServerDescriptions, byPort) {
		if len(b.PolicyNames) > 0 {
			inputs = append(inputs, &api.SetLoadBalancerPoliciesForBackendServerInput{
				LoadBalancerName: name, InstancePort: opt.Value(b.InstancePort), PolicyNames: sortedTexts(b.PolicyNames),
			})
		}
	}
	return inputs
}

// policyAttributesOf leaves out those of an SSL policy's hundred options that go without saying.
func policyAttributesOf(p *api.PolicyDescription) []api.PolicyAttribute {
	all := inOrder(
		list.Map(p.PolicyAttributeDescriptions, func(d api.PolicyAttributeDescription) api.PolicyAttribute { return api.PolicyAttribute(d) }),
		func(a api.PolicyAttribute) string {
			return opt.Value(a.AttributeName) + " " + opt.Value(a.AttributeValue)
		})
	if opt.Value(p.PolicyTypeName) != "SSLNegotiationPolicyType" || all == nil {
		return all
	}
	reference := ""
	for _, a := range all {
		if opt.Value(a.AttributeName) == "Reference-Security-Policy" {
			reference = opt.Value(a.AttributeValue)
		}
	}
	implied := elb.ImpliedSSLOptions(reference)
	needed := slices.DeleteFunc(slices.Clone(all), func(a api.PolicyAttribute) bool {
		value, isOption := implied[opt.Value(a.AttributeName)]
		return isOption && strings.EqualFold(value, opt.Value(a.AttributeValue))
	})
	if len(needed) == 0 {
		return all[:1] // with none, it would be the default policy
	}
	return needed
}
