package console_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
)

const strayGroup = "{call: elbv2.CreateTargetGroup, input: {Name: api-#, TargetType: lambda}}"

func in(account, region string, calls ...string) testkit.Option {
	return fixture("account: '" + account + "'\nregion: " + region + "\ncalls: [" + strings.Join(calls, ", ") + "]")
}

func TestASearchFindsWhateverThePictureShows(t *testing.T) {
	s := testkit.New(t, shop(t))
	for find, want := range map[string]string{
		"API-blue": "[shop]", "shop-edge": "[shop]", "rate-limit": "[shop]", "10.0.1.31": "[shop]", "old.example": "[shop]",
		"x-canary": "[shop]", "HTTP:80": "[shop warehouse]", "i-07d2": "[warehouse]", "api-red": "[]",
	} {
		shows(t, find, names(draw(t, s, "find="+url.QueryEscape(find))), want)
	}
	const elbv2 = "arn:aws:elasticloadbalancing:us-east-1:111122223333:"
	for arn, name := range map[string]string{
		elbv2 + "targetgroup/storefront/01": "storefront", elbv2 + "loadbalancer/app/shop/01": "shop",
		elbv2 + "listener/app/shop/01/02": "shop", elbv2 + "listener-rule/app/shop/01/02/03": "shop",
		"arn:aws:wafv2:us-east-1:111122223333:regional/webacl/shop-edge/01": "shop-edge",
	} {
		p := draw(t, s, "find="+url.QueryEscape(arn))
		shows(t, arn, []any{p.Find, names(p)}, "["+name+" [shop]]")
	}
}

func TestASearchLooksInOtherAccountsAndRegions(t *testing.T) {
	s := testkit.New(t, testkit.OnDisk, shop(t),
		in("111122223333", "us-west-2", repeat(1, strayGroup)...), in("444455556666", "eu-west-1", repeat(14, strayGroup)...))
	warehouse := draw(t, s, "").Balancers[1]

	const away = "account=777788889999&find="
	for query, want := range map[string]string{
		"find=api-13":               "{[{target group api-13 444455556666 eu-west-1}] 0}",
		"find=api-blue":             "{[] 0}",
		away + "edge":               "{[{web ACL shop-edge 111122223333 us-east-1}] 0}",
		away + warehouse.DNSName:    "{[{load balancer warehouse 111122223333 us-east-1}] 0}",
		"region=us-west-2&find=blu": "{[{target group api-blue 111122223333 us-east-1}] 0}",
		// A view with no load balancer says where there are some.
		away: "{[{load balancer shop 111122223333 us-east-1} {load balancer warehouse 111122223333 us-east-1}] 0}",
		"":   "{[] 0}",
	} {
		shows(t, query, draw(t, s, query).Elsewhere, want)
	}
	found := draw(t, s, "find=api-").Elsewhere
	shows(t, "many", []any{found.Items[0], len(found.Items), found.More}, "[{target group api-1 111122223333 us-west-2} 12 3]")
}

func TestTheDefaultViewHasALoadBalancerIfAnyHas(t *testing.T) {
	stray := repeat(1, strayGroup)
	s := testkit.New(t, shop(t), in("000000000000", "us-east-1", stray...), in("111122223333", "eu-west-1", stray...))
	for query, want := range map[string]string{
		"":                     "[111122223333 us-east-1]",
		"account=111122223333": "[111122223333 us-east-1]",
		"account=000000000000": "[000000000000 us-east-1]",
		"region=us-west-1":     "[000000000000 us-west-1]",
	} {
		p := draw(t, s, query)
		shows(t, query, []string{p.Account, p.Region}, want)
	}
}
