package elb_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestNewLoadBalancerHasAWSDefaults(t *testing.T) {
	a := newAccount(t).withWeb()
	got := a.describe()

	if !regexp.MustCompile(`^web-\d{9,10}\.us-east-1\.elb\.amazonaws\.com$`).MatchString(*got.DNSName) {
		t.Errorf("DNS name %q", *got.DNSName)
	}
	if age := time.Since(*got.CreatedTime); age < 0 || age > time.Hour {
		t.Errorf("created at %v", got.CreatedTime)
	}
	assert.Equal(t, got, types.LoadBalancerDescription{
		LoadBalancerName:          new(web),
		DNSName:                   got.DNSName,
		CanonicalHostedZoneName:   got.DNSName,
		CanonicalHostedZoneNameID: new("Z35SXDOTRQ7X7K"),
		CreatedTime:               got.CreatedTime,
		Scheme:                    new("internet-facing"),
		VPCId:                     &a.vpc,
		Subnets:                   []string{a.subnetA},
		AvailabilityZones:         []string{"us-east-1a"},
		SecurityGroups:            []string{a.groupNamed(a.vpc, "default")},
		SourceSecurityGroup:       &types.SourceSecurityGroup{GroupName: new("default"), OwnerAlias: new(testkit.Account)},
		ListenerDescriptions:      []types.ListenerDescription{{Listener: new(listen("HTTP", 80, "HTTP", 8080)), PolicyNames: []string{}}},
		BackendServerDescriptions: []types.BackendServerDescription{},
		Instances:                 []types.Instance{},
		HealthCheck:               healthCheck("TCP:8080", 30, 5),
		Policies: &types.Policies{
			AppCookieStickinessPolicies: []types.AppCookieStickinessPolicy{},
			LBCookieStickinessPolicies:  []types.LBCookieStickinessPolicy{},
			OtherPolicies:               []string{},
		},
	})
}

func TestInternalLoadBalancerNeedsNoGatewayAndHasNoHostedZoneName(t *testing.T) {
	a := newAccount(t)
	a.must(a.create(func(in *createInput) { in.Scheme, in.Subnets = new("internal"), []string{a.otherSubnet} }))
	if got := a.describe(); !strings.HasPrefix(*got.DNSName, "internal-web-") || got.CanonicalHostedZoneName != nil {
		t.Errorf("DNS name %q, hosted zone name %v", *got.DNSName, got.CanonicalHostedZoneName)
	}
}

func TestCreateChecksNameAndScheme(t *testing.T) {
	a := newAccount(t)
	a.must(a.create(named("Ab-" + strings.Repeat("9", 29))))
	a.refuses(
		refusal{a.create(named("")), "load-balancer.name-empty", "ValidationError"},
		refusal{a.create(named(strings.Repeat("_", 33))), "load-balancer.name-length", "cannot be longer than 32 characters"},
		refusal{a.create(named("my_lb")), "load-balancer.name-characters", "not letters, or digits or the dash."},
		refusal{a.create(named("wéb")), "load-balancer.name-characters", "ValidationError"},
		refusal{a.create(named("-web")), "load-balancer.name-hyphen", "ValidationError"},
		refusal{a.create(named("web-")), "load-balancer.name-hyphen", "ValidationError"},
		refusal{a.create(func(in *createInput) { in.Scheme = new("private") }), "load-balancer.scheme", "InvalidScheme"},
	)
}

func TestNameIsCheckedBeforeItIsLookedUp(t *testing.T) {
	a := newAccount(t).withWeb()
	const v2 = "arn:aws:elasticloadbalancing:us-east-1:111122223333:loadbalancer/app/web/50dc6c495c0c9188"
	describe := func(names ...string) error {
		return testkit.Err(a.DescribeLoadBalancers(t.Context(), &sdk.DescribeLoadBalancersInput{LoadBalancerNames: names}))
	}
	a.refuses(
		refusal{describe(v2), "load-balancer.name-length", "ValidationError"},
		refusal{a.delete(v2), "load-balancer.name-length", "ValidationError"},
		refusal{describe(web, "gone"), "load-balancer.not-found", "LoadBalancerNotFound: There is no ACTIVE Load Balancer named 'gone'"},
	)
}

