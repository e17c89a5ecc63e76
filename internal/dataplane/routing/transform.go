package routing

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// dollar finds each dollar sign of a replacement, with the number of the group that it refers to, if any.
var dollar = regexp.MustCompile(`\$(\d+|\{\d+\})?`)

func (e *evaluation) transform(d *Decision, r *Request) error {
	for _, t := range d.Rule.Transforms {
		name, port := splitHost(r.Host)
		if name, ok := e.rewrite(d, opt.Value(t.HostHeaderRewriteConfig).Rewrites, name, true); ok {
			if name == "" || strings.ContainsFunc(name, isNotOfHost) {
				return fmt.Errorf("the host header rewrite gives %q, which is not a host", name)
			}
			if _, own := splitHost(name); own != "" {
				port = ""
			}
			r.Host = name + port
		}
		if uri, ok := e.rewrite(d, opt.Value(t.UrlRewriteConfig).Rewrites, r.URI(), false); ok {
			if _, err := url.ParseRequestURI(uri); err != nil || uri[0] != '/' || strings.Contains(uri, " ") {
				return fmt.Errorf("the URL rewrite gives %q, which is not a path", uri)
			}
			r.Path, r.Query, _ = strings.Cut(uri, "?")
		}
	}
	return nil
}

// rewrite replaces the first match of the first rewrite that has one.
func (e *evaluation) rewrite(d *Decision, rewrites []api.RewriteConfig, s string, ignoreCase bool) (rewritten string, matched bool) {
	for _, rewrite := range rewrites {
		re, err := e.afford(regex{rewrite.Regex, ignoreCase}, s)
		if err != nil {
			d.Doubts.Add(ruleName(d.Rule.Priority), "the regex %s %s, so it rewrote nothing", rewrite.Regex, err)
			continue
		}
		if match := re.FindStringSubmatchIndex(s); match != nil {
			return s[:match[0]] + string(re.ExpandString(nil, template(rewrite.Replace), s, match)) + s[match[1]:], true
		}
	}
	return s, false
}

// template puts a replacement in Go's syntax, which would take both $1x and $metadata for the names of groups.
func template(replacement string) string {
	return dollar.ReplaceAllStringFunc(replacement, func(reference string) string {
		if reference == "$" {
			return "$$"
		}
		return "${" + strings.Trim(reference, "${}") + "}"
	})
}

func isNotOfHost(c rune) bool {
	return !isUnreserved(c) && !strings.ContainsRune(":[]", c)
}
