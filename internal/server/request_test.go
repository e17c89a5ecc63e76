package server_test

import (
	"encoding/xml"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"

	"github.com/fakelb/fakelb/internal/server"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const (
	describeClassics = "Action=DescribeLoadBalancers&Version=2012-06-01"
	wafTarget        = "AWSWAF_20190729."
)

// signedAs returns the headers of a request that testkit.Account has signed for a service, and then more.
func signedAs(service string, more ...string) []string {
	return append(signedIn(testkit.Account, testkit.Region, service), more...)
}

func signedIn(account, region, service string) []string {
	scope := account + "/20260101/" + region + "/" + service + "/aws4_request"
	return []string{"Authorization", "AWS4-HMAC-SHA256 Credential=" + scope + ", SignedHeaders=host, Signature=00"}
}

func TestRequestsThatReachNoHandler(t *testing.T) {
	u := newUser(t)
	waf := func(operation string) []string { return signedAs("wafv2", "X-Amz-Target", wafTarget+operation) }
	for _, tc := range []struct {
		name, body string
		headers    []string
		rule, want string
	}{
		{
			"out of range", describeClassics + "&PageSize=0", nil, "request.constraint",
			"<Code>ValidationError</Code><Message>1 validation error detected: Value",
		},
		{"missing in JSON", "{}", waf("ListIPSets"), "request.constraint", `"ValidationException","message":"1 validation error detected`},
		{"missing in EC2", "Action=DeleteVpc&Version=2016-11-15", nil, "request.constraint", "<Errors><Error><Code>MissingParameter"},
		{"not a number", describeClassics + "&PageSize=many", nil, "request.malformed", "<Code>MalformedInput"},
		{"bad escape", describeClassics + "&Marker=%zz", signedAs("elasticloadbalancing"), "request.malformed", "URL-encoded"},
		{"not JSON", "{", waf("ListIPSets"), "request.malformed", "SerializationException"},
		{
			"unknown action", "Action=Fly&Version=2015-12-01", nil, "request.unknown-operation",
			"<Code>InvalidAction</Code><Message>Could not find operation Fly for version 2015-12-01",
		},
		{"action of the other ELB", "Action=CreateTargetGroup&Version=2012-06-01", nil, "request.unknown-operation", "CreateTargetGroup"},
		{"no version", "Action=DescribeTags", signedAs("elasticloadbalancing"), "request.unknown-operation", "NO_VERSION_SPECIFIED"},
		{"unknown target", "{}", waf("Fly"), "request.unknown-operation", `"UnknownOperationException"`},
		{"rest of EC2", "Action=CreateTransitGateway&Version=2016-11-15", nil, "request.unknown-companion-operation", "--upstream"},
		{"no action", "", nil, "request.no-operation", "MissingAction"},
		{
			"JSON service", "{}", signedAs("kinesis", "X-Amz-Target", "Kinesis_20131202.ListStreams"),
			"request.unknown-service",
			`"message":"fakelb does not emulate kinesis ListStreams, so the action is not valid here; start it with --upstream`,
		},
		{
			"another service's use of a version", describeClassics,
			signedAs("redshift", "Content-Type", "application/x-www-form-urlencoded"), "request.unknown-service", "<ErrorResponse",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := u.send(http.MethodPost, "/", tc.body, tc.headers...)
			assert.Equal(t, r.status, http.StatusBadRequest)
			assert.Equal(t, r.header.Get(server.RuleHeader), tc.rule)
			assert.Contains(t, r.body, tc.want)
			assert.Equal(t, u.lastCall().Rule, tc.rule)
		})
	}
}

func TestAGapInAnOperationHasACodeOfItsOwn(t *testing.T) {
	r := newUser(t).send(http.MethodPost, "/", `{"Name":"/aws/service/other"}`, signedAs("ssm", "X-Amz-Target", "AmazonSSM.GetParameter")...)
	assert.Contains(t, r.body, `"NotEmulated"`, "a gap in fakelb")
	assert.Equal(t, server.IsGap(r.header.Get(server.RuleHeader)), true)
}

func TestS3IsRefusedInItsOwnShape(t *testing.T) {
	u := newUser(t)
	parts := u.Running().Parts
	parts.Services = nil // whichever the product has
	request, reply := httptest.NewRequest(http.MethodPut, "http://localhost/logs", nil), httptest.NewRecorder()
	request.Header.Set("Authorization", signedAs("s3")[1])
	server.New(parts).ServeHTTP(reply, request)
	assert.Equal(t, reply.Code, http.StatusBadRequest)
	assert.Equal(t, reply.Header().Get(server.RuleHeader), "request.unknown-service")
	assert.Contains(t, reply.Body.String(), "<Error><Code>InvalidAction</Code><Message>fakelb does not emulate s3", "is not valid")
	assert.Equal(t, u.lastCall().Rule, "request.unknown-service")
}

