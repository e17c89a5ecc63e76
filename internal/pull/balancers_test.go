package pull_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	sdk "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/pull"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func newBalancers(t *testing.T, options ...testkit.Option) *testkit.Server {
	t.Helper()
	t.Parallel()
	text := testkit.OK(os.ReadFile("testdata/balancers.yaml"))(t)
	options = append(options, testkit.CurrentRules, testkit.Quota("reserved-capacity-units-per-region", 200), withFixture(string(text)))
	return testkit.New(t, options...)
}

// balancerReplies holds replies as JSON, each under its input.
type balancerReplies struct {
	t     *testing.T
	texts map[string]string
}

func noteReply[In, Out, Option any](r balancerReplies, describe func(context.Context, *In, ...Option) (*Out, error), in In) *Out {
	out := testkit.OK(describe(r.t.Context(), &in))(r.t)
	r.texts[fmt.Sprintf("%T %s", in, testkit.OK(json.Marshal(in))(r.t))] = string(testkit.OK(json.Marshal(out))(r.t))
	return out
}

// describeBalancers reads all that both APIs say of an account.
func describeBalancers(t *testing.T, s *testkit.Server) map[string]string {
	r, v2, v1 := balancerReplies{t, map[string]string{}}, sdk.NewFromConfig(s.Config()), classic.NewFromConfig(s.Config())
	tags := func(arn *string) { noteReply(r, v2.DescribeTags, sdk.DescribeTagsInput{ResourceArns: []string{*arn}}) }
	for _, lb := range noteReply(r, v2.DescribeLoadBalancers, sdk.DescribeLoadBalancersInput{}).LoadBalancers {
		tags(lb.LoadBalancerArn)
		noteReply(r, v2.DescribeLoadBalancerAttributes, sdk.DescribeLoadBalancerAttributesInput{LoadBalancerArn: lb.LoadBalancerArn})
		noteReply(r, v2.DescribeCapacityReservation, sdk.DescribeCapacityReservationInput{LoadBalancerArn: lb.LoadBalancerArn})
		for _, l := range noteReply(r, v2.DescribeListeners, sdk.DescribeListenersInput{LoadBalancerArn: lb.LoadBalancerArn}).Listeners {
			tags(l.ListenerArn)
			noteReply(r, v2.DescribeListenerAttributes, sdk.DescribeListenerAttributesInput{ListenerArn: l.ListenerArn})
			noteReply(r, v2.DescribeListenerCertificates, sdk.DescribeListenerCertificatesInput{ListenerArn: l.ListenerArn})
			if lb.Type != "gateway" {
				for _, rule := range noteReply(r, v2.DescribeRules, sdk.DescribeRulesInput{ListenerArn: l.ListenerArn}).Rules {
					tags(rule.RuleArn)
				}
			}
		}
	}
	for _, g := range noteReply(r, v2.DescribeTargetGroups, sdk.DescribeTargetGroupsInput{}).TargetGroups {
		tags(g.TargetGroupArn)
		noteReply(r, v2.DescribeTargetGroupAttributes, sdk.DescribeTargetGroupAttributesInput{TargetGroupArn: g.TargetGroupArn})
		noteReply(r, v2.DescribeTargetHealth, sdk.DescribeTargetHealthInput{TargetGroupArn: g.TargetGroupArn})
	}
	for _, ts := range noteReply(r, v2.DescribeTrustStores, sdk.DescribeTrustStoresInput{}).TrustStores {
		tags(ts.TrustStoreArn)
		noteReply(r, v2.DescribeTrustStoreRevocations, sdk.DescribeTrustStoreRevocationsInput{TrustStoreArn: ts.TrustStoreArn})
	}
	noteReply(r, v2.DescribeAccountLimits, sdk.DescribeAccountLimitsInput{})

	for _, lb := range noteReply(r, v1.DescribeLoadBalancers, classic.DescribeLoadBalancersInput{}).LoadBalancerDescriptions {
		name := lb.LoadBalancerName
		noteReply(r, v1.DescribeTags, classic.DescribeTagsInput{LoadBalancerNames: []string{*name}})
		noteReply(r, v1.DescribeLoadBalancerAttributes, classic.DescribeLoadBalancerAttributesInput{LoadBalancerName: name})
		noteReply(r, v1.DescribeLoadBalancerPolicies, classic.DescribeLoadBalancerPoliciesInput{LoadBalancerName: name})
		noteReply(r, v1.DescribeInstanceHealth, classic.DescribeInstanceHealthInput{LoadBalancerName: name})
	}
	noteReply(r, v1.DescribeAccountLimits, classic.DescribeAccountLimitsInput{})
	return r.texts
}

