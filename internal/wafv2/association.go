package wafv2

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/elbv2"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/service/view"
	"github.com/fakelb/fakelb/internal/store"
)

var (
	associations          = store.Regional[association](&Tables, "wafv2/associations").Called("web ACL association")
	associationsByWebACL  = store.NewIndex(associations, func(a *association) []string { return []string{a.WebACLARN, a.typeTerm()} })
	loadBalancersOfWebACL = Rules.AddQuota("wafv2-load-balancers-of-web-acl", 100)

	globalWebACL = Rules.Add(invalid(badARN, "RESOURCE_ARN", "%s", rule.Rule{
		ID: "wafv2.association.scope", Evidence: rule.Observed,
		Source: "https://github.com/hashicorp/terraform-provider-aws/issues/28753",
	}))
	takeoverGroupOnPool = Rules.Add(invalid(unsupported, "RESOURCE_ARN", "%s", rule.Rule{
		ID: "wafv2.association.user-pool-atp", Evidence: rule.Documented,
		Source: "https://github.com/awsdocs/aws-waf-and-shield-advanced-developer-guide/blob/2ce938c/doc_source/aws-managed-rule-groups-atp.md",
	}))
	amplifyInWrongRegion = Rules.Add(rule.Rule{
		ID: "wafv2.association.amplify-region", Code: api.ErrWAFInvalidParameterException, Evidence: rule.Observed,
		Message: "The resource is not supported in current region",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/45182",
	})
)

// association is keyed by its resource. It has ended once its load balancer is gone, though the record stays a while.
type association struct {
	ResourceARN string `json:"resource_arn"`
	WebACLARN   string `json:"web_acl_arn"`
	// OnTrust is true of a load balancer that never was here, which only a disabled rule lets in.
	OnTrust bool `json:"on_trust,omitzero"`
}

func (a *association) ShortName() string {
	resource := a.ResourceARN
	if strings.Contains(resource, ":loadbalancer/") {
		resource = view.NameIn(resource)
	}
	return locate(a.WebACLARN).name + " with " + resource
}

func (s *Service) AssociateWebACL(c *call.Context, in *api.AssociateWebACLInput) (*api.AssociateWebACLOutput, error) {
	resource.AgreeID(c, in.ResourceArn)
	if acl, ok := webACLs.Lookup(c, in.WebACLArn); ok && acl.Existing && protects(c, acl.ARN, in.ResourceArn) {
		return &api.AssociateWebACLOutput{}, nil
	}
	kind := resourceType(in.ResourceArn)
	checkAssociable(c, in.WebACLArn, kind)
	checkResourceARN(c, in.ResourceArn)
	acl, err := webACLs.Find(c, in.WebACLArn)
	if err != nil {
		return nil, err
	}
	webACLs.checkSettled(c, acl.ARN)
	s.checkResourceExists(c, in.ResourceArn, kind)
	if kind == api.ResourceTypeCognitoUserPool && acl.hasTakeoverGroup() {
		c.Refuse(takeoverGroupOnPool, in.ResourceArn)
	}
	a := &association{ResourceARN: in.ResourceArn, WebACLARN: in.WebACLArn}
	a.OnTrust = a.ended(c)
	associations.Put(c.Tx, a.ResourceARN, a)
	if kind == api.ResourceTypeApplicationLoadBalancer && associationsByWebACL.Count(c.Tx, a.typeTerm()) > c.Limit(loadBalancersOfWebACL) {
		forgetEndedAssociations(c, a.WebACLARN)
		checkQuota(c, loadBalancersOfWebACL, associationsByWebACL.Count(c.Tx, a.typeTerm()))
	}
	return &api.AssociateWebACLOutput{}, nil
}

func protects(c *call.Context, webACLARN, resourceARN string) bool {
	a, ok := associations.Get(c.Tx, resourceARN)
	return ok && a.WebACLARN == webACLARN && !a.ended(c)
}

// checkAssociable checks what a web ACL's ARN says against the type of a resource. Only Amplify apps take a global one.
func checkAssociable(c *call.Context, webACLARN string, kind api.ResourceType) {
	switch amplify := kind == api.ResourceTypeAmplify; {
	case amplify && c.Region != globalRegion:
		c.Refuse(amplifyInWrongRegion)
	case !amplify && locate(webACLARN).scope == globalScope:
		c.Refuse(globalWebACL, webACLARN)
	}
	if neighbour.InOtherRegion(c, parseARN(webACLARN)) {
		c.Refuse(inOtherRegion, webACLARN)
	}
}

