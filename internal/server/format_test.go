package server_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/store"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

var freeze = flag.String("freeze", "", "write a database and an export to this folder of fixtures")

// frozen holds a folder or more for each format. One without a source.yaml was made with that of the folder before it.
const frozen = "../../fixtures/"

// readings say how a client reads each kind of record. Each is "service.Operation input => part of the reply", in which
// ${key} is the record's key and any other name one of its members. It is for the records that have those members.
// For a REST service, a method and a path stand for the operation and the input.
var readings = map[string][]string{
	"elbv2/load-balancers": {
		"elbv2.DescribeLoadBalancers Names.member.1=${name} => ${arn}",
		"elbv2.DescribeLoadBalancerAttributes LoadBalancerArn=${arn} => deletion_protection.enabled",
		"elbv2.DescribeTags ResourceArns.member.1=${arn} => ${arn}",
	},
	"elbv2/target-groups": {
		"elbv2.DescribeTargetGroups Names.member.1=${name} => ${arn}",
		"elbv2.DescribeTargetGroupAttributes TargetGroupArn=${arn} => <Key>",
	},
	"elbv2/targets":   {"elbv2.DescribeTargetHealth TargetGroupArn=${target_group_arn} => <Id>${id}<"},
	"elbv2/listeners": {"elbv2.DescribeListeners LoadBalancerArn=${load_balancer_arn} => ${arn}"},
	"elbv2/rules": {
		"elbv2.DescribeRules RuleArns.member.1=${arn} => <Priority>${priority}<",
		"elbv2.DescribeListeners ListenerArns.member.1=${listener_arn} => <DefaultActions><member>",
	},
	"elbv2/trust-stores": {
		"elbv2.DescribeTrustStores Names.member.1=${name} => ${arn}",
		"elbv2.DescribeTrustStoreRevocations TrustStoreArn=${arn} => <RevocationId>1<",
		"elbv2.DescribeTrustStoreAssociations TrustStoreArn=${arn} => :listener/app/web/",
	},
	"elb/load-balancers": {
		"elb.DescribeLoadBalancers LoadBalancerNames.member.1=${name} => ${dns_name}",
		"elb.DescribeLoadBalancerAttributes LoadBalancerName=${name} => <S3BucketName>logs<",
		"elb.DescribeLoadBalancerPolicies LoadBalancerName=${name} => ProxyProtocolPolicyType",
		"elb.DescribeInstanceHealth LoadBalancerName=${name} => InService",
		"elb.DescribeTags LoadBalancerNames.member.1=${name} => <Key>team<",
	},

	"wafv2/web-acls":               {`wafv2.GetWebACL {"ARN": "${arn}"} => ${lock_token}`},
	"wafv2/rule-groups":            {`wafv2.GetRuleGroup {"ARN": "${arn}"} => ${lock_token}`},
	"wafv2/ip-sets":                {`wafv2.GetIPSet {"Scope": "${scope}", "Name": "${name}", "Id": "${id}"} => ${lock_token}`},
	"wafv2/regex-pattern-sets":     {`wafv2.GetRegexPatternSet {"Scope": "${scope}", "Name": "${name}", "Id": "${id}"} => ^bot`},
	"wafv2/associations":           {`wafv2.GetWebACLForResource {"ResourceArn": "${resource_arn}"} => ${web_acl_arn}`},
	"wafv2/logging-configurations": {`wafv2.GetLoggingConfiguration {"ResourceArn": "${web_acl_arn}"} => aws-waf-logs-web`},
	"wafv2/api-keys":               {`wafv2.GetDecryptedAPIKey {"Scope": "REGIONAL", "APIKey": "${api_key}"} => example.com`},

	"ec2/egress-only-internet-gateway": {"ec2.DescribeEgressOnlyInternetGateways => ${key}"},
	"ec2/elastic-ip":                   {"ec2.DescribeAddresses => ${key}"},
	"ec2/instance":                     {"ec2.DescribeInstances => ${key}"},
	"ec2/internet-gateway":             {"ec2.DescribeInternetGateways => ${key}"},
	"ec2/natgateway":                   {"ec2.DescribeNatGateways => ${key}"},
	"ec2/network-acl":                  {"ec2.DescribeNetworkAcls => ${key}"},
	"ec2/network-interface":            {"ec2.DescribeNetworkInterfaces => ${key}"},
	"ec2/route-table":                  {"ec2.DescribeRouteTables => ${key}"},
	"ec2/security-group":               {"ec2.DescribeSecurityGroups => ${key}"},
	"ec2/security-group-rule":          {"ec2.DescribeSecurityGroupRules => ${key}"},
	"ec2/subnet":                       {"ec2.DescribeSubnets => ${key}"},
	"ec2/tags":                         {"ec2.DescribeTags => ${key}"},
	"ec2/volume":                       {"ec2.DescribeVolumes => ${key}"},
	"ec2/vpc":                          {"ec2.DescribeVpcs => ${key}"},
	"ec2/tombstones":                   {"elbv2.CreateTargetGroup Name=late&Protocol=TCP&Port=1&VpcId=vpc-0dead => <Error>"},

	"ec2/dhcp-options":            {"ec2.DescribeDhcpOptions => ${key}"},
	"ec2/image":                   {"ec2.DescribeImages Owner.1=self => ${key}"},
	"ec2/key-pair":                {"ec2.DescribeKeyPairs => ${key}"},
	"ec2/launch-template":         {"ec2.DescribeLaunchTemplates => ${key}"},
	"ec2/launch-template-version": {"ec2.DescribeLaunchTemplateVersions LaunchTemplateId=${template_id} => t3.micro"},
	"ec2/prefix-list":             {"ec2.GetManagedPrefixListEntries PrefixListId=${key} => 192.0.2.0/24"},
	"ec2/vpc-endpoint":            {"ec2.DescribeVpcEndpoints => ${key}"},
	"ec2/vpc-endpoint-service":    {"ec2.DescribeVpcEndpointServiceConfigurations => ${key}"},
	"ec2/vpc-flow-log":            {"ec2.DescribeFlowLogs => ${key}"},
	"ec2/zones":                   {"ec2.DescribeAvailabilityZones => us-east-1-bos-1a"},
	"ec2/vpn-gateway":             {"ec2.DescribeVpnGateways => ${key}"},

	"apigateway/deployments": {"apigateway.GET /restapis/${api_id}/deployments => ${id}"},
	"apigateway/resources":   {"apigateway.GET /restapis/${api_id}/resources/${id}/methods/GET => MOCK"},
	"apigateway/rest-apis":   {"apigateway.GET /restapis/${id} => ${root_resource_id}"},
	"apigateway/stages":      {"apigateway.GET /restapis/${api_id}/stages/${name} => ${deployment_id}"},
	"autoscaling/groups":     {"autoscaling.DescribeAutoScalingGroups => InService"},
	"cognito/clients":        {`cognito.DescribeUserPoolClient {"UserPoolId": "${pool_id}", "ClientId": "${id}"} => ${name}`},
	"cognito/domains":        {`cognito.DescribeUserPoolDomain {"Domain": "${name}"} => ${pool_id}`},
	"cognito/pools":          {`cognito.DescribeUserPool {"UserPoolId": "${id}"} => ${name}`},
	"ecs/clusters":           {"ecs.DescribeClusters {} => ${arn}"},
	"ecs/services":           {`ecs.DescribeServices {"services": ["${name}"]} => "runningCount":1`},
	"ecs/task-definitions":   {`ecs.DescribeTaskDefinition {"taskDefinition": "${arn}"} => postfix`},
	"ecs/tasks":              {"ec2.DescribeNetworkInterfaces NetworkInterfaceId.1=${interface_id} => ${ipv4_address}"},
	"firehose/streams":       {`firehose.DescribeDeliveryStream {"DeliveryStreamName": "${name}"} => arn:aws:s3:::files`},
	"iam/instance-profiles":  {"iam.GetInstanceProfile InstanceProfileName=${name} => <RoleName>${role}<"},
	"iam/policies":           {"iam.GetPolicyVersion PolicyArn=${arn}&VersionId=v1 => Allow"},
	"iam/roles":              {"iam.ListAttachedRolePolicies RoleName=${name} => policy/files"},
	"lambda/aliases":         {"lambda.GET /2015-03-31/functions/hello/aliases => ${arn}"},
	"lambda/functions":       {"lambda.GET /2015-03-31/functions/${key}/policy => elasticloadbalancing.amazonaws.com"},
	"lambda/versions":        {"lambda.GET /2015-03-31/functions/hello/versions => ${arn}"},
	"logs/policies":          {"logs.DescribeResourcePolicies {} => ${name}"},
	"neighbour/retired":      {"s3.GET /gone?policy => <Error>"},
	"route53/record-sets":    {"route53.GET /2013-04-01/hostedzone/${zone_id}/rrset => <Type>SOA<"},
	"route53/zones":          {"route53.GET /2013-04-01/hostedzone/${id} => ${name}"},
	"s3/buckets":             {"s3.GET /${name}?policy => 127311923021", "s3.GET /${name}?versioning => Enabled"},
	"s3/contents":            {"s3.GET /files/docs/a.txt => some text"},
	"s3/objects":             {"s3.GET /${bucket}?versions => <Key>docs/a.txt<"},
	"ssm/parameters":         {`ssm.GetParameter {"Name": "${name}"} => ${value}`},

	"certificate/validations": {`acm.DescribeCertificate {"CertificateArn": "${arn}"} => PENDING_VALIDATION`},
	"acm/certificates":        {`acm.DescribeCertificate {"CertificateArn": "${arn}"} => ${arn}`},
	"iam/server-certificates": {"iam.GetServerCertificate ServerCertificateName=${name} => BEGIN CERTIFICATE"},
	"logs/groups":             {"logs.DescribeLogGroups {} => ${name}"},
	"certificate/uses":        {`acm.DeleteCertificate {"CertificateArn": "${certificate}"} => ResourceInUseException`},
	"certificate/ledger":      {}, // read by a new listener, in checkFrozen
	"fixture/applied-calls":   {}, // read by loading source.yaml again
	"fixture/copies":          {}, // likewise
	"fixture/quotas":          {"elbv2.DescribeAccountLimits => <Max>5000<"},
	"upstream/seen":           {}, // read with an upstream, in a test of its own
}

