package ec2

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const (
	defaultGroupName = "default"
	maxGroupName     = 255
)

var groups = newTable[securityGroup]("security group",
	naming{
		resourceType: "security-group", noun: "security group", prefix: "sg-", notFoundCode: "InvalidGroup.NotFound", trustable: true,
		notFoundMessage: "The security group '%s' does not exist", quotedIn: recordings + "test_security_group_delete",
	},
	filters{
		"group-id": "GroupId", "group-name": "GroupName", "description": "Description", "vpc-id": "VpcId", "owner-id": "OwnerId",
	}.prefixed("ip-permission.", "IpPermissions", permissionFilters()).
		prefixed("egress.ip-permission.", "IpPermissionsEgress", permissionFilters()))

func permissionFilters() filters {
	return filters{
		"protocol": "IpProtocol", "from-port": "FromPort", "to-port": "ToPort", "cidr": "IpRanges.CidrIp", "ipv6-cidr": "Ipv6Ranges.CidrIpv6",
		"prefix-list-id": "PrefixListIds.PrefixListId", "group-id": "UserIdGroupPairs.GroupId", "user-id": "UserIdGroupPairs.UserId",
		"group-name": notEmulated,
	}
}

var (
	duplicateGroup = Rules.Add(rule.Rule{
		ID: "ec2.security-group.duplicate", Code: "InvalidGroup.Duplicate", Evidence: rule.Observed,
		Message: "The security group '%s' already exists for VPC '%s'",
		Source:  "https://github.com/hashicorp/terraform/issues/15428",
	})
	noSuchName = Rules.AddFixed(rule.Rule{
		ID: "ec2.security-group.name-not-found", Code: "InvalidGroup.NotFound", Evidence: rule.Observed,
		Message: "The security group '%s' does not exist in %s '%s'",
		Source:  "https://github.com/aws/aws-sdk/issues/402",
	})
	keepsDefault = Rules.Add(rule.Rule{
		ID: "ec2.security-group.default", Code: "CannotDelete", Evidence: rule.Unverified,
		Message: `the specified group: "%s" name: "default" cannot be deleted by a user`,
	})
	groupInUse = Rules.Add(rule.Rule{
		ID: "ec2.security-group.in-use", Code: "DependencyViolation", Evidence: rule.Observed,
		Message: "resource %s has a dependent object",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/1671",
	})
)

