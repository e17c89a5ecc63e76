package ec2

import (
	"slices"
	"strings"

	awserr "github.com/fakelb/fakelb/internal/errors"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/rule"
	"github.com/fakelb/fakelb/internal/store"
)

// record is a pointer to a stored resource.
type record interface {
	id() string
	// keys has each one that is named after a filter for every record of a table, even an empty one.
	keys() keys
}

// keys holds the values under which a record is indexed. A key with the name of a filter also speeds that filter up.
type keys map[string][]string

func (k keys) terms() (terms []string) {
	for key, values := range k {
		for _, value := range values {
			if value != "" {
				terms = append(terms, term(key, value))
			}
		}
	}
	return terms
}

func term(key, value string) string {
	return key + "=" + value
}

// naming is how EC2 speaks of one type of resource.
type naming struct {
	// resourceType is its name in tag specifications, and noun its name in messages.
	resourceType, noun string
	prefix             string
	notFoundCode       awserr.Code
	// notFoundMessage is for a type that does not use the usual words.
	notFoundMessage string
	// quotedIn is the address of a reply with that code and those words, if one is known.
	quotedIn string
	// trustable marks what others refer to by IDs that may be taken on trust.
	trustable bool
}

// anyTable is what a table does whatever its type of record. Code that is generic is compiled once for each of some twenty
// types, so put here all that need not be.
type anyTable struct {
	naming
	filters  filters
	notFound *rule.Rule
	// builtIn, if set, returns the records that AWS provides. They are not stored, and so cannot be changed.
	builtIn func(*call.Context) []record

	empty     record
	stored    func(c *call.Context, id string) (record, bool)
	elsewhere func(tx *store.Tx, id string) bool
	scan      func(c *call.Context, from string, yield func(record) bool)
	withTerm  func(c *call.Context, term string) []record
	countTerm func(c *call.Context, term string) int
}

// tableOf returns the one among tables whose prefix an ID has, or nil.
func tableOf(id string, tables ...*anyTable) *anyTable {
	for _, t := range tables {
		if strings.HasPrefix(id, t.prefix) {
			return t
		}
	}
	return nil
}

// anyTableOf is tableOf among all tables. The prefix of endpoints starts that of their services, which must so come first.
func anyTableOf(id string) *anyTable {
	return tableOf(id, vpcs.anyTable, subnets.anyTable, groups.anyTable, groupRules.anyTable, internetGateways.anyTable,
		egressGateways.anyTable, natGateways.anyTable, vpnGateways.anyTable, routeTables.anyTable, networkACLs.anyTable, addresses.anyTable,
		interfaces.anyTable, instances.anyTable, volumes.anyTable, launchTemplates.anyTable, images.anyTable, keyPairs.anyTable,
		prefixLists.anyTable, flowLogs.anyTable, dhcpOptionSets.anyTable, endpointServices.anyTable, endpoints.anyTable)
}

// unreplaced returns the built-in records whose IDs no fixture has taken.
func (k *anyTable) unreplaced(c *call.Context, builtIn []record) []record {
	return slices.DeleteFunc(builtIn, func(r record) bool {
		_, replaced := k.stored(c, r.id())
		return replaced
	})
}

// lookupAny returns a record that is stored or built in.
func (k *anyTable) lookupAny(c *call.Context, id string) (record, bool) {
	if r, ok := k.stored(c, id); ok || k.builtIn == nil {
		return r, ok
	}
	for _, r := range k.builtIn(c) {
		if r.id() == id {
			return r, true
		}
	}
	return nil, false
}

// exists reports whether lookupAny finds a record.
func (k *anyTable) exists(c *call.Context, id string) bool {
	_, ok := k.lookupAny(c, id)
	return ok
}

func (k *anyTable) count(c *call.Context, key, value string) int {
	return k.countTerm(c, term(key, value))
}

// refuseIfUsed refuses to delete a record that others depend on.
func (n *naming) refuseIfUsed(c *call.Context, id string, used bool) {
	if used {
		c.Refuse(hasDependents, n.noun, id)
	}
}
