package resource

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/service/call"
)

var usualPart = regexp.MustCompile(`^[0-9A-Za-z-]+$`)

// IDForm is the ID or ARN of a resource that is being created, but for the part that AWS chooses.
type IDForm struct {
	// Before and After stand around that part. They hold whatever the call decides: account, region, parent and name.
	Before, After string
	// Pattern is a regular expression for the part. Without one, it is up to 64 letters, digits and hyphens.
	Pattern string
}

// Claim returns the whole ID that a fixture wants. In place of an ARN, the fixture may give the chosen part alone.
// The result is "" if there is no wish, and if the ID has another form or is taken, which also ends the call.
func (f IDForm) Claim(c *call.Context, taken func(id string) bool) string {
	wanted := c.TakeID()
	if wanted == "" {
		return ""
	}
	whole := wanted
	if isARN(f.Before) && !isARN(wanted) {
		whole = f.Before + wanted + f.After
	}
	part, starts := strings.CutPrefix(whole, f.Before)
	part, ends := strings.CutSuffix(part, f.After)
	switch {
	case !starts || !ends || !f.admits(part):
		pattern := cmp.Or(f.Pattern, "up to 64 letters, digits and hyphens")
		c.RejectID(wanted, cmp.Or(otherHome(whole, f.Before), fmt.Sprintf("must be %s*%s, where * is %s", f.Before, f.After, pattern)))
	case taken(whole):
		c.RejectID(wanted, "is taken")
	default:
		return whole
	}
	return ""
}

func (f IDForm) admits(part string) bool {
	if f.Pattern == "" {
		return len(part) <= 64 && usualPart.MatchString(part)
	}
	// Anchors would make the expression several times as slow to compile, and a large file has thousands of IDs.
	pattern := regexp.MustCompile(f.Pattern)
	pattern.Longest()
	return part != "" && pattern.FindString(part) == part
}

// ClaimID is IDForm.Claim for a Kind whose records go by IDs of that form.
func (k *Kind[T]) ClaimID(c *call.Context, form IDForm) string {
	return form.Claim(c, func(id string) bool {
		_, taken := k.Get(c.Tx, k.key(c, id))
		return taken
	})
}

// AgreeID is for a resource in whose identity AWS chooses nothing. A fixture may give it any of ids, such as its name or its ARN.
func AgreeID(c *call.Context, ids ...string) {
	if wanted := c.TakeID(); wanted != "" && !slices.Contains(ids, wanted) {
		c.RejectID(wanted, "must be "+strings.Join(ids, " or ")+", which follows from the input, the account and the region")
	}
}

// AssignedTime returns the time that a fixture assigns under name, or else that of the call.
func AssignedTime(c *call.Context, name string) time.Time {
	text := c.TakeAssigned(name)
	if text == "" {
		return c.Now
	}
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		at, err := time.Parse(layout, strings.Replace(text, " ", "T", 1))
		if at = at.UTC(); err == nil && at.Year() >= 1970 && at.Year() <= 2261 { // as far as Unix time in nanoseconds goes
			return at
		}
	}
	c.RejectAssigned(name, text, "must be a time like 2024-05-01T12:00:00Z")
	return c.Now
}

func isARN(id string) bool {
	return strings.HasPrefix(id, "arn:")
}

// otherHome names the likeliest mistake in an ARN: that the file is for another region or account.
func otherHome(arn, expected string) string {
	const region, account, fields = 3, 4, 6
	got, want := strings.SplitN(arn, ":", fields), strings.SplitN(expected, ":", fields)
	switch {
	case len(got) < fields || len(want) < fields:
	case got[account] != want[account] && want[account] != "":
		return fmt.Sprintf("is of another account than the file, whose `account:` is %s", want[account])
	case got[region] != want[region] && want[region] != "":
		return fmt.Sprintf("is of another region than the file, whose `region:` is %s", want[region])
	}
	return ""
}
