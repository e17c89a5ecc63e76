"""Creates load balancers and a web ACL at AWS_ENDPOINT_URL, and prints the DNS name of the one that it guards."""

import boto3

ec2, elb, elbv2, waf = (boto3.client(name) for name in ("ec2", "elb", "elbv2", "wafv2"))

vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
subnets = [
    ec2.create_subnet(VpcId=vpc, CidrBlock=f"10.0.{i}.0/24", AvailabilityZone="us-east-1" + zone)["Subnet"]["SubnetId"]
    for i, zone in enumerate("ab", 1)
]
security_group = ec2.create_security_group(VpcId=vpc, GroupName="web", Description="web")["GroupId"]

elb.create_load_balancer(
    LoadBalancerName="old", Scheme="internal", Subnets=subnets, SecurityGroups=[security_group],
    Listeners=[{"Protocol": "HTTP", "LoadBalancerPort": 80, "InstancePort": 8080}],
)

balancer = elbv2.create_load_balancer(Name="web", Scheme="internal", Subnets=subnets, SecurityGroups=[security_group])["LoadBalancers"][0]
group = elbv2.create_target_group(Name="api", Protocol="HTTP", Port=8080, VpcId=vpc, TargetType="ip")["TargetGroups"][0]["TargetGroupArn"]
elbv2.register_targets(TargetGroupArn=group, Targets=[{"Id": "10.0.1.10", "Port": 8080}])
listener = elbv2.create_listener(
    LoadBalancerArn=balancer["LoadBalancerArn"], Protocol="HTTP", Port=80,
    DefaultActions=[{"Type": "fixed-response", "FixedResponseConfig": {"StatusCode": "404", "ContentType": "text/plain"}}],
)["Listeners"][0]["ListenerArn"]
elbv2.create_rule(
    ListenerArn=listener, Priority=10, Conditions=[{"Field": "path-pattern", "Values": ["/api/*"]}],
    Actions=[{"Type": "forward", "TargetGroupArn": group}],
)

visibility = {"MetricName": "guard", "SampledRequestsEnabled": False, "CloudWatchMetricsEnabled": False}
no_admin = {
    "SearchString": b"/admin", "PositionalConstraint": "STARTS_WITH", "FieldToMatch": {"UriPath": {}},
    "TextTransformations": [{"Priority": 0, "Type": "NONE"}],
}
web_acl = waf.create_web_acl(
    Name="guard", Scope="REGIONAL", DefaultAction={"Allow": {}}, VisibilityConfig=visibility,
    Rules=[{
        "Name": "no-admin", "Priority": 0, "Action": {"Block": {}}, "VisibilityConfig": visibility,
        "Statement": {"ByteMatchStatement": no_admin},
    }],
)["Summary"]["ARN"]
waf.associate_web_acl(WebACLArn=web_acl, ResourceArn=balancer["LoadBalancerArn"])

print(balancer["DNSName"])
