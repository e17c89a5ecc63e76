package ec2

import (
	"cmp"
	"maps"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
)

const (
	dhcpOptionsPrefix = "dopt-"
	// noDHCPOptions is, for all its name, what a VPC has in place of any set.
	noDHCPOptions = "default"
)

var dhcpOptionSets = newTable[dhcpOptions]("DHCP options",
	naming{resourceType: "dhcp-options", noun: "dhcpOption", prefix: dhcpOptionsPrefix, notFoundCode: "InvalidDhcpOptionID.NotFound"},
	filters{
		"dhcp-options-id": "DhcpOptionsId", "owner-id": "OwnerId", "key": "DhcpConfigurations.Key", "value": "DhcpConfigurations.Values.Value",
	},
).withBuiltIn(func(c *call.Context) []*dhcpOptions {
	values := map[string][]string{"domain-name": {privateDomain(c.Region)}, "domain-name-servers": {"AmazonProvidedDNS"}}
	return []*dhcpOptions{{ID: regionDHCPOptionsID(c), Values: values}}
})

type dhcpOptions struct {
	ID     string              `json:"id"`
	Values map[string][]string `json:"values"`
	// Owner is set for the options of a VPC that another account shares.
	Owner string `json:"owner,omitzero"`
}

func (o *dhcpOptions) id() string { return o.ID }
func (o *dhcpOptions) keys() keys { return nil }

// regionDHCPOptionsID names the set that a new VPC has.
func regionDHCPOptionsID(c *call.Context) string {
	return derivedID(dhcpOptionsPrefix, c.Account, c.Region)
}

func (*Service) CreateDhcpOptions(c *call.Context, in *api.CreateDhcpOptionsInput) (*api.CreateDhcpOptionsOutput, error) {
	known := []string{
		"domain-name", "domain-name-servers", "ntp-servers", "netbios-name-servers", "netbios-node-type", "ipv6-address-preferred-lease-time",
	}
	o := &dhcpOptions{ID: dhcpOptionSets.claimID(c), Owner: assignedOwner(c), Values: map[string][]string{}}
	for _, option := range in.DhcpConfigurations {
		key := opt.Value(option.Key)
		if !slices.Contains(known, key) {
			c.Refuse(notAllowed, key, "name", "Unknown DHCP option")
		}
		o.Values[key] = option.Values
	}
	dhcpOptionSets.create(c, o, in.TagSpecifications)
	return &api.CreateDhcpOptionsOutput{DhcpOptions: new(o.describe(c))}, nil
}

func (*Service) AssociateDhcpOptions(c *call.Context, in *api.AssociateDhcpOptionsInput) (*api.AssociateDhcpOptionsOutput, error) {
	if in.DhcpOptionsId != noDHCPOptions {
		dhcpOptionSets.checkReference(c, in.DhcpOptionsId)
	}
	return &api.AssociateDhcpOptionsOutput{}, vpcs.Update(c, in.VpcId, func(v *vpc) { v.DHCPOptionsID = in.DhcpOptionsId })
}

func (*Service) DeleteDhcpOptions(c *call.Context, in *api.DeleteDhcpOptionsInput) (*api.DeleteDhcpOptionsOutput, error) {
	id := in.DhcpOptionsId
	dhcpOptionSets.refuseIfUsed(c, id, id == regionDHCPOptionsID(c) || vpcs.count(c, "dhcp-options", id) > 0)
	return &api.DeleteDhcpOptionsOutput{}, dhcpOptionSets.Delete(c, id, nil)
}

func (*Service) DescribeDhcpOptions(c *call.Context, in *api.DescribeDhcpOptionsInput) (*api.DescribeDhcpOptionsOutput, error) {
	page, next := describe(c, dhcpOptionSets, query{in.DhcpOptionsIds, in.Filters, in.MaxResults, in.NextToken}, (*dhcpOptions).describe)
	return &api.DescribeDhcpOptionsOutput{DhcpOptions: page, NextToken: next}, nil
}

func (o *dhcpOptions) describe(c *call.Context) api.DhcpOptions {
	return api.DhcpOptions{
		DhcpOptionsId: &o.ID, OwnerId: new(cmp.Or(o.Owner, c.Account)), Tags: describeTags(c, o.ID),
		DhcpConfigurations: list.Map(slices.Sorted(maps.Keys(o.Values)), func(key string) api.DhcpConfiguration {
			values := list.Map(o.Values[key], func(value string) api.AttributeValue { return api.AttributeValue{Value: &value} })
			return api.DhcpConfiguration{Key: &key, Values: values}
		}),
	}
}
