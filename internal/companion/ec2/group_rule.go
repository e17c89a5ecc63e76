package ec2

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const (
	anyProtocol = "-1"
	anyPort     = -1
	maxPort     = 65535
)

var groupRules = newTable[groupRule]("security group rule",
	naming{
		resourceType: "security-group-rule", noun: "security group rule", prefix: "sgr-",
		notFoundCode: "InvalidSecurityGroupRuleId.NotFound",
		quotedIn:     verifiedTests + "test_security_groups.py",
	},
	filters{"security-group-rule-id": "SecurityGroupRuleId", "group-id": "GroupId"})

var (
	duplicateRule = Rules.Add(rule.Rule{
		ID: "ec2.security-group-rule.duplicate", Code: "InvalidPermission.Duplicate", Evidence: rule.Observed,
		Message: `the specified rule "peer: %s, %s, ALLOW" already exists`,
		Source:  recordings + "test_security_group_set_permissions",
	})
	noSuchRule = Rules.AddFixed(rule.Rule{
		ID: "ec2.security-group-rule.no-match", Code: "InvalidPermission.NotFound", Evidence: rule.Quoted,
		Message: "The specified rule does not exist in this security group.",
		Source:  "https://github.com/cloud-custodian/cloud-custodian/issues/6099",
	})
	repeatedRule = Rules.Add(rule.Rule{
		ID: "ec2.security-group-rule.repeated", Code: awserr.InvalidParameterValue, Evidence: rule.Observed,
		Message: "The same permission must not appear multiple times",
		Source:  "https://github.com/input-output-hk/bitte/pull/24",
	})
	noProtocol = Rules.Add(rule.Rule{
		ID: "ec2.security-group-rule.no-protocol", Code: awserr.InvalidParameterValue, Evidence: rule.Observed,
		Message: "Invalid value 'null' for protocol. VPC security group rules must specify protocols explicitly.",
		Source:  verifiedTests + "test_security_groups.py",
	})
	noPorts = Rules.Add(rule.Rule{
		ID: "ec2.security-group-rule.no-ports", Code: awserr.InvalidParameterValue, Evidence: rule.Observed,
		Message: "Invalid value 'Must specify both from and to ports with TCP/UDP.' for portRange.",
		Source:  "https://github.com/chef-boneyard/chef-provisioning-aws/issues/183",
	})
	portOutOfRange = Rules.Add(rule.Rule{
		ID: "ec2.security-group-rule.port", Code: "InvalidPermission.Malformed", Evidence: rule.Observed,
		Message: "TCP/UDP port (%d) out of range",
		Source:  "https://github.com/boto/boto3/issues/336",
	})
	noPeer = Rules.AddFixed(rule.Rule{
		ID: "ec2.security-group-rule.no-peer", Code: awserr.MissingParameter, Evidence: rule.Observed,
		Message: "The request must contain exactly one of: cidrIp, cidrIpv6, prefixListId, or referencedGroupId",
		Source:  verifiedTests + "test_security_groups.py",
	})
	severalPeers = Rules.AddFixed(rule.Rule{
		ID: "ec2.security-group-rule.several-peers", Code: "InvalidParameterCombination", Evidence: rule.Observed,
		Message: "Only one of cidrIp, cidrIpv6, prefixListId, or referencedGroupId can be specified",
		Source:  verifiedTests + "test_security_groups.py",
	})
)

type direction string

const (
	ingress direction = "ingress"
	egress  direction = "egress"
)

// groupRule allows traffic with one peer. Both of the API's views, rules and permissions, are derived from these.
type groupRule struct {
	ID        string    `json:"id"`
	GroupID   string    `json:"group_id"`
	Direction direction `json:"direction"`
	Protocol  string    `json:"protocol"`
	FromPort  int32     `json:"from_port"`
	ToPort    int32     `json:"to_port"`
	// Peer is an IPv4 or IPv6 range, or the ID of a prefix list or a group.
	Peer string `json:"peer"`
	// PeerAccount is the owner of a peer group, if the request named one.
	PeerAccount string `json:"peer_account,omitzero"`
	Description string `json:"description,omitzero"`
}

func (r *groupRule) id() string { return r.ID }

func (r *groupRule) keys() keys {
	return keys{"security-group-rule-id": {r.ID}, "group-id": {r.GroupID}, "peer": {r.Peer}, "effect": {r.effect()}}
}

// effect is what no two rules may share.
func (r *groupRule) effect() string {
	return fmt.Sprintln(r.GroupID, r.Direction, r.traffic(), r.Peer)
}

// traffic is what the rules of one permission share.
func (r *groupRule) traffic() string {
	return fmt.Sprintln(r.Protocol, r.FromPort, r.ToPort)
}

func (r *groupRule) trafficInWords() string {
	if r.Protocol == anyProtocol {
		return "ALL"
	}
	return fmt.Sprintf("%s, from port: %d, to port: %d", strings.ToUpper(r.Protocol), r.FromPort, r.ToPort)
}

func (g *securityGroup) rules(c *call.Context) []*groupRule {
	return groupRules.where(c, "group-id", g.ID)
}

// rule returns one of g's rules.
func (g *securityGroup) rule(c *call.Context, id string) (*groupRule, error) {
	if r, ok := groupRules.Get(c.Tx, id); ok && r.GroupID == g.ID {
		return r, nil
	}
	return nil, c.Refuse(groupRules.NotFound, id)
}

