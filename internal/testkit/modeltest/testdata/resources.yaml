# The calls that fill an account, in an order in which all succeed.
# A saved name must not be part of any other text, since it is searched for once its resource is gone.

- {call: ec2.CreateSubnet, input: {VpcId: $vpc, CidrBlock: 10.0.3.0/24, AvailabilityZone: us-east-1c}, save: {spareSubnet: SubnetId}}
- {call: ec2.CreateSecurityGroup, input: {VpcId: $vpc, GroupName: spare, GroupDescription: spare}, save: {spareGroup: GroupId}}
- {call: acm.RequestCertificate, input: {DomainName: example.org, ValidationMethod: DNS}, save: {spareCertificate: CertificateArn}}

# Classic

- call: elb.CreateLoadBalancer
  input: {LoadBalancerName: clb-in-zones, AvailabilityZones: [us-east-1a], Listeners: [{Protocol: TCP, LoadBalancerPort: 25, InstancePort: 25}]}
  save: {zonal: LoadBalancerName}
- call: elb.CreateLoadBalancer
  input:
    LoadBalancerName: clb-in-subnets
    Subnets: [$subnetA]
    SecurityGroups: [$group]
    Listeners: [{Protocol: HTTP, LoadBalancerPort: 80, InstancePort: 8080}]
  save: {classic: LoadBalancerName}
- call: elb.CreateLoadBalancerListeners
  input:
    LoadBalancerName: $classic
    Listeners: [{Protocol: HTTPS, LoadBalancerPort: 443, InstanceProtocol: HTTPS, InstancePort: 8443, SSLCertificateId: $spareCertificate}]
- {call: elb.AttachLoadBalancerToSubnets, input: {LoadBalancerName: $classic, Subnets: [$spareSubnet]}}
- {call: elb.ApplySecurityGroupsToLoadBalancer, input: {LoadBalancerName: $classic, SecurityGroups: [$spareGroup]}}
- {call: elb.RegisterInstancesWithLoadBalancer, input: {LoadBalancerName: $classic, Instances: [{InstanceId: $instance}]}}
- call: elb.CreateLBCookieStickinessPolicy
  input: {LoadBalancerName: $classic, PolicyName: policy-sticky, CookieExpirationPeriod: 60}
  save: {sticky: PolicyName}
- call: elb.CreateLoadBalancerPolicy
  input:
    LoadBalancerName: $classic
    PolicyName: policy-tls
    PolicyTypeName: SSLNegotiationPolicyType
    PolicyAttributes: [{AttributeName: Reference-Security-Policy, AttributeValue: ELBSecurityPolicy-2015-05}]
  save: {tls: PolicyName}
- {call: elb.SetLoadBalancerPoliciesOfListener, input: {LoadBalancerName: $classic, LoadBalancerPort: 443, PolicyNames: [$sticky, $tls]}}
- call: elb.CreateLoadBalancerPolicy
  input: {LoadBalancerName: $classic, PolicyName: key, PolicyTypeName: PublicKeyPolicyType, PolicyAttributes: [{AttributeName: PublicKey, AttributeValue: MIIB}]}
- call: elb.CreateLoadBalancerPolicy
  input:
    LoadBalancerName: $classic
    PolicyName: policy-backend
    PolicyTypeName: BackendServerAuthenticationPolicyType
    PolicyAttributes: [{AttributeName: PublicKeyPolicyName, AttributeValue: key}]
  save: {backend: PolicyName}
- {call: elb.SetLoadBalancerPoliciesForBackendServer, input: {LoadBalancerName: $classic, InstancePort: 8443, PolicyNames: [$backend]}}

# Gateway and Network Load Balancers

- {call: elbv2.CreateLoadBalancer, input: {Name: gateway, Type: gateway, Subnets: [$spareSubnet]}, save: {gwlb: LoadBalancerArn}}
- {call: elbv2.CreateTargetGroup, input: {Name: geneve, Protocol: GENEVE, Port: 6081, VpcId: $vpc}, save: {geneve: TargetGroupArn}}
- call: elbv2.CreateListener
  input: {LoadBalancerArn: $gwlb, DefaultActions: [{Type: forward, TargetGroupArn: $geneve}]}
  save: {geneveListener: ListenerArn}
- call: elbv2.CreateLoadBalancer
  input: {Name: network, Type: network, SubnetMappings: [{SubnetId: $subnetA, AllocationId: $address}]}
  save: {nlb: LoadBalancerArn}