func TestLoadBalancersReadBackTheSame(t *testing.T) {
	source := newBalancers(t, testkit.Quota("rules-per-application-load-balancer", 200), testkit.Quota("classic-listeners", 7))
	want := describeBalancers(t, source)
	copied, pulled := copyOf(t, source, pull.Choice{})
	assert.Equal(t, describeBalancers(t, copied), want)
	assert.Lacks(t, string(pulled.File), "the-real-secret", "idle_timeout", "ECDHE")

	file := withFixture(string(pulled.File))
	assert.Equal(t, describeBalancers(t, testkit.New(t, file, testkit.StrictRules, testkit.AWSTiming, testkit.KnownReferences)), want)
}

func TestARehearsedChangeIsHeldToTheRules(t *testing.T) {
	copied, _ := copyOf(t, newBalancers(t), pull.Choice{})
	client := sdk.NewFromConfig(copied.Config())
	front := testkit.OK(client.DescribeTargetGroups(t.Context(), &sdk.DescribeTargetGroupsInput{Names: []string{"front"}}))(t).TargetGroups[0]

	change := &sdk.ModifyTargetGroupInput{
		TargetGroupArn: front.TargetGroupArn, HealthCheckProtocol: front.HealthCheckProtocol, Matcher: front.Matcher,
		HealthCheckPath: new("/new"),
	}
	testkit.OK(client.ModifyTargetGroup(t.Context(), change))(t)
	change.HealthCheckProtocol = "HTTP"
	_, err := client.ModifyTargetGroup(t.Context(), change)
	testkit.Refused(t, err, "elbv2.target-group.nlb-protocol-change", "You cannot change")

	rules := testkit.OK(client.DescribeRules(t.Context(), &sdk.DescribeRulesInput{ListenerArn: secureListener(t, client)}))(t).Rules
	rules[0].Actions[0].AuthenticateOidcConfig.UseExistingClientSecret = new(true)
	testkit.OK(client.ModifyRule(t.Context(), &sdk.ModifyRuleInput{RuleArn: rules[0].RuleArn, Actions: rules[0].Actions}))(t)
}

func secureListener(t *testing.T, client *sdk.Client) *string {
	web := testkit.OK(client.DescribeLoadBalancers(t.Context(), &sdk.DescribeLoadBalancersInput{Names: []string{"web"}}))(t).LoadBalancers[0]
	found := testkit.OK(client.DescribeListeners(t.Context(), &sdk.DescribeListenersInput{LoadBalancerArn: web.LoadBalancerArn}))(t)
	return found.Listeners[0].ListenerArn
}

var balancerHeading = regexp.MustCompile(`(?m)^# (?:\w+ Load Balancer|Target group|Trust store) (\w+)$`)

func balancersIn(r *pull.Result) string {
	return strings.Join(list.Map(balancerHeading.FindAllSubmatch(r.File, -1), func(m [][]byte) string { return string(m[1]) }), " ")
}

func TestAChosenLoadBalancerBringsWhatItNames(t *testing.T) {
	source := newBalancers(t)
	for want, choice := range map[string]pull.Choice{
		"blue green clients web":            {Names: []string{"w*"}},
		"front blue green clients edge web": {Tags: map[string]string{"Tier": "edge"}},
		"old":                               {Names: []string{"old", "web"}, Tags: map[string]string{"Tier": "old"}},
	} {
		pulled := pullFrom(t, source, choice)
		assert.Equal(t, balancersIn(pulled), want)
		testkit.New(t, withFixture(string(pulled.File)))
	}
}

func TestADrainingTargetIsNotCopied(t *testing.T) {
	source := newBalancers(t, testkit.AWSTiming, testkit.Disable("elbv2.mutual-tls.trust-store-not-ready"))
	source.Advance(time.Hour)
	client := sdk.NewFromConfig(source.Config())
	green := testkit.OK(client.DescribeTargetGroups(t.Context(), &sdk.DescribeTargetGroupsInput{Names: []string{"green"}}))(t).TargetGroups[0]
	leaving := &sdk.DeregisterTargetsInput{TargetGroupArn: green.TargetGroupArn, Targets: []types.TargetDescription{{Id: new("192.168.0.1")}}}
	testkit.OK(client.DeregisterTargets(t.Context(), leaving))(t)

	file := string(pullFrom(t, source, pull.Choice{}).File)
	assert.Contains(t, file, "10.0.1.99")
	assert.Lacks(t, file, "192.168.0.1")
}

