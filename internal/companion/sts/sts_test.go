package sts_test

import (
	"os"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/aws-sdk-go-v2/service/sts/types"

	service "github.com/fakelb/fakelb/internal/companion/sts"
	"github.com/fakelb/fakelb/internal/testkit"
)

func TestMain(m *testing.M) {
	os.Exit(testkit.Main(m, &service.Rules))
}

const (
	role    = "arn:aws:iam::444455556666:role/teams/web/deploy"
	session = "arn:aws:sts::444455556666:assumed-role/deploy/ci"
)

func assume(t *testing.T, config aws.Config, in sts.AssumeRoleInput) (*sts.AssumeRoleOutput, error) {
	in.RoleSessionName = new("ci")
	return sts.NewFromConfig(config).AssumeRole(t.Context(), &in)
}

func TestIdentityFollowsTheKeyAndTheRegion(t *testing.T) {
	server := testkit.New(t)
	for _, tt := range []struct{ key, region, want string }{
		{"test", "us-east-1", "arn:aws:iam::000000000000:user/fakelb"},
		{"444455556666", "cn-north-1", "arn:aws-cn:iam::444455556666:user/fakelb"},
	} {
		got := testkit.OK(sts.NewFromConfig(server.ConfigFor(tt.key, tt.region)).GetCallerIdentity(t.Context(), nil))(t)
		if *got.Arn != tt.want {
			t.Errorf("%s in %s is %s, want %s", tt.key, tt.region, *got.Arn, tt.want)
		}
	}
}

func TestTemporaryKeysCarryTheirAccount(t *testing.T) {
	server := testkit.New(t)
	client := sts.NewFromConfig(server.Config())
	assumed := testkit.OK(assume(t, server.Config(), sts.AssumeRoleInput{RoleArn: new(role), DurationSeconds: new(int32(7200))}))(t)
	if *assumed.AssumedRoleUser.Arn != session {
		t.Errorf("the session is %s", *assumed.AssumedRoleUser.Arn)
	}
	for name, tt := range map[string]struct {
		keys            *types.Credentials
		caller, account string
		lasts           time.Duration
	}{
		"role": {assumed.Credentials, session, "444455556666", 2 * time.Hour},
		"web": {testkit.OK(client.AssumeRoleWithWebIdentity(t.Context(), &sts.AssumeRoleWithWebIdentityInput{
			RoleArn: new(role), RoleSessionName: new("ci"), WebIdentityToken: new("any token"),
		}))(t).Credentials, session, "444455556666", time.Hour},
		"user": {
			testkit.OK(client.GetSessionToken(t.Context(), nil))(t).Credentials,
			"arn:aws:iam::" + testkit.Account + ":user/fakelb", testkit.Account, 12 * time.Hour,
		},
	} {
		config := testkit.WithKeys(server.Config(), tt.keys)
		caller := testkit.OK(sts.NewFromConfig(config).GetCallerIdentity(t.Context(), nil))(t)
		if *caller.Arn != tt.caller || *caller.Account != tt.account || time.Until(*tt.keys.Expiration).Round(time.Hour) != tt.lasts {
			t.Errorf("%s: the caller is %s in %s until %s", name, *caller.Arn, *caller.Account, tt.keys.Expiration)
		}
		testkit.OK(elbv2.NewFromConfig(config).CreateTargetGroup(t.Context(), &elbv2.CreateTargetGroupInput{
			Name: &name, TargetType: "lambda",
		}))(t)
		owner := elbv2.NewFromConfig(server.ConfigFor(tt.account, testkit.Region))
		testkit.OK(owner.DescribeTargetGroups(t.Context(), &elbv2.DescribeTargetGroupsInput{Names: []string{name}}))(t)
	}
}

func TestWhatCannotBeAssumed(t *testing.T) {
	config := testkit.New(t).Config()
	tag := func(key string) types.Tag { return types.Tag{Key: &key, Value: new("web")} }
	for _, tt := range []struct {
		in         sts.AssumeRoleInput
		rule, want string
	}{
		{sts.AssumeRoleInput{RoleArn: new("the-role-that-deploys")}, "arn", "ValidationError: the-role-that-deploys is invalid"},
		{sts.AssumeRoleInput{RoleArn: new("arn:aws:iam::444455556666:")}, "arn", "is invalid"},
		{sts.AssumeRoleInput{RoleArn: new("arn:aws:iam::444455556666:user/ada")}, "not-a-role", "not authorized to perform: sts:AssumeRole"},
		{sts.AssumeRoleInput{RoleArn: new("arn:aws:iam::4444:role/deploy")}, "not-a-role", "AccessDenied"},
		{sts.AssumeRoleInput{RoleArn: new(role), Tags: []types.Tag{tag("team"), tag("Team")}}, "duplicate-tag", "case insensitive"},
		{sts.AssumeRoleInput{RoleArn: new(role), TransitiveTagKeys: []string{"team"}}, "transitive-tag", "must be included"},
	} {
		testkit.Refused(t, testkit.Err(assume(t, config, tt.in)), "sts.role."+tt.rule, tt.want)
	}
}

func TestWhatARoleMayNotAskFor(t *testing.T) {
	config := testkit.New(t).Config()
	config = testkit.WithKeys(config, testkit.OK(assume(t, config, sts.AssumeRoleInput{RoleArn: new(role)}))(t).Credentials)
	testkit.OK(assume(t, config, sts.AssumeRoleInput{RoleArn: new(role), DurationSeconds: new(int32(3600))}))(t)
	testkit.Refused(t, testkit.Err(assume(t, config, sts.AssumeRoleInput{RoleArn: new(role), DurationSeconds: new(int32(3601))})),
		"sts.role.chained-duration", "exceeds the 1 hour session limit")
	testkit.Refused(t, testkit.Err(sts.NewFromConfig(config).GetSessionToken(t.Context(), nil)),
		"sts.session-token.from-role", "AccessDenied: Cannot call GetSessionToken with session credentials")
}
