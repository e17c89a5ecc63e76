# A load balancer and a web ACL that name one neighbour of each kind. The test fills in BODY and KEY.
account: "111122223333"
region: us-east-1
vpcs:
- id: vpc-0a
  cidr: 10.0.0.0/16
  subnets: [{id: subnet-0a, zone: us-east-1a, cidr: 10.0.1.0/24}, {id: subnet-0b, zone: us-east-1b, cidr: 10.0.2.0/24}]
calls:
- call: acm.RequestCertificate
  id: requested
  assigned: {ResourceRecord.example.com: _a.example.com. _b.xyz.acm-validations.aws.}
  input: {DomainName: example.com, SubjectAlternativeNames: ["*.example.com"], ValidationMethod: DNS, Tags: [{Key: a, Value: b}]}
- call: acm.RequestCertificate
  id: private
  input:
    DomainName: inside.example.com
    KeyAlgorithm: EC_prime256v1
    CertificateAuthorityArn: arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/1
- {call: acm.ImportCertificate, id: imported, input: {Certificate: BODY, PrivateKey: KEY}}
- {call: iam.UploadServerCertificate, input: {ServerCertificateName: old, Path: /web/, CertificateBody: BODY, PrivateKey: KEY}}

- {call: s3.CreateBucket, input: {Bucket: logs, ObjectLockEnabledForBucket: true, CreateBucketConfiguration: {Tags: [{Key: a, Value: b}]}}}
- call: s3.PutBucketPolicy
  input:
    Bucket: logs
    Policy: >-
      {"Statement": {"Effect": "Allow", "Principal": {"Service": "logdelivery.elasticloadbalancing.amazonaws.com"},
      "Action": "s3:PutObject", "Resource": "arn:aws:s3:::logs/access/*"}}
- {call: s3.PutObject, input: {Bucket: logs, Key: notes, Body: hush-hush}}
- {call: s3.PutObject, assigned: {ETag: 0123abcd}, input: {Bucket: logs, Key: ca.pem}}
- {call: elbv2.CreateTrustStore, input: {Name: clients, CaCertificatesBundleS3Bucket: logs, CaCertificatesBundleS3Key: ca.pem}}
- {call: s3.CreateBucket, input: {Bucket: aws-waf-logs-far, ObjectOwnership: ObjectWriter, CreateBucketConfiguration: {LocationConstraint: eu-west-1}}}
- {call: logs.CreateLogGroup, input: {logGroupName: aws-waf-logs-a, logGroupClass: INFREQUENT_ACCESS, tags: {a: b}}}
- {call: logs.PutRetentionPolicy, input: {logGroupName: aws-waf-logs-a, retentionInDays: 7}}
- call: firehose.CreateDeliveryStream
  input:
    DeliveryStreamName: aws-waf-logs-s3
    ExtendedS3DestinationConfiguration: &bucket {BucketARN: "arn:aws:s3:::logs", RoleARN: "arn:aws:iam::111122223333:role/a", Prefix: waf/}
    DeliveryStreamEncryptionConfigurationInput: {KeyType: AWS_OWNED_CMK}
- call: firehose.CreateDeliveryStream
  input:
    DeliveryStreamName: aws-waf-logs-http
    HttpEndpointDestinationConfiguration:
      EndpointConfiguration: {Url: "https://example.com/hush-hush"}
      RequestConfiguration: {CommonAttributes: [{AttributeName: token, AttributeValue: hush-hush}]}
      S3Configuration: *bucket

- call: lambda.CreateFunction
  assigned: {CodeSha256: aGFzaA==, CodeSize: "12"}
  input:
    FunctionName: hello
    Role: arn:aws:iam::111122223333:role/a
    Runtime: python3.13
    Handler: a.b
    Code: {}
    Environment: {Variables: {TOKEN: hush-hush}}
    Layers: ["arn:aws:lambda:us-east-1:111122223333:layer:a:1"]
    VpcConfig: {SubnetIds: [subnet-0a]}
