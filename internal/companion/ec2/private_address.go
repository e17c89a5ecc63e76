package ec2

import (
	"encoding/binary"
	"net/netip"
	"strings"

	"github.com/fakelb/fakelb/internal/service/call"
)

var (
	addressInUse = refusal("network-interface.address-in-use", "InvalidIPAddress.InUse", "Address %s is in use.")
	subnetFull   = refusal("subnet.full", "InsufficientFreeAddressesInSubnet",
		"There are not enough free addresses in subnet '%s' to satisfy the requested number of instances.")
)

func interfaceAt(c *call.Context, vpcID string, address netip.Addr) (*networkInterface, bool) {
	return interfaces.first(c, "vpc/address", vpcID+"/"+address.String())
}

// newInterface returns an interface in s, with the private address that is wanted or else a free one.
func (s *subnet) newInterface(c *call.Context, wanted string) *networkInterface {
	n := &networkInterface{ID: newID(interfaces.prefix), VPCID: s.VPCID, SubnetID: s.ID, Zone: s.Zone, Type: "interface"}
	if wanted == "" {
		if n.PrivateAddress = s.freeAddress(c); n.PrivateAddress == "" && s.IPv4Block.IsValid() {
			c.Refuse(subnetFull, s.ID)
		}
		return n
	}
	address, _ := netip.ParseAddr(wanted)
	if s.VPCID == "" && address.Is4() { // nothing is known of a trusted subnet's addresses
		n.PrivateAddress = wanted
		return n
	}
	if !s.IPv4Block.Contains(address) || address.Less(s.address(0)) || s.address(s.capacity()-1).Less(address) {
		c.Refuse(invalidValue, wanted, "privateIpAddress", "Address does not fall within the subnet's address range")
	}
	if _, taken := interfaceAt(c, s.VPCID, address); taken {
		c.Refuse(addressInUse, wanted)
	}
	n.PrivateAddress = wanted
	return n
}

// address returns the i-th of the subnet's usable addresses.
func (s *subnet) address(i int) netip.Addr {
	bytes := s.IPv4Block.Addr().As4()
	binary.BigEndian.PutUint32(bytes[:], binary.BigEndian.Uint32(bytes[:])+uint32(reservedAtStart+i))
	return netip.AddrFrom4(bytes)
}

// freeAddress hands addresses out from the top, away from those that people choose for targets and mappings.
func (s *subnet) freeAddress(c *call.Context) string {
	capacity, free := s.capacity(), s.freeAddresses(c)
	for tried := range capacity {
		address := s.address((free - 1 - tried + capacity) % capacity)
		if _, taken := interfaceAt(c, s.VPCID, address); !taken {
			return address.String()
		}
	}
	return ""
}

func privateDNSName(region, address string) string {
	if address == "" {
		return ""
	}
	domain := region + ".compute.internal"
	if region == "us-east-1" {
		domain = "ec2.internal"
	}
	return "ip-" + strings.ReplaceAll(address, ".", "-") + "." + domain
}
