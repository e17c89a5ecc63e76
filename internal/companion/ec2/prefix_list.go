package ec2

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const (
	ipv4Family, ipv6Family = "IPv4", "IPv6"
	awsOwner               = "AWS"
	maxPrefixListEntries   = 1000
)

var prefixLists = newTable[prefixList]("prefix list",
	naming{
		resourceType: "prefix-list", noun: "prefix list", prefix: prefixListPrefix, notFoundCode: "InvalidPrefixListID.NotFound",
		trustable: true,
	},
	filters{"prefix-list-id": "PrefixListId", "prefix-list-name": "PrefixListName", "owner-id": "OwnerId"},
)

// The stand-ins look into the table, so they cannot be part of its declaration.
func init() { prefixLists.withBuiltIn(awsPrefixLists) }

var (
	prefixListFull = Rules.Add(rule.Rule{
		ID: "ec2.prefix-list.full", Code: "PrefixListMaxEntriesExceeded", Evidence: rule.Unverified,
		Message: "You've reached the maximum number of entries (%d) for the prefix list.",
	})
	staleVersion = Rules.Add(rule.Rule{
		ID: "ec2.prefix-list.version", Code: "PrefixListVersionMismatch", Evidence: rule.Documented,
		Message: "The prefix list has the incorrect version number.",
		Source:  actions + "ModifyManagedPrefixList.html",
	})
	badRevision = Rules.Add(rule.Rule{
		ID: "ec2.prefix-list.modification", Code: "InvalidPrefixListModification", Evidence: rule.Documented,
		Message: "%s",
		Source:  actions + "ModifyManagedPrefixList.html",
	})
)

// prefixList holds only its current version.
type prefixList struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Family     string `json:"family"`
	MaxEntries int32  `json:"max_entries"`
	// Version is 0 for a list of AWS's.
	Version  int64 `json:"version"`
	Modified bool  `json:"modified,omitzero"`
	// Owner is set for a list that another account shares.
	Owner string `json:"owner,omitzero"`
	// Entries holds the description of each range.
	Entries     map[string]string `json:"entries"`
	ClientToken string            `json:"client_token,omitzero"`
}

func (l *prefixList) id() string { return l.ID }

func (l *prefixList) keys() keys {
	return keys{"prefix-list-id": {l.ID}, "prefix-list-name": {l.Name}, "client-token": {l.ClientToken}}
}

func (*Service) CreateManagedPrefixList(c *call.Context, in *api.CreateManagedPrefixListInput) (*api.CreateManagedPrefixListOutput, error) {
	l, ok := prefixLists.repeated(c, in.ClientToken)
	if !ok {
		if in.AddressFamily != ipv4Family && in.AddressFamily != ipv6Family {
			c.Refuse(notAllowed, in.AddressFamily, "AddressFamily", "Valid values are IPv4 and IPv6.")
		}
		l = &prefixList{
			ID: prefixLists.claimID(c), Name: in.PrefixListName, Family: in.AddressFamily, MaxEntries: in.MaxEntries, Version: 1,
			Entries: map[string]string{}, ClientToken: opt.Value(in.ClientToken),
		}
		l.add(c, in.Entries)
		if l.takeAssigned(c); l.Version > 0 {
			l.check(c)
		}
		prefixLists.create(c, l, in.TagSpecifications)
	}
	return &api.CreateManagedPrefixListOutput{PrefixList: new(l.describe(c))}, nil
}

// takeAssigned gives a new list what a fixture assigns to it. One of AWS's takes the place of the stand-in of its name.
func (l *prefixList) takeAssigned(c *call.Context) {
	if c.Fixture != nil && c.Fixture.Assigned["OwnerId"] == awsOwner {
		c.TakeAssigned("OwnerId")
		l.Version = 0
		return
	}
	l.Owner = assignedOwner(c)
	version, _ := resource.AssignedCount(c, "Version")
	l.Version = int64(max(version, 1))
	l.Modified = c.TakeAssigned("State") == string(api.PrefixListStateModifyComplete)
}

// checkOwn refuses a change to a list of AWS's, as if that were a stand-in, which is not stored.
func (l *prefixList) checkOwn(c *call.Context) {
	if l.Version == 0 {
		c.Refuse(prefixLists.NotFound, l.ID)
	}
}

func (l *prefixList) parseRange(c *call.Context, text string) string {
	return parseCIDR(c, "Cidr", text, l.Family == ipv6Family).String()
}

// add gives a range that is there already its new description.
func (l *prefixList) add(c *call.Context, entries []api.AddPrefixListEntry) {
	for _, e := range entries {
		l.Entries[l.parseRange(c, e.Cidr)] = opt.Value(e.Description)
	}
}

func (l *prefixList) check(c *call.Context) {
	if l.Name == "" || len(l.Name) > maxGroupName || strings.HasPrefix(l.Name, "com.amazonaws") {
		c.Refuse(notAllowed, l.Name, "PrefixListName", "A name has 1 to 255 characters, and cannot start with com.amazonaws.")
	}
	if l.MaxEntries < 1 || l.MaxEntries > maxPrefixListEntries {
		c.Refuse(notAllowed, l.MaxEntries, "MaxEntries", "It must be between 1 and 1000.")
	}
	if len(l.Entries) > int(l.MaxEntries) {
		c.Refuse(prefixListFull, l.MaxEntries)
	}
}