// editedELB changes the replies of a server to ELB's calls. Edit may answer a call with the code of an error instead.
type editedELB struct {
	client interface {
		Do(*http.Request) (*http.Response, error)
	}
	edit func(request, reply string) (edited, code string)
}

func (e editedELB) Do(r *http.Request) (*http.Response, error) {
	reply, err := e.client.Do(r)
	if err != nil || !strings.Contains(r.Header.Get("Authorization"), "/elasticloadbalancing/") {
		return reply, err
	}
	defer reply.Body.Close()
	sent, _ := r.GetBody()
	request, _ := io.ReadAll(sent)
	body, err := io.ReadAll(reply.Body)
	edited, code := e.edit(string(request), string(body))
	answer := &http.Response{StatusCode: reply.StatusCode, Header: reply.Header}
	if code != "" {
		answer.StatusCode, edited = http.StatusBadRequest, "<ErrorResponse><Error><Code>"+code+"</Code></Error></ErrorResponse>"
	}
	answer.Body = io.NopCloser(strings.NewReader(edited))
	return answer, err
}

func pullEdited(t *testing.T, source *testkit.Server, edit func(request, reply string) (edited, code string)) *pull.Result {
	t.Helper()
	config := source.Config()
	config.HTTPClient = editedELB{config.HTTPClient, edit}
	return testkit.OK(pull.Run(t.Context(), pull.Options{Config: config, APIs: app.APIs(), Progress: func(string) {}}))(t)
}

func TestWhatCannotBeReadOfALoadBalancerIsNamedAndTheRestLoads(t *testing.T) {
	source := newBalancers(t)
	for operation, want := range map[string]string{
		"DescribeTargetGroups":           "Target group blue could not be read",
		"DescribeTargetHealth":           "The targets of target group green could not be read",
		"DescribeRules":                  "The rules of listener HTTPS:443 of Application Load Balancer web could not be read",
		"DescribeTags":                   "The tags of Classic Load Balancers could not be read",
		"DescribeTrustStores":            "The trust stores of the account could not be read",
		"DescribeLoadBalancerAttributes": "The attributes of Network Load Balancer edge could not be read",
		"DescribeLoadBalancerPolicies":   "The policies of Classic Load Balancer old could not be read",
	} {
		pulled := pullEdited(t, source, func(request, reply string) (string, string) {
			if strings.HasPrefix(request, "Action="+operation+"&") {
				return "", "AccessDenied"
			}
			return reply, ""
		})
		assert.Contains(t, strings.Join(pulled.LeftOut, "\n"), want)
		assert.Contains(t, balancersIn(pulled), "edge inspection web old")
		testkit.New(t, withFixture(string(pulled.File)))
	}
}

func TestWhatIsDeletedDuringAPullTakesNothingElseWithIt(t *testing.T) {
	pulled := pullEdited(t, newBalancers(t), func(request, reply string) (string, string) {
		isGone := strings.Contains(request, "%2Finspection%2F") || strings.Contains(request, "%2Fgreen%2F") ||
			strings.Contains(request, "Action=DescribeTags") && strings.Contains(request, "%2Funused%2F")
		if isGone {
			return "", "LoadBalancerNotFound"
		}
		return reply, ""
	})
	assert.Equal(t, balancersIn(pulled), "appliances blue front unused clients edge web old")
	assert.Contains(t, string(pulled.File), "# A stand-in for target group green", "{Key: Team, Value: shop}", "{Key: Name, Value: api}")
	testkit.New(t, withFixture(string(pulled.File)))
}