func TestFrozenFilesOfEveryFormatOpenWhole(t *testing.T) {
	var calls testkit.Option
	versions, unfrozen := map[int]bool{}, testkit.OK(newUser(t).Running().Engine.Store.Counts())(t)
	for _, folder := range testkit.OK(filepath.Glob(frozen + "format*"))(t) {
		if source, err := os.ReadFile(folder + "/source.yaml"); err == nil {
			calls = withFixture(string(source))
		}
		if filepath.Base(folder) == *freeze {
			freezeTo(t, folder, calls)
		}
		export := string(testkit.OK(os.ReadFile(folder + "/export.json"))(t))
		versions[decode[store.Export](t, export).Version] = true
		for table := range tablesIn(t, export) {
			delete(unfrozen, table)
		}

		t.Run(filepath.Base(folder)+"/database", func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "fakelb.db")
			copyFile(t, folder+"/fakelb.db", path)
			u := newUser(t, testkit.KnownReferences, calls, inFile(path))
			u.Restart()
			u.checkFrozen(export)
		})
		t.Run(filepath.Base(folder)+"/export", func(t *testing.T) {
			u := newUser(t, testkit.KnownReferences)
			u.admin(http.MethodPut, "state", export)
			u.checkFrozen(export)
		})
		t.Run(filepath.Base(folder)+"/what an upstream has lost is not taken on trust", func(t *testing.T) {
			u := newUser(t, withUpstream(""))
			u.admin(http.MethodPut, "state", export)
			u.read("elbv2.CreateTargetGroup Name=a&Protocol=TCP&Port=1&VpcId=vpc-0never => <VpcId>vpc-0never<")
			u.read("elbv2.CreateTargetGroup Name=b&Protocol=TCP&Port=1&VpcId=vpc-0far => <Error>")
		})
	}
	if len(versions) != store.FormatVersion || len(unfrozen) > 0 {
		t.Errorf("files of the versions %v are frozen, and none has the tables %v: see docs/storage.md", versions, unfrozen)
	}
}

