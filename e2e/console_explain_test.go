//go:build e2e

package e2e

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	waftypes "github.com/aws/aws-sdk-go-v2/service/wafv2/types"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/fakelb/fakelb/internal/testkit"
)

// protect puts the web ACL "open", which has no rules, in the place of the shop's.
func (s *shop) protect(allow waftypes.AllowAction) {
	waf := wafv2.NewFromConfig(s.config(testkit.Account))
	acl := testkit.OK(waf.CreateWebACL(s.t.Context(), &wafv2.CreateWebACLInput{
		Name: new("open"), Scope: "REGIONAL", DefaultAction: &waftypes.DefaultAction{Allow: &allow},
		VisibilityConfig: &waftypes.VisibilityConfig{MetricName: new("m")},
	}))(s.t).Summary
	testkit.OK(waf.AssociateWebACL(s.t.Context(), &wafv2.AssociateWebACLInput{WebACLArn: acl.ARN, ResourceArn: s.lb.LoadBalancerArn}))(s.t)
}

func TestConsoleLightsUpTheWayOfARequest(t *testing.T) {
	t.Parallel()
	s := serveShop(t)
	const field, way = "[name=url]", `[...document.querySelectorAll(".on-way[data-id]")].map((e) => e.dataset.id)`
	p := browse(t, laptop, s.console+"?account=444455556666")

	p.enter(field, "https://shop.localhost/api/cart")
	p.shows("#answer", "forwarded to api-blue (90%) or api-green (10%)", "Not evaluated (9), so AWS may decide otherwise")
	p.equals(way, "shop-edge,shop,HTTPS:443,10,api-blue,api-green")
	p.equals(`document.querySelectorAll("path.on-way").length`, "4")
	p.equals("location.search", "?account=111122223333&url=https%3A%2F%2Fshop.localhost%2Fapi%2Fcart&region=us-east-1")

	p.enter(field, "https://shop.localhost/?file=../../etc/passwd")
	p.shows("#answer", "status 403: BLOCK by its rule aws-common/GenericLFI_QUERYARGUMENTS")
	p.equals(way, "shop-edge,aws-common")

	// A header that the web ACL adds goes nowhere if the load balancer answers.
	s.protect(waftypes.AllowAction{CustomRequestHandling: &waftypes.CustomRequestHandling{
		InsertHeaders: []waftypes.CustomHTTPHeader{{Name: new("seen"), Value: new("yes")}},
	}})
	p.enter(field, "https://shop.localhost/")
	p.shows("#answer", "Target gets shop.localhost/ x-amzn-waf-seen: yes")
	p.enter(field, "http://shop.localhost/")
	p.equals(textOf("#answer dt"), "Listener | Reply")

	s.createClassic("test", "warehouse")
	p.enter(field, "warehouse.localhost:81")
	p.shows("#answer", "warehouse has no listener for TCP port 81; its listeners are [HTTP:80]")
	p.enter(field, "warehouse.localhost")
	p.equals(way, "warehouse,HTTP:80,default,instances")

	// The user's own domain, and a header that must stay out of the address.
	p.click(".back a")
	p.equals(textOf(".balancer h3"), "shop | warehouse")
	p.click("#question-more summary")
	p.enter("[name=headers]", "X-Canary: always")
	p.enter(field, "https://me@www.example.com/")
	p.shows("#answer", `no load balancer is called "www.example.com"`, "Send it, with www.example.com as its Host header")
	p.click("#answer a")
	p.shows("#answer", "forwarded to api-green", "Target gets www.example.com/")
	p.shows(".rule[data-id='10'] .why", `Skipped: path "/" does not match`)
	p.equals(`location.search.includes("always")`, "false")
	p.do(chromedp.SendKeys(chromedp.CSS("#skip"), kb.Enter))
	p.equals("document.activeElement.id", "activity")
	p.do(chromedp.Reload())
	p.equals(way, "open,shop,HTTPS:443,20,api-green")
}
