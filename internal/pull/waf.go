package pull

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

var wafReads = []string{
	"wafv2.GetIPSet", "wafv2.GetPermissionPolicy", "wafv2.GetRegexPatternSet", "wafv2.GetRuleGroup", "wafv2.GetWebACL",
	"wafv2.GetWebACLForResource", "wafv2.ListAPIKeys", "wafv2.ListIPSets", "wafv2.ListLoggingConfigurations",
	"wafv2.ListRegexPatternSets", "wafv2.ListResourcesForWebACL", "wafv2.ListRuleGroups", "wafv2.ListTagsForResource", "wafv2.ListWebACLs",
}

const wafPage int32 = 100

// wafCopier copies one scope.
type wafCopier struct {
	*copier
	scope api.Scope
	// referenced holds the ARNs that the rules copied so far name, and copied those of what is in the file.
	referenced, copied set

	// These hold what is read only once, by the ARN of its resource.
	tagsRead  map[string]map[string]string
	protected map[string][]string
	logs      map[string][]api.LoggingConfiguration
}

func (c *copier) copyWAF() {
	c.progress("Reading WAF.")
	c.copyWAFScope(api.ScopeRegional)
	if c.region == "us-east-1" {
		c.copyWAFScope(api.ScopeCloudfront)
	}
}

// copyWAFScope lists what a resource names only after it has read that resource, so that nothing new is missed.
func (c *copier) copyWAFScope(scope api.Scope) {
	w := &wafCopier{copier: c, scope: scope, tagsRead: map[string]map[string]string{}}
	acls := w.webACLs()
	groups := w.ruleGroups()
	for _, call := range slices.Concat(w.ipSets(), w.regexSets(), groups, acls, w.apiKeys()) {
		w.add(firewalls, call)
	}
	for arn := range w.referenced {
		if !w.copied[arn] {
			w.leaveOut("%s, which is another account's or could not be read. The WAF rules that name it are not evaluated.", arn)
		}
	}
}

// wafSummary is what WAF lists of any resource.
type wafSummary struct {
	ARN, Name string
	ID        string `json:"Id"`
}

