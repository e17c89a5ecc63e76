package server_test

// readings say how a client reads each kind of record, as "conditions ? service.Operation input => parts of the reply".
//
//   - ${key} is the record's key, and any other name one of its members, or the first item of one that is a list.
//   - A reading is for the records that have those members and meet its conditions, if it has any. Each of those is
//     member=value or member!=value, and an absent member is empty.
//   - For a REST service, a method and a path stand for the operation and the input.
//   - " & " joins parts that must all be there, and " | " those of which one must.
//
// A reply must not depend on the date, since the files are read for years.
var readings = map[string][]string{
	"elbv2/load-balancers": {
		"elbv2.DescribeLoadBalancers Names.member.1=${name} => ${arn}",
		"elbv2.DescribeLoadBalancerAttributes LoadBalancerArn=${arn} => deletion_protection.enabled",
		"elbv2.DescribeTags ResourceArns.member.1=${arn} => ${arn}",
	},
	"elbv2/target-groups": {
		"elbv2.DescribeTargetGroups Names.member.1=${name} => ${arn}",
		"elbv2.DescribeTargetGroupAttributes TargetGroupArn=${arn} => <Key>",
	},
	"elbv2/targets":   {"elbv2.DescribeTargetHealth TargetGroupArn=${target_group_arn} => <Id>${id}<"},
	"elbv2/listeners": {"elbv2.DescribeListeners LoadBalancerArn=${load_balancer_arn} => ${arn}"},
	"elbv2/rules": {
		"elbv2.DescribeRules RuleArns.member.1=${arn} => <Priority>${priority}<",
		"elbv2.DescribeListeners ListenerArns.member.1=${listener_arn} => <DefaultActions><member>",
	},
	"elbv2/trust-stores": {
		"elbv2.DescribeTrustStores Names.member.1=${name} => ${arn}",
		"name=clients ? elbv2.DescribeTrustStoreRevocations TrustStoreArn=${arn} => <RevocationId>1<",
		"name=clients ? elbv2.DescribeTrustStoreAssociations TrustStoreArn=${arn} => :listener/app/web/",
	},
	"elb/load-balancers": {
		"elb.DescribeLoadBalancers LoadBalancerNames.member.1=${name} => ${dns_name}",
		"name=classic ? elb.DescribeLoadBalancerAttributes LoadBalancerName=${name} => <S3BucketName>logs<",
		"name=classic ? elb.DescribeLoadBalancerPolicies LoadBalancerName=${name} => ProxyProtocolPolicyType",
		"name=classic ? elb.DescribeInstanceHealth LoadBalancerName=${name} => InService",
		"name=classic ? elb.DescribeTags LoadBalancerNames.member.1=${name} => <Key>team<",
	},

	"wafv2/web-acls":               {`wafv2.GetWebACL {"ARN": "${arn}"} => ${lock_token}`},
	"wafv2/rule-groups":            {`wafv2.GetRuleGroup {"ARN": "${arn}"} => ${lock_token}`},
	"wafv2/ip-sets":                {`wafv2.GetIPSet {"Scope": "${scope}", "Name": "${name}", "Id": "${id}"} => ${lock_token}`},
	"wafv2/regex-pattern-sets":     {`wafv2.GetRegexPatternSet {"Scope": "${scope}", "Name": "${name}", "Id": "${id}"} => ^bot`},
	"wafv2/associations":           {`on_trust= ? wafv2.GetWebACLForResource {"ResourceArn": "${resource_arn}"} => ${web_acl_arn}`},
	"wafv2/logging-configurations": {`wafv2.GetLoggingConfiguration {"ResourceArn": "${web_acl_arn}"} => ${destinations}`},
	"wafv2/api-keys":               {`wafv2.GetDecryptedAPIKey {"Scope": "${scope}", "APIKey": "${api_key}"} => ${token_domains}`},

	"ec2/egress-only-internet-gateway": {"ec2.DescribeEgressOnlyInternetGateways => ${key}"},
	"ec2/elastic-ip":                   {"ec2.DescribeAddresses => ${key}"},
	"ec2/instance":                     {"state!=terminated ? ec2.DescribeInstances => ${key}"},
	"ec2/internet-gateway":             {"ec2.DescribeInternetGateways => ${key}"},
	"ec2/natgateway":                   {"ec2.DescribeNatGateways => ${key}"},
	"ec2/network-acl":                  {"ec2.DescribeNetworkAcls => ${key}"},
	"ec2/network-interface":            {"ec2.DescribeNetworkInterfaces => ${key}"},
	"ec2/route-table":                  {"ec2.DescribeRouteTables => ${key}"},
	"ec2/security-group":               {"ec2.DescribeSecurityGroups => ${key}"},
	"ec2/security-group-rule":          {"ec2.DescribeSecurityGroupRules => ${key}"},
	"ec2/subnet":                       {"ec2.DescribeSubnets => ${key}"},
	"ec2/tags":                         {"ec2.DescribeTags => ${key}"},
	"ec2/volume":                       {"ec2.DescribeVolumes => ${key}"},
	"ec2/vpc":                          {"ec2.DescribeVpcs => ${key}"},
	"ec2/tombstones":                   {"elbv2.CreateTargetGroup Name=late&Protocol=TCP&Port=1&VpcId=vpc-0dead => <Error>"},

	"ec2/dhcp-options":            {"ec2.DescribeDhcpOptions => ${key}"},
	"ec2/image":                   {"ec2.DescribeImages Owner.1=self => ${key}"},
	"ec2/key-pair":                {"ec2.DescribeKeyPairs => ${key}"},
	"ec2/launch-template":         {"ec2.DescribeLaunchTemplates => ${key}"},
	"ec2/launch-template-version": {"ec2.DescribeLaunchTemplateVersions LaunchTemplateId=${template_id} => <versionNumber>${number}<"},
	"ec2/prefix-list":             {"ec2.GetManagedPrefixListEntries PrefixListId=${key} => 192.0.2.0/24"},
	"ec2/vpc-endpoint":            {"ec2.DescribeVpcEndpoints => ${key}"},
	"ec2/vpc-endpoint-service":    {"ec2.DescribeVpcEndpointServiceConfigurations => ${key}"},
	"ec2/vpc-flow-log":            {"ec2.DescribeFlowLogs => ${key}"},
	"ec2/zones":                   {"ec2.DescribeAvailabilityZones => us-east-1-bos-1a"},
	"ec2/vpn-gateway":             {"ec2.DescribeVpnGateways => ${key}"},

	"apigateway/deployments": {"apigateway.GET /restapis/${api_id}/deployments => ${id}"},
	"apigateway/resources":   {"methods!= path=/ ? apigateway.GET /restapis/${api_id}/resources/${id}/methods/GET => MOCK"},
	"apigateway/rest-apis":   {"apigateway.GET /restapis/${id} => ${root_resource_id}"},
	"apigateway/stages":      {"apigateway.GET /restapis/${api_id}/stages/${name} => ${deployment_id}"},
	"autoscaling/groups":     {"autoscaling.DescribeAutoScalingGroups => InService"},
	"cognito/clients":        {`cognito.DescribeUserPoolClient {"UserPoolId": "${pool_id}", "ClientId": "${id}"} => ${name}`},
	"cognito/domains":        {`cognito.DescribeUserPoolDomain {"Domain": "${name}"} => ${pool_id}`},
	"cognito/pools":          {`cognito.DescribeUserPool {"UserPoolId": "${id}"} => ${name}`},
	"ecs/clusters":           {"name=default ? ecs.DescribeClusters {} => ${arn}"},
	"ecs/services":           {`name=mail ? ecs.DescribeServices {"services": ["${name}"]} => "runningCount":1`},
	"ecs/task-definitions":   {`ecs.DescribeTaskDefinition {"taskDefinition": "${arn}"} => postfix`},
	"ecs/tasks":              {"outside_vpc= ? ec2.DescribeNetworkInterfaces NetworkInterfaceId.1=${interface_id} => ${ipv4_address}"},
	"firehose/streams":       {`firehose.DescribeDeliveryStream {"DeliveryStreamName": "${name}"} => arn:aws:s3:::files`},
	"iam/instance-profiles":  {"iam.GetInstanceProfile InstanceProfileName=${name} => <RoleName>${role}<"},
	"iam/policies":           {"iam.GetPolicyVersion PolicyArn=${arn}&VersionId=v1 => Allow"},
	"iam/roles":              {"iam.ListAttachedRolePolicies RoleName=${name} => policy/files"},
	"lambda/aliases":         {"lambda.GET /2015-03-31/functions/hello/aliases => ${arn}"},
	"lambda/functions":       {"key=hello ? lambda.GET /2015-03-31/functions/${key}/policy => elasticloadbalancing.amazonaws.com"},
	"lambda/versions":        {"key!=zipped:$LATEST ? lambda.GET /2015-03-31/functions/hello/versions => ${arn}"},
	"logs/policies":          {"logs.DescribeResourcePolicies {} => ${name}"},
	"neighbour/retired":      {"s3.GET /gone?policy => <Error>"},
	"route53/record-sets":    {"route53.GET /2013-04-01/hostedzone/${zone_id}/rrset => <Type>SOA<"},
	"route53/zones":          {"route53.GET /2013-04-01/hostedzone/${id} => ${name}"},
	"s3/buckets":             {"name=files ? s3.GET /${name}?policy => 127311923021", "s3.GET /${name}?versioning => Enabled"},
	"s3/contents":            {"s3.GET /files/docs/a.txt => some text"},
	"s3/objects":             {"bucket=files ? s3.GET /${bucket}?versions => <Key>docs/a.txt<"},
	"ssm/parameters":         {`type!=SecureString ? ssm.GetParameter {"Name": "${name}"} => ${value}`},

	"certificate/validations": { // the wait ends 72 hours after the freezing
		`issued_at= ? acm.DescribeCertificate {"CertificateArn": "${arn}"} => PENDING_VALIDATION | VALIDATION_TIMED_OUT`,
	},
	"acm/certificates":        {`acm.DescribeCertificate {"CertificateArn": "${arn}"} => ${arn}`},
	"iam/server-certificates": {"iam.GetServerCertificate ServerCertificateName=${name} => BEGIN CERTIFICATE"},
	"logs/groups":             {"logs.DescribeLogGroups {} => ${name}"},
	"certificate/uses":        {`acm.DeleteCertificate {"CertificateArn": "${certificates}"} => ResourceInUseException`},
	"certificate/ledger":      {}, // read by a new listener, in readAll
	"fixture/applied-calls":   {}, // read by loading source.yaml again
	"fixture/copies":          {}, // likewise
	"fixture/quotas":          {"elbv2.DescribeAccountLimits => <Max>5000<"},
	"upstream/seen":           {}, // read with an upstream, in a test of its own
}

