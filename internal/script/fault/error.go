package fault

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/aws/member"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// messages holds AWS's words for the codes that no rule of a service has, and for those whose rules need arguments.
// A key is a code, or "service/code". ${A,B} stands for the first of these input members that the call has.
var messages = map[string]string{
	"Throttling":           "Rate exceeded",
	"ThrottlingException":  "Rate exceeded",
	"RequestLimitExceeded": "Request limit exceeded.",
	"InternalFailure":      "The request processing has failed because of an unknown error, exception or failure.",
	"ServiceUnavailable":   "The request has failed due to a temporary failure of the server.",

	"elb/CertificateNotFound":  "Server Certificate not found for the key: ${Listeners.SSLCertificateId,SSLCertificateId}",
	"elb/LoadBalancerNotFound": "There is no ACTIVE Load Balancer named '${LoadBalancerName,LoadBalancerNames}'",
	"elb/DuplicateListener": "A listener already exists for ${LoadBalancerName} with LoadBalancerPort ${Listeners.LoadBalancerPort}, " +
		"but with a different InstancePort, Protocol, or SSLCertificateId",
	"elb/DuplicateLoadBalancerName": "Load Balancer named ${LoadBalancerName} already exists and it is configured with different parameters.",
	"elb/DuplicatePolicyName":       "Policy Name [${PolicyName}] already exists",
	"elb/InvalidInstance":           "Could not find EC2 instance ${Instances.InstanceId}.",
	"elb/ListenerNotFound":          "Unable to find a listener on LoadBalancerPort ${LoadBalancerPort} for ${LoadBalancerName}",
	"elb/TooManyLoadBalancers":      "Exceeded quota of account ${account}",
	"elb/PolicyNotFound":            "There is no policy with name ${PolicyName,PolicyNames} for load balancer ${LoadBalancerName}",

	"elbv2/CertificateNotFound":       "Certificate '${Certificates.CertificateArn}' not found",
	"elbv2/DuplicateListener":         "A listener already exists on this port for this load balancer '${LoadBalancerArn}'",
	"elbv2/DuplicateLoadBalancerName": "A load balancer with the same name '${Name}' exists, but with different settings",
	"elbv2/DuplicateTargetGroupName":  "A target group with the same name '${Name}' exists, but with different settings",
	"elbv2/InvalidSecurityGroup":      "Security group '${SecurityGroups}' does not exist",
	"elbv2/InvalidTarget":             "The following targets are not in a running state and cannot be registered: '${Targets.Id}'",
	"elbv2/SubnetNotFound":            "The subnet ID '${Subnets,SubnetMappings.SubnetId}' is not valid",
	"elbv2/TrustStoreInUse":           "Trust store '${TrustStoreArn}' is currently in use by a listener",
	"elbv2/PriorityInUse":             "Priority '${Priority,RulePriorities.Priority}' is currently in use",
	"elbv2/ResourceInUse":             "Target group '${TargetGroupArn}' is currently in use by a listener or a rule",

	"wafv2/WAFLimitsExceededException": "AWS WAF couldn’t perform the operation because you exceeded your resource limit",
}

// Refusal returns the error that the call is to get, or nil. rules supply AWS's words where the script has none.
func (e *Effect) Refusal(c *Call, rules func() *rule.Catalog) *awserr.Error {
	scripted := e.Error
	if scripted == nil && e.Throttle != nil {
		scripted = &Error{Code: string(c.API.Protocol.Codes().Throttled)}
	}
	if scripted == nil {
		return nil
	}
	refusal := &awserr.Error{Code: awserr.Code(scripted.Code), Message: scripted.Message, Status: scripted.Status}
	if refusal.Message == "" {
		refusal.Message = defaultMessage(c, scripted.Code, rules)
	}
	return refusal
}

func defaultMessage(c *Call, code string, rules func() *rule.Catalog) string {
	if template := cmp.Or(messages[c.API.Name+"/"+code], messages[code]); template != "" {
		return os.Expand(template, func(paths string) string {
			if paths == "account" {
				return c.Account
			}
			for path := range strings.SplitSeq(paths, ",") {
				if values := member.Values(c.Input, path); len(values) > 0 {
					return values[0]
				}
			}
			return ""
		})
	}
	// A code with many meanings, such as ValidationError, has no words of its own.
	const maxMeanings = 3
	var meanings []string
	for _, r := range rules().Entries() {
		if r.Code == code && strings.HasPrefix(r.ID, c.API.Name+".") && !slices.Contains(meanings, r.Message) {
			meanings = append(meanings, r.Message)
		}
	}
	for _, message := range meanings {
		if len(meanings) <= maxMeanings && !strings.Contains(message, "%") {
			return message
		}
	}
	return code
}
