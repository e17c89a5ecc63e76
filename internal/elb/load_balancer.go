package elb

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/certificate"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const (
	internetFacing = "internet-facing"
	internal       = "internal"
)

var (
	nameHyphen = Rules.Add(rule.Rule{
		ID: "elb.load-balancer.name-hyphen", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "LoadBalancer name cannot begin or end with a hyphen(-)",
		Source:  apiReference + "API_CreateLoadBalancer.html",
	})
	unknownScheme = Rules.Add(rule.Rule{
		ID: "elb.load-balancer.scheme", Code: api.ErrInvalidScheme, Evidence: rule.Documented,
		Message: "Invalid scheme '%s'. The scheme must be internet-facing or internal",
		Source:  apiReference + "API_CreateLoadBalancer.html",
	})
	duplicateName = Rules.AddFixed(rule.Rule{
		ID: "elb.load-balancer.duplicate", Code: api.ErrDuplicateLoadBalancerName, Evidence: rule.Documented,
		Message: "Load Balancer named %s already exists and it is configured with different parameters.",
		Inputs:  []string{"LoadBalancerName"},
		Source:  apiReference + "API_CreateLoadBalancer.html",
	})
	duplicateNameOtherTags = Rules.Add(rule.Rule{
		ID: "elb.load-balancer.duplicate-other-tags", Code: api.ErrDuplicateLoadBalancerName, Evidence: rule.Observed,
		Message: "Load Balancer named %s already exists and it is configured with different tags.",
		Source:  "https://github.com/ansible/ansible-modules-core/issues/2745",
	})
	tooManyLoadBalancers = Rules.Add(rule.Rule{
		ID: "elb.load-balancer.quota", Code: api.ErrTooManyLoadBalancers, Evidence: rule.Observed,
		Message: "Exceeded quota of account %s",
		Inputs:  []string{"account"},
		Source:  "https://github.com/kserve/kserve/issues/2179",
	})
)

func (s *Service) CreateLoadBalancer(c *call.Context, in *api.CreateLoadBalancerInput) (*api.CreateLoadBalancerOutput, error) {
	mayRepeat := !resource.HasWishes(c)
	lb := newLoadBalancer(c, in)
	lb.Tags = tagging.Add(c, nil, in.Tags)
	s.addListeners(c, lb, in.Listeners)
	existing, exists := loadBalancers.Get(c.Tx, lb.Name)
	if !exists && loadBalancers.Len(c.Tx) >= c.Limit(loadBalancerQuota) {
		c.Refuse(tooManyLoadBalancers, c.Account)
	}
	s.place(c, lb, in, existing)
	lb.takeAssigned(c)
	if exists {
		if !mayRepeat {
			c.Refuse(duplicateName, lb.Name)
		}
		existing.repeat(c, lb)
		return &api.CreateLoadBalancerOutput{DNSName: &existing.DNSName}, nil
	}
	loadBalancers.Save(c, lb)
	s.holdNetwork(c, lb)
	lb.holdCertificates(c)
	return &api.CreateLoadBalancerOutput{DNSName: &lb.DNSName}, nil
}

func newLoadBalancer(c *call.Context, in *api.CreateLoadBalancerInput) *loadBalancer {
	lb := &loadBalancer{
		Name:        in.LoadBalancerName,
		Scheme:      cmp.Or(strings.ToLower(opt.Value(in.Scheme)), internetFacing),
		CreatedAt:   resource.AssignedTime(c, "CreatedTime").Truncate(time.Millisecond),
VPCID: c.TakeAssigned("VPCId"), // which subnets that are taken on trust cannot tell
		HealthCheck: defaultHealthCheck(in.Listeners),
		Attributes:  defaultAttributes(),
	}
	lb.DNSName = lb.newDNSName(c.Region)

	if name := checkedName(c, lb.Name); strings.HasPrefix(name, "-") || strings.HasSuffix(name, "-") {
		c.Refuse(nameHyphen)
	}
	if lb.Scheme != internetFacing && lb.Scheme != internal {
		c.Refuse(unknownScheme, *in.Scheme)
	}
	return lb
}

