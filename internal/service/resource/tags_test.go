package resource_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/service/resource"
	"github.com/fakelb/fakelb/internal/testkit/assert"
)

// tagging writes a tag as "key=value".
var tagging = resource.Tagging[string]{
	Split: func(tag string) (key, value string) {
		key, value, _ = strings.Cut(tag, "=")
		return key, value
	},
	Join:      func(key, value string) string { return key + "=" + value },
	Duplicate: says("%s twice"), Reserved: says("reserved"), TooMany: says("more than %d"),
}

func TestTagsAreAddedAndRemovedOnCopies(t *testing.T) {
	current := resource.Tags{"b": "old", "c": "3"}
	added := tagging.Add(new(call.Context), current, []string{"b=2", "a=1"})
	assert.Equal(t, tagging.List(added.Without("c", "absent")), []string{"a=1", "b=2"})
	assert.Equal(t, tagging.List(added), []string{"a=1", "b=2", "c=3"})
	assert.Equal(t, tagging.List(current), []string{"b=old", "c=3"})
	assert.Equal(t, tagging.List(nil), []string{})
}

func TestTagsAreRefusedInAWSsOrder(t *testing.T) {
	full := resource.Tags{}
	for i := range 50 {
		full[strconv.Itoa(i)] = ""
	}
	for sent, message := range map[string]string{"AWS:a b b": "b twice", "b AWS:a": "reserved", "b": "more than 50", "7=again": ""} {
		newAccount(t).want(message, func(c *call.Context) error {
			tagging.Add(c, full, strings.Fields(sent))
			return c.Err()
		})
	}
}

func TestTagsThatExistedBlockNoChange(t *testing.T) {
	c, current := given("", nil), resource.Tags{}
	c.Settings = new(call.Settings)
	for i := range 49 {
		current[strconv.Itoa(i)] = ""
	}
	current = tagging.Add(c, current, []string{"aws:cloudformation:stack-name=web"})
	assert.Equal(t, len(c.Fixture.Waived), 0)

	c.Fixture = nil
	current = tagging.Add(c, current, []string{"fiftieth"})
	tagging.Add(c, current.With(resource.Tags{"one too many": ""}), []string{"7=changed"})
	assert.NoError(t, c.Err())
}
