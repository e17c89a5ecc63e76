package wire_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fakelb/fakelb/internal/api/wafv2api"
	"github.com/fakelb/fakelb/internal/aws/wire"
)

// FuzzCBOR asks that a body be refused as the client's mistake, or read the same once it has been written again.
func FuzzCBOR(f *testing.F) {
	f.Add(wire.CBOR{}.AppendResult(nil, "", "", &wafv2api.GetSampledRequestsInput{
		WebAclArn: "arn:aws:wafv2:us-east-1:111122223333:regional/webacl/a/b", RuleMetricName: "m", Scope: "REGIONAL", MaxItems: 5,
		TimeWindow: wafv2api.TimeWindow{StartTime: time.UnixMilli(1500), EndTime: time.Unix(2e9, 0)},
	}))
	f.Fuzz(func(t *testing.T, body []byte) {
		var input, again wafv2api.GetSampledRequestsInput
		if err := (wire.CBOR{}).Decode(wire.Request{Body: body}, &input); err != nil {
			if _, ok := errors.AsType[*wire.InputError](err); !ok {
				t.Fatalf("got %T: %v", err, err)
			}
			return
		}
		err := wire.CBOR{}.Decode(wire.Request{Body: wire.CBOR{}.AppendResult(nil, "", "", &input)}, &again)
		near := cmp.Comparer(func(a, b time.Time) bool { return a.Sub(b).Abs() <= 2*time.Millisecond })
		if diff := cmp.Diff(input, again, near); err != nil || diff != "" {
			t.Fatalf("reads differently (%v): %s", err, diff)
		}
	})
}

func TestCBORHasTheLibrarysLimitOfLevels(t *testing.T) {
	for levels, want := range map[int]string{128: "", 129: "A request in CBOR may be nested at most 128 levels deep"} {
		body := strings.Repeat("\xa1\x61x", levels-1) + "\xa0" // {"x": {"x": … {}}}
		var got string
		if err := (wire.CBOR{}).Decode(wire.Request{Body: []byte(body)}, &struct{}{}); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%d levels: got %q, want %q", levels, got, want)
		}
	}
}
