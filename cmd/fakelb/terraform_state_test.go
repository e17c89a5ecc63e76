package main

import (
	"os"
	"testing"

	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

func TestExecNamesTheResourcesOfAStateThatWereNotPulled(t *testing.T) {
	const text = `{"serial": 7, "resources": [
		{"mode": "managed", "type": "aws_vpc", "name": "main", "instances": [
			{"index_key": 0, "attributes": {"arn": "arn:aws:ec2:us-east-1:000000000000:vpc/vpc-0a", "id": "vpc-0a"}},
			{"index_key": 1, "attributes": {"arn": "arn:aws:ec2:us-east-1:000000000000:vpc/vpc-0b", "id": "vpc-0b"}}]},
		{"mode": "managed", "type": "aws_elb", "name": "web", "instances": [
			{"attributes": {"arn": "arn:aws:elasticloadbalancing:us-east-1:000000000000:loadbalancer/web", "id": "web"}}]},
		{"module": "module.jobs", "mode": "managed", "type": "aws_sqs_queue", "name": "q", "instances": [
			{"index_key": "web", "attributes": {"arn": "arn:aws:sqs:us-east-1:000000000000:web"}}]},
		{"mode": "data", "type": "aws_iam_role", "name": "ci", "instances": [{"attributes": {"arn": "arn:aws:iam::000000000000:role/ci"}}]},
		{"mode": "managed", "type": "random_id", "name": "a", "instances": [{"attributes": {"id": 1}}]},
		{"mode": "managed", "type": "cloudflare_record", "name": "www", "instances": []}]}`
	state := tempFile(t, "prod.tfstate", text)
	fixture := tempFile(t, "prod.yaml", `{vpcs: [{id: vpc-0a, cidr: 10.0.0.0/16}],
		calls: [{call: elbv2.CreateTargetGroup, input: {Name: web, TargetType: lambda}}]}`)
	flags := "--memory --fixtures " + fixture + " --terraform-state " + state

	execs(t, flags, "Version=2015-12-01&Action=DescribeTargetGroups").fails(0,
		"prod.tfstate has 3 resources that fakelb did not have: aws_elb.web, aws_vpc.main[1], module.jobs.aws_sqs_queue.q[\"web\"]\n",
		"-refresh=false", "Terraform can change or delete the real ones: cloudflare_record\n")
	assert.Lacks(t, execs(t, flags, "0").err, "did not have") // as after `terraform init`
	assert.Equal(t, string(testkit.OK(os.ReadFile(state))(t)), text)
}

func TestTheStartAndAResetReportWhatIsWaived(t *testing.T) {
	fixture := tempFile(t, "prod.yaml", "existing: true\ncalls:\n- {call: elbv2.CreateTargetGroup, input: {Name: old_, TargetType: lambda}}")
	execs(t, "--memory --fixtures "+fixture).fails(0, "level=WARN", "rule=elbv2.target-group.name-characters", `calls=1 at="old_ (line 3)"`)
	s := serve(t, "--memory", "--fixtures", fixture)
	fakelb(t, "state", "reset", "--fixtures", "--endpoint", s.url).
		fails(0, "prod.yaml: waived elbv2.target-group.name-characters for 1 call, at old_ (line 3): ")
}
