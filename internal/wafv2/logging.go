package wafv2

import (
	"cmp"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

var (
	loggingConfigs = &resource.Kind[loggingConfig]{
		Table: store.Regional[loggingConfig](&Tables, "wafv2/logging-configurations").Called("logging configuration"), NotFound: notFound,
		ID: func(config *loggingConfig) string { return loggingKey(config.Owner, locate(config.WebACLARN)) },
	}

	manyDestinations = Rules.Add(rule.Rule{
		ID: "wafv2.logging.one-destination", Code: quotaExceeded.Code, Evidence: rule.Documented, Message: quotaExceeded.Message,
		Source: "https://docs.aws.amazon.com/waf/latest/APIReference/API_LoggingConfiguration.html",
	})
	notRedactable = Rules.Add(invalid(unsupported, "FIELD_TO_MATCH", "%s", rule.Rule{
		ID: "wafv2.logging.redacted-field", Evidence: rule.Documented,
		Source: "https://docs.aws.amazon.com/waf/latest/APIReference/API_LoggingConfiguration.html",
	}))
	oneCondition = Rules.Add(invalid(notOneToken, "FILTER_CONDITION", "Condition", rule.Rule{
		ID: "wafv2.logging.one-condition", Evidence: rule.Quoted,
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/7a5d20e2/rules/wafv2/pf-wafv2-logging-filter-condition/meta.yaml",
	}))
)

// loggingConfig is one owner's configuration for one web ACL.
type loggingConfig struct {
	WebACLARN    string             `json:"web_acl_arn"`
	Owner        api.LogScope       `json:"log_scope"`
	Destinations []string           `json:"destinations"`
	Redacted     []api.FieldToMatch `json:"redacted_fields,omitzero"`
	Filter       *api.LoggingFilter `json:"filter,omitzero"`
	// ByFirewallManager is true only of one that exists on AWS.
	ByFirewallManager bool `json:"by_firewall_manager,omitzero"`
}

func (config *loggingConfig) ShortName() string {
	return "of " + locate(config.WebACLARN).name
}

func (s *Service) PutLoggingConfiguration(
	c *call.Context, in *api.PutLoggingConfigurationInput,
) (*api.PutLoggingConfigurationOutput, error) {
	sent := &in.LoggingConfiguration
	config := &loggingConfig{
		WebACLARN: sent.ResourceArn, Owner: cmp.Or(sent.LogScope, api.LogScopeCustomer),
		Destinations: sent.LogDestinationConfigs, Redacted: normalizedFields(sent.RedactedFields), Filter: sent.LoggingFilter,
		ByFirewallManager: c.Existing() && opt.Value(sent.ManagedByFirewallManager),
	}
	resource.AgreeID(c, config.WebACLARN)
	existing := existingLogging(c, config)
	c.Tolerate(existing.check)
	config.check(c)
	if _, err := webACLs.Find(c, config.WebACLARN); err != nil {
		return nil, err
	}
	for _, arn := range call.UntilRefused(c, config.Destinations) {
		if !c.Existing() && !slices.Contains(existing.Destinations, arn) { // else AWS has given it whatever policy it needs
			s.openDestination(c, arn)
		}
	}
	loggingConfigs.Save(c, config)
	return &api.PutLoggingConfigurationOutput{LoggingConfiguration: config.describe()}, nil
}

// existingLogging returns the configuration that config replaces if its web ACL exists on AWS, and else an empty one.
func existingLogging(c *call.Context, config *loggingConfig) *loggingConfig {
	if acl, ok := webACLs.Lookup(c, config.WebACLARN); ok && acl.Existing {
		if old, ok := loggingConfigs.Lookup(c, loggingConfigs.ID(config)); ok {
			return old
		}
	}
	return new(loggingConfig)
}

func (s *Service) GetLoggingConfiguration(
	c *call.Context, in *api.GetLoggingConfigurationInput,
) (*api.GetLoggingConfigurationOutput, error) {
	config, err := findLogging(c, in.ResourceArn, in.LogScope)
	if err != nil {
		return nil, err
	}
	return &api.GetLoggingConfigurationOutput{LoggingConfiguration: config.describe()}, nil
}

func (s *Service) DeleteLoggingConfiguration(
	c *call.Context, in *api.DeleteLoggingConfigurationInput,
) (*api.DeleteLoggingConfigurationOutput, error) {
	config, err := findLogging(c, in.ResourceArn, in.LogScope)
	if err != nil {
		return nil, err
	}
	loggingConfigs.Remove(c, config)
	return &api.DeleteLoggingConfigurationOutput{}, nil
}

func (s *Service) ListLoggingConfigurations(
	c *call.Context, in *api.ListLoggingConfigurationsInput,
) (*api.ListLoggingConfigurationsOutput, error) {
	checkScope(c, in.Scope)
	prefix := loggingKey(in.LogScope, locator{scope: scopeName(in.Scope)})
	configs, next := loggingConfigs.ListUnder(c, paging.At(c, in.NextMarker, in.Limit), prefix, nil)
	described := list.Map(configs, func(config *loggingConfig) api.LoggingConfiguration { return *config.describe() })
	return &api.ListLoggingConfigurationsOutput{LoggingConfigurations: described, NextMarker: next}, nil
}

func loggingKey(owner api.LogScope, acl locator) string {
	return string(cmp.Or(owner, api.LogScopeCustomer)) + "/" + acl.key()
}

func findLogging(c *call.Context, webACLARN string, owner api.LogScope) (*loggingConfig, error) {
	if _, err := webACLs.Find(c, webACLARN); err != nil {
		return nil, err
	}
	return loggingConfigs.Find(c, loggingKey(owner, locate(webACLARN)))
}

func deleteLoggingOf(c *call.Context, webACLARN string) {
	for _, owner := range api.LogScopeCustomer.Values() {
		loggingConfigs.Table.Delete(c.Tx, loggingKey(api.LogScope(owner), locate(webACLARN)))
	}
}

// normalizedFields returns redacted fields as WAF keeps them: grouped by kind.
func normalizedFields(fields []api.FieldToMatch) []api.FieldToMatch {
	fields = *store.Clone(&fields)
	for i := range fields {
		statement.NormalizeField(&fields[i])
	}
	slices.SortStableFunc(fields, func(a, b api.FieldToMatch) int { return strings.Compare(memberOf(&a), memberOf(&b)) })
	return fields
}

func (config *loggingConfig) check(c *call.Context) {
	for _, arn := range config.Destinations {
		checkDestination(c, arn)
	}
	if len(config.Destinations) > 1 {
		c.Refuse(manyDestinations, "NUM_LOG_DESTINATIONS") // AWS's name for the limit is not known
	}
	for _, f := range config.Redacted {
		checkOne(c, oneField, &f)
		if f.Method == nil && f.QueryString == nil && f.SingleHeader == nil && f.UriPath == nil {
			c.Refuse(notRedactable, memberOf(&f))
		}
	}
	for _, filter := range opt.Value(config.Filter).Filters {
		for _, condition := range filter.Conditions {
			checkOne(c, oneCondition, &condition)
		}
	}
}

func (config *loggingConfig) describe() *api.LoggingConfiguration {
	return &api.LoggingConfiguration{
		ResourceArn: config.WebACLARN, LogScope: config.Owner, LogType: api.LogTypeWafLogs, ManagedByFirewallManager: &config.ByFirewallManager,
		LogDestinationConfigs: config.Destinations, RedactedFields: config.Redacted, LoggingFilter: config.Filter,
	}
}