// stored returns the rule that has r's effect.
func (r *groupRule) stored(c *call.Context) (*groupRule, bool) {
	return groupRules.first(c, "effect", r.effect())
}

// check refuses the call if the group has r already, or its peer does not exist.
func (r *groupRule) check(c *call.Context) {
	if other, ok := r.stored(c); ok && other.ID != r.ID {
		c.Refuse(duplicateRule, r.Peer, r.trafficInWords())
	}
	if strings.HasPrefix(r.Peer, groups.prefix) && cmp.Or(r.PeerAccount, c.Account) == c.Account {
		groups.checkReference(c, r.Peer)
	}
	checkPrefixList(c, r.Peer)
}

// setTraffic reads a protocol, by name or number, and the ports if it has any.
func (r *groupRule) setTraffic(c *call.Context, protocol *string, from, to *int32) {
	names := map[string]string{"all": anyProtocol, "1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}
	given := strings.ToLower(opt.Value(protocol))
	if given == "" {
		c.Refuse(noProtocol)
	}
	r.Protocol, r.FromPort, r.ToPort = cmp.Or(names[given], given, anyProtocol), opt.Or(from, anyPort), opt.Or(to, anyPort)
	switch _, err := strconv.ParseUint(r.Protocol, 10, 8); {
	case r.Protocol == anyProtocol || err == nil:
		r.FromPort, r.ToPort = anyPort, anyPort
	case r.Protocol == "icmp" || r.Protocol == "icmpv6":
	case r.Protocol != "tcp" && r.Protocol != "udp":
		c.Refuse(notAllowed, r.Protocol, "ipProtocol", "Unknown protocol.")
	case from == nil && to == nil:
		c.Refuse(noPorts)
	default:
		r.checkPorts(c)
	}
}

func (r *groupRule) checkPorts(c *call.Context) {
	for _, port := range []int32{r.FromPort, r.ToPort} {
		if port < 0 || port > maxPort {
			c.Refuse(portOutOfRange, port)
		}
	}
	if r.FromPort > r.ToPort {
		c.Refuse(notAllowed, fmt.Sprint(r.FromPort, "-", r.ToPort), "portRange", "The range starts above its end.")
	}
}

func (*Service) ModifySecurityGroupRules(
	c *call.Context, in *api.ModifySecurityGroupRulesInput,
) (*api.ModifySecurityGroupRulesOutput, error) {
	g, err := groups.Find(c, in.GroupId)
	if err != nil {
		return nil, err
	}
	for _, update := range call.UntilRefused(c, in.SecurityGroupRules) {
		r, err := g.rule(c, update.SecurityGroupRuleId)
		if err != nil {
			return nil, err
		}
		groupRules.Change(c, r, func(r *groupRule) { r.modify(c, opt.Value(update.SecurityGroupRule)) })
	}
	return &api.ModifySecurityGroupRulesOutput{Return: new(true)}, nil
}

func (r *groupRule) modify(c *call.Context, to api.SecurityGroupRuleRequest) {
	r.setTraffic(c, to.IpProtocol, to.FromPort, to.ToPort)
	r.Description = opt.Value(to.Description)
	isGiven := func(peer *string) bool { return peer != nil }
	switch peers := list.Count([]*string{to.CidrIpv4, to.CidrIpv6, to.PrefixListId, to.ReferencedGroupId}, isGiven); {
	case peers == 0:
		c.Refuse(noPeer)
	case peers > 1:
		c.Refuse(severalPeers)
	case to.ReferencedGroupId != nil:
		r.Peer = parseID(c, "referencedGroupId", groups.prefix, *to.ReferencedGroupId)
	default:
		r.Peer = parseRange(c, to.CidrIpv4, to.CidrIpv6, to.PrefixListId)
	}
	r.check(c)
}

func (*Service) DescribeSecurityGroupRules(
	c *call.Context, in *api.DescribeSecurityGroupRulesInput,
) (*api.DescribeSecurityGroupRulesOutput, error) {
	page, next := describe(c, groupRules, query{in.SecurityGroupRuleIds, in.Filters, in.MaxResults, in.NextToken}, (*groupRule).describe)
	return &api.DescribeSecurityGroupRulesOutput{SecurityGroupRules: page, NextToken: next}, nil
}

func (r *groupRule) describe(c *call.Context) api.SecurityGroupRule {
	g, _ := groups.Lookup(c, r.GroupID)
	owner := cmp.Or(opt.Value(g).Owner, c.Account)
	d := api.SecurityGroupRule{
		SecurityGroupRuleId: &r.ID, SecurityGroupRuleArn: new(arnOf(c, owner, groupRules.resourceType, r.ID)),
		GroupId: &r.GroupID, GroupOwnerId: &owner, IsEgress: new(r.Direction == egress),
		IpProtocol: &r.Protocol, FromPort: &r.FromPort, ToPort: &r.ToPort, Description: opt.NonZero(r.Description), Tags: describeTags(c, r.ID),
	}
	if strings.HasPrefix(r.Peer, groups.prefix) {
		d.ReferencedGroupInfo = &api.ReferencedSecurityGroup{GroupId: &r.Peer, UserId: new(cmp.Or(r.PeerAccount, c.Account))}
	} else {
		d.CidrIpv4, d.CidrIpv6, d.PrefixListId = describeRange(r.Peer)
	}
	return d
}
