package remote

import (
	"cmp"
	"slices"
)

// otherActions holds the IAM actions that are not named after their operation, by operation or for a whole service.
var otherActions = map[string]string{
	"apigateway":                    "apigateway:GET",
	"s3.GetBucketEncryption":        "s3:GetEncryptionConfiguration",
	"s3.GetObjectLockConfiguration": "s3:GetBucketObjectLockConfiguration",
	"s3.ListObjectVersions":         "s3:ListBucketVersions",
	"s3.ListBuckets":                "s3:ListAllMyBuckets",
}

// furtherActions holds those that AWS also asks for, when an operation looks into another service.
var furtherActions = map[string][]string{
	"wafv2.GetWebACLForResource": {"wafv2:GetWebACL"},
	"wafv2.ListResourcesForWebACL": {
		"amplify:ListResourcesForWebACL", "apprunner:ListAssociatedServicesForWebAcl", "bedrock-agentcore:GatewayListResourcesForWebACL",
		"cognito-idp:ListResourcesForWebACL", "ec2:DescribeVerifiedAccessInstanceWebAclAssociations",
	},
}

func (op operation) action() string {
	return cmp.Or(otherActions[op.String()], otherActions[op.api.Name], op.api.SigningName+":"+op.Name)
}

// Actions returns, in order, the IAM actions that a policy must allow for all that the client can call.
func (c *Client) Actions() []string {
	var actions []string
	for _, op := range c.operations {
		actions = append(append(actions, op.action()), furtherActions[op.String()]...)
	}
	slices.Sort(actions)
	return slices.Compact(actions)
}