func (a *webACL) hasTakeoverGroup() bool {
	for m := range managedStatements(a.Rules) {
		if m.Name == takeoverGroup {
			return true
		}
	}
	return false
}

// checkUserPools refuses to give account takeover prevention to a web ACL that protects a user pool.
func (a *webACL) checkUserPools(c *call.Context) {
	if pool, ok := associationsByWebACL.First(c.Tx, typeTerm(a.ARN, api.ResourceTypeCognitoUserPool)); ok && a.hasTakeoverGroup() {
		c.Refuse(takeoverGroupOnPool, pool.ResourceARN)
	}
}

// EndAssociation is for the service of a stage or a user pool to call when it deletes one.
func EndAssociation(c *call.Context, resourceARN string) {
	if _, ok := associations.Get(c.Tx, resourceARN); ok {
		associations.Delete(c.Tx, resourceARN)
	}
}

// WebACLARNOf returns the ARN of the web ACL that protects a stage or a user pool, or "".
func WebACLARNOf(c *call.Context, resourceARN string) string {
	a, _ := associations.Get(c.Tx, resourceARN)
	return opt.Value(a).WebACLARN
}

func (s *Service) DisassociateWebACL(c *call.Context, in *api.DisassociateWebACLInput) (*api.DisassociateWebACLOutput, error) {
	a, err := s.findAssociation(c, in.ResourceArn)
	if a != nil {
		associations.Delete(c.Tx, a.ResourceARN)
	}
	return &api.DisassociateWebACLOutput{}, err
}

func (s *Service) GetWebACLForResource(c *call.Context, in *api.GetWebACLForResourceInput) (*api.GetWebACLForResourceOutput, error) {
	a, err := s.findAssociation(c, in.ResourceArn)
	if a == nil {
		return &api.GetWebACLForResourceOutput{}, err
	}
	acl, err := webACLs.Find(c, a.WebACLARN)
	if err != nil {
		return nil, err
	}
	return &api.GetWebACLForResourceOutput{WebACL: acl.describe(c)}, nil
}

func (s *Service) ListResourcesForWebACL(c *call.Context, in *api.ListResourcesForWebACLInput) (*api.ListResourcesForWebACLOutput, error) {
	arns, kind := []string{}, cmp.Or(in.ResourceType, api.ResourceTypeApplicationLoadBalancer)
	if kind != api.ResourceTypeAmplify && locate(in.WebACLArn).scope == globalScope {
		c.Refuse(globalWebACL, in.WebACLArn)
	}
	if _, err := webACLs.Find(c, in.WebACLArn); err != nil {
		return nil, err
	}
	for _, a := range associationsByWebACL.Find(c.Tx, typeTerm(in.WebACLArn, kind)) {
		if !a.ended(c) {
			arns = append(arns, a.ResourceARN)
		}
	}
	return &api.ListResourcesForWebACLOutput{ResourceArns: arns}, nil
}

// findAssociation returns nil, and no error, for a resource that has no web ACL.
func (s *Service) findAssociation(c *call.Context, resourceARN string) (*association, error) {
	if a, ok := associations.Get(c.Tx, resourceARN); ok && !a.ended(c) {
		return a, nil
	}
	checkResourceARN(c, resourceARN)
	if !s.resourceExists(c, resourceARN, resourceType(resourceARN)) {
		return nil, c.Refuse(notFound)
	}
	return nil, c.Err()
}

func isAssociated(c *call.Context, webACLARN string) bool {
	return slices.ContainsFunc(associationsByWebACL.Lingering(c.Tx, webACLARN), func(a *association) bool { return !a.ended(c) })
}

func forgetEndedAssociations(c *call.Context, webACLARN string) {
	for _, a := range associationsByWebACL.Find(c.Tx, webACLARN) {
		if a.ended(c) {
			associations.Delete(c.Tx, a.ResourceARN)
		}
	}
}

func deleteAssociationsOf(c *call.Context, webACLARN string) {
	for _, a := range associationsByWebACL.Find(c.Tx, webACLARN) {
		associations.Delete(c.Tx, a.ResourceARN)
	}
}

func (a *association) ended(c *call.Context) bool {
	return !a.OnTrust && resourceType(a.ResourceARN) == api.ResourceTypeApplicationLoadBalancer && !elbv2.HasLoadBalancer(c, a.ResourceARN)
}

func (a *association) typeTerm() string {
	return typeTerm(a.WebACLARN, resourceType(a.ResourceARN))
}

func typeTerm(webACLARN string, kind api.ResourceType) string {
	return webACLARN + " " + string(kind)
}
