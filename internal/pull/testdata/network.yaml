account: "111122223333"
existing: true
vpcs:
  - id: vpc-1
    cidr: 10.0.0.0/16
    secondary_cidrs: [100.64.0.0/16]
    ipv6_cidr: 2600:1f18:aa:bb00::/56
    tags: {Name: "$${not} saved"}
    subnets:
      - {id: subnet-a, zone: us-east-1a, zone_id: use1-az6, cidr: 10.0.1.0/24, ipv6_cidr: "2600:1f18:aa:bb01::/64"}
      - {id: subnet-b, zone: us-east-1b, cidr: 100.64.0.0/24}
      - {id: subnet-6, zone: us-east-1c, ipv6_cidr: "2600:1f18:aa:bb02::/64"}
      - {id: subnet-bos, zone: us-east-1-bos-1a, cidr: 10.0.3.0/24}
      - {id: subnet-op, zone: us-east-1a, cidr: 10.0.4.0/24, outpost_arn: "arn:aws:outposts:us-east-1:111122223333:outpost/op-1"}
    security_groups: [{id: sg-0, name: default}, {id: sg-1}, {id: sg-2, tags: {a: b}}]
  - {id: vpc-2, cidr: 10.2.0.0/16, owner: "444455556666", subnets: [{id: subnet-shared, cidr: 10.2.0.0/24}]}