- {call: lambda.PublishVersion, id: "3", input: {FunctionName: hello}}
- {call: lambda.PublishVersion, id: "9", input: {FunctionName: hello}}
- {call: lambda.PublishVersion, id: "10", input: {FunctionName: hello}}
- {call: lambda.CreateAlias, input: {FunctionName: hello, Name: live, FunctionVersion: "9"}}
- {call: lambda.CreateAlias, input: {FunctionName: hello, Name: next, FunctionVersion: "10"}}
- {call: elbv2.CreateTargetGroup, input: {Name: hello, TargetType: lambda}, save: {group: TargetGroups.0.TargetGroupArn}}
- call: lambda.AddPermission
  input:
    FunctionName: hello:live
    StatementId: elb
    Action: lambda:InvokeFunction
    Principal: elasticloadbalancing.amazonaws.com
    SourceArn: ${group}
- {call: elbv2.RegisterTargets, input: {TargetGroupArn: "${group}", Targets: [{Id: "arn:aws:lambda:us-east-1:111122223333:function:hello:live"}]}}

- call: cognito.CreateUserPool
  id: us-east-1_Shop
  input: {PoolName: shop, UsernameAttributes: [email], Schema: [{Name: email, Required: true}, {Name: team, AttributeDataType: String}]}
- {call: cognito.CreateUserPoolDomain, input: {UserPoolId: us-east-1_Shop, Domain: shop}}
- {call: cognito.CreateUserPoolClient, id: app, input: {UserPoolId: us-east-1_Shop, ClientName: app}}
- call: cognito.CreateUserPoolClient
  id: web
  input:
    UserPoolId: us-east-1_Shop
    ClientName: web
    ClientSecret: hush_hush_hush_hush_hush
    AllowedOAuthFlowsUserPoolClient: true
    AllowedOAuthFlows: [code]

- {call: apigateway.CreateRestApi, id: api1, assigned: {rootResourceId: root}, input: {name: shop, policy: '{"Statement": []}'}}
- {call: apigateway.PutMethod, input: {restApiId: api1, resourceId: root, httpMethod: GET, authorizationType: NONE}}
- {call: apigateway.PutIntegration, input: {restApiId: api1, resourceId: root, http_method: GET, type: MOCK}}
- {call: apigateway.CreateDeployment, id: dep1, input: {restApiId: api1, stageName: test}}
- {call: apigateway.CreateStage, input: {restApiId: api1, deploymentId: dep1, stageName: live, variables: {token: hush-hush}}}

- call: elbv2.CreateLoadBalancer
  input: {Name: shop, Subnets: [subnet-0a, subnet-0b]}
  save: {lb: LoadBalancers.0.LoadBalancerArn, dns: LoadBalancers.0.DNSName, zone: LoadBalancers.0.CanonicalHostedZoneId}
- call: elbv2.ModifyLoadBalancerAttributes
  input:
    LoadBalancerArn: ${lb}
    Attributes: [{Key: access_logs.s3.enabled, Value: "true"}, {Key: access_logs.s3.bucket, Value: logs}, {Key: access_logs.s3.prefix, Value: access}]
- call: elbv2.CreateListener
  save: {listener: Listeners.0.ListenerArn}
  input:
    LoadBalancerArn: ${lb}
    Protocol: HTTPS
    Port: 443
    Certificates: [{CertificateArn: "arn:aws:acm:us-east-1:111122223333:certificate/requested"}]
    DefaultActions:
    - Type: authenticate-cognito
      Order: 1
      AuthenticateCognitoConfig:
        {UserPoolArn: "arn:aws:cognito-idp:us-east-1:111122223333:userpool/us-east-1_Shop", UserPoolClientId: web, UserPoolDomain: shop}
    - {Type: forward, Order: 2, TargetGroupArn: "${group}"}
