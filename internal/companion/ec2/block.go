package ec2

import (
	"net/netip"
	"strings"

	"github.com/fakelb/fakelb/internal/service/call"
)

// The prefix lengths that the IPv4 block of a VPC or subnet may have.
const widestIPv4, narrowestIPv4 = 16, 28

const (
	everyIPv4, everyIPv6 = "0.0.0.0/0", "::/0"
	prefixListPrefix     = "pl-"
)

// block is a range of addresses that is associated with a VPC or a subnet.
type block struct {
	AssociationID string       `json:"association_id"`
	CIDR          netip.Prefix `json:"cidr"`
	// These are for a VPC's IPv6 block, and are empty for Amazon's pool and for the region.
	Pool        string `json:"pool,omitzero"`
	BorderGroup string `json:"border_group,omitzero"`
}

// parseCIDR reads a parameter that holds a range of one family. As EC2 does, it clears the host bits.
func parseCIDR(c *call.Context, parameter, text string, ipv6 bool) netip.Prefix {
	cidr, err := netip.ParsePrefix(text)
	if err != nil || cidr.Addr().Is6() != ipv6 {
		c.Refuse(invalidValue, text, parameter, "This is not a valid CIDR block.")
		return netip.Prefix{}
	}
	return cidr.Masked()
}

// cidrText is the member for a range that may be absent.
func cidrText(cidr netip.Prefix) *string {
	if !cidr.IsValid() {
		return nil
	}
	return new(cidr.String())
}

func covers(outer, inner netip.Prefix) bool {
	return outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
}

func hasIPv4Size(cidr netip.Prefix) bool {
	return cidr.Bits() >= widestIPv4 && cidr.Bits() <= narrowestIPv4
}

// describeRange returns an IPv4 range, an IPv6 range or a prefix list's ID as the member for its type.
func describeRange(text string) (ipv4, ipv6, prefixList *string) {
	switch {
	case strings.HasPrefix(text, prefixListPrefix):
		return nil, nil, &text
	case strings.Contains(text, ":"):
		return nil, &text, nil
	default:
		return &text, nil, nil
	}
}

// parseRange is the reverse of describeRange.
func parseRange(c *call.Context, ipv4, ipv6, prefixList *string) string {
	switch {
	case ipv4 != nil:
		return parseCIDR(c, "cidrBlock", *ipv4, false).String()
	case ipv6 != nil:
		return parseCIDR(c, "ipv6CidrBlock", *ipv6, true).String()
	case prefixList != nil:
		return parseID(c, "prefixListId", prefixListPrefix, *prefixList)
	default:
		c.Refuse(missingParameter, "cidrBlock")
		return ""
	}
}

// parseID reads a parameter that holds an ID, whose prefix is all that later tells its type.
func parseID(c *call.Context, parameter, prefix, id string) string {
	if !strings.HasPrefix(id, prefix) {
		c.Refuse(invalidValue, id, parameter, "Expected: '"+prefix+"...'.")
	}
	return id
}
