package upstream

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/fakelb/fakelb/internal/aws/credential"
	"github.com/fakelb/fakelb/internal/service/call"
)

const maxReplyBytes = 64 << 20

// question is one request of the emulator.
type question struct {
	service, action, body string
	// target is the prefix of X-Amz-Target, for a service that speaks JSON.
	target string
	// tolerated is the error code, if there is one, that stands for an empty reply.
	tolerated string
}

func queryQuestion(service, version, action string, parameters url.Values) question {
	parameters.Set("Action", action)
	parameters.Set("Version", version)
	return question{service: service, action: action, body: parameters.Encode()}
}

// reply has room for the answer to any question.
type reply struct {
	VPCs      []vpc           `xml:"vpcSet>item"`
	Gateways  []gateway       `xml:"internetGatewaySet>item"`
	Subnets   []subnet        `xml:"subnetSet>item"`
	Groups    []securityGroup `xml:"securityGroupInfo>item"`
	Instances []instance      `xml:"reservationSet>item>instancesSet>item"`
	Addresses []address       `xml:"addressesSet>item"`

	ServerCertificateARN string `xml:"GetServerCertificateResult>ServerCertificate>ServerCertificateMetadata>Arn"`
	Certificate          struct{ CertificateArn string }

	instancesByID map[string]instance
}

func (e *Emulator) exchange(ctx context.Context, c *call.Context, about question, answer *reply) error {
	request, err := e.request(ctx, c, about)
	if err != nil {
		return err
	}
	response, err := e.transport.RoundTrip(request)
	if err != nil {
		return e.unreachable(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return e.unreachable(err)
	}

	switch ok := response.StatusCode == http.StatusOK; {
	case ok && about.decode(body, answer):
		return nil
	case !ok && about.tolerated != "" && strings.Contains(response.Header.Get("X-Amzn-Errortype")+string(body), about.tolerated):
		return nil
	default:
		return unhelpful.Refusal(e.name(), about.service+"."+about.action, fmt.Sprintf("status %d: %s", response.StatusCode, body))
	}
}

// decode reports whether body is an answer to q. A page from some other kind of server must not pass for an empty one.
func (q question) decode(body []byte, answer *reply) bool {
	if q.target != "" {
		return json.Unmarshal(body, answer) == nil
	}
	document := struct {
		XMLName xml.Name
		*reply
	}{reply: answer}
	return xml.Unmarshal(body, &document) == nil && document.XMLName.Local == q.action+"Response"
}

// request signs with the account's ID as the access key, which is how emulators that keep accounts apart choose one.
func (e *Emulator) request(ctx context.Context, c *call.Context, about question) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.JoinPath("/").String(), strings.NewReader(about.body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if about.target != "" {
		request.Header.Set("Content-Type", "application/x-amz-json-1.1")
		request.Header.Set("X-Amz-Target", about.target+"."+about.action)
	}
	digest, key := sha256.Sum256([]byte(about.body)), aws.Credentials{AccessKeyID: c.Account, SecretAccessKey: credential.Secret}
	return request, v4.NewSigner().SignHTTP(ctx, key, request, hex.EncodeToString(digest[:]), about.service, c.Region, time.Now())
}
