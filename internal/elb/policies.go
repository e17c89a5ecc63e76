package elb

import (
	"slices"
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

type policy struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Attributes are as they were sent, except in an SSL policy, which keeps its reference and what is not off.
	Attributes []policyAttribute `json:"attributes,omitzero"`
}

type policyAttribute struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

var (
	policyNameEmpty = Rules.Add(rule.Rule{
		ID: "elb.policy.name-empty", Code: awserr.ValidationError, Evidence: rule.Unverified,
		Message: "Policy name cannot be empty",
	})
	policyNameCharacters = Rules.Add(rule.Rule{
		ID: "elb.policy.name-characters", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "Policy name cannot contain characters that are not letters, or digits or the dash.",
		Source:  "https://github.com/hashicorp/terraform/pull/3277",
	})
	duplicatePolicy = Rules.AddFixed(rule.Rule{
		ID: "elb.policy.duplicate", Code: api.ErrDuplicatePolicyName, Evidence: rule.Observed,
		Message: "Policy Name [%s] already exists.",
		Inputs:  []string{"PolicyName"},
		Source:  "https://github.com/hashicorp/terraform/pull/2907",
	})
	policyNotFound = Rules.Add(rule.Rule{
		ID: "elb.policy.not-found", Code: api.ErrPolicyNotFound, Evidence: rule.Observed,
		Message: "There is no policy with name %s for load balancer %s",
		Inputs:  []string{"PolicyName,PolicyNames", "LoadBalancerName"},
		Source:  "https://github.com/aws/aws-cli/issues/953",
	})
	samplePolicyNotFound = Rules.Add(rule.Rule{
		ID: "elb.policy.predefined-not-found", Code: api.ErrPolicyNotFound, Evidence: rule.Documented,
		Message: "There is no predefined policy with name %s",
		Source:  apiReference + "API_DescribeLoadBalancerPolicies.html",
	})
	publicKeyNotFound = Rules.Add(rule.Rule{
		ID: "elb.policy.public-key", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Unverified,
		Message: "Policy %s refers to %s, which is not a public key policy of this load balancer",
	})
	policyInUse = Rules.Add(rule.Rule{
		ID: "elb.policy.in-use", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed,
		Message: "You cannot delete policy [%s] since it is enabled or referred by other enabled policy.",
		Source:  "https://github.com/hashicorp/terraform/issues/10989",
	})
)

func (s *Service) CreateLoadBalancerPolicy(
	c *call.Context, in *api.CreateLoadBalancerPolicyInput,
) (*api.CreateLoadBalancerPolicyOutput, error) {
	p := policy{Name: in.PolicyName, Type: in.PolicyTypeName}
	for _, a := range in.PolicyAttributes {
		p.Attributes = append(p.Attributes, policyAttribute{opt.Value(a.AttributeName), opt.Value(a.AttributeValue)})
	}
	return &api.CreateLoadBalancerPolicyOutput{}, createPolicy(c, in.LoadBalancerName, p)
}

func (s *Service) CreateAppCookieStickinessPolicy(
	c *call.Context, in *api.CreateAppCookieStickinessPolicyInput,
) (*api.CreateAppCookieStickinessPolicyOutput, error) {
	p := policy{Name: in.PolicyName, Type: appCookieType, Attributes: []policyAttribute{{cookieName, in.CookieName}}}
	return &api.CreateAppCookieStickinessPolicyOutput{}, createPolicy(c, in.LoadBalancerName, p)
}

func (s *Service) CreateLBCookieStickinessPolicy(
	c *call.Context, in *api.CreateLBCookieStickinessPolicyInput,
) (*api.CreateLBCookieStickinessPolicyOutput, error) {
	p := policy{Name: in.PolicyName, Type: lbCookieType}
	if in.CookieExpirationPeriod != nil {
		p.Attributes = []policyAttribute{{cookieExpiration, strconv.FormatInt(*in.CookieExpirationPeriod, 10)}}
	}
	return &api.CreateLBCookieStickinessPolicyOutput{}, createPolicy(c, in.LoadBalancerName, p)
}

func createPolicy(c *call.Context, loadBalancerName string, p policy) error {
	return loadBalancers.Update(c, loadBalancerName, func(lb *loadBalancer) {
		resource.AgreeID(c, p.Name)
		p.normalize(c)
		held := lb.policiesByName()
		p.checkPublicKeys(c, held)
		switch namesake := held[p.Name]; {
		case namesake == nil:
			lb.Policies = append(lb.Policies, p)
		case namesake.Type != p.Type || !slices.Equal(namesake.spellOut(), p.spellOut()):
			c.Refuse(duplicatePolicy, p.Name)
		}
	})
}

// normalize checks a new policy and brings its attributes into the form in which they are stored.
func (p *policy) normalize(c *call.Context) {
	if p.Name == "" {
		c.Refuse(policyNameEmpty)
	}
	if !isPlain(p.Name, "-") {
		c.Refuse(policyNameCharacters)
	}
	switch t := findPolicyType(c, p.Type); {
	case t == nil:
	case p.Type == sslNegotiationType:
		p.normalizeSSL(c, t)
	default:
		t.check(c, p.Attributes)
	}
}

func (p *policy) checkPublicKeys(c *call.Context, held map[string]*policy) {
	for _, name := range p.values(publicKeyPolicyName) {
		if key := held[name]; key == nil || key.Type != publicKeyType {
			c.Refuse(publicKeyNotFound, p.Name, name)
		}
	}
}

