package elbv2

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// provisioning is about how long AWS takes to bring a load balancer up.
const provisioning = 150 * time.Second

var (
	loadBalancersNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.load-balancer.not-found", Code: api.ErrLoadBalancerNotFound, Evidence: rule.Observed,
		Message: "One or more load balancers not found",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/15214",
	})
	namesNotFound = Rules.AddFixed(rule.Rule{
		ID: "elbv2.load-balancer.name-not-found", Code: api.ErrLoadBalancerNotFound, Evidence: rule.Observed,
		Message: "Load balancers '[%s]' not found",
		Source:  "https://github.com/kubernetes-sigs/cluster-api-provider-aws/issues/5139",
	})
	duplicateLoadBalancer = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.duplicate", Code: api.ErrDuplicateLoadBalancerName, Evidence: rule.Observed,
		Message: "A load balancer with the same name '%s' exists, but with different settings",
		Inputs:  []string{"Name"},
		Source:  "https://github.com/cn-terraform/terraform-aws-ecs-fargate/issues/13",
	})
	gatewayScheme = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.gateway-scheme", Code: awserr.ValidationError, Evidence: rule.Quoted,
		Message: "Scheme is not supported for Gateway Load Balancers.",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-lb-gwlb-no-scheme/meta.yaml",
	})
	tooManyLoadBalancers = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.quota", Code: api.ErrTooManyLoadBalancers, Evidence: rule.Observed,
		Message: "The maximum number of load balancers has been reached",
		Source:  "https://github.com/eficode-academy/kubernetes-katas/issues/115",
	})
	offeredByEndpointService = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.endpoint-service", Code: api.ErrResourceInUse, Evidence: rule.Observed,
		Message: "Load balancer '%s' cannot be deleted because it is currently associated with another service",
		Source:  "https://github.com/cloud-custodian/cloud-custodian/issues/9921",
	})
	deletionProtected = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.deletion-protection", Code: api.ErrOperationNotPermitted, Evidence: rule.Observed,
		Message: "Load balancer '%s' cannot be deleted because deletion protection is enabled",
		Source:  "https://github.com/aws-cloudformation/rain/issues/187",
	})
)

var (
	loadBalancerForm = arnForm{noun: "load balancer", prefix: "loadbalancer", typed: true, ids: 1}
	loadBalancers    = &resource.Kind[loadBalancer]{
		Table: store.Regional[loadBalancer](&Tables, "elbv2/load-balancers").Called("load balancer"), ID: (*loadBalancer).arn,
		NotFound: loadBalancersNotFound, Malformed: loadBalancerForm.check,
	}

	loadBalancersByName = store.NewIndex(loadBalancers.Table, func(lb *loadBalancer) []string { return []string{lb.Name} })
	loadBalancersByType = store.NewIndex(loadBalancers.Table, func(lb *loadBalancer) []string {
		return []string{string(lb.Type), lb.typeInVPC()}
	})
)

type loadBalancer struct {
	identity
	Name    string                     `json:"name"`
	Type    api.LoadBalancerTypeEnum   `json:"type"`
	Scheme  api.LoadBalancerSchemeEnum `json:"scheme,omitzero"`
	DNSName string                     `json:"dns_name,omitzero"`
	// HostedZone is set only if a fixture gave it another than its region's.
	HostedZone string `json:"hosted_zone,omitzero"`

	VPCID         string            `json:"vpc_id"`
	Zones         []zone            `json:"zones"`
	IPAddressType api.IpAddressType `json:"ip_address_type"`
	SourceNAT     bool              `json:"ipv6_source_nat,omitzero"`
	IPAMPool      string            `json:"ipam_pool,omitzero"`
	OutpostPool   string            `json:"customer_owned_pool,omitzero"`

	SecurityGroups   []string           `json:"security_groups,omitzero"`
	PrivateLinkRules privateLinkSetting `json:"private_link_rules,omitzero"`

	Attributes  attributes  `json:"attributes"`
	Reservation reservation `json:"reservation,omitzero"`

	CreatedAt time.Time `json:"created_at"`
	// ProvisionedAt is when it becomes active or, if a fault says that it Fails, failed.
	ProvisionedAt time.Time `json:"provisioned_at,omitzero"`
	Fails         bool      `json:"fails,omitzero"`
}

func (lb *loadBalancer) isApplication() bool { return lb.Type == api.LoadBalancerTypeEnumApplication }
func (lb *loadBalancer) isNetwork() bool     { return lb.Type == api.LoadBalancerTypeEnumNetwork }
func (lb *loadBalancer) isGateway() bool     { return lb.Type == api.LoadBalancerTypeEnumGateway }
func (lb *loadBalancer) isInternal() bool    { return lb.Scheme == api.LoadBalancerSchemeEnumInternal }
func (lb *loadBalancer) typeInVPC() string   { return string(lb.Type) + " " + lb.VPCID }

// isPublic is false of a Gateway Load Balancer, even if a user disabled the rule against its having a scheme.
func (lb *loadBalancer) isPublic() bool {
	return lb.Scheme == api.LoadBalancerSchemeEnumInternetFacing && !lb.isGateway()
}

