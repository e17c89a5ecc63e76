// Package wafv2 emulates the control plane of WAFv2.
//
// Handlers check in AWS's order: the scope; the parameters; the look-up with its lock token, or the new name;
// then references, capacity and quotas.
package wafv2

import (
	"net/netip"
	"time"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/service"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// Rules and Tables hold what the package's files declare.
var (
	Rules  rule.Catalog
	Tables store.Schema
)

// Service implements api.Handler.
type Service struct {
	service.Directories
	Traffic Traffic
}

// Define returns the service.
func Define(s *Service) service.Definition {
	bound := api.Bind(s)
	bound.Contend = contend
	return service.Definition{API: bound, Rules: &Rules, Tables: &Tables, Tagged: tagged}
}

// Traffic is what the control plane can ask about the requests that web ACLs have inspected.
type Traffic interface {
	// Samples returns up to limit requests that a rule, or the default action, matched between two moments,
	// and how many it matched in all.
	Samples(webACLARN, metricName string, from, to time.Time, limit int) (samples []api.SampledHTTPRequest, population int64)
	// LimitedAddresses returns the addresses that a rate-based rule is limiting.
	// groupRuleName is that of the web ACL's rule which refers to the rule's group, or empty for the web ACL's own rule.
	LimitedAddresses(webACLARN, groupRuleName, ruleName string, now time.Time) []netip.Addr
}
