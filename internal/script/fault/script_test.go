package fault_test

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/script/fault"
	"github.com/fakelb/fakelb/internal/script/yamlfile"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
)

const everyKey = `
seed: 7
faults:
  - name: certificate-not-yet-visible
    match:
      service: elb
      operation: CreateLoadBalancer*
      except: [CreateLoadBalancerPolicy]
      account: 011122223333
      region: eu-*
      input: {LoadBalancerName: web-*}
    after: 1
    times: 2
    probability: 0.3
    for: 30s
    error: {code: CertificateNotFound, message: Not yet, status: 404}
  - sequence:
      - {delay: 2s, jitter: 500ms}
      - pass: true
      - {disconnect: true, commit: true}
      - {truncate: true, stale: 5s, page_size: 1, conflict: true}
      - provision: {takes: 2m, ends: failed}
  - throttle: {burst: 2, per_second: 0.5, per_operation: true}
`

func TestEveryKeyIsRead(t *testing.T) {
	want := &fault.Script{Seed: 7, Faults: []fault.Fault{
		{
			Name: "certificate-not-yet-visible",
			Match: fault.Match{
				Service: fault.Globs{"elb"}, Operation: fault.Globs{"CreateLoadBalancer*"}, Except: fault.Globs{"CreateLoadBalancerPolicy"},
				Account: fault.Globs{"011122223333"}, Region: fault.Globs{"eu-*"}, Input: map[string]string{"LoadBalancerName": "web-*"},
			},
			After: 1, Times: new(2), Probability: new(0.3), For: 30 * time.Second,
			Effect: fault.Effect{ErrorEffect: fault.ErrorEffect{Error: &fault.Error{Code: "CertificateNotFound", Message: "Not yet", Status: 404}}},
		},
		{Sequence: make([]fault.Effect, 5)},
		{},
	}}
	steps := want.Faults[1].Sequence
	steps[0].Delay, steps[0].Jitter = 2*time.Second, 500*time.Millisecond
	steps[1].Pass = true
	steps[2].Disconnect, steps[2].Commit = true, true
	steps[3].Truncate, steps[3].Stale, steps[3].PageSize, steps[3].Conflict = true, 5*time.Second, 1, true
	steps[4].Provision = &fault.Provision{Takes: 2 * time.Minute, Ends: "failed"}
	want.Faults[2].Throttle = &fault.Throttle{Burst: 2, PerSecond: 0.5, PerOperation: true}

	got, err := fault.Parse([]byte(everyKey), app.APIs())
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestAMistakeIsRefusedWithItsLine(t *testing.T) {
	apis := app.APIs()
	for mistake, want := range map[string]string{
		"dissconnect: true":                            `unknown key "dissconnect"; the nearest is "disconnect"`,
		"match: {operaton: X}":                         `unknown key "operaton"; the nearest is "operation"`,
		"sequence: [{eror: {code: A}}]":                `unknown key "eror"; the nearest is "error"`,
		"match: {service: waf}":                        `unknown service "waf"; the nearest is "wafv2"`,
		"match: {operation: createrule}":               `unknown operation "createrule"; the nearest is "CreateRule"`,
		"match: {except: Fly*}":                        `unknown operation "Fly*"`,
		"match: {service: sts, except: '*'}":           "except leaves no operation",
		"match: {service: elb, operation: CreateRule}": `unknown operation "CreateRule"`,
		"match: {account: 1234}":                       "account must be 12 digits",
		"match: {region: EU}":                          "region must be",
		"match: {operation: CreateRule, input: {Priorty: 1}}": `in the input of CreateRule: unknown member "Priorty"; ` +
			`the nearest is "Priority"`,
		"match: {operation: CreateRule, input: {Actions: forward}}": "is not a single value",
		"match: {operation: {a: b}}":                                "expected a list",
		"match: {operation: *}":                                     "needs quotes",
		"match: {account: }":                                        `key "account" is empty`,
		"match: {operation: null}":                                  `key "operation" is empty`,
		"match: {operation: CreateRule, input: {Priority: ~}}":      `key "Priority" is empty`,
		"match:":                                 `key "match" is empty`,
		"times:":                                 `key "times" is empty`,
		"probability:":                           `key "probability" is empty`,
		"for:":                                   `key "for" is empty`,
		"match: {account: ''}":                   "account must be 12 digits",
		"match: {operation: ''}":                 `unknown operation ""`,
		"match: {account: []}":                   "account is an empty list",
		"match: {operation: []}":                 "operation is an empty list",
		"after: 1":                               "no effect is given",
		"after: -1":                              "after cannot be negative",
		"times: 0":                               "times must be at least 1",
		"times: twice":                           "expected a whole number, but found `twice`",
		"probability: 30":                        "probability must be from 0 to 1",
		"probability: .nan":                      "expected a number, but found `.nan`",
		"for: -1s":                               "for cannot be negative",
		"delay: 5":                               "expected a duration with a unit",
		"delay: 1h":                              "delay must be from 0 to 10m0s",
		"jitter: -1s":                            "jitter must be",
		"stale: 1h":                              "stale must be from 0 to 15m0s",
		"page_size: -1":                          "page_size must be at least 1",
		"error: Throttling":                      "expected keys and values",
		"error: {message: No}":                   "code must be an AWS error code",
		"error: {code: A, status: 200}":          "status must be from 400 to 599",
		"commit: true":                           "commit needs error or disconnect",
		"throttle: {per_second: 1}":              "burst must be at least 1",
		"throttle: {burst: 1, per_second: .inf}": "expected a number, but found `.inf`",
		"throttle: {burst: 1, per_second: -1}":   "per_second must be a number",
		"provision: {ends: badly}":               "ends must be active or failed",
		"provision: {takes: -1s}":                "takes cannot be negative",
		"sequence: [{throttle: {burst: 1}}]":     "throttle cannot be a step",
		"sequence: [{pass: true, conflict: true}]":       "pass cannot go with another effect",
		"sequence: [{disconnect: true, truncate: true}]": "disconnect sends no reply",
		"sequence: [{pass: true}]\n    delay: 1s":        "cannot have an effect beside it",
		"sequence: [{pass: true}, ~]":                    "an item of the list is empty",
		"times: 2\n    sequence: [{pass: true}]":         "times cannot go with a sequence",
		"conflict: true\n    match: {service: elb}":      "only wafv2 has lock tokens",
		"page_size: 1\n    match: {operation: Create*}":  "no matching operation has pages",
		"provision: {}\n    match: {service: elb}":       "it acts on elbv2's CreateLoadBalancer",
		"name: " + strings.Repeat("n", 201):              "name may have at most 200 bytes",
	} {
		_, err := fault.Parse([]byte("faults:\n  - pass: true\n  - "+mistake+"\n"), apis)
		if err == nil || !strings.HasPrefix(err.Error(), "line 3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 3 and %q", mistake, err, want)
		}
	}
}