func TestWhatOnlyAWSReturnsOfALoadBalancerLoads(t *testing.T) {
	const foreign = "arn:aws:elasticloadbalancing:us-east-1:999999999999:truststore/clients/"
	asAWS := strings.NewReplacer(
		"<Attributes>", "<Attributes><member><Key>added.next_year</Key><Value>yes</Value></member>",
		"<AdditionalAttributes>", "<AdditionalAttributes><member><Key>elb.added</Key><Value>yes</Value></member>",
		"<Tags>", "<Tags><member><Key>aws:cloudformation:stack-name</Key><Value>shop</Value></member>",
		"</Certificates><DefaultActions>", "<member><CertificateArn>arn:added</CertificateArn></member></Certificates><DefaultActions>",
		"TLS13-1-2-2021-06", "TLS14-2030-01",
		"<Mode>verify</Mode>", "<Mode>verify</Mode><TrustStoreAssociationStatus>active</TrustStoreAssociationStatus>",
		strings.Replace(foreign, "999999999999", testkit.Account, 1), foreign,
		"<Priority>20</Priority>", "<Priority>20</Priority><Novelty>1</Novelty>",
	)
	pulled := pullEdited(t, newBalancers(t), func(_, reply string) (string, string) { return asAWS.Replace(reply), "" })
	assert.Contains(t, strings.Join(pulled.LeftOut, "\n"), "is another account's", "listener HTTPS:443", "Novelty")

	assert.Lacks(t, string(pulled.File), "arn:added")

	copied := testkit.New(t, withFixture(string(pulled.File)), testkit.KnownReferences)
	assert.Contains(t, fmt.Sprint(describeBalancers(t, copied)), `{"Key":"added.next_year","Value":"yes"}`,
		`{"Key":"elb.added","Value":"yes"}`, "aws:cloudformation:stack-name", "TLS14-2030-01", `"TrustStoreAssociationStatus":"active"`, foreign)
}

func TestAPresignedLocationIsNeverWritten(t *testing.T) {
	pulled := pullEdited(t, newBalancers(t), func(_, reply string) (string, string) {
		return strings.Replace(reply, "s3://pki/ca.pem", "https://bundles.example.com/ca.pem?X-Amz-Signature=5ec2e7", 1), ""
	})
	assert.Lacks(t, string(pulled.File), "5ec2e7", "bundles.example.com")
	assert.Contains(t, string(pulled.File), "CaCertificatesBundleS3Bucket: NOT-COPIED")
}

func TestTheOrderInWhichLoadBalancersAreListedChangesNothing(t *testing.T) {
	source := newBalancers(t)
	stored := []string{"Actions", "DefaultActions", "Conditions", "Values"} // whose order is a rule's own
	reversed := pullEdited(t, source, func(_, reply string) (string, string) {
		const open, end = "<member>", "</member>"
		var reverse func(text string) (done, rest string)
		reverse = func(text string) (done, rest string) { // up to the end of the member that text is in
			for {
				start := strings.Index(text, open)
				if stop := strings.Index(text, end); start < 0 || stop < start {
					before, after, _ := strings.Cut(text, end)
					return done + before, after
				}
				done, text = done+text[:start], text[start:]
				var members []string
				for strings.HasPrefix(text, open) {
					var member string
					member, text = reverse(text[len(open):])
					members = append(members, open+member+end)
				}
				list := strings.Trim(done[strings.LastIndex(done, "<"):], "<>")
				if isWeighted := strings.Contains(members[0], "<Weight>"); !slices.Contains(stored, list) && !isWeighted {
					slices.Reverse(members)
				}
				done += strings.Join(members, "")
			}
		}
		edited, _ := reverse(reply)
		return edited, ""
	})
	assert.Equal(t, callsOf(reversed), callsOf(pullFrom(t, source, pull.Choice{})))
}

func TestExplainFindsACopyByItsRealName(t *testing.T) {
	source := newBalancers(t)
	copied, _ := copyOf(t, source, pull.Choice{})
	named := &sdk.DescribeLoadBalancersInput{Names: []string{"web"}}
	web := testkit.OK(sdk.NewFromConfig(source.Config()).DescribeLoadBalancers(t.Context(), named))(t).LoadBalancers[0]

	question := strings.NewReader(`{"url": "https://` + *web.DNSName + `/v1/cart"}`)
	request := testkit.OK(http.NewRequestWithContext(t.Context(), http.MethodPost, copied.URL+"/_fakelb/explain", question))(t)
	reply, err := copied.Config().HTTPClient.Do(request)
	assert.NoError(t, err)
	defer reply.Body.Close()
	assert.Contains(t, string(testkit.OK(io.ReadAll(reply.Body))(t)), *web.LoadBalancerArn, "targetgroup/blue/")
}

func TestAPullFailsIfATargetGroupIsReplacedMeanwhile(t *testing.T) {
	config := newBalancers(t).Config()
	config.HTTPClient = editedELB{config.HTTPClient, func(request, reply string) (string, string) {
		if strings.Contains(request, "Action=DescribeRules") {
			reply = strings.ReplaceAll(reply, "targetgroup/green/", "targetgroup/green/0")
		}
		return reply, ""
	}}
	_, err := pull.Run(t.Context(), pull.Options{Config: config, APIs: app.APIs(), Progress: func(string) {}})
	assert.Contains(t, fmt.Sprint(err), "target group green was replaced")
}
