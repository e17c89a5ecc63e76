package cognito

import (
	"cmp"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/cognitoapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

var domains = &resource.Kind[domain]{
	Table: store.Regional[domain](&Tables, "cognito/domains").Called("user pool domain"), ID: func(d *domain) string { return d.Name },
	NotFound: domainNotFound, Duplicate: duplicateDomain,
}

// domainsByName makes a name unique among all accounts of a region, which a pool's ID starts with.
var domainsByName = store.NewCrossIndex(domains.Table, func(d *domain) []string {
	region, _, _ := strings.Cut(d.PoolID, "_")
	return []string{region + "/" + d.Name}
})

var (
	domainNotFound = Rules.AddFixed(rule.Rule{
		ID: "cognito.domain.not-found", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Source:  "https://github.com/nivi-23/terraform-provider-aws/blob/14f56e0/internal/service/cognitoidp/user_pool_domain.go",
		Message: "No such domain or user pool exists.",
	})
	duplicateDomain = Rules.AddFixed(rule.Rule{
		ID: "cognito.domain.duplicate", Code: api.ErrInvalidParameterException, Evidence: rule.Observed,
		Source: "https://github.com/serverless/serverless/issues/10135", Message: "Domain already associated with another user pool.",
	})
	// Without this rule each account has names of its own, which suits tests that run side by side.
	domainTaken = Rules.Add(rule.Rule{
		ID: "cognito.domain.taken", Code: api.ErrInvalidParameterException, Evidence: rule.Observed,
		Source: "https://github.com/aws-samples/dcv-web-portal/issues/16", Message: "Domain already associated with another user pool.",
	})
	secondDomain = Rules.AddFixed(rule.Rule{
		ID: "cognito.domain.second", Code: api.ErrInvalidParameterException, Evidence: rule.Unverified,
		Message: "User pool already has a domain configured.",
	})
	dottedPrefix = Rules.Add(rule.Rule{
		ID: "cognito.domain.prefix", Code: api.ErrInvalidParameterException, Evidence: rule.Documented,
		Source:  reference + "CreateUserPoolDomain.html",
		Message: "The domain name contains an invalid character. Domain names can only contain lower-case letters, numbers, and hyphens.",
	})
)

// domain is a prefix of Cognito's own host names or, if it has a certificate, a host name of the user's.
type domain struct {
	Name         string                      `json:"name"`
	PoolID       string                      `json:"pool_id"`
	CreatedAt    time.Time                   `json:"created_at"`
	LoginVersion int32                       `json:"managed_login_version"`
	Custom       *api.CustomDomainConfigType `json:"custom,omitzero"`
	Routing      *api.RoutingType            `json:"routing,omitzero"`
}

func (*Service) CreateUserPoolDomain(c *call.Context, in *api.CreateUserPoolDomainInput) (*api.CreateUserPoolDomainOutput, error) {
	resource.AgreeID(c, in.Domain)
	d := &domain{
		Name: in.Domain, PoolID: in.UserPoolId, CreatedAt: c.Now, LoginVersion: opt.Or(in.ManagedLoginVersion, 1),
		Custom: in.CustomDomainConfig, Routing: in.Routing,
	}
	if d.Custom == nil && strings.Contains(d.Name, ".") {
		c.Refuse(dottedPrefix)
	}
	err := pools.Update(c, d.PoolID, func(p *pool) {
		if *d.placeIn(p) != "" {
			c.Refuse(secondDomain)
		}
		*d.placeIn(p) = d.Name
	})
	if err != nil {
		return nil, err
	}
	if engine.Claim(c); engine.Elsewhere(c, domainsByName, c.Region+"/"+d.Name) != nil {
		c.Refuse(domainTaken)
	}
	return d.summary(), domains.Create(c, d)
}

func (*Service) UpdateUserPoolDomain(c *call.Context, in *api.UpdateUserPoolDomainInput) (*api.UpdateUserPoolDomainOutput, error) {
	d, err := domains.Edit(c, in.Domain)
	if err != nil {
		return nil, err
	}
	d.checkPool(c, in.UserPoolId)
	d.LoginVersion, d.Routing = opt.Or(in.ManagedLoginVersion, d.LoginVersion), cmp.Or(in.Routing, d.Routing)
	switch {
	case in.CustomDomainConfig == nil:
	case d.Custom == nil:
		c.Refuse(resource.NotEmulated, "a certificate for a prefix domain")
	default:
		d.Custom = in.CustomDomainConfig
	}
	domains.Save(c, d)
	return (*api.UpdateUserPoolDomainOutput)(d.summary()), nil
}

// DescribeUserPoolDomain succeeds, with an empty description, for a domain that does not exist.
func (*Service) DescribeUserPoolDomain(c *call.Context, in *api.DescribeUserPoolDomainInput) (*api.DescribeUserPoolDomainOutput, error) {
	d, ok := domains.Lookup(c, in.Domain)
	if !ok {
		return &api.DescribeUserPoolDomainOutput{DomainDescription: &api.DomainDescriptionType{}}, nil
	}
	return &api.DescribeUserPoolDomainOutput{DomainDescription: &api.DomainDescriptionType{
		Domain: &d.Name, UserPoolId: &d.PoolID, AWSAccountId: &c.Account, Status: api.DomainStatusTypeActive,
		CloudFrontDistribution: d.distribution(), S3Bucket: new("aws-cognito-prod-" + c.Region + "-assets"),
		Version:            new(d.CreatedAt.UTC().Format("20060102150405")),
		CustomDomainConfig: d.Custom, ManagedLoginVersion: &d.LoginVersion, Routing: d.Routing,
	}}, nil
}

func (*Service) DeleteUserPoolDomain(c *call.Context, in *api.DeleteUserPoolDomainInput) (*api.DeleteUserPoolDomainOutput, error) {
	d, err := domains.Find(c, in.Domain)
	if err != nil {
		return nil, err
	}
	d.checkPool(c, in.UserPoolId)
	domains.Remove(c, d)
	return &api.DeleteUserPoolDomainOutput{}, pools.Update(c, d.PoolID, func(p *pool) { *d.placeIn(p) = "" })
}

func (d *domain) checkPool(c *call.Context, poolID string) {
	if d.PoolID != poolID {
		c.Refuse(domainNotFound)
	}
}

// placeIn returns where a pool names a domain of this kind. It can have one of each.
func (d *domain) placeIn(p *pool) *string {
	if d.Custom != nil {
		return &p.CustomDomain
	}
	return &p.PrefixDomain
}

func (d *domain) distribution() *string {
	return new("d" + id.StableHex(13, d.PoolID, d.Name) + ".cloudfront.net")
}

func (d *domain) summary() *api.CreateUserPoolDomainOutput {
	out := &api.CreateUserPoolDomainOutput{ManagedLoginVersion: &d.LoginVersion, Routing: d.Routing}
	if d.Custom != nil {
		out.CloudFrontDomain = d.distribution()
	}
	return out
}