func TestRepeatedCreate(t *testing.T) {
	a := newAccount(t)
	original := func(in *createInput) {
		in.Subnets, in.Tags = []string{a.subnetA, a.subnetB}, tags("team", "web")
	}
	a.must(a.create(original))
	first := a.describe()

	a.must(a.create(original, func(in *createInput) {
		in.Subnets, in.Listeners = []string{a.subnetB, a.subnetA}, []types.Listener{listen("http", 80, "", 8080)}
	}))
	assert.Equal(t, a.describe(), first)

	const otherParameters = "DuplicateLoadBalancerName: Load Balancer named web already exists and it is configured with different parameters."
	for _, change := range []func(*createInput){
		func(in *createInput) { in.Subnets = in.Subnets[:1] },
		func(in *createInput) { in.Scheme = new("internal") },
		func(in *createInput) { in.SecurityGroups = []string{a.group} },
		func(in *createInput) { in.Listeners[0].InstancePort = new(int32(9090)) },
	} {
		a.refuses(refusal{a.create(original, change), "load-balancer.duplicate", otherParameters})
	}
	a.must(a.addTags(tags("added", "since")))
	a.refuses(refusal{a.create(original), "load-balancer.duplicate-other-tags", "configured with different tags."})
}

func TestDeleteIsIdempotentAndFreesTheName(t *testing.T) {
	a := newAccount(t).withWeb()
	a.must(a.addTags(tags("old", "tag")))
	a.must(a.delete(web))
	a.must(a.delete(web))
	a.refuses(refusal{a.addTags(tags("new", "tag")), "load-balancer.not-found", "LoadBalancerNotFound"})
	assert.Equal(t, a.withWeb().tags(), []types.Tag{})
}

func TestPagingSkipsNothingWhileDeleting(t *testing.T) {
	a := newAccount(t)
	var want, got []string
	for i := range 5 {
		want = append(want, "web"+strconv.Itoa(i))
		a.must(a.create(named(want[i])))
	}
	pages := sdk.NewDescribeLoadBalancersPaginator(a, &sdk.DescribeLoadBalancersInput{PageSize: new(int32(2))})
	for pages.HasMorePages() {
		page := testkit.OK(pages.NextPage(t.Context()))(t).LoadBalancerDescriptions
		if len(page) > 2 {
			t.Fatalf("a page of %d", len(page))
		}
		for _, d := range page {
			got = append(got, *d.LoadBalancerName)
			a.must(a.delete(*d.LoadBalancerName))
		}
	}
	assert.Equal(t, got, want)
}

func TestQuotasAreEnforcedAndDescribed(t *testing.T) {
	a := newAccount(t,
		testkit.Quota("classic-load-balancers", 1), testkit.Quota("classic-listeners", 2), testkit.Quota("classic-registered-instances", 2),
	).withWeb()
	a.must(a.create()) // a repeat takes no more of the quota
	a.must(a.addListeners(listen("TCP", 1, "", 1)))
	a.must(a.register("i-1", "i-2", "i-1"))
	a.refuses(
		refusal{a.create(named("second")), "load-balancer.quota", "TooManyLoadBalancers: Exceeded quota of account " + testkit.Account},
		refusal{a.addListeners(listen("TCP", 2, "", 2)), "listener.quota", "more than 2 listeners"},
		refusal{a.register("i-3"), "instance.quota", "more than 2 registered instances"},
	)

	first := testkit.OK(a.DescribeAccountLimits(t.Context(), &sdk.DescribeAccountLimitsInput{PageSize: new(int32(2))}))(t)
	rest := testkit.OK(a.DescribeAccountLimits(t.Context(), &sdk.DescribeAccountLimitsInput{Marker: first.NextMarker}))(t)
	assert.Equal(t, append(first.Limits, rest.Limits...), []types.Limit{
		{Name: new("classic-listeners"), Max: new("2")},
		{Name: new("classic-load-balancers"), Max: new("1")},
		{Name: new("classic-registered-instances"), Max: new("2")},
	})
}

func TestEverythingSurvivesARestart(t *testing.T) {
	a := newAccount(t, testkit.OnDisk).withWeb()
	a.must(a.addListeners(secure("HTTPS", 443, "HTTPS", 8443, trustedCertificate)))
	a.must(a.createPolicy("proxy", "ProxyProtocolPolicyType", "ProxyProtocol", "True"))
	a.must(a.setBackendPolicies(8443, "proxy"))
	a.must(a.register("i-1", "i-2"))
	a.must(a.deregister("i-2"))
	a.must(a.addTags(tags("team", "")))
	a.must(a.modify(types.LoadBalancerAttributes{AccessLog: &types.AccessLog{S3BucketName: new("logs"), S3BucketPrefix: new("")}}))

	everything := func() []any {
		return []any{a.describe(), a.attributes(), a.policies(), a.tags(), a.health("i-1", "i-2")}
	}
	before := everything()
	a.server.Restart()
	assert.Equal(t, everything(), before)
}
