package waf

import (
	"github.com/corazawaf/libinjection-go"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/wafv2/pcre"
)

// AWS's two detectors are not published. libinjection stands in for them, but it reads only the start of a value as SQL,
// and has one sensitivity. So where it finds nothing in text that resembles an attack, that is only a guess.
var (
	resemblesSQL = pcre.New(`(?i)\b(?:union\b.{1,100}\bselect\b|select\b.{1,100}\bfrom\b|insert\s+into\b|delete\s+from\b|` +
		`drop\s+(?:table|database)\b|waitfor\s+delay\b|(?:sleep|benchmark)\s*\(|(?:or|and)\s+[\w'"]+\s*=)|'\s*(?:--|/\*)`)
	hasSQLPunctuation = pcre.New(`[';()#]|--|/\*`)
	resemblesMarkup   = pcre.New(`(?i)<[a-z/!?]|(?:java|vb)script\s*:|['"\s]on[a-z]{3,}\s*=`)
)

// detectorSteps is what libinjection may take for each byte.
const detectorSteps = 50

func (ev *evaluation) sqlInjection(level api.SensitivityLevel, values []string) answer {
	found := ev.anyValue(values, detectorSteps, func(value string) answer {
		found, _ := libinjection.IsSQLi(value)
		return known(found)
	})
	found = ev.doubtMiss(found, resemblesSQL, values, "the text resembles SQL, and AWS does not publish its detector")
	if level == api.SensitivityLevelHigh {
		return ev.doubtMiss(found, hasSQLPunctuation, values, "the text has SQL's punctuation, and AWS does not publish what HIGH detects")
	}
	return found
}

func (ev *evaluation) crossSiteScripting(values []string) answer {
	found := ev.anyValue(values, detectorSteps, func(value string) answer { return known(libinjection.IsXSS(value)) })
	return ev.doubtMiss(found, resemblesMarkup, values, "the text resembles markup, and AWS does not publish its detector")
}

// doubtMiss makes a guess of a detector's no, if a value is suspect.
func (ev *evaluation) doubtMiss(found answer, suspect *pcre.Pattern, values []string, reason string) answer {
	if !found.no() {
		return found
	}
	switch resembles := ev.regex(suspect, values); {
	case resembles.no():
		return found
	case resembles == outOfSteps:
		return found.guessed(outOfSteps.doubt)
	default:
		return found.guessed(reason)
	}
}