func (lb *loadBalancer) newDNSName(region string) string {
	const lowest, span = 100_000_000, 2_000_000_000 // nine or ten digits
	name := lb.Name + "-" + strconv.Itoa(lowest+rand.N(span)) + "." + region + ".elb." + regions.DNSSuffix(region)
	if lb.Scheme == internal {
		return "internal-" + name
	}
	return name
}

// repeat refuses a second create of lb unless it asks for what lb now is.
func (lb *loadBalancer) repeat(c *call.Context, again *loadBalancer) {
	switch {
	case lb.Scheme != again.Scheme,
		!maps.Equal(list.Set(lb.subnetIDs()), list.Set(again.subnetIDs())),
		!maps.Equal(list.Set(lb.SecurityGroups), list.Set(again.SecurityGroups)),
		!maps.Equal(list.Set(lb.routes()), list.Set(again.routes())):
		c.Refuse(duplicateName, lb.Name)
	case !maps.Equal(lb.Tags, again.Tags):
		c.Refuse(duplicateNameOtherTags, lb.Name)
		loadBalancers.Change(c, lb, func(lb *loadBalancer) { lb.Tags = tagging.Merge(c, lb.Tags, again.Tags) })
	}
}

func (s *Service) DeleteLoadBalancer(c *call.Context, in *api.DeleteLoadBalancerInput) (*api.DeleteLoadBalancerOutput, error) {
	if lb, ok := loadBalancers.Lookup(c, in.LoadBalancerName); ok {
		loadBalancers.Remove(c, lb)
		s.Network.Release(c, lb.arn(c))
		certificate.Use(c, lb.arn(c), lb.arn(c), nil)
	}
	return &api.DeleteLoadBalancerOutput{}, nil
}

func (s *Service) DescribeLoadBalancers(c *call.Context, in *api.DescribeLoadBalancersInput) (*api.DescribeLoadBalancersOutput, error) {
	found, err := findAll(c, in.LoadBalancerNames)
	if err != nil {
		return nil, err
	}
	var out api.DescribeLoadBalancersOutput
	if page := resource.PageAt(c, in.Marker, in.PageSize); len(found) == 0 {
		found, out.NextMarker = loadBalancers.List(c, page, nil)
	} else {
		found, out.NextMarker = resource.Cut(page, found, loadBalancers.ID)
	}
	out.LoadBalancerDescriptions = list.Map(found, func(lb *loadBalancer) api.LoadBalancerDescription { return s.describe(c, lb) })
	return &out, nil
}

func (s *Service) describe(c *call.Context, lb *loadBalancer) api.LoadBalancerDescription {
	d := api.LoadBalancerDescription{
		LoadBalancerName:          &lb.Name,
		DNSName:                   &lb.DNSName,
		CanonicalHostedZoneNameID: new(cmp.Or(lb.HostedZone, regions.HostedZonesOf(c.Region).Application)),
		Scheme:                    &lb.Scheme,
		CreatedTime:               &lb.CreatedAt,
		VPCId:                     &lb.VPCID,
		Subnets:                   lb.subnetIDs(),
		AvailabilityZones:         lb.zones(),
		SecurityGroups:            opt.List(lb.SecurityGroups),
		ListenerDescriptions:      list.Map(lb.Listeners, listener.describe),
		BackendServerDescriptions: list.Map(lb.Backends, backend.describe),
		Policies:                  lb.summarizePolicies(),
		HealthCheck:               lb.HealthCheck.describe(),
		Instances:                 s.describeInstances(c, lb),
	}
	if lb.Scheme != internal {
		d.CanonicalHostedZoneName = &lb.DNSName
	}
	// Terraform looks this group up by name, and fails if it finds none.
	if lb.SourceGroupName != "" {
		d.SourceSecurityGroup = &api.SourceSecurityGroup{GroupName: &lb.SourceGroupName, OwnerAlias: new(cmp.Or(lb.SourceGroupOwner, c.Account))}
	}
	return d
}
