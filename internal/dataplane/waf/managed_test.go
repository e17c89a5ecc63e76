package waf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/dataplane/waf"
)

func managedGroup(name string, members ...string) string {
	members = append(members, fmt.Sprintf(`"VendorName":"AWS","Name":"AWSManagedRules%s"`, name))
	return `{"ManagedRuleGroupStatement":{` + strings.Join(members, ",") + `}}`
}

func browse(target string, headers ...string) *waf.Request {
	return get(target, append(headers, "User-Agent: Mozilla/5.0")...)
}

func terminating(v waf.Verdict) string {
	if v.TerminatingRule == nil {
		return ""
	}
	return v.TerminatingRule.GroupRule
}

func TestManagedRulesThatMatch(t *testing.T) {
	long := func(n int) string { return strings.Repeat("x", n) }
	upload := func(content string) *waf.Request {
		return with(browse("/"), func(r *waf.Request) { r.Body = []byte(content) })
	}
	for _, c := range []struct {
		group   string
		request *waf.Request
		want    string
	}{
		{"CommonRuleSet", get("/"), "NoUserAgent_HEADER"},
		{"CommonRuleSet", get("/", "User-Agent: Nmap Scripting Engine"), "UserAgent_BadBots_HEADER"},
		{"CommonRuleSet", browse("/"+long(1023)+"?"+long(2048), "Cookie: "+long(10240)), ""},
		{"CommonRuleSet", upload(long(8192)), ""},
		{"CommonRuleSet", browse("/?" + long(2049)), "SizeRestrictions_QUERYSTRING"},
		{"CommonRuleSet", browse("/", "Cookie: "+long(10241)), "SizeRestrictions_Cookie_HEADER"},
		{"CommonRuleSet", upload(long(8193)), "SizeRestrictions_BODY"},
		{"CommonRuleSet", browse("/" + long(1024)), "SizeRestrictions_URIPATH"},
		{"CommonRuleSet", browse("/?f=..%2F..%2Fx"), "GenericLFI_QUERYARGUMENTS"},
		{"CommonRuleSet", browse("/error.log"), "RestrictedExtensions_URIPATH"},
		{"CommonRuleSet", browse("/user.login"), ""},
		{"CommonRuleSet", upload("u=ftp://192.0.2.1/x"), "GenericRFI_BODY"},
		{"CommonRuleSet", browse("/", "Cookie: a=<script>alert(1)</script>"), "CrossSiteScripting_COOKIE"},
		{"AdminProtectionRuleSet", browse("/sqlmanager"), "AdminProtection_URIPATH"},
		{"KnownBadInputsRuleSet", browse("/", "Host: localhost:8080"), "Host_localhost_HEADER"},
		{"KnownBadInputsRuleSet", browse("/", "Host: shop.localhost"), ""},
		{"KnownBadInputsRuleSet", with(browse("/"), func(r *waf.Request) { r.Method = "PROPFIND" }), "PROPFIND_METHOD"},
		{"KnownBadInputsRuleSet", browse("/WEB-INF/web.xml"), "ExploitablePaths_URIPATH"},
		{"KnownBadInputsRuleSet", browse("/", "X-A: ${jndi:ldap://example.com/}"), "Log4JRCE_HEADER"},
		{"KnownBadInputsRuleSet", upload(`(java.lang.Runtime).getRuntime().exec("id")`), "JavaDeserializationRCE_BODY"},
		{"SQLiRuleSet", browse("/?id=1%27+OR+%271%27=%271"), "SQLi_QUERYARGUMENTS"},
		{"LinuxRuleSet", browse("/?f=/proc/version"), "LFI_QUERYSTRING"},
		{"UnixRuleSet", upload("echo $HOME"), "UNIXShellCommandsVariables_BODY"},
		{"WindowsRuleSet", upload("a||nslookup b"), "WindowsShellCommands_BODY"},
		{"WindowsRuleSet", upload("Invoke-Expression"), "PowerShellCommands_BODY"},
		{"PHPRuleSet", upload("$_GET"), "PHPHighRiskMethodsVariables_BODY"},
		{"WordPressRuleSet", browse("/?do-reset-wordpress"), "WordPressExploitableCommands_QUERYSTRING"},
		{"WordPressRuleSet", browse("/xmlrpc.php"), "WordPressExploitablePaths_URIPATH"},
	} {
		t.Run(c.group+" "+c.want, func(t *testing.T) {
			equal(t, "rule", terminating(newWorld(t, rule("m", managedGroup(c.group), asItIs)).send(c.request)), c.want)
		})
	}
}

