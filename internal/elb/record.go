package elb

import (
	"strings"
	"time"
	"unicode/utf8"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const maxNameLength = 32

var (
	table         = store.Regional[loadBalancer](&Tables, "elb/load-balancers").Called("load balancer")
	loadBalancers = &resource.Kind[loadBalancer]{
		Table: table, ID: func(lb *loadBalancer) string { return lb.Name }, NotFound: notFound, Key: checkedName,
	}
)

// loadBalancer is the API's only resource: listeners, policies and registrations have no identity outside it.
type loadBalancer struct {
	Name      string    `json:"name"`
	DNSName   string    `json:"dns_name"`
	Scheme    string    `json:"scheme"`
	CreatedAt time.Time `json:"created_at"`
	// HostedZone is set only if a fixture gave it another than its region's.
	HostedZone string `json:"hosted_zone,omitzero"`

	VPCID          string   `json:"vpc_id"`
	Subnets        []subnet `json:"subnets"`
	SecurityGroups []string `json:"security_groups"`
	// SourceGroupName is the name of the first security group, or empty if EC2 could not find the group by it.
	SourceGroupName string `json:"source_group_name,omitzero"`
	// SourceGroupOwner is empty for a group of the load balancer's own account.
	SourceGroupOwner string `json:"source_group_owner,omitzero"`

	Listeners   []listener    `json:"listeners,omitzero"`
	Policies    []policy      `json:"policies,omitzero"`
	Backends    []backend     `json:"backends,omitzero"`
	HealthCheck healthCheck   `json:"health_check"`
	Attributes  attributes    `json:"attributes"`
	Tags        resource.Tags `json:"tags,omitzero"`

	Instances []registration `json:"instances,omitzero"`
	// Departed holds the instances that were deregistered most recently, oldest first.
	Departed []departure `json:"departed,omitzero"`
}

var (
	nameEmpty = Rules.AddFixed(rule.Rule{
		ID: "elb.load-balancer.name-empty", Code: awserr.ValidationError, Evidence: rule.Unverified,
		Message: "LoadBalancer name cannot be empty",
	})
	nameLength = Rules.Add(rule.Rule{
		ID: "elb.load-balancer.name-length", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "LoadBalancer name cannot be longer than 32 characters",
		Source:  "https://github.com/hashicorp/terraform-provider-aws/issues/1754",
	})
	nameCharacters = Rules.Add(rule.Rule{
		ID: "elb.load-balancer.name-characters", Code: awserr.ValidationError, Evidence: rule.Observed,
		Message: "LoadBalancer name cannot contain characters that are not letters, or digits or the dash.",
		Source:  "https://github.com/ansible/ansible/issues/68790",
	})
	notFound = Rules.AddFixed(rule.Rule{
		ID: "elb.load-balancer.not-found", Code: api.ErrLoadBalancerNotFound, Evidence: rule.Observed,
		Message: "There is no ACTIVE Load Balancer named '%s'",
		Inputs:  []string{"LoadBalancerName,LoadBalancerNames"},
		Source:  "https://github.com/hashicorp/terraform/pull/11462",
	})
)

// checkedName holds the checks that every operation makes of a load balancer's name, unless one has that name.
func checkedName(c *call.Context, name string) string {
	if _, exists := table.Get(c.Tx, name); exists {
		return name
	}
	if name == "" {
		c.Refuse(nameEmpty)
	}
	if utf8.RuneCountInString(name) > maxNameLength {
		c.Refuse(nameLength)
	}
	if !isPlain(name, "-") {
		c.Refuse(nameCharacters)
	}
	return name
}

// findAll finds load balancers by name. A name that none could have is refused before one that is merely unknown.
func findAll(c *call.Context, names []string) ([]*loadBalancer, error) {
	for _, name := range call.UntilRefused(c, names) {
		checkedName(c, name)
	}
	return loadBalancers.FindAll(c, names)
}

// isPlain reports whether text has only ASCII letters, digits and the given punctuation.
func isPlain(text, punctuation string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !strings.ContainsRune(punctuation, r) && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// lagging returns the load balancer as the slower parts of AWS still see it. Without a lag, that is as it is stored.
func (lb *loadBalancer) lagging(c *call.Context) *loadBalancer {
	// A namesake that was deleted meanwhile has another DNS name.
	if past, ok := loadBalancers.Recall(c.Tx, lb.Name); ok && past.DNSName == lb.DNSName {
		return past
	}
	return &loadBalancer{}
}

// arn is never part of a reply. It names the load balancer to EC2, ACM, IAM and the health checker.
func (lb *loadBalancer) arn(c *call.Context) string {
	return c.ARN("elasticloadbalancing", "loadbalancer/"+lb.Name)
}
