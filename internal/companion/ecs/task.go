package ecs

import (
	"cmp"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"

	api "github.com/fakelb/fakelb/internal/api/ecsapi"
	"github.com/fakelb/fakelb/internal/aws/id"
	"github.com/fakelb/fakelb/internal/companion/ec2"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/store"
)

var (
	tasks = &resource.Kind[task]{Table: store.Regional[task](&Tables, "ecs/tasks").Called("task"), ID: func(t *task) string { return t.ID }}

	tasksByService = store.NewIndex(tasks.Table, func(t *task) []string { return []string{t.Service} })
	tasksByAddress = store.NewIndex(tasks.Table, func(t *task) []string { return []string{t.IPv4Address} })
	tasksByCluster = store.NewIndex(tasks.Table, func(t *task) []string {
		name, _, _ := strings.Cut(t.Service, "/")
		return []string{name}
	})
)

// task is a running task. Outside the awsvpc network mode it has no place: there are no container instances.
type task struct {
	ID string `json:"id"`
	// Service is CLUSTER/NAME.
	Service     string `json:"service"`
	SubnetID    string `json:"subnet_id,omitzero"`
	InterfaceID string `json:"interface_id,omitzero"`
	IPv4Address string `json:"ipv4_address,omitzero"`
	IPv6Address string `json:"ipv6_address,omitzero"`
	// OutsideVPC marks addresses that are made up, for a subnet that fakelb does not hold.
	OutsideVPC bool `json:"outside_vpc,omitzero"`
}

func (v *ecsService) runningCount(c *call.Context) int32 {
	return int32(tasksByService.Count(c.Tx, v.path()))
}

// scale starts or stops tasks until v has as many as it should. If it cannot, its deployment says why.
func (s *Service) scale(c *call.Context, v *ecsService) {
	if c.Err() != nil || v.Revision.DefinitionARN == "" {
		return
	}
	running, failure := tasksByService.Find(c.Tx, v.path()), ""
	switch lacking := int(v.DesiredCount) - len(running); {
	case lacking > 0:
		failure = s.start(c, v, running, lacking)
	case lacking < 0:
		surplus := evenlyOrdered(running)[v.DesiredCount:]
		s.stop(c, v, surplus)
		release(c, surplus)
	case v.Deployment.Failure == "":
		return
	}
	v.Deployment.Failure, v.Deployment.UpdatedAt = failure, c.Now
}

// evenlyOrdered returns the first task of each subnet, then the second, and so on.
func evenlyOrdered(all []*task) []*task {
	counts, ranks := map[string]int{}, make(map[*task]int, len(all))
	for _, t := range all {
		ranks[t] = counts[t.SubnetID]
		counts[t.SubnetID]++
	}
	return slices.SortedStableFunc(slices.Values(all), func(a, b *task) int { return ranks[a] - ranks[b] })
}

// start adds n tasks, or as many as the subnets have room for. It adds none unless it can register them.
func (s *Service) start(c *call.Context, v *ecsService, running []*task, n int) (failure string) {
	subnets, counts := []string{""}, map[string]int{}
	if v.Revision.Network != nil {
		subnets = slices.Clone(v.Revision.Network.Subnets)
	}
	for _, t := range running {
		counts[t.SubnetID]++
	}
	var started []*task
	refused := resource.Attempt(c, func(c *call.Context) {
		for len(started) < n && len(subnets) > 0 {
			emptiest := slices.MinFunc(subnets, func(a, b string) int { return counts[a] - counts[b] })
			t := &task{ID: id.Hex(32), Service: v.path(), SubnetID: emptiest}
			if err := t.connect(c, v.Revision.Network); err != nil {
				failure, subnets = err.Error(), slices.DeleteFunc(subnets, func(id string) bool { return id == emptiest })
				continue
			}
			tasks.Save(c, t)
			started = append(started, t)
			counts[emptiest]++
		}
		v.Revision.eachGroup(c, started, s.elbv2.Register)
	})
	if len(started) == n {
		return refused
	}
	return cmp.Or(refused, failure)
}

// connect gives t its addresses, if it is in a subnet.
func (t *task) connect(c *call.Context, n *api.AwsVpcConfiguration) error {
	if t.SubnetID == "" {
		return nil
	}
	if !c.Settings.IsUpstream("ec2") {
		made, err := ec2.CreateTaskInterface(c, ec2.TaskInterfaceRequest{
			Description: c.ARN("ecs", "attachment/"+id.UUID()), SubnetID: t.SubnetID, GroupIDs: n.SecurityGroups,
			Public: n.AssignPublicIp == api.AssignPublicIpEnabled,
		})
		if err != nil {
			return err
		}
		t.InterfaceID, t.IPv4Address, t.IPv6Address = made.ID, made.IPv4Address, made.IPv6Address
	}
	if t.OutsideVPC = t.IPv4Address == "" && t.IPv6Address == ""; t.OutsideVPC {
		t.IPv4Address, t.IPv6Address = madeUpAddresses(c)
	}
	return nil
}

// madeUpAddresses lie in 100.64.0.0/10 and fd00::/8, which any target group may have and few VPCs use.
func madeUpAddresses(c *call.Context) (ipv4, ipv6 string) {
	for {
		a, b, d := 64+rand.N[byte](64), rand.N[byte](255), 1+rand.N[byte](254)
		if ipv4 = netip.AddrFrom4([4]byte{100, a, b, d}).String(); tasksByAddress.Count(c.Tx, ipv4) == 0 {
			return ipv4, netip.AddrFrom16([16]byte{0: 0xfd, 13: a, 14: b, 15: d}).String()
		}
	}
}

// stop deregisters tasks and forgets them. Their addresses stay taken until release.
func (s *Service) stop(c *call.Context, v *ecsService, stopping []*task) {
	v.Revision.eachGroup(c, stopping, s.elbv2.Deregister)
	tasks.Remove(c, stopping...)
}

func release(c *call.Context, stopped []*task) {
	for _, t := range stopped {
		ec2.DeleteTaskInterface(c, t.InterfaceID)
	}
}
