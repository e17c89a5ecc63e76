package route53

import (
	"strings"

	api "github.com/fakelb/fakelb/internal/api/route53api"
	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/base/opt"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

const maxRecordSetsPerPage = 300

var (
	recordSets = &resource.Kind[recordSet]{
		Table: store.Global[recordSet](&Tables, "route53/record-sets").Called("record set"), ID: (*recordSet).key,
	}

	recordSetsByZone = store.NewIndex(recordSets.Table, func(r *recordSet) []string { return []string{r.ZoneID} })
)

var typeWithoutName = Rules.Add(rule.Rule{
	ID: "route53.list.start", Code: api.ErrInvalidInput, Evidence: rule.Documented, Source: reference + "ListResourceRecordSets.html",
	Message: "The input is not valid: a record type needs a record name to start from.",
})

type recordSet struct {
	ZoneID string `json:"zone_id"`
	// Set is as it was sent, but with canonical names.
	Set api.ResourceRecordSet `json:"set"`
}

func (r *recordSet) ShortName() string {
	return r.Set.Name + " " + string(r.Set.Type)
}

func (z *zone) recordSet(sent api.ResourceRecordSet) *recordSet {
	sent.Name = canonical(sent.Name)
	if sent.AliasTarget != nil {
		alias := *sent.AliasTarget
		alias.DNSName, alias.HostedZoneId = canonical(alias.DNSName), strings.TrimPrefix(alias.HostedZoneId, zonePrefix)
		sent.AliasTarget = &alias
	}
	return &recordSet{ZoneID: z.ID, Set: sent}
}

// key puts record sets in Route 53's order: by reversed name, type and set identifier. A space sorts before all that a name can hold.
func (r *recordSet) key() string {
	return typePrefix(r.ZoneID, r.Set.Name, r.Set.Type) + opt.Value(r.Set.SetIdentifier)
}

func namePrefix(zoneID, name string) string {
	return zoneID + "/" + reversed(name) + " "
}

func typePrefix(zoneID, name string, t api.RRType) string {
	return namePrefix(zoneID, name) + string(t) + " "
}

// firstUnder returns the first record set whose key has a prefix and which keep, unless it is nil, accepts. It may return nil.
func firstUnder(c *call.Context, prefix string, keep func(*recordSet) bool) *recordSet {
	if found, _ := recordSets.ListUnder(c, paging.At(c, nil, new(int32(1))), prefix, keep); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (z *zone) has(c *call.Context, name string, t api.RRType) bool {
	return firstUnder(c, typePrefix(z.ID, name, t), nil) != nil
}

func (r *recordSet) values() []string {
	return list.Map(r.Set.ResourceRecords, func(record api.ResourceRecord) string { return record.Value })
}

func (*Service) ListResourceRecordSets(c *call.Context, in *api.ListResourceRecordSetsInput) (*api.ListResourceRecordSetsOutput, error) {
	z, err := zones.Find(c, in.HostedZoneId)
	if err != nil {
		return nil, err
	}
	prefix, size := z.ID+"/", pageSize(in.MaxItems, maxRecordSetsPerPage)
	page := paging.At(c, nil, new(size+1))
	if name := opt.Value(in.StartRecordName); name != "" {
		start := z.recordSet(api.ResourceRecordSet{Name: name, Type: in.StartRecordType, SetIdentifier: in.StartRecordIdentifier})
		page.From = strings.TrimPrefix(start.key(), prefix)
	} else if in.StartRecordType != "" {
		c.Refuse(typeWithoutName)
	}
	found, _ := recordSets.ListUnder(c, page, prefix, nil)
	out := &api.ListResourceRecordSetsOutput{MaxItems: size}
	if len(found) > int(size) {
		next := &found[size].Set
		out.IsTruncated, out.NextRecordName, out.NextRecordType, out.NextRecordIdentifier = true, &next.Name, next.Type, next.SetIdentifier
		found = found[:size]
	}
	out.ResourceRecordSets = list.Map(found, func(r *recordSet) api.ResourceRecordSet { return r.Set })
	return out, nil
}
