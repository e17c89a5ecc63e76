package fakelbtest_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"go.uber.org/goleak"

	"github.com/fakelb/fakelb/fakelbtest"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m)
}

func createGroup(t *testing.T, cfg aws.Config, name string) error {
	return testkit.Err(elbv2.NewFromConfig(cfg).CreateTargetGroup(t.Context(), &elbv2.CreateTargetGroupInput{
		Name: &name, Protocol: "HTTP", Port: aws.Int32(80), VpcId: aws.String("vpc-1"),
	}))
}

func groupNames(t *testing.T, cfg aws.Config) (names []string) {
	t.Helper()
	for _, g := range testkit.OK(elbv2.NewFromConfig(cfg).DescribeTargetGroups(t.Context(), nil))(t).TargetGroups {
		names = append(names, *g.TargetGroupName)
	}
	return names
}

func TestAHundredServersShareNothing(t *testing.T) {
	const count = 100
	var written, done sync.WaitGroup
	written.Add(count)
	for i := range count {
		// Not t.Parallel, which would run only as many at once as there are cores.
		done.Go(func() {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				wrote := sync.OnceFunc(written.Done)
				defer wrote()
				name := fmt.Sprint("group-", i)
				lb := fakelbtest.New(t, fakelbtest.WithTraffic())
				if err := lb.SetFaults(fakelbtest.Fault{Name: name, Effect: fakelbtest.Effect{Pass: true}}); err != nil {
					t.Fatal(err)
				}
				if err := createGroup(t, lb.Config(), name); err != nil {
					t.Fatal(err)
				}
				wrote()
				written.Wait()

				if got := groupNames(t, lb.Config()); !slices.Equal(got, []string{name}) {
					t.Errorf("target groups are %v", got)
				}
				if faults := lb.Faults(); len(faults) != 1 || faults[0].Name != name || faults[0].Hits != 2 {
					t.Errorf("faults are %+v", faults)
				}
				if calls := lb.Calls("CreateTargetGroup"); len(calls) != 1 || calls[0].ID != 1 {
					t.Errorf("calls are %+v", calls)
				}
			})
		})
	}
	done.Wait()
}

func TestOptionsChangeWhatIsRefused(t *testing.T) {
	customMatcher := &elbv2.CreateTargetGroupInput{
		Name: aws.String("db"), Protocol: "TCP", Port: aws.Int32(5432), VpcId: aws.String("vpc-1"),
		HealthCheckProtocol: "HTTP", Matcher: &types.Matcher{HttpCode: aws.String("204")}, HealthCheckIntervalSeconds: aws.Int32(15),
	}
	current := fakelbtest.WithCurrentRules()
	for name, tc := range map[string]struct {
		options []fakelbtest.Option
		want    string
	}{
		"none":             {nil, "Custom health check matchers are not supported"},
		"strict rules":     {[]fakelbtest.Option{fakelbtest.WithStrictRules()}, "interval '15' not supported"},
		"current rules":    {[]fakelbtest.Option{current}, "<nil>"},
		"a rule disabled":  {[]fakelbtest.Option{fakelbtest.WithoutRules("elbv2.target-group.nlb-matcher")}, "<nil>"},
		"known references": {[]fakelbtest.Option{current, fakelbtest.WithKnownReferences()}, "vpc-1"},
		"a quota":          {[]fakelbtest.Option{current, fakelbtest.WithQuota("target-groups", 0)}, "TooManyTargetGroups"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := elbv2.NewFromConfig(fakelbtest.New(t, tc.options...).Config()).CreateTargetGroup(t.Context(), customMatcher)
			if !strings.Contains(fmt.Sprint(err), tc.want) {
				t.Errorf("got %v, want %s", err, tc.want)
			}
		})
	}
}

