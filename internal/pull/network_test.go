package pull_test

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/aws/member"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/pull"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/engine"
	"github.com/fakelb/fakelb/internal/testkit"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// richNetwork has one of everything. All that AWS would choose, beyond the IDs that it must name, is left to fakelb.
//
//go:embed testdata/network.yaml
var richNetwork string

// splitSeconds matches the fraction of a time, of which EC2 sends fewer digits than fakelb stores.
var splitSeconds = regexp.MustCompile(`(:\d\d)\.\d+Z`)

// describeEC2 returns the reply to a call, in lines. It leaves out the order of routes, which means nothing.
func describeEC2(t *testing.T, s *testkit.Server, operation string, input any) []string {
	t.Helper()
	out := testkit.OK(s.EC2().Do(operation, input))(t)
	if tables, ok := out.(*ec2api.DescribeRouteTablesOutput); ok {
		for _, table := range tables.RouteTables {
			slices.SortFunc(table.Routes, func(a, b ec2api.Route) int {
				return bytes.Compare(testkit.OK(json.Marshal(a))(t), testkit.OK(json.Marshal(b))(t))
			})
		}
	}
	text := string(testkit.OK(json.MarshalIndent(out, "", " "))(t))
	return strings.Split(splitSeconds.ReplaceAllString(text, "${1}Z"), "\n")
}

func ec2Values(t *testing.T, s *testkit.Server, operation string, input any, path string) []string {
	t.Helper()
	return member.Values(testkit.OK(s.EC2().Do(operation, input))(t), path)
}

func TestANetworkReadsBackTheSame(t *testing.T) {
	source := testkit.New(t, withFixture(richNetwork))
	copied, pulled := copyOf(t, source, pull.Choice{})
	const protection = "disableApiTermination"
	for operation, input := range map[string]any{
		"DescribeAddresses":                        &ec2api.DescribeAddressesInput{},
		"DescribeAvailabilityZones":                &ec2api.DescribeAvailabilityZonesInput{},
		"DescribeDhcpOptions":                      &ec2api.DescribeDhcpOptionsInput{},
		"DescribeEgressOnlyInternetGateways":       &ec2api.DescribeEgressOnlyInternetGatewaysInput{},
		"DescribeFlowLogs":                         &ec2api.DescribeFlowLogsInput{},
		"DescribeImages":                           &ec2api.DescribeImagesInput{ImageIds: []string{"ami-1"}},
		"DescribeInstanceAttribute":                &ec2api.DescribeInstanceAttributeInput{InstanceId: "i-web", Attribute: protection},
		"DescribeInstanceCreditSpecifications":     &ec2api.DescribeInstanceCreditSpecificationsInput{},
		"DescribeInstances":                        &ec2api.DescribeInstancesInput{},
		"DescribeInternetGateways":                 &ec2api.DescribeInternetGatewaysInput{},
		"DescribeLaunchTemplates":                  &ec2api.DescribeLaunchTemplatesInput{},
		"DescribeManagedPrefixLists":               &ec2api.DescribeManagedPrefixListsInput{},
		"DescribeNatGateways":                      &ec2api.DescribeNatGatewaysInput{},
		"DescribeNetworkAcls":                      &ec2api.DescribeNetworkAclsInput{},
		"DescribeNetworkInterfaces":                &ec2api.DescribeNetworkInterfacesInput{},
		"DescribeRouteTables":                      &ec2api.DescribeRouteTablesInput{},
		"DescribeSecurityGroupRules":               &ec2api.DescribeSecurityGroupRulesInput{},
		"DescribeSecurityGroups":                   &ec2api.DescribeSecurityGroupsInput{},
		"DescribeSpotInstanceRequests":             &ec2api.DescribeSpotInstanceRequestsInput{},
		"DescribeSubnets":                          &ec2api.DescribeSubnetsInput{},
		"DescribeVolumes":                          &ec2api.DescribeVolumesInput{},
		"DescribeVpcAttribute":                     &ec2api.DescribeVpcAttributeInput{VpcId: "vpc-1", Attribute: "enableDnsHostnames"},
		"DescribeVpcEndpointServiceConfigurations": &ec2api.DescribeVpcEndpointServiceConfigurationsInput{},
		"DescribeVpcEndpointServicePermissions":    &ec2api.DescribeVpcEndpointServicePermissionsInput{ServiceId: "vpce-svc-1"},
		"DescribeVpcEndpoints":                     &ec2api.DescribeVpcEndpointsInput{},
		"DescribeVpcs":                             &ec2api.DescribeVpcsInput{},
		"DescribeVpnGateways":                      &ec2api.DescribeVpnGatewaysInput{},
		"GetManagedPrefixListEntries":              &ec2api.GetManagedPrefixListEntriesInput{PrefixListId: "pl-1"},
	} {
		t.Run(operation, func(t *testing.T) {
			assert.Equal(t, describeEC2(t, copied, operation, input), describeEC2(t, source, operation, input))
		})
	}
	if file := string(pulled.File); strings.Contains(file, "aHVudGVyMg") || strings.Contains(file, "hunter2") {
		t.Error("the file holds user data")
	}
	assert.Equal(t, pulled.LeftOut, []string{"The user data of the launch template lt-1, which may hold secrets."})
}

