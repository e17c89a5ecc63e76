package pull

import (
	"cmp"
	"maps"
	"net"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

// maxInterfaceAddresses is how many of a family fakelb's EC2 takes on an interface, beside the primary one.
const maxInterfaceAddresses = 64

func (n *networkCopier) readInterfaces() {
	var out ec2api.DescribeNetworkInterfacesOutput
	n.read(&ec2api.DescribeNetworkInterfacesInput{MaxResults: new(ec2Page)}, &out)
	n.interfaces = map[string]*ec2api.NetworkInterface{}
	for i := range out.NetworkInterfaces {
		e := &out.NetworkInterfaces[i]
		if n.interfaces[opt.Value(e.NetworkInterfaceId)] = e; isBalancers(e) {
			n.heldElsewhere.add(opt.Value(e.NetworkInterfaceId))
		}
	}
}

func isBalancers(e *ec2api.NetworkInterface) bool {
	return opt.Value(e.RequesterManaged) && strings.HasPrefix(opt.Value(e.Description), "ELB ")
}

// isUsers reports whether the account itself made an interface, and not a service or another account in a shared VPC.
func (n *networkCopier) isUsers(e *ec2api.NetworkInterface) bool {
	return !opt.Value(e.RequesterManaged) && n.otherOwner(e.OwnerId) == ""
}

// assignBalancerInterfaces has each load balancer's call give it the interfaces and addresses that it has in the source.
// Were they picked anew, they might be those of a target.
func (n *networkCopier) assignBalancerInterfaces() {
	first := map[[2]string]*ec2api.NetworkInterface{} // by description and subnet; AWS scales out to several, and fakelb has one
	for _, id := range slices.Sorted(maps.Keys(n.heldElsewhere)) {
		if e := n.interfaces[id]; e != nil {
			key := [2]string{opt.Value(e.Description), opt.Value(e.SubnetId)}
			first[key] = cmp.Or(first[key], e)
		}
	}
	for i := range n.calls[balancers] {
		call := &n.calls[balancers][i]
		name, allocations := placementOf(call)
		for subnetID, allocationID := range allocations {
			e := first[[2]string{"ELB " + name, subnetID}]
			if e == nil {
				continue
			}
			assigned := map[string]string{"NetworkInterfaceId": *e.NetworkInterfaceId, "PrivateIpAddress": opt.Value(e.PrivateIpAddress)}
			if public := opt.Value(e.Association); allocationID != "" {
				assigned["AssociationId"] = opt.Value(public.AssociationId)
			} else {
				assigned["PublicIp"] = opt.Value(public.PublicIp)
			}
			call.Assigned = withPrefixed(call.Assigned, subnetID, assigned)
		}
	}
}

// placementOf is for a call that creates a load balancer. It returns what the interfaces call that, and its Elastic IP,
// or "", in each of its subnets.
func placementOf(call *fixture.Call) (name string, allocations map[string]string) {
	var subnetIDs []string
	allocations = map[string]string{}
	switch in := call.Input.(type) {
	case *elbapi.CreateLoadBalancerInput:
		name, subnetIDs = in.LoadBalancerName, in.Subnets
	case *elbv2api.CreateLoadBalancerInput:
		_, name, _ = strings.Cut(call.ID, ":loadbalancer/")
		subnetIDs = in.Subnets
		for _, m := range in.SubnetMappings {
			allocations[opt.Value(m.SubnetId)] = opt.Value(m.AllocationId)
		}
	}
	for _, id := range subnetIDs {
		allocations[id] = ""
	}
	return name, allocations
}

// wantTargetInterfaces asks for the interfaces whose addresses are targets, so that nothing new is given such an address.
func (n *networkCopier) wantTargetInterfaces() {
	var targets set
	for _, calls := range n.calls {
		for _, call := range calls {
			if in, ok := call.Input.(*elbv2api.RegisterTargetsInput); ok {
				for _, target := range in.Targets {
					targets.add(target.Id)
				}
			}
		}
	}
	for id, e := range n.interfaces {
		for _, a := range e.PrivateIpAddresses {
			if targets[opt.Value(a.PrivateIpAddress)] && n.covers(e.VpcId) {
				n.wanted.add(id)
			}
		}
	}
}

// copyLooseInterfaces copies those that came with nothing else: the user's own, and those of services that something names.
func (n *networkCopier) copyLooseInterfaces() {
	for id, e := range n.interfaces {
		switch {
		case n.copied[id] || n.heldElsewhere[id] || !n.covers(e.VpcId):
		case n.wanted[id] || n.isUsers(e) && opt.Value(e.Attachment).InstanceId == nil:
			n.copyInterface(e)
		case !n.isUsers(e):
			n.leaveOut("The network interfaces that other services have in %s, which on AWS keep its subnets and groups in use.", opt.Value(e.VpcId))
		}
	}
}

func (n *networkCopier) copyInterface(e *ec2api.NetworkInterface) {
	id := opt.Value(e.NetworkInterfaceId)
	in := &ec2api.CreateNetworkInterfaceInput{
		SubnetId: opt.Value(e.SubnetId), Description: nonEmpty(e.Description), PrivateIpAddress: nonEmpty(e.PrivateIpAddress),
		TagSpecifications: ec2Tags("network-interface", e.TagSet),
	}
	for _, g := range e.Groups {
		in.Groups = append(in.Groups, opt.Value(g.GroupId))
	}
	slices.Sort(in.Groups)
	n.copyInterfaceAddresses(e, in)
	assigned := map[string]string{"InterfaceType": opt.Value(textUnless(e.InterfaceType, "interface"))}
	if mac, err := net.ParseMAC(opt.Value(e.MacAddress)); err == nil {
		assigned["MacAddress"] = mac.String()
	}
	if public := opt.Value(e.Association); !n.copied[opt.Value(public.AllocationId)] {
		assigned["PublicIp"] = opt.Value(public.PublicIp)
	}
	n.interfaces[id] = e
	n.create(interfacesPart, id, in, assigned)
	if skip := attributeUnless(e.SourceDestCheck, true); skip != nil {
		n.change(interfacesPart, id, &ec2api.ModifyNetworkInterfaceAttributeInput{NetworkInterfaceId: id, SourceDestCheck: skip})
	}
}

// copyInterfaceAddresses keeps them in AWS's order, which is that of their assignment, and which Terraform can manage.
func (n *networkCopier) copyInterfaceAddresses(e *ec2api.NetworkInterface, in *ec2api.CreateNetworkInterfaceInput) {
	lacksSome := len(e.Ipv4Prefixes)+len(e.Ipv6Prefixes) > 0 || len(e.Ipv6Addresses) > maxInterfaceAddresses
	for _, a := range e.PrivateIpAddresses {
		switch {
		case opt.Value(a.PrivateIpAddress) == opt.Value(e.PrivateIpAddress):
		case len(in.PrivateIpAddresses) == maxInterfaceAddresses:
			lacksSome = true
		default:
			in.PrivateIpAddresses = append(in.PrivateIpAddresses, ec2api.PrivateIpAddressSpecification{PrivateIpAddress: a.PrivateIpAddress})
		}
	}
	for _, a := range e.Ipv6Addresses[:min(len(e.Ipv6Addresses), maxInterfaceAddresses)] {
		in.Ipv6Addresses = append(in.Ipv6Addresses, ec2api.InstanceIpv6Address{Ipv6Address: a.Ipv6Address})
		if last := len(in.Ipv6Addresses) - 1; opt.Value(a.IsPrimaryIpv6) {
			in.EnablePrimaryIpv6, in.Ipv6Addresses[0], in.Ipv6Addresses[last] = new(true), in.Ipv6Addresses[last], in.Ipv6Addresses[0]
		}
	}
	if s := n.subnets[in.SubnetId]; s != nil && opt.Value(s.AssignIpv6AddressOnCreation) && len(in.Ipv6Addresses) == 0 {
		in.Ipv6AddressCount = new(int32(0))
	}
	if lacksSome {
		n.leaveOut("The prefixes of %s, and its addresses past the first %d.", opt.Value(e.NetworkInterfaceId), maxInterfaceAddresses)
	}
}
