package pull

import (
	"cmp"
	"fmt"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

// readGroups also names the VPC of each security group that is named.
func (n *networkCopier) readGroups() []ec2api.SecurityGroup {
	var out ec2api.DescribeSecurityGroupsOutput
	n.read(&ec2api.DescribeSecurityGroupsInput{MaxResults: new(ec2Page)}, &out)
	for _, g := range out.SecurityGroups {
		if n.named.securityGroups[opt.Value(g.GroupId)] {
			n.named.vpcs.add(opt.Value(g.VpcId))
		}
	}
	return out.SecurityGroups
}

// copyGroups makes all groups before any rule, since rules may name groups in a cycle.
func (n *networkCopier) copyGroups(groups []ec2api.SecurityGroup) {
	var out ec2api.DescribeSecurityGroupRulesOutput
	n.read(&ec2api.DescribeSecurityGroupRulesInput{MaxResults: new(ec2Page)}, &out)
	rules := map[string][]ec2api.SecurityGroupRule{}
	for _, r := range out.SecurityGroupRules {
		rules[opt.Value(r.GroupId)] = append(rules[opt.Value(r.GroupId)], r)
	}
	for _, g := range groups {
		id := opt.Value(g.GroupId)
		if opt.Value(g.VpcId) == "" || !n.covers(g.VpcId) {
			continue
		}
		n.create(groupsPart, id, &ec2api.CreateSecurityGroupInput{
			VpcId: g.VpcId, GroupName: opt.Value(g.GroupName), Description: opt.Value(g.Description),
			TagSpecifications: ec2Tags("security-group", g.Tags),
		}, map[string]string{"OwnerId": n.otherOwner(g.OwnerId), "SecurityGroupRules": "none"})
		if len(rules[id]) == 0 {
			if rules[id] = append(rulesIn(g.IpPermissions, false), rulesIn(g.IpPermissionsEgress, true)...); len(rules[id]) > 0 {
				n.leaveOut("The IDs and tags of the rules of %s, which could not be read.", id)
			}
		}
		for _, r := range rules[id] {
			n.copyGroupRule(id, r)
		}
	}
}

// rulesIn returns what a group's own description tells of its rules.
func rulesIn(permissions []ec2api.IpPermission, egress bool) (rules []ec2api.SecurityGroupRule) {
	for _, p := range permissions {
		add := func(r ec2api.SecurityGroupRule) {
			r.IsEgress, r.IpProtocol, r.FromPort, r.ToPort = &egress, p.IpProtocol, p.FromPort, p.ToPort
			rules = append(rules, r)
		}
		for _, peer := range p.IpRanges {
			add(ec2api.SecurityGroupRule{CidrIpv4: peer.CidrIp, Description: peer.Description})
		}
		for _, peer := range p.Ipv6Ranges {
			add(ec2api.SecurityGroupRule{CidrIpv6: peer.CidrIpv6, Description: peer.Description})
		}
		for _, peer := range p.PrefixListIds {
			add(ec2api.SecurityGroupRule{PrefixListId: peer.PrefixListId, Description: peer.Description})
		}
		for _, peer := range p.UserIdGroupPairs {
			group := &ec2api.ReferencedSecurityGroup{GroupId: peer.GroupId, UserId: peer.UserId}
			add(ec2api.SecurityGroupRule{ReferencedGroupInfo: group, Description: peer.Description})
		}
	}
	return rules
}

func (n *networkCopier) copyGroupRule(groupID string, r ec2api.SecurityGroupRule) {
	p, description := ec2api.IpPermission{IpProtocol: r.IpProtocol}, nonEmpty(r.Description)
	if opt.Value(r.IpProtocol) != "-1" {
		p.FromPort, p.ToPort = r.FromPort, r.ToPort
	}
	group := opt.Value(r.ReferencedGroupInfo)
	peer := cmp.Or(opt.Value(group.GroupId), opt.Value(r.PrefixListId), opt.Value(r.CidrIpv6), opt.Value(r.CidrIpv4))
	switch peer {
	case "":
		n.leaveOut("A rule of %s, whose kind of peer fakelb does not know.", groupID)
		return
	case opt.Value(group.GroupId):
		p.UserIdGroupPairs = []ec2api.UserIdGroupPair{{GroupId: &peer, UserId: textUnless(group.UserId, n.account), Description: description}}
	case opt.Value(r.PrefixListId):
		n.wanted.add(peer)
		p.PrefixListIds = []ec2api.PrefixListId{{PrefixListId: &peer, Description: description}}
	case opt.Value(r.CidrIpv6):
		p.Ipv6Ranges = []ec2api.Ipv6Range{{CidrIpv6: &peer, Description: description}}
	default:
		p.IpRanges = []ec2api.IpRange{{CidrIp: &peer, Description: description}}
	}
	permissions, tags := []ec2api.IpPermission{p}, ec2Tags("security-group-rule", r.Tags)
	call := fixture.Call{
		ID:    opt.Value(r.SecurityGroupRuleId),
		Input: &ec2api.AuthorizeSecurityGroupIngressInput{GroupId: &groupID, IpPermissions: permissions, TagSpecifications: tags},
	}
	if opt.Value(r.IsEgress) {
		call.Input = &ec2api.AuthorizeSecurityGroupEgressInput{GroupId: groupID, IpPermissions: permissions, TagSpecifications: tags}
	}
	key := fmt.Sprintf("%s %t %s %05d %05d %s %s",
		groupID, opt.Value(r.IsEgress), opt.Value(p.IpProtocol), opt.Value(p.FromPort), opt.Value(p.ToPort), peer, call.ID)
	n.put(groupRulesPart, key, call)
}
