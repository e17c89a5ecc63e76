package upstream_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/companion/upstream"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
)

func TestMain(m *testing.M) {
	os.Exit(testkit.Main(m, &upstream.Rules))
}

func behind(address string) testkit.Option {
	return func(t testing.TB, c *app.Config) { c.Upstream = testkit.OK(url.Parse(address))(t) }
}

// pair returns a server, and another that stands in for its upstream emulator.
func pair(t *testing.T, options ...testkit.Option) (front, back *testkit.Server) {
	back = testkit.New(t)
	return testkit.New(t, append(options, behind(back.URL))...), back
}

func stub(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	return s
}

func createALB(t *testing.T, s *testkit.Server, name string, groups []string, subnets ...string) (*elbv2.CreateLoadBalancerOutput, error) {
	in := &elbv2.CreateLoadBalancerInput{Name: &name, Subnets: subnets, SecurityGroups: groups}
	return elbv2.NewFromConfig(s.Config()).CreateLoadBalancer(t.Context(), in)
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func TestRequestAndReplyPassUnchanged(t *testing.T) {
	const (
		target        = "/bucket/a//b%2Fc/../d?uploads&x=1;y"
		authorization = "AWS4-HMAC-SHA256 Credential=key/20250101/us-east-1/s3/aws4_request, Signature=0"
	)
	upload := strings.Repeat("x", 5<<20) // past the limit on fakelb's own calls
	back := stub(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("ETag", "tag")
		w.WriteHeader(http.StatusTeapot)
		_, _ = fmt.Fprintln(w, r.Method, r.Host, r.RequestURI, r.Header.Get("Authorization"), string(body) == upload)
	})
	front := testkit.New(t, behind(back.URL))

	request := testkit.OK(http.NewRequestWithContext(t.Context(), http.MethodPut, front.URL+target, strings.NewReader(upload)))(t)
	request.Host = "bucket.localhost"
	request.Header.Set("Authorization", authorization)
	response, err := front.Config().HTTPClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	got := fmt.Sprint(response.StatusCode, " ", response.Header.Get("ETag"), " ", string(testkit.OK(io.ReadAll(response.Body))(t)))
	if want := fmt.Sprintln(http.StatusTeapot, "tag PUT bucket.localhost", target, authorization, true); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestCompanionCallsGoUpstreamAndAreRecorded(t *testing.T) {
	front, back := pair(t)
	testkit.OK(sts.NewFromConfig(front.Config()).GetCallerIdentity(t.Context(), nil))(t)
	testkit.OK(acm.NewFromConfig(front.Config()).ListCertificates(t.Context(), nil))(t)
	testkit.OK(elbv2.NewFromConfig(front.Config()).DescribeLoadBalancers(t.Context(), nil))(t)

	forwarded := []string{"sts.GetCallerIdentity 200", "acm.ListCertificates 200"}
	if got := calls(back); !slices.Equal(got, forwarded) {
		t.Errorf("the upstream got %v", got)
	}
	if got := calls(front); !slices.Equal(got, append(forwarded, "elbv2.DescribeLoadBalancers 200")) {
		t.Errorf("the journal has %v", got)
	}
}

func calls(s *testkit.Server) (names []string) {
	for _, e := range s.Running().Journal.List(journal.Filter{}).Calls {
		names = append(names, fmt.Sprintf("%s.%s %d", e.Service, e.Operation, e.Status))
	}
	return names
}

func TestRulesHoldOnTheUpstreamsNetwork(t *testing.T) {
	front, back := pair(t)
	ec2 := back.EC2()
	vpc, isolated := ec2.VPC("10.0.0.0/16"), ec2.IsolatedVPC("10.1.0.0/16")
	a, alsoA, b := ec2.Subnet(vpc, "a", "10.0.0.0/24"), ec2.Subnet(vpc, "a", "10.0.1.0/24"), ec2.Subnet(vpc, "e", "10.0.2.0/24")

	wantError(t, testkit.Err(createALB(t, front, "web", nil, a, alsoA)), "same Availability Zone")
	wantError(t, testkit.Err(createALB(t, front, "web", []string{ec2.SecurityGroup(isolated, "other")}, a, b)), "ecurity group")
	wantError(t, testkit.Err(createALB(t, front, "web", nil,
		ec2.Subnet(isolated, "a", "10.1.0.0/24"), ec2.Subnet(isolated, "b", "10.1.1.0/24"))), "no internet gateway")

	lb := testkit.OK(createALB(t, front, "web", nil, a, b))(t).LoadBalancers[0]
	inZoneE := func(z types.AvailabilityZone) bool { return *z.SubnetId == b && *z.ZoneName == "us-east-1e" }
	if *lb.VpcId != vpc || !slices.ContainsFunc(lb.AvailabilityZones, inZoneE) {
		t.Errorf("got VPC %s and zones %v", *lb.VpcId, lb.AvailabilityZones)
	}
	testkit.OK(ec2.Do("DescribeSecurityGroups", &ec2api.DescribeSecurityGroupsInput{GroupIds: lb.SecurityGroups}))(t)
}

func TestUnknownIDsAreTrustedButDeletedOnesAreNot(t *testing.T) {
	front, back := pair(t)
	testkit.OK(createALB(t, front, "made-up", []string{"sg-1"}, "subnet-1", "subnet-2"))(t)

	vpc := back.EC2().VPC("10.0.0.0/16")
	a, b := back.EC2().Subnet(vpc, "a", "10.0.0.0/24"), back.EC2().Subnet(vpc, "b", "10.0.1.0/24")
	testkit.OK(createALB(t, front, "before", nil, a, b))(t)
	testkit.OK(back.EC2().Do("DeleteSubnet", &ec2api.DeleteSubnetInput{SubnetId: b}))(t)
	wantError(t, testkit.Err(createALB(t, front, "after", nil, a, b)), "SubnetNotFound")

	strict := testkit.New(t, behind(back.URL), testkit.KnownReferences)
	wantError(t, testkit.Err(createALB(t, strict, "made-up", nil, a, "subnet-2")), "SubnetNotFound")
}

func TestManyInstancesTakeFewLookUps(t *testing.T) {
	front, back := pair(t, testkit.KnownReferences)
	vpc := back.EC2().VPC("10.0.0.0/16")
	subnet := back.EC2().Subnet(vpc, "a", "10.0.0.0/24")
	client := elbv2.NewFromConfig(front.Config())
	in := &elbv2.RegisterTargetsInput{TargetGroupArn: testkit.OK(client.CreateTargetGroup(t.Context(), &elbv2.CreateTargetGroupInput{
		Name: new("web"), Protocol: types.ProtocolEnumHttp, Port: new(int32(80)), VpcId: &vpc,
	}))(t).TargetGroups[0].TargetGroupArn}
	for range 50 {
		in.Targets = append(in.Targets, types.TargetDescription{Id: new(back.EC2().Instance(subnet))})
	}

	testkit.OK(client.RegisterTargets(t.Context(), in))(t)
	if n := len(calls(back)); n > 20 {
		t.Errorf("50 targets took %d look-ups", n)
	}
	stopped := back.EC2().Instance(subnet)
	back.EC2().Stop(stopped)
	in.Targets = append(in.Targets, types.TargetDescription{Id: &stopped})
	wantError(t, testkit.Err(client.RegisterTargets(t.Context(), in)), stopped)
}

func TestElasticIPServesOneLoadBalancer(t *testing.T) {
	front, back := pair(t, testkit.KnownReferences)
	subnet, address := back.EC2().Subnet(back.EC2().VPC("10.0.0.0/16"), "a", "10.0.0.0/24"), back.EC2().ElasticIP()
	create := func(name string) error {
		return testkit.Err(elbv2.NewFromConfig(front.Config()).CreateLoadBalancer(t.Context(), &elbv2.CreateLoadBalancerInput{
			Name: &name, Type: types.LoadBalancerTypeEnumNetwork, SubnetMappings: []types.SubnetMapping{{SubnetId: &subnet, AllocationId: &address}},
		}))
	}
	if err := create("first"); err != nil {
		t.Fatal(err)
	}
	wantError(t, create("second"), "ResourceInUse")
}

func TestClassicLoadBalancerUsesTheUpstreamsDefaultVPCAndCertificates(t *testing.T) {
	front, back := pair(t, testkit.KnownReferences)
	body, key := testkit.Certificate(t, "example.com")
	fromIAM := testkit.OK(iam.NewFromConfig(back.Config()).UploadServerCertificate(t.Context(), &iam.UploadServerCertificateInput{
		ServerCertificateName: new("web"), Path: new("/elb/"), CertificateBody: &body, PrivateKey: &key,
	}))(t).ServerCertificateMetadata.Arn
	fromACM := testkit.OK(acm.NewFromConfig(back.Config()).RequestCertificate(t.Context(), &acm.RequestCertificateInput{
		DomainName: new("example.com"),
	}))(t).CertificateArn

	client := elb.NewFromConfig(front.Config())
	for i, certificate := range []string{*fromIAM, *fromACM} {
		create := func(certificate string) error {
			return testkit.Err(client.CreateLoadBalancer(t.Context(), &elb.CreateLoadBalancerInput{
				LoadBalancerName: new(fmt.Sprint("web", i)), AvailabilityZones: []string{"us-east-1a"},
				Listeners: []elbtypes.Listener{
					{Protocol: new("HTTPS"), LoadBalancerPort: 443, InstancePort: new(int32(80)), SSLCertificateId: &certificate},
				},
			}))
		}
		wantError(t, create(certificate+"0"), "CertificateNotFound")
		if err := create(certificate); err != nil {
			t.Fatal(err)
		}
	}

	for _, lb := range testkit.OK(client.DescribeLoadBalancers(t.Context(), nil))(t).LoadBalancerDescriptions {
		in := &ec2api.DescribeSecurityGroupsInput{GroupNames: []string{*lb.SourceSecurityGroup.GroupName}}
		groups := testkit.OK(back.EC2().Do("DescribeSecurityGroups", in))(t).(*ec2api.DescribeSecurityGroupsOutput).SecurityGroups
		if *groups[0].GroupId != lb.SecurityGroups[0] {
			t.Errorf("%s has the groups %v, want %s", *lb.LoadBalancerName, lb.SecurityGroups, *groups[0].GroupId)
		}
	}
}

func TestBrokenUpstreamIsNamedAndNotRetried(t *testing.T) {
	down := stub(t, nil)
	down.Close()
	hangsUp := stub(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for address, cause := range map[string]string{down.URL: "", hangsUp.URL: ": it hung up"} {
		front := testkit.New(t, behind(strings.Replace(address, "//", "//user:secret@", 1)))
		for _, err := range []error{
			testkit.Err(sts.NewFromConfig(front.Config()).GetCallerIdentity(t.Context(), nil)),
			testkit.Err(acm.NewFromConfig(front.Config()).ListCertificates(t.Context(), nil)),
			testkit.Err(createALB(t, front, "web", nil, "subnet-1", "subnet-2")),
		} {
			testkit.Refused(t, err, "upstream.unavailable", "cannot reach its upstream emulator at "+address+cause)
			if retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err) == aws.TrueTernary {
				t.Errorf("the SDK would retry %v", err)
			}
		}
		testkit.OK(elbv2.NewFromConfig(front.Config()).DescribeLoadBalancers(t.Context(), nil))(t)
	}
}

func TestOddRepliesAreNotTakenForAbsence(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusInternalServerError} {
		back := stub(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, "<html>Welcome</html>")
		})
		err := testkit.Err(createALB(t, testkit.New(t, behind(back.URL)), "web", nil, "subnet-1", "subnet-2"))
		testkit.Refused(t, err, "upstream.look-up", fmt.Sprintf("for ec2.DescribeSubnets, and got status %d: <html>Welcome", status))
	}
}

