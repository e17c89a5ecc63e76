package routing_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/dataplane/routing"
	"github.com/fakelb/fakelb/internal/elbv2"
)

// FuzzRoute puts arbitrary text in every place that a rule or a client fills in.
func FuzzRoute(f *testing.F) {
	f.Add(`^/api/(.*)$`, "/$1", "/api/a/../%62?c=d", "example.com:80")
	f.Add(`*.example.com`, "#{host}", "/", "a.example.com")
	f.Add(`\*?`, "${1", "*", "[::1]")
	f.Add(`(`, "$", "/%", "")
	var router routing.Router
	f.Fuzz(func(t *testing.T, pattern, replacement, uri, host string) {
		r := get(uri, "Host: "+host, "X-Env: "+host)
		redirecting := redirect(api.RedirectActionConfig{Host: &replacement, Path: &replacement, Query: &replacement})
		conditions := []api.RuleCondition{
			paths(pattern), pathRegex(pattern), hosts(pattern), hostRegex(pattern),
			header("X-Env", pattern), query(pattern, replacement), sources(pattern), methods(pattern),
		}
		for _, condition := range conditions {
			rules := []elbv2.RuleView{rule(1, condition), {Actions: []api.Action{redirecting}}}
			rules[0].Transforms = []api.RuleTransform{rewriteHost(pattern, replacement), rewriteURL(pattern, replacement)}
			d, missed := router.Route(slices.Values(rules), r), router.Missed(slices.Values(rules), r)
			switch {
			case (d.Reply == nil) == (d.Forward == nil):
				t.Fatalf("reply %v, and forward %v", d.Reply, d.Forward)
			case d.Rule.Priority != rules[len(missed)].Priority:
				t.Fatalf("%d rules missed, but another won", len(missed))
			case len(missed) > 0 && missed[0].Reason == "":
				t.Fatal("a rule missed for no reason")
			case d.Forward != nil:
				checkRewritten(t, r, &d.Forward.Request)
			}
		}
	})
}

// checkRewritten fails if a transform has made a request that could not be sent.
func checkRewritten(t *testing.T, before, after *routing.Request) {
	if after.URI() != before.URI() {
		if _, err := url.ParseRequestURI(after.URI()); err != nil || after.Path[0] != '/' || strings.Contains(after.URI(), " ") {
			t.Fatalf("rewritten to %q", after.URI())
		}
	}
	if breaks := func(host string) bool { return strings.ContainsAny(host, " /\r\n") }; breaks(after.Host) && !breaks(before.Host) {
		t.Fatalf("rewritten to the host %q", after.Host)
	}
}

// FuzzWildcards compares the matcher with the definition.
func FuzzWildcards(f *testing.F) {
	f.Add("/a*c?", "/abbcd")
	f.Add(`\*[a]$`, `\x[a]$`)
	f.Add("?", "é")
	f.Add(`\\?`, `\\`)
	var router routing.Router
	f.Fuzz(func(t *testing.T, pattern, path string) {
		isNormal := !strings.Contains(path, "%") && !strings.Contains(path, "/.") && !strings.ContainsFunc(path, unicode.IsControl)
		if !isNormal || !utf8.ValidString(pattern) || len(pattern)+len(path) > 200 {
			return
		}
		d := router.Route(slices.Values([]elbv2.RuleView{rule(1, paths(pattern))}), &routing.Request{Path: path})
		if got, want := d.Forward != nil, covers(pattern, []rune(path)); got != want {
			t.Fatalf("%q against %q: got %t, want %t", pattern, path, got, want)
		}
	})
}

func covers(pattern string, text []rune) bool {
	// reached[i] says that the pattern so far covers text[:i].
	reached := make([]bool, len(text)+1)
	reached[0] = true
	for _, p := range pattern {
		next := make([]bool, len(reached))
		for i := range next {
			if p == '*' {
				next[i] = slices.Contains(reached[:i+1], true)
			} else {
				next[i] = i > 0 && reached[i-1] && (p == '?' || p == text[i-1])
			}
		}
		reached = next
	}
	return reached[len(text)]
}