type securityGroup struct {
	ID          string `json:"id"`
	VPCID       string `json:"vpc_id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Owner is set for a group of another account, in a VPC that is shared.
	Owner string `json:"owner,omitzero"`
}

func (g *securityGroup) id() string { return g.ID }

func (g *securityGroup) keys() keys {
	return keys{"group-id": {g.ID}, "vpc-id": {g.VPCID}, "group-name": {g.Name}, "vpc/name": {g.VPCID + "/" + strings.ToLower(g.Name)}}
}

func namedGroup(c *call.Context, vpcID, name string) (*securityGroup, bool) {
	return groups.first(c, "vpc/name", vpcID+"/"+strings.ToLower(name))
}

// namedGroupID refuses the call if the VPC has no group of this name.
func namedGroupID(c *call.Context, vpcID, name string) string {
	if g, ok := namedGroup(c, vpcID, name); ok {
		return g.ID
	}
	place := "VPC"
	if isDefaultVPC(c, vpcID) {
		place = "default VPC"
	}
	c.Refuse(noSuchName, name, place, vpcID)
	return ""
}

// findGroup returns the group that a request gives by ID, or else by its name in the default VPC.
func findGroup(c *call.Context, id, name *string) (*securityGroup, error) {
	switch {
	case id != nil:
		return groups.Find(c, *id)
	case name != nil:
		return groups.Find(c, namedGroupID(c, vpcOrDefault(c, nil), *name))
	default:
		return nil, c.Refuse(missingParameter, "groupId")
	}
}

func identifyGroup(c *call.Context, id string) api.GroupIdentifier {
	if g, ok := groups.Get(c.Tx, id); ok {
		return api.GroupIdentifier{GroupId: &id, GroupName: &g.Name}
	}
	return api.GroupIdentifier{GroupId: &id, GroupName: &id}
}

// create stores g with the rules that let all traffic out.
func (g *securityGroup) create(c *call.Context, tags []api.TagSpecification) {
	groups.create(c, g, tags)
	for _, cidr := range everywhere(c, g.VPCID) {
		g.allowAll(c, egress, cidr)
	}
}

func (g *securityGroup) allowAll(c *call.Context, d direction, peer string) {
	groupRules.Save(c, &groupRule{
		ID: derivedID(groupRules.prefix, g.ID, peer), GroupID: g.ID, Direction: d,
		Protocol: anyProtocol, FromPort: anyPort, ToPort: anyPort, Peer: peer,
	})
}

func createDefaultGroup(c *call.Context, vpcID string) {
	id := cmp.Or(groups.assignedID(c, "DefaultSecurityGroupId"), derivedID(groups.prefix, vpcID))
	g := &securityGroup{ID: id, VPCID: vpcID, Name: defaultGroupName, Description: "default VPC security group"}
	g.create(c, nil)
	g.allowAll(c, ingress, g.ID)
}

// removeMadeUpGroup lets a fixture bring a VPC's default group under its real ID. It reports whether there was one to replace.
func removeMadeUpGroup(c *call.Context, vpcID string) bool {
	g, ok := groups.Lookup(c, derivedID(groups.prefix, vpcID))
	if !ok {
		return false
	}
	if g.isUsed(c) {
		c.Fail(errors.New("the default group " + g.ID + " cannot make way for the fixture's, since it is in use"))
	}
	g.remove(c)
	return true
}

func (*Service) CreateSecurityGroup(c *call.Context, in *api.CreateSecurityGroupInput) (*api.CreateSecurityGroupOutput, error) {
	g := &securityGroup{VPCID: vpcOrDefault(c, in.VpcId), Name: in.GroupName, Description: in.Description, Owner: assignedOwner(c)}
	isDefault := c.Fixture != nil && g.Name == defaultGroupName && removeMadeUpGroup(c, g.VPCID)
	g.ID = groups.claimID(c)
	vpcs.checkReference(c, g.VPCID)
	if g.Name == "" || len(g.Name) > maxGroupName || strings.HasPrefix(g.Name, groups.prefix) {
		c.Refuse(notAllowed, g.Name, "GroupName", "Group names have 1 to 255 characters, and may not be in the format sg-*.")
	}
	if _, taken := namedGroup(c, g.VPCID, g.Name); taken {
		c.Refuse(duplicateGroup, g.Name, g.VPCID)
	}
	switch rules := c.TakeAssigned("SecurityGroupRules"); rules {
	case "":
		if g.create(c, in.TagSpecifications); isDefault {
			g.allowAll(c, ingress, g.ID)
		}
	case "none": // for a fixture that lists them all, each under its ID
		groups.create(c, g, in.TagSpecifications)
	default:
		c.RejectAssigned("SecurityGroupRules", rules, "must be none")
	}
	return &api.CreateSecurityGroupOutput{GroupId: &g.ID, SecurityGroupArn: new(g.arn(c)), Tags: describeTags(c, g.ID)}, nil
}

func (*Service) DeleteSecurityGroup(c *call.Context, in *api.DeleteSecurityGroupInput) (*api.DeleteSecurityGroupOutput, error) {
	g, err := findGroup(c, in.GroupId, in.GroupName)
	if err != nil {
		return nil, err
	}
	if g.Name == defaultGroupName {
		c.Refuse(keepsDefault, g.ID)
	}
	if g.isUsed(c) {
		c.Refuse(groupInUse, g.ID)
	}
	g.remove(c)
	return &api.DeleteSecurityGroupOutput{GroupId: &g.ID, Return: new(true)}, nil
}

// isUsed does not count a rule in another VPC, which only goes stale.
func (g *securityGroup) isUsed(c *call.Context) bool {
	isNeighbour := func(r *groupRule) bool {
		owner, ok := groups.Lookup(c, r.GroupID)
		return ok && owner.ID != g.ID && owner.VPCID == g.VPCID
	}
	return slices.ContainsFunc(groupRules.where(c, "peer", g.ID), isNeighbour) ||
		endpoints.count(c, "group", g.ID) > 0 || interfaces.lingers(c, "group-id", g.ID)
}

func (g *securityGroup) remove(c *call.Context) {
	groups.Remove(c, g)
	groupRules.Remove(c, g.rules(c)...)
}

func (*Service) DescribeSecurityGroups(c *call.Context, in *api.DescribeSecurityGroupsInput) (*api.DescribeSecurityGroupsOutput, error) {
	q := query{slices.Clone(in.GroupIds), in.Filters, in.MaxResults, in.NextToken}
	for _, name := range call.UntilRefused(c, in.GroupNames) {
		q.ids = append(q.ids, namedGroupID(c, vpcOrDefault(c, nil), name))
	}
	out := &api.DescribeSecurityGroupsOutput{SecurityGroups: describeTrustedGroups(c, q)}
	askedByID := len(q.ids) > 0
	q.ids = slices.DeleteFunc(q.ids, func(id string) bool { return len(holdersOfTrusted(c, id)) > 0 })
	if !askedByID || len(q.ids) > 0 {
		page, next := describe(c, groups, q, (*securityGroup).describe)
		out.SecurityGroups, out.NextToken = append(page, out.SecurityGroups...), next
	}
	return out, nil
}

// holdersOfTrusted returns the interfaces that have a group, if it is one that is taken on trust.
func holdersOfTrusted(c *call.Context, groupID string) []*networkInterface {
	if !groups.trusts(c, groupID) {
		return nil
	}
	return interfaces.where(c, "group-id", groupID)
}

// describeTrustedGroups makes up, for the first page, the trusted groups that q names and that are in use.
// Terraform looks up the group of a Classic Load Balancer on every read. Each is in the VPC of whatever has it.
func describeTrustedGroups(c *call.Context, q query) []api.SecurityGroup {
	named := slices.Clone(q.ids)
	for _, filter := range q.filters {
		if name := opt.Value(filter.Name); len(q.ids) == 0 && (name == "group-id" || name == "group-name") {
			named = append(named, filter.Values...)
		}
	}
	slices.Sort(named)
	found := []api.SecurityGroup{}
	for _, id := range slices.Compact(named) {
		for _, n := range holdersOfTrusted(c, id) {
			d := (&securityGroup{ID: id, VPCID: n.VPCID, Name: id, Description: "taken on trust"}).describe(c)
			if q.token == nil && groups.filters.pass(q.filters, d, tagsOf(c, id)) {
				found = append(found, d)
				break
			}
		}
	}
	return found
}

func (g *securityGroup) arn(c *call.Context) string {
	return arnOf(c, cmp.Or(g.Owner, c.Account), groups.resourceType, g.ID)
}

func (g *securityGroup) describe(c *call.Context) api.SecurityGroup {
	return api.SecurityGroup{
		GroupId: &g.ID, SecurityGroupArn: new(g.arn(c)), GroupName: &g.Name, Description: &g.Description, VpcId: &g.VPCID,
		OwnerId:       new(cmp.Or(g.Owner, c.Account)),
		IpPermissions: g.permissions(c, ingress), IpPermissionsEgress: g.permissions(c, egress), Tags: describeTags(c, g.ID),
	}
}