func TestTheListSpellsAFaultAsAScriptDoes(t *testing.T) {
	injector := armed(t, `faults:
- {name: a, match: {service: [elb], except: [], region: [eu-*, us-*]}, for: 90s, probability: 0, delay: 1s, jitter: 1ms}
- {match: {input: {}}, sequence: [{provision: {}}, {error: {code: A}, commit: true}]}`)
	const want = `[{"delay":"1s","effects":["delay"],"for":"1m30s","hits":0,"jitter":"1ms",` +
		`"match":{"region":["eu-*","us-*"],"service":"elb"},"matched":0,"name":"a","pending":0,"probability":0,"used_up":false},` +
		`{"effects":["sequence"],"hits":0,"matched":0,"name":"fault-2","pending":2,` +
		`"sequence":[{"provision":{}},{"commit":true,"error":{"code":"A"}}],"unmet":"fired 0 of 2 times","used_up":false}]`
	if got, err := json.Marshal(injector.List("", store.Clocks{})); err != nil || string(got) != want {
		t.Errorf("%v (-want +got):\n%s", err, cmp.Diff(want, string(got)))
	}
}

func TestTheManualHasEveryKeyOfEveryEffect(t *testing.T) {
	manual := string(testkit.OK(os.ReadFile("../../../docs/faults.md"))(t))
	for _, field := range reflect.VisibleFields(reflect.TypeFor[fault.Effect]()) {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); !field.Anonymous && !strings.Contains(manual, "`"+key+": ") {
			t.Errorf("docs/faults.md lacks %s", key)
		}
	}
}

// A script that decodes is refused with a line. Or it can be armed and fired, and reads back the same
// from its own JSON and from that of its list.
func FuzzParse(f *testing.F) {
	f.Add([]byte(everyKey))
	f.Add([]byte(`{"faults": [{"name": "\u007f\u0085 😀 <<", "match": {"input": {"Tags.Key": "2001-01-01"}}, "jitter": "1ns"}]}`))
	for _, name := range fault.BuiltInNames() {
		script, _ := fault.BuiltIn(name)
		f.Add(script)
	}
	apis := app.APIs()
	f.Fuzz(func(t *testing.T, data []byte) {
		script, err := fault.Parse(data, apis)
		if err != nil {
			if _, unread := yamlfile.Decode(data, new(fault.Script)); unread == nil && !strings.HasPrefix(err.Error(), "line ") {
				t.Errorf("%q names no line", err)
			}
			return
		}
		again, err := fault.Parse(testkit.OK(yamlfile.Marshal(script))(t), apis)
		if diff := cmp.Diff(script, again, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("%v (-script +again):\n%s", err, diff)
		}
		var injector fault.Injector
		if err := injector.Replace("", script); err != nil {
			t.Fatal(err)
		}
		for i := range apis[0].Operations {
			if firing := injector.Decide(callOf("elbv2", apis[0].Operations[i].Name)); firing != nil && len(firing.Effects) == 0 {
				t.Errorf("%s fired with no effect", firing.Name)
			}
		}
		listed := injector.List("", store.Clocks{})
		var read []fault.Status
		document, err := json.Marshal(listed)
		if err == nil {
			err = json.Unmarshal(document, &read)
		}
		if diff := cmp.Diff(listed, read, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("%v (-listed +read):\n%s", err, diff)
		}
	})
}

func TestACodeThatIsNearlyAKnownOneGetsAHint(t *testing.T) {
	apis, rules := app.APIs(), app.Rules()
	for code, want := range map[string]string{
		"Throtling":                 "Throttling",
		"throttling":                "Throttling",
		"TargetGroupNotFounds":      "TargetGroupNotFound",
		"WafInternalErrorException": "WAFInternalErrorException", // which only the model has
		"InvalidVpcId.NotFound":     "InvalidVpcID.NotFound",
		"AccessDenid":               "AccessDenied",
		"Throttling":                "",
		"SomethingOfOurOwn":         "",
	} {
		script, err := fault.Parse([]byte("faults: [{sequence: [{pass: true}, {error: {code: "+code+"}}]}]"), apis)
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(script.Hints(apis, rules), "")
		if (got == "") != (want == "") || want != "" && !strings.HasSuffix(got, `mean "`+want+`"?`) {
			t.Errorf("%s: got %q, want a hint of %q", code, got, want)
		}
	}
}
