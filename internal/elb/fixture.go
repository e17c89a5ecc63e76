package elb

import (
	"cmp"

	"github.com/fakelb/fakelb/internal/aws/regions"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
)

// takeAssigned gives a new load balancer, once it is placed, the values that a fixture chooses in place of AWS.
func (lb *loadBalancer) takeAssigned(c *call.Context) {
	resource.AgreeID(c, lb.Name, lb.arn(c))
	lb.DNSName = cmp.Or(resource.AssignedHost(c, "DNSName"), lb.DNSName)
	if zone := c.TakeAssigned("CanonicalHostedZoneNameID"); zone != regions.HostedZonesOf(c.Region).Application {
		lb.HostedZone = zone
	}
	lb.SourceGroupName = cmp.Or(c.TakeAssigned("SourceSecurityGroup.GroupName"), lb.SourceGroupName)
	lb.SourceGroupOwner = cmp.Or(c.TakeAssigned("SourceSecurityGroup.OwnerAlias"), lb.SourceGroupOwner)

	// Which policy AWS gave to a secure listener depends on when that was made.
	switch policies := c.TakeAssigned("Policies"); policies {
	case "":
	case "none":
		lb.Policies = nil
		for i := range lb.Listeners {
			lb.Listeners[i].PolicyNames = nil
		}
	default:
		c.RejectAssigned("Policies", policies, "can only be none")
	}
}
