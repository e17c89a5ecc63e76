package statement

import (
	"crypto/sha256"
	"encoding/json"
	"slices"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/wafv2/pcre"
)

// Prepared is a rule with what its evaluation needs that is the same for every request.
type Prepared struct {
	*api.Rule
	// Flaw says why the rule has no clear meaning, if it has none.
	Flaw string
	// Tied says that another rule has the same priority.
	Tied bool
	// Patterns are the rule's regular expressions, login paths among them, by their source.
	Patterns map[string]*pcre.Pattern
	// RateDigest changes with the settings of a rate-based rule.
	RateDigest [sha256.Size]byte
}

// Prepare returns rules in the order in which they run.
func Prepare(rules []api.Rule) []Prepared {
	if !slices.IsSortedFunc(rules, byPriority) { // only an edited export has them so
		rules = slices.Clone(rules)
		slices.SortStableFunc(rules, byPriority)
	}
	prepared := make([]Prepared, len(rules))
	for i := range rules {
		r := &rules[i]
		prepared[i] = Prepared{Rule: r, Flaw: flawOf(r), Patterns: patternsOf(r)}
		if rate := r.Statement.RateBasedStatement; rate != nil {
			encoded, _ := json.Marshal(rate) // a statement always can be
			prepared[i].RateDigest = sha256.Sum256(encoded)
		}
		if i > 0 && rules[i-1].Priority == r.Priority {
			prepared[i-1].Tied, prepared[i].Tied = true, true
		}
	}
	return prepared
}

// LoginPattern returns the source of the expression for a login path. WAF ignores case there, and refuses (?-i).
func LoginPattern(path string) string { return "(?i)" + path }

func patternsOf(r *api.Rule) (patterns map[string]*pcre.Pattern) {
	add := func(source string) {
		if patterns == nil {
			patterns = map[string]*pcre.Pattern{}
		}
		patterns[source] = pcre.New(source)
	}
	for s := range Of(r) {
		if s.RegexMatchStatement != nil {
			add(s.RegexMatchStatement.RegexString)
		}
		for _, config := range opt.Value(s.ManagedRuleGroupStatement).ManagedRuleGroupConfigs {
			if takeover := config.AWSManagedRulesATPRuleSet; takeover != nil {
				add(LoginPattern(takeover.LoginPath))
			}
		}
	}
	return patterns
}