elastic_ips: [{id: eipalloc-nat}, {id: eipalloc-web, public_ip: 192.0.2.1}, {id: eipalloc-lb}, {id: eipalloc-idle}]
images: [{id: ami-1, name: app, owner: amazon}]
instances: [{id: i-stopped, subnet: subnet-b, image: ami-1}, {id: i-other, subnet: subnet-b}]
calls:
  - {call: ec2.ModifyVpcAttribute, input: {VpcId: vpc-1, EnableDnsHostnames: {Value: true}}}
  - {call: ec2.ModifySubnetAttribute, input: {SubnetId: subnet-a, MapPublicIpOnLaunch: {Value: true}, EnableDns64: {Value: true}}}
  - {call: ec2.CreateDhcpOptions, id: dopt-1, input: {DhcpConfigurations: [{Key: domain-name-servers, Values: [10.0.0.9, 10.0.0.2]}]}}
  - {call: ec2.AssociateDhcpOptions, input: {VpcId: vpc-1, DhcpOptionsId: dopt-1}}
  - {call: ec2.CreateNetworkAcl, id: acl-1, input: {VpcId: vpc-1}}
  - call: ec2.CreateNetworkAclEntry
    input: {NetworkAclId: acl-1, RuleNumber: 5, Egress: false, Protocol: "6", RuleAction: allow, CidrBlock: 10.0.0.0/8, PortRange: {From: 1, To: 2}}
  - call: ec2.DescribeNetworkAcls
    input: {Filters: [{Name: association.subnet-id, Values: [subnet-a]}]}
    save: {acl: NetworkAcls.0.NetworkAclId, association: NetworkAcls.0.Associations.1.NetworkAclAssociationId}
  - {call: ec2.ReplaceNetworkAclAssociation, input: {AssociationId: "${association}", NetworkAclId: acl-1}}
  - {call: ec2.DeleteNetworkAclEntry, input: {NetworkAclId: "${acl}", RuleNumber: 100, Egress: true}}
  - {call: ec2.CreateTags, input: {Resources: ["${acl}"], Tags: [{Key: a, Value: ""}]}}
  - {call: ec2.CreateManagedPrefixList, id: pl-1, input: {PrefixListName: office, AddressFamily: IPv4, MaxEntries: 3}}
  - {call: ec2.ModifyManagedPrefixList, input: {PrefixListId: pl-1, CurrentVersion: 1, AddEntries: [{Cidr: 192.0.2.0/24, Description: x}]}}
  - call: ec2.AuthorizeSecurityGroupIngress
    input:
      GroupId: sg-1
      TagSpecifications: [{ResourceType: security-group-rule, Tags: [{Key: a, Value: b}]}]
      IpPermissions:
        - {IpProtocol: tcp, FromPort: 80, ToPort: 81, PrefixListIds: [{PrefixListId: pl-1}], Ipv6Ranges: [{CidrIpv6: "::/0", Description: all}]}
        - {IpProtocol: icmp, UserIdGroupPairs: [{GroupId: sg-2}, {GroupId: sg-f, UserId: "444455556666"}]}
  - {call: ec2.AuthorizeSecurityGroupEgress, input: {GroupId: sg-2, IpPermissions: [{IpProtocol: "-1", UserIdGroupPairs: [{GroupId: sg-1}]}]}}
  - {call: ec2.CreateLaunchTemplate, id: lt-1, input: {LaunchTemplateName: web, LaunchTemplateData: {KeyName: a}}}
  - {call: ec2.CreateLaunchTemplateVersion, input: {LaunchTemplateId: lt-1, LaunchTemplateData: {KeyName: b}}}
  - {call: ec2.CreateLaunchTemplateVersion, input: {LaunchTemplateId: lt-1, LaunchTemplateData: {KeyName: c, UserData: aHVudGVyMg==}}}
  - {call: ec2.ModifyLaunchTemplate, input: {LaunchTemplateId: lt-1, DefaultVersion: "3"}}
  - call: ec2.RunInstances
    id: i-web
    input:
      ImageId: ami-1
      LaunchTemplate: {LaunchTemplateId: lt-1}
      InstanceType: t3.small
      MinCount: 1
      MaxCount: 1
      UserData: aHVudGVyMg==
      DisableApiTermination: true
      CreditSpecification: {CpuCredits: standard}
      IamInstanceProfile: {Name: web}
      InstanceMarketOptions: {MarketType: spot, SpotOptions: {MaxPrice: "0.5"}}
      NetworkInterfaces: [{DeviceIndex: 0, SubnetId: subnet-a, Groups: [sg-1], SecondaryPrivateIpAddressCount: 2, Ipv6AddressCount: 1}]
      BlockDeviceMappings: [{DeviceName: /dev/sdf, Ebs: {VolumeSize: 50, DeleteOnTermination: false}}]
      TagSpecifications: [{ResourceType: volume, Tags: [{Key: a, Value: b}]}]
  - {call: ec2.AssociateAddress, input: {AllocationId: eipalloc-web, InstanceId: i-web}}
  - {call: ec2.CreateNetworkInterface, id: eni-1, input: {SubnetId: subnet-a}}
  - {call: ec2.ModifyNetworkInterfaceAttribute, input: {NetworkInterfaceId: eni-1, SourceDestCheck: {Value: false}}}
  - {call: ec2.AttachNetworkInterface, input: {NetworkInterfaceId: eni-1, InstanceId: i-web, DeviceIndex: 1}}
  - {call: ec2.CreateNetworkInterface, id: eni-2, input: {SubnetId: subnet-6}}
  - {call: ec2.CreateNatGateway, id: nat-1, input: {SubnetId: subnet-a, AllocationId: eipalloc-nat}}
  - {call: ec2.CreateEgressOnlyInternetGateway, id: eigw-1, input: {VpcId: vpc-1}}
  - {call: ec2.CreateVpnGateway, id: vgw-1, input: {Type: ipsec.1, AmazonSideAsn: 65000}}
  - {call: ec2.AttachVpnGateway, input: {VpnGatewayId: vgw-1, VpcId: vpc-1}}
  - {call: ec2.CreateRouteTable, id: rtb-1, input: {VpcId: vpc-1}}
  - {call: ec2.AssociateRouteTable, input: {RouteTableId: rtb-1, SubnetId: subnet-b}}
  - {call: ec2.EnableVgwRoutePropagation, input: {RouteTableId: rtb-1, GatewayId: vgw-1}}
  - {call: ec2.CreateRoute, input: {RouteTableId: rtb-1, DestinationCidrBlock: 0.0.0.0/0, NatGatewayId: nat-1}}
  - {call: ec2.ReplaceRoute, input: {RouteTableId: rtb-1, DestinationCidrBlock: 100.64.0.0/16, NetworkInterfaceId: eni-1}}
  - {call: ec2.CreateRoute, input: {RouteTableId: rtb-1, DestinationIpv6CidrBlock: "::/0", EgressOnlyInternetGatewayId: eigw-1}}
  - {call: ec2.CreateRoute, input: {RouteTableId: rtb-1, DestinationPrefixListId: pl-1, TransitGatewayId: tgw-1}}
  - {call: ec2.CreateNatGateway, id: nat-gone, input: {SubnetId: subnet-b, ConnectivityType: private}}
  - {call: ec2.CreateRoute, input: {RouteTableId: rtb-1, DestinationCidrBlock: 172.16.0.0/12, NatGatewayId: nat-gone}}
  - {call: ec2.DeleteNatGateway, input: {NatGatewayId: nat-gone}}
  - {call: ec2.CreateVpcEndpoint, input: {VpcId: vpc-1, ServiceName: com.amazonaws.us-east-1.s3, RouteTableIds: [rtb-1]}}
  - {call: ec2.CreateFlowLogs, input: {ResourceType: VPC, ResourceIds: [vpc-1], TrafficType: ALL, LogGroupName: g, DeliverLogsPermissionArn: r}}
  - call: elbv2.CreateLoadBalancer
    input: {Name: front, Type: network, SubnetMappings: [{SubnetId: subnet-a, AllocationId: eipalloc-lb}, {SubnetId: subnet-b}]}
    save: {front: LoadBalancers.0.LoadBalancerArn}
  - {call: elb.CreateLoadBalancer, input: {LoadBalancerName: old, Subnets: [subnet-b], SecurityGroups: [sg-1], Listeners: [{Protocol: TCP, LoadBalancerPort: 80, InstancePort: 80}]}}
  - {call: elb.RegisterInstancesWithLoadBalancer, input: {LoadBalancerName: old, Instances: [{InstanceId: i-stopped}]}}
  - {call: ec2.StopInstances, input: {InstanceIds: [i-stopped]}}
  - {call: ec2.CreateVpcEndpointServiceConfiguration, id: vpce-svc-1, input: {NetworkLoadBalancerArns: ["${front}"], PrivateDnsName: a.example}}
  - {call: ec2.ModifyVpcEndpointServicePermissions, input: {ServiceId: vpce-svc-1, AddAllowedPrincipals: ["*"]}}
  - call: ec2.CreateVpcEndpoint
    input: {VpcId: vpc-1, VpcEndpointType: Interface, ServiceName: com.amazonaws.vpce.us-east-1.vpce-svc-1, SubnetIds: [subnet-a, subnet-b]}
