package main

const (
	noTraffic   = "Validates its input, and answers as for an account with no traffic"
	noVendor    = "Validates its input, and answers as for an account that is not a vendor: there is no such set"
	noMobileSDK = "Validates its input, and refuses as for an account without access to the mobile SDK"
	fromTraffic = "Answers from the requests that `--traffic` has carried"
)

// operationNotes tells of the operations that do less than their names suggest.
var operationNotes = map[string]string{
	"wafv2.DeleteFirewallManagerRuleGroups":       "Removes the groups, which only a pulled web ACL can have, and changes the lock token",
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
	"wafv2.PutLoggingConfiguration":               "Stores the configuration, and delivers no logs",
	"wafv2.PutManagedRuleSetVersions":             noVendor,
	"wafv2.PutPermissionPolicy":                   "Validates and stores the policy, which has no effect on other accounts",
	"wafv2.UpdateManagedRuleSetVersionExpiryDate": noVendor,
}
