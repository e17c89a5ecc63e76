package routing

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// test is a condition applied to a request.
type test interface {
	holds(*patterns) bool
	// failure says, for a test that does not hold, what was compared with what.
	failure() string
}

func newTest(c *api.RuleCondition, r *Request) test {
	switch field := opt.Value(c.Field); field {
	case "host-header":
		config := opt.Value(c.HostHeaderConfig)
		hosts := []string{r.hostName()}
		if len(config.RegexValues) > 0 && r.Host != hosts[0] { // only a regex can name a port
			hosts = append(hosts, r.Host)
		}
		return textTest{"host", hosts, config.Values, config.RegexValues, true}
	case "path-pattern":
		config := opt.Value(c.PathPatternConfig)
		return textTest{"path", []string{normalPath(r.Path)}, config.Values, config.RegexValues, false}
	case "http-header":
		config := opt.Value(c.HttpHeaderConfig)
		name := http.CanonicalHeaderKey(opt.Value(config.HttpHeaderName))
		return textTest{"header " + name, r.Header[name], config.Values, config.RegexValues, true}
	case "http-request-method":
		return methodTest{r.Method, opt.Value(c.HttpRequestMethodConfig).Values}
	case "query-string":
		return queryTest{r.Query, opt.Value(c.QueryStringConfig).Values}
	case "source-ip":
		return sourceTest{r.Client.Addr().Unmap().WithZone(""), opt.Value(c.SourceIpConfig)}
	default:
		return unknownTest(field)
	}
}

type textTest struct {
	subject            string
	texts              []string
	wildcards, regexes []string
	ignoreCase         bool
}

func (t textTest) holds(ps *patterns) bool {
	anyOf := func(values []string, s syntax, text string) bool {
		return slices.ContainsFunc(values, func(value string) bool { return ps.match(pattern{value, s, t.ignoreCase}, text) })
	}
	return slices.ContainsFunc(t.texts, func(text string) bool {
		return anyOf(t.wildcards, wildcards, text) || anyOf(t.regexes, regex, text)
	})
}

func (t textTest) failure() string {
	if len(t.texts) == 0 {
		return "there is no " + t.subject
	}
	wanted := quoteAll(t.wildcards)
	for _, expression := range t.regexes {
		wanted = append(wanted, "the regex "+expression)
	}
	return mismatch(t.subject+" "+strings.Join(quoteAll(t.texts), ", "), wanted)
}

type methodTest struct {
	method string
	wanted []string
}

func (t methodTest) holds(*patterns) bool { return slices.Contains(t.wanted, t.method) }

func (t methodTest) failure() string { return mismatch("method "+t.method, t.wanted) }

type queryTest struct {
	query  string
	wanted []api.QueryStringKeyValuePair
}

func (t queryTest) holds(ps *patterns) bool {
	matches := func(wanted, text string) bool {
		return ps.match(pattern{wanted, escapedWildcards, true}, decodeArgument(text))
	}
	for argument := range strings.SplitSeq(t.query, "&") {
		key, value, _ := strings.Cut(argument, "=")
		if argument != "" && slices.ContainsFunc(t.wanted, func(pair api.QueryStringKeyValuePair) bool {
			return matches(keyPattern(pair), key) && matches(opt.Value(pair.Value), value)
		}) {
			return true
		}
	}
	return false
}

func (t queryTest) failure() string {
	var wanted []string
	for _, pair := range t.wanted {
		wanted = append(wanted, keyPattern(pair)+"="+opt.Value(pair.Value))
	}
	return mismatch("query "+strconv.Quote(t.query), quoteAll(wanted))
}

func keyPattern(pair api.QueryStringKeyValuePair) string {
	if key := opt.Value(pair.Key); key != "" {
		return key
	}
	return "*"
}

type sourceTest struct {
	source netip.Addr
	wanted api.SourceIpConditionConfig
}

func (t sourceTest) holds(*patterns) bool {
	if t.wanted.IpAddressType != "" {
		return t.source.Is4() == (t.wanted.IpAddressType == api.SourceIpAddressTypeEnumIpv4)
	}
	return slices.ContainsFunc(t.wanted.Values, func(cidr string) bool {
		block, err := netip.ParsePrefix(cidr)
		return err == nil && block.Contains(t.source)
	})
}

func (t sourceTest) failure() string {
	if t.wanted.IpAddressType != "" {
		return fmt.Sprintf("source %s is not %s", t.source, t.wanted.IpAddressType)
	}
	return mismatch("source "+t.source.String(), t.wanted.Values)
}

// unknownTest is a field that AWS does not have, which exists only if the rule against it is disabled.
type unknownTest string

func (unknownTest) holds(*patterns) bool { return false }

func (t unknownTest) failure() string { return fmt.Sprintf("%q is not a field", string(t)) }

func mismatch(subject string, wanted []string) string {
	return subject + " does not match " + strings.Join(wanted, " or ")
}

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return quoted
}