func TestAChoiceTakesWholeVPCsButOnlyTheInstancesThatAreNamed(t *testing.T) {
	copied, pulled := copyOf(t, testkit.New(t, withFixture(richNetwork)), pull.Choice{Names: []string{"old"}})
	assert.Equal(t, ec2Values(t, copied, "DescribeVpcs", &ec2api.DescribeVpcsInput{}, "Vpcs.VpcId"), []string{"vpc-1"})
	assert.Equal(t, ec2Values(t, copied, "DescribeInstances", &ec2api.DescribeInstancesInput{}, "Reservations.Instances.InstanceId"),
		[]string{"i-stopped", "i-web"})
	assert.Equal(t, ec2Values(t, copied, "DescribeAddresses", &ec2api.DescribeAddressesInput{}, "Addresses.AllocationId"),
		[]string{"eipalloc-nat", "eipalloc-web"})
	assert.Contains(t, strings.Join(pulled.LeftOut, "\n"), "The copy has no default VPC.")
}

// The made-up IDs of a source that is fakelb are the same in the copy, so this source has none of them.
func TestWhatAWSProvidesKeepsItsRealID(t *testing.T) {
	copied, _ := copyOf(t, testkit.New(t, withFixture(`
account: "`+testkit.Account+`"
existing: true
vpcs: [{id: vpc-real, cidr: 172.31.0.0/16, default: true, subnets: [{id: subnet-real, zone: us-east-1a, cidr: 172.31.0.0/20}]}]
calls:
  - call: ec2.CreateManagedPrefixList
    id: pl-63a5400a
    assigned: {OwnerId: AWS}
    input: {PrefixListName: com.amazonaws.us-east-1.s3, AddressFamily: IPv4, MaxEntries: 0, Entries: [{Cidr: 52.216.0.0/15}]}
  - {call: ec2.CreateRouteTable, id: rtb-1, input: {VpcId: vpc-real}}
  - {call: ec2.CreateVpcEndpoint, input: {VpcId: vpc-real, ServiceName: com.amazonaws.us-east-1.s3, RouteTableIds: [rtb-1]}}
  - call: ec2.RegisterImage
    id: ami-old
    assigned: {CreationDate: "2023-03-15T00:00:00.000Z"}
    input: {Name: al2023-ami-2023.0.20230315.0-kernel-6.1-x86_64, ImageLocation: amazon/x, RootDeviceName: /dev/sda1}
  - call: ec2.RunInstances
    input: {ImageId: ami-old, MinCount: 1, MaxCount: 1, TagSpecifications: [{ResourceType: instance, Tags: [{Key: "aws:a", Value: b}]}]}
  - {call: ec2.RunInstances, input: {ImageId: "resolve:ssm:/aws/service/x/al2023-ami-kernel-default-x86_64", MinCount: 1, MaxCount: 1}}
`)), pull.Choice{})
	assert.Equal(t, ec2Values(t, copied, "DescribeVpcs", &ec2api.DescribeVpcsInput{}, "Vpcs.IsDefault"), []string{"true"})
	assert.Equal(t, ec2Values(t, copied, "DescribeSubnets", &ec2api.DescribeSubnetsInput{}, "Subnets.DefaultForAz"), []string{"true"})
	s3 := []ec2api.Filter{{Name: new("prefix-list-name"), Values: []string{"*.s3"}}}
	assert.Equal(t, ec2Values(t, copied, "DescribeManagedPrefixLists", &ec2api.DescribeManagedPrefixListsInput{Filters: s3},
		"PrefixLists.PrefixListId"), []string{"pl-63a5400a"})
	search := &ec2api.DescribeImagesInput{Owners: []string{"amazon"}}
	search.Filters = []ec2api.Filter{{Name: new("name"), Values: []string{"al2023-*"}}}
	assert.Equal(t, ec2Values(t, copied, "DescribeImages", search, "Images.ImageId"), []string{"ami-old"})
	for path, want := range map[string][]string{
		"ImageId": {"ami-old", "ami-old"}, "BlockDeviceMappings.DeviceName": {"/dev/sda1", "/dev/sda1"}, "Tags.Key": {"aws:a"},
	} {
		assert.Equal(t, ec2Values(t, copied, "DescribeInstances", &ec2api.DescribeInstancesInput{}, "Reservations.Instances."+path), want)
	}
}

