package elb

import (
	"strconv"
	"strings"
	"unicode/utf16"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
)

// maxTargetLength counts UTF-16 code units.
const maxTargetLength = 1024

// healthCheck has the fields of api.HealthCheck in the same order, so that each converts to the other.
type healthCheck struct {
	HealthyThreshold   int32  `json:"healthy_threshold"`
	Interval           int32  `json:"interval"`
	Target             string `json:"target"`
	Timeout            int32  `json:"timeout"`
	UnhealthyThreshold int32  `json:"unhealthy_threshold"`
}

var (
	targetProtocol = Rules.Add(rule.Rule{
		ID: "elb.health-check.protocol", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "HealthCheck Target must begin with one of HTTP, TCP, HTTPS, SSL",
		Source:  apiReference + "API_HealthCheck.html",
	})
	targetPath = Rules.Add(rule.Rule{
		ID: "elb.health-check.path", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "HealthCheck HTTP Target must specify a port followed by a path that begins with a slash. " +
			"e.g. HTTP:80/ping/this/path",
		Source: "https://github.com/goamz/goamz/blob/20b73224fa66136b4c02098b03770057e4308724/elb/elbi_test.go",
	})
	targetPort = Rules.Add(rule.Rule{
		ID: "elb.health-check.port", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "HealthCheck Target must specify a port number",
		Source:  "https://github.com/hashicorp/terraform/issues/8547",
	})
	targetPortRange = Rules.Add(rule.Rule{
		ID: "elb.health-check.port-range", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "HealthCheck Target port must be between 1 and 65535 inclusive",
		Source:  apiReference + "API_HealthCheck.html",
	})
	targetLength = Rules.Add(rule.Rule{
		ID: "elb.health-check.target-length", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "HealthCheck Target cannot be longer than 1024 characters",
		Source:  apiReference + "API_HealthCheck.html",
	})
	timeoutBelowInterval = Rules.Add(rule.Rule{
		ID: "elb.health-check.timeout", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "HealthCheck timeout must be less than interval. ", // AWS's text ends in a space
		Source:  apiReference + "API_HealthCheck.html",
	})
)

func defaultHealthCheck(listeners []api.Listener) healthCheck {
	port := 80
	if len(listeners) > 0 {
		port = int(listeners[0].InstancePort)
	}
	return healthCheck{Target: "TCP:" + strconv.Itoa(port), Interval: 30, Timeout: 5, UnhealthyThreshold: 2, HealthyThreshold: 10}
}

func (s *Service) ConfigureHealthCheck(c *call.Context, in *api.ConfigureHealthCheckInput) (*api.ConfigureHealthCheckOutput, error) {
	check := healthCheck(in.HealthCheck)
	out := &api.ConfigureHealthCheckOutput{HealthCheck: check.describe()}
	return out, loadBalancers.Update(c, in.LoadBalancerName, func(lb *loadBalancer) {
		had := lb.HealthCheck
		if check.Target != had.Target {
			checkTarget(c, check.Target)
		}
		if check.Timeout >= check.Interval && (check.Timeout != had.Timeout || check.Interval != had.Interval) {
			c.Refuse(timeoutBelowInterval)
		}
		lb.HealthCheck = check
	})
}

// checkTarget checks a target of the form "TCP:port" or "HTTP:port/path". The protocol may be in any case.
func checkTarget(c *call.Context, target string) {
	scheme, rest, _ := strings.Cut(target, ":")
	port, _, hasPath := strings.Cut(rest, "/")
	isNumber := port != "" && strings.Trim(port, "0123456789") == ""
	switch p := parseProtocol(scheme); {
	case !p.isKnown():
		c.Refuse(targetProtocol)
	case p.isHTTP() && (!isNumber || !hasPath):
		c.Refuse(targetPath)
	case !p.isHTTP() && (!isNumber || hasPath):
		c.Refuse(targetPort)
	}
	if n, err := strconv.ParseUint(port, 10, 16); isNumber && (err != nil || n == 0) {
		c.Refuse(targetPortRange)
	}
	if len(utf16.Encode([]rune(target))) > maxTargetLength {
		c.Refuse(targetLength)
	}
}

func (h *healthCheck) describe() *api.HealthCheck {
	return (*api.HealthCheck)(h)
}
