package pull

import (
	"path"
	"slices"
)

// Choice picks load balancers and web ACLs. The zero value picks everything.
type Choice struct {
	// Names are globs, of which one must match.
	Names []string
	// Tags must all be there.
	Tags map[string]string
}

// isEverything reports whether resources are copied even if nothing names them.
func (c Choice) isEverything() bool {
	return len(c.Names) == 0 && len(c.Tags) == 0
}

func (c Choice) picksName(name string) bool {
	return len(c.Names) == 0 || slices.ContainsFunc(c.Names, func(glob string) bool {
		matches, _ := path.Match(glob, name)
		return matches
	})
}

func (c Choice) picksTags(tags map[string]string) bool {
	for key, wanted := range c.Tags {
		if value, ok := tags[key]; !ok || value != wanted {
			return false
		}
	}
	return true
}