func tablesIn(t *testing.T, export string) map[string]map[string]json.RawMessage {
	regions := decode[store.Export](t, export).Accounts[testkit.Account]
	tables := maps.Clone(regions[testkit.Region])
	maps.Copy(tables, regions["global"])
	return tables
}

// withUpstream makes another fakelb, which has these VPCs, the upstream emulator.
func withUpstream(vpcs string) testkit.Option {
	return func(t testing.TB, c *app.Config) {
		upstream := testkit.New(t, withFixture("{account: "+testkit.Account+", vpcs: ["+vpcs+"]}"))
		c.Upstream = testkit.OK(url.Parse(upstream.URL))(t)
	}
}

// checkFrozen fails the test unless the server holds just what export does, and each record can be read.
func (u *user) checkFrozen(export string) {
	t := u.t
	want := decode[map[string]any](t, export)
	want["version"] = float64(store.FormatVersion)
	assert.Equal(t, decode[map[string]any](t, u.admin(http.MethodGet, "state", "")), want)

	tables := tablesIn(t, export)
	for table := range tables {
		if readings[table] == nil {
			t.Errorf("%s has no readings", table)
		}
		for _, reading := range readings[table] {
			used := false
			for key, record := range tables[table] {
				if filled, ok := fill(t, reading, key, record); ok {
					used = true
					u.read(filled)
				}
			}
			if !used {
				t.Errorf("no record has the members of %s", reading)
			}
		}
	}
	for arn := range tables["acm/certificates"] {
		if tables["certificate/validations"][arn] != nil {
			continue
		}
		u.read("elb.SetLoadBalancerListenerSSLCertificate LoadBalancerName=classic&LoadBalancerPort=443&SSLCertificateId=" +
			arn + " => CertificateResult>")
	}
}

