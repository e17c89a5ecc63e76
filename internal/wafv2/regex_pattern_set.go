package wafv2

import (
	"slices"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/wafv2/pcre"
)

const regexSetField = "REGEX_PATTERN_SET"

var (
	regexSets = newTable("regexpatternset", "wafv2/regex-pattern-sets", "regex pattern set", (*regexSet).common,
		Rules.AddQuota("wafv2-regex-pattern-sets", 10))
	patternsInSet = Rules.AddQuota("wafv2-patterns-in-regex-pattern-set", 10)
)

type regexSet struct {
	entity
	Patterns []api.Regex `json:"patterns"`

	compiled derived[[]*pcre.Pattern]
}

func (s *Service) CreateRegexPatternSet(c *call.Context, in *api.CreateRegexPatternSetInput) (*api.CreateRegexPatternSetOutput, error) {
	checkScope(c, in.Scope)
	checkRegexes(c, regexSetField, in.RegularExpressionList)
	set := &regexSet{entity: regexSets.claim(c, in.Scope, in.Name, in.Description, in.Tags), Patterns: in.RegularExpressionList}
	set.save(c, new(regexSet))
	return &api.CreateRegexPatternSetOutput{Summary: new(summarize[api.RegexPatternSetSummary](&set.entity))}, nil
}

func (s *Service) UpdateRegexPatternSet(c *call.Context, in *api.UpdateRegexPatternSetInput) (*api.UpdateRegexPatternSetOutput, error) {
	checkScope(c, in.Scope)
	existing := regexSets.existing(c, in.Scope, in.Name, in.Id)
	checkRegexes(c, regexSetField, existing.lacking(in.RegularExpressionList))
	old, err := regexSets.findNamed(c, in.Scope, in.Name, in.Id)
	if err != nil {
		return nil, err
	}
	old.checkLock(c, in.LockToken)
	set := &regexSet{entity: old.revised(in.Description), Patterns: in.RegularExpressionList}
	set.save(c, existing)
	return &api.UpdateRegexPatternSetOutput{NextLockToken: &set.LockToken}, nil
}

func (s *Service) GetRegexPatternSet(c *call.Context, in *api.GetRegexPatternSetInput) (*api.GetRegexPatternSetOutput, error) {
	set, err := regexSets.findNamed(c, in.Scope, in.Name, in.Id)
	if err != nil {
		return nil, err
	}
	return &api.GetRegexPatternSetOutput{LockToken: &set.LockToken, RegexPatternSet: &api.RegexPatternSet{
		ARN: &set.ARN, Id: &set.ID, Name: &set.Name, Description: &set.Description, RegularExpressionList: opt.List(set.Patterns),
	}}, nil
}

func (s *Service) ListRegexPatternSets(c *call.Context, in *api.ListRegexPatternSetsInput) (*api.ListRegexPatternSetsOutput, error) {
	summaries, next := listEntities[api.RegexPatternSetSummary](c, regexSets, in.Scope, in.NextMarker, in.Limit)
	return &api.ListRegexPatternSetsOutput{RegexPatternSets: summaries, NextMarker: next}, nil
}

func (s *Service) DeleteRegexPatternSet(c *call.Context, in *api.DeleteRegexPatternSetInput) (*api.DeleteRegexPatternSetOutput, error) {
	return &api.DeleteRegexPatternSetOutput{}, regexSets.deleteNamed(c, in.Scope, in.Name, in.Id, in.LockToken)
}

// lacking returns those of patterns that are not in the set.
func (set *regexSet) lacking(patterns []api.Regex) []api.Regex {
	text := func(r api.Regex) string { return opt.Value(r.RegexString) }
	has := list.Set(list.Map(set.Patterns, text))
	return slices.DeleteFunc(slices.Clone(patterns), func(r api.Regex) bool { return has[text(r)] })
}

func (set *regexSet) save(c *call.Context, existing *regexSet) {
	if len(set.Patterns) > len(existing.Patterns) {
		checkQuota(c, patternsInSet, len(set.Patterns))
	}
	regexSets.Save(c, set)
}