// HasLoadBalancer reports whether a load balancer exists.
func HasLoadBalancer(c *call.Context, loadBalancerARN string) bool {
	return loadBalancers.Has(c, loadBalancerARN)
}

// ShowsLoadBalancer is HasLoadBalancer as another service sees it, which may not yet see a new one.
func ShowsLoadBalancer(c *call.Context, loadBalancerARN string) bool {
	_, ok := loadBalancers.Resolve(c.Tx, loadBalancerARN)
	return ok
}

func (s *Service) CreateLoadBalancer(c *call.Context, in *api.CreateLoadBalancerInput) (*api.CreateLoadBalancerOutput, error) {
	mayRepeat := !resource.HasWishes(c)
	lb := newLoadBalancer(c, in)
	for _, existing := range call.UntilRefused(c, lb.sameNamed(c)) {
		again := *lb
		again.ARN, again.Zones = existing.ARN, existing.Zones // what it holds is free for a repeat of its create
		if s.setNetwork(c, &again, in); mayRepeat && existing.isRepeatedBy(&again, in) {
			return &api.CreateLoadBalancerOutput{LoadBalancers: []api.LoadBalancer{existing.describe(c)}}, nil
		}
		c.Refuse(duplicateLoadBalancer, lb.Name)
	}
	s.setNetwork(c, lb, in)
	s.saveWithNetwork(c, lb)
	lb.checkQuotas(c)
	d := lb.describe(c)
	d.State = &api.LoadBalancerState{Code: api.LoadBalancerStateEnumProvisioning} // however soon it is active
	return &api.CreateLoadBalancerOutput{LoadBalancers: []api.LoadBalancer{d}}, nil
}

func newLoadBalancer(c *call.Context, in *api.CreateLoadBalancerInput) *loadBalancer {
	lb := &loadBalancer{
		Name:          in.Name,
		Type:          cmp.Or(in.Type, api.LoadBalancerTypeEnumApplication),
		Scheme:        in.Scheme,
		IPAddressType: cmp.Or(in.IpAddressType, api.IpAddressTypeIpv4),
		SourceNAT:     in.EnablePrefixForIpv6SourceNat == api.EnablePrefixForIpv6SourceNatEnumOn,
		IPAMPool:      opt.Value(opt.Value(in.IpamPools).Ipv4IpamPoolId),
		OutpostPool:   opt.Value(in.CustomerOwnedIpv4Pool),
		CreatedAt:     resource.AssignedTime(c, "CreatedTime").Truncate(time.Millisecond),
		ProvisionedAt: c.Deadline(provisioning),
	}
	if p := c.Provisioning; p != nil {
		lb.ProvisionedAt, lb.Fails = c.Now.Add(p.Takes), p.Fails
	}
	checkLoadBalancerName(c, lb.Name)
	if !lb.isGateway() {
		lb.Scheme = cmp.Or(in.Scheme, api.LoadBalancerSchemeEnumInternetFacing)
	} else if in.Scheme != "" {
		c.Refuse(gatewayScheme)
	}
	lb.ARN = lb.chooseARN(c)
	lb.DNSName = lb.newDNSName(c.Region)
	lb.takeAssigned(c)
	lb.Tags = tagging.Add(c, nil, in.Tags)
	lb.Attributes = loadBalancerAttributes.complete(lb, nil)
	return lb
}

// setNetwork gives a new load balancer its subnets, addresses and security groups.
func (s *Service) setNetwork(c *call.Context, lb *loadBalancer, in *api.CreateLoadBalancerInput) {
	lb.checkAddressType(c)
	lb.checkPools(c)
	lb.checkSecurityGroupIDs(c, in.SecurityGroups)
	placement := s.place(c, lb, subnetMappings(c, in.Subnets, in.SubnetMappings), in.SecurityGroups)
	s.setFirstSecurityGroups(c, lb, &placement)
}

// sameNamed returns the load balancers that have lb's name and type. AWS is reported to let types share a name.
func (lb *loadBalancer) sameNamed(c *call.Context) []*loadBalancer {
	return slices.DeleteFunc(loadBalancersByName.Find(c.Tx, lb.Name), func(other *loadBalancer) bool { return other.Type != lb.Type })
}

// isRepeatedBy reports whether a second create, of again, asks for what lb now is.
func (lb *loadBalancer) isRepeatedBy(again *loadBalancer, in *api.CreateLoadBalancerInput) bool {
	return lb.Scheme == again.Scheme && lb.IPAddressType == again.IPAddressType && lb.SourceNAT == again.SourceNAT &&
		slices.Equal(lb.Zones, again.Zones) &&
		(len(in.SecurityGroups) == 0 || maps.Equal(list.Set(lb.SecurityGroups), list.Set(again.SecurityGroups)))
}

