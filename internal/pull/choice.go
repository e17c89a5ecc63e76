package pull

import (
	"errors"
	"fmt"
	"path"
	"strings"
)

// Choice picks load balancers and web ACLs. The zero value picks everything.
type Choice struct {
	// Names are globs, of which one must match.
	Names []string
	// Tags must all be there.
	Tags map[string]string

	matched set // the globs that have matched a name in this run
}

// AddName adds a glob.
func (c *Choice) AddName(glob string) error {
	if _, err := path.Match(glob, ""); err != nil || glob == "" {
		return errors.New("must be a name, or a glob such as web-*")
	}
	c.Names = append(c.Names, glob)
	return nil
}

// AddTag adds a tag that is written as KEY=VALUE. The value may hold anything.
func (c *Choice) AddTag(tag string) error {
	key, value, ok := strings.Cut(tag, "=")
	if !ok || key == "" {
		return errors.New("must be KEY=VALUE")
	}
	if earlier, ok := c.Tags[key]; ok && earlier != value {
		return fmt.Errorf("every --tag must match, and no resource has two values for %s", key)
	}
	if c.Tags == nil {
		c.Tags = map[string]string{}
	}
	c.Tags[key] = value
	return nil
}

// isEverything reports whether resources are copied even if nothing names them.
func (c Choice) isEverything() bool {
	return len(c.Names) == 0 && len(c.Tags) == 0
}

func (c Choice) picksName(name string) bool {
	picked := len(c.Names) == 0
	for _, glob := range c.Names {
		if matches, _ := path.Match(glob, name); matches {
			picked, c.matched[glob] = true, true
		}
	}
	return picked
}

func (c Choice) picksTags(tags map[string]string) bool {
	for key, wanted := range c.Tags {
		if value, ok := tags[key]; !ok || value != wanted {
			return false
		}
	}
	return true
}

// checkChoice fails if a glob or the tags have picked nothing, since a rehearsal would then miss what it is about.
func (c *copier) checkChoice() {
	among := fmt.Sprintf("no load balancer or web ACL of account %s in %s", c.account, c.region)
	if c.incomplete {
		among += " that could be read"
	}
	for _, glob := range c.Choice.Names {
		if !c.Choice.matched[glob] {
			c.fail(fmt.Errorf("%s has a name that matches %q", among, glob))
		}
	}
	if len(c.Choice.Tags) > 0 && len(c.named.balancers)+len(c.named.dnsNames)+len(c.named.webACLs) == 0 {
		if len(c.Choice.Names) > 0 {
			among += " with such a name"
		}
		c.fail(fmt.Errorf("%s has every tag that --tag gives", among))
	}
}