- {call: elbv2.AddListenerCertificates, input: {ListenerArn: "${listener}", Certificates: [{CertificateArn: "arn:aws:acm:us-east-1:111122223333:certificate/private"}]}}
- {call: elbv2.AddListenerCertificates, input: {ListenerArn: "${listener}", Certificates: [{CertificateArn: "arn:aws:acm:us-east-1:111122223333:certificate/imported"}]}}
- {call: elbv2.AddListenerCertificates, input: {ListenerArn: "${listener}", Certificates: [{CertificateArn: "arn:aws:iam::111122223333:server-certificate/web/old"}]}}

- call: wafv2.CreateWebACL
  save: {a: Summary.ARN}
  input: &acl {Name: a, Scope: REGIONAL, DefaultAction: {Allow: {}}, VisibilityConfig: {MetricName: a, SampledRequestsEnabled: false, CloudWatchMetricsEnabled: false}}
- {call: wafv2.CreateWebACL, save: {b: Summary.ARN}, input: {<<: *acl, Name: b}}
- {call: wafv2.CreateWebACL, save: {c: Summary.ARN}, input: {<<: *acl, Name: c}}
- {call: wafv2.CreateWebACL, save: {d: Summary.ARN}, input: {<<: *acl, Name: d}}
- {call: wafv2.AssociateWebACL, input: {WebACLArn: "${a}", ResourceArn: "arn:aws:apigateway:us-east-1::/restapis/api1/stages/live"}}
- call: wafv2.PutLoggingConfiguration
  input: {LoggingConfiguration: {ResourceArn: "${a}", LogDestinationConfigs: ["arn:aws:logs:us-east-1:111122223333:log-group:aws-waf-logs-a"]}}
- call: wafv2.PutLoggingConfiguration
  input: {LoggingConfiguration: {ResourceArn: "${b}", LogDestinationConfigs: ["arn:aws:firehose:us-east-1:111122223333:deliverystream/aws-waf-logs-s3"]}}
- call: wafv2.PutLoggingConfiguration
  input: {LoggingConfiguration: {ResourceArn: "${c}", LogDestinationConfigs: ["arn:aws:firehose:us-east-1:111122223333:deliverystream/aws-waf-logs-http"]}}
- call: wafv2.PutLoggingConfiguration
  input: {LoggingConfiguration: {ResourceArn: "${d}", LogDestinationConfigs: ["arn:aws:s3:::aws-waf-logs-far/prefix"]}}

- {call: route53.CreateHostedZone, id: ZOTHER, input: {Name: example.org, CallerReference: other}}
- {call: route53.CreateHostedZone, id: ZINSIDE, input: {Name: inside, CallerReference: inside, VPC: {VPCId: vpc-0a, VPCRegion: us-east-1}}}
- {call: route53.CreateHostedZone, id: ZSHOP, input: {Name: example.com, CallerReference: shop, HostedZoneConfig: {Comment: shop}}}
- {call: route53.ChangeTagsForResource, input: {ResourceType: hostedzone, ResourceId: ZSHOP, AddTags: [{Key: a, Value: b}]}}
- call: route53.ChangeResourceRecordSets
  input:
    HostedZoneId: ZINSIDE
    ChangeBatch: {Changes: [{Action: CREATE, ResourceRecordSet: {Name: shop.inside, Type: CNAME, TTL: 60, ResourceRecords: [{Value: "${dns}"}]}}]}
- call: route53.ChangeResourceRecordSets
  input:
    HostedZoneId: ZSHOP
    ChangeBatch:
      Changes:
      - {Action: CREATE, ResourceRecordSet: {Name: example.com, Type: TXT, TTL: 60, ResourceRecords: [{Value: '"hush-hush"'}]}}
      - {Action: CREATE, ResourceRecordSet: {Name: _a.example.com, Type: CNAME, TTL: 60, ResourceRecords: [{Value: _b.xyz.acm-validations.aws.}]}}
      - Action: CREATE
        ResourceRecordSet: {Name: www.example.com, Type: A, AliasTarget: {DNSName: "dualstack.${dns}", HostedZoneId: "${zone}", EvaluateTargetHealth: true}}