func fill(t *testing.T, reading, key string, record json.RawMessage) (filled string, ok bool) {
	members := decode[map[string]any](t, string(record))
	members["key"], members["scope"] = key, "REGIONAL"
	if strings.Contains(string(record), ":global/") {
		members["scope"] = "CLOUDFRONT"
	}
	if certificates, ok := members["certificates"].([]any); ok {
		members["certificate"] = certificates[0]
	}
	ok = true
	filled = os.Expand(reading, func(name string) string {
		ok = ok && members[name] != nil
		return fmt.Sprint(members[name])
	})
	return filled, ok
}

func (u *user) read(reading string) {
	u.t.Helper()
	request, want, _ := strings.Cut(reading, " => ")
	qualified, input, _ := strings.Cut(request, " ")
	service, operation, _ := strings.Cut(qualified, ".")

	var r reply
	for _, api := range app.APIs() {
		switch {
		case api.Name != service:
		case strings.HasPrefix(input, "/"):
			r = u.send(operation, input, "", signedAs(api.SigningName)...)
		case strings.HasPrefix(input, "{"):
			r = u.send(http.MethodPost, "/", input, signedAs(api.SigningName, "X-Amz-Target", api.Selector+"."+operation)...)
		default:
			r = u.send(http.MethodPost, "/", "Action="+operation+"&Version="+api.Selector+"&"+input, signedAs(api.SigningName)...)
		}
	}
	// An error may quote the very ID that was asked for.
	wantsError := strings.Contains(want, "Error") || strings.Contains(want, "Exception")
	if !strings.Contains(r.body, want) || (r.status != http.StatusOK) != wantsError {
		u.t.Errorf("%s: want %q, got %d %.500s", request, want, r.status, r.body)
	}
}

func freezeTo(t *testing.T, folder string, calls testkit.Option) {
	if _, err := os.Stat(folder + "/fakelb.db"); err == nil {
		t.Fatalf("%s is frozen already", folder)
	}
	path := filepath.Join(t.TempDir(), "fakelb.db")
	t.Run("with an upstream", func(t *testing.T) {
		u := newUser(t, inFile(path), withUpstream("{id: vpc-0far, cidr: 10.2.0.0/16}"))
		u.read("elbv2.CreateTargetGroup Name=far&Protocol=TCP&Port=1&VpcId=vpc-0far => <VpcId>vpc-0far<")
	})
	u := newUser(t, calls, inFile(path), testkit.Quota("reserved-capacity-units-per-region", 200))
	certificate, key := selfSigned(t) // made here, so that no private key is kept
	assert.Equal(t, u.uploadCertificate(certificate, key).status, http.StatusOK)
	u.Advance(time.Hour)
	u.must(os.WriteFile(folder+"/export.json", []byte(u.admin(http.MethodGet, "state", "")), 0o644))
	copyFile(t, path, folder+"/fakelb.db")
}

// uploadCertificate does without IAM's SDK, which the race detector's build of this package would have to compile again.
func (u *user) uploadCertificate(certificate, key string) reply {
	form := url.Values{"ServerCertificateName": {"www"}, "CertificateBody": {certificate}, "PrivateKey": {key}}
	return u.send(http.MethodPost, "/", "Action=UploadServerCertificate&Version=2010-05-08&"+form.Encode(), signedAs("iam")...)
}

func selfSigned(t *testing.T) (certificate, key string) {
	private := testkit.OK(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{DNSNames: []string{"www.example.com"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(100, 0, 0)}
	encode := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	return encode("CERTIFICATE", testkit.OK(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private))(t)),
		encode("PRIVATE KEY", testkit.OK(x509.MarshalPKCS8PrivateKey(private))(t))
}

func inFile(path string) testkit.Option {
	return func(_ testing.TB, c *app.Config) { c.Data = path }
}

func copyFile(t *testing.T, from, to string) {
	if err := os.WriteFile(to, testkit.OK(os.ReadFile(from))(t), 0o644); err != nil {
		t.Fatal(err)
	}
}
