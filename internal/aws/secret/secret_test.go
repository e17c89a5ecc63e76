package secret

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestMarshalLeavesSecretsOutAtAnyDepth(t *testing.T) {
	for _, tc := range []struct {
		document, want string
		values         []string
	}{
		{`{"b":1,"a":"PrivateKey"}`, `{"b":1,"a":"PrivateKey"}`, nil},
		{`{"a": "\":", "b:c": ":", "Password" : "z"}`, `{"Password":"(redacted)","a":"\":","b:c":":"}`, []string{"z"}},
		{`{"Value":"z","Attribute":"userData"}`, `{"Attribute":"userData","Value":"(redacted)"}`, []string{"z"}},
		{`{"UseExistingClientSecret":true}`, `{"UseExistingClientSecret":true}`, nil},
		{
			`{"a":[{"ClientSecret":"z","n":9007199254740993}],"user_data":"y"}`,
			`{"a":[{"ClientSecret":"(redacted)","n":9007199254740993}],"user_data":"(redacted)"}`, []string{"y", "z"},
		},
		{`{"UserData":{"Value":"z"}}`, `{"UserData":"(redacted)"}`, nil},
		{`{"path":"/variables/token","value":"z"}`, `{"path":"/variables/token","value":"(redacted)"}`, []string{"z"}},
		{`{"path":"/description","value":"variables"}`, `{"path":"/description","value":"variables"}`, nil},
		{`{"stageVariableOverrides":{"token":"z"}}`, `{"stageVariableOverrides":"(redacted)"}`, nil},
	} {
		if got, values := Marshal(json.RawMessage(tc.document)); string(got) != tc.want || !slices.Equal(values, tc.values) {
			t.Errorf("got %s and %q, want %s and %q", got, values, tc.want, tc.values)
		}
	}
}

func TestScrubSparesOrdinaryWords(t *testing.T) {
	if got := Scrub("a value hunter2 is invalid", []string{"a", "hunter2"}); got != "a value (redacted) is invalid" {
		t.Errorf("got %q", got)
	}
}

func TestWhichTypesCanHoldASecret(t *testing.T) {
	type plain struct {
		Within *plain
		Tags   map[string]string
	}
	type named struct {
		Key string `json:"api_key,omitzero"`
	}
	type tagged struct {
		Value string `secret:"true"`
	}
	for _, v := range []any{&struct{ All map[string][]*named }{}, tagged{}, struct{ Password string }{}, []any{}, json.RawMessage{}} {
		if !CanBeIn(v) {
			t.Errorf("%T can hold one", v)
		}
	}
	if CanBeIn(&plain{}) || CanBeIn(nil) {
		t.Error("a type without a secret counts as having one")
	}
}