func TestStartReportsABadOption(t *testing.T) {
	for want, option := range map[string]fakelbtest.Option{
		"unknown rule":  fakelbtest.WithoutRules("elbv2.nothing"),
		"missing.yaml":  fakelbtest.WithFixtures("missing.yaml"),
		"no-such-file":  fakelbtest.WithFaults("no-such-file"),
		"unknown quota": fakelbtest.WithQuota("target-group", 1),
		"--target":      fakelbtest.WithTraffic("no address"),
	} {
		if _, err := fakelbtest.Start(option); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDataOutlivesAServerUntilReset(t *testing.T) {
	data := fakelbtest.WithData(filepath.Join(t.TempDir(), "fakelb.db"))
	first := fakelbtest.New(t, data)
	if err := createGroup(t, first.ConfigFor("111122223333", "eu-west-1"), "kept"); err != nil {
		t.Fatal(err)
	}
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}

	second := fakelbtest.New(t, data, fakelbtest.WithFaults("aws-throttling"))
	cfg := second.ConfigFor("111122223333", "eu-west-1")
	if got := groupNames(t, cfg); !slices.Equal(got, []string{"kept"}) {
		t.Errorf("after the restart there are %v", got)
	}
	if err := second.Reset(); err != nil || groupNames(t, cfg) != nil {
		t.Errorf("after the reset (%v) there are %v", err, groupNames(t, cfg))
	}
	if second.ClearCalls(); len(second.Calls()) > 0 {
		t.Error("the journal was not cleared")
	}
}

func TestARefusedScriptLeavesTheOldOne(t *testing.T) {
	lb := fakelbtest.New(t)
	lost := fakelbtest.Effect{Disconnect: true}
	if err := lb.SetFaults(fakelbtest.Fault{Name: "old", Effect: lost}); err != nil {
		t.Fatal(err)
	}
	err := lb.SetFaults(fakelbtest.Fault{Match: fakelbtest.Match{Operation: []string{"CreateRul"}}, Effect: lost})
	if err == nil || !strings.Contains(err.Error(), `the nearest is "CreateRule"`) {
		t.Errorf("got %v", err)
	}
	if err := lb.VerifyFaults(); err == nil || !strings.Contains(err.Error(), `"old" never fired`) {
		t.Errorf("got %v", err)
	}
}

func TestTrafficURLIsTheDataPlane(t *testing.T) {
	lb := fakelbtest.New(t, fakelbtest.WithTraffic())
	ctx, client := t.Context(), elbv2.NewFromConfig(lb.Config())
	balancer := testkit.OK(client.CreateLoadBalancer(ctx, &elbv2.CreateLoadBalancerInput{
		Name: aws.String("web"), Subnets: []string{"subnet-1", "subnet-2"},
	}))(t).LoadBalancers[0]
	testkit.OK(client.CreateListener(ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: balancer.LoadBalancerArn, Protocol: "HTTP", Port: aws.Int32(80),
		DefaultActions: []types.Action{{Type: "fixed-response", FixedResponseConfig: &types.FixedResponseActionConfig{
			StatusCode: aws.String("418"), ContentType: aws.String("text/plain"),
		}}},
	}))(t)

	request := testkit.OK(http.NewRequestWithContext(ctx, http.MethodGet, lb.TrafficURL, nil))(t)
	request.Host, request.Close = *balancer.DNSName, true
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusTeapot {
		t.Errorf("got %s", reply.Status)
	}
}

func TestEnvironmentHidesTheUsersProfile(t *testing.T) {
	t.Setenv("AWS_PROFILE", "production")
	lb := fakelbtest.New(t)
	if environ := lb.Environ(); slices.Contains(environ, "AWS_PROFILE=production") || !slices.Contains(environ, "AWS_ENDPOINT_URL="+lb.URL) {
		t.Error("Environ does not point at the server alone")
	}
	t.Run("Setenv", func(t *testing.T) {
		lb.Setenv(t)
		if _, set := os.LookupEnv("AWS_PROFILE"); set || os.Getenv("AWS_ENDPOINT_URL") != lb.URL {
			t.Error("Setenv does not point at the server alone")
		}
	})
	if os.Getenv("AWS_PROFILE") != "production" {
		t.Error("the profile was not restored")
	}
}

func TestAnExportCarriesResourcesToAnotherServer(t *testing.T) {
	from, to := fakelbtest.New(t), fakelbtest.New(t)
	assert.NoError(t, createGroup(t, from.Config(), "kept"))
	assert.NoError(t, createGroup(t, to.Config(), "replaced"))
	assert.NoError(t, to.Import(testkit.OK(from.Export())(t)))
	if to.Import([]byte("{}")) == nil {
		t.Error("a document that is no export was imported")
	}
	if got := groupNames(t, to.Config()); !slices.Equal(got, []string{"kept"}) {
		t.Errorf("got the groups %v", got)
	}
}

func TestTheJournalCanBeReadAfterClose(t *testing.T) {
	lb := fakelbtest.New(t)
	assert.NoError(t, createGroup(t, lb.Config(), "web"))
	assert.NoError(t, lb.Close())
	got := lb.Calls()[0]
	if want := `{"Name":"web","Port":80,"Protocol":"HTTP","VpcId":"vpc-1"}`; string(got.Input) != want || got.Trusted[0] != "vpc-1" {
		t.Errorf("got the input %s and %v on trust, want %s", got.Input, got.Trusted, want)
	}
	if change := got.Changes[0]; change.Action != "created" || change.Fields[0].Old != nil || change.Fields[0].New == nil {
		t.Errorf("got the change %+v", change)
	}
}
