// Package network is what load balancers know of EC2: facts to check requests against, and the addresses they hold.
package network

import (
	"net/netip"
	"time"

	"github.com/fakelb/fakelb/internal/service/call"
)

// Directory answers for EC2. It is fakelb's own EC2, or an upstream emulator.
//
// A look-up of an ID that the directory has never seen in any region of the account, but that has the right prefix,
// succeeds with Trusted set, unless call.Settings.KnownReferences is. Of a trusted thing only the fields marked "also if
// trusted" are filled, and checks that need the others are to be skipped. A look-up that cannot be made fails the call.
type Directory interface {
	VPC(c *call.Context, id string) (VPC, bool)
	DefaultVPC(c *call.Context) (VPC, bool)
	Subnet(c *call.Context, id string) (Subnet, bool)
	SubnetsOf(c *call.Context, vpcID string) []Subnet
	SecurityGroup(c *call.Context, id string) (SecurityGroup, bool)
	// NamedSecurityGroup returns the group of this name in a VPC, which may be trusted, and creates it if need be.
	NamedSecurityGroup(c *call.Context, vpcID, name, description string) SecurityGroup
	// ShutsOut reports whether a security group is known to have no rule for TCP to a port from an address.
	// The zero address stands for any.
	ShutsOut(c *call.Context, groupID string, port int32, from netip.Addr) bool
	Instance(c *call.Context, id string) (Instance, bool)
	ElasticIP(c *call.Context, allocationID string) (ElasticIP, bool)

	// Hold gives a load balancer one network interface in each of its subnets, in place of those that it had.
	// Its subnets, groups and Elastic IPs are in use from then on, and its trusted groups can be described.
	Hold(c *call.Context, h Holding)
	// Release deletes a load balancer's network interfaces.
	Release(c *call.Context, holder string)
	// HolderOf returns the ARN of the load balancer that has a private address.
	HolderOf(c *call.Context, vpcID string, address netip.Addr) (string, bool)
	// HasEndpointService reports whether a VPC endpoint service offers a load balancer, which must then stay.
	HasEndpointService(c *call.Context, holder string) bool
}

// VPC holds the facts about a VPC.
type VPC struct {
	ID                 string // also if trusted
	Trusted            bool
	Default            bool
	HasInternetGateway bool
	// Blocks are its IPv4 and IPv6 ranges.
	Blocks []netip.Prefix
}

// Subnet holds the facts about a subnet.
type Subnet struct {
	ID      string // also if trusted
	Trusted bool
	VPCID   string
	Zone    string
	// OutpostID is set for a subnet on an Outpost, whose Zone is the one that the Outpost is anchored to.
	OutpostID string
	// Default marks the default subnet of its zone.
	Default bool
	// Either block is the zero Prefix if the subnet lacks it.
	IPv4Block, IPv6Block netip.Prefix
	FreeAddresses        int
}

// SecurityGroup holds the facts about a security group.
type SecurityGroup struct {
	ID      string // also if trusted
	Trusted bool
	// Name is set also if trusted, provided that DescribeSecurityGroups will find the group under it once it is held.
	Name  string
	VPCID string
	// Owner is the group's account, if that is not the caller's. An upstream emulator has its own idea of accounts.
	Owner string
}

// Instance holds the facts about an instance.
type Instance struct {
	ID      string // also if trusted
	Trusted bool
	// State is EC2's: "pending", "running", "stopped", "terminated" and so on. A trusted instance is running.
	State       string
	VPCID, Zone string
}

// ElasticIP holds the facts about an Elastic IP address.
type ElasticIP struct {
	AllocationID, Address string // also if trusted
	Trusted               bool
	// UsedBy is the ARN of the load balancer, or the ID of whatever else, that has the address.
	UsedBy string
}

// Holding is all that a load balancer occupies in EC2.
type Holding struct {
	// Holder is the load balancer's ARN.
	Holder string
	// Description, Requester and InterfaceType go on each interface, and clients filter on them:
	// "ELB app/web/50dc6c495c0c9188", "amazon-elb" and "interface" for an Application Load Balancer.
	Description, Requester, InterfaceType string

	VPCID          string
	SecurityGroups []string
	Interfaces     []Interface
	// Public gives a public address to each interface that has no Elastic IP.
	Public bool
	// AttachTakes is for how long a new interface reads as available, before it reads as in use.
	AttachTakes time.Duration
}

// Interface is a load balancer's presence in one subnet.
type Interface struct {
	SubnetID, Zone string
	// These are optional. Without a PrivateAddress, the interface keeps the one it has, or gets a free one.
	PrivateAddress, AllocationID string
	// Spare is for an interface that does not keep its subnet from being deleted, but goes with it.
	Spare bool
}