func TestTheAddressOfATargetStaysTaken(t *testing.T) {
	source := testkit.New(t, withFixture(`
account: "`+testkit.Account+`"
vpcs: [{id: vpc-1, cidr: 10.0.0.0/16, subnets: [{id: subnet-1, cidr: 10.0.0.0/24}]}]
calls:
  - call: elbv2.CreateTargetGroup
    input: {Name: tasks, Protocol: TCP, Port: 80, VpcId: vpc-1, TargetType: ip}
    save: {group: TargetGroups.0.TargetGroupArn}
  - {call: elbv2.RegisterTargets, input: {TargetGroupArn: "${group}", Targets: [{Id: 10.0.0.254}]}}
`))
	testkit.OK(source.Running().Engine.Update(t.Context(), engine.Caller{Account: testkit.Account, Region: testkit.Region},
		func(c *call.Context) error {
			task := ec2.TaskInterfaceRequest{SubnetID: "subnet-1"}
			return errors.Join(testkit.Err(ec2.CreateTaskInterface(c, task)), testkit.Err(ec2.CreateTaskInterface(c, task)))
		}))(t)
	copied, pulled := copyOf(t, source, pull.Choice{})
	assert.Equal(t, ec2Values(t, copied, "DescribeNetworkInterfaces", &ec2api.DescribeNetworkInterfacesInput{},
		"NetworkInterfaces.PrivateIpAddress"), []string{"10.0.0.254"})
	assert.Contains(t, strings.Join(pulled.LeftOut, "\n"), "The network interfaces that other services have in vpc-1")
}

// ec2Denier answers one action as EC2 does without the permission.
type ec2Denier struct {
	action string
	next   interface {
		Do(*http.Request) (*http.Response, error)
	}
}

func (d ec2Denier) Do(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	if form, _ := url.ParseQuery(string(body)); err != nil || form.Get("Action") == d.action {
		const denial = "<Response><Errors><Error><Code>UnauthorizedOperation</Code></Error></Errors></Response>"
		return &http.Response{StatusCode: http.StatusForbidden, Body: io.NopCloser(strings.NewReader(denial))}, err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return d.next.Do(r)
}

func TestANetworkLoadsWhicheverReadIsDenied(t *testing.T) {
	source := testkit.New(t, withFixture(richNetwork))
	for _, action := range []string{
		"DescribeVpcs", "DescribeSubnets", "DescribeSecurityGroups", "DescribeSecurityGroupRules", "DescribeNetworkInterfaces",
		"DescribeRouteTables", "DescribeAddresses", "DescribeAvailabilityZones",
	} {
		t.Run(action, func(t *testing.T) {
			config := source.Config()
			if config.HTTPClient == nil {
				config.HTTPClient = http.DefaultClient
			}
			config.HTTPClient = ec2Denier{action, config.HTTPClient}
			pulled := testkit.OK(pull.Run(t.Context(), pull.Options{Config: config, APIs: app.APIs(), Progress: func(string) {}}))(t)
			assert.Equal(t, pulled.Denied, []string{"ec2:" + action})
			testkit.New(t, testkit.KnownReferences, withFixture(string(pulled.File)))
		})
	}
}