// laterReadings are for what the files of version 1 lack: the other varieties of each resource, and their optional settings.
var laterReadings = map[string][]string{
	"elbv2/load-balancers": {
		"elbv2.DescribeLoadBalancers Names.member.1=${name} => <Type>${type}< & <Scheme>${scheme}< & <IpAddressType>${ip_address_type}<",
		"name=web ? elbv2.DescribeLoadBalancers Names.member.1=web => <Ipv4IpamPoolId>ipam-pool-0a<",
		"name=outpost ? elbv2.DescribeLoadBalancers Names.member.1=outpost => >${customer_owned_pool}< & <OutpostId>op-0a<",
		"name=failed ? elbv2.DescribeLoadBalancers Names.member.1=failed => <Code>failed< & >Z0OTHER< & >subnet-0unseen<",
		"name=private ? elbv2.DescribeLoadBalancers Names.member.1=private => >10.0.1.200< & >2001:db8:a:1::200< & /80< & Traffic>off<",
		"reservation!= ? elbv2.DescribeCapacityReservation LoadBalancerArn=${arn} => <CapacityUnits>200<",
	},
	"elbv2/target-groups": {
		"elbv2.DescribeTargetGroups Names.member.1=${name} => <TargetType>${target_type}<",
		"elbv2.DescribeTargetGroups Names.member.1=${name} => <Protocol>${protocol}<",
		"name=grpc ? elbv2.DescribeTargetGroups Names.member.1=grpc => <IpAddressType>ipv6<",
		"elbv2.DescribeTargetGroups Names.member.1=${name} => <ProtocolVersion>${protocol_version}<",
		"elbv2.DescribeTargetGroups Names.member.1=${name} => <TargetControlPort>${control_port}<",
		"name=stray ? elbv2.DescribeTargetGroups Names.member.1=stray => <GrpcCode>12<",
	},
	"elbv2/targets": {
		"elbv2.DescribeTargetHealth TargetGroupArn=${target_group_arn} => <QuicServerId>${quic_server_id}<",
		"elbv2.DescribeTargetHealth TargetGroupArn=${target_group_arn} => <AvailabilityZone>${stray_zone}<",
	},
	"elbv2/listeners": {
		"elbv2.DescribeListeners ListenerArns.member.1=${arn} => <Protocol>${protocol}< & <Port>${port}<",
		"port=8443 ? elbv2.DescribeListeners ListenerArns.member.1=${arn} => <Mode>passthrough<",
		"port=465 ? elbv2.DescribeListeners ListenerArns.member.1=${arn} => <Mode>verify< & <Value>partner< & >HTTP2Preferred<",
		"elbv2.DescribeListeners ListenerArns.member.1=${arn} => >${other_alpn_policies}<",
		"tags!= ? elbv2.DescribeListeners ListenerArns.member.1=${arn} => <Type>redirect< & >HTTP_301<",
		"tags!= ? elbv2.DescribeTags ResourceArns.member.1=${arn} => <Key>team<",
	},
	"elbv2/rules": {
		"priority=10 ? elbv2.DescribeRules RuleArns.member.1=${arn} => >authenticate-oidc< & >login< & >^/api/<",
		"priority=10 ? elbv2.DescribeRules RuleArns.member.1=${arn} => >/api/*< & >query-string< & >www.example.com<",
		"priority=20 ? elbv2.DescribeRules RuleArns.member.1=${arn} => >authenticate-cognito< & <Weight>3< & <DurationSeconds>600<",
		"priority=20 ? elbv2.DescribeRules RuleArns.member.1=${arn} => >X-Team< & >POST< & >192.0.2.0/24< & >host-header-rewrite<",
		"priority=30 ? elbv2.DescribeRules RuleArns.member.1=${arn} => >jwt-validation< & >orders< & >^/v2/< & >^api< & >json$<",
		"priority=40 ? elbv2.DescribeRules RuleArns.member.1=${arn} => >fixed-response< & >a< & >b< & >^P<",
	},
	"elb/load-balancers": {
		"name=classic ? elb.DescribeLoadBalancers LoadBalancerNames.member.1=classic => >HTTP< & >HTTPS< & >TCP< & >SSL< & >SID<",
		"name=classic ? elb.DescribeLoadBalancerPolicies LoadBalancerName=classic => >AES128-SHA256< & >MFkw & >PublicKeyPolicyName<",
		"name=classic ? elb.DescribeLoadBalancerAttributes LoadBalancerName=classic => <Timeout>30< & Balancing><Enabled>true<",
		"name=odd ? elb.DescribeLoadBalancers LoadBalancerNames.member.1=odd => >internal< & >Z0OTHER< & >amazon-elb< & >i-0d<",
		"name=odd ? elb.DescribeLoadBalancerAttributes LoadBalancerName=odd => >elb.later<",
	},

	"wafv2/web-acls": {
		`name=web ? wafv2.GetWebACL {"ARN": "${arn}"} => ` + everyStatement + ` & RuleGroupReference & NoUserAgent_HEADER`,
		`name=web ? wafv2.GetWebACL {"ARN": "${arn}"} => "DISABLED" & "shop" & "HASH" & "ALWAYS_ON"`,
		`name=edge ? wafv2.GetWebACL {"ARN": "${arn}"} => "KB_32" & "TARGETED" & "Monetize" & "USDC" & "ManagedByFirewallManager":true`,
		`name=edge ? wafv2.GetWebACL {"ARN": "${arn}"} => PreProcessFirewallManager & PostProcessFirewallManager & LinuxRuleSet`,
	},
	"wafv2/rule-groups": {
		`name=shared ? wafv2.GetRuleGroup {"ARN": "${arn}"} => ` + everyStatement + ` & "Slow down"`,
		`name=edge ? wafv2.GetRuleGroup {"ARN": "${arn}"} => "Monetize" & "SOLANA"`,
		`policy!= ? wafv2.GetPermissionPolicy {"ResourceArn": "${arn}"} => 777788889999`,
	},
	"wafv2/ip-sets": {`wafv2.GetIPSet {"Scope": "${scope}", "Name": "${name}", "Id": "${id}"} => "${addresses}"`},
	"wafv2/logging-configurations": {
		`filter!= ? wafv2.GetLoggingConfiguration {"ResourceArn": "${web_acl_arn}"} => aws-waf-logs-web & "MEETS_ANY" & "cookie"`,
		`wafv2.GetLoggingConfiguration {"ResourceArn": "${web_acl_arn}"} => "ManagedByFirewallManager":${by_firewall_manager}`,
	},
	"wafv2/api-keys": {`wafv2.ListAPIKeys {"Scope": "${scope}"} => "Version":${version} & ${integration_url}`},

	"ec2/elastic-ip": {"ec2.DescribeAddresses AllocationId.1=${id} => >${public_ip}<", "ec2.DescribeAddresses => >${border_group}<"},
	"ec2/image":      {"ec2.DescribeImages ImageId.1=${id} => >${alias}< & >${root_device}< & <volumeSize>${volume_size}< & >2024-05-01T"},
	"ec2/instance": {
		"state=stopped ? ec2.DescribeInstances InstanceId.1=${id} => <name>stopped<",
		"id=i-0e ? ec2.DescribeInstances InstanceId.1=i-0e => >deploy< & >h-0a< & >cr-0a< & >vpc-1< & >resource-name< & >${profile_arn}<",
		"id=i-0e ? ec2.DescribeSpotInstanceRequests => >sir-0a< & >persistent<",
		"ec2.DescribeInstanceAttribute InstanceId=${id}&Attribute=userData => >${user_data}<",
		"ec2.DescribeIamInstanceProfileAssociations => >${profile_association_id}<",
	},
	"ec2/key-pair":                {"ec2.DescribeKeyPairs KeyName.1=${name} => <keyType>${type}<"},
	"ec2/launch-template-version": {"number=2 ? ec2.DescribeLaunchTemplateVersions LaunchTemplateId=${template_id} => t3.micro & >aki-0a<"},
	"ec2/natgateway":              {"ec2.DescribeNatGateways NatGatewayId.1=${id} => <connectivityType>${connectivity}<"},
	"ec2/network-acl":             {"id=acl-0a ? ec2.DescribeNetworkAcls NetworkAclId.1=acl-0a => <from>7< & <to>9< & >aclassoc-0a<"},
	"ec2/network-interface": {
		"id=eni-0a ? ec2.DescribeNetworkInterfaces NetworkInterfaceId.1=eni-0a => >${secondary_addresses}< & >${ipv6_addresses}<",
		"id=eni-0a ? ec2.DescribeNetworkInterfaces NetworkInterfaceId.1=eni-0a => >02:1a:2b:3c:4d:5e< & >eni-attach-0a< & Check>false<",
	},
	"ec2/route-table":         {"ec2.DescribeRouteTables RouteTableId.1=${id} => >${propagators}< & >nat-0a< & >eigw-0a< & >tgw-0a<"},
	"ec2/security-group-rule": {"ec2.DescribeSecurityGroupRules SecurityGroupRuleId.1=${id} => >${peer}<"},
	"ec2/subnet": {
		"ec2.DescribeSubnets SubnetId.1=${id} => >${outpost_arn}<",
		"id=subnet-0e ? ec2.DescribeSubnets SubnetId.1=subnet-0e => >2001:db8:a:5::/64< & <ipv6Native>true<",
	},
	"ec2/volume": {
		"ec2.DescribeVolumes VolumeId.1=${id} => <iops>${iops}< & <throughput>${throughput}< & >${kms_key_id}< & >${snapshot_id}<",
	},
	"ec2/vpc": {
		"ec2.DescribeVpcs VpcId.1=${id} => <ownerId>${owner}< & >${dhcp_options_id}< & >10.4.0.0/16<",
		"id=vpc-0a ? ec2.DescribeVpcs VpcId.1=vpc-0a => >ipv6pool-ec2-0a< & >us-east-1-bos-1<",
	},
	"ec2/vpc-endpoint": {
		"ec2.DescribeVpcEndpoints VpcEndpointId.1=${id} => <vpcEndpointType>${type}<",
		"dns!= ? ec2.DescribeVpcEndpoints VpcEndpointId.1=${id} => >vpce-0a.s3.example.com< & >SPECIFIED_DOMAINS_ONLY< & >${group_ids}<",
	},
	"ec2/vpc-endpoint-service": {
		"ec2.DescribeVpcEndpointServiceConfigurations ServiceId.1=${id} => >${private_dns_name}< & >vpce:b<",
		"ec2.DescribeVpcEndpointServiceConfigurations ServiceId.1=${id} => >${gateway_arns}<",
		"ec2.DescribeVpcEndpointServicePermissions ServiceId=${id} => >${principals}<",
	},
	"ec2/vpc-flow-log": {
		"ec2.DescribeFlowLogs FlowLogId.1=${id} => >${destination_type}<",
		"ec2.DescribeFlowLogs => >${other_role}< & >parquet<",
	},
	"ec2/vpn-gateway": {"ec2.DescribeVpnGateways => >${vpc_id}< & >${zone}<"},

	"acm/certificates": {
		`acm.DescribeCertificate {"CertificateArn": "${arn}"} => "Type":"${type}"`,
		`acm.DescribeCertificate {"CertificateArn": "${arn}"} => "Status":"${status}"`,
		`acm.DescribeCertificate {"CertificateArn": "${arn}"} => "${authority_arn}"`,
		`validation_records!= ? acm.DescribeCertificate {"CertificateArn": "${arn}"} => "_b.acm-validations.aws."`,
	},
	"apigateway/resources": {
		"parent_id!= ? apigateway.GET /restapis/${api_id}/resources/${id}/methods/POST => AddItem & HTTP_PROXY & abc123",
	},
	"apigateway/rest-apis": {"apigateway.GET /restapis/${id} => ${binary_media_types} & ${security_policy} & vpce-0a & execute-api:Invoke"},
	"apigateway/stages":    {`apigateway.GET /restapis/${api_id}/stages/${name} => "green" & "blue" & "INFO" & "ghi789" & requestId`},
	"autoscaling/groups": {
		"name=nodes ? autoscaling.DescribeAutoScalingGroups => >${metrics}< & >${suspended}< & >${load_balancers}< & >cr-0a< & >retain<",
		"name=mixed ? autoscaling.DescribeAutoScalingGroups => >${lattice_groups}< & <WeightedCapacity>2<",
		"name=stuck ? autoscaling.DescribeScalingActivities AutoScalingGroupName=stuck => >Failed<",
	},
	"certificate/validations": {`issued_at!= ? acm.DescribeCertificate {"CertificateArn": "${arn}"} => "SUCCESS"`},
	"cognito/clients": {
		`cognito.DescribeUserPoolClient {"UserPoolId": "${pool_id}", "ClientId": "${id}"} => ${client_secret} & ${callback_urls}`,
	},
	"cognito/domains": {`custom!= ? cognito.DescribeUserPoolDomain {"Domain": "${name}"} => TLS_V1_2_2021 & us-west-2`},
	"cognito/pools": {
		`name=staff ? cognito.DescribeUserPool {"UserPoolId": "${id}"} => custom:desk & "PreSignUp" & help@example.com & ${custom_domain}`,
		`name=staff ? cognito.GetUserPoolMfaConfig {"UserPoolId": "${id}"} => "OPTIONAL" & "SINGLE_FACTOR"`,
	},
	"ecs/clusters": {
		`ecs.DescribeClusters {"clusters": ["${name}"]} => "${capacity_providers}"`,
		`inactive=true ? ecs.DescribeClusters {"clusters": ["${name}"]} => "INACTIVE"`,
	},
	"ecs/services": {
		`name=mail ? ecs.DescribeServices {"services": ["mail"]} => srv-0a & "binpack" & "spool" & vpc-lattice & "PRE_SCALE_UP" & "smtp"`,
		`cluster=fargate ? ecs.DescribeServices {"cluster": "fargate", "services": ["${name}"]} => "FARGATE" & "1.4.0"`,
	},
	"ecs/task-definitions": {
		`family=mail ? ecs.DescribeTaskDefinition {"taskDefinition": "${arn}"} => "ARM64" & "spool"`,
		`inactive=true ? ecs.DescribeTaskDefinition {"taskDefinition": "${arn}"} => "INACTIVE" & "eia2.medium"`,
	},
	"ecs/tasks": {"outside_vpc= ? ec2.DescribeNetworkInterfaces NetworkInterfaceId.1=${interface_id} => >${ipv6_address}<"},
	"firehose/streams": {
		`encryption!= ? firehose.DescribeDeliveryStream {"DeliveryStreamName": "${name}"} => Europe/Paris & ParquetSerDe & errors/`,
		`name=http ? firehose.DescribeDeliveryStream {"DeliveryStreamName": "http"} => stream/events & logs.example.com & secret:collector`,
	},
	"iam/policies": {"iam.GetPolicy PolicyArn=${arn} => <DefaultVersionId>v2< & >${description}<"},
	"iam/roles": {
		"iam.GetRole RoleName=${name} => >${permissions_boundary}< & <Key>team<",
		"iam.GetRolePolicy RoleName=${name}&PolicyName=inline => Allow",
	},
	"iam/server-certificates": {"iam.GetServerCertificate ServerCertificateName=${name} => <CertificateChain>-----BEGIN & <Key>team<"},
	"lambda/aliases": {
		`lambda.GET /2015-03-31/functions/hello/aliases/live => "2":0.25`,
		"lambda.GET /2015-03-31/functions/hello/policy?Qualifier=live => o-0123456789 & lambda:InvokeFunctionUrl",
	},
	"lambda/functions": {
		`key=zipped ? lambda.GET /2015-03-31/functions/zipped => "ReservedConcurrentExecutions":5 & "green" & /mnt/files & layer:tools`,
	},
	"logs/groups": {`logs.DescribeLogGroups {} => "retentionInDays":${retention_days} & ${kms_key_id}`},
	"route53/zones": {
		"id=Z0PUBLIC ? route53.GET /2013-04-01/hostedzone/${id} => >${comment}< & >${name_servers}<",
		"id=Z0PUBLIC ? route53.GET /2013-04-01/hostedzone/${id}/rrset => >AAAA< & >CAA< & >CNAME< & >DS< & >HTTPS< & >MX< & >NAPTR<",
		"id=Z0PUBLIC ? route53.GET /2013-04-01/hostedzone/${id}/rrset => >PTR< & >SPF< & >SRV< & >SSHFP< & >SVCB< & >TLSA< & >TXT<",
		"id=Z0PUBLIC ? route53.GET /2013-04-01/hostedzone/${id}/rrset => <AliasTarget> & <GeoProximityLocation> & <MultiValueAnswer>true<",
		"id=Z0PUBLIC ? route53.GET /2013-04-01/hostedzone/${id}/rrset => >office< & >PRIMARY< & >FR< & <Weight>10< & <Region> & >use1-az1<",
		"id=Z0PRIVATE ? route53.GET /2013-04-01/hostedzone/${id} => >vpc-0a<",
	},
	"s3/buckets": {
		"name=site ? s3.GET /site?accelerate => >Enabled<", "name=site ? s3.GET /site?acl => AllUsers",
		"name=site ? s3.GET /site?cors => >ETag<", "name=site ? s3.GET /site?encryption => >SSE-C<",
		"name=site ? s3.GET /site?lifecycle => >GLACIER<", "name=site ? s3.GET /site?logging => >logs/<",
		"name=site ? s3.GET /site?notification => :sns:", "name=site ? s3.GET /site?object-lock => >GOVERNANCE<",
		"name=site ? s3.GET /site?replication => >docs/<", "name=site ? s3.GET /site?requestPayment => >Requester<",
		"name=site ? s3.GET /site?tagging => >team<", "name=site ? s3.GET /site?website => >index.html<",
	},
	"s3/objects": {
		"bucket=site ? s3.GET /site?versions => <DeleteMarker> & >STANDARD_IA<",
		"bucket=site ? s3.GET /site/index.html => <p>Hello</p>",
		"bucket=site ? s3.GET /site/index.html?tagging => >team<",
	},
	"ssm/parameters": {`ssm.GetParameter {"Name": "${name}", "WithDecryption": true} => "${type}" & "${value}"`},
}

const everyStatement = "AndStatement & OrStatement & NotStatement & AsnMatch & ByteMatch & GeoMatch & IPSetReference & LabelMatch & " +
	"RateBased & RegexMatch & RegexPatternSetReference & SizeConstraint & SqliMatch & XssMatch"
