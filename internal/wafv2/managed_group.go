package wafv2

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/wafv2/managed"
)

// versionTopic is where AWS announces new versions of its groups, as the guide gives it.
const versionTopic = "arn:aws:sns:us-east-1:248400274283:aws-managed-waf-rule-notifications"

var (
	managedGroupNotFound = Rules.AddFixed(rule.Rule{
		ID: "wafv2.managed-group.not-found", Code: api.ErrWAFNonexistentItemException, Evidence: rule.Observed,
		Message: "ManagedRules with name %s by vendor %s does not exist. Please check your inputs.",
		Source:  "https://github.com/trussworks/terraform-aws-wafv2/issues/23",
	})
	unknownVersion = Rules.Add(rule.Rule{
		ID: "wafv2.managed-group.version", Code: api.ErrWAFNonexistentItemException, Evidence: rule.Unverified,
		Message: notFound.Message,
	})
)

// plausibleVersion stands in for the list of versions, of which too few are known. Release candidates have a suffix.
var plausibleVersion = regexp.MustCompile(`^Version_\d\.\d{1,2}(_\w+)?$`)

func (s *Service) DescribeManagedRuleGroup(
	c *call.Context, in *api.DescribeManagedRuleGroupInput,
) (*api.DescribeManagedRuleGroupOutput, error) {
	g, err := findManagedGroup(c, in.Scope, in.VendorName, in.Name)
	if err != nil {
		return nil, err
	}
	checkVersion(c, g, in.VersionName)
	out := &api.DescribeManagedRuleGroupOutput{Capacity: &g.Capacity}
	labels := slices.Clone(g.OtherLabels)
	for _, r := range g.Rules {
		out.Rules = append(out.Rules, api.RuleSummary{Name: &r.Name, Action: managedAction(r.Action)})
		if r.Label != "" {
			labels = append(labels, r.Label)
		}
		if g.Name == botControlGroup {
			labels = append(labels, g.LabelNamespace+r.Name)
		}
	}
	out.AvailableLabels = summarizeLabels(labels)
	if g.Versioned {
		out.VersionName = cmp.Or(in.VersionName, defaultVersion(g))
		out.SnsTopicArn, out.LabelNamespace = new(versionTopic), &g.LabelNamespace
	}
	return out, nil
}

func (s *Service) ListAvailableManagedRuleGroups(
	c *call.Context, in *api.ListAvailableManagedRuleGroupsInput,
) (*api.ListAvailableManagedRuleGroupsOutput, error) {
	checkScope(c, in.Scope)
	groups, next := resource.Cut(paging.At(c, in.NextMarker, in.Limit), managed.Groups(), func(g *managed.Group) string { return g.Name })
	summaries := list.Map(groups, func(g *managed.Group) api.ManagedRuleGroupSummary {
		return api.ManagedRuleGroupSummary{
			VendorName: &g.Vendor, Name: &g.Name, Description: &g.Title, VersioningSupported: &g.Versioned,
		}
	})
	return &api.ListAvailableManagedRuleGroupsOutput{ManagedRuleGroups: summaries, NextMarker: next}, nil
}

func (s *Service) ListAvailableManagedRuleGroupVersions(
	c *call.Context, in *api.ListAvailableManagedRuleGroupVersionsInput,
) (*api.ListAvailableManagedRuleGroupVersionsOutput, error) {
	g, err := findManagedGroup(c, in.Scope, in.VendorName, in.Name)
	if err != nil {
		return nil, err
	}
	names, next := resource.Cut(paging.At(c, in.NextMarker, in.Limit), g.Versions(), itself)
	guideDate := time.Date(2023, time.April, 1, 0, 0, 0, 0, time.UTC)
	versions := list.Map(names, func(name string) api.ManagedRuleGroupVersion {
		return api.ManagedRuleGroupVersion{Name: &name, LastUpdateTimestamp: &guideDate}
	})
	return &api.ListAvailableManagedRuleGroupVersionsOutput{
		Versions: versions, CurrentDefaultVersion: defaultVersion(g), NextMarker: next,
	}, nil
}

func (s *Service) DescribeAllManagedProducts(
	c *call.Context, in *api.DescribeAllManagedProductsInput,
) (*api.DescribeAllManagedProductsOutput, error) {
	checkScope(c, in.Scope)
	return &api.DescribeAllManagedProductsOutput{ManagedProducts: describeProducts(managed.Groups())}, nil
}

func (s *Service) DescribeManagedProductsByVendor(
	c *call.Context, in *api.DescribeManagedProductsByVendorInput,
) (*api.DescribeManagedProductsByVendorOutput, error) {
	checkScope(c, in.Scope)
	groups := slices.DeleteFunc(managed.Groups(), func(g *managed.Group) bool { return g.Vendor != in.VendorName })
	return &api.DescribeManagedProductsByVendorOutput{ManagedProducts: describeProducts(groups)}, nil
}

func describeProducts(groups []*managed.Group) []api.ManagedProductDescriptor {
	products := make([]api.ManagedProductDescriptor, len(groups))
	for i, g := range groups {
		products[i] = api.ManagedProductDescriptor{
			VendorName: &g.Vendor, ManagedRuleSetName: &g.Name, ProductTitle: &g.Title, ProductDescription: &g.Title,
			IsVersioningSupported: &g.Versioned, IsAdvancedManagedRuleSet: new(g.Config != ""),
			ProductId: new(id.StableHex(32, g.Vendor, g.Name)),
		}
		if g.Versioned {
			products[i].SnsTopicArn = new(versionTopic)
		}
	}
	return products
}

func findManagedGroup(c *call.Context, scope api.Scope, vendor, name string) (*managed.Group, error) {
	checkScope(c, scope)
	g, ok := managed.Find(vendor, name)
	if !ok {
		return nil, c.Refuse(managedGroupNotFound, name, vendor)
	}
	return g, nil
}

func checkVersion(c *call.Context, g *managed.Group, version *string) {
	if version != nil && (!g.Versioned || !plausibleVersion.MatchString(*version)) {
		c.Refuse(unknownVersion)
	}
}

func defaultVersion(g *managed.Group) *string {
	if versions := g.Versions(); len(versions) > 0 {
		return &versions[len(versions)-1]
	}
	return nil
}

func managedAction(action managed.Action) *api.RuleAction {
	switch action {
	case managed.Count:
		return &api.RuleAction{Count: &api.CountAction{}}
	case managed.Captcha:
		return &api.RuleAction{Captcha: &api.CaptchaAction{}}
	case managed.Challenge:
		return &api.RuleAction{Challenge: &api.ChallengeAction{}}
	default:
		return &api.RuleAction{Block: &api.BlockAction{}}
	}
}
