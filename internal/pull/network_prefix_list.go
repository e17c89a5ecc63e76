package pull

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fakelb/fakelb/internal/api/ec2api"
	"github.com/fakelb/fakelb/internal/base/opt"
)

// copyPrefixLists copies those of AWS's only where something names them, since their entries are many and change.
func (n *networkCopier) copyPrefixLists() {
	var out ec2api.DescribeManagedPrefixListsOutput
	n.read(&ec2api.DescribeManagedPrefixListsInput{MaxResults: new(ec2ShortPage)}, &out)
	for _, l := range out.PrefixLists {
		id, owner, state := opt.Value(l.PrefixListId), n.otherOwner(l.OwnerId), string(l.State)
		isGone := strings.HasPrefix(state, "delete-") && l.State != ec2api.PrefixListStateDeleteFailed
		if isGone || !n.wanted[id] && (owner == "AWS" || !n.Choice.isEverything()) {
			continue
		}
		assigned := map[string]string{"OwnerId": owner}
		if version := opt.Value(l.Version); owner != "AWS" && version > 1 {
			assigned["Version"] = strconv.FormatInt(version, 10)
		}
		if owner != "AWS" && strings.HasPrefix(state, "modify-") {
			assigned["State"] = string(ec2api.PrefixListStateModifyComplete)
		}
		n.create(prefixListsPart, id, &ec2api.CreateManagedPrefixListInput{
			PrefixListName: opt.Value(l.PrefixListName), AddressFamily: opt.Value(l.AddressFamily), MaxEntries: opt.Value(l.MaxEntries),
			Entries: n.readPrefixListEntries(id), TagSpecifications: ec2Tags("prefix-list", l.Tags),
		}, assigned)
	}
}

func (n *networkCopier) readPrefixListEntries(id string) (entries []ec2api.AddPrefixListEntry) {
	var out ec2api.GetManagedPrefixListEntriesOutput
	if !n.read(&ec2api.GetManagedPrefixListEntriesInput{PrefixListId: id, MaxResults: new(ec2ShortPage)}, &out) {
		n.leaveOut("The entries of %s, which could not be read.", id)
	}
	descriptions := map[string]string{}
	for _, e := range out.Entries {
		descriptions[opt.Value(e.Cidr)] = opt.Value(e.Description)
	}
	for _, cidr := range slices.Sorted(maps.Keys(descriptions)) {
		entries = append(entries, ec2api.AddPrefixListEntry{Cidr: cidr, Description: opt.NonZero(descriptions[cidr])})
	}
	return entries
}
