package main

const (
	noTraffic   = "Checks its input, and answers as for an account with no traffic"
	noVendor    = "Checks its input, and answers as for an account that is not a vendor: there is no such set"
	noMobileSDK = "Checks its input, and refuses as for an account without access to the mobile SDK"
	fromTraffic = "Answers from the requests that `--traffic` has carried"
)

// operationNotes tells of the operations that do less than their names suggest.
var operationNotes = map[string]string{
	"wafv2.DeleteFirewallManagerRuleGroups":       "Changes only the lock token, since no web ACL has such groups",
	"wafv2.GenerateMobileSdkReleaseUrl":           noMobileSDK,
	"wafv2.GetManagedRuleSet":                     noVendor,
	"wafv2.GetMobileSdkRelease":                   noMobileSDK,
	"wafv2.GetRateBasedStatementManagedKeys":      fromTraffic,
	"wafv2.GetRevenueStatistics":                  noTraffic,
	"wafv2.GetRevenueStatisticsSummary":           noTraffic,
	"wafv2.GetRevenueStatisticsTimeSeries":        noTraffic,
	"wafv2.GetSampledRequests":                    fromTraffic,
	"wafv2.GetTopPathStatisticsByTraffic":         noTraffic,
	"wafv2.ListManagedRuleSets":                   noVendor,
	"wafv2.ListMobileSdkReleases":                 noMobileSDK,
	"wafv2.ListSettlementRecords":                 noTraffic,
	"wafv2.PutLoggingConfiguration":               "Keeps the configuration, and delivers no logs",
	"wafv2.PutManagedRuleSetVersions":             noVendor,
	"wafv2.PutPermissionPolicy":                   "Checks and keeps the policy. Accounts stay apart, so it shares nothing.",
	"wafv2.UpdateManagedRuleSetVersionExpiryDate": noVendor,
}
