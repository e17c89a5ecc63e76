//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/fakelb/fakelb/internal/testkit"
)

// markup would add an element, and ask the server for an image, if the console ever parsed it.
const markup = `<img id="parsed" src="/parsed.png"><b>bold & plain</b>`

func TestConsoleShowsAConfigurationAndItsCalls(t *testing.T) {
	faults := filepath.Join(t.TempDir(), "faults.yaml")
	script := "faults: [{name: 'busy " + markup + "', match: {operation: CreateRule}, times: 1, error: {code: Throttling}}]"
	if err := os.WriteFile(faults, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	server := serve(t, "--fixtures", "../fixtures/shop.yaml", "--faults", faults)
	api := elbv2.New(elbv2.Options{
		BaseEndpoint: &server.URL, Region: testkit.Region, Retryer: aws.NopRetryer{},
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: testkit.Account, SecretAccessKey: "test"}, nil
		}),
	})
	shop := testkit.OK(api.DescribeLoadBalancers(t.Context(), &elbv2.DescribeLoadBalancersInput{}))(t).LoadBalancers[0]
	listeners := testkit.OK(api.DescribeListeners(t.Context(), &elbv2.DescribeListenersInput{LoadBalancerArn: shop.LoadBalancerArn}))(t)
	for _, want := range []string{"Throttling", "", "PriorityInUse"} {
		_, err := api.CreateRule(t.Context(), &elbv2.CreateRuleInput{
			ListenerArn: listeners.Listeners[0].ListenerArn, Priority: aws.Int32(7),
			Conditions: []types.RuleCondition{{Field: new("path-pattern"), Values: []string{"/sale"}}},
			Actions: []types.Action{{Type: types.ActionTypeEnumFixedResponse, FixedResponseConfig: &types.FixedResponseActionConfig{
				StatusCode: new("200"), ContentType: new("text/html"), MessageBody: new(markup),
			}}},
		})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Fatalf("CreateRule: got %v, want %q", err, want)
		}
	}

	p := render(t, server.URL+"/_fakelb/")
	p.shows("Live", "Web ACL shop-edge", "rate-limit block", "application load balancer shop active", *shop.DNSName,
		"Listener HTTPS:443", "10 path /api/* /graphql forward to api-blue 90% forward to api-green 10%",
		"api-blue 3/3 healthy", "10.0.1.21:8080 healthy", "classic load balancer warehouse", "i-07d2a9be514c8f3e2 InService")
	p.shows("CreateRule 400 Throttling", "CreateRule 200 created", "CreateRule 400 PriorityInUse", "rule elbv2.")
	p.shows("respond 200 "+markup, "busy "+markup+" 1 hit", "fault busy "+markup)
	if strings.Contains(p.dom, `<img id="parsed"`) || strings.Contains(p.dom, "<h1>We have moved") {
		t.Error("a user's markup became an element")
	}
	// One from the web ACL, three to listeners, and five to groups.
	if wires := strings.Count(p.dom, ` d="M`); wires != 9 {
		t.Errorf("%d wires are drawn, want 9", wires)
	}

	p = render(t, server.URL+"/_fakelb/?find=wareh")
	if p.shows("load balancer warehouse"); strings.Contains(p.text, "load balancer shop") {
		t.Error("the search did not leave the shop out")
	}
}

func TestConsoleExplainsAnEmptyView(t *testing.T) {
	server := serve(t)
	render(t, server.URL).shows("No load balancers yet", "fakelb env --endpoint "+server.URL, "None are armed", "No calls yet")
	render(t, server.URL+"/_fakelb/?account=me").shows("This view cannot be shown", `account "me" is not 12 digits`)
}

// page is what a browser made of a URL.
type page struct {
	t *testing.T
	// dom is the markup of the document, and text its text, with one space for each run of tags and spaces.
	dom, text string
}

// render loads a page in headless Chromium, which is $CHROMIUM or on the PATH, and gives its scripts a few seconds.
func render(t *testing.T, url string) page {
	t.Helper()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + t.TempDir(), "--enable-logging=stderr", "--virtual-time-budget=4000", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var log strings.Builder
	chromium := exec.CommandContext(ctx, cmp.Or(os.Getenv("CHROMIUM"), "chromium"), append(args, url)...)
	chromium.Stderr, chromium.WaitDelay = &log, 10*time.Second
	dom, err := chromium.Output()
	if err != nil {
		t.Fatalf("Chromium: %v\n%s", err, &log)
	}
	// An exception, or anything that the Content-Security-Policy stopped, goes to the browser's console.
	for line := range strings.Lines(log.String()) {
		if strings.Contains(line, ":CONSOLE") {
			t.Errorf("the page logged: %s", line)
		}
	}
	text := regexp.MustCompile(`(?:<(?:"[^"]*"|[^">])*>|\s)+`).ReplaceAllString(string(dom), " ")
	return page{t, string(dom), html.UnescapeString(text)}
}

func (p page) shows(texts ...string) {
	p.t.Helper()
	for _, want := range texts {
		if !strings.Contains(p.text, want) {
			p.t.Errorf("the page lacks %q; it shows:\n%s", want, p.text)
		}
	}
}
