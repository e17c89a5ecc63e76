package pull

import (
	"fmt"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// The entries that come with an ACL of a VPC that has no IPv6 block yet. Only a default one allows anything.
const aclAllowsAll, aclDeniesAll = 100, 32767

func (n *networkCopier) copyACLs() {
	for _, a := range n.acls {
		id := opt.Value(a.NetworkAclId)
		isDefault := n.copied[id] // with its VPC
		switch {
		case !n.copied[opt.Value(a.VpcId)]:
			continue
		case isDefault:
			n.tag(aclsPart, id, id, a.Tags)
		default:
			n.create(aclsPart, id, &ec2api.CreateNetworkAclInput{VpcId: *a.VpcId, TagSpecifications: ec2Tags("network-acl", a.Tags)}, nil)
		}
		for _, egress := range []bool{false, true} {
			n.copyACLEntries(id, a.Entries, egress, isDefault)
		}
	}
}

// copyACLEntries copies those of one direction.
func (n *networkCopier) copyACLEntries(id string, entries []ec2api.NetworkAclEntry, egress, isDefault bool) {
	stillAllowsAll := false
	for _, e := range entries {
		number := opt.Value(e.RuleNumber)
		isAllowAll := e.RuleAction == ec2api.RuleActionAllow && opt.Value(e.Protocol) == "-1" && opt.Value(e.CidrBlock) == "0.0.0.0/0"
		switch {
		case opt.Value(e.Egress) != egress || number == aclDeniesAll:
		case isDefault && number == aclAllowsAll && isAllowAll:
			stillAllowsAll = true
		default:
			in := &ec2api.CreateNetworkAclEntryInput{NetworkAclId: id}
			n.alike(e, in)
			in.CidrBlock, in.Ipv6CidrBlock = nonEmpty(in.CidrBlock), nonEmpty(in.Ipv6CidrBlock)
			n.change(aclsPart, fmt.Sprintf("%s %t %05d", id, egress, number), in)
		}
	}
	if isDefault && !stillAllowsAll {
		n.change(aclsPart, id, &ec2api.DeleteNetworkAclEntryInput{NetworkAclId: id, Egress: egress, RuleNumber: aclAllowsAll})
	}
}
