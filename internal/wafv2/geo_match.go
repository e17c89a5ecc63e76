package wafv2

import (
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

var (
	countriesInStatement = Rules.AddQuota("wafv2-country-codes-in-statement", 50)

	noCountry = Rules.Add(invalid(belowMinimum, "GEO_MATCH_STATEMENT", "GeoMatchStatement", rule.Rule{
		ID: "wafv2.statement.no-country", Evidence: rule.Documented,
		Source: "https://docs.aws.amazon.com/waf/latest/APIReference/API_GeoMatchStatement.html",
	}))
	// AWS words this quota as a constraint of the model. It is not one here, so that users can raise it.
	manyCountries = &rule.Rule{
		ID: quotaExceeded.ID, Code: "ValidationException",
		Message: "1 validation error detected: Value '[%.2000s]' at '%s.geoMatchStatement.countryCodes' failed to satisfy constraint: " +
			"Member must have length less than or equal to %d",
	}
)

func checkGeoMatch(c *call.Context, m *api.GeoMatchStatement) {
	if len(m.CountryCodes) == 0 {
		c.Refuse(noCountry)
	}
}

// checkCountryCounts needs rules in the order in which they were sent, since its error counts them.
func checkCountryCounts(c *call.Context, rules, old []api.Rule) {
	limit := c.Limit(countriesInStatement)
	for s := range statement.All(old) {
		limit = max(limit, len(opt.Value(s.GeoMatchStatement).CountryCodes))
	}
	for s := range statement.All(rules) {
		if m := s.GeoMatchStatement; m != nil && len(m.CountryCodes) > limit {
			codes := list.Map(m.CountryCodes, func(code api.CountryCode) string { return string(code) })
			c.Refuse(manyCountries, strings.Join(codes, ", "), statement.Path(rules, s), limit)
			return
		}
	}
}
