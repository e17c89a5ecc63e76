package ec2

import (
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
)

// ruleRequest is what the calls that authorize, revoke and redescribe rules have in common.
type ruleRequest struct {
	direction          direction
	groupID, groupName *string
	permissions        []api.IpPermission
}

// orFlat returns the permissions of a request, or else the one that its older, flat parameters give.
func orFlat(permissions []api.IpPermission, protocol *string, from, to *int32, cidr, sourceGroupName *string) []api.IpPermission {
	if len(permissions) > 0 || cidr == nil && sourceGroupName == nil {
		return permissions
	}
	p := api.IpPermission{IpProtocol: new(opt.Or(protocol, anyProtocol)), FromPort: from, ToPort: to}
	if cidr != nil {
		p.IpRanges = []api.IpRange{{CidrIp: cidr}}
	} else {
		p.UserIdGroupPairs = []api.UserIdGroupPair{{GroupName: sourceGroupName}}
	}
	return []api.IpPermission{p}
}

// parse returns the group, and a rule without an ID for each peer of each permission.
func (q ruleRequest) parse(c *call.Context) (*securityGroup, []*groupRule, error) {
	g, err := findGroup(c, q.groupID, q.groupName)
	if err != nil {
		return nil, nil, err
	}
	var rules []*groupRule
	for _, p := range call.UntilRefused(c, q.permissions) {
		shared := groupRule{GroupID: g.ID, Direction: q.direction}
		shared.setTraffic(c, p.IpProtocol, p.FromPort, p.ToPort)
		add := func(peer string, account, description *string) {
			r := shared
			r.Peer, r.PeerAccount, r.Description = peer, opt.Value(account), opt.Value(description)
			rules = append(rules, &r)
		}
		for _, peer := range p.IpRanges {
			add(parseRange(c, peer.CidrIp, nil, nil), nil, peer.Description)
		}
		for _, peer := range p.Ipv6Ranges {
			add(parseRange(c, nil, peer.CidrIpv6, nil), nil, peer.Description)
		}
		for _, peer := range p.PrefixListIds {
			add(parseRange(c, nil, nil, peer.PrefixListId), nil, peer.Description)
		}
		for _, peer := range p.UserIdGroupPairs {
			add(g.peerGroupID(c, peer), peer.UserId, peer.Description)
		}
	}
	return g, rules, c.Err()
}

func (g *securityGroup) peerGroupID(c *call.Context, peer api.UserIdGroupPair) string {
	if peer.GroupId != nil {
		return parseID(c, "groupId", groups.prefix, *peer.GroupId)
	}
	return namedGroupID(c, g.VPCID, opt.Value(peer.GroupName))
}

func (q ruleRequest) authorize(c *call.Context, tags []api.TagSpecification) ([]api.SecurityGroupRule, error) {
	_, rules, err := q.parse(c)
	if err != nil {
		return nil, err
	}
	if len(rules) == 0 {
		return nil, c.Refuse(missingParameter, "ipPermissions")
	}
	described := make([]api.SecurityGroupRule, len(rules))
	for i, r := range call.UntilRefused(c, rules) {
		r.ID = newID(groupRules.prefix)
		r.check(c)
		groupRules.create(c, r, tags)
		described[i] = r.describe(c)
	}
	return described, nil
}

// visit calls act with each stored rule that the request names, by permission or by ID, and the description given for it.
func (q ruleRequest) visit(c *call.Context, byID []api.SecurityGroupRuleDescription, act func(r *groupRule, description string)) error {
	g, rules, err := q.parse(c)
	if err != nil {
		return err
	}
	for _, asked := range rules {
		r, ok := asked.stored(c)
		if !ok {
			return c.Refuse(noSuchRule)
		}
		act(r, asked.Description)
	}
	for _, asked := range byID {
		r, err := g.rule(c, opt.Value(asked.SecurityGroupRuleId))
		if err != nil {
			return err
		}
		act(r, opt.Value(asked.Description))
	}
	return nil
}

func (q ruleRequest) revoke(c *call.Context, ruleIDs []string) error {
	byID := list.Map(ruleIDs, func(id string) api.SecurityGroupRuleDescription {
		return api.SecurityGroupRuleDescription{SecurityGroupRuleId: &id}
	})
	return q.visit(c, byID, func(r *groupRule, _ string) { groupRules.Remove(c, r) })
}

func (q ruleRequest) redescribe(c *call.Context, byID []api.SecurityGroupRuleDescription) error {
	return q.visit(c, byID, func(r *groupRule, description string) {
		groupRules.Change(c, r, func(r *groupRule) { r.Description = description })
	})
}

func (*Service) AuthorizeSecurityGroupIngress(
	c *call.Context, in *api.AuthorizeSecurityGroupIngressInput,
) (*api.AuthorizeSecurityGroupIngressOutput, error) {
	permissions := orFlat(in.IpPermissions, in.IpProtocol, in.FromPort, in.ToPort, in.CidrIp, in.SourceSecurityGroupName)
	rules, err := ruleRequest{ingress, in.GroupId, in.GroupName, permissions}.authorize(c, in.TagSpecifications)
	return &api.AuthorizeSecurityGroupIngressOutput{Return: new(true), SecurityGroupRules: rules}, err
}

