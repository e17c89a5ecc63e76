package ec2

import (
	"errors"
	"net/netip"

	api "github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/store"
)

// madeUpDefaultVPC is how a fixture names the VPC of seedDefaultVPC, to delete it with all that it came with.
const madeUpDefaultVPC = "default"

// seedDefaultVPC writes what a new account has in a region: a VPC with a public subnet in each zone.
func seedDefaultVPC(tx *store.Tx) {
	c := &call.Context{Tx: tx, Account: tx.Account, Region: tx.Region}
	v := &vpc{
		ID: defaultVPCID(c), Default: true, Tenancy: api.TenancyDefault, DNSSupport: true, DNSHostnames: true,
	}
	v.addBlock(c, block{CIDR: netip.MustParsePrefix("172.31.0.0/16")})
	vpcs.Save(c, v)
	v.createDefaults(c)

	gateway := &internetGateway{ID: derivedID(internetGateways.prefix, v.ID), VPCID: v.ID}
	internetGateways.Save(c, gateway)
	main, _ := routeTables.first(c, "vpc-id", v.ID)
	routeTables.Change(c, main, func(t *routeTable) { t.Routes = []route{{Destination: everyIPv4, Target: gateway.ID}} })

	var third byte
	for _, zone := range regions.Zones(c.Region) {
		subnets.Save(c, &subnet{
			ID: defaultSubnetID(c, zone.Name), VPCID: v.ID, Zone: zone.Name, Default: true, MapPublicIP: true,
			IPv4Block: netip.PrefixFrom(netip.AddrFrom4([4]byte{172, 31, third, 0}), 20),
		})
		third += 16
	}
}

func defaultVPCID(c *call.Context) string {
	return derivedID(vpcs.prefix, c.Account, c.Region)
}

func defaultSubnetID(c *call.Context, zone string) string {
	return derivedID(subnets.prefix, defaultVPCID(c), zone)
}

// makeWayForDefaultVPC is for a fixture that brings the account's real default VPC.
func makeWayForDefaultVPC(c *call.Context) {
	removeMadeUpVPC(c)
	if other, ok := defaultVPC(c); ok {
		c.RejectAssigned("IsDefault", "true", "cannot hold for two VPCs, and the default one is "+other.ID)
	}
}

// removeMadeUpVPC undoes seedDefaultVPC, unless something has been put into that VPC.
func removeMadeUpVPC(c *call.Context) {
	v, ok := vpcs.Lookup(c, defaultVPCID(c))
	if !ok {
		return
	}
	for _, s := range subnets.where(c, "vpc-id", v.ID) {
		if s.Default {
			subnets.Remove(c, s)
		}
	}
	internetGateways.Remove(c, internetGateways.where(c, "attachment.vpc-id", v.ID)...)
	if v.removeDefaults(c); v.isUsed(c) {
		c.Fail(errors.New("the default VPC " + v.ID + " cannot make way for the fixture's, since it is in use"))
	}
	vpcs.Remove(c, v)
}
