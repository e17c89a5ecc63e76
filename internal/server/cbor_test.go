package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"
	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestAnyJSONServiceAlsoSpeaksCBOR(t *testing.T) {
	u := newUser(t)
	send := func(service, operation, body string) (reply, cbor.Map) {
		r := u.send(http.MethodPost, "/service/AWSWAF_20190729/operation/"+operation, body,
			signedAs(service, "Smithy-Protocol", "rpc-v2-cbor")...)
		assert.Equal(t, r.header.Get("Smithy-Protocol")+" "+r.header.Get("Content-Type"), "rpc-v2-cbor application/cbor")
		return r, testkit.OK(cbor.Decode([]byte(r.body)))(t).(cbor.Map)
	}
	visibility := cbor.Map{
		"SampledRequestsEnabled": cbor.Bool(true), "CloudWatchMetricsEnabled": cbor.Bool(false), "MetricName": cbor.String("m"),
	}
	rules := cbor.List{cbor.Map{
		"Name": cbor.String("bytes"), "Priority": cbor.Uint(7), "Action": cbor.Map{"Block": cbor.Map{}}, "VisibilityConfig": visibility,
		"Statement": cbor.Map{"ByteMatchStatement": cbor.Map{
			"SearchString": cbor.Slice("\xff\x00"), "FieldToMatch": cbor.Map{"UriPath": cbor.Map{}}, "PositionalConstraint": cbor.String("CONTAINS"),
			"TextTransformations": cbor.List{cbor.Map{"Priority": cbor.Uint(0), "Type": cbor.String("NONE")}},
		}},
	}}
	group := cbor.Map{
		"Name": cbor.String("g"), "Scope": cbor.String("REGIONAL"), "Capacity": cbor.Uint(50), "Rules": rules, "VisibilityConfig": visibility,
	}
	_, created := send("wafv2", "CreateRuleGroup", string(cbor.Encode(group)))
	arn := created["Summary"].(cbor.Map)["ARN"].(cbor.String)

	_, read := send("wafv2", "GetRuleGroup", string(cbor.Encode(cbor.Map{"ARN": arn})))
	assert.Equal(t, read["RuleGroup"].(cbor.Map)["Rules"], cbor.Value(rules))
	inJSON := testkit.OK(wafv2.NewFromConfig(u.Config()).GetRuleGroup(t.Context(), &wafv2.GetRuleGroupInput{ARN: new(string(arn))}))(t)
	assert.Equal(t, inJSON.RuleGroup.Rules[0].Statement.ByteMatchStatement.PositionalConstraint, types.PositionalConstraintContains)

	group["Capacity"] = cbor.NegInt(1)
	for body, code := range map[string]cbor.String{
		string(cbor.Encode(group)): "ValidationException", "": "ValidationException", "{}": "SerializationException",
		"\x80": "SerializationException", strings.Repeat("\x81", 1<<20): "ValidationException",
	} {
		r, failure := send("wafv2", "CreateRuleGroup", body)
		assert.Equal(t, r.status, http.StatusBadRequest)
		assert.Equal(t, failure["__type"], cbor.Value(code))
	}
	_, failure := send("monitoring", "PutMetricAlarm", "")
	assert.Contains(t, string(failure["message"].(cbor.String)), "does not emulate monitoring PutMetricAlarm")
}
