package wafv2

import (
	"unicode/utf8"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/wafv2/pcre"
)

var (
	regexSets = newTable("regexpatternset", "wafv2/regex-pattern-sets", (*regexSet).common,
		Rules.AddQuota("wafv2-regex-pattern-sets", 10))
	patternsInSet     = Rules.AddQuota("wafv2-patterns-in-regex-pattern-set", 10)
	charactersInRegex = Rules.AddQuota("wafv2-characters-in-regex", 200)

	badRegex      = Rules.Add(invalid("wafv2.regex.syntax", rule.Documented, badFormat, "REGEX_PATTERN_SET", "%s"))
	lookAround    = Rules.Add(invalid("wafv2.regex.look-around", rule.Observed, badFormat, "REGEX_PATTERN_SET", "%s"))
	wildcardRegex = Rules.Add(invalid("wafv2.regex.bare-wildcard", rule.Unverified, badFormat, "REGEX_PATTERN_SET", ".*"))
)

type regexSet struct {
	entity
	Patterns []api.Regex `json:"patterns"`
}

func (s *Service) CreateRegexPatternSet(c *call.Context, in *api.CreateRegexPatternSetInput) (*api.CreateRegexPatternSetOutput, error) {
	checkScope(c, in.Scope)
	checkRegexes(c, in.RegularExpressionList)
	set := &regexSet{entity: regexSets.claim(c, in.Scope, in.Name, in.Description, in.Tags), Patterns: in.RegularExpressionList}
	set.save(c)
	return &api.CreateRegexPatternSetOutput{Summary: new(summarize[api.RegexPatternSetSummary](&set.entity))}, nil
}

func (s *Service) UpdateRegexPatternSet(c *call.Context, in *api.UpdateRegexPatternSetInput) (*api.UpdateRegexPatternSetOutput, error) {
	checkScope(c, in.Scope)
	checkRegexes(c, in.RegularExpressionList)
	old, err := regexSets.findNamed(c, in.Scope, in.Name, in.Id)
	if err != nil {
		return nil, err
	}
	old.checkLock(c, in.LockToken)
	set := &regexSet{entity: old.revised(in.Description), Patterns: in.RegularExpressionList}
	set.save(c)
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

func (set *regexSet) save(c *call.Context) {
	checkQuota(c, patternsInSet, len(set.Patterns))
	regexSets.Save(c, set)
}

func checkRegexes(c *call.Context, regexes []api.Regex) {
	for _, r := range call.UntilRefused(c, regexes) {
		checkRegex(c, opt.Value(r.RegexString))
	}
}

func checkRegex(c *call.Context, pattern string) {
	if pattern == "" || pcre.Check(pattern) != nil {
		c.Refuse(badRegex, pattern)
	}
	if pcre.LooksAround(pattern) {
		c.Refuse(lookAround, pattern)
	}
	if pattern == ".*" {
		c.Refuse(wildcardRegex)
	}
	checkQuota(c, charactersInRegex, utf8.RuneCountInString(pattern))
}
