package ec2

import (
	"fmt"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
)

// gatewayServices returns the names of the services that gateway endpoints reach, which are also those of their prefix lists.
func gatewayServices(c *call.Context) []string {
	return []string{"com.amazonaws." + c.Region + ".dynamodb", "com.amazonaws." + c.Region + ".s3"}
}

// realAWSPrefixList returns a list of AWS's that a fixture has brought.
func realAWSPrefixList(c *call.Context, name string) (*prefixList, bool) {
	l, ok := prefixLists.first(c, "prefix-list-name", name)
	return l, ok && l.Version == 0
}

func awsPrefixListID(c *call.Context, name string) string {
	if l, ok := realAWSPrefixList(c, name); ok {
		return l.ID
	}
	return prefixListPrefix + id.StableHex(8, c.Region, name)
}

// awsPrefixLists returns the lists that AWS keeps in every region. Unless a fixture has brought it, each has one
// stand-in for its ranges, from those set aside for examples.
func awsPrefixLists(c *call.Context) (lists []*prefixList) {
	add := func(name, family, cidr string) {
		if l, ok := realAWSPrefixList(c, name); ok {
			lists = append(lists, l)
			return
		}
		entries := map[string]string{fmt.Sprintf(cidr, 16*len(lists)): ""}
		lists = append(lists, &prefixList{ID: awsPrefixListID(c, name), Name: name, Family: family, Entries: entries})
	}
	const ipv4, ipv6 = "203.0.113.%d/28", "2001:db8:%x::/48"
	for _, name := range gatewayServices(c) {
		add(name, ipv4Family, ipv4)
	}
	for _, service := range []struct{ scope, name string }{
		{"global", "cloudfront.origin-facing"}, {c.Region, "ec2-instance-connect"}, {c.Region, "route53-healthchecks"}, {c.Region, "vpc-lattice"},
	} {
		add("com.amazonaws."+service.scope+"."+service.name, ipv4Family, ipv4)
		add("com.amazonaws."+service.scope+".ipv6."+service.name, ipv6Family, ipv6)
	}
	return lists
}

// DescribePrefixLists is the older call, which has only the lists of gateway endpoints.
func (*Service) DescribePrefixLists(c *call.Context, in *api.DescribePrefixListsInput) (*api.DescribePrefixListsOutput, error) {
	lists := list.Map(awsPrefixLists(c)[:len(gatewayServices(c))], func(l *prefixList) api.PrefixList {
		return api.PrefixList{PrefixListId: &l.ID, PrefixListName: &l.Name, Cidrs: l.ranges()}
	})
	idOf := func(l api.PrefixList) string { return *l.PrefixListId }
	for _, id := range in.PrefixListIds {
		if !slices.Contains(list.Map(lists, idOf), id) {
			return nil, c.Refuse(prefixLists.NotFound, id)
		}
	}
	known := filters{"prefix-list-id": "PrefixListId", "prefix-list-name": "PrefixListName"}
	lists = keep(c, known, narrowed(in.Filters, "prefix-list-id", in.PrefixListIds), lists)
	page, next := resource.Cut(paging.At(c, in.NextToken, in.MaxResults), lists, idOf)
	return &api.DescribePrefixListsOutput{PrefixLists: page, NextToken: next}, nil
}
