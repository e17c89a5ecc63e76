package ec2

import (
	"cmp"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// The numbers of the entries that come with an ACL. Each is for IPv4, and the next for IPv6.
const allowAllEntry, denyAllEntry = 100, 32767

const aclAssociationPrefix = "aclassoc-"

var networkACLs = newTable[networkACL]("network ACL",
	naming{resourceType: "network-acl", noun: "network ACL", prefix: "acl-", notFoundCode: "InvalidNetworkAclID.NotFound"},
	filters{
		"network-acl-id": "NetworkAclId", "vpc-id": "VpcId", "owner-id": "OwnerId", "default": "IsDefault",
		"association.association-id": "Associations.NetworkAclAssociationId", "association.subnet-id": "Associations.SubnetId",
		"association.network-acl-id": "Associations.NetworkAclId",
	}.prefixed("entry.", "Entries", filters{
		"egress": "Egress", "rule-number": "RuleNumber", "rule-action": "RuleAction", "protocol": "Protocol", "cidr": "CidrBlock",
		"ipv6-cidr": "Ipv6CidrBlock", "port-range.from": "PortRange.From", "port-range.to": "PortRange.To",
		"icmp.type": "IcmpTypeCode.Type", "icmp.code": "IcmpTypeCode.Code",
	}))

var (
	duplicateEntry = Rules.Add(rule.Rule{
		ID: "ec2.network-acl.duplicate-entry", Code: "NetworkAclEntryAlreadyExists", Evidence: rule.Observed,
		Message: "The network acl entry identified by %d already exists.",
		Source:  "https://github.com/ansible-collections/amazon.aws/issues/2592",
	})
	noSuchEntry = Rules.AddFixed(rule.Rule{
		ID: "ec2.network-acl.entry-not-found", Code: "InvalidNetworkAclEntry.NotFound", Evidence: rule.Documented,
		Message: "The network acl entry identified by %d does not exist.",
		Source:  errorCodes,
	})
)

// networkACL is a network ACL. Its associations are recorded on the subnets.
type networkACL struct {
	ID          string     `json:"id"`
	VPCID       string     `json:"vpc_id"`
	Default     bool       `json:"default,omitzero"`
	Entries     []aclEntry `json:"entries"`
	ClientToken string     `json:"client_token,omitzero"`
}

type aclEntry struct {
	Egress   bool           `json:"egress,omitzero"`
	Number   int32          `json:"number"`
	Action   api.RuleAction `json:"action"`
	Protocol string         `json:"protocol"`
	CIDR     string         `json:"cidr"`
	// From and To are the ports of TCP and UDP, or the type and code of ICMP.
	From int32 `json:"from,omitzero"`
	To   int32 `json:"to,omitzero"`
}

func (a *networkACL) id() string { return a.ID }
func (a *networkACL) keys() keys {
	return keys{"network-acl-id": {a.ID}, "vpc-id": {a.VPCID}, "client-token": {a.ClientToken}}
}

func (a *networkACL) addCatchAll(c *call.Context, number int32, action api.RuleAction) {
	for i, cidr := range everywhere(c, a.VPCID) {
		for _, outbound := range []bool{true, false} {
			a.Entries = append(a.Entries, aclEntry{Egress: outbound, Number: number + int32(i), Action: action, Protocol: anyProtocol, CIDR: cidr})
		}
	}
}

func createDefaultACL(c *call.Context, vpcID string) {
	a := &networkACL{VPCID: vpcID, Default: true}
	a.ID = cmp.Or(networkACLs.assignedID(c, "DefaultNetworkAclId"), derivedID(networkACLs.prefix, vpcID))
	a.addCatchAll(c, allowAllEntry, api.RuleActionAllow)
	a.addCatchAll(c, denyAllEntry, api.RuleActionDeny)
	networkACLs.Save(c, a)
}

func (*Service) CreateNetworkAcl(c *call.Context, in *api.CreateNetworkAclInput) (*api.CreateNetworkAclOutput, error) {
	a, ok := networkACLs.repeated(c, in.ClientToken)
	if !ok {
		vpcs.checkReference(c, in.VpcId)
		a = &networkACL{ID: networkACLs.claimID(c), VPCID: in.VpcId, ClientToken: opt.Value(in.ClientToken)}
		a.addCatchAll(c, denyAllEntry, api.RuleActionDeny)
		networkACLs.create(c, a, in.TagSpecifications)
	}
	return &api.CreateNetworkAclOutput{NetworkAcl: new(a.describe(c)), ClientToken: in.ClientToken}, nil
}

func (*Service) DeleteNetworkAcl(c *call.Context, in *api.DeleteNetworkAclInput) (*api.DeleteNetworkAclOutput, error) {
	return &api.DeleteNetworkAclOutput{}, networkACLs.Delete(c, in.NetworkAclId, func(a *networkACL) {
		users := a.subnets(c)
		networkACLs.refuseIfUsed(c, a.ID, a.Default || len(users) > 0)
		for _, s := range users {
			subnets.Change(c, s, func(s *subnet) { s.NetworkACLID = "" })
		}
	})
}

// reference is how s refers to a.
func (a *networkACL) reference(s *subnet) string {
	if a.Default && a.VPCID == s.VPCID {
		return ""
	}
	return a.ID
}

func (a *networkACL) subnets(c *call.Context) []*subnet {
	named := subnets.where(c, "acl", a.ID)
	if !a.Default {
		return named
	}
	return append(named, slices.DeleteFunc(subnets.where(c, "vpc-id", a.VPCID), func(s *subnet) bool { return s.NetworkACLID != "" })...)
}

func (s *subnet) aclAssociationID() string {
	return cmp.Or(s.ACLAssociationID, derivedID(aclAssociationPrefix, s.ID, s.NetworkACLID))
}

func (s *subnet) assignACLAssociationID(c *call.Context, wanted string) {
	s.ACLAssociationID = subnets.freeKey(c, "acl-association", aclAssociationPrefix, wanted)
}

func (*Service) ReplaceNetworkAclAssociation(
	c *call.Context, in *api.ReplaceNetworkAclAssociationInput,
) (*api.ReplaceNetworkAclAssociationOutput, error) {
	s, ok := subnets.first(c, "acl-association", in.AssociationId)
	if !ok {
		return nil, c.Refuse(noAssociation, in.AssociationId)
	}
	a, err := networkACLs.Find(c, in.NetworkAclId)
	if err != nil {
		return nil, err
	}
	if a.VPCID != s.VPCID {
		c.Refuse(otherNetwork, a.ID, s.ID)
	}
	out := &api.ReplaceNetworkAclAssociationOutput{}
	subnets.Change(c, s, func(s *subnet) {
		s.NetworkACLID = a.reference(s)
		s.assignACLAssociationID(c, c.TakeID())
		out.NewAssociationId = new(s.aclAssociationID())
	})
	return out, nil
}

// indexOf returns the position of an entry, or -1. It refuses the call for a number that users may not touch.
func (a *networkACL) indexOf(c *call.Context, outbound bool, number int32) int {
	if number < 1 || number >= denyAllEntry && !c.Existing() {
		c.Refuse(notAllowed, number, "ruleNumber", "Must be between 1 and 32766.")
	}
	return slices.IndexFunc(a.Entries, func(e aclEntry) bool { return e.Egress == outbound && e.Number == number })
}

func parseEntry(c *call.Context, in *api.CreateNetworkAclEntryInput) aclEntry {
	e := aclEntry{
		Egress: in.Egress, Number: in.RuleNumber, Action: in.RuleAction, Protocol: in.Protocol,
		CIDR: parseRange(c, in.CidrBlock, in.Ipv6CidrBlock, nil),
	}
	if ports, icmp := in.PortRange, in.IcmpTypeCode; ports != nil && e.hasPorts() {
		e.From, e.To = opt.Value(ports.From), opt.Value(ports.To)
	} else if icmp != nil && e.isICMP() {
		e.From, e.To = opt.Value(icmp.Type), opt.Value(icmp.Code)
	}
	return e
}

// rank orders entries by number, with the outbound one first.
func (e aclEntry) rank() int {
	if e.Egress {
		return 2 * int(e.Number)
	}
	return 2*int(e.Number) + 1
}

func (e aclEntry) hasPorts() bool { return e.Protocol == "6" || e.Protocol == "17" }
func (e aclEntry) isICMP() bool   { return e.Protocol == "1" || e.Protocol == "58" }

func (*Service) CreateNetworkAclEntry(c *call.Context, in *api.CreateNetworkAclEntryInput) (*api.CreateNetworkAclEntryOutput, error) {
	return &api.CreateNetworkAclEntryOutput{}, networkACLs.Update(c, in.NetworkAclId, func(a *networkACL) {
		if a.indexOf(c, in.Egress, in.RuleNumber) >= 0 {
			c.Refuse(duplicateEntry, in.RuleNumber)
		}
		a.Entries = append(a.Entries, parseEntry(c, in))
		slices.SortStableFunc(a.Entries, func(x, y aclEntry) int { return cmp.Compare(x.rank(), y.rank()) })
	})
}

func (*Service) ReplaceNetworkAclEntry(c *call.Context, in *api.ReplaceNetworkAclEntryInput) (*api.ReplaceNetworkAclEntryOutput, error) {
	return &api.ReplaceNetworkAclEntryOutput{}, networkACLs.Update(c, in.NetworkAclId, func(a *networkACL) {
		i := a.indexOf(c, in.Egress, in.RuleNumber)
		if i < 0 {
			c.Refuse(noSuchEntry, in.RuleNumber)
			return
		}
		a.Entries[i] = parseEntry(c, (*api.CreateNetworkAclEntryInput)(in))
	})
}

func (*Service) DeleteNetworkAclEntry(c *call.Context, in *api.DeleteNetworkAclEntryInput) (*api.DeleteNetworkAclEntryOutput, error) {
	return &api.DeleteNetworkAclEntryOutput{}, networkACLs.Update(c, in.NetworkAclId, func(a *networkACL) {
		i := a.indexOf(c, in.Egress, in.RuleNumber)
		if i < 0 {
			c.Refuse(noSuchEntry, in.RuleNumber)
			return
		}
		a.Entries = slices.Delete(a.Entries, i, i+1)
	})
}

func (*Service) DescribeNetworkAcls(c *call.Context, in *api.DescribeNetworkAclsInput) (*api.DescribeNetworkAclsOutput, error) {
	page, next := describe(c, networkACLs, query{in.NetworkAclIds, in.Filters, in.MaxResults, in.NextToken}, (*networkACL).describe)
	return &api.DescribeNetworkAclsOutput{NetworkAcls: page, NextToken: next}, nil
}

func (a *networkACL) describe(c *call.Context) api.NetworkAcl {
	return api.NetworkAcl{
		NetworkAclId: &a.ID, VpcId: &a.VPCID, OwnerId: new(vpcOwner(c, a.VPCID)), IsDefault: &a.Default,
		Entries: list.Map(a.Entries, aclEntry.describe), Tags: describeTags(c, a.ID),
		Associations: list.Map(a.subnets(c), func(s *subnet) api.NetworkAclAssociation {
			return api.NetworkAclAssociation{NetworkAclAssociationId: new(s.aclAssociationID()), NetworkAclId: &a.ID, SubnetId: &s.ID}
		}),
	}
}

func (e aclEntry) describe() api.NetworkAclEntry {
	d := api.NetworkAclEntry{Egress: &e.Egress, RuleNumber: &e.Number, RuleAction: e.Action, Protocol: &e.Protocol}
	d.CidrBlock, d.Ipv6CidrBlock, _ = describeRange(e.CIDR)
	if e.hasPorts() {
		d.PortRange = &api.PortRange{From: &e.From, To: &e.To}
	} else if e.isICMP() {
		d.IcmpTypeCode = &api.IcmpTypeCode{Type: &e.From, Code: &e.To}
	}
	return d
}
