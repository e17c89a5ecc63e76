package wafv2

import (
	"net/netip"
	"slices"
)

// Networks is an IP set in the form in which it is searched.
type Networks struct {
	// Unreadable is an entry that is no CIDR block, if a disabled rule let one in.
	Unreadable *string

	blocks []netip.Prefix // in order, and none within another
}

// NewNetworks reads the entries of an IP set.
func NewNetworks(entries []string) *Networks {
	n, blocks := new(Networks), make([]netip.Prefix, 0, len(entries))
	for i, entry := range entries {
		if block, err := netip.ParsePrefix(entry); err == nil {
			blocks = append(blocks, block.Masked())
		} else {
			n.Unreadable = &entries[i]
		}
	}
	slices.SortFunc(blocks, netip.Prefix.Compare)
	n.blocks = blocks[:0]
	for _, block := range blocks {
		if last := len(n.blocks) - 1; last < 0 || !n.blocks[last].Contains(block.Addr()) {
			n.blocks = append(n.blocks, block)
		}
	}
	return n
}

// Contains reports whether an address is in any of the networks.
func (n *Networks) Contains(address netip.Addr) bool {
	i, found := slices.BinarySearchFunc(n.blocks, address, func(block netip.Prefix, a netip.Addr) int { return block.Addr().Compare(a) })
	return found || i > 0 && n.blocks[i-1].Contains(address)
}
