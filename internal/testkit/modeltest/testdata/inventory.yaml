# The calls that describe an account. What they save is what exists.

- {call: elbv2.DescribeLoadBalancers, save: {loadBalancer: LoadBalancerArn}}
- {each: loadBalancer, call: elbv2.DescribeLoadBalancerAttributes, input: {LoadBalancerArn: $loadBalancer}}
- {each: loadBalancer, call: elbv2.DescribeCapacityReservation, input: {LoadBalancerArn: $loadBalancer}}
- {each: loadBalancer, call: elbv2.DescribeTags, input: {ResourceArns: [$loadBalancer]}}
- {each: loadBalancer, call: elbv2.DescribeListeners, input: {LoadBalancerArn: $loadBalancer}, save: {listener: ListenerArn}}
- {each: listener, call: elbv2.DescribeListenerAttributes, input: {ListenerArn: $listener}}
- {each: listener, call: elbv2.DescribeListenerCertificates, input: {ListenerArn: $listener}}
- {each: listener, call: elbv2.DescribeRules, input: {ListenerArn: $listener}, save: {rule: RuleArn}}
- {call: elbv2.DescribeTargetGroups, save: {targetGroup: TargetGroupArn}}
- {each: targetGroup, call: elbv2.DescribeTargetGroupAttributes, input: {TargetGroupArn: $targetGroup}}
- {each: targetGroup, call: elbv2.DescribeTargetHealth, input: {TargetGroupArn: $targetGroup}}
- {call: elbv2.DescribeTrustStores, save: {trustStore: TrustStoreArn}}
- {each: trustStore, call: elbv2.DescribeTrustStoreAssociations, input: {TrustStoreArn: $trustStore}}
- {each: trustStore, call: elbv2.DescribeTrustStoreRevocations, input: {TrustStoreArn: $trustStore}}

- {call: elb.DescribeLoadBalancers, save: {classic: LoadBalancerName}}
- {each: classic, call: elb.DescribeLoadBalancerAttributes, input: {LoadBalancerName: $classic}}
- {each: classic, call: elb.DescribeLoadBalancerPolicies, input: {LoadBalancerName: $classic}, save: {policy: PolicyName}}
- {each: classic, call: elb.DescribeInstanceHealth, input: {LoadBalancerName: $classic}}
- {each: classic, call: elb.DescribeTags, input: {LoadBalancerNames: [$classic]}}

- {call: wafv2.ListWebACLs, input: {Scope: REGIONAL}, save: {webACL: ARN}}
- {each: webACL, call: wafv2.GetWebACL, input: {ARN: $webACL}}
- {each: webACL, call: wafv2.ListResourcesForWebACL, input: {WebACLArn: $webACL}}
- {call: wafv2.ListRuleGroups, input: {Scope: REGIONAL}, save: {ruleGroup: ARN}}
- {each: ruleGroup, call: wafv2.GetRuleGroup, input: {ARN: $ruleGroup}}
- {call: wafv2.ListIPSets, input: {Scope: REGIONAL}, save: {ipSet: ARN}}
- {call: wafv2.ListRegexPatternSets, input: {Scope: REGIONAL}, save: {patternSet: ARN}}
- {call: wafv2.ListLoggingConfigurations, input: {Scope: REGIONAL}}

- {call: acm.ListCertificates, save: {certificate: CertificateArn}}
- {call: ec2.DescribeSubnets, save: {subnet: SubnetId}}
- {call: ec2.DescribeSecurityGroups, save: {group: GroupId}}
- {call: ec2.DescribeNetworkInterfaces}
- {call: ec2.DescribeAddresses}
