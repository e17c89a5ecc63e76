package waf

import (
	"net/netip"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
)

const (
	// maxForwarded is how many of a header's last addresses the position ANY covers.
	maxForwarded = 10
	// maxNetworks bounds the parsed entries of IP sets that are kept.
	maxNetworks = 200_000
	// minNetworks is what even a small set counts as, for the memory around its entries.
	minNetworks = 20
)

var (
	unknownCountry = unknown("the client's country is not known")
	unknownRegion  = unknown("the client's region is not known")
	unknownASN     = unknown("the client's autonomous system is not known")
)

// forwarded returns the addresses in a header, or nil if there is no such header. Malformed ones are the zero Addr.
func (r *Request) forwarded(headerName string) (addresses []netip.Addr) {
	for _, line := range r.header(headerName) {
		for entry := range strings.SplitSeq(line, ",") {
			address, _ := netip.ParseAddr(strings.TrimSpace(entry))
			addresses = append(addresses, plain(address))
		}
	}
	return addresses
}

func plain(a netip.Addr) netip.Addr { return a.Unmap().WithZone("") }

// origin returns the address that a geo, ASN or rate-based statement goes by.
// If there is none, the field has no values and holds the statement's answer.
func (in *inspection) origin(config *api.ForwardedIPConfig) field {
	if config == nil {
		return text(plain(in.req.Client).String())
	}
	switch addresses := in.req.forwarded(config.HeaderName); {
	case addresses == nil:
		return field{settled: in.withoutHeader(config.HeaderName)}
	case !addresses[0].IsValid():
		return field{settled: fallback(config.FallbackBehavior)}
	default:
		return text(addresses[0].String())
	}
}

// withoutHeader is the answer of a statement whose forwarded IP header is missing. WAF then does not apply the rule,
// so a Not around the statement must not make a match of it.
func (in *inspection) withoutHeader(name string) answer {
	if in.negations == 0 {
		return known(false)
	}
	return unknown("the request has no " + name + " header, and AWS documents only that the rule is then not applied")
}

func (in *inspection) geoMatch(s *api.GeoMatchStatement) answer {
	return in.origin(s.ForwardedIPConfig).test(nil, func(string) answer {
		namespace := "awswaf:clientip:geo:"
		if s.ForwardedIPConfig != nil {
			namespace = "awswaf:forwardedip:geo:"
		}
		country, region := in.req.Country, in.req.Region
		if country == "" {
			in.found.suspect(unknownCountry, namespace)
			return unknownCountry
		}
		in.found.add(known(true), namespace+"country:"+country)
		if region == "" {
			in.found.suspect(unknownRegion, namespace+"region:"+country+"-")
		} else {
			in.found.add(known(true), namespace+"region:"+country+"-"+region)
		}
		return known(slices.Contains(s.CountryCodes, api.CountryCode(country)))
	})
}

func (in *inspection) asnMatch(s *api.AsnMatchStatement) answer {
	return in.origin(s.ForwardedIPConfig).test(nil, func(string) answer {
		if in.req.ASN == nil {
			return unknownASN
		}
		return known(slices.Contains(s.AsnList, *in.req.ASN))
	})
}

func (in *inspection) ipSetMatch(s *api.IPSetReferenceStatement) answer {
	set, ok := in.resources.IPSet(s.ARN)
	if !ok {
		return missing(s.ARN)
	}
	config := s.IPSetForwardedIPConfig
	if config == nil {
		return known(in.contains(set, plain(in.req.Client)))
	}
	addresses := in.req.forwarded(config.HeaderName)
	if addresses == nil {
		return in.withoutHeader(config.HeaderName)
	}
	switch n := len(addresses); config.Position {
	case api.ForwardedIPPositionFirst:
		addresses = addresses[:min(n, 1)]
	case api.ForwardedIPPositionLast:
		addresses = addresses[max(n-1, 0):]
	default:
		addresses = addresses[max(n-maxForwarded, 0):]
	}
	return some(addresses, func(a netip.Addr) answer {
		if !a.IsValid() {
			return fallback(config.FallbackBehavior)
		}
		return known(in.contains(set, a))
	})
}

// addressList identifies the entries of an IP set by where they are in memory. They never change,
// and the pointer keeps that memory from being used again.
type addressList struct {
	first  *string
	length int
}

// contains takes the same time however large the set is: it looks up each network that the address is in.
func (e *Evaluator) contains(set []string, address netip.Addr) bool {
	n := len(set)
	if n == 0 {
		return false
	}
	networks := e.networks.get(addressList{&set[0], n}, max(n, minNetworks), maxNetworks, func() map[netip.Prefix]bool {
		networks := make(map[netip.Prefix]bool, n)
		for _, cidr := range set {
			if network, err := netip.ParsePrefix(cidr); err == nil {
				networks[network.Masked()] = true
			}
		}
		return networks
	})
	for bits := range address.BitLen() + 1 {
		if network, err := address.Prefix(bits); err == nil && networks[network] {
			return true
		}
	}
	return false
}
