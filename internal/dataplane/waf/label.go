package waf

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
)

// label is one that the request has, or might have.
type label struct {
	labelName
	present answer
}

type labelName struct {
	name string // fully qualified
	// open says that name is only the start: this stands for any label that begins so.
	open bool
}

type labelSet struct {
	all   []label // in the order in which they were added
	index map[labelName]int
}

func (s *labelSet) put(l label) {
	if i, ok := s.index[l.labelName]; ok {
		s.all[i].present = s.all[i].present.or(l.present)
		return
	}
	remember(&s.index, l.labelName, len(s.all))
	s.all = append(s.all, l)
}

func (s *labelSet) add(present answer, names ...string) {
	for _, name := range names {
		s.put(label{labelName{name: name}, present})
	}
}

// suspect notes that the request might have any label that starts with prefix.
func (s *labelSet) suspect(why answer, prefix string) {
	s.put(label{labelName{name: prefix, open: true}, why})
}

func (s *labelSet) merge(other labelSet) {
	for _, l := range other.all {
		s.put(l)
	}
}

// addLabels adds a rule's labels, which are as sure as its match.
func (in *inspection) addLabels(matched answer, names []string) {
	if !matched.yes() {
		matched.doubt = notEvaluated(in.ref).doubt
	}
	in.labels.add(matched, names...)
}

// namesOf returns the names of the labels that are taken to be present.
func namesOf(labels []label) (names []string) {
	for _, l := range labels {
		if l.present.taken() {
			names = append(names, l.name)
		}
	}
	return names
}

// selectLabels returns the labels that a key selects, as this rule sees them, unless that takes too many steps.
func (in *inspection) selectLabels(scope api.LabelMatchScope, key string) (selected []label, ok bool) {
	if scope == api.LabelMatchScopeNamespace {
		key = strings.TrimSuffix(key, ":") + ":"
	}
	in.work.startTask()
	for _, l := range in.labels.all {
		if !in.work.spend(2*itemSteps + len(l.name)/2) {
			return nil, false
		}
		if l.matches(key, in.set.labelPrefix) {
			selected = append(selected, l)
		}
	}
	return selected, true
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
	labels, ok := in.selectLabels(s.Scope, s.Key)
	if !ok {
		return outOfSteps
	}
	return some(labels, func(l label) answer { return l.present })
}

func labelPrefix(arn, kind, name string) string {
	return "awswaf:" + accountOf(arn) + ":" + kind + ":" + name + ":"
}

func accountOf(resource string) string {
	parsed, _ := arn.Parse(resource)
	return parsed.AccountID
}
