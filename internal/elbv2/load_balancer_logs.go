package elbv2

import (
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/neighbour"
	"github.com/fakelb/fakelb/internal/service/rule"
)

const bucketDenies = "Access Denied for bucket: %s. Please check S3bucket permission"

var (
	logBucketMissing = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.log-bucket", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Quoted,
		Message: "The key '%s_logs.s3.bucket' must set in order to enable %s logs",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/4ceb0e9b/rules/elbv2/pf-elbv2-lb-attr-access-logs-bucket-required/meta.yaml",
	})
	logPrefix = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.log-prefix", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "The value of '%s' cannot start or end with '/', or contain 'AWSLogs'",
		Source:  "https://github.com/ansible/ansible/pull/55148",
	})
	logPrefixAlone = Rules.Add(rule.Rule{
		ID: "elbv2.load-balancer.log-prefix-without-bucket", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Documented,
		Message: "The key '%s' must be set in order to set '%s'",
		Source:  "https://github.com/badmintoncryer/cdk-preflight/blob/25269c71/rules/elbv2/pf-elbv2-lb-attr-count-max/meta.yaml",
	})

	logBucketNotFound = Rules.Add(rule.Rule{
		ID: "elbv2.log-bucket.not-found", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Unverified,
		Message: "S3Bucket: %s does not exist",
	})
	logBucketRegion = Rules.Add(rule.Rule{
		ID: "elbv2.log-bucket.region", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Documented,
		Message: "S3Bucket: %s is not located in the same region with ELB: %s",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_LoadBalancerAttribute.html",
	})
	logBucketPolicy = Rules.Add(rule.Rule{
		ID: "elbv2.log-bucket.policy", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed,
		Message: bucketDenies,
		Source:  "https://github.com/cn-terraform/terraform-aws-ecs-alb/pull/4",
	})
	logBucketEncryption = Rules.Add(rule.Rule{
		ID: "elbv2.log-bucket.encryption", Code: api.ErrInvalidConfigurationRequest, Evidence: rule.Observed,
		Message: bucketDenies,
		Source:  "https://github.com/terraform-aws-modules/terraform-aws-alb/issues/61",
	})
	networkLogBucketPolicy = Rules.Add(rule.Rule{
		ID: "elbv2.log-bucket.nlb-policy", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: bucketDenies,
		Source:  "https://github.com/trussworks/terraform-aws-logs/issues/316",
	})
	networkLogBucketEncryption = Rules.Add(rule.Rule{
		ID: "elbv2.log-bucket.nlb-encryption", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: bucketDenies,
		Source:  "https://github.com/awsdocs/elb-network-load-balancers-user-guide/blob/1b5c550/doc_source/load-balancer-access-logs.md",
	})
)

func checkLogPrefix(c *call.Context, key, value string) {
	if strings.Trim(value, "/") != value || strings.Contains(value, "AWSLogs") {
		c.Refuse(logPrefix, key)
	}
}

// startLogs tries out the bucket of each log that is enabled, if the request has any of that log's attributes.
// An Application Load Balancer also tries out a new bucket or prefix of a log that is off.
func (s *Service) startLogs(c *call.Context, lb *loadBalancer, before attributes, sent []keyValue) {
	for _, log := range []struct{ name, testFile string }{
		{"access", "ELBAccessLogTestFile"}, {"connection", "ELBConnectionLogTestFile"}, {"health_check", "ELBHealthCheckLogTestFile"},
	} {
		keys := log.name + "_logs.s3."
		isOfLog := func(setting keyValue) bool { return strings.HasPrefix(opt.Value(setting.Key), keys) }
		enabled, bucket, prefix := lb.Attributes.enabled(keys+"enabled"), lb.Attributes[keys+"bucket"], lb.Attributes[keys+"prefix"]
		newBucket, newPrefix := bucket != before[keys+"bucket"], prefix != before[keys+"prefix"]
		switch {
		case bucket == "" && enabled && slices.ContainsFunc(sent, isOfLog):
			c.Refuse(logBucketMissing, log.name, strings.ReplaceAll(log.name, "_", " "))
		case bucket == "":
			if newPrefix && prefix != "" {
				c.Refuse(logPrefixAlone, keys+"bucket", keys+"prefix")
			}
		case c.Existing(): // AWS tried the bucket out long ago
		case enabled && slices.ContainsFunc(sent, isOfLog), lb.isApplication() && (newBucket || newPrefix && prefix != ""):
			s.startLog(c, lb, neighbour.Log{Bucket: bucket, Prefix: prefix, Source: lb.ARN, TestFile: log.testFile})
		}
	}
}

func (s *Service) startLog(c *call.Context, lb *loadBalancer, log neighbour.Log) {
	byPolicy, byEncryption := logBucketPolicy, logBucketEncryption
	if lb.isNetwork() {
		log.TestFile, byPolicy, byEncryption = "", networkLogBucketPolicy, networkLogBucketEncryption
	}
	switch s.Buckets.StartLog(c, log) {
	case neighbour.LogBucketMissing:
		c.Refuse(logBucketNotFound, log.Bucket)
	case neighbour.LogBucketInOtherRegion:
		c.Refuse(logBucketRegion, log.Bucket, lb.Name)
	case neighbour.LogDeniedByPolicy:
		c.RefuseSoFar(lb.CreatedAt, byPolicy, log.Bucket)
	case neighbour.LogDeniedByEncryption:
		c.Refuse(byEncryption, log.Bucket)
	}
}
