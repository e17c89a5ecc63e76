# Load balancers of all four types, with something of everything on them. It needs today's rules, and a quota for capacity.
account: "111122223333"
vpcs:
  - id: vpc-0a
    cidr: 10.0.0.0/16
    subnets:
      - {id: subnet-0a, zone: us-east-1a, cidr: 10.0.1.0/24}
      - {id: subnet-0b, zone: us-east-1b, cidr: 10.0.2.0/24}
    security_groups: [{id: sg-0a, name: web}, {id: sg-0b, name: admin}]
images: [{id: ami-0a, name: app}]
instances:
  - {id: i-0a, image: ami-0a, subnet: subnet-0a}
  - {id: i-0b, image: ami-0a, subnet: subnet-0b}
certificates: [{id: aaaa, domain: a.example.com}, {id: bbbb, domain: b.example.com}]
calls:
  - call: elbv2.CreateTargetGroup
    input: {Name: blue, Protocol: HTTP, Port: 80, VpcId: vpc-0a, HealthCheckPath: /ready, Tags: [{Key: Team, Value: shop}]}
    save: {blue: TargetGroups.0.TargetGroupArn}
  - call: elbv2.ModifyTargetGroupAttributes
    input: {TargetGroupArn: "${blue}", Attributes: [{Key: deregistration_delay.timeout_seconds, Value: "5"}]}
  - call: elbv2.RegisterTargets
    input: {TargetGroupArn: "${blue}", Targets: [{Id: i-0b}, {Id: i-0a, Port: 8080}]}
  - call: elbv2.CreateTargetGroup
    input: {Name: green, Protocol: HTTP, Port: 80, VpcId: vpc-0a, TargetType: ip}
    save: {green: TargetGroups.0.TargetGroupArn}
  - call: elbv2.RegisterTargets
    input: {TargetGroupArn: "${green}", Targets: [{Id: 10.0.1.99}, {Id: 192.168.0.1, AvailabilityZone: all}]}
  - call: elbv2.CreateTargetGroup
    input: {Name: unused, TargetType: lambda}
    save: {unused: TargetGroups.0.TargetGroupArn}
  - call: elbv2.RegisterTargets
    input: {TargetGroupArn: "${unused}", Targets: [{Id: "arn:aws:lambda:us-east-1:111122223333:function:hello"}]}
  - call: elbv2.CreateTrustStore
    assigned: {NumberOfCaCertificates: "3"}
    input: {Name: clients, CaCertificatesBundleS3Bucket: pki, CaCertificatesBundleS3Key: ca.pem, Tags: [{Key: Team, Value: pki}]}
    save: {clients: TrustStores.0.TrustStoreArn}
  - call: elbv2.AddTrustStoreRevocations
    id: "7"
    assigned: {NumberOfRevokedEntries: "0"}
    input: {TrustStoreArn: "${clients}", RevocationContents: [{S3Bucket: pki, S3Key: revoked.crl}]}

  - call: elbv2.CreateLoadBalancer
    assigned: {CanonicalHostedZoneId: ZOLDER, CreatedTime: "2019-03-04T05:06:07.089Z"}
    input: {Name: web, Subnets: [subnet-0b, subnet-0a], SecurityGroups: [sg-0a, sg-0b], IpamPools: {Ipv4IpamPoolId: ipam-pool-0a}}
    save: {web: LoadBalancers.0.LoadBalancerArn}
  - call: elbv2.ModifyLoadBalancerAttributes
    input:
      LoadBalancerArn: ${web}
      Attributes: [{Key: access_logs.s3.enabled, Value: "true"}, {Key: access_logs.s3.bucket, Value: logs}]
  - call: elbv2.ModifyCapacityReservation
    input: {LoadBalancerArn: "${web}", MinimumLoadBalancerCapacity: {CapacityUnits: 200}}
  - call: elbv2.CreateListener
    input:
      LoadBalancerArn: ${web}
      Protocol: HTTPS
      Port: 443
      SslPolicy: ELBSecurityPolicy-TLS13-1-2-2021-06
      Certificates: [{CertificateArn: "arn:aws:acm:us-east-1:111122223333:certificate/aaaa"}]
      MutualAuthentication: {Mode: verify, TrustStoreArn: "${clients}"}
      DefaultActions: [{Type: forward, TargetGroupArn: "${blue}"}]
      Tags: [{Key: Empty, Value: ""}]
    save: {secure: Listeners.0.ListenerArn}
  - call: elbv2.DescribeRules
    input: {ListenerArn: "${secure}"}
    save: {default: Rules.0.RuleArn}
  - call: elbv2.AddTags
    input: {ResourceArns: ["${default}"], Tags: [{Key: Name, Value: default}]}
  - call: elbv2.AddListenerCertificates
    input: {ListenerArn: "${secure}", Certificates: [{CertificateArn: "arn:aws:acm:us-east-1:111122223333:certificate/bbbb"}]}
  - call: elbv2.ModifyListenerAttributes
    input: {ListenerArn: "${secure}", Attributes: [{Key: routing.http.response.server.enabled, Value: "false"}]}
  - call: elbv2.CreateRule
    input:
      ListenerArn: ${secure}
      Priority: 100
      Conditions: [{Field: path-pattern, Values: [/v2/*, /v1/*]}, {Field: http-request-method, HttpRequestMethodConfig: {Values: [GET]}}]
      Transforms: [{Type: url-rewrite, UrlRewriteConfig: {Rewrites: [{Regex: "^/v./(.*)", Replace: "/$${1}"}]}}]
      Actions:
        - Type: forward
          ForwardConfig:
            TargetGroups: [{TargetGroupArn: "${green}", Weight: 0}, {TargetGroupArn: "${blue}", Weight: 9}]
            TargetGroupStickinessConfig: {Enabled: false, DurationSeconds: 60}
      Tags: [{Key: Name, Value: api}]
  - call: elbv2.CreateRule
    input:
      ListenerArn: ${secure}
      Priority: 20
      Conditions: [{Field: host-header, HostHeaderConfig: {RegexValues: ["^admin\\."]}}]
      Actions:
        - Type: authenticate-oidc
          Order: 1
          AuthenticateOidcConfig:
            ClientId: admin
            ClientSecret: the-real-secret
            Issuer: https://id.example.com
            AuthorizationEndpoint: https://id.example.com/authorize
            TokenEndpoint: https://id.example.com/token
            UserInfoEndpoint: https://id.example.com/user
        - {Type: fixed-response, Order: 2, FixedResponseConfig: {StatusCode: "200"}}

  - call: elbv2.CreateTargetGroup
    input: {Name: front, Protocol: TCP, Port: 443, VpcId: vpc-0a, TargetType: alb, HealthCheckProtocol: HTTPS, Matcher: {HttpCode: "401"}}
    save: {front: TargetGroups.0.TargetGroupArn}
  - call: elbv2.RegisterTargets
    input: {TargetGroupArn: "${front}", Targets: [{Id: "${web}"}]}
  - call: elbv2.CreateLoadBalancer
    input:
      Name: edge
      Type: network
      Scheme: internal
      SecurityGroups: [sg-0a]
      SubnetMappings: [{SubnetId: subnet-0a, PrivateIPv4Address: 10.0.1.200}, {SubnetId: subnet-0b}]
      Tags: [{Key: Tier, Value: edge}]
    save: {edge: LoadBalancers.0.LoadBalancerArn}
  - call: elbv2.SetSecurityGroups
    input: {LoadBalancerArn: "${edge}", SecurityGroups: [sg-0a], EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic: "off"}
  - call: elbv2.CreateListener
    input: {LoadBalancerArn: "${edge}", Protocol: TCP, Port: 443, DefaultActions: [{Type: forward, TargetGroupArn: "${front}"}]}

  - call: elbv2.CreateTargetGroup
    input: {Name: appliances, Protocol: GENEVE, Port: 6081, VpcId: vpc-0a}
    save: {appliances: TargetGroups.0.TargetGroupArn}
  - call: elbv2.CreateLoadBalancer
    input: {Name: inspection, Type: gateway, Subnets: [subnet-0a]}
    save: {inspection: LoadBalancers.0.LoadBalancerArn}
  - call: elbv2.CreateListener
    input: {LoadBalancerArn: "${inspection}", DefaultActions: [{Type: forward, TargetGroupArn: "${appliances}"}]}

  - call: elb.CreateLoadBalancer
    assigned: {SourceSecurityGroup.GroupName: admin}
    input:
      LoadBalancerName: old
      Subnets: [subnet-0a, subnet-0b]
      SecurityGroups: [sg-0a, sg-0b]
      Tags: [{Key: Tier, Value: old}]
      Listeners:
        - {Protocol: HTTP, LoadBalancerPort: 80, InstancePort: 8000}
        - Protocol: HTTPS
          LoadBalancerPort: 443
          InstanceProtocol: HTTPS
          InstancePort: 8443
          SSLCertificateId: arn:aws:acm:us-east-1:111122223333:certificate/aaaa
  - {call: elb.CreateAppCookieStickinessPolicy, input: {LoadBalancerName: old, PolicyName: app, CookieName: SESSION}}
  - {call: elb.CreateLBCookieStickinessPolicy, input: {LoadBalancerName: old, PolicyName: browser}}
  - call: elb.CreateLoadBalancerPolicy
    input:
      {LoadBalancerName: old, PolicyName: key, PolicyTypeName: PublicKeyPolicyType, PolicyAttributes: [{AttributeName: PublicKey, AttributeValue: AAAA}]}
  - call: elb.CreateLoadBalancerPolicy
    input:
      LoadBalancerName: old
      PolicyName: backend
      PolicyTypeName: BackendServerAuthenticationPolicyType
      PolicyAttributes: [{AttributeName: PublicKeyPolicyName, AttributeValue: key}]
  - call: elb.CreateLoadBalancerPolicy
    input:
      LoadBalancerName: old
      PolicyName: tls
      PolicyTypeName: SSLNegotiationPolicyType
      PolicyAttributes:
        - {AttributeName: Reference-Security-Policy, AttributeValue: ELBSecurityPolicy-2015-05}
        - {AttributeName: Protocol-TLSv1, AttributeValue: "false"}
  - {call: elb.SetLoadBalancerPoliciesOfListener, input: {LoadBalancerName: old, LoadBalancerPort: 443, PolicyNames: [app, tls]}}
  - {call: elb.DeleteLoadBalancerPolicy, input: {LoadBalancerName: old, PolicyName: ELBSecurityPolicy-2016-08}}
  - {call: elb.SetLoadBalancerPoliciesForBackendServer, input: {LoadBalancerName: old, InstancePort: 8443, PolicyNames: [backend]}}
  - call: elb.ModifyLoadBalancerAttributes
    input: {LoadBalancerName: old, LoadBalancerAttributes: {ConnectionDraining: {Enabled: true, Timeout: 20}}}
  - call: elb.ModifyLoadBalancerAttributes
    input:
      LoadBalancerName: old
      LoadBalancerAttributes: {ConnectionDraining: {Enabled: false}, AccessLog: {Enabled: true, S3BucketName: logs, EmitInterval: 5}}
  - {call: elb.RegisterInstancesWithLoadBalancer, input: {LoadBalancerName: old, Instances: [{InstanceId: i-0a}, {InstanceId: i-0b}]}}
