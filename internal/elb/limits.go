package elb

import (
	"strconv"

	api "github.com/fakelb/fakelb/internal/api/elbapi"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/page"
	"github.com/fakelb/fakelb/internal/service/rule"
)

var (
	loadBalancerQuota = Rules.AddQuota("classic-load-balancers", 20)
	listenerQuota     = Rules.AddQuota("classic-listeners", 100)
	instanceQuota     = Rules.AddQuota("classic-registered-instances", 1000)
)

func (s *Service) DescribeAccountLimits(
	c *call.Context, in *api.DescribeAccountLimitsInput,
) (*api.DescribeAccountLimitsOutput, error) {
	quotas, next := page.List(c, Rules.Quotas(), func(q *rule.Quota) string { return q.Name }, in.Marker, in.PageSize)
	limits := make([]api.Limit, len(quotas))
	for i, q := range quotas {
		limits[i] = api.Limit{Name: &q.Name, Max: new(strconv.Itoa(c.Limit(q)))}
	}
	return &api.DescribeAccountLimitsOutput{Limits: limits, NextMarker: next}, nil
}
