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
	if effects := list.Map(rules, (*groupRule).effect); len(list.Set(effects)) < len(effects) {
		c.Refuse(repeatedRule)
	}
	for _, r := range call.UntilRefused(c, rules) {
		r.check(c)
	}
	described := make([]api.SecurityGroupRule, len(rules))
	for i, r := range call.UntilRefused(c, rules) {
		r.ID = groupRules.claimID(c)
		groupRules.create(c, r, tags)
		described[i] = r.describe(c)
	}
	return described, nil
}

// revoke removes the rules that the request names, by permission or by ID. In a default VPC it returns the permissions that
// match no rule, in place of refusing them.
func (q ruleRequest) revoke(c *call.Context, ruleIDs []string) (unknown []api.IpPermission, err error) {
	g, rules, err := q.parse(c)
	if err != nil {
		return nil, err
	}
	for _, asked := range rules {
		switch r, ok := asked.stored(c); {
		case ok:
			groupRules.Remove(c, r)
		case isDefaultVPC(c, g.VPCID):
			p := asked.emptyPermission()
			addPeer(&p, asked.describe(c))
			unknown = append(unknown, p)
		default:
			return nil, c.Refuse(noSuchRule)
		}
	}
	for _, id := range ruleIDs {
		r, err := g.rule(c, id)
		if err != nil {
			return nil, err
		}
		groupRules.Remove(c, r)
	}
	return unknown, nil
}

// redescribe changes the descriptions of the rules that the request names, by permission or by ID.
func (q ruleRequest) redescribe(c *call.Context, byID []api.SecurityGroupRuleDescription) error {
	g, rules, err := q.parse(c)
	if err != nil {
		return err
	}
	for _, asked := range rules {
		r, ok := asked.stored(c)
		if !ok {
			return c.Refuse(noSuchRule)
		}
		groupRules.Change(c, r, func(r *groupRule) { r.Description = asked.Description })
	}
	for _, asked := range byID {
		r, err := g.rule(c, opt.Value(asked.SecurityGroupRuleId))
		if err != nil {
			return err
		}
		groupRules.Change(c, r, func(r *groupRule) { r.Description = opt.Value(asked.Description) })
	}
	return nil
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
	unknown, err := ruleRequest{ingress, in.GroupId, in.GroupName, permissions}.revoke(c, in.SecurityGroupRuleIds)
	return &api.RevokeSecurityGroupIngressOutput{Return: new(true), UnknownIpPermissions: unknown}, err
}

func (*Service) RevokeSecurityGroupEgress(
	c *call.Context, in *api.RevokeSecurityGroupEgressInput,
) (*api.RevokeSecurityGroupEgressOutput, error) {
	permissions := orFlat(in.IpPermissions, in.IpProtocol, in.FromPort, in.ToPort, in.CidrIp, in.SourceSecurityGroupName)
	unknown, err := ruleRequest{egress, &in.GroupId, nil, permissions}.revoke(c, in.SecurityGroupRuleIds)
	return &api.RevokeSecurityGroupEgressOutput{Return: new(true), UnknownIpPermissions: unknown}, err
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