// checkQuotas counts the load balancers, lb among them.
func (lb *loadBalancer) checkQuotas(c *call.Context) {
	quota := applicationQuota
	switch {
	case lb.isNetwork():
		quota = networkQuota
		lb.checkInterfaceQuota(c)
	case lb.isGateway():
		quota = gatewayQuota
		if loadBalancersByType.Count(c.Tx, lb.typeInVPC()) > c.Limit(gatewaysPerVPC) {
			c.Refuse(tooManyLoadBalancers)
		}
	}
	if loadBalancersByType.Count(c.Tx, string(lb.Type)) > c.Limit(quota) {
		c.Refuse(tooManyLoadBalancers)
	}
}

func (s *Service) DeleteLoadBalancer(c *call.Context, in *api.DeleteLoadBalancerInput) (*api.DeleteLoadBalancerOutput, error) {
	lb, ok := loadBalancers.Get(c.Tx, in.LoadBalancerArn)
	if !ok {
		loadBalancerForm.check(c, in.LoadBalancerArn)
		return &api.DeleteLoadBalancerOutput{}, nil
	}
	if lb.Attributes.enabled(deletionProtection) {
		c.Refuse(deletionProtected, lb.ARN)
	}
	if s.Network.HasEndpointService(c, lb.ARN) {
		c.Refuse(offeredByEndpointService, lb.ARN)
	}
	listeners.Remove(c, lb.listeners(c)...)
	targets.Remove(c, targetsByID.Find(c.Tx, lb.ARN)...)
	s.Network.Release(c, lb.ARN)
	loadBalancers.Remove(c, lb)
	return &api.DeleteLoadBalancerOutput{}, nil
}

func (s *Service) DescribeLoadBalancers(c *call.Context, in *api.DescribeLoadBalancersInput) (*api.DescribeLoadBalancersOutput, error) {
	var (
		out   api.DescribeLoadBalancersOutput
		found []*loadBalancer
	)
	if len(in.Names) == 0 && len(in.LoadBalancerArns) == 0 {
		found, out.NextMarker = loadBalancers.List(c, resource.PageAt(c, in.Marker, in.PageSize), nil)
	} else {
		selected, err := selectLoadBalancers(c, in)
		if err != nil {
			return nil, err
		}
		found, out.NextMarker = resource.Cut(resource.PageAt(c, in.Marker, in.PageSize), selected, loadBalancers.ID)
	}
	out.LoadBalancers = list.Map(found, func(lb *loadBalancer) api.LoadBalancer { return lb.describe(c) })
	return &out, nil
}

// selectLoadBalancers goes by the ARNs, if a request has both those and names.
func selectLoadBalancers(c *call.Context, in *api.DescribeLoadBalancersInput) ([]*loadBalancer, error) {
	if len(in.LoadBalancerArns) > 0 {
		if len(in.Names) > 0 {
			c.Refuse(mixedSelectors, "Load balancer names and load balancer ARNs")
		}
		if n := len(in.LoadBalancerArns); n > maxNamed {
			c.Refuse(tooManyNamed.Worded("Up to %d load balancers can be described at a time, but %d were specified"), maxNamed, n)
		}
		return loadBalancers.FindAll(c, in.LoadBalancerArns)
	}
	var (
		found   []*loadBalancer
		missing []string
	)
	for _, name := range call.UntilRefused(c, list.Distinct(in.Names)) {
		named := loadBalancersByName.Find(c.Tx, name)
		if found = append(found, named...); len(named) == 0 {
			checkLoadBalancerName(c, name)
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return nil, c.Refuse(namesNotFound, strings.Join(missing, ", "))
	}
	return found, nil
}

func (lb *loadBalancer) describe(c *call.Context) api.LoadBalancer {
	d := api.LoadBalancer{
		LoadBalancerArn:              &lb.ARN,
		LoadBalancerName:             &lb.Name,
		Type:                         lb.Type,
		Scheme:                       lb.Scheme,
		DNSName:                      opt.NonZero(lb.DNSName),
		CanonicalHostedZoneId:        opt.NonZero(lb.hostedZone(c.Region)),
		CreatedTime:                  &lb.CreatedAt,
		State:                        lb.state(c),
		VpcId:                        &lb.VPCID,
		AvailabilityZones:            lb.describeZones(),
		IpAddressType:                lb.IPAddressType,
		EnablePrefixForIpv6SourceNat: lb.describeSourceNAT(),
		IpamPools:                    lb.describePools(),
		CustomerOwnedIpv4Pool:        opt.NonZero(lb.OutpostPool),
		SecurityGroups:               lb.SecurityGroups,
	}
	d.EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic = opt.NonZero(string(lb.PrivateLinkRules))
	return d
}

func (lb *loadBalancer) state(c *call.Context) *api.LoadBalancerState {
	switch {
	case c.Now.Before(lb.ProvisionedAt):
		return &api.LoadBalancerState{Code: api.LoadBalancerStateEnumProvisioning}
	case lb.Fails:
		return &api.LoadBalancerState{Code: api.LoadBalancerStateEnumFailed, Reason: new("The load balancer could not be set up")}
	default:
		return &api.LoadBalancerState{Code: api.LoadBalancerStateEnumActive}
	}
}
