# What load balancers stand on. These calls are made once. Members have their names on the wire.

- {call: ec2.CreateVpc, input: {CidrBlock: 10.0.0.0/16, AmazonProvidedIpv6CidrBlock: true}, save: {vpc: VpcId}}
- {call: ec2.CreateInternetGateway, save: {gateway: InternetGatewayId}}
- {call: ec2.AttachInternetGateway, input: {InternetGatewayId: $gateway, VpcId: $vpc}}
- {call: ec2.CreateEgressOnlyInternetGateway, input: {VpcId: $vpc}}
- {call: ec2.CreateSubnet, input: {VpcId: $vpc, CidrBlock: 10.0.1.0/24, AvailabilityZone: us-east-1a}, save: {subnetA: SubnetId}}
- {call: ec2.CreateSubnet, input: {VpcId: $vpc, CidrBlock: 10.0.2.0/24, AvailabilityZone: us-east-1b}, save: {subnetB: SubnetId}}
- {call: ec2.CreateRouteTable, input: {VpcId: $vpc}, save: {routes: RouteTableId}}
- {call: ec2.CreateRoute, input: {RouteTableId: $routes, DestinationCidrBlock: 0.0.0.0/0, GatewayId: $gateway}}
- {call: ec2.AssociateRouteTable, input: {RouteTableId: $routes, SubnetId: $subnetA}}
- {call: ec2.CreateNetworkAcl, input: {VpcId: $vpc}, save: {filter: NetworkAclId}}
- call: ec2.CreateNetworkAclEntry
  input: {NetworkAclId: $filter, RuleNumber: 100, Protocol: "6", RuleAction: allow, Egress: false, CidrBlock: 10.0.0.0/8, PortRange: {From: 80, To: 81}}
- call: ec2.CreateSecurityGroup
  input: {VpcId: $vpc, GroupName: web, GroupDescription: web, TagSpecification: [{ResourceType: security-group, Tag: [{Key: team, Value: web}]}]}
  save: {group: GroupId}
- call: ec2.AuthorizeSecurityGroupIngress
  input: {GroupId: $group, IpPermissions: [{IpProtocol: tcp, FromPort: 80, ToPort: 80, IpRanges: [{CidrIp: 10.0.0.0/8}], Groups: [{GroupId: $group}]}]}
- {call: ec2.AllocateAddress, input: {Domain: vpc}, save: {natAddress: AllocationId}}
- {call: ec2.CreateNatGateway, input: {SubnetId: $subnetB, AllocationId: $natAddress}}
- {call: ec2.AllocateAddress, save: {address: AllocationId}}
- {call: ec2.CreateNetworkInterface, input: {SubnetId: $subnetA, SecurityGroupId: [$group]}}
- call: ec2.RunInstances
  input: {ImageId: ami-0123456789abcdef0, MinCount: 1, MaxCount: 1, SubnetId: $subnetA, SecurityGroupId: [$group]}
  save: {instance: InstanceId}
- {call: ec2.CreateTags, input: {ResourceId: [$instance], Tag: [{Key: Name, Value: web}]}}
- {call: ec2.DescribeTags, input: {Filter: [{Name: resource-id, Value: [$instance]}]}}

- {call: iam.UploadServerCertificate, input: {ServerCertificateName: www, CertificateBody: $certificatePEM, PrivateKey: $keyPEM}}
- call: acm.RequestCertificate
  input: {DomainName: example.com, SubjectAlternativeNames: ["*.example.com"], Tags: [{Key: team, Value: web}]}
  save: {certificate: CertificateArn}
- {call: logs.CreateLogGroup, input: {logGroupName: aws-waf-logs-web}}
- {call: logs.PutRetentionPolicy, input: {logGroupName: aws-waf-logs-web, retentionInDays: 7}}
- {call: logs.DescribeLogGroups, save: {logs: logGroupArn}}
