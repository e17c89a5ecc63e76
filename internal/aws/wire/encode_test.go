package wire

import (
	"net/http"
	"testing"

	awserr "github.com/fakelb/fakelb/internal/errors"
)

func TestEncode(t *testing.T) {
	refusal := &awserr.Error{Code: "Bad", Message: `<"x">`, Details: []awserr.Detail{{Name: "Reason", Value: "why"}}}
	for want, got := range map[string][]byte{
		`<GetResponse xmlns="ns"><GetResult><Name>a&amp;&lt;é</Name><Port>80</Port><On>false</On><Ratio>0.5</Ratio>` +
			`<At>2023-11-14T22:13:20.000Z</At><Blob>aGk=</Blob><Colour>red</Colour><Keys></Keys>` +
			`<Extra><entry><key>k</key><value>v</value></entry></Extra>` +
			`<Children><member><Name>x</Name></member><member><Name>y</Name></member></Children></GetResult>` +
			`<ResponseMetadata><RequestId>id</RequestId></ResponseMetadata></GetResponse>`: Query{"ns"}.AppendResult(nil, "Get", "id", &full),

		`{"Name":"a\u0026\u003cé","Port":80,"On":false,"Ratio":0.5,"At":1700000000,"Blob":"aGk=","Colour":"red","Keys":[],` +
			`"Extra":{"k":"v"},"Children":[{"Name":"x"},{"Name":"y"}]}`: JSON{}.AppendResult(nil, "Get", "id", &full),

		`<GetResponse xmlns="ns"><requestId>id</requestId><Name>` + "\uFFFD" + `</Name><Keys><item>k</item></Keys></GetResponse>`: EC2{"ns"}.
			AppendResult(nil, "Get", "id", &sample{Name: "\x00", Keys: []string{"k"}}),

		`<PutResponse xmlns="ns"><requestId>id</requestId><return>true</return></PutResponse>`: EC2{"ns"}.
			AppendResult(nil, "Put", "id", &struct{}{}),

		`<ErrorResponse xmlns="ns"><Error><Type>Receiver</Type><Code>Bad</Code><Message>&lt;&#34;x&#34;&gt;</Message></Error>` +
			`<RequestId>id</RequestId></ErrorResponse>`: Query{"ns"}.AppendError(nil, refusal, http.StatusServiceUnavailable, "id"),

		`<Response><Errors><Error><Code>Bad</Code><Message>&lt;&#34;x&#34;&gt;</Message></Error></Errors>` +
			`<RequestID>id</RequestID></Response>`: EC2{}.AppendError(nil, refusal, http.StatusBadRequest, "id"),

		`{"__type":"Bad","message":"\u003c\"x\"\u003e","Reason":"why"}`: JSON{}.AppendError(nil, refusal, http.StatusBadRequest, "id"),
	} {
		if string(got) != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}
