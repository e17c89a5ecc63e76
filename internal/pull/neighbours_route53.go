package pull

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fakelb/fakelb/internal/api/route53api"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/script/fixture"
)

var zoneReads = []string{
	"route53.ListHostedZones", "route53.ListResourceRecordSets", "route53.GetHostedZone", "route53.ListTagsForResource",
}

// copyZones copies the records that lead to a copied load balancer or that have a name in validations, with their zones.
func (c *copier) copyZones(validations set) {
	var hosts set
	for name := range c.named.dnsNames {
		hosts.add(hostName(name))
	}
	if len(hosts)+len(validations) == 0 {
		return
	}
	isWanted := func(r *route53api.ResourceRecordSet) bool {
		if r.AliasTarget != nil {
			return hosts[hostName(r.AliasTarget.DNSName)]
		}
		return r.Type == route53api.RRTypeCname && len(r.ResourceRecords) == 1 &&
			(validations[hostName(r.Name)] || hosts[hostName(r.ResourceRecords[0].Value)])
	}
	var listed route53api.ListHostedZonesOutput
	c.read(&route53api.ListHostedZonesInput{}, &listed)
	for _, z := range inOrder(listed.HostedZones, func(z route53api.HostedZone) string { return z.Name + " " + z.Id }) {
		zoneID := path.Base(z.Id)
		var all route53api.ListResourceRecordSetsOutput
		ok := c.readIfAny(&route53api.ListResourceRecordSetsInput{HostedZoneId: zoneID}, &all)
		var changes []route53api.Change
		for _, r := range inOrder(all.ResourceRecordSets, recordPosition) {
			if r.TrafficPolicyInstanceId = nil; isWanted(&r) { // as an upsert, since the copy of another region may have it too
				changes = append(changes, route53api.Change{Action: route53api.ChangeActionUpsert, ResourceRecordSet: r})
			}
		}
		if !ok || len(changes) > 0 && !c.copyZone(zoneID, changes) {
			c.leaveOut("The hosted zone %s (%s), which %s.", z.Name, zoneID, isUnreadable)
		}
	}
}

// hostName is the same for all the spellings of a name, and for all the names of a load balancer.
func hostName(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(strings.TrimSuffix(name, ".")), "dualstack."), "ipv6.")
}

func recordPosition(r route53api.ResourceRecordSet) string {
	return r.Name + " " + string(r.Type) + " " + opt.Value(r.SetIdentifier)
}

func (c *copier) copyZone(zoneID string, changes []route53api.Change) bool {
	const changesPerCall = 1000
	var got route53api.GetHostedZoneOutput
	if !c.read(&route53api.GetHostedZoneInput{Id: zoneID}, &got) {
		return false
	}
	z := got.HostedZone
	in := &route53api.CreateHostedZoneInput{Name: z.Name, CallerReference: cmp.Or(z.CallerReference, zoneID)}
	if comment := opt.Value(z.Config).Comment; opt.Value(comment) != "" {
		in.HostedZoneConfig = &route53api.HostedZoneConfig{Comment: comment}
	}
	servers := strings.Join(opt.Value(got.DelegationSet).NameServers, " ")
	c.add(dependents, fixture.Call{Heading: "Hosted zone " + z.Name, Input: in, ID: zoneID, Assigned: assignedOf("NameServers", servers)})
	for _, vpc := range inOrder(got.VPCs, func(vpc route53api.VPC) string { return opt.Value(vpc.VPCId) }) {
		if in.VPC == nil {
			in.VPC = &vpc
		} else {
			c.add(dependents, fixture.Call{Input: &route53api.AssociateVPCWithHostedZoneInput{HostedZoneId: zoneID, VPC: vpc}})
		}
	}
	c.copyZoneTags(zoneID)

	for batch := range slices.Chunk(changes, changesPerCall) {
		in := &route53api.ChangeResourceRecordSetsInput{HostedZoneId: zoneID, ChangeBatch: route53api.ChangeBatch{Changes: batch}}
		c.add(dependents, fixture.Call{Input: in})
	}
	c.leaveOut("The DNS records that neither lead to a copied load balancer nor validate a copied certificate.")
	return true
}

func (c *copier) copyZoneTags(zoneID string) {
	const kind = route53api.TagResourceTypeHostedzone
	var listed route53api.ListTagsForResourceOutput
	c.readTags("the hosted zone "+zoneID, &route53api.ListTagsForResourceInput{ResourceType: kind, ResourceId: zoneID}, &listed)
	if tags := inOrder(listed.ResourceTagSet.Tags, func(t route53api.Tag) string { return opt.Value(t.Key) }); len(tags) > 0 {
		c.add(dependents, fixture.Call{Input: &route53api.ChangeTagsForResourceInput{ResourceType: kind, ResourceId: zoneID, AddTags: tags}})
	}
}
