package sts_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/fakelb/fakelb/internal/api/stsapi"
	"github.com/fakelb/fakelb/internal/server/journal"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
	"github.com/fakelb/fakelb/internal/testkit/drift"
)

func TestARoleThatIAMHoldsIsChecked(t *testing.T) {
	server := testkit.New(t)
	config := server.Config()
	client := iam.NewFromConfig(config)
	create := func(name, principal string) *iam.CreateRoleOutput {
		document := `{"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": ` + principal + `}}`
		return testkit.OK(client.CreateRole(t.Context(), &iam.CreateRoleInput{RoleName: &name, AssumeRolePolicyDocument: &document}))(t)
	}
	deploy, node := create("deploy", `{"AWS": "111122223333"}`).Role, create("node", `{"Service": "ec2.amazonaws.com"}`).Role

	assumed := testkit.OK(assume(t, config, sts.AssumeRoleInput{RoleArn: deploy.Arn}))(t)
	assert.Equal(t, *assumed.AssumedRoleUser.AssumedRoleId, *deploy.RoleId+":ci")
	for _, e := range server.Running().Journal.List(journal.Filter{}).Calls {
		assert.Equal(t, e.Trusted, nil)
	}
	testkit.Refused(t, testkit.Err(assume(t, config, sts.AssumeRoleInput{RoleArn: deploy.Arn, DurationSeconds: new(int32(3601))})),
		"sts.role.duration", "exceeds the MaxSessionDuration")
	testkit.Refused(t, testkit.Err(assume(t, config, sts.AssumeRoleInput{RoleArn: node.Arn})), "sts.role.not-allowed", "AccessDenied")

	testkit.OK(client.DeleteRole(t.Context(), &iam.DeleteRoleInput{RoleName: deploy.RoleName}))(t)
	testkit.Refused(t, testkit.Err(assume(t, config, sts.AssumeRoleInput{RoleArn: deploy.Arn})), "sts.role.not-allowed", *deploy.Arn)
}

func TestARoleOfAnotherAccountIsChecked(t *testing.T) {
	server := testkit.New(t)
	testkit.OK(iam.NewFromConfig(server.ConfigFor("444455556666", "eu-west-1")).CreateRole(t.Context(), &iam.CreateRoleInput{
		RoleName: new("deploy"), Path: new("/teams/web/"), AssumeRolePolicyDocument: new(`{"Statement": {"Effect": "Allow", "Principal": "*"}}`),
	}))(t)
	testkit.OK(assume(t, server.Config(), sts.AssumeRoleInput{RoleArn: new(role)}))(t)
	testkit.Refused(t, testkit.Err(assume(t, server.Config(), sts.AssumeRoleInput{RoleArn: new(role), DurationSeconds: new(int32(7200))})),
		"sts.role.duration", "MaxSessionDuration")
}

func TestAnUnseenRoleIsTrustedEvenWhenReferencesMustBeKnown(t *testing.T) {
	server := testkit.New(t, testkit.KnownReferences)
	testkit.OK(assume(t, server.Config(), sts.AssumeRoleInput{RoleArn: new(role)}))(t)
	assert.Equal(t, server.Running().Journal.List(journal.Filter{}).Calls[0].Trusted, []string{role})
}

func TestTypesLackOnlyWhatAWSReadsFromAWebIdentityToken(t *testing.T) {
	assert.Equal(t, drift.Members[*sts.Client, stsapi.Handler](),
		[]string{"AssumeRoleWithWebIdentityOutput.TrustedIdentityPropagationContext is missing"})
}