func TestManagedRulesThatAreNotEvaluated(t *testing.T) {
	scoped := func(s string) string { return managedGroup("WordPressRuleSet", `"ScopeDownStatement":`+s) }
	onLabel := func(key string) string { return rule("r", hasLabel("NAMESPACE", "awswaf:managed:"+key), block) }
	for _, c := range []struct {
		name, target, want string
		rules              []string
	}{
		{"a miss of the examples, but not of a missing field", "/", "ALLOW m/WordPressExploitablePaths_URIPATH?",
			[]string{rule("m", managedGroup("WordPressRuleSet"), asItIs)}},
		{"AWS's own data", "/", "ALLOW m/AnonymousIPList? m/HostingProviderIPList?",
			[]string{rule("m", managedGroup("AnonymousIpList"), asItIs)}},
		{"out of scope", "/xmlrpc.php", "ALLOW", []string{rule("m", scoped(never), asItIs)}},
		{"in scope", "/xmlrpc.php", "BLOCK m/WordPressExploitablePaths_URIPATH:BLOCK", []string{rule("m", scoped(always), asItIs)}},
		{"perhaps in scope", "/xmlrpc.php", "ALLOW m/WordPressExploitablePaths_URIPATH?", []string{rule("m", scoped(maybe), asItIs)}},
		{"a label that was added", "/sqlmanager", "BLOCK m/AdminProtection_URIPATH:COUNT r:BLOCK",
			[]string{rule("m", managedGroup("AdminProtectionRuleSet"), countOnly), onLabel("aws:admin-protection:")}},
		{"a label that might have been", "/", "ALLOW m/AdminProtection_URIPATH? r?",
			[]string{rule("m", managedGroup("AdminProtectionRuleSet"), countOnly), onLabel("aws:admin-protection:")}},
		{"a token's labels", "/", "ALLOW r?", []string{
			rule("m", managedGroup("ATPRuleSet", `"ManagedRuleGroupConfigs":[{"LoginPath":"/login"}]`), asItIs), onLabel("token:"),
		}},
		{"a group that is not known", "/", "ALLOW m? r?", []string{rule("m", managedGroup("Future"), asItIs), onLabel("aws:future:")}},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, "verdict", summary(newWorld(t, c.rules...).send(browse(c.target))), c.want)
		})
	}
}

func TestManagedRateLimits(t *testing.T) {
	configured := func(group, config string) string {
		return managedGroup(group, fmt.Sprintf(`"ManagedRuleGroupConfigs":[{"AWSManagedRules%s":{%s}}]`, group, config))
	}
	login := with(post("u=a"), func(r *waf.Request) { r.Path = "/login/web" })
	for _, c := range []struct {
		name, statement string
		request         *waf.Request
		rule            string
		first           int // the first request that the rule stops, from 1
	}{
		{"no token", configured("BotControlRuleSet", `"InspectionLevel":"TARGETED"`), get("/"), "TGT_VolumetricIpTokenAbsent", 5},
		{"the common level", configured("BotControlRuleSet", `"InspectionLevel":"COMMON"`), get("/"),
			"TGT_VolumetricIpTokenAbsent", 0},
		{"logins", configured("ATPRuleSet", `"LoginPath":"/login"`), login, "VolumetricIpHigh", 21},
		{"logins by regex", configured("ATPRuleSet", `"LoginPath":"web$","EnableRegexInPath":true`), login, "VolumetricIpHigh", 21},
		{"logins by regex, in any case", configured("ATPRuleSet", `"LoginPath":"WEB$","EnableRegexInPath":true`), login, "VolumetricIpHigh", 21},
		{"other posts", configured("ATPRuleSet", `"LoginPath":"/login"`), post("u=a"), "VolumetricIpHigh", 0},
		{"the login page", configured("ATPRuleSet", `"LoginPath":"/login"`), get("/login"), "VolumetricIpHigh", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, rule("m", c.statement, asItIs))
			var stoppedBy []string
			for range 25 {
				stoppedBy = append(stoppedBy, terminating(w.send(c.request)))
			}
			equal(t, "first stopped", slices.Index(stoppedBy, c.rule)+1, c.first)
		})
	}
}
