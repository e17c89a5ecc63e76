package pull

import (
	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

func (n *networkCopier) copyGateways() {
	var internet ec2api.DescribeInternetGatewaysOutput
	if !n.read(&ec2api.DescribeInternetGatewaysInput{MaxResults: new(ec2Page)}, &internet) {
		n.leaveOut("Internet gateways, which could not be read. The copy will refuse new internet-facing load balancers.")
	}
	for _, g := range internet.InternetGateways {
		id, vpcID := opt.Value(g.InternetGatewayId), attachedVPC(g.Attachments)
		if n.covers(&vpcID) {
			n.create(gatewaysPart, id, &ec2api.CreateInternetGatewayInput{TagSpecifications: ec2Tags("internet-gateway", g.Tags)}, nil)
		}
		if n.copied[vpcID] {
			n.change(gatewaysPart, id, &ec2api.AttachInternetGatewayInput{InternetGatewayId: id, VpcId: vpcID})
		}
	}
	var egress ec2api.DescribeEgressOnlyInternetGatewaysOutput
	n.read(&ec2api.DescribeEgressOnlyInternetGatewaysInput{MaxResults: new(egressGatewayPage)}, &egress)
	for _, g := range egress.EgressOnlyInternetGateways {
		if vpcID := attachedVPC(g.Attachments); vpcID != "" && n.covers(&vpcID) {
			in := &ec2api.CreateEgressOnlyInternetGatewayInput{VpcId: vpcID, TagSpecifications: ec2Tags("egress-only-internet-gateway", g.Tags)}
			n.create(gatewaysPart, opt.Value(g.EgressOnlyInternetGatewayId), in, nil)
		}
	}
	n.copyVPNGateways()
}

func attachedVPC(attachments []ec2api.InternetGatewayAttachment) string {
	for _, a := range attachments {
		if isSettling(string(a.State)) {
			return opt.Value(a.VpcId)
		}
	}
	return ""
}

func (n *networkCopier) copyVPNGateways() {
	var out ec2api.DescribeVpnGatewaysOutput
	n.read(&ec2api.DescribeVpnGatewaysInput{}, &out)
	for _, g := range out.VpnGateways {
		var attachments []ec2api.InternetGatewayAttachment
		n.alike(g.VpcAttachments, &attachments)
		id, vpcID := opt.Value(g.VpnGatewayId), attachedVPC(attachments)
		if !isSettling(string(g.State)) || !n.covers(&vpcID) {
			continue
		}
		n.create(gatewaysPart, id, &ec2api.CreateVpnGatewayInput{
			Type: ec2api.GatewayTypeIpsec1, AmazonSideAsn: g.AmazonSideAsn, AvailabilityZone: nonEmpty(g.AvailabilityZone),
			TagSpecifications: ec2Tags("vpn-gateway", g.Tags),
		}, nil)
		if vpcID != "" {
			n.change(gatewaysPart, id, &ec2api.AttachVpnGatewayInput{VpnGatewayId: id, VpcId: vpcID})
		}
	}
}

func (n *networkCopier) copyNATGateways() {
	var out ec2api.DescribeNatGatewaysOutput
	n.read(&ec2api.DescribeNatGatewaysInput{MaxResults: new(ec2Page)}, &out)
	for _, g := range out.NatGateways {
		id, primary := opt.Value(g.NatGatewayId), ec2api.NatGatewayAddress{}
		for _, a := range g.NatGatewayAddresses {
			if n.heldElsewhere.add(opt.Value(a.NetworkInterfaceId)); opt.Value(a.IsPrimary) || len(g.NatGatewayAddresses) == 1 {
				primary = a
			}
		}
		switch {
		case !isSettling(string(g.State)) || !n.covers(g.VpcId):
			continue
		case opt.Value(g.SubnetId) == "":
			n.leaveOut("The regional NAT gateway %s, which fakelb does not emulate.", id)
			continue
		case len(g.NatGatewayAddresses) > 1:
			n.leaveOut("The secondary addresses of %s, which fakelb does not emulate.", id)
		}
		in := &ec2api.CreateNatGatewayInput{
			SubnetId: g.SubnetId, PrivateIpAddress: nonEmpty(primary.PrivateIp), TagSpecifications: ec2Tags("natgateway", g.Tags),
		}
		assigned := map[string]string{"CreateTime": timeText(g.CreateTime), "NetworkInterfaceId": opt.Value(primary.NetworkInterfaceId)}
		if g.ConnectivityType == ec2api.ConnectivityTypePrivate {
			in.ConnectivityType = g.ConnectivityType
		} else if in.AllocationId = nonEmpty(primary.AllocationId); in.AllocationId != nil {
			n.named.addresses.add(*in.AllocationId)
			assigned["AssociationId"] = opt.Value(primary.AssociationId)
		}
		n.create(natGatewaysPart, id, in, assigned)
	}
}
