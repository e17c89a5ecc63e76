package waf

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/wafv2"
)

// maxForwarded is how many of a header's last addresses the position ANY covers.
const maxForwarded = 10

var (
	unknownCountry = unknown("the client's country is not known")
	unknownRegion  = unknown("the client's region is not known")
	unknownASN     = unknown("the client's autonomous system is not known")
)

// hop is an entry of a forwarded IP header.
type hop struct {
	address netip.Addr // the zero Addr if it is malformed
	// withPort says that it is an address and a port, as a load balancer can be told to write.
	withPort bool
}

// malformed is the answer for an entry that is no address.
func (h hop) malformed(b api.FallbackBehavior) answer {
	if h.withPort {
		return fallback(b).guessed("AWS does not say whether a forwarded address with a port is malformed")
	}
	return fallback(b)
}

// forwarded returns a header's first entry and its last ones, or else the answer of a statement that needs them.
func (in *inspection) forwarded(headerName string) (hops []hop, otherwise answer) {
	hops, ok := in.parsed.forwarded[headerName]
	if !ok {
		if in.work.startTask(); !in.work.spend(itemSteps * len(in.req.Headers)) {
			return nil, outOfSteps
		}
		lines := in.req.header(headerName)
		if lines != nil {
			list := strings.Join(lines, ",")
			if !in.work.spend(itemSteps * len(list)) {
				return nil, outOfSteps
			}
			hops = parseHops(list)
		}
		remember(&in.parsed.forwarded, headerName, hops)
	}
	if hops == nil {
		return nil, in.withoutHeader(headerName)
	}
	return hops, answer{}
}

func parseHops(list string) (hops []hop) {
	entries := strings.Split(list, ",")
	for _, entry := range slices.Delete(entries, 1, max(1, len(entries)-maxForwarded)) {
		entry = strings.TrimSpace(entry)
		if address, err := netip.ParseAddr(entry); err == nil {
			hops = append(hops, hop{address: plain(address)})
		} else {
			_, err := netip.ParseAddrPort(entry)
			hops = append(hops, hop{withPort: err == nil})
		}
	}
	return hops
}

func plain(a netip.Addr) netip.Addr { return a.Unmap().WithZone("") }

// origin returns the address that a geo, ASN or rate-based statement goes by.
// If there is none, the field has no values and holds the statement's answer.
func (in *inspection) origin(config *api.ForwardedIPConfig) field {
	if config == nil {
		return text(plain(in.req.Client).String())
	}
	switch hops, otherwise := in.forwarded(config.HeaderName); {
	case hops == nil:
		return field{settled: otherwise}
	case !hops[0].address.IsValid():
		return field{settled: hops[0].malformed(config.FallbackBehavior)}
	default:
		return text(hops[0].address.String())
	}
}

// withoutHeader is the answer of a statement whose forwarded IP header is missing. WAF then does not apply the rule,
// so neither a Not nor an Or around the statement is sure to make a match of it.
func (in *inspection) withoutHeader(name string) answer {
	in.noHeader = "the request has no " + name + " header, and AWS documents only that the rule is then not applied"
	if in.negations == 0 {
		return known(false)
	}
	return unknown(in.noHeader)
}

func (in *inspection) geoMatch(s *api.GeoMatchStatement) answer {
	namespace := "awswaf:clientip:geo:"
	if s.ForwardedIPConfig != nil {
		namespace = "awswaf:forwardedip:geo:"
	}
	if origin := in.origin(s.ForwardedIPConfig); len(origin.values) == 0 {
		if hops, read := in.parsed.forwarded[s.ForwardedIPConfig.HeaderName]; hops != nil || !read {
			in.found.suspect(unknown("the forwarded address could not be read"), namespace)
		}
		return origin.settled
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
}

func (in *inspection) asnMatch(s *api.AsnMatchStatement) answer {
	switch origin := in.origin(s.ForwardedIPConfig); {
	case len(origin.values) == 0:
		return origin.settled
	case in.req.ASN == nil:
		return unknownASN
	default:
		return known(slices.Contains(s.AsnList, *in.req.ASN))
	}
}

func (in *inspection) ipSetMatch(s *api.IPSetReferenceStatement) answer {
	set := in.resources.IPSet(s.ARN)
	if set == nil {
		return missing(s.ARN)
	}
	config := s.IPSetForwardedIPConfig
	if config == nil {
		return inSet(set, plain(in.req.Client))
	}
	hops, otherwise := in.forwarded(config.HeaderName)
	if hops == nil {
		return otherwise
	}
	switch n := len(hops); config.Position {
	case api.ForwardedIPPositionFirst:
		hops = hops[:1]
	case api.ForwardedIPPositionLast:
		hops = hops[n-1:]
	default:
		hops = hops[max(n-maxForwarded, 0):]
	}
	return some(hops, func(h hop) answer {
		if !h.address.IsValid() {
			return h.malformed(config.FallbackBehavior)
		}
		return inSet(set, h.address)
	})
}

func inSet(set *wafv2.Networks, address netip.Addr) answer {
	found := set.Contains(address)
	if !found && set.Unreadable != nil {
		return unknown(fmt.Sprintf("the IP set has %q, which is no CIDR block", *set.Unreadable))
	}
	return known(found)
}
