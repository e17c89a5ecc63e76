package certificate

import (
	"slices"
	"strings"
	"time"

	"github.com/fakelb/fakelb/internal/base/list"
	"github.com/fakelb/fakelb/internal/service/call"
	"github.com/fakelb/fakelb/internal/store"
)

// validationTime is how long ACM looks for a certificate's DNS records.
const validationTime = 72 * time.Hour

var (
	// validations has, by ARN, only the certificates that had to wait. Being global, it lets Route 53 reach those of every region.
	validations = store.Global[Validation](&Tables, "certificate/validations").Bookkeeping()

	validationsByRecord = store.NewIndex(validations, func(v *Validation) []string { return v.Awaited })
)

// DNS is the public DNS as far as the call's account holds it.
type DNS interface {
	// Covers reports whether a name lies in a public hosted zone.
	Covers(c *call.Context, name string) bool
	// Has reports whether such a zone has a record.
	Has(c *call.Context, record CNAME) bool
}

// CNAME is a DNS record of that type.
type CNAME struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// String is the same for all the spellings of a record.
func (r CNAME) String() string {
	return strings.ToLower(strings.TrimSuffix(r.Name, ".") + " " + strings.TrimSuffix(r.Value, "."))
}

// Validation is a requested certificate's wait for its DNS records. A record that was seen once need not stay.
type Validation struct {
	ARN string `json:"arn"`
	// Awaited holds the records that were not seen yet, as CNAME.String has them. IssuedAt is set when none is left.
	Awaited  []string  `json:"awaited,omitzero"`
	Deadline time.Time `json:"deadline"`
	IssuedAt time.Time `json:"issued_at,omitzero"`
}

// IsDone reports whether the certificate is issued.
func (v Validation) IsDone() bool {
	return len(v.Awaited) == 0
}

// HasTimedOut reports whether the certificate never will be issued.
func (v Validation) HasTimedOut(c *call.Context) bool {
	return !v.IsDone() && !c.Now.Before(v.Deadline)
}

// Awaits reports whether a record is still missing.
func (v Validation) Awaits(record CNAME) bool {
	return slices.Contains(v.Awaited, record.String())
}

// Await keeps a new certificate from being issued until each of some records, if there are any, is published.
func Await(c *call.Context, certificateARN string, records []CNAME) {
	if len(records) > 0 {
		awaited := list.Distinct(list.Map(records, CNAME.String))
		validations.Put(c.Tx, certificateARN, &Validation{ARN: certificateARN, Awaited: awaited, Deadline: c.Now.Add(validationTime)})
	}
}

// Publish tells the certificates that wait for a record that the public DNS now has it.
func Publish(c *call.Context, record CNAME) {
	published := record.String()
	for _, v := range validationsByRecord.Find(c.Tx, published) {
		if v.HasTimedOut(c) {
			continue
		}
		v = store.Clone(v)
		if v.Awaited = slices.DeleteFunc(v.Awaited, func(awaited string) bool { return awaited == published }); v.IsDone() {
			v.Awaited, v.IssuedAt = nil, c.Now
		}
		validations.Put(c.Tx, v.ARN, v)
	}
}

// ValidationOf returns a certificate's wait. One that never waited has the zero Validation, which is done.
func ValidationOf(c *call.Context, certificateARN string) Validation {
	if v, ok := validations.Get(c.Tx, certificateARN); ok {
		return *v
	}
	return Validation{}
}
