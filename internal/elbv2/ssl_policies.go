package elbv2

import (
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const (
	sslPolicyPrefix  = "ELBSecurityPolicy-"
	defaultSSLPolicy = sslPolicyPrefix + "2016-08"
)

var sslPolicyNotFound = Rules.Add(rule.Rule{
	ID: "elbv2.listener.ssl-policy-not-found", Code: api.ErrSSLPolicyNotFound, Evidence: rule.Quoted,
	Message: "SSL policy '%s' not found",
	Inputs:  []string{"SslPolicy,Names"},
	Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/elbv2/pf-elbv2-listener-sslpolicy-known/meta.yaml",
})

var tlsVersions = []string{"TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"}

// ciphers are numbered from 1, in the order of preference. The FS and FIPS policies put 15 before 14.
var ciphers = []string{
	1: "TLS_AES_128_GCM_SHA256", 2: "TLS_AES_256_GCM_SHA384", 3: "TLS_CHACHA20_POLY1305_SHA256",
	4: "ECDHE-ECDSA-AES128-GCM-SHA256", 5: "ECDHE-RSA-AES128-GCM-SHA256",
	6: "ECDHE-ECDSA-AES128-SHA256", 7: "ECDHE-RSA-AES128-SHA256",
	8: "ECDHE-ECDSA-AES128-SHA", 9: "ECDHE-RSA-AES128-SHA",
	10: "ECDHE-ECDSA-AES256-GCM-SHA384", 11: "ECDHE-RSA-AES256-GCM-SHA384",
	12: "ECDHE-ECDSA-AES256-SHA384", 13: "ECDHE-RSA-AES256-SHA384",
	14: "ECDHE-ECDSA-AES256-SHA", 15: "ECDHE-RSA-AES256-SHA",
	16: "AES128-GCM-SHA256", 17: "AES128-SHA256", 18: "AES128-SHA",
	19: "AES256-GCM-SHA384", 20: "AES256-SHA256", 21: "AES256-SHA",
}

// sslPolicy is a set of TLS versions and ciphers, under one or more names.
type sslPolicy struct {
	names []string
	// oldest and newest are minor versions of TLS 1.
	oldest, newest int
	ciphers        []span
}

// span is a run of numbers in ciphers, both ends included.
type span struct{ first, last int }

// From AWS's guides to Application and Network Load Balancers. The ciphers of the post-quantum ("PQ") policies are taken
// to be those of their twins. Those of the RFC 9151 policies, and of the two from 2015, are unverified.
var sslPolicies = []sslPolicy{
	{[]string{"2016-08", "2015-05", "TLS-1-0-2015-04"}, 0, 2, []span{{4, 21}}},
	{[]string{"TLS-1-1-2017-01"}, 1, 2, []span{{4, 21}}},
	{[]string{"TLS-1-2-2017-01"}, 2, 2, []span{{4, 7}, {10, 13}, {16, 17}, {19, 20}}},
	{[]string{"TLS-1-2-Ext-2018-06"}, 2, 2, []span{{4, 21}}},

	{[]string{"FS-2018-06"}, 0, 2, []span{{4, 13}, {15, 15}, {14, 14}}},
	{[]string{"FS-1-1-2019-08"}, 1, 2, []span{{4, 13}, {15, 15}, {14, 14}}},
	{[]string{"FS-1-2-2019-08"}, 2, 2, []span{{4, 13}, {15, 15}, {14, 14}}},
	{[]string{"FS-1-2-Res-2019-08"}, 2, 2, []span{{4, 7}, {10, 13}}},
	{[]string{"FS-1-2-Res-2020-10"}, 2, 2, []span{{4, 5}, {10, 11}}},

	{[]string{"TLS13-1-0-2021-06", "TLS13-1-0-PQ-2025-09"}, 0, 3, []span{{1, 21}}},
	{[]string{"TLS13-1-1-2021-06"}, 1, 3, []span{{1, 21}}},
	{[]string{"TLS13-1-2-2021-06", "TLS13-1-2-PQ-2025-09"}, 2, 3, []span{{1, 7}, {10, 13}}},
	{[]string{"TLS13-1-2-Res-2021-06", "TLS13-1-2-Res-PQ-2025-09"}, 2, 3, []span{{1, 5}, {10, 11}}},
	{[]string{"TLS13-1-2-Ext1-2021-06", "TLS13-1-2-Ext1-PQ-2025-09"}, 2, 3, []span{{1, 7}, {10, 13}, {16, 17}, {19, 20}}},
	{[]string{"TLS13-1-2-Ext2-2021-06", "TLS13-1-2-Ext2-PQ-2025-09"}, 2, 3, []span{{1, 21}}},
	{[]string{"TLS13-1-3-2021-06", "TLS13-1-3-PQ-2025-09"}, 3, 3, []span{{1, 3}}},

	{[]string{"TLS13-1-0-FIPS-2023-04", "TLS13-1-0-FIPS-PQ-2025-09"}, 0, 3, []span{{1, 2}, {4, 13}, {15, 15}, {14, 14}, {16, 21}}},
	{[]string{"TLS13-1-1-FIPS-2023-04"}, 1, 3, []span{{1, 2}, {4, 13}, {15, 15}, {14, 14}, {16, 21}}},
	{[]string{"TLS13-1-2-FIPS-2023-04", "TLS13-1-2-FIPS-PQ-2025-09"}, 2, 3, []span{{1, 2}, {4, 7}, {10, 13}}},
	{[]string{"TLS13-1-2-Res-FIPS-2023-04", "TLS13-1-2-Res-FIPS-PQ-2025-09"}, 2, 3, []span{{1, 2}, {4, 5}, {10, 11}}},
	{[]string{"TLS13-1-2-Ext0-FIPS-2023-04", "TLS13-1-2-Ext0-FIPS-PQ-2025-09"}, 2, 3, []span{{1, 2}, {4, 13}, {15, 15}, {14, 14}}},
	{
		[]string{"TLS13-1-2-Ext1-FIPS-2023-04", "TLS13-1-2-Ext1-FIPS-PQ-2025-09"},
		2, 3, []span{{1, 2}, {4, 7}, {10, 13}, {16, 17}, {19, 20}},
	},
	{
		[]string{"TLS13-1-2-Ext2-FIPS-2023-04", "TLS13-1-2-Ext2-FIPS-PQ-2025-09"},
		2, 3, []span{{1, 2}, {4, 13}, {15, 15}, {14, 14}, {16, 21}},
	},
	{[]string{"TLS13-1-3-FIPS-2023-04", "TLS13-1-3-FIPS-PQ-2025-09"}, 3, 3, []span{{1, 2}}},

	{[]string{"TLS13-1-3-RFC9151-FIPS-2023-07"}, 3, 3, []span{{2, 2}}},
	{
		[]string{
			"TLS13-1-2-RFC9151-FIPS-2023-07", "TLS13-1-2-Ext0-RFC9151-FIPS-2023-07",
			"TLS13-1-2-RFC9151-INTEROP1-FIPS-2023-07", "TLS13-1-2-RFC9151-INTEROP2-FIPS-2023-07",
			"TLS13-1-2-RFC9151-INTEROP3-FIPS-2023-07", "TLS13-1-2-RFC9151-INTEROP4-FIPS-2023-07",
		},
		2, 3, []span{{2, 2}, {10, 11}},
	},
}

// findSSLPolicy returns the policy of this name, or nil.
func findSSLPolicy(name string) *sslPolicy {
	short, ok := strings.CutPrefix(name, sslPolicyPrefix)
	if i := slices.IndexFunc(sslPolicies, func(p sslPolicy) bool { return slices.Contains(p.names, short) }); ok && i >= 0 {
		return &sslPolicies[i]
	}
	return nil
}

// checkSSLPolicy is findSSLPolicy, and refuses the call if there is none.
func checkSSLPolicy(c *call.Context, name string) *sslPolicy {
	p := findSSLPolicy(name)
	if p == nil {
		c.Refuse(sslPolicyNotFound, name)
	}
	return p
}

func (s *Service) DescribeSSLPolicies(c *call.Context, in *api.DescribeSSLPoliciesInput) (*api.DescribeSSLPoliciesOutput, error) {
	names := list.Distinct(in.Names)
	if len(names) == 0 {
		for _, p := range sslPolicies {
			names = append(names, list.Map(p.names, func(short string) string { return sslPolicyPrefix + short })...)
		}
	}
	var all []api.SslPolicy
	for _, name := range names {
		if p := checkSSLPolicy(c, name); p != nil && in.LoadBalancerType != api.LoadBalancerTypeEnumGateway {
			all = append(all, p.describe(name))
		}
	}
	found, next := resource.Cut(resource.PageAt(c, in.Marker, in.PageSize), all, func(p api.SslPolicy) string { return *p.Name })
	return &api.DescribeSSLPoliciesOutput{SslPolicies: found, NextMarker: next}, nil
}

func (p *sslPolicy) describe(name string) api.SslPolicy {
	d := api.SslPolicy{
		Name:                       &name,
		SslProtocols:               tlsVersions[p.oldest : p.newest+1],
		SupportedLoadBalancerTypes: []string{string(api.LoadBalancerTypeEnumApplication), string(api.LoadBalancerTypeEnumNetwork)},
	}
	for i, cipher := range p.cipherNames() {
		d.Ciphers = append(d.Ciphers, api.Cipher{Name: &cipher, Priority: new(int32(i + 1))})
	}
	return d
}

func (p *sslPolicy) cipherNames() (names []string) {
	for _, run := range p.ciphers {
		names = append(names, ciphers[run.first:run.last+1]...)
	}
	return names
}