func (*Service) ModifyManagedPrefixList(c *call.Context, in *api.ModifyManagedPrefixListInput) (*api.ModifyManagedPrefixListOutput, error) {
	out := &api.ModifyManagedPrefixListOutput{}
	return out, prefixLists.Update(c, in.PrefixListId, func(l *prefixList) {
		l.checkOwn(c)
		if len(in.AddEntries)+len(in.RemoveEntries) > 0 {
			l.revise(c, in)
		}
		l.Name, l.MaxEntries = opt.Or(in.PrefixListName, l.Name), opt.Or(in.MaxEntries, l.MaxEntries)
		l.check(c)
		l.Modified = true
		out.PrefixList = new(l.describe(c))
	})
}

// revise makes the next version of the entries.
func (l *prefixList) revise(c *call.Context, in *api.ModifyManagedPrefixListInput) {
	switch {
	case in.CurrentVersion == nil:
		c.Refuse(incomplete, "CurrentVersion")
	case *in.CurrentVersion != l.Version:
		c.Refuse(staleVersion)
	}
	if opt.Or(in.MaxEntries, l.MaxEntries) != l.MaxEntries {
		c.Refuse(badRevision, "You cannot modify the entries of a prefix list and its size at the same time.")
	}
	for _, e := range in.RemoveEntries {
		cidr := l.parseRange(c, e.Cidr)
		if _, ok := l.Entries[cidr]; !ok {
			c.Refuse(badRevision, "CIDR ("+cidr+") does not exist in the prefix list.")
		}
		delete(l.Entries, cidr)
	}
	l.add(c, in.AddEntries)
	l.Version++
}

func (*Service) DeleteManagedPrefixList(c *call.Context, in *api.DeleteManagedPrefixListInput) (*api.DeleteManagedPrefixListOutput, error) {
	out := &api.DeleteManagedPrefixListOutput{}
	return out, prefixLists.Delete(c, in.PrefixListId, func(l *prefixList) {
		l.checkOwn(c)
		prefixLists.refuseIfUsed(c, l.ID, groupRules.count(c, "peer", l.ID)+routeTables.count(c, "destination", l.ID) > 0)
		out.PrefixList = new(l.describe(c))
		out.PrefixList.State = api.PrefixListStateDeleteComplete
	})
}

func (*Service) DescribeManagedPrefixLists(
	c *call.Context, in *api.DescribeManagedPrefixListsInput,
) (*api.DescribeManagedPrefixListsOutput, error) {
	page, next := describe(c, prefixLists, query{in.PrefixListIds, in.Filters, in.MaxResults, in.NextToken}, (*prefixList).describe)
	return &api.DescribeManagedPrefixListsOutput{PrefixLists: page, NextToken: next}, nil
}

func (l *prefixList) describe(c *call.Context) api.ManagedPrefixList {
	owner := cmp.Or(l.Owner, c.Account)
	if l.Version == 0 {
		owner = awsOwner
	}
	d := api.ManagedPrefixList{
		PrefixListId: &l.ID, PrefixListName: &l.Name, OwnerId: &owner, AddressFamily: &l.Family, State: api.PrefixListStateCreateComplete,
		PrefixListArn: new(arnOf(c, strings.ToLower(owner), prefixLists.resourceType, l.ID)),
		MaxEntries:    opt.NonZero(l.MaxEntries), Version: opt.NonZero(l.Version), Tags: describeTags(c, l.ID),
	}
	if l.Modified {
		d.State = api.PrefixListStateModifyComplete
	}
	return d
}

func (*Service) GetManagedPrefixListEntries(
	c *call.Context, in *api.GetManagedPrefixListEntriesInput,
) (*api.GetManagedPrefixListEntriesOutput, error) {
	found, ok := prefixLists.lookupAny(c, in.PrefixListId)
	if !ok {
		return nil, c.Refuse(prefixLists.NotFound, in.PrefixListId)
	}
	l := found.(*prefixList)
	switch version := cmp.Or(opt.Value(in.TargetVersion), l.Version); {
	case version < 0 || version > l.Version:
		return nil, c.Refuse(invalidValue, version, "TargetVersion", "The prefix list has no such version.")
	case version < l.Version:
		return nil, c.Refuse(resource.NotEmulated, "past versions of a prefix list")
	}
	page, next := resource.Cut(paging.At(c, in.NextToken, in.MaxResults), l.ranges(), func(cidr string) string { return cidr })
	entries := list.Map(page, func(cidr string) api.PrefixListEntry {
		return api.PrefixListEntry{Cidr: &cidr, Description: opt.NonZero(l.Entries[cidr])}
	})
	return &api.GetManagedPrefixListEntriesOutput{Entries: entries, NextToken: next}, nil
}

func (l *prefixList) ranges() []string {
	return slices.Sorted(maps.Keys(l.Entries))
}

// checkPrefixList checks the peer of a rule or the destination of a route, if that is a prefix list.
func checkPrefixList(c *call.Context, rangeOrID string) {
	if strings.HasPrefix(rangeOrID, prefixListPrefix) {
		prefixLists.checkReference(c, rangeOrID)
	}
}
