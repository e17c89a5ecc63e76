package waf

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
)

// label is one that the request has, or might have.
type label struct {
	name    string // fully qualified
	present answer
	// open says that name is only the start: this stands for any label that begins so.
	open bool
}

type labelSet []label

func (s *labelSet) put(l label) {
	if i := slices.IndexFunc(*s, func(old label) bool { return old.name == l.name && old.open == l.open }); i >= 0 {
		(*s)[i].present = (*s)[i].present.or(l.present)
		return
	}
	*s = append(*s, l)
}

func (s *labelSet) add(present answer, names ...string) {
	for _, name := range names {
		s.put(label{name: name, present: present})
	}
}

// suspect notes that the request might have any label that starts with prefix.
func (s *labelSet) suspect(why answer, prefix string) {
	s.put(label{name: prefix, present: why, open: true})
}

// merge adds other's labels, as far as a condition holds.
func (s *labelSet) merge(other labelSet, condition answer) {
	for _, l := range other {
		l.present = l.present.and(condition)
		s.put(l)
	}
}

func (s labelSet) certain() (names []string) {
	for _, l := range s {
		if l.present.yes {
			names = append(names, l.name)
		}
	}
	return names
}

// matching returns the labels that a key selects, as seen by a rule whose own labels start with ownPrefix.
func (s labelSet) matching(scope api.LabelMatchScope, key, ownPrefix string) (selected labelSet) {
	if scope == api.LabelMatchScopeNamespace {
		key = strings.TrimSuffix(key, ":") + ":"
	}
	for _, l := range s {
		if l.matches(key, ownPrefix) {
			selected = append(selected, l)
		}
	}
	return selected
}

// matches takes a key that ends in a colon for a namespace.
func (l label) matches(key, ownPrefix string) bool {
	wantsNamespace := strings.HasSuffix(key, ":")
	switch {
	case strings.HasPrefix(key, "awswaf:"):
		return l.name == key || l.open && strings.HasPrefix(key, l.name) || wantsNamespace && strings.HasPrefix(l.name, key)
	case l.open:
		return strings.HasPrefix(ownPrefix, l.name)
	case !strings.HasPrefix(l.name, ownPrefix):
		return false
	case wantsNamespace:
		return strings.Contains(l.name, ":"+key)
	default:
		return strings.HasSuffix(l.name, ":"+key)
	}
}

func (in *inspection) labelMatch(s *api.LabelMatchStatement) answer {
	return some(in.labels.matching(s.Scope, s.Key, in.set.labelPrefix), func(l label) answer { return l.present })
}

func labelPrefix(arn, kind, name string) string {
	return "awswaf:" + accountOf(arn) + ":" + kind + ":" + name + ":"
}

func accountOf(resource string) string {
	parsed, _ := arn.Parse(resource)
	return parsed.AccountID
}
