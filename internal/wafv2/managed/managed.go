// Package managed describes the rule groups that AWS maintains: their capacities, rules and labels.
//
// The facts in groups.json come from the AWS WAF Developer Guide. Those that it marks as unverified come from
// third-party transcriptions of a later edition.
package managed

import (
	_ "embed"
	"encoding/json"
	"slices"
	"sync"
)

// Group is a managed rule group, in its latest static version. Callers must not change it.
type Group struct {
	Vendor   string `json:"vendor"`
	Name     string `json:"name"`
	Title    string `json:"title"`
	Capacity int64  `json:"wcu"`
	// LabelNamespace starts each of the group's labels, and ends with a colon.
	LabelNamespace string `json:"label_namespace"`
	Versioned      bool   `json:"versioning_supported"`
	// KnownVersions are those that the guide's change log names, oldest first. AWS has published many more.
	KnownVersions []string `json:"known_versions"`
	// Config names the member of ManagedRuleGroupConfig that the group takes, if any.
	Config string `json:"config"`
	// OtherLabels are those that the group adds beside its rules' main labels.
	OtherLabels []string `json:"other_labels"`
	// Rules are in the order in which they run.
	Rules []Rule `json:"rules"`
}

// Versions returns those that the group is listed with, oldest first.
func (g *Group) Versions() []string {
	if !g.Versioned {
		return nil
	}
	return append([]string{"Version_1.0"}, g.KnownVersions...)
}

// Rule is a rule of a managed group.
type Rule struct {
	Name   string `json:"name"`
	Action Action `json:"action"`
	// Label is fully qualified, or empty if the rule adds none.
	Label string `json:"label"`
}

// Action is what a rule does with a request that it matches, unless a web ACL overrides it.
type Action string

// The actions that managed rules have.
const (
	Block     Action = "Block"
	Count     Action = "Count"
	Captcha   Action = "Captcha"
	Challenge Action = "Challenge"
)

//go:embed groups.json
var groupsJSON string

var groups = sync.OnceValue(func() []*Group {
	var file struct {
		Groups []*Group `json:"groups"`
	}
	if err := json.Unmarshal([]byte(groupsJSON), &file); err != nil {
		panic("managed: groups.json: " + err.Error())
	}
	return file.Groups
})

// Groups returns every group, in the guide's order.
func Groups() []*Group {
	return slices.Clone(groups())
}

// Find returns a vendor's group of this name.
func Find(vendor, name string) (*Group, bool) {
	for _, g := range groups() {
		if g.Name == name && g.Vendor == vendor {
			return g, true
		}
	}
	return nil, false
}
