package pull

import (
	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

// copyAddresses returns the Elastic IPs that it has copied. AWS lists the automatic addresses of some services among them.
func (n *networkCopier) copyAddresses() (copied []ec2api.Address) {
	var out ec2api.DescribeAddressesOutput
	n.read(&ec2api.DescribeAddressesInput{}, &out)
	for _, a := range out.Addresses {
		id, user := opt.Value(a.AllocationId), n.interfaces[opt.Value(a.NetworkInterfaceId)]
		inNetwork := user != nil && n.covers(user.VpcId) && !isBalancers(user)
		if id == "" || !n.named.addresses[id] && (a.ServiceManaged != "" || !inNetwork && !n.Choice.isEverything()) {
			continue
		}
		n.create(addressesPart, id, &ec2api.AllocateAddressInput{
			PublicIpv4Pool: textUnless(a.PublicIpv4Pool, "amazon"), NetworkBorderGroup: textUnless(a.NetworkBorderGroup, n.region),
			TagSpecifications: ec2Tags("elastic-ip", a.Tags),
		}, map[string]string{"PublicIp": opt.Value(a.PublicIp)})
		n.wanted.add(opt.Value(a.NetworkInterfaceId))
		copied = append(copied, a)
	}
	return copied
}

// associateAddresses is for the interfaces that have a call of their own. The others get their Elastic IP from what holds them.
func (n *networkCopier) associateAddresses(addresses []ec2api.Address) {
	for _, a := range addresses {
		id := opt.Value(a.NetworkInterfaceId)
		switch {
		case !n.copied[id]:
		case a.PrivateIpAddress != nil && *a.PrivateIpAddress != opt.Value(n.interfaces[id].PrivateIpAddress):
			n.leaveOut("The association of %s with a secondary address of %s, which fakelb does not emulate.", *a.AllocationId, id)
		default:
			in := &ec2api.AssociateAddressInput{AllocationId: a.AllocationId, NetworkInterfaceId: &id}
			n.put(interfacesPart, id+" "+*a.AllocationId, fixture.Call{Input: in, ID: opt.Value(a.AssociationId)})
		}
	}
}
