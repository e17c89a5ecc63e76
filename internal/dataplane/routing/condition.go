package routing

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/dataplane/http1"
)

// holds applies a condition to the request. If it cannot tell, it returns false and the reason.
func (e *evaluation) holds(c *api.RuleCondition) (bool, error) {
	switch opt.Value(c.Field) {
	case "http-request-method":
		return slices.Contains(opt.Value(c.HttpRequestMethodConfig).Values, e.Method), nil
	case "query-string":
		return queryHolds(e.Query, opt.Value(c.QueryStringConfig).Values), nil
	case "source-ip":
		return sourceHolds(e.source(), opt.Value(c.SourceIpConfig)), nil
	default:
		return e.textHolds(e.textTest(c))
	}
}

// failure says, for a condition that does not hold, what was compared with what.
func (e *evaluation) failure(c *api.RuleCondition) string {
	switch field := opt.Value(c.Field); field {
	case "http-request-method":
		return mismatch("method "+e.Method, opt.Value(c.HttpRequestMethodConfig).Values)
	case "query-string":
		return mismatch("query "+strconv.Quote(e.Query), list.Map(opt.Value(c.QueryStringConfig).Values, quotePair))
	case "source-ip":
		config := opt.Value(c.SourceIpConfig)
		if config.IpAddressType != "" {
			return fmt.Sprintf("source %s is not %s", e.source(), config.IpAddressType)
		}
		return mismatch("source "+e.source().String(), config.Values)
	case "host-header":
		return e.textTest(c).failure("host")
	case "path-pattern":
		return e.textTest(c).failure("path")
	case "http-header":
		return e.textTest(c).failure("header " + headerName(c))
	default: // only if the rule against it is disabled
		return fmt.Sprintf("%q is not a field", field)
	}
}

// textTest is a condition on the host, the path or a header, with what the request has there.
type textTest struct {
	texts              []string
	wildcards, regexes []string
	ignoreCase         bool
}

func (e *evaluation) textTest(c *api.RuleCondition) textTest {
	switch opt.Value(c.Field) {
	case "host-header":
		config, hosts := opt.Value(c.HostHeaderConfig), e.hosts[:1]
		if len(config.RegexValues) > 0 && e.hosts[1] != e.hosts[0] { // only a regex can name a port
			hosts = e.hosts[:]
		}
		return textTest{hosts, config.Values, config.RegexValues, true}
	case "path-pattern":
		config := opt.Value(c.PathPatternConfig)
		return textTest{e.path[:], config.Values, config.RegexValues, false}
	case "http-header":
		config := opt.Value(c.HttpHeaderConfig)
		return textTest{list.Map(e.Header[headerName(c)], withoutControls), config.Values, config.RegexValues, true}
	default:
		return textTest{}
	}
}

func headerName(c *api.RuleCondition) string {
	return http.CanonicalHeaderKey(opt.Value(opt.Value(c.HttpHeaderConfig).HttpHeaderName))
}

func (e *evaluation) textHolds(t textTest) (_ bool, undecided error) {
	for _, text := range t.texts {
		for _, pattern := range t.wildcards {
			if (wildcards{ignoreCase: t.ignoreCase}).match(pattern, text) {
				return true, nil
			}
		}
		for _, expression := range t.regexes {
			if re, err := e.afford(regex{expression, t.ignoreCase}, text); err != nil {
				undecided = fmt.Errorf("the regex %s %w", expression, err)
			} else if re.MatchString(text) {
				return true, nil
			}
		}
	}
	return false, undecided
}

func (t textTest) failure(subject string) string {
	if len(t.texts) == 0 {
		return "there is no " + subject
	}
	wanted := list.Map(t.wildcards, strconv.Quote)
	for _, expression := range t.regexes {
		wanted = append(wanted, "the regex "+expression)
	}
	return mismatch(subject+" "+strings.Join(list.Map(t.texts, strconv.Quote), ", "), wanted)
}

func queryHolds(query string, wanted []api.QueryStringKeyValuePair) bool {
	matches := func(pattern, text string) bool {
		return wildcards{ignoreCase: true, escapes: true}.match(pattern, withoutControls(decodeArgument(text)))
	}
	for argument := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(argument, "=")
		if argument != "" && slices.ContainsFunc(wanted, func(pair api.QueryStringKeyValuePair) bool {
			return matches(keyPattern(pair), key) && matches(opt.Value(pair.Value), value)
		}) {
			return true
		}
	}
	return false
}

func quotePair(pair api.QueryStringKeyValuePair) string {
	return strconv.Quote(keyPattern(pair) + "=" + opt.Value(pair.Value))
}

func keyPattern(pair api.QueryStringKeyValuePair) string {
	if key := opt.Value(pair.Key); key != "" {
		return key
	}
	return "*"
}

func (r *Request) source() netip.Addr {
	return r.Client.Addr().Unmap().WithZone("")
}

func sourceHolds(source netip.Addr, wanted api.SourceIpConditionConfig) bool {
	if wanted.IpAddressType != "" {
		return source.Is4() == (wanted.IpAddressType == api.SourceIpAddressTypeEnumIpv4)
	}
	return slices.ContainsFunc(wanted.Values, func(cidr string) bool {
		block, err := netip.ParsePrefix(cidr)
		return err == nil && block.Contains(source)
	})
}

func mismatch(subject string, wanted []string) string {
	return subject + " does not match " + strings.Join(wanted, " or ")
}

func withoutControls(s string) string {
	return strings.Map(func(c rune) rune {
		if http1.IsControl(c) {
			return -1
		}
		return c
	}, s)
}
