# What WAF may hold on AWS, with much that no call to fakelb could make.
account: "111122223333"
existing: true
vpcs:
  - id: vpc-0a
    cidr: 10.0.0.0/16
    subnets: [{id: subnet-0a, zone: us-east-1a, cidr: 10.0.1.0/24}, {id: subnet-0b, zone: us-east-1b, cidr: 10.0.2.0/24}]
calls:
  - call: elbv2.CreateLoadBalancer
    input: {Name: shop, Subnets: [subnet-0a, subnet-0b]}
    assigned: {DNSName: shop-1.us-east-1.elb.amazonaws.com}
    save: {shop: LoadBalancers.0.LoadBalancerArn}
  - call: elbv2.CreateListener
    input:
      LoadBalancerArn: ${shop}
      Protocol: HTTP
      Port: 80
      DefaultActions: [{Type: fixed-response, FixedResponseConfig: {StatusCode: "200"}}]
  - call: elbv2.CreateLoadBalancer
    input: {Name: blog, Subnets: [subnet-0a, subnet-0b]}
    save: {blog: LoadBalancers.0.LoadBalancerArn}
  - call: wafv2.CreateIPSet
    input:
      Name: office
      Scope: REGIONAL
      IPAddressVersion: IPV4
      Addresses: [192.0.2.9/32, 192.0.2.8/32, 192.0.2.70/32, 192.0.2.61/32, 192.0.2.52/32, 192.0.2.43/32]
      Tags: [{Key: b, Value: "$${b}"}, {Key: a, Value: ""}]
    save: {office: Summary.ARN}
  - call: wafv2.CreateRegexPatternSet
    input: {Name: unused, Scope: REGIONAL, Description: Not in use, RegularExpressionList: [{RegexString: z}, {RegexString: a}]}
  - call: wafv2.CreateRuleGroup
    input:
      Name: central
      Scope: REGIONAL
      Capacity: 10
      VisibilityConfig: &seen {MetricName: m, SampledRequestsEnabled: true, CloudWatchMetricsEnabled: false}
      Rules: [{Name: office, Priority: 1, Action: {Block: {}}, VisibilityConfig: *seen, Statement: {IPSetReferenceStatement: {ARN: "${office}"}}}]
    save: {central: Summary.ARN}
  - call: wafv2.PutPermissionPolicy
    input:
      ResourceArn: ${central}
      Policy: |
        {"Version": "2012-10-17", "Statement": {"Effect": "Allow", "Principal": {"AWS": "444455556666"},
         "Action": ["wafv2:CreateWebACL", "wafv2:UpdateWebACL", "wafv2:PutFirewallManagerRuleGroups"]}}
  - call: wafv2.CreateWebACL
    assigned:
      Capacity: "1234"
      ApplicationIntegrationURL: https://sdk.example.com/
      RetrofittedByFirewallManager: "true"
      PostProcessFirewallManagerRuleGroups: >
        [{"Name": "last", "OverrideAction": {"None": {}}, "VisibilityConfig": {"MetricName": "m"},
          "FirewallManagerStatement": {"RuleGroupReferenceStatement": {"ARN": "${central}"}}}]
    input:
      Name: main
      Scope: REGIONAL
      DefaultAction: {Allow: {}}
      VisibilityConfig: *seen
      Rules:
        - Name: cdn
          Priority: 1
          Action: {Count: {}}
          VisibilityConfig: *seen
          Statement:
            ByteMatchStatement:
              FieldToMatch: {SingleHeader: {Name: x-origin-verify}}
              SearchString: {base64: /wA=}
              PositionalConstraint: EXACTLY
              TextTransformations: [{Priority: 0, Type: NONE}]
        - Name: newer
          Priority: 2
          OverrideAction: {None: {}}
          VisibilityConfig: *seen
          Statement: {ManagedRuleGroupStatement: {VendorName: AWS, Name: AWSManagedRulesNewer}}
        - Name: sql
          Priority: 3
          OverrideAction: {None: {}}
          VisibilityConfig: *seen
          Statement:
            ManagedRuleGroupStatement:
              VendorName: AWS
              Name: AWSManagedRulesSQLiRuleSet
              Version: Version_12.0
              RuleActionOverrides: [{Name: SQLi_NEWER, ActionToUse: {Block: {}}}]
        - Name: shield
          Priority: 10000000
          OverrideAction: {None: {}}
          VisibilityConfig: *seen
          Statement: {RuleGroupReferenceStatement: {ARN: "arn:aws:wafv2:us-east-1:153427709519:regional/rulegroup/Shield/1"}}
    save: {main: Summary.ARN}
  - {call: wafv2.AssociateWebACL, input: {WebACLArn: "${main}", ResourceArn: "${shop}"}}
  - {call: wafv2.AssociateWebACL, input: {WebACLArn: "${main}", ResourceArn: "${blog}"}}
  - {call: wafv2.AssociateWebACL, input: {WebACLArn: "${main}", ResourceArn: "arn:aws:appsync:us-east-1:111122223333:apis/a"}}
  - call: wafv2.PutLoggingConfiguration
    input:
      LoggingConfiguration:
        ResourceArn: ${main}
        LogDestinationConfigs: ["arn:aws:s3:::aws-waf-logs-central"]
        ManagedByFirewallManager: true
        RedactedFields: [{Method: {}}]
  - call: wafv2.PutLoggingConfiguration
    input: {LoggingConfiguration: {ResourceArn: "${main}", LogScope: SECURITY_LAKE, LogDestinationConfigs: ["arn:aws:s3:::aws-waf-logs-lake"]}}
  - call: wafv2.CreateWebACL
    input: {Name: edge, Scope: CLOUDFRONT, DefaultAction: {Block: {}}, VisibilityConfig: *seen, Tags: [{Key: team, Value: cdn}]}
    save: {edge: Summary.ARN}
  - {call: wafv2.AssociateWebACL, input: {WebACLArn: "${edge}", ResourceArn: "arn:aws:amplify:eu-west-1:111122223333:apps/a"}}
  - call: wafv2.CreateAPIKey
    id: QUJD+/==
    assigned: {CreationTimestamp: "2024-05-01T12:00:00.5Z", Version: "2", ApplicationIntegrationURL: "https://captcha.example.com/"}
    input: {Scope: REGIONAL, TokenDomains: [example.org, example.com]}
