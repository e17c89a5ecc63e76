package wafv2

import (
	"net/netip"
	"slices"
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	ipSets           = newTable("ipset", "wafv2/ip-sets", "IP set", (*ipSet).common, Rules.AddQuota("wafv2-ip-sets", 100))
	addressesInIPSet = Rules.AddQuota("wafv2-addresses-in-ip-set", 10_000)

	badAddress = Rules.Add(invalid(badFormat, "IP_ADDRESS", "%s", rule.Rule{
		ID: "wafv2.ip-set.address", Evidence: rule.Observed,
		Source: "https://github.com/aws/aws-cdk/issues/20003",
	}))
	otherIPVersion = Rules.Add(invalid(badFormat, "IP_ADDRESS", "%s", rule.Rule{
		ID: "wafv2.ip-set.address-version", Evidence: rule.Unverified,
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/3bd78517/rules/wafv2/pf-wafv2-ipset-addresses/rule.rego",
	}))
)

type ipSet struct {
	entity
	Version   api.IPAddressVersion `json:"ip_address_version"`
	Addresses []string             `json:"addresses"`

	networks derived[*Networks]
}

func (s *Service) CreateIPSet(c *call.Context, in *api.CreateIPSetInput) (*api.CreateIPSetOutput, error) {
	checkScope(c, in.Scope)
	set := &ipSet{Version: in.IPAddressVersion, Addresses: readAddresses(c, in.Addresses, in.IPAddressVersion, nil)}
	set.entity = ipSets.claim(c, in.Scope, in.Name, in.Description, in.Tags)
	set.save(c, new(ipSet))
	return &api.CreateIPSetOutput{Summary: new(summarize[api.IPSetSummary](&set.entity))}, nil
}

func (s *Service) UpdateIPSet(c *call.Context, in *api.UpdateIPSetInput) (*api.UpdateIPSetOutput, error) {
	old, err := ipSets.findNamed(c, in.Scope, in.Name, in.Id)
	if err != nil {
		return nil, err
	}
	existing := ipSets.existing(c, in.Scope, in.Name, in.Id)
	set := &ipSet{
		entity: old.revised(in.Description), Version: old.Version, Addresses: readAddresses(c, in.Addresses, old.Version, existing.Addresses),
	}
	old.checkLock(c, in.LockToken)
	set.save(c, existing)
	return &api.UpdateIPSetOutput{NextLockToken: &set.LockToken}, nil
}

func (s *Service) GetIPSet(c *call.Context, in *api.GetIPSetInput) (*api.GetIPSetOutput, error) {
	set, err := ipSets.findNamed(c, in.Scope, in.Name, in.Id)
	if err != nil {
		return nil, err
	}
	return &api.GetIPSetOutput{LockToken: &set.LockToken, IPSet: &api.IPSet{
		ARN: set.ARN, Id: set.ID, Name: set.Name, Description: &set.Description,
		IPAddressVersion: set.Version, Addresses: opt.List(set.Addresses),
	}}, nil
}

func (s *Service) ListIPSets(c *call.Context, in *api.ListIPSetsInput) (*api.ListIPSetsOutput, error) {
	summaries, next := listEntities[api.IPSetSummary](c, ipSets, in.Scope, in.NextMarker, in.Limit)
	return &api.ListIPSetsOutput{IPSets: summaries, NextMarker: next}, nil
}

func (s *Service) DeleteIPSet(c *call.Context, in *api.DeleteIPSetInput) (*api.DeleteIPSetOutput, error) {
	return &api.DeleteIPSetOutput{}, ipSets.deleteNamed(c, in.Scope, in.Name, in.Id, in.LockToken)
}

func (set *ipSet) save(c *call.Context, existing *ipSet) {
	if len(set.Addresses) > len(existing.Addresses) {
		checkQuota(c, addressesInIPSet, len(set.Addresses))
	}
	ipSets.Save(c, set)
}

// readAddresses checks the CIDR blocks that old lacks, and returns them as WAF keeps them.
func readAddresses(c *call.Context, blocks []string, version api.IPAddressVersion, old []string) []string {
	kept, had := slices.Clone(blocks), list.Set(old)
	for i, text := range call.UntilRefused(c, blocks) {
		switch block, err := netip.ParsePrefix(text); {
		case had[text]:
		case err != nil || block.Bits() == 0 || block != block.Masked():
			c.Refuse(badAddress, text)
		case block.Addr().Is4() != (version == api.IPAddressVersionIpv4):
			c.Refuse(otherIPVersion, text)
		default:
			kept[i] = formatBlock(block)
		}
	}
	return asHashSet(kept)
}

// formatBlock writes IPv6 addresses out in full.
func formatBlock(block netip.Prefix) string {
	return block.Addr().StringExpanded() + "/" + strconv.Itoa(block.Bits())
}