func TestLookUpEndsWithItsCall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	back := stub(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
	})
	client := elbv2.NewFromConfig(testkit.New(t, behind(back.URL)).Config())
	in := &elbv2.CreateLoadBalancerInput{Name: new("web"), Subnets: []string{"subnet-1", "subnet-2"}}
	wantError(t, testkit.Err(client.CreateLoadBalancer(ctx, in)), "canceled")

	testkit.OK(client.CreateTargetGroup(t.Context(), &elbv2.CreateTargetGroupInput{Name: new("f"), TargetType: types.TargetTypeEnumLambda}))(t)
}

func TestUpstreamThatLeadsBackIsRefused(t *testing.T) {
	var front *testkit.Server
	back := stub(t, func(w http.ResponseWriter, r *http.Request) { front.Running().ServeHTTP(w, r) })
	front = testkit.New(t, behind(back.URL))
	_, err := sts.NewFromConfig(front.Config()).GetCallerIdentity(t.Context(), nil)
	testkit.Refused(t, err, "upstream.unavailable", "leads back")
}

func TestARoleKeepsItsAccountAndItsChecksBehindAnUpstream(t *testing.T) {
	front, back := pair(t)
	ec2 := back.EC2()
	vpc := ec2.VPC("10.0.0.0/16")
	a, b := ec2.Subnet(vpc, "a", "10.0.1.0/24"), ec2.Subnet(vpc, "a", "10.0.2.0/24")

	config := front.ConfigFor("test", testkit.Region)
	config = testkit.WithKeys(config, testkit.OK(sts.NewFromConfig(config).AssumeRole(t.Context(), &sts.AssumeRoleInput{
		RoleArn: new("arn:aws:iam::" + testkit.Account + ":role/deploy"), RoleSessionName: new("ci"),
	}))(t).Credentials)
	if caller := testkit.OK(sts.NewFromConfig(config).GetCallerIdentity(t.Context(), nil))(t); *caller.Account != testkit.Account {
		t.Errorf("the caller is %s", *caller.Arn)
	}
	if forwarded := back.Running().Journal.List(journal.Filter{}).Calls; len(forwarded) > 0 {
		t.Errorf("the upstream got %s", forwarded[0].Operation)
	}
	in := &elbv2.CreateLoadBalancerInput{Name: new("web"), Subnets: []string{a, b}}
	wantError(t, testkit.Err(elbv2.NewFromConfig(config).CreateLoadBalancer(t.Context(), in)), "same Availability Zone")

	// The rest of STS is still the upstream's.
	_, _ = sts.NewFromConfig(config).GetFederationToken(t.Context(), &sts.GetFederationTokenInput{Name: new("ci")})
	if got := back.Running().Journal.List(journal.Filter{Service: "sts"}).Calls; len(got) != 1 || got[0].Operation != "GetFederationToken" {
		t.Errorf("the upstream got %+v", got)
	}
}
