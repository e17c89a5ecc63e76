package elbv2

import (
	"time"

	api "github.com/fakelb/fakelb/internal/api/elbv2api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const (
	// reserving is about how long AWS takes to provision reserved capacity.
	reserving = 10 * time.Minute
	// decreasesPerDay is reported but not enforced: the figure is unverified.
	decreasesPerDay = 2
)

var (
	capacityUnspecified = Rules.Add(rule.Rule{
		ID: "elbv2.capacity.required", Code: awserr.ValidationError, Evidence: rule.Documented,
		Message: "You must specify either MinimumLoadBalancerCapacity or ResetCapacityReservation",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_ModifyCapacityReservation.html",
	})
	capacityNegative = Rules.Add(rule.Rule{
		ID: "elbv2.capacity.negative", Code: awserr.ValidationError, Evidence: rule.Unverified,
		Message: "The minimum capacity cannot be negative",
	})
	tooManyUnits = Rules.Add(rule.Rule{
		ID: "elbv2.capacity.quota", Code: api.ErrCapacityUnitsLimitExceeded, Evidence: rule.Documented,
		Message: "You have exceeded the capacity units limit '%s': [%d]",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_ModifyCapacityReservation.html",
	})
	capacityPending = Rules.Add(rule.Rule{
		ID: "elbv2.capacity.pending", Code: api.ErrCapacityReservationPending, Evidence: rule.Documented,
		Message: "There is a pending capacity reservation",
		Source:  "https://docs.aws.amazon.com/elasticloadbalancing/latest/APIReference/API_ModifyCapacityReservation.html",
	})
)

// reservation is the capacity that is kept ready for a load balancer. Without one, Units is zero.
type reservation struct {
	Units         int32     `json:"units,omitzero"`
	ModifiedAt    time.Time `json:"modified_at,omitzero"`
	ProvisionedAt time.Time `json:"provisioned_at,omitzero"`
	// Decreases counts those on the day of ModifiedAt.
	Decreases int32 `json:"decreases,omitzero"`
}

func (r *reservation) decreasesToday(c *call.Context) int32 {
	const day = 24 * time.Hour
	if r.ModifiedAt.Truncate(day).Equal(c.Now.Truncate(day)) {
		return r.Decreases
	}
	return 0
}

func (s *Service) DescribeCapacityReservation(
	c *call.Context, in *api.DescribeCapacityReservationInput,
) (*api.DescribeCapacityReservationOutput, error) {
	lb, err := loadBalancers.Find(c, in.LoadBalancerArn)
	if err != nil {
		return nil, err
	}
	return lb.describeReservation(c), nil
}

func (s *Service) ModifyCapacityReservation(
	c *call.Context, in *api.ModifyCapacityReservationInput,
) (*api.ModifyCapacityReservationOutput, error) {
	lb, err := loadBalancers.Edit(c, in.LoadBalancerArn)
	if err != nil {
		return nil, err
	}
	before := lb.Reservation
	units := before.Units
	switch sent := opt.Value(in.MinimumLoadBalancerCapacity).CapacityUnits; {
	case opt.Value(in.ResetCapacityReservation):
		units = 0
	case sent != nil:
		units = *sent
	default:
		c.Refuse(capacityUnspecified)
	}
	switch {
	case units < 0:
		c.Refuse(capacityNegative)
	case c.Now.Before(before.ProvisionedAt):
		c.Refuse(capacityPending)
	}

	lb.Reservation = reservation{Units: units, ModifiedAt: c.Now.Truncate(time.Millisecond), Decreases: before.decreasesToday(c)}
	switch {
	case units < before.Units:
		lb.Reservation.Decreases++
	case units > before.Units:
		lb.Reservation.ProvisionedAt = c.Deadline(reserving)
		lb.checkCapacityQuotas(c)
	}
	loadBalancers.Save(c, lb)
	return (*api.ModifyCapacityReservationOutput)(lb.describeReservation(c)), nil
}

// reservedUnits has one total, that of the region.
var reservedUnits = store.NewTally(loadBalancers.Table, func(lb *loadBalancer) []store.Share {
	return []store.Share{{Amount: int(lb.Reservation.Units)}}
})

func (lb *loadBalancer) checkCapacityQuotas(c *call.Context) {
	total := int(lb.Reservation.Units)
	if lb.isApplication() && total > c.Limit(capacityUnitsPerALB) {
		c.Refuse(tooManyUnits, capacityUnitsPerALB.Name, c.Limit(capacityUnitsPerALB))
	}
	if stored, ok := loadBalancers.Get(c.Tx, lb.ARN); ok {
		total += reservedUnits.Total(c.Tx, "", "") - int(stored.Reservation.Units)
	}
	if total > c.Limit(capacityUnitsPerRegion) {
		c.Refuse(tooManyUnits, capacityUnitsPerRegion.Name, c.Limit(capacityUnitsPerRegion))
	}
}

func (lb *loadBalancer) describeReservation(c *call.Context) *api.DescribeCapacityReservationOutput {
	r := &lb.Reservation
	d := &api.DescribeCapacityReservationOutput{
		CapacityReservationState:  []api.ZonalCapacityReservationState{},
		DecreaseRequestsRemaining: new(max(0, decreasesPerDay-r.decreasesToday(c))),
	}
	if r.Units == 0 {
		return d
	}
	d.MinimumLoadBalancerCapacity, d.LastModifiedTime = &api.MinimumLoadBalancerCapacity{CapacityUnits: &r.Units}, &r.ModifiedAt
	state, share := api.CapacityReservationStateEnumProvisioned, new(float64(r.Units)/float64(len(lb.Zones)))
	if c.Now.Before(r.ProvisionedAt) {
		state, share = api.CapacityReservationStateEnumPending, nil
	}
	d.CapacityReservationState = list.Map(lb.Zones, func(z zone) api.ZonalCapacityReservationState {
		return api.ZonalCapacityReservationState{
			AvailabilityZone: &z.Name, State: &api.CapacityReservationStatus{Code: state}, EffectiveCapacityUnits: share,
		}
	})
	return d
}