func (s *Service) DeleteLoadBalancerPolicy(
	c *call.Context, in *api.DeleteLoadBalancerPolicyInput,
) (*api.DeleteLoadBalancerPolicyOutput, error) {
	return &api.DeleteLoadBalancerPolicyOutput{}, loadBalancers.Update(c, in.LoadBalancerName, func(lb *loadBalancer) {
		i := slices.IndexFunc(lb.Policies, func(p policy) bool { return p.Name == in.PolicyName })
		if i < 0 {
			return
		}
		if lb.uses(in.PolicyName) || lb.lagging(c).uses(in.PolicyName) {
			c.Refuse(policyInUse, in.PolicyName)
		}
		lb.Policies = slices.Delete(lb.Policies, i, i+1)
	})
}

func (s *Service) DescribeLoadBalancerPolicies(
	c *call.Context, in *api.DescribeLoadBalancerPoliciesInput,
) (*api.DescribeLoadBalancerPoliciesOutput, error) {
	policies, err := selectPolicies(c, opt.Value(in.LoadBalancerName), in.PolicyNames)
	policies = slices.DeleteFunc(slices.Clone(policies), policy.isMissing)
	return &api.DescribeLoadBalancerPoliciesOutput{PolicyDescriptions: list.Map(policies, policy.describe)}, err
}

// selectPolicies returns the named policies, or all: those of a load balancer or, without one, the predefined.
func selectPolicies(c *call.Context, loadBalancerName string, names []string) ([]policy, error) {
	if loadBalancerName == "" {
		if len(names) == 0 {
			return predefinedPolicies(), nil
		}
		return pickPolicies(predefinedPolicies(), names, func(name string) { c.Refuse(samplePolicyNotFound, name) }), nil
	}
	switch lb, err := loadBalancers.Find(c, loadBalancerName); {
	case err != nil:
		return nil, err
	case len(names) == 0:
		return lb.Policies, nil
	default:
		return lb.policies(c, names), nil
	}
}

// policies returns each of the named policies once. One that lb lacks has only its name.
func (lb *loadBalancer) policies(c *call.Context, names []string) []policy {
	return pickPolicies(lb.Policies, names, func(name string) { c.Refuse(policyNotFound, name, lb.Name) })
}

func pickPolicies(from []policy, names []string, refuse func(name string)) []policy {
	var picked []policy
	byName := list.Index(from, (*policy).name)
	for _, name := range list.Distinct(names) {
		if byName[name] == nil {
			refuse(name)
			byName[name] = &policy{Name: name}
		}
		picked = append(picked, *byName[name])
	}
	return picked
}

func (lb *loadBalancer) policiesByName() map[string]*policy {
	return list.Index(lb.Policies, (*policy).name)
}

func (p policy) name() string {
	return p.Name
}

// isMissing reports whether p only stands for a name that a disabled rule let through.
func (p policy) isMissing() bool {
	return p.Type == ""
}

// values returns every value that the policy has for an attribute.
func (p *policy) values(attribute string) []string {
	var values []string
	for _, a := range p.Attributes {
		if a.Name == attribute {
			values = append(values, a.Value)
		}
	}
	return values
}

// value returns the policy's first value for an attribute, or nil.
func (p *policy) value(attribute string) *string {
	if i := slices.IndexFunc(p.Attributes, func(a policyAttribute) bool { return a.Name == attribute }); i >= 0 {
		return &p.Attributes[i].Value
	}
	return nil
}

// spellOut returns the policy's attributes, with those that AWS fills in.
func (p *policy) spellOut() []policyAttribute {
	switch {
	case p.Type == sslNegotiationType:
		return p.spellOutSSL()
	case p.Type == lbCookieType && len(p.Attributes) == 0:
		return []policyAttribute{{cookieExpiration, "0"}}
	default:
		return p.Attributes
	}
}

func (p policy) describe() api.PolicyDescription {
	return api.PolicyDescription{
		PolicyName:     &p.Name,
		PolicyTypeName: &p.Type,
		PolicyAttributeDescriptions: list.Map(p.spellOut(), func(a policyAttribute) api.PolicyAttributeDescription {
			return api.PolicyAttributeDescription{AttributeName: &a.Name, AttributeValue: &a.Value}
		}),
	}
}

// summarizePolicies returns the policies as the load balancer's own description lists them.
func (lb *loadBalancer) summarizePolicies() *api.Policies {
	summary := &api.Policies{
		AppCookieStickinessPolicies: []api.AppCookieStickinessPolicy{},
		LBCookieStickinessPolicies:  []api.LBCookieStickinessPolicy{},
		OtherPolicies:               []string{},
	}
	for i := range lb.Policies {
		switch p := &lb.Policies[i]; p.Type {
		case appCookieType:
			summary.AppCookieStickinessPolicies = append(summary.AppCookieStickinessPolicies,
				api.AppCookieStickinessPolicy{PolicyName: &p.Name, CookieName: p.value(cookieName)})
		case lbCookieType:
			period, _ := strconv.ParseInt(opt.Value(p.value(cookieExpiration)), 10, 64) // without one, AWS says 0
			summary.LBCookieStickinessPolicies = append(summary.LBCookieStickinessPolicies,
				api.LBCookieStickinessPolicy{PolicyName: &p.Name, CookieExpirationPeriod: &period})
		default:
			summary.OtherPolicies = append(summary.OtherPolicies, p.Name)
		}
	}
	return summary
}
