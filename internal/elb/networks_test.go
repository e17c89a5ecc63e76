package elb_test

import (
	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/testkit"
)

// networks are two VPCs, of which only the first has an internet gateway. subnetA and subnetA2 share a zone.
type networks struct {
	ec2                                    testkit.EC2
	vpc, subnetA, subnetA2, subnetB, group string
	otherVPC, otherSubnet, otherGroup      string
}

func newNetworks(ec2 testkit.EC2) networks {
	vpc, other := ec2.VPC("10.0.0.0/16"), ec2.IsolatedVPC("10.1.0.0/16")
	return networks{
		ec2: ec2, vpc: vpc, otherVPC: other,
		subnetA:     ec2.Subnet(vpc, "a", "10.0.1.0/24"),
		subnetA2:    ec2.Subnet(vpc, "a", "10.0.2.0/24"),
		subnetB:     ec2.Subnet(vpc, "b", "10.0.3.0/24"),
		otherSubnet: ec2.Subnet(other, "c", "10.1.1.0/24"),
		group:       ec2.SecurityGroup(vpc, "web"),
		otherGroup:  ec2.SecurityGroup(other, "web"),
	}
}

// crowdedSubnet makes a subnet that has seven free addresses.
func (n networks) crowdedSubnet() string {
	subnet := n.ec2.Subnet(n.vpc, "c", "10.0.4.0/28")
	for range 4 {
		n.ec2.Instance(subnet)
	}
	return subnet
}

func (a *account) callEC2(operation string, input any) any {
	a.t.Helper()
	return testkit.OK(a.ec2.Do(operation, input))(a.t)
}

func filter(name, value string) ec2api.Filter {
	return ec2api.Filter{Name: &name, Values: []string{value}}
}

// groupNamed looks a security group up as Terraform does.
func (a *account) groupNamed(vpc, name string) string {
	a.t.Helper()
	in := &ec2api.DescribeSecurityGroupsInput{
		Filters: []ec2api.Filter{filter("vpc-id", vpc), filter("group-name", name), filter("owner-id", testkit.Account)},
	}
	groups := a.callEC2("DescribeSecurityGroups", in).(*ec2api.DescribeSecurityGroupsOutput).SecurityGroups
	if len(groups) != 1 {
		a.t.Fatalf("%s has %d groups named %s", vpc, len(groups), name)
	}
	return *groups[0].GroupId
}

// interfaces returns the security groups of web's network interfaces, by subnet.
func (a *account) interfaces() map[string][]string {
	in := &ec2api.DescribeNetworkInterfacesInput{
		Filters: []ec2api.Filter{filter("attachment.instance-owner-id", "amazon-elb"), filter("description", "ELB "+web)},
	}
	groups := map[string][]string{}
	for _, i := range a.callEC2("DescribeNetworkInterfaces", in).(*ec2api.DescribeNetworkInterfacesOutput).NetworkInterfaces {
		for _, g := range i.Groups {
			groups[*i.SubnetId] = append(groups[*i.SubnetId], *g.GroupId)
		}
	}
	return groups
}

// defaultSubnets returns them in the order of their zones.
func (a *account) defaultSubnets() []ec2api.Subnet {
	var subnets []ec2api.Subnet
	for letter := 'a'; letter <= 'f'; letter++ {
		in := &ec2api.DescribeSubnetsInput{
			Filters: []ec2api.Filter{filter("default-for-az", "true"), filter("availability-zone", testkit.Region+string(letter))},
		}
		subnets = append(subnets, a.callEC2("DescribeSubnets", in).(*ec2api.DescribeSubnetsOutput).Subnets...)
	}
	return subnets
}

// deleteEmptyVPC deletes a VPC that has nothing left but its internet gateway.
func (a *account) deleteEmptyVPC(vpc string) {
	in := &ec2api.DescribeInternetGatewaysInput{Filters: []ec2api.Filter{filter("attachment.vpc-id", vpc)}}
	gateway := a.callEC2("DescribeInternetGateways", in).(*ec2api.DescribeInternetGatewaysOutput).InternetGateways[0]
	a.callEC2("DetachInternetGateway", &ec2api.DetachInternetGatewayInput{InternetGatewayId: *gateway.InternetGatewayId, VpcId: vpc})
	a.callEC2("DeleteVpc", &ec2api.DeleteVpcInput{VpcId: vpc})
}
