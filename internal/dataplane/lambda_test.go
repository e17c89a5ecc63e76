package dataplane_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/fakelb/fakelb/internal/api/lambdaapi"
	"github.com/fakelb/fakelb/internal/dataplane"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

const function = "arn:aws:lambda:us-east-1:" + testkit.Account + ":function:shop"

// newFunctionSite sets up site with a Lambda target, whose handler turns an event into a result. It returns the group.
func (s *stage) newFunctionSite(checked bool, handler func(event string) string) string {
	s.t.Helper()
	s.backEnd(function, func(w http.ResponseWriter, r *http.Request) {
		if r.Method+" "+r.URL.Path != "POST /2015-03-31/functions/function/invocations" {
			http.NotFound(w, r)
			return
		}
		event, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, handler(string(event)))
	})
	in := &elbv2.CreateTargetGroupInput{Name: new("shop"), TargetType: "lambda", HealthCheckEnabled: &checked}
	group := testkit.OK(s.elbv2.CreateTargetGroup(s.ctx, in))(s.t).TargetGroups[0].TargetGroupArn
	testkit.OK(s.elbv2.RegisterTargets(s.ctx, &elbv2.RegisterTargetsInput{
		TargetGroupArn: group, Targets: []types.TargetDescription{{Id: new(function)}},
	}))(s.t)
	s.forwardAll(s.newALB(), 80, *group)
	return *group
}

func returnEvent(event string) string {
	result, _ := json.Marshal(map[string]any{"statusCode": 200, "body": event})
	return string(result)
}

// decodeEvent leaves out the trace ID, which is random.
func decodeEvent(t *testing.T, text string) (event map[string]any) {
	t.Helper()
	assert.NoError(t, json.Unmarshal([]byte(text), &event))
	for _, member := range []string{"headers", "multiValueHeaders"} {
		headers, _ := event[member].(map[string]any)
		delete(headers, "x-amzn-trace-id")
	}
	return event
}

func TestAFunctionGetsTheLoadBalancersEvent(t *testing.T) {
	s := onLoopback(t)
	group := s.newFunctionSite(false, returnEvent)
	send := func() string {
		return s.open().request("GET /a%20b?k=1&k=x%2By&flag HTTP/1.1", "Host: web.localhost", "Cookie: a=1", "Cookie: b=2").body
	}
	common := `{"requestContext": {"elb": {"targetGroupArn": "` + group + `"}},
		"httpMethod": "GET", "path": "/a%20b", "body": "", "isBase64Encoded": false,`
	assert.Contains(t, send(), `"x-amzn-trace-id":"Root=1-`)
	assert.Equal(t, decodeEvent(t, send()), decodeEvent(t, common+`"queryStringParameters": {"k": "x%2By", "flag": ""},
		"headers": {"host": "web.localhost", "cookie": "b=2",
			"x-forwarded-for": "127.0.0.1", "x-forwarded-port": "80", "x-forwarded-proto": "http"}}`))

	s.set(group, "lambda.multi_value_headers.enabled", "true")
	assert.Equal(t, decodeEvent(t, send()), decodeEvent(t, common+`"multiValueQueryStringParameters": {"k": ["1", "x%2By"], "flag": [""]},
		"multiValueHeaders": {"host": ["web.localhost"], "cookie": ["a=1", "b=2"],
			"x-forwarded-for": ["127.0.0.1"], "x-forwarded-port": ["80"], "x-forwarded-proto": ["http"]}}`))
}

func TestABodyReachesAFunctionAsTextOrBase64(t *testing.T) {
	s := onLoopback(t)
	s.newFunctionSite(false, returnEvent)
	post := func(body string, headers ...string) reply {
		return s.send(s.proxied(), http.MethodPost, site, body, headers...)
	}
	assert.Contains(t, post("hi", "Content-Type: application/json; charset=utf-8").body, `"body":"hi","isBase64Encoded":false`)
	assert.Contains(t, post("hi", "Content-Type: application/x-www-form-urlencoded").body, `"body":"aGk=","isBase64Encoded":true`)
	assert.Contains(t, post("hi", "Content-Type: text/plain", "Content-Encoding: gzip").body, `"isBase64Encoded":true`)

	assert.Equal(t, post("\xff", "Content-Type: text/plain").StatusCode, 400)
	assert.Equal(t, post(strings.Repeat("a", 1<<20+1)).StatusCode, 413)
	assert.Equal(t, s.get(site, "Connection: Upgrade", "Upgrade: websocket").StatusCode, 400)
}