// summaries converts one of the model's four lists of summaries, and puts it in order.
func (w *wafCopier) summaries(listed any) []wafSummary {
	var all []wafSummary
	w.alike(listed, &all)
	slices.SortFunc(all, func(a, b wafSummary) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(all)
}

// needed is summaries for the resources that are copied only with everything, or for a rule's sake.
func (w *wafCopier) needed(listed any) []wafSummary {
	return slices.DeleteFunc(w.summaries(listed), func(s wafSummary) bool { return !w.Choice.isEverything() && !w.referenced[s.ARN] })
}

func (w *wafCopier) ipSets() (calls []fixture.Call) {
	var listed api.ListIPSetsOutput
	w.read(&api.ListIPSetsInput{Scope: w.scope, Limit: new(wafPage)}, &listed)
	for _, s := range w.needed(listed.IPSets) {
		var got api.GetIPSetOutput
		if call, ok := w.get("IP set", s, &api.GetIPSetInput{Scope: w.scope, Name: s.Name, Id: s.ID}, &got); ok {
			set := opt.Value(got.IPSet)
			slices.Sort(set.Addresses)
			call.Input = &api.CreateIPSetInput{
				Name: s.Name, Scope: w.scope, Description: nonEmpty(set.Description), Tags: w.tags(s),
				IPAddressVersion: set.IPAddressVersion, Addresses: opt.List(set.Addresses),
			}
			calls = append(calls, call)
		}
	}
	return calls
}

func (w *wafCopier) regexSets() (calls []fixture.Call) {
	var listed api.ListRegexPatternSetsOutput
	w.read(&api.ListRegexPatternSetsInput{Scope: w.scope, Limit: new(wafPage)}, &listed)
	for _, s := range w.needed(listed.RegexPatternSets) {
		var got api.GetRegexPatternSetOutput
		if call, ok := w.get("regex pattern set", s, &api.GetRegexPatternSetInput{Scope: w.scope, Name: s.Name, Id: s.ID}, &got); ok {
			set := opt.Value(got.RegexPatternSet)
			call.Input = &api.CreateRegexPatternSetInput{
				Name: s.Name, Scope: w.scope, Description: nonEmpty(set.Description), Tags: w.tags(s),
				RegularExpressionList: opt.List(set.RegularExpressionList),
			}
			calls = append(calls, call)
		}
	}
	return calls
}

func (w *wafCopier) apiKeys() (calls []fixture.Call) {
	var listed api.ListAPIKeysOutput
	if !w.Choice.isEverything() || !w.read(&api.ListAPIKeysInput{Scope: w.scope, Limit: new(wafPage)}, &listed) {
		return nil
	}
	for _, key := range listed.APIKeySummaries {
		slices.Sort(key.TokenDomains)
		call := fixture.Call{
			Heading: "WAF API key for " + strings.Join(key.TokenDomains, ", "), ID: opt.Value(key.APIKey),
			Input: &api.CreateAPIKeyInput{Scope: w.scope, TokenDomains: key.TokenDomains},
		}
		assign(&call, "ApplicationIntegrationURL", opt.Value(listed.ApplicationIntegrationURL))
		assign(&call, "CreationTimestamp", timeText(key.CreationTimestamp))
		if version := opt.Or(key.Version, 1); version != 1 {
			assign(&call, "Version", strconv.Itoa(int(version)))
		}
		calls = append(calls, call)
	}
	slices.SortFunc(calls, func(a, b fixture.Call) int { return strings.Compare(a.Heading+a.ID, b.Heading+b.ID) })
	return calls
}

// get reads a resource, and returns its call without the input.
func (w *wafCopier) get(kind string, s wafSummary, input, output any) (_ fixture.Call, ok bool) {
	unknown, ok := w.readKnowing(input, output)
	if !ok {
		w.leaveOutUnread("The " + kind + " " + s.ARN)
		return fixture.Call{}, false
	}
	w.copied.add(s.ARN)
	call := fixture.Call{Heading: "WAF " + kind + " " + s.Name, ID: s.ARN}
	if isGlobal := strings.Contains(s.ARN, ":global/"); isGlobal != (w.scope == api.ScopeCloudfront) {
		call.ID = s.ID // an emulator's ARN may not fit its resource
	}
	unknown = slices.DeleteFunc(unknown, func(name string) bool { return name == "LockToken" }) // never copied, wherever it stands
	w.leaveOutUnknown(unknown, "the "+kind+" "+s.ARN)
	assign(&call, "UnknownMembers", strings.Join(unknown, ", "))
	return call, true
}

func (w *wafCopier) tags(s wafSummary) (tags []api.Tag) {
	byKey := w.tagsByKey(s)
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		tags = append(tags, api.Tag{Key: key, Value: byKey[key]})
	}
	return tags
}

func (w *wafCopier) tagsByKey(s wafSummary) map[string]string {
	if tags, ok := w.tagsRead[s.ARN]; ok {
		return tags
	}
	var listed api.ListTagsForResourceOutput
	if !w.read(&api.ListTagsForResourceInput{ResourceARN: s.ARN, Limit: new(wafPage)}, &listed) {
		w.leaveOutUnread("The tags of " + s.ARN)
	}
	tags := map[string]string{}
	for _, tag := range opt.Value(listed.TagInfoForResource).TagList {
		tags[tag.Key] = tag.Value
	}
	w.tagsRead[s.ARN] = tags
	return tags
}

// leaveOutUnread names what the last read was for, unless that does not exist.
func (w *wafCopier) leaveOutUnread(what string) {
	if !w.absent {
		w.leaveOut("%s could not be read.", what)
	}
}
