package companion_test

import (
	_ "embed"
	"strconv"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

//go:embed testdata/ids.yaml
var ids string

func TestAFixtureChoosesIDs(t *testing.T) {
	s := testkit.New(t, func(_ testing.TB, c *app.Config) { c.Fixtures = []app.File{{Name: "ids.yaml", Data: []byte(ids)}} })
	const certificate = `{"CertificateArn": "arn:aws:acm:us-east-1:111122223333:certificate/`
	for _, read := range [][]string{
		{"route53.GetHostedZone", `{"Id": "Z1SHOP"}`, `["a.example.net","b.example.net"]`},
		{"acm.DescribeCertificate", certificate + `issued"}`, `"Status":"ISSUED"`, `"NotAfter":"2025-05-31T12:00:00Z"`, `"_a.example.com."`},
		{"acm.DescribeCertificate", certificate + `later"}`, `"Status":"PENDING_VALIDATION"`, `"_b.acm-validations.aws."`},
		{"acm.DescribeCertificate", certificate + `revoked"}`, `"Status":"REVOKED"`},
		{"iam.GetRole", `{"RoleName": "app"}`, `"CreateDate":"2024-05-01T12:00:00Z"`},
		{"iam.GetPolicy", `{"PolicyArn": "arn:aws:iam::111122223333:policy/read"}`, `"ANPAEXAMPLEEXAMPLE001"`, `"DefaultVersionId":"v7"`},
		{"lambda.GetFunctionConfiguration", `{"FunctionName": "hello:live"}`, `"Version":"7"`, `"CodeSha256":"aGFzaA==","CodeSize":12`},
		{"lambda.UpdateFunctionConfiguration", `{"FunctionName": "hello", "Timeout": 9}`},
		{"lambda.PublishVersion", `{"FunctionName": "hello"}`, `"Version":"42"`},
		{"cognito.ListUserPoolClients", `{"UserPoolId": "us-east-1_Shop"}`, `"ClientId":"web1"`},
		{"apigateway.GetResource", `{"restApiId": "api1", "resourceId": "pets1"}`, `"parentId":"root1"`},
		{"apigateway.GetStages", `{"restApiId": "api1"}`, `"deploymentId":"dep1"`},
		{"s3.HeadObject", `{"Bucket": "files", "Key": "ca.pem"}`, `"VersionId":"Ab.c_1"`},
		{"ecs.DescribeServices", `{"services": ["web"]}`, `task-definition/web:43"`},
		{"ecs.DeregisterTaskDefinition", `{"taskDefinition": "web:43"}`},
		{"ecs.DescribeTaskDefinition", `{"taskDefinition": "web"}`, `"revision":42`},
		{"autoscaling.DescribeAutoScalingGroups", `{}`, `autoScalingGroup:11111111-2222:autoScalingGroupName/nodes"`},
	} {
		assert.Contains(t, testkit.OK(s.CallJSON(read[0], read[1]))(t), read[2:]...)
	}
}

func TestAnUnusableIDIsNeverWaived(t *testing.T) {
	for call, want := range map[string]string{
		`route53.CreateHostedZone, id: Z1SHOP, input: {Name: example.org, CallerReference: other}`:              "is taken",
		`route53.CreateHostedZone, id: Z1/x, input: {Name: example.org, CallerReference: other}`:                "must be",
		`acm.RequestCertificate, id: issued, input: {DomainName: example.net}`:                                  "is taken",
		`acm.RequestCertificate, id: "arn:aws:s3:::files", input: {DomainName: example.net}`:                    "must be",
		`acm.RequestCertificate, assigned: {Status: FINE}, input: {DomainName: example.net}`:                    "such as ISSUED",
		`iam.CreateInstanceProfile, id: ANPAEXAMPLEEXAMPLE001, input: {InstanceProfileName: b}`:                 "is taken",
		`iam.CreateInstanceProfile, id: "arn:aws:iam::1:instance-profile/b", input: {InstanceProfileName: b}`:   "must be b or arn:",
		`lambda.PublishVersion, id: "7", input: {FunctionName: hello}`:                                          "is taken",
		`cognito.CreateUserPool, id: eu-west-1_Shop, input: {PoolName: b}`:                                      "us-east-1_",
		`cognito.CreateUserPool, id: us-east-1_Shop, input: {PoolName: b}`:                                      "is taken",
		`cognito.CreateUserPoolClient, id: web1, input: {UserPoolId: us-east-1_Shop, ClientName: b}`:            "is taken",
		`apigateway.CreateRestApi, id: api1, input: {name: b}`:                                                  "is taken",
		`apigateway.CreateRestApi, assigned: {rootResourceId: a/b}, input: {name: b}`:                           "letters, digits",
		`apigateway.CreateResource, id: root1, input: {restApiId: api1, parentId: root1, pathPart: b}`:          "is taken",
		`s3.CreateBucket, id: other, input: {Bucket: more-files}`:                                               "must be more-files or",
		`s3.PutObject, id: Ab.c_1, input: {Bucket: files, Key: ca.pem}`:                                         "is taken",
		`s3.PutObject, assigned: {ETag: abc}, input: {Bucket: files, Key: b, Body: some text}`:                  "in place of a Body",
		`ecs.RegisterTaskDefinition, id: "web:42", input: {family: web, containerDefinitions: [{name: other}]}`: "is taken",
	} {
		file := "existing: true\n" + ids + "- {call: " + call + "}\n"
		_, err := app.New(app.Config{Fixtures: []app.File{{Name: "ids.yaml", Data: []byte(file)}}})
		if err == nil {
			t.Fatalf("%s was loaded", call)
		}
		assert.Contains(t, err.Error(), want)
	}
}

func TestTheCopiesOfTwoRegionsShareWhatIsInNone(t *testing.T) {
	body, _ := testkit.Certificate(t, "example.com")
	copyOf := func(region string) app.File {
		return app.File{Name: region + ".yaml", Data: []byte(`
account: "111122223333"
region: ` + region + `
existing: true
calls:
- {call: route53.CreateHostedZone, id: Z1, assigned: {NameServers: a.example.net}, input: {Name: example.com, CallerReference: a}}
- call: iam.UploadServerCertificate
  id: ASCAEXAMPLEEXAMPLE001
  input: {ServerCertificateName: old, PrivateKey: none, CertificateBody: ` + strconv.Quote(body) + `}
- {call: s3.CreateBucket, input: {Bucket: files, CreateBucketConfiguration: {LocationConstraint: eu-west-1}}}
- {call: s3.PutBucketVersioning, input: {Bucket: files, VersioningConfiguration: {Status: Enabled}}}
- {call: s3.PutObject, id: v1, assigned: {ETag: abc}, input: {Bucket: files, Key: ca.pem}}
`)}
	}
	s := testkit.New(t, func(_ testing.TB, c *app.Config) { c.Fixtures = []app.File{copyOf("us-east-1"), copyOf("eu-west-1")} })
	assert.Equal(t, strings.Count(testkit.OK(s.CallJSON("route53.ListHostedZones", `{}`))(t), "example.com"), 1)
	assert.Equal(t, strings.Count(testkit.OK(s.CallJSON("s3.ListObjectVersions", `{"Bucket": "files"}`))(t), "ca.pem"), 1)
}