func (*Service) AuthorizeSecurityGroupEgress(
	c *call.Context, in *api.AuthorizeSecurityGroupEgressInput,
) (*api.AuthorizeSecurityGroupEgressOutput, error) {
	permissions := orFlat(in.IpPermissions, in.IpProtocol, in.FromPort, in.ToPort, in.CidrIp, in.SourceSecurityGroupName)
	rules, err := ruleRequest{egress, &in.GroupId, nil, permissions}.authorize(c, in.TagSpecifications)
	return &api.AuthorizeSecurityGroupEgressOutput{Return: new(true), SecurityGroupRules: rules}, err
}

func (*Service) RevokeSecurityGroupIngress(
	c *call.Context, in *api.RevokeSecurityGroupIngressInput,
) (*api.RevokeSecurityGroupIngressOutput, error) {
	permissions := orFlat(in.IpPermissions, in.IpProtocol, in.FromPort, in.ToPort, in.CidrIp, in.SourceSecurityGroupName)
	err := ruleRequest{ingress, in.GroupId, in.GroupName, permissions}.revoke(c, in.SecurityGroupRuleIds)
	return &api.RevokeSecurityGroupIngressOutput{Return: new(true)}, err
}

func (*Service) RevokeSecurityGroupEgress(
	c *call.Context, in *api.RevokeSecurityGroupEgressInput,
) (*api.RevokeSecurityGroupEgressOutput, error) {
	permissions := orFlat(in.IpPermissions, in.IpProtocol, in.FromPort, in.ToPort, in.CidrIp, in.SourceSecurityGroupName)
	err := ruleRequest{egress, &in.GroupId, nil, permissions}.revoke(c, in.SecurityGroupRuleIds)
	return &api.RevokeSecurityGroupEgressOutput{Return: new(true)}, err
}

func (*Service) UpdateSecurityGroupRuleDescriptionsIngress(
	c *call.Context, in *api.UpdateSecurityGroupRuleDescriptionsIngressInput,
) (*api.UpdateSecurityGroupRuleDescriptionsIngressOutput, error) {
	err := ruleRequest{ingress, in.GroupId, in.GroupName, in.IpPermissions}.redescribe(c, in.SecurityGroupRuleDescriptions)
	return &api.UpdateSecurityGroupRuleDescriptionsIngressOutput{Return: new(true)}, err
}

func (*Service) UpdateSecurityGroupRuleDescriptionsEgress(
	c *call.Context, in *api.UpdateSecurityGroupRuleDescriptionsEgressInput,
) (*api.UpdateSecurityGroupRuleDescriptionsEgressOutput, error) {
	err := ruleRequest{egress, in.GroupId, in.GroupName, in.IpPermissions}.redescribe(c, in.SecurityGroupRuleDescriptions)
	return &api.UpdateSecurityGroupRuleDescriptionsEgressOutput{Return: new(true)}, err
}

// permissions gathers g's rules in one direction by protocol and ports.
func (g *securityGroup) permissions(c *call.Context, d direction) []api.IpPermission {
	permissions, position := []api.IpPermission{}, map[string]int{}
	for _, r := range g.rules(c) {
		if r.Direction != d {
			continue
		}
		i, seen := position[r.traffic()]
		if !seen {
			i, position[r.traffic()] = len(permissions), len(permissions)
			permissions = append(permissions, r.emptyPermission())
		}
		addPeer(&permissions[i], r.describe(c))
	}
	return permissions
}

func (r *groupRule) emptyPermission() api.IpPermission {
	p := api.IpPermission{
		IpProtocol: &r.Protocol, IpRanges: []api.IpRange{}, Ipv6Ranges: []api.Ipv6Range{},
		PrefixListIds: []api.PrefixListId{}, UserIdGroupPairs: []api.UserIdGroupPair{},
	}
	if _, err := strconv.Atoi(r.Protocol); err != nil { // only the protocols that have names have ports
		p.FromPort, p.ToPort = &r.FromPort, &r.ToPort
	}
	return p
}

func addPeer(p *api.IpPermission, r api.SecurityGroupRule) {
	switch group := r.ReferencedGroupInfo; {
	case group != nil:
		pair := api.UserIdGroupPair{GroupId: group.GroupId, UserId: group.UserId, Description: r.Description}
		p.UserIdGroupPairs = append(p.UserIdGroupPairs, pair)
	case r.PrefixListId != nil:
		p.PrefixListIds = append(p.PrefixListIds, api.PrefixListId{PrefixListId: r.PrefixListId, Description: r.Description})
	case r.CidrIpv6 != nil:
		p.Ipv6Ranges = append(p.Ipv6Ranges, api.Ipv6Range{CidrIpv6: r.CidrIpv6, Description: r.Description})
	default:
		p.IpRanges = append(p.IpRanges, api.IpRange{CidrIp: r.CidrIpv4, Description: r.Description})
	}
}