- {call: elbv2.DescribeLoadBalancerAttributes, input: {LoadBalancerArn: $nlb}}
- {call: elbv2.CreateTargetGroup, input: {Name: tcp, Protocol: TCP, Port: 25, VpcId: $vpc, TargetType: ip}, save: {tcp: TargetGroupArn}}
- {call: elbv2.DescribeTargetGroupAttributes, input: {TargetGroupArn: $tcp}}
- {call: elbv2.RegisterTargets, input: {TargetGroupArn: $tcp, Targets: [{Id: 10.0.1.100, Port: 26}, {Id: 192.168.0.1, AvailabilityZone: all}]}}
- call: elbv2.CreateListener
  input:
    LoadBalancerArn: $nlb
    Protocol: TLS
    Port: 465
    Certificates: [{CertificateArn: $certificate}]
    AlpnPolicy: [HTTP2Preferred]
    DefaultActions: [{Type: forward, TargetGroupArn: $tcp}]
  save: {tlsListener: ListenerArn}

# Application Load Balancers

- {call: elbv2.CreateTargetGroup, input: {Name: lambda, TargetType: lambda}, save: {lambda: TargetGroupArn}}
- call: elbv2.CreateTargetGroup
  input: {Name: grpc, Protocol: HTTP, ProtocolVersion: GRPC, Port: 50051, VpcId: $vpc, Matcher: {GrpcCode: 0-5}}
  save: {grpc: TargetGroupArn}
- call: elbv2.CreateTargetGroup
  input: {Name: http, Protocol: HTTP, Port: 80, VpcId: $vpc, HealthCheckPath: /ready, HealthCheckPort: "81", Matcher: {HttpCode: 200-299}}
  save: {http: TargetGroupArn}
- call: elbv2.CreateTrustStore
  input: {Name: clients, CaCertificatesBundleS3Bucket: pki, CaCertificatesBundleS3Key: ca.pem}
  save: {clients: TrustStoreArn}
- call: elbv2.CreateLoadBalancer
  input: {Name: web, Subnets: [$subnetA, $subnetB], SecurityGroups: [$group], Tags: [{Key: team, Value: web}]}
  save: {alb: LoadBalancerArn}
- call: elbv2.CreateListener
  input:
    LoadBalancerArn: $alb
    Protocol: HTTPS
    Port: 443
    Certificates: [{CertificateArn: $certificate}]
    MutualAuthentication: {Mode: verify, TrustStoreArn: $clients}
    DefaultActions: [{Type: fixed-response, FixedResponseConfig: {StatusCode: "404", ContentType: text/plain, MessageBody: none}}]
  save: {httpsListener: ListenerArn}
