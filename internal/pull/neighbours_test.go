package pull_test

import (
	_ "embed"
	"net/http"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/pull"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

//go:embed testdata/neighbours.yaml
var neighboursFixture string

func withNeighbours(t *testing.T) *testkit.Server {
	t.Parallel()
	body, key := testkit.Certificate(t, "old.example.com")
	filled := strings.NewReplacer(": BODY", ": "+strconv.Quote(body+key), ": KEY", ": "+strconv.Quote(key)).Replace(neighboursFixture)
	return testkit.New(t, withFixture(filled))
}

const (
	certificateARN = "arn:aws:acm:us-east-1:111122223333:certificate/"
	functionARN    = "arn:aws:lambda:us-east-1:111122223333:function:hello"
)

func TestNeighboursReadBackTheSame(t *testing.T) {
	source := withNeighbours(t)
	copied, pulled := copyOf(t, source, pull.Choice{})
	assert.Lacks(t, string(pulled.File), "hush", "PRIVATE KEY", "ZOTHER")

	// These change with any update, or hold what is left out.
	unequal := regexp.MustCompile(`"(RevisionId|lastUpdatedDate|ClientSecret|CertificateBody)":"[^"]*"|` +
		`"Environment":\{"Variables":\{[^}]*\}\},|"variables":\{[^}]*\},?|,"variables":\{[^}]*\}`)
	finerThanReplies := regexp.MustCompile(`(\.\d+)?Z"`)
	for _, read := range [][2]string{
		{"acm.DescribeCertificate", `{"CertificateArn": "` + certificateARN + `requested"}`},
		{"acm.DescribeCertificate", `{"CertificateArn": "` + certificateARN + `private"}`},
		{"acm.DescribeCertificate", `{"CertificateArn": "` + certificateARN + `imported"}`},
		{"acm.ListTagsForCertificate", `{"CertificateArn": "` + certificateARN + `requested"}`},
		{"iam.GetServerCertificate", `{"ServerCertificateName": "old"}`},
		{"s3.ListBuckets", `{}`},
		{"s3.GetBucketPolicy", `{"Bucket": "logs"}`},
		{"s3.GetBucketPolicy", `{"Bucket": "aws-waf-logs-far"}`},
		{"s3.GetBucketOwnershipControls", `{"Bucket": "aws-waf-logs-far"}`},
		{"s3.GetBucketTagging", `{"Bucket": "logs"}`},
		{"s3.GetObjectLockConfiguration", `{"Bucket": "logs"}`},
		{"s3.ListObjectVersions", `{"Bucket": "logs", "Prefix": "ca.pem"}`},
		{"logs.DescribeLogGroups", `{}`},
		{"firehose.DescribeDeliveryStream", `{"DeliveryStreamName": "aws-waf-logs-s3"}`},
		{"lambda.GetFunctionConfiguration", `{"FunctionName": "hello:live"}`},
		{"lambda.ListAliases", `{"FunctionName": "hello"}`},
		{"lambda.GetPolicy", `{"FunctionName": "hello:live"}`},
		{"cognito.DescribeUserPool", `{"UserPoolId": "us-east-1_Shop"}`},
		{"cognito.DescribeUserPoolClient", `{"UserPoolId": "us-east-1_Shop", "ClientId": "web"}`},
		{"cognito.DescribeUserPoolClient", `{"UserPoolId": "us-east-1_Shop", "ClientId": "app"}`},
		{"apigateway.GetRestApis", `{}`},
		{"apigateway.GetStage", `{"restApiId": "api1", "stageName": "test"}`},
		{"route53.GetHostedZone", `{"Id": "ZINSIDE"}`},
		{"route53.ListResourceRecordSets", `{"HostedZoneId": "ZINSIDE"}`},
		{"route53.ListResourceRecordSets", `{"HostedZoneId": "ZSHOP", "StartRecordName": "_a.example.com"}`},
		{"route53.ListTagsForResource", `{"ResourceType": "hostedzone", "ResourceId": "ZSHOP"}`},
	} {
		describe := func(s *testkit.Server) []string {
			text := finerThanReplies.ReplaceAllString(testkit.OK(s.CallJSON(read[0], read[1]))(t), "")
			return strings.Split(read[0]+","+unequal.ReplaceAllString(text, ""), ",")
		}
		assert.Equal(t, describe(copied), describe(source))
	}
	assert.Contains(t, strings.Join(pulled.LeftOut, "\n"), "older versions of the function hello", "DNS records", "stream aws-waf-logs-http")
}

// rehearse makes changes whose fate depends on a neighbour, and returns the refusals.
func rehearse(t *testing.T, s *testkit.Server) (refusals []string) {
	t.Helper()
	find := func(operation, member string) string {
		return regexp.MustCompile(`"` + member + `":"[^"]*"`).FindString(testkit.OK(s.CallJSON(operation, `{}`))(t))
	}
	lb, group := find("elbv2.DescribeLoadBalancers", "LoadBalancerArn"), find("elbv2.DescribeTargetGroups", "TargetGroupArn")
	for _, change := range [][2]string{
		{"elbv2.ModifyLoadBalancerAttributes", `{` + lb + `, "Attributes": [{"Key": "access_logs.s3.prefix", "Value": "other"}]}`},
		{"elbv2.DeregisterTargets", `{` + group + `, "Targets": [{"Id": "` + functionARN + `:live"}]}`},
		{"elbv2.RegisterTargets", `{` + group + `, "Targets": [{"Id": "` + functionARN + `:next"}]}`},
		{"elbv2.CreateListener", `{` + lb + `, "Protocol": "HTTPS", "Port": 8443,
			"Certificates": [{"CertificateArn": "` + certificateARN + `imported"}],
			"DefaultActions": [{"Type": "authenticate-cognito", "Order": 1, "AuthenticateCognitoConfig": {"UserPoolClientId": "app",
				"UserPoolArn": "arn:aws:cognito-idp:us-east-1:111122223333:userpool/us-east-1_Shop", "UserPoolDomain": "shop"}},
				{"Type": "forward", "Order": 2, ` + group + `}]}`},
	} {
		if _, err := s.CallJSON(change[0], change[1]); err != nil {
			refusals = append(refusals, err.Error())
		}
	}
	return refusals
}

func TestTheCopyRefusesWhatItsNeighboursWould(t *testing.T) {
	source := withNeighbours(t)
	copied := testkit.New(t, withFixture(string(pullFrom(t, source, pull.Choice{}).File)))
	refusals := rehearse(t, copied)
	assert.Contains(t, strings.Join(refusals, "\n"), "Access Denied for bucket", "permission to invoke", "must have a client secret")
	assert.Equal(t, refusals, rehearse(t, source))
}

func TestAnObjectThatWasNotCopiedIsTakenOnTrust(t *testing.T) {
	copied := testkit.New(t, withFixture(string(pullFrom(t, withNeighbours(t), pull.Choice{}).File)))
	for _, key := range []string{"ca.pem", "next.pem"} {
		input := `{"Name": "` + key[:2] + `", "CaCertificatesBundleS3Bucket": "logs", "CaCertificatesBundleS3Key": "` + key + `"}`
		testkit.OK(copied.CallJSON("elbv2.CreateTrustStore", input))(t)
	}
}

// deniedPolicies is a client whose caller may read no policy and no client of a user pool.
type deniedPolicies struct{}

func (deniedPolicies) Do(r *http.Request) (*http.Response, error) {
	isPolicy := r.URL.Query().Has("policy") || path.Base(r.URL.Path) == "policy"
	if !isPolicy && !strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".DescribeUserPoolClient") {
		return http.DefaultClient.Do(r)
	}
	return &http.Response{StatusCode: http.StatusForbidden, Header: http.Header{"X-Amzn-Errortype": {"AccessDenied"}}, Body: http.NoBody}, nil
}

func TestANeighbourThatIsDeniedInPartIsTakenOnTrust(t *testing.T) {
	config := withNeighbours(t).Config()
	config.HTTPClient = deniedPolicies{}
	pulled := testkit.OK(pull.Run(t.Context(), pull.Options{Config: config, APIs: app.APIs(), Progress: func(string) {}}))(t)
	assert.Equal(t, pulled.Denied, []string{"cognito-idp:DescribeUserPoolClient", "lambda:GetPolicy", "s3:GetBucketPolicy"})
	assert.Contains(t, strings.Join(pulled.LeftOut, "\n"), "bucket logs", functionARN+",", "userpool/us-east-1_Shop")
	assert.Equal(t, rehearse(t, testkit.New(t, withFixture(string(pulled.File)))), nil)
}
