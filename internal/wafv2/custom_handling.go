package wafv2

import (
	"strings"

	api "github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/wafv2/statement"
)

var (
	headersInAction  = Rules.AddQuota("wafv2-custom-headers-in-action", 10)
	requestHeaders   = Rules.AddQuota("wafv2-custom-request-headers", 100)
	responseHeaders  = Rules.AddQuota("wafv2-custom-response-headers", 100)
	responseBodies   = Rules.AddQuota("wafv2-custom-response-bodies", 50)
	bytesInBody      = Rules.AddQuota("wafv2-bytes-in-custom-response-body", 4<<10)
	bytesInAllBodies = Rules.AddQuota("wafv2-bytes-in-custom-response-bodies", 50<<10)

	insertedTwice = Rules.Add(invalid(duplicated, "CUSTOM_REQUEST_HANDLING", "%s", rule.Rule{
		ID: "wafv2.custom-request.duplicate-header", Evidence: rule.Quoted,
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/d42c7544/rules/wafv2/pf-wafv2-custom-request-handling/meta.yaml",
	}))
	respondedTwice = Rules.Add(invalid(duplicated, "CUSTOM_RESPONSE", "%s", rule.Rule{
		ID: "wafv2.custom-response.duplicate-header", Evidence: rule.Documented,
		Source: "https://docs.aws.amazon.com/waf/latest/APIReference/API_CustomResponse.html",
	}))
	contentType = Rules.Add(invalid(unsupportedToken, "CUSTOM_RESPONSE", "%s", rule.Rule{
		ID: "wafv2.custom-response.content-type", Evidence: rule.Documented,
		Source: "https://docs.aws.amazon.com/waf/latest/APIReference/API_CustomResponse.html",
	}))
	unknownBodyKey = Rules.Add(invalid(unresolved, "CUSTOM_RESPONSE", "%s", rule.Rule{
		ID: "wafv2.custom-response.body-key", Evidence: rule.Quoted,
		Source: "https://github.com/badmintoncryer/cdk-preflight/blob/163b8785/rules/wafv2/pf-wafv2-custom-response/meta.yaml",
	}))
)

func checkCustomHeaders(c *call.Context, actions []api.RuleAction) {
	name := func(h api.CustomHTTPHeader) string { return strings.ToLower(h.Name) }
	for _, action := range actions {
		checkDistinct(c, insertedTwice, statement.InsertedHeaders(action), name)
		headers := customResponse(action).ResponseHeaders
		checkDistinct(c, respondedTwice, headers, name)
		for _, h := range headers {
			if name(h) == "content-type" {
				c.Refuse(contentType, h.Name)
			}
		}
	}
}

func (set *ruleSet) checkBodyKeys(c *call.Context, actions []api.RuleAction) {
	for _, action := range actions {
		if key := customResponse(action).CustomResponseBodyKey; key != nil {
			if _, defined := set.Bodies[*key]; !defined {
				c.Refuse(unknownBodyKey, *key)
			}
		}
	}
}

func (set *ruleSet) customHandlingUsage(actions []api.RuleAction) usage {
	var mostHeaders, inserted, responded, largestBody, allBodies int
	for _, action := range actions {
		in, out := len(statement.InsertedHeaders(action)), len(customResponse(action).ResponseHeaders)
		mostHeaders, inserted, responded = max(mostHeaders, in, out), inserted+in, responded+out
	}
	for _, body := range set.Bodies {
		largestBody, allBodies = max(largestBody, len(body.Content)), allBodies+len(body.Content)
	}
	return usage{
		{headersInAction, mostHeaders}, {requestHeaders, inserted}, {responseHeaders, responded},
		{responseBodies, len(set.Bodies)}, {bytesInBody, largestBody}, {bytesInAllBodies, allBodies},
	}
}

func customResponse(a api.RuleAction) api.CustomResponse {
	return opt.Value(opt.Value(a.Block).CustomResponse)
}
