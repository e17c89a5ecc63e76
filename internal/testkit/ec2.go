package testkit

import (
	"fmt"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/service/engine"
)

// EC2 makes what a test's load balancers stand on, in Account and Region. Any failure ends the test.
type EC2 struct {
	server *Server
}

// EC2 returns the way to set up the server's networks.
func (s *Server) EC2() EC2 {
	return EC2{s}
}

// Do runs any EC2 operation on a pointer to its ec2api input, and returns a pointer to its output.
func (e EC2) Do(operation string, input any) (any, error) {
	op, ok := ec2.Define().API.Operation(operation)
	if !ok {
		return nil, fmt.Errorf("EC2 has no operation %s", operation)
	}
	outcome, err := e.server.Running().Engine.Call(e.server.t.Context(), engine.Caller{Account: Account, Region: Region}, op, input)
	return outcome.Output, err
}

func ec2Do[Out any](e EC2, operation string, input any) *Out {
	e.server.t.Helper()
	return OK(e.Do(operation, input))(e.server.t).(*Out)
}

// IsolatedVPC creates a VPC without an internet gateway. It also has an IPv6 block, if one is given.
func (e EC2) IsolatedVPC(cidr string, ipv6CIDR ...string) string {
	e.server.t.Helper()
	in := &ec2api.CreateVpcInput{CidrBlock: &cidr, Ipv6CidrBlock: optional(ipv6CIDR)}
	return *ec2Do[ec2api.CreateVpcOutput](e, "CreateVpc", in).Vpc.VpcId
}

// VPC is IsolatedVPC with an internet gateway.
func (e EC2) VPC(cidr string, ipv6CIDR ...string) string {
	e.server.t.Helper()
	vpc := e.IsolatedVPC(cidr, ipv6CIDR...)
	created := ec2Do[ec2api.CreateInternetGatewayOutput](e, "CreateInternetGateway", &ec2api.CreateInternetGatewayInput{})
	in := &ec2api.AttachInternetGatewayInput{InternetGatewayId: *created.InternetGateway.InternetGatewayId, VpcId: vpc}
	ec2Do[ec2api.AttachInternetGatewayOutput](e, "AttachInternetGateway", in)
	return vpc
}

// Subnet creates a subnet in the zone with this letter. With an IPv6 block and an empty cidr, it is IPv6-only.
func (e EC2) Subnet(vpc, zoneLetter, cidr string, ipv6CIDR ...string) string {
	e.server.t.Helper()
	return *ec2Do[ec2api.CreateSubnetOutput](e, "CreateSubnet", &ec2api.CreateSubnetInput{
		VpcId: vpc, AvailabilityZone: new(Region + zoneLetter),
		CidrBlock: opt.NonZero(cidr), Ipv6CidrBlock: optional(ipv6CIDR), Ipv6Native: new(cidr == ""),
	}).Subnet.SubnetId
}

// SecurityGroup creates a security group.
func (e EC2) SecurityGroup(vpc, name string) string {
	e.server.t.Helper()
	in := &ec2api.CreateSecurityGroupInput{VpcId: &vpc, GroupName: name, Description: name}
	return *ec2Do[ec2api.CreateSecurityGroupOutput](e, "CreateSecurityGroup", in).GroupId
}

// Instance starts an instance.
func (e EC2) Instance(subnet string) string {
	e.server.t.Helper()
	image := ec2Do[ec2api.DescribeImagesOutput](e, "DescribeImages", &ec2api.DescribeImagesInput{}).Images[0].ImageId
	in := &ec2api.RunInstancesInput{ImageId: image, SubnetId: &subnet, MinCount: 1, MaxCount: 1}
	return *ec2Do[ec2api.RunInstancesOutput](e, "RunInstances", in).Instances[0].InstanceId
}

// Stop stops an instance.
func (e EC2) Stop(instance string) {
	e.server.t.Helper()
	ec2Do[ec2api.StopInstancesOutput](e, "StopInstances", &ec2api.StopInstancesInput{InstanceIds: []string{instance}})
}

// Terminate terminates an instance.
func (e EC2) Terminate(instance string) {
	e.server.t.Helper()
	ec2Do[ec2api.TerminateInstancesOutput](e, "TerminateInstances", &ec2api.TerminateInstancesInput{InstanceIds: []string{instance}})
}

// ElasticIP allocates an address and returns its allocation ID.
func (e EC2) ElasticIP() string {
	e.server.t.Helper()
	return *ec2Do[ec2api.AllocateAddressOutput](e, "AllocateAddress", &ec2api.AllocateAddressInput{}).AllocationId
}

func optional(values []string) *string {
	if len(values) == 0 {
		return nil
	}
	return &values[0]
}
