package waf

import (
	"slices"
	"strings"
	"time"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/wafv2"
)

const (
	// sampleSeconds is how far back GetSampledRequests reaches.
	sampleSeconds = 3 * 60 * 60
	// A metric keeps its latest samples: as many as one call can ask for, unless they are large.
	maxSamples     = 500
	maxSeriesBytes = 2 << 20
	headerCost     = 64
)

// metric names the samples of a rule, or of a default action.
type metric struct{ webACL, name string }

// series is what a metric has matched.
type series struct {
	samples    []sample // the oldest first
	bytes      int
	population timeline
}

type sample struct {
	api.SampledHTTPRequest
	bytes int
}

// Record keeps a request as a sample of the rules that matched it, and of the default action if that decided,
// as far as they have sampling enabled. The web ACL's data protection is applied first.
func (r *Recorder) Record(acl *wafv2.WebACLView, req *Request, v Verdict) {
	matches := map[string]Match{} // a group's last match speaks for it
	for _, m := range v.Matches {
		for _, name := range m.SampledAs {
			matches[name] = m
		}
	}
	if v.TerminatingRule == nil && acl.VisibilityConfig.SampledRequestsEnabled {
		matches[acl.VisibilityConfig.MetricName] = Match{Action: v.Action}
	}
	if len(matches) == 0 {
		return
	}
	common := newSample(acl, req, v)

	r.update(acl.ARN, func(t *traffic) {
		for name, m := range matches {
			key := metric{acl.ARN, name}
			s, _ := t.samples.get(key)
			s.add(common.of(m, v))
			t.samples.put(key, s, entryCost+s.bytes+bucketCost*len(s.population))
		}
	})
}

func (s *series) add(latest sample) {
	s.population = s.population.add(latest.Timestamp.Unix(), oneRequest(known(true)), sampleSeconds)
	s.samples = append(s.samples, latest)
	for s.bytes += latest.bytes; len(s.samples) > maxSamples || s.bytes > maxSeriesBytes; {
		s.bytes -= s.samples[0].bytes
		s.samples[0] = sample{} // lets go of its memory
		s.samples = s.samples[1:]
	}
}

// Samples returns up to limit requests that a rule, or the default action, matched between two moments, the latest first,
// and how many it matched in all. The moments count to the second, and both are included.
func (r *Recorder) Samples(
	webACLARN, metricName string, from, to time.Time, limit int,
) (samples []api.SampledHTTPRequest, population int64) {
	r.read(webACLARN, func(t *traffic) {
		s, _ := t.samples.get(metric{webACLARN, metricName})
		for _, kept := range slices.Backward(s.samples) {
			if at := kept.Timestamp.Unix(); from.Unix() <= at && at <= to.Unix() && len(samples) < limit {
				samples = append(samples, kept.SampledHTTPRequest)
			}
		}
		population = s.population.between(from.Unix(), to.Unix()+1).atLeast
	})
	return samples, population
}

// newSample returns what all samples of a request share. It copies the request's text,
// which may be part of a larger buffer that also has the values that are to be protected.
func newSample(acl *wafv2.WebACLView, req *Request, v Verdict) sample {
	p := newProtector(acl)
	s := sample{bytes: entryCost}
	keep := func(text string) *string {
		s.bytes += len(text)
		return new(strings.Clone(text))
	}
	uri := req.Path
	if req.Query != "" {
		uri += "?" + p.query(req.Query)
	}
	s.Weight, s.Timestamp = 1, new(req.Time)
	s.Request = api.HTTPRequest{
		ClientIP: keep(plain(req.Client).String()), Country: opt.NonZero(req.Country),
		HTTPVersion: keep(req.HTTPVersion), Method: keep(req.Method), URI: keep(uri),
	}
	s.Request.Headers = slices.Grow(s.Request.Headers, len(req.Headers))
	for _, h := range req.Headers {
		s.bytes += headerCost
		s.Request.Headers = append(s.Request.Headers, api.HTTPHeader{Name: keep(h.Name), Value: keep(p.header(h))})
	}
	for _, h := range v.InsertHeaders {
		s.RequestHeadersInserted = append(s.RequestHeadersInserted, api.HTTPHeader{Name: keep(h.Name), Value: keep(h.Value)})
	}
	for _, l := range v.Labels {
		s.Labels = append(s.Labels, api.Label{Name: *keep(l)})
	}
	return s
}

// of returns the sample as that of one match.
func (s sample) of(m Match, v Verdict) sample {
	s.Action, s.OverriddenAction = new(string(m.Action)), opt.NonZero(string(m.OverriddenAction))
	if m.Group != "" {
		s.RuleNameWithinRuleGroup = new(m.Group + "#" + m.GroupRule)
	}
	if v.Response == nil || m.Action != v.Action {
		return s
	}
	s.ResponseCodeSent = new(int32(v.Response.Status))
	switch m.Action {
	case Captcha:
		s.CaptchaResponse = &api.CaptchaResponse{ResponseCode: s.ResponseCodeSent, FailureReason: api.FailureReasonTokenMissing}
	case Challenge:
		s.ChallengeResponse = &api.ChallengeResponse{ResponseCode: s.ResponseCodeSent, FailureReason: api.FailureReasonTokenMissing}
	}
	return s
}