func TestAFunctionsResultBecomesTheReply(t *testing.T) {
	s := onLoopback(t)
	var result atomic.Value
	group := s.newFunctionSite(false, func(string) string { return result.Load().(string) })
	get := func(text string) reply {
		result.Store(text)
		return s.get(site)
	}
	const both = `{"statusCode": 201, "statusDescription": "201 Made", "isBase64Encoded": true, "body": "aGk=",
		"headers": {"content-type": "text/plain", "Content-Length": "99", "Transfer-Encoding": "chunked"},
		"multiValueHeaders": {"Set-Cookie": ["a=1", "b=2"]}}`
	got := get(both)
	got.Header.Del("Date")
	assert.Equal(t, got.Status+", "+got.body, "201 Made, hi")
	assert.Equal(t, got.Header, http.Header{"Content-Type": {"text/plain"}, "Content-Length": {"2"}, "Server": {"awselb/2.0"}})
	assert.Equal(t, get(`{"statusCode": 204, "body": "ignored"}`).summary(), "204")

	for text, want := range map[string]string{
		`Task timed out after 3.00 seconds`:                   "is not a JSON object",
		`{"errorMessage": "secret", "errorType": "KeyError"}`: "is an error, which its log has",
		`null`:                            "has no statusCode from 200 to 599",
		`{"StatusCode": 200}`:             "has no statusCode from 200 to 599",
		`{"statusCode": "200"}`:           "has a member statusCode that is not a number",
		`{"statusCode": 200, "body": {}}`: "has a member body that is not a string",
		`{"statusCode": 200, "body": "!", "isBase64Encoded": true}`:         "has a body that is not in base64",
		`{"statusCode": 200, "headers": {"A": "b\r\nC: d"}}`:                `has the header "A", which HTTP cannot carry`,
		`{"statusCode": 200, "body": "` + strings.Repeat("a", 1<<20) + `"}`: "is larger than 1 MB",
	} {
		assert.Equal(t, get(text).summary(), "502 the function's result "+want)
	}

	s.set(group, "lambda.multi_value_headers.enabled", "true")
	got = get(both)
	assert.Equal(t, got.cookies()+", "+got.Header.Get("Content-Type"), "Cookie: a=1; b=2, application/octet-stream")
}

func TestAFunctionIsCheckedWithAnEvent(t *testing.T) {
	s := onLoopback(t)
	var status atomic.Int32
	status.Store(200)
	events := make(chan string, 100)
	group := s.newFunctionSite(true, func(event string) string {
		events <- event
		return fmt.Sprintf(`{"statusCode": %d}`, status.Load())
	})
	assert.Contains(t, <-events, `"path":"/","queryStringParameters":{},"headers":{"user-agent":"ELB-HealthChecker/2.0"}`)
	s.awaitHealth(group, "healthy")
	status.Store(503)
	s.awaitHealth(group, "unhealthy Target.ResponseCodeMismatch Health checks failed with these codes: [503]")
}

func TestAFunctionThatLostItsPermissionIsNotInvoked(t *testing.T) {
	s := onLoopback(t)
	s.call("lambda", "CreateFunction", &lambdaapi.CreateFunctionInput{
		FunctionName: "shop", Role: "arn:aws:iam::" + testkit.Account + ":role/shop", Runtime: new("python3.13"), Handler: new("shop.handle"),
		Code: lambdaapi.FunctionCode{ZipFile: testkit.EmptyZip()},
	})
	s.call("lambda", "AddPermission", &lambdaapi.AddPermissionInput{
		FunctionName: "shop", StatementId: "elb", Action: "lambda:InvokeFunction", Principal: "elasticloadbalancing.amazonaws.com",
	})
	s.newFunctionSite(false, returnEvent)
	assert.Equal(t, s.get(site).StatusCode, 200)

	s.call("lambda", "RemovePermission", &lambdaapi.RemovePermissionInput{FunctionName: "shop", StatementId: "elb"})
	assert.Contains(t, s.get(site).summary(), "502", "no longer lets")
	assert.Contains(t, s.explain(dataplane.Question{URL: site}).Notes[0], "502", "no longer lets")
}