func TestAQueryComesByGETOrPOST(t *testing.T) {
	u := newUser(t)
	u.must(u.createClassic("web"))
	ids := map[string]bool{}
	for _, r := range []reply{
		u.send(http.MethodGet, "/?"+describeClassics, "", signedAs("elasticloadbalancing", "Accept", "text/html")...),
		u.send(http.MethodPost, "/", describeClassics, signedAs("elasticloadbalancing")...),
		u.send(http.MethodPost, "/?Version=2012-06-01", "Action=DescribeLoadBalancers", signedAs("elasticloadbalancing")...),
		u.send(http.MethodPost, "/behind/a/prefix", describeClassics, signedAs("elasticloadbalancing")...),
	} {
		id := r.header.Get("X-Amzn-Requestid")
		assert.Contains(t, r.body, "<LoadBalancerName>web<", "<RequestId>"+id+"<")
		assert.Equal(t, r.header.Get("Content-Type"), "text/xml")
		ids[id] = true
	}
	assert.Equal(t, len(ids), 4)
}

func TestTheCredentialScopeChoosesAccountAndRegion(t *testing.T) {
	u := newUser(t)
	for scope, want := range map[string]string{
		"444455556666/20260101/eu-west-1/sts/aws4_request":  "444455556666 eu-west-1",
		"AKIAEXAMPLE/20260101/cn-north-1/sts/aws4_request":  "000000000000 cn-north-1",
		"44445555666/20260101/local/sts/aws4_request":       "000000000000 local",
		"made/up/key/20260101/eu-west-1/sts/aws4_request":   "000000000000 eu-west-1",
		"444455556666/20260101/Not:Region/sts/aws4_request": "444455556666 us-east-1",
		"444455556666/20260101/global/sts/aws4_request":     "444455556666 us-east-1",
		"444455556666":  "444455556666 us-east-1",
		"/aws4_request": "000000000000 us-east-1",
		"":              "000000000000 us-east-1",
	} {
		const whoAmI = "/?Action=GetCallerIdentity&Version=2011-06-15"
		for _, r := range []reply{
			u.send(http.MethodGet, whoAmI, "", "Authorization", "AWS4-HMAC-SHA256 Credential="+scope),
			u.send(http.MethodGet, whoAmI+"&X-Amz-Credential="+url.QueryEscape(scope), ""),
		} {
			assert.Contains(t, r.body, "<Account>"+want[:12]+"<")
		}
		for _, c := range u.calls("") {
			assert.Equal(t, c.Account+" "+c.Region, want)
		}
		u.admin(http.MethodDelete, "calls", "")
	}
}

func TestAccountsAndRegionsAreApart(t *testing.T) {
	u := newUser(t)
	u.must(u.createClassic("web"))
	u.in(otherAccount, testkit.Region).wantClassics()
	china := u.in(testkit.Account, "cn-north-1")
	china.wantClassics()
	assert.Contains(t, *testkit.OK(china.createIPSet("office"))(t).Summary.ARN, "arn:aws-cn:wafv2:cn-north-1:111122223333:")
}

func TestAMarkerSurvivesTheDeletionOfWhatWasListed(t *testing.T) {
	u := newUser(t)
	want := []string{"a", "b", "c", "d"}
	for _, name := range want {
		u.must(u.createClassic(name))
	}
	var listed []string
	pages := elb.NewDescribeLoadBalancersPaginator(u.elb, &elb.DescribeLoadBalancersInput{PageSize: new(int32(2))})
	for pages.HasMorePages() {
		for _, lb := range testkit.OK(pages.NextPage(t.Context()))(t).LoadBalancerDescriptions {
			listed = append(listed, *lb.LoadBalancerName)
			u.must(u.deleteClassic(*lb.LoadBalancerName))
		}
	}
	assert.Equal(t, listed, want)

	for _, marker := range []string{"not base64!", "bm90IG91cnM"} {
		_, err := u.elb.DescribeLoadBalancers(t.Context(), &elb.DescribeLoadBalancersInput{Marker: &marker})
		testkit.Refused(t, err, "request.marker", "ValidationError: The marker '"+marker+"' is not valid")
	}
}

func TestAClientsTextStaysTextInAnError(t *testing.T) {
	const text = `</Message><b a="c">&`
	r := newUser(t).send(http.MethodPost, "/", "Version=2012-06-01&Action="+url.QueryEscape(text+"\x00\xff"))
	var refusal struct {
		Message string `xml:"Error>Message"`
	}
	if err := xml.Unmarshal([]byte(r.body), &refusal); err != nil {
		t.Fatal(err)
	}
	assert.Contains(t, refusal.Message, text)
}
