package elb

import (
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	loadBalancerQuota = Rules.AddQuota("classic-load-balancers", 20)
	listenerQuota     = Rules.AddQuota("classic-listeners", 100)
	instanceQuota     = Rules.AddQuota("classic-registered-instances", 1000)
)

func (s *Service) DescribeAccountLimits(c *call.Context, in *api.DescribeAccountLimitsInput) (*api.DescribeAccountLimitsOutput, error) {
	quotas, next := resource.Cut(resource.PageAt(c, in.Marker, in.PageSize), Rules.Quotas(), func(q *rule.Quota) string { return q.Name })
	limits := list.Map(quotas, func(q *rule.Quota) api.Limit {
		return api.Limit{Name: &q.Name, Max: new(strconv.Itoa(c.Limit(q)))}
	})
	return &api.DescribeAccountLimitsOutput{Limits: limits, NextMarker: next}, nil
}