- call: elbv2.CreateRule
  input:
    ListenerArn: $httpsListener
    Priority: 10
    Conditions:
      - {Field: path-pattern, Values: [/api/*]}
      - {Field: http-request-method, HttpRequestMethodConfig: {Values: [POST]}}
      - {Field: query-string, QueryStringConfig: {Values: [{Key: b, Value: "*"}]}}
    Transforms: [{Type: url-rewrite, UrlRewriteConfig: {Rewrites: [{Regex: ^/api/, Replace: /}]}}]
    Actions:
      - Type: forward
        ForwardConfig:
          TargetGroups: [{TargetGroupArn: $http, Weight: 1}, {TargetGroupArn: $lambda, Weight: 0}]
          TargetGroupStickinessConfig: {Enabled: true, DurationSeconds: 60}
  save: {apiRule: RuleArn}
- call: elbv2.CreateRule
  input:
    ListenerArn: $httpsListener
    Priority: 20
    Conditions:
      - {Field: host-header, HostHeaderConfig: {RegexValues: [^www]}}
      - {Field: http-header, HttpHeaderConfig: {HttpHeaderName: X-Stage, Values: [live]}}
      - {Field: source-ip, SourceIpConfig: {Values: [10.0.0.0/8]}}
    Actions:
      - Type: authenticate-oidc
        Order: 1
        AuthenticateOidcConfig:
          Issuer: https://id.example.com
          AuthorizationEndpoint: https://id.example.com/authorize
          TokenEndpoint: https://id.example.com/token
          UserInfoEndpoint: https://id.example.com/user
          ClientId: web
          ClientSecret: not-a-secret
      - {Type: forward, Order: 2, TargetGroupArn: $grpc}
  save: {loginRule: RuleArn}
- {call: elbv2.AddListenerCertificates, input: {ListenerArn: $httpsListener, Certificates: [{CertificateArn: $spareCertificate}]}}
- call: elbv2.CreateListener
  input:
    LoadBalancerArn: $alb
    Protocol: HTTP
    Port: 80
    DefaultActions: [{Type: redirect, RedirectConfig: {Protocol: HTTPS, Port: "443", Path: "/#{path}", StatusCode: HTTP_301}}]
  save: {httpListener: ListenerArn}
- {call: elbv2.CreateTargetGroup, input: {Name: alb, Protocol: TCP, Port: 80, VpcId: $vpc, TargetType: alb}, save: {inner: TargetGroupArn}}
- {call: elbv2.RegisterTargets, input: {TargetGroupArn: $inner, Targets: [{Id: $alb}]}}
- {call: elbv2.RegisterTargets, input: {TargetGroupArn: $http, Targets: [{Id: $instance}]}}
- {call: elbv2.AddTrustStoreRevocations, input: {TrustStoreArn: $clients, RevocationContents: [{S3Bucket: pki, S3Key: crl.pem, RevocationType: CRL}]}}

# WAF

- call: wafv2.CreateRegexPatternSet
  input: {Name: bots, Scope: REGIONAL, RegularExpressionList: [{RegexString: ^bot}]}
  save: {bots: ARN, botsID: Id, botsToken: LockToken}
- call: wafv2.CreateIPSet
  input: {Name: office, Scope: REGIONAL, IPAddressVersion: IPV4, Addresses: [192.0.2.0/24]}
  save: {office: ARN, officeID: Id, officeToken: LockToken}
- call: wafv2.CreateRuleGroup
  input:
    Name: shared
    Scope: REGIONAL
    Capacity: 500
    VisibilityConfig: &visible {SampledRequestsEnabled: true, CloudWatchMetricsEnabled: true, MetricName: web}
    Rules:
      - Name: label
        Priority: 0
        Action: {Count: {CustomRequestHandling: {InsertHeaders: [{Name: seen, Value: "yes"}]}}}
        RuleLabels: [{Name: "web:seen"}]
        VisibilityConfig: *visible
        Statement:
          OrStatement:
            Statements:
              - IPSetReferenceStatement: {ARN: $office}
              - NotStatement: {Statement: {GeoMatchStatement: {CountryCodes: [NL]}}}
              - SqliMatchStatement:
                  {FieldToMatch: {JsonBody: {MatchPattern: {All: {}}, MatchScope: ALL}}, TextTransformations: &plain [{Priority: 0, Type: NONE}]}
              - ByteMatchStatement: {SearchString: L2FwaQ==, PositionalConstraint: STARTS_WITH, FieldToMatch: {UriPath: {}}, TextTransformations: *plain}
  save: {shared: ARN, sharedID: Id, sharedToken: LockToken}
- call: wafv2.CreateWebACL
  input:
    Name: web
    Scope: REGIONAL
    DefaultAction: {Allow: {}}
    VisibilityConfig: *visible
    Rules:
      - {Name: shared, Priority: 0, OverrideAction: {None: {}}, VisibilityConfig: *visible, Statement: {RuleGroupReferenceStatement: {ARN: $shared}}}
      - Name: common
        Priority: 1
        OverrideAction: {Count: {}}
        VisibilityConfig: *visible
        Statement: {ManagedRuleGroupStatement: {VendorName: AWS, Name: AWSManagedRulesCommonRuleSet}}
      - Name: flood
        Priority: 2
        Action: {Block: {CustomResponse: {ResponseCode: 429}}}
        VisibilityConfig: *visible
        Statement:
          RateBasedStatement:
            Limit: 100
            AggregateKeyType: CUSTOM_KEYS
            CustomKeys: [{HTTPMethod: {}}, {IP: {}}]
            ScopeDownStatement: {LabelMatchStatement: {Scope: LABEL, Key: "web:seen"}}
      - Name: bots
        Priority: 3
        Action: {Captcha: {}}
        VisibilityConfig: *visible
        Statement: {RegexPatternSetReferenceStatement: {ARN: $bots, FieldToMatch: {SingleHeader: {Name: user-agent}}, TextTransformations: *plain}}
  save: {acl: ARN, aclID: Id, aclToken: LockToken}
- {call: wafv2.AssociateWebACL, input: {WebACLArn: $acl, ResourceArn: $alb}}
- {call: wafv2.PutLoggingConfiguration, input: {LoggingConfiguration: {ResourceArn: $acl, LogDestinationConfigs: [$logs], RedactedFields: [{UriPath: {}}]}}}
